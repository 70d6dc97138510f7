"""What a game's rules do, as a few numbers that an agent file keeps.

They are hashes of seeded random games, so an edit that changes no play leaves them alone. Stored files depend on every
detail of `_observe`: a new way of playing needs a new name in the file.
"""

import contextlib
import functools
import logging
from collections.abc import Iterable, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from sparring.core.random import Stream, below, combine, signed, stream
from sparring.core.rules import CHANCE, OVER, Moves, Rules, State, list_moves, new_moves
from sparring.core.steps import mover, used_size
from sparring.jit.kernels import compiled
from sparring.util import stopping

# Each aspect, with the methods that it depends on. All depend on the first.
ASPECTS = {
    "play": "start(), turn(), moves(), odds() or play()",
    "score": "score()",
    "features": "features() or action()",
    "key": "key() or action()",
}
_PLAY, _SCORE, _FEATURES, _KEY = range(len(ASPECTS))
_STAGES = (2_000, 100_000)  # In plies. Rules that do not compile stop after the first.
_LONGEST_GAME = 2_000
_STEPS_TO_A_POINT = 4096
_warn_once = functools.cache(logging.getLogger("sparring").warning)


def fingerprint(rules: Rules) -> dict[str, list[int]]:
    """For each aspect, its hash after each stage. It warns of a rare cell without a look, which networks cannot see."""
    kernel = compiled(_observe, rules, purpose=f"a record of the rules of {rules.name}", checked=True)
    hashes, plies, number = np.zeros(len(ASPECTS), np.uint64), np.zeros(1, np.int64), 0
    features, highest = np.zeros((2, len(rules.feature_ranges)), np.int64)
    work = new_moves(rules)[0], features, highest, hashes, plies
    kernel.prepare(rules.start(), *work, stream(0), 0)
    stages = []
    for stage in _STAGES[:1] if kernel.obstacle else _STAGES:
        while plies[0] < stage:
            stopping.check()
            plies[0] += 1
            with contextlib.suppress(Exception):  # A fault ends the game. Play that meets it will report it.
                kernel(rules.start().copy(), *work, stream(number), number % 4)
            number += 1
        stages.append((hashes >> np.uint64(11)).tolist())  # Every reader of JSON keeps 53 bits.
    cells, looks = rules._cells_and_looks
    if (stray := int(highest[:cells].max(initial=-1))) >= looks:
        remedy = "Add one, and train a new agent"
        _warn_once(
            f"A cell of {rules.name} can hold {stray}, which has no Look, so networks take it for another. {remedy}."
        )
    return {aspect: [stage[index] for stage in stages] for index, aspect in enumerate(ASPECTS)}


def first_change(recorded: Mapping[str, Sequence[int]], rules: Rules, aspects: Iterable[str]) -> str | None:
    """The methods behind the first of these aspects in which the rules no longer do what was recorded."""
    now = fingerprint(rules)
    pairs = ((aspect, zip(recorded.get(aspect, ()), now[aspect], strict=False)) for aspect in aspects)
    return next((ASPECTS[aspect] for aspect, stages in pairs if any(old != new for old, new in stages)), None)


def _observe(
    rules: Rules,
    state: State,
    moves: Moves,
    features: NDArray[np.int64],
    highest: NDArray[np.int64],
    hashes: NDArray[np.uint64],
    plies: NDArray[np.int64],
    rng: Stream,
    style: int,
) -> None:
    """Plays one game. Styles 2 and 3 mostly take the first or the last move, which reaches other corners."""
    for _ in range(_LONGEST_GAME):
        plies[0] += 1
        seat = mover(rules, state)
        _fold(hashes, _PLAY, seat)
        for index in range(used_size(rules, state)):
            hashes[_PLAY] = combine(hashes[_PLAY], state[index])
        for one in range(rules.seats):
            _fold(hashes, _SCORE, round(float(rules.score(state, one)) * _STEPS_TO_A_POINT))
        if seat == OVER:
            return
        hashes[_KEY] = combine(hashes[_KEY], rules.key(state))
        count = list_moves(rules, state, moves)
        for index in range(count):
            _fold(hashes, _PLAY, moves[index])
            if seat == CHANCE:
                _fold(hashes, _PLAY, round(float(rules.odds(state, signed(moves[index]))) * _STEPS_TO_A_POINT))
            else:
                for aspect in (_FEATURES, _KEY):
                    _fold(hashes, aspect, rules.action(state, signed(moves[index])))
        if seat != CHANCE:
            rules.features(state, seat, features)
            for index in range(features.size):
                _fold(hashes, _FEATURES, features[index])
                highest[index] = max(highest[index], features[index])
        biased = style >= 2 and seat != CHANCE and below(rng, 4) > 0
        rules.play(state, signed(moves[(count - 1) * (style - 2) if biased else below(rng, count)]))


def _fold(hashes: NDArray[np.uint64], aspect: int, number: int) -> None:
    hashes[aspect] = combine(hashes[aspect], signed(number))
