"""The `q-table` learner: Q-learning (Watkins, 1989), with a value for each position and move.

A value is the mover's score still to come. After each game, every move's value is moved towards its reward plus the
best value at the same seat's next turn, from the last move back to the first.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sparring.core.agent import MoveValue, choices
from sparring.core.position import Game, Move, Position
from sparring.core.randomness import below, signed, uniform
from sparring.core.rules import Rules
from sparring.core.settings import require
from sparring.formats.agent_file import AgentFile
from sparring.learn import settling
from sparring.learn.desk import LONGEST_TRAIL, Desk, Method
from sparring.learn.learner import Course
from sparring.learn.tables import store
from sparring.learn.tables.learner import TableLearner, read_off
from sparring.learn.tables.store import MISSING, Lens, Store, look_up, new_lens, slot_for
from sparring.search.baselines import Random
from sparring.search.limits import ignore_limits

ALPHA, GAMMA, EPSILON, INITIAL, SHARED, LENGTH = range(6)
_LAST_ALPHA = 0.1  # The part of alpha that is left at the end of training.

STEP = np.dtype(
    [("slot", np.int64), ("seat", np.int64), ("score", np.float64), ("others", np.float64), ("explored", np.bool_)],
    align=True,
)


@dataclass(frozen=True)
class Settings:
    alpha: float = 0.3
    gamma: float = 1.0
    epsilon: float = 0.2
    initial: float | None = None
    symmetric: bool = True
    shared: bool = True

    def __post_init__(self) -> None:
        require("alpha", self.alpha, 1e-6, 1)
        require("gamma", self.gamma, 0, 1)
        require("epsilon", self.epsilon, 0, 1)
        require("initial", self.initial, -1e9, 1e9)


class Kit(NamedTuple):
    store: Store
    lens: Lens
    dials: NDArray[np.float64]
    trail: NDArray[np.void]  # The game's moves. `others` is the best value among the moves not made.
    ahead: NDArray[np.float64]  # For each seat, its score and its best value at its next turn. The latter may be NaN.


class QLearning(Method):
    def choose(self, rules: Rules, kit: Kit, desk: Desk, seat: int, count: int) -> int:
        state, dials = desk.states[0], kit.dials
        position = look_up(rules, kit.store, kit.lens, state, seat, dials[SHARED] != 0, desk.moves, count)
        best, ties = -np.inf, 0
        for index in range(count):
            best, ties = max(best, value_of(kit, index)), 0 if value_of(kit, index) > best else ties
            ties += value_of(kit, index) == best
        pick = below(desk.chance, count)
        if uniform(desk.chance) >= dials[EPSILON]:
            pick, ties = -1, 1 + below(desk.chance, ties)
            while ties:
                pick += 1
                ties -= value_of(kit, pick) == best
        if dials[LENGTH] < LONGEST_TRAIL:
            step = kit.trail[signed(dials[LENGTH])]
            dials[LENGTH] += 1
            step["seat"], step["score"], step["explored"] = seat, rules.score(state, seat), value_of(kit, pick) < best
            step["slot"], step["others"] = slot_for(kit.store, kit.lens, position, pick, dials[INITIAL]), -np.inf
            for index in range(count):
                if kit.lens.tags[index] != kit.lens.tags[pick] or step["slot"] == MISSING:
                    step["others"] = max(step["others"], value_of(kit, index))
        return pick

    def finish(self, rules: Rules, kit: Kit, desk: Desk) -> None:
        values, ahead, dials = kit.store.values, kit.ahead, kit.dials
        for seat in range(rules.seats):
            ahead[seat, 0], ahead[seat, 1] = rules.score(desk.states[0], seat), 0.0
        for index in range(signed(dials[LENGTH]) - 1, -1, -1):
            step = kit.trail[index]
            seat, slot, best = step["seat"], step["slot"], step["others"]
            if slot != MISSING:
                if not np.isnan(ahead[seat, 1]):
                    target = ahead[seat, 0] - step["score"] + dials[GAMMA] * ahead[seat, 1]
                    values[slot] += dials[ALPHA] * (target - values[slot])
                best = max(best, values[slot])
            # A seat must not learn to count on the blunders that the others make only to explore.
            for other in range(rules.seats if step["explored"] else 0):
                ahead[other, 1] = np.nan
            ahead[seat, 0], ahead[seat, 1] = step["score"], best
        dials[LENGTH] = 0


def value_of(kit: Kit, index: int) -> float:
    slot = kit.lens.slots[index]
    return float(kit.dials[INITIAL]) if slot == MISSING else float(kit.store.values[slot])


def _par(rules: Rules) -> float:
    """The value of a move that nothing is known about."""
    return 1 / rules.seats if rules._shares_point else 0.0


class QTable(TableLearner):
    def __init__(self, course: Course) -> None:
        self._own = settling.settle(Settings, "q-table", course, ("symmetric", "shared"))
        super().__init__(course, self._own, QLearning(), np.float32)

    def _kit(self) -> Kit:
        own, rules = self._own, self._course.game._rules
        initial = np.float32(_par(rules) if own.initial is None else own.initial)
        dials = np.array([own.alpha, own.gamma, own.epsilon, initial, own.shared, 0], np.float64)
        return Kit(
            self.store, new_lens(rules, own.symmetric), dials, np.zeros(LONGEST_TRAIL, STEP), np.zeros((rules.seats, 2))
        )

    def _tune(self, kit: Kit, progress: float) -> None:
        kit.dials[ALPHA] = self._own.alpha * (1 - (1 - _LAST_ALPHA) * progress)

    def agent(self) -> "QPlayer":
        return QPlayer(self._course.game, self.store, self._own)


class QPlayer(Random):
    """Plays the move with the highest value, and of equals any."""

    def __init__(self, game: Game, table: Store, settings: Settings) -> None:
        super().__init__()
        self._game, self._table, self._settings = game, table, settings
        self._lens = new_lens(game._rules, settings.symmetric)

    def spawn(self) -> "QPlayer":
        return QPlayer(self._game, self._table, self._settings)

    def choose(self, position: Position) -> Move:
        ranked = self.analyse(position)
        return ranked[below(self._stream, sum(value == ranked[0].value for _, value in ranked))].move

    def analyse(self, position: Position) -> list[MoveValue]:
        moves, score = choices(position, self._game), position.scores[position.turn]
        _, values = read_off(self._table, self._lens, position, self._settings.shared, _par(self._game._rules))
        return sorted(
            (MoveValue(move, score + value) for move, value in zip(moves, values, strict=True)),
            key=lambda one: -one.value,
        )


def agent_from(file: AgentFile, game: Game, given: Mapping[str, object]) -> QPlayer:
    ignore_limits(file.header.learner, given)
    return QPlayer(game, store.stored(file, np.float32), settling.stored(Settings, file))
