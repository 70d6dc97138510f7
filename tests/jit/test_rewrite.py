"""Everyday Python gives the same results compiled as Python itself does, and fails at the same lines."""

from pathlib import Path

import numpy as np
import pytest
from support import DATA

from sparring.jit.kernels import compiled
from sparring.util.errors import GameError
from sparring.util.user_code import Fault, blame, run_file

EVERYDAY = run_file(DATA / "everyday.py", GameError, alone=True).Everyday()
METHODS = [name for name, member in vars(type(EVERYDAY)).items() if callable(member) and not name.startswith("_")]
ROWS = np.random.default_rng(0).integers(0, 5, (200, 8))


@pytest.mark.parametrize("name", METHODS)
def test_compiled_results_are_pythons(name):
    Path("kernel.py").write_text(f"def call(game, row):\n    return game.{name}(row)")
    kernel = compiled(run_file(Path("kernel.py"), GameError, alone=True).call, EVERYDAY, purpose="a test")
    for row in ROWS:
        assert kernel(row) == getattr(EVERYDAY, name)(row), row


FAILING = """\
from collections import deque
from sparring.jit.constant import Constant
VALUES, PAIRS = {0: 1}, [(0, 1)]
class Game(Constant):
    bounds_checks = True
    def fail(self, row, how):
        if how == 0:
            return sum(
                row[at]
                for at in range(9)
            )
        if how == 1:
            return max(value for value in row if value)
        if how == 2:
            return VALUES[how]
        if how == 3:
            return PAIRS[how][0]
        if how == 4:
            return deque(row[:0]).popleft()
        if how == 5:
            set(row).remove(how)
        return next(at for at in row if at)
"""


def fail(game, row, how):
    return game.fail(row, how)


@pytest.mark.parametrize("how", range(7))
def test_an_exception_has_pythons_class_and_line(how):
    Path("failing.py").write_text(FAILING)
    game, row = run_file(Path("failing.py"), GameError).Game(), np.zeros(8, np.int64)
    with pytest.raises((LookupError, ValueError, StopIteration)) as plain:
        game.fail(row, how)
    kernel = compiled(fail, game, purpose="a test")
    with pytest.raises(Fault, match=plain.typename) as caught:
        kernel(row, how)
    assert kernel.place_of(caught.value).line == blame(plain.value).line


def test_a_file_that_has_changed_since_it_ran_is_not_trusted(monkeypatch):
    text = "from sparring.jit.constant import Constant\nclass Game(Constant):\n    def fail(self, row, how):\n"
    Path("edited.py").write_text(text + "        return how + len([1, 2])")
    monkeypatch.syspath_prepend(".")
    game = __import__("edited").Game()
    Path("edited.py").write_text(text + "        return how - len([1, 2])")
    assert compiled(fail, game, purpose="a test")(ROWS[0], 5) == 7
