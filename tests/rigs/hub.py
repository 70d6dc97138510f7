"""A Pybricks program under real MicroPython, on a stand-in hub with a hub's memory, storage and 31-bit integers."""

import ast
import json
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

STAND_IN = Path(__file__).with_name("micropython") / "stand_in.py"
MICROPYTHON = shutil.which("micropython")
HEAP = "272k"  # SPIKE Prime's. Objects are twice as large on a computer, so this is the stricter.
_REACTION_MS = 50
SENSORS = {1: "E", 2: "F"}
BUTTONS = {1: "LEFT", 2: "RIGHT"}


class Crashed(Exception):
    pass


class _SmallIntegers(ast.NodeTransformer):
    """MicroPython on a computer has long integers, so every result is checked."""

    def checked(self, node):
        return ast.Call(ast.Name("_small"), [self.generic_visit(node)], [])

    visit_BinOp = visit_UnaryOp = visit_Call = checked

    def visit_Constant(self, node):
        return self.checked(node) if type(node.value) is int and node.value >= 1 << 30 else node

    def visit_AugAssign(self, node):
        return [self.generic_visit(node), ast.Expr(self.checked(node.target))]


def compiled_size(program):
    """The bytes that a hub is sent."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "main.py").write_text(program, encoding="utf-8")
        compiler = Path(MICROPYTHON).resolve().with_name("mpy-cross")
        subprocess.run([compiler, "-msmall-int-bits=31", "main.py"], cwd=folder, check=True)
        return Path(folder, "main.mpy").stat().st_size


class Hub:
    """`down` has the buttons and sensors that are held, and `cubes` the side to which each cube has fallen."""

    def __init__(self, program, *, model="prime", storage=bytes(512), plugged="AEF", seed=1, feels_stalls=True):
        self.model, self.plugged, self.down, self.jammed = model, plugged, set(), False
        self.cubes, self.notes, self.shown = [], [], set()
        self._folder = tempfile.TemporaryDirectory()
        source = Path(self._folder.name, "program.py")
        source.write_text(ast.unparse(_SmallIntegers().visit(ast.parse(program))), encoding="utf-8")
        (its_orders, orders), (reports, its_reports) = os.pipe(), os.pipe()
        self._process = subprocess.Popen(
            [
                MICROPYTHON,
                "-X",
                f"heapsize={HEAP}",
                STAND_IN,
                source,
                f"/dev/fd/{its_orders}",
                f"/dev/fd/{its_reports}",
            ],
            pass_fds=(its_orders, its_reports),
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        os.close(its_orders)
        os.close(its_reports)
        self._orders, self._reports = os.fdopen(orders, "w"), os.fdopen(reports)
        self.rest = 37
        self.run(0, model=model, storage=storage.hex(), seed=seed, angle=self.rest, feels_stalls=feels_stalls)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._process.kill()
        self._process.communicate()
        self._orders.close()
        self._reports.close()
        self._folder.cleanup()

    def run(self, time, peek=(), **set_up):
        """For so many milliseconds. Returns the values of the program's variables that are named."""
        order = {"for": time, "down": [*self.down], "jammed": self.jammed, "plugged": self.plugged, "peek": peek}
        print(json.dumps(order | set_up), file=self._orders, flush=True)
        if not (line := self._reports.readline()):
            raise Crashed(self._process.stdout.read())
        state = json.loads(line)
        self.time, self.screen, self.light, self.note = state["time"], state["screen"], state["light"], state["note"]
        self.angle, self.motor_on, self.ended = state["angle"], state["target"] is not None, state["ended"]
        self.storage = bytes.fromhex(state["storage"])
        self.cubes += state["cubes"]
        self.notes += state["notes"]
        self.shown.update(line for line in self.screen if isinstance(line, str))
        return state["peeked"]

    def press(self, control, held=100, then=100):
        self.down.add(control)
        self.run(held)
        self.down.remove(control)
        self.run(then)

    def until(self, condition, most=60_000):
        deadline = self.time + most
        while not condition():
            assert self.time < deadline, self.screen
            assert not self.ended, self.screen
            self.run(50)

    def sees(self, *texts):
        """Waits for any of these on the screen, and returns it."""
        self.until(lambda: any(text in self.screen for text in texts))
        seen = next(text for text in texts if text in self.screen)
        self.run(_REACTION_MS)
        return seen
