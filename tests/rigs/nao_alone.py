"""An exported NAO project under real Python 2.7, with the simulated NAO as its robot and a person at its board."""

import json
import random
import shutil
import subprocess
from pathlib import Path

import cv2
import psutil
from rigs.nao import own_state

import sparring
from sparring.devices.export import targets
from sparring.devices.nao.simulator import SimulatedNao
from sparring.devices.robot import RobotError
from sparring.games.registry import profile_of
from sparring.table.commentary import on_a_move, pronounced

RUNNER = Path(__file__).with_name("nao_python2.py")


def python2():
    """Its path, if there is one that works. pyenv's shim may be idle."""
    found = shutil.which("python2.7")
    return found if found and not subprocess.run([found, "-V"], capture_output=True).returncode else None


def export(name, folder, agent=None):
    for path, content in targets.export(sparring.game(str(name)), "nao", agent).files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(content)
    return folder


class Python2:
    """Without site packages, so that the project has only the standard library."""

    def __init__(self, folder, *words):
        command = [python2(), "-BSE", RUNNER, *words]
        self.process = subprocess.Popen(command, cwd=folder, stdin=subprocess.PIPE, stdout=subprocess.PIPE)

    def send(self, value, more=b""):
        self.process.stdin.write(json.dumps(value).encode() + b"\n" + more)
        self.process.stdin.flush()

    def receive(self):
        return json.loads(self.process.stdout.readline())

    def close(self):
        self.process.kill()
        self.process.communicate()


class Code(Python2):
    def __init__(self, folder):
        super().__init__(folder, "ask")

    def ask(self, *words):
        self.send(words)
        return self.receive()


class Box(Python2):
    """It runs only while its calls are answered. `work` has its processor's seconds from each picture to the next."""

    def __init__(self, folder, seed=1, version="2.8", **parameters):
        super().__init__(folder, "box", json.dumps({key.replace("_", " "): one for key, one in parameters.items()}))
        self.nao, self.stopping, self.left_behind = SimulatedNao(seed, version), False, None
        self.as_found, self.sensors, self.polls = own_state(self.nao), {}, 0
        self.work, self.megabytes, self._pictured_at = [], 0.0, None

    def show(self, image):
        """In place of the simulator's board. Turning the head does not change it."""
        pixels = cv2.cvtColor(image, cv2.COLOR_BGR2RGB).tobytes()
        self.nao.services["ALVideoDevice"].getImageRemote = lambda _: (*image.shape[1::-1], 3, 11, 0, 0, pixels)

    def hear(self, pictures=40):
        """What it says next, or None if it is silent for so many pictures, or stops."""
        while pictures > 0 and self.left_behind is None:
            method, values = self._serve()
            if method == "say":
                return values[0]
            pictures -= method == "getImageRemote"
        return None

    def touch(self, sensor):
        for value in (1.0, 0.0):
            self.sensors[sensor], wanted = value, self.polls + 4
            while self.polls < wanted and self.left_behind is None:
                if self._serve()[0] == "say":
                    return self.nao.services["ALTextToSpeech"].said[-1]
        return self.hear()

    def is_as_found(self):
        """Once it has stopped: the robot, and the interpreter's modules and threads."""
        return self.left_behind == [[], 0] and own_state(self.nao) == self.as_found

    def _serve(self):
        seconds, (service, method, *values) = self.receive()
        answer, pixels = {"stop": self.stopping}, b""
        try:
            answer["value"] = value = self._answer(service, method, values)
        except RobotError as error:
            answer["error"], value = str(error), None
        if method == "getImageRemote" and value:
            answer |= {"value": [*value[:6], None, *value[7:]], "pixels": len(pixels := value[6])}
            self.work += [] if self._pictured_at is None else [seconds - self._pictured_at]
            self._pictured_at = seconds
        elif method == "say":
            self.megabytes = max(self.megabytes, psutil.Process(self.process.pid).memory_info().rss / 2**20)
        self.send(answer, pixels)
        return method, values

    def _answer(self, service, method, values):
        if method == "find" and values[0] not in {"log", "ALMemory", *self.nao.services}:
            raise RobotError(f"Can't find service: {values[0]}")
        if method == "stopped":
            self.left_behind = values[0]
        if service == "ALMemory":
            self.polls += 1
            return self.sensors.get(values[0], 0.0)
        return None if service in ("rig", "log") else self.nao.call(service, method, *values)


def spoken(position, move, *, own):
    return pronounced(on_a_move(position, move, own=own))


def announced(position, text):
    """The legal move of its own that NAO means by these words."""
    return next((move for move in position.moves() if spoken(position, move, own=True) == text), None)


def play_out(box, position, seat, seed):
    """A person plays at random in this seat, and makes NAO's moves. Returns the positions until the end of the game, or
    until NAO says anything but the right words.
    """
    chance, positions = random.Random(seed), [position]
    while not position.over:
        if position.turn == seat:
            move = chance.choice(position.moves())
            show_move(box, position, move)
            if box.hear() != spoken(position, move, own=False):
                break
        elif not (move := announced(position, box.hear())):
            break
        positions.append(position := position.play(move))
        box.nao.set_up(position)
        if position.turn == seat and box.hear(8):
            break
    return positions


def show_move(box, position, move):
    """A piece that moves when it should have captured stays on the board until NAO has huffed it."""
    reached, rules = position.play(move), position.game.rules
    path = profile_of(position.game).gesture(position, move)["paths"][0]
    cells = list(rules.cells(reached._state))
    cells[path[-1]] = cells[path[-1]] or rules.cells(position._state)[path[0]]
    box.nao.board.lay_out(cells)


def follow_photos(box, images, labels):
    """How many plies of a game of English draughts it tells rightly, and whatever else it says.

    The labels' rows have the first side, which is the lighter, on the left.
    """
    position, others = sparring.game("draughts:variant=english").start(), []
    box.show(images[0])
    assert box.hear().startswith("I can see the board.")
    assert box.hear() == "Black to move."
    for followed, (image, rows) in enumerate(zip(images[1:], labels[1:], strict=True)):
        kinds = [".bwBW".index(rows[file][rank]) for rank in range(8) for file in range(8)]
        cells = position.game.rules.cells
        [move] = [one for one in position.moves() if [kind % 5 for kind in cells(position.play(one)._state)] == kinds]
        box.show(image)
        while (text := box.hear()) != spoken(position, move, own=False):
            if text is None:
                return followed, others
            others.append(text)
        position = position.play(move)
    return len(images) - 1, others
