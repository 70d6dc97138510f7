"""Times random games as a search plays them, and finds the lines that spend that time on allocating memory."""

import time
from typing import NamedTuple

from sparring.contract.violation import Violation, locate
from sparring.core.position import Game
from sparring.core.random import Stream, stream
from sparring.core.rules import OVER, Moves, Rules, State, new_moves
from sparring.core.steps import copy_state, new_states
from sparring.jit.kernels import compiled
from sparring.jit.sampling import shares_of_time
from sparring.util import stopping
from sparring.util.user_code import Place, cause

_WORTH_A_NOTE = 0.01
_MOST_NOTES = 5
_SLICE_SECONDS = 0.02  # Long, so that few samples fall between the kernel's calls.


class Note(NamedTuple):
    """Advice about a line that has no fault."""

    place: Place
    advice: str

    def __str__(self) -> str:
        return f"{self.place}: {self.advice}"


def measure(game: Game, seconds: float) -> tuple[float, list[Note]] | None:
    """Moves a second, and a note for each costly line, the costliest first. None if the rules do not compile."""
    rules = game.rules
    kernel = compiled(_play_at_random, rules, purpose=f"random games of {game}", checked=True)
    (state, start), moves, rng = new_states(rules, 2), new_moves(rules)[0], stream(0)
    state[:] = start[:] = rules.start()
    kernel.prepare(start, state, moves, rng, 0)
    if kernel.obstacle:
        return None
    played, plies, began = 0, 16, time.perf_counter()
    with shares_of_time(rules) as shares:
        while (now := time.perf_counter()) < began + seconds or not played:
            stopping.check()
            try:
                kernel(start, state, moves, rng, plies)
            except Exception as error:
                place = kernel.place_of(error) or locate(rules, "moves")
                raise Violation(*place, f"This fails in a random game ({cause(error)}). Mend that line.") from error
            played += plies
            plies *= 2 if time.perf_counter() - now < _SLICE_SECONDS else 1
    costly = sorted((place for place in shares if shares[place] >= _WORTH_A_NOTE), key=lambda place: -shares[place])
    advice = "This line allocates a list, a set or an array, which takes at least {:.0%} of the time. Try a plain loop."
    return played / (now - began), [Note(place, advice.format(shares[place])) for place in costly[:_MOST_NOTES]]


def _play_at_random(rules: Rules, start: State, state: State, moves: Moves, rng: Stream, plies: int) -> float:
    scores = 0.0
    for _ in range(plies):
        if rules.turn(state) == OVER:
            scores += rules.score(state, 0)
            copy_state(rules, start, state)
        rules.play(state, rules._random_move(state, moves, rng))
    return scores
