"""Runs an exported project's code under Python 2.7, from the project's folder.

With `box PARAMETERS` it runs the box. It prints each call to the robot as a line of JSON, and reads the answer as
another, with a picture's pixels after it. Waiting takes no time: the clock is put forward instead.

With `ask` it answers questions about the rules and the search, a line of JSON each.
"""

import json
import os
import random
import sys
import threading
import time
from xml.etree import ElementTree

LINE = threading.Lock()
SCHEMA = "{http://www.aldebaran-robotics.com/schema/choregraphe/project.xsd}"


def native(value):
    """NAOqi speaks byte strings."""
    if isinstance(value, list):
        return [native(one) for one in value]
    return value.encode("utf-8") if hasattr(value, "encode") else value


def send(value):
    sys.stdout.write(json.dumps(value) + "\n")
    sys.stdout.flush()


class Clock:
    def __init__(self):
        self.skipped, real = 0.0, time.time
        time.time, time.sleep = lambda: real() + self.skipped, self.sleep

    def sleep(self, seconds):
        assert seconds >= 0
        self.skipped += seconds


def run_box(changes):
    def call(*words):
        assert not [word for word in words if isinstance(word, type(b"".decode()))], "NAOqi takes bytes"
        with LINE:
            send([time.clock(), words])
            answer = json.loads(sys.stdin.readline())
            value = native(answer.get("value"))
            if "pixels" in answer:
                value[6] = sys.stdin.read(answer["pixels"])
        if answer.get("stop"):
            box.onInput_onStop()
        if "error" in answer:
            raise RuntimeError(native(answer["error"]))
        return value

    class ALProxy:
        def __init__(self, service):
            self._service = service
            call("rig", "find", service)

        def __getattr__(self, method):
            return lambda *values: call(self._service, method, *values)

    class GeneratedClass:
        def __init__(self):
            self.logger = ALProxy("log")

        def getParameter(self, name):
            return native(parameters[name])

        def behaviorAbsolutePath(self):
            return os.getcwd()

        def onStopped(self):
            left = [name for name in sys.modules if "sparring" in name], threading.active_count() - 1
            call("rig", "stopped", left)

    element = ElementTree.parse("behavior.xar").find(".//" + SCHEMA + "Diagram/" + SCHEMA + "Box")
    kinds = {"0": lambda text: text == "1", "1": int, "2": float, "3": str}
    given = element.findall(SCHEMA + "Parameter")
    parameters = dict({one.get("name"): kinds[one.get("content_type")](one.get("value")) for one in given}, **changes)
    assert len(parameters) == len(given)
    names = {"ALProxy": ALProxy, "GeneratedClass": GeneratedClass}
    eval(compile(native(element.findtext(".//" + SCHEMA + "content")), "box", "exec"), names)
    Clock()
    random.seed(1)
    box = names["MyClass"]()
    box.onLoad()
    box.onInput_onStart()
    box.onUnload()


class Questions:
    """Moves are named as players write them."""

    def __init__(self):
        sys.path.insert(0, os.getcwd())
        self.code = __import__("sparring_nao.main")
        self.evaluate = self.code.evaluation.Evaluation(self.code.main.WEIGHTS)
        self.speak("en")
        self.start()

    def speak(self, language):
        self.code.language.speak(language)

    def start(self, board=None):
        self.position = self.code.position.Position(tuple(board), (), 0, 0) if board else self.code.position.START

    def _moves(self):
        board = self.position.board
        return [(self.code.notation.move_name(board, move), move) for move in self.code.rules.legal_moves(board)]

    def play(self, name):
        self.position = self.position.play(dict(self._moves())[name])

    def facts(self):
        """The board, its value, what is said at the end, and what is said of each move."""
        board, over, said = self.position.board, self.position.is_over(), self.code.commentary
        moves = sorted([name, said.on_a_move(board, move, True)] for name, move in ([] if over else self._moves()))
        return board, self.evaluate(board), said.on_the_end(self.position) if over else None, moves

    def objection(self, seen):
        return self.code.objections.explain_illegal(self.position.board, tuple(seen))

    def pronounced(self, text):
        return self.code.notation.pronounced(text)

    def choose(self, most):
        """The move, the positions visited, and the seconds."""
        began, search = time.clock(), self.code.search.Search(self.evaluate, most, lambda: False)
        move = search.choose(self.position)
        return self.code.notation.move_name(self.position.board, move), search.visited, time.clock() - began


if __name__ == "__main__":
    assert sys.version_info[:2] == (2, 7)
    if sys.argv[1] == "box":
        run_box(json.loads(sys.argv[2]))
    else:
        questions = Questions()
        for line in iter(sys.stdin.readline, ""):
            words = native(json.loads(line))
            send(getattr(questions, words[0])(*words[1:]))
