"""Lists everything in the rules that does not compile."""

import contextlib
import inspect
import sys
from collections.abc import Iterator
from types import CodeType, FrameType, FunctionType

import numpy as np
from numpy.typing import NDArray

from sparring.contract.compiled_play import ANY, compile_checked, play_one
from sparring.contract.violation import Violation, locate
from sparring.core.position import Game
from sparring.core.rules import Rules, State
from sparring.jit.constant import is_ours
from sparring.jit.diagnostics import Diagnostic, one_a_line
from sparring.jit.digest import from_library, reachable
from sparring.jit.kernels import compiled, obstacles_in

_GAMES_WATCHED = 3


def what_does_not_compile(game: Game) -> list[Violation]:
    rules = game.rules
    others = compiled(_call_the_others, rules, purpose=f"the features of {game}", checked=True)
    others.prepare(rules.start(), 0, np.zeros(1, np.int64))
    found = [*compile_checked(game)[0].obstacles, *others.obstacles]
    # The compiler stops at a kernel's first bad method, and cannot follow a call whose arguments come from a bad line.
    for function, args in _calls_made(game).items() if found else ():
        if function.__name__ in vars(Rules) or not _has_any(function.__code__, found):
            found += obstacles_in(function, args)
    return [
        Violation(*(one.place or locate(rules, "")), f"Numba cannot compile this: {one.cause}. {one.remedy}.")
        for one in one_a_line(found)
    ]


def _call_the_others(rules: Rules, state: State, move: int, out: NDArray[np.int64]) -> tuple[int, float]:
    rules.features(state, 0, out)
    return rules.action(state, move), rules.final_margin(state, 0)


def _has_any(code: CodeType, found: list[Diagnostic]) -> bool:
    lines = {(code.co_filename, line) for *_, line in code.co_lines()}
    return any(one.place in lines for one in found)


def _calls_made(game: Game) -> dict[FunctionType, list[object]]:
    """The user's functions that a few plain games call, callers first, each with the arguments of its first call."""
    rules, trial = game.rules, compile_checked(game)[1]
    with _watching_calls(rules) as calls:
        for _ in range(_GAMES_WATCHED):
            trial.states[0] = rules._opening
            with contextlib.suppress(Exception):  # Other parts of the check report it.
                play_one(rules, trial, ANY, 1)
                _call_the_others(rules, rules._opening, trial.played[0], np.zeros(len(rules.feature_ranges), np.int64))
    return calls


@contextlib.contextmanager
def _watching_calls(rules: Rules) -> Iterator[dict[FunctionType, list[object]]]:
    functions = (one for one in reachable(rules) if isinstance(one, FunctionType))
    waiting = {one.__code__: one for one in functions if not is_ours(one) and not from_library(one)}
    uncompiled = {getattr(one, "func", None) for kind in type(rules).__mro__ for one in vars(kind).values()}
    plain = {one.__code__ for one in uncompiled if isinstance(one, FunctionType)}
    calls: dict[FunctionType, list[object]] = {}

    def note(frame: FrameType, event: str, _: object) -> None:
        if event == "call" and frame.f_code in waiting and plain.isdisjoint(_callers(frame)):
            given = inspect.getargvalues(frame)
            calls[waiting.pop(frame.f_code)] = [given.locals[name] for name in given.args]

    before = sys.getprofile()
    sys.setprofile(note)
    try:
        yield calls
    finally:
        sys.setprofile(before)


def _callers(frame: FrameType | None) -> Iterator[CodeType]:
    while frame:
        yield frame.f_code
        frame = frame.f_back
