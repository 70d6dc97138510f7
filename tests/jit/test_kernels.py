"""The traps in Numba's cache and typing."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import sparring
from sparring.games.registry import GAMES
from sparring.jit.constant import Constant
from sparring.jit.digest import digest
from sparring.jit.kernels import compiled

PROGRAM = """
import sys
import helpers
import sparring
from sparring.jit.constant import Constant
from sparring.jit.kernels import compiled

class Game(Constant):
    def value(self):
        return helpers.bonus()

def kernel(game):
    return game.value()

if sys.argv[1:]:
    sparring.agent("mcts:sims=1", "tic-tac-toe").choose(sparring.game("tic-tac-toe").start())
print(compiled(kernel, Game(), purpose="the test")())
"""


def run_program(bonus="BASE + 1", base=10, cache="cache", words=(), cached=True):
    """Returns the result, and whether it had to compile. It must warn unless the result is `cached`."""
    Path("helpers.py").write_text(f"import numpy as np\nBASE = {base}\ndef bonus():\n    return {bonus}\n")
    if not Path("program.py").exists():
        Path("program.py").write_text(PROGRAM)
    environment = os.environ | {"NUMBA_CACHE_DIR": os.path.abspath(cache), "PYTHONDONTWRITEBYTECODE": "1"}
    environment["NUMBA_CACHE_LOCATOR_CLASSES"] = "UserProvidedCacheLocator"  # No other folder will do.
    done = subprocess.run(
        [sys.executable, "program.py", *words], env=environment, capture_output=True, text=True, check=True
    )
    assert done.stderr.count("cannot cache compiled code") == (not cached), done.stderr
    return int(done.stdout), "Compiling the test" in done.stderr


def test_the_cache_notices_edits_in_other_files():
    assert run_program() == (11, True)
    assert run_program() == (11, False)
    assert run_program(bonus="BASE + 2") == (12, True)
    assert run_program(base=20) == (21, True)


def test_the_cache_does_not_depend_on_what_was_compiled_before():
    run_program()
    assert run_program(words=["after-another"]) == (11, False)


@pytest.mark.parametrize("suffix", ["nbi", "nbc"])
def test_a_damaged_cache_is_compiled_again(suffix):
    run_program()
    (file,) = Path("cache").rglob(f"*.{suffix}")
    file.write_bytes(file.read_bytes()[:40])
    assert run_program() == (11, True)
    assert run_program() == (11, False)


def test_a_cache_that_cannot_be_written_is_a_warning():
    Path("blocked").touch()
    assert run_program(cache="blocked/cache", cached=False) == (11, True)


def test_code_that_numba_will_not_cache_is_a_warning():
    assert run_program(base="np.arange(10**6)", bonus="BASE.max()", cached=False) == (999_999, True)


def evaluate(game):
    return game.value()


def test_classes_with_the_same_name_and_settings_keep_their_own_rules():
    def make(number):
        class Game(Constant):
            size: int = 3

            def value(self):
                return self.size + number

        return Game()

    assert [compiled(evaluate, make(number), purpose="a test")() for number in (1, 2)] == [4, 5]


def test_a_games_digest_does_not_depend_on_what_has_been_compiled():
    class New(Constant):
        pass

    games = [sparring.game(name) for name in GAMES]
    before = [digest(game.rules) for game in games]
    assert compiled(lambda _: 1, New(), purpose="the test")() == 1
    assert [digest(game.rules) for game in games] == before


def test_constants_whose_settings_their_code_also_names_keep_their_own():
    class Size(Constant):
        count: int

    small, large = Size(8), Size(10)

    class Board(Constant):
        size: Size

        @property
        def usual(self):
            return self.size in (small, large)

        def count(self):
            return self.size.count

    def kernel(board):
        return board.count()

    assert [compiled(kernel, Board(size), purpose="the test")() for size in (small, large)] == [8, 10]


def test_properties_may_use_any_python_and_helpers_take_keywords():
    class Game(Constant):
        word: str = "banana"

        @property
        def counts(self):
            return np.array([self.word.count(letter) for letter in sorted(set(self.word))])

        def _scaled(self, index, times=1):
            return self.counts[index] * times

        def value(self):
            return self._scaled(0, times=10) + self._scaled(2)

    assert compiled(evaluate, Game(), purpose="a test")() == Game().value() == 32


def test_a_typing_error_is_one_line_that_names_the_place():
    class Game(Constant):
        def value(self):
            return self.missing

    with pytest.raises(sparring.SparringError, match=r"test_kernels.py, line \d+ .*no member 'missing'") as caught:
        compiled(evaluate, Game(), purpose="a test")()
    assert f"line {Game.value.__code__.co_firstlineno + 1} " in str(caught.value)
    assert "\n" not in str(caught.value)
