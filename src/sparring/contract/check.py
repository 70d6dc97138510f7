"""The contract test: its parts, in order, each with a share of the time."""

import itertools
import random
import time
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sparring.contract import described
from sparring.contract.compiled_play import check_compiled, compile_checked
from sparring.contract.declared import check_declared
from sparring.contract.plain_play import walk
from sparring.contract.supervision import supervised
from sparring.contract.violation import Violation, locate, violation, watching
from sparring.core.position import Game
from sparring.core.rules import Rules, State
from sparring.jit.kernels import Kernel, compiled

_FEWEST_GAMES = 2
_MOST_GAMES = 3000


class Outcome(NamedTuple):
    """How one part went. If it passed, `detail` says how much was tried. A `vital` fault may crash a kernel."""

    part: str
    vital: bool
    detail: str
    violation: Violation | None = None


def check(game: Game, seconds: float) -> Iterator[Outcome]:
    """The whole test, with about `seconds` for each part. After a fault that may crash, it stops."""
    reported = set()
    for name, part, vital in _PARTS:
        try:
            with supervised():
                detail = part(game, seconds)
            yield Outcome(name, vital, detail)
        except Violation as found:
            if str(found) not in reported:
                yield Outcome(name, vital, "", found)
            reported.add(str(found))
            if vital:
                return


def check_safety(game: Game, seconds: float) -> None:
    """Only the parts that must pass before kernels rely on the rules. Raises `Violation`."""
    for _, part, vital in _PARTS:
        if vital:
            with supervised():
                part(game, seconds)


def _seeds(seconds: float) -> Iterator[int]:
    deadline = time.perf_counter() + seconds
    return itertools.takewhile(lambda seed: seed < _FEWEST_GAMES or time.perf_counter() < deadline, range(_MOST_GAMES))


def _declared(game: Game, seconds: float) -> str:
    check_declared(rules := game.rules)
    return f"{rules.seats} seats, and a state of {rules._size} {rules._dtype}"


def _plain(game: Game, seconds: float) -> str:
    rng = random.Random(0)
    plies = [sum(1 for _ in walk(game.rules, lambda _, moves: rng.choice(moves))) - 1 for _ in _seeds(seconds / 2)]
    if not max(plies):
        problem = "The game is over before it starts. Mend start() or turn()."
        raise violation(game.rules, "turn", problem, game.rules.start())
    return f"{len(plies):,} random games, of {min(plies)} to {max(plies)} moves"


def _compiles(game: Game, seconds: float) -> str:
    rules = game.rules
    _require_compiled(rules, compile_checked(game)[0])
    kernel = compiled(_call_features_and_action, rules, purpose=f"the features of {game}", checked=True)
    kernel.prepare(rules.start(), 0, np.zeros(1, np.int64))
    _require_compiled(rules, kernel)
    return "every method that kernels call"


def _require_compiled(rules: Rules, kernel: Kernel[int]) -> None:
    if obstacle := kernel.obstacle:
        problem = (
            f"Numba cannot compile this: {obstacle.cause}. {obstacle.remedy}. Until then the game runs, but slowly."
        )
        raise Violation(*(obstacle.place or locate(rules, "")), problem)


def _call_features_and_action(rules: Rules, state: State, move: int, out: NDArray[np.int64]) -> int:
    rules.features(state, 0, out)
    return rules.action(state, move)


def _compiled(game: Game, seconds: float) -> str:
    return f"{check_compiled(game, seconds):,} games with bounds checks"


def _text(game: Game, seconds: float) -> str:
    for seed in _seeds(seconds / 2):
        described.check_text(described.random_game(game, seed))
    return f"{seed + 1:,} games"


def _numbers(game: Game, seconds: float) -> str:
    keys: dict[int, object] = {}
    for seed in _seeds(seconds / 2):
        described.check_numbers(described.random_game(game, seed), keys)
    return f"{len(keys):,} positions"


def _symmetries(game: Game, seconds: float) -> str:
    rules = game.rules
    if type(rules).symmetries is Rules.symmetries:
        return "none declared"
    with watching(rules, "symmetries"):
        count = len(rules.symmetries)
    tested = set[int]()
    for seed in _seeds(seconds):
        steps = described.random_game(game, seed)
        tested |= {number for number in range(count) if described.check_symmetry(steps, number)}
    left = f"; {count - len(tested)} that change the opening cannot be tested" if len(tested) < count else ""
    return f"{len(tested)} hold{left}"


_PARTS: tuple[tuple[str, Callable[[Game, float], str], bool], ...] = (
    ("Declarations", _declared, True),
    ("Plain play", _plain, True),
    ("Compiling", _compiles, False),
    ("Compiled play", _compiled, True),
    ("Text and board", _text, False),
    ("Features and keys", _numbers, False),
    ("Symmetries", _symmetries, False),
)
