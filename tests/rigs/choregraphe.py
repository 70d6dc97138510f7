"""Runs a Choregraphe box under Python 2.7, on a robot whose camera shows a file.

Its arguments are the box's code, the file of raw pixels and the parameters as JSON. It prints each call to the robot,
and a line of input touches the head or, at its end, stops the box.
"""

import json
import sys
import threading

MEMORY = {}
ANSWERS = {
    "subscribeCamera": "handle",
    "getAvailableLanguages": ["English", "Russian"],
    "getLanguage": "English",
    "isAwarenessRunning": True,
    "getStiffnesses": [0.0, 0.0],
}


def tell(*words):
    sys.stdout.write(json.dumps(words) + "\n")
    sys.stdout.flush()


class ALProxy:
    def __init__(self, name):
        pass

    def __getattr__(self, method):
        def call(*values):
            assert not [value for value in values if isinstance(value, type(b"".decode()))], "NAOqi takes bytes"
            if method == "getData":
                return MEMORY.pop(values[0], 0.0)
            if method == "getImageRemote":
                with open(sys.argv[2], "rb") as file:
                    return [640, 480, 3, 11, 0, 0, file.read(), 0, 0.0, 0.0, 0.0, 0.0]
            tell(method, *values)
            return ANSWERS.get(method)

        return call


class GeneratedClass:
    def __init__(self):
        self.logger = ALProxy("log")

    def getParameter(self, name):
        value = json.loads(sys.argv[3])[name]
        return value.encode("utf-8") if hasattr(value, "encode") else value

    def onStopped(self):
        tell("stopped")


def attend(box):
    for line in iter(sys.stdin.readline, ""):
        MEMORY[line.strip()] = 1.0
    box.onInput_onStop()


if __name__ == "__main__":
    assert sys.version_info[:2] == (2, 7)
    names = {"ALProxy": ALProxy, "GeneratedClass": GeneratedClass}
    with open(sys.argv[1], "rb") as source:
        exec(source.read(), names)
    box = names["MyClass"]()
    box.onLoad()
    attendant = threading.Thread(target=attend, args=(box,))
    attendant.daemon = True
    attendant.start()
    box.onInput_onStart()
    box.onUnload()
