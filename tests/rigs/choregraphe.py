"""Runs a Choregraphe box under Python 2.7.

Its arguments are the box's code, the file that has the camera's raw pixels, and the parameters as JSON. It prints each
call to the robot as a line of JSON, and reads the answer as another, which may also tell it to stop the box.
"""

import json
import sys
import threading

LINE = threading.Lock()


def native(value):
    """NAOqi speaks byte strings."""
    if isinstance(value, list):
        return [native(one) for one in value]
    return value.encode("utf-8") if hasattr(value, "encode") else value


def ask(*words):
    assert not [word for word in words if isinstance(word, type(b"".decode()))], "NAOqi takes bytes"
    with LINE:
        sys.stdout.write(json.dumps(words) + "\n")
        sys.stdout.flush()
        answer = json.loads(sys.stdin.readline())
    if answer.get("stop"):
        box.onInput_onStop()
    if "error" in answer:
        raise RuntimeError(native(answer["error"]))
    return native(answer.get("value"))


class ALProxy:
    def __init__(self, service):
        self._service = service
        ask("rig", "find", service)

    def __getattr__(self, method):
        def call(*values):
            answer = ask(self._service, method, *values)
            if method == "getImageRemote" and answer:
                with open(sys.argv[2], "rb") as file:
                    answer[6] = file.read()
            return answer

        return call


class GeneratedClass:
    def __init__(self):
        self.logger = ALProxy("log")

    def getParameter(self, name):
        return native(json.loads(sys.argv[3])[name])

    def onStopped(self):
        ask("rig", "stopped")


if __name__ == "__main__":
    assert sys.version_info[:2] == (2, 7)
    names = {"ALProxy": ALProxy, "GeneratedClass": GeneratedClass}
    with open(sys.argv[1], "rb") as source:
        exec(source.read(), names)
    box = names["MyClass"]()
    box.onLoad()
    box.onInput_onStart()
    box.onUnload()
