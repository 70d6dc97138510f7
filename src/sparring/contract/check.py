"""The contract test: its parts, in order, each with a share of the time."""

import itertools
import random
import time
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from sparring.contract import described, speed
from sparring.contract.compiled_play import check_compiled, compile_checked
from sparring.contract.compiling import what_does_not_compile
from sparring.contract.declared import check_declared
from sparring.contract.plain_play import walk
from sparring.contract.supervision import supervised
from sparring.contract.violation import Violation, violation, watching
from sparring.core.position import Game
from sparring.core.rules import Rules
from sparring.jit.constant import is_ours

_FEWEST_GAMES = 2
_MOST_GAMES = 3000
_Result = str | tuple[str, list[speed.Note]]


class Outcome(NamedTuple):
    """How one part went. If it passed, `detail` says how much was tried. A `vital` fault may crash a kernel."""

    part: str
    vital: bool
    detail: str
    violations: Sequence[Violation] = ()
    notes: Sequence[speed.Note] = ()


def check(game: Game, seconds: float) -> Iterator[Outcome]:
    """The whole test, with about `seconds` for each part. After a fault that may crash, it stops."""
    reported = set[str]()
    for name, part, vital in _PARTS:
        found: Sequence[Violation] = ()
        try:
            with supervised():
                result = part(game, seconds)
        except Violation as one:
            found = [one]
        except ExceptionGroup as several:
            found = [one for one in several.exceptions if isinstance(one, Violation)]
        else:
            detail, notes = (result, []) if isinstance(result, str) else result
            yield Outcome(name, vital, detail, notes=notes)
        if new := [one for one in found if str(one) not in reported]:
            yield Outcome(name, vital, "", new)
        reported.update(map(str, found))
        if found and vital:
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
    lengths = " to ".join(map(str, sorted({min(plies), max(plies)})))
    return f"{len(plies):,} random games, of {lengths} moves"


def _compiles(game: Game, seconds: float) -> str:
    if found := what_does_not_compile(game):
        raise ExceptionGroup("The rules do not compile.", found)
    return "every method that searches and learners call"


def _compiled(game: Game, seconds: float) -> str:
    games = check_compiled(game, seconds)
    return f"{games:,} games {'as plain Python only' if compile_checked(game)[0].obstacle else 'with bounds checks'}"


def _speed(game: Game, seconds: float) -> _Result:
    if is_ours(game.rules):
        return "not timed: the game is built in"
    if compile_checked(game)[0].obstacle or not (measured := speed.measure(game, seconds / 4)):
        return "not timed: until they compile, the rules run hundreds of times slower"
    return f"{float(f'{measured[0]:.2g}'):,.0f} random moves a second", measured[1]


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


_PARTS: tuple[tuple[str, Callable[[Game, float], _Result], bool], ...] = (
    ("Declarations", _declared, True),
    ("Plain play", _plain, True),
    ("Compiling", _compiles, False),
    ("Compiled play", _compiled, True),
    ("Speed", _speed, False),
    ("Text and board", _text, False),
    ("Features and keys", _numbers, False),
    ("Symmetries", _symmetries, False),
)
