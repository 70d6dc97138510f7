"""The agent that searches tile games over a network, in the slider's seat or the evil's."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from sparring.core.agent import MoveValue, best_first, choices
from sparring.core.position import Game, Move, Position
from sparring.core.random import Stream
from sparring.core.rules import CHANCE, State
from sparring.games.tiles.layout import CHOICE, DROPS, POINTS, RANK_STEP, SLIDES
from sparring.games.tiles.rules import EVIL, SLIDER, Tiles
from sparring.games.tiles.search import duel
from sparring.games.tiles.search.heuristic import heuristic
from sparring.games.tiles.search.network import Network, Weights
from sparring.games.tiles.search.placers import PLACERS, expected_placer, placer_of, streak_after
from sparring.games.tiles.search.searcher import ExpectimaxSettings, Searcher
from sparring.games.tiles.slides import BOARD, Boards
from sparring.jit.kernels import compiled, is_uncompiled
from sparring.search.baselines import First, Random
from sparring.util import stopping
from sparring.util.errors import PositionError
from sparring.util.settings import build

DEFAULT_DEPTH = 2
# The deepest searches that a compiled game may run unbroken, and how many slides it plays between pauses.
_SLIDES_A_CALL = {1: 20_000, 2: 500, 3: 10}


class Expectimax:
    """As the slider it makes the slide of highest value. As the evil it picks the cell that leaves the slider least."""

    def __init__(self, rules: Tiles, network: Network, weights: Weights, settings: ExpectimaxSettings) -> None:
        self._rules, self._settings = rules, settings
        self._searcher = Searcher(rules, network, weights, settings.or_else(depth=DEFAULT_DEPTH))
        self._streak = 0

    def spawn(self) -> "Expectimax":
        return Expectimax(self._rules, self._searcher.network, self._searcher.weights, self._settings)

    def prepare(self) -> None:
        self._searcher.prepare()

    def release(self) -> None:
        """Free the transposition table, for one that has not been touched."""
        old = self._searcher
        self._searcher = Searcher(self._rules, old.network, old.weights, old.limits)

    def reset(self, seed: int) -> None:
        self._searcher.clear()
        self._streak = 0

    def observe(self, position: Position, move: Move) -> None:
        rules, code = self._rules_of(position), position.move(move)._code
        if self._watches(rules) and SLIDES <= code < CHOICE:
            cells = sum(1 << cell for cell in range(rules.area) if not position._state[cell])
            self._streak = streak_after(self._streak, cells, code % RANK_STEP)

    def choose(self, position: Position) -> Move:
        moves = choices(position)
        return moves[0] if len(moves) == 1 else self._ranked(position)[0].move

    def analyse(self, position: Position) -> list[MoveValue]:
        return [MoveValue(move, position.scores[position.turn] + value) for move, value in self._ranked(position)]

    def _ranked(self, position: Position) -> list[MoveValue]:
        """The moves, best first, with the mover's score still to come."""
        moves, rules = choices(position), self._rules_of(position)
        if position.turn == SLIDER:
            placer = expected_placer(self._usual(rules), self._streak)
            q = self._searcher.action_values(_boards(rules, [position._state]), placer)[0].tolist()
            values = [q[move._code] for move in moves]
        else:
            states: list[State] = []
            outcomes = [_after_drops(position.play(move), states) for move in moves]
            slides = self._searcher.action_values(_boards(rules, states), placer_of(rules))
            best = np.maximum(slides.max(axis=1), 0).tolist()
            values = [-outcome(best) for outcome in outcomes]
        return best_first(moves, values)

    def _rules_of(self, position: Position) -> Tiles:
        rules = position.game.rules
        if not (isinstance(rules, Tiles) and self._rules.fits(rules)):
            raise PositionError(f"This agent was made for another game than {position.game}. Make one for that game.")
        return rules

    def _watches(self, rules: Tiles) -> bool:
        return rules.seats > 1 and self._settings.placer is None

    def _usual(self, rules: Tiles) -> int:
        return PLACERS[self._settings.placer] if self._settings.placer else placer_of(rules)

    def _fixed_depth(self) -> int | None:
        limits = self._searcher.limits
        return None if limits.time or limits.sims or limits.tight or limits.threads > 1 else limits.depth

    def _play_out(
        self, position: Position, agents: Sequence[object], rng: Stream
    ) -> tuple[Position, duel.Turns] | None:
        """The final position and the moves to it, as the plain loop would reach them, or None if it cannot tell."""
        rules, depth = self._rules_of(position), self._fixed_depth()
        if position.turn != SLIDER or depth not in _SLIDES_A_CALL:
            return None
        opponent = agents[EVIL] if rules.seats > 1 else None
        slider = evil = duel.Side(self._searcher.weights, self._searcher.ready(self._usual(rules), depth))
        theirs, placer_rng = self._searcher.network, rng
        if opponent is None:
            chooser = duel.BY_CHANCE
        elif type(opponent) is First:
            chooser = duel.BY_FIRST
        elif type(opponent) is Random:
            chooser, placer_rng = duel.BY_RANDOM, opponent._stream
        elif type(opponent) is Expectimax and opponent is not self and (reply := opponent._fixed_depth()) in (1, 2):
            assert reply is not None
            chooser, theirs, depth = duel.BY_SEARCH, opponent._searcher.network, max(depth, reply + 1)
            evil = duel.Side(opponent._searcher.weights, opponent._searcher.ready(placer_of(rules), reply))
        else:
            return None

        networks = self._searcher.network, theirs
        purpose = f"whole games of {rules.name}"
        play_on = compiled(duel.play_on, rules.without_evil, *networks, purpose=purpose, allocates=False)
        state = position._state.copy()
        expectation = self._usual(rules), self._watches(rules), np.array([self._streak], np.int64)
        turns, packed = np.empty(made := _SLIDES_A_CALL[depth], np.uint8), bytearray()
        game = duel.Duel(_boards(rules, [state])[0], state[POINTS:], rng, chooser, placer_rng, *expectation, turns)
        while made == turns.size:
            stopping.check()
            made = play_on(slider, evil, game, turns.size)
            packed += turns[:made].tobytes()
        state[: rules.area] = game.board[: rules.area]
        return Position(position.game, state, None), duel.Turns(rules, bytes(packed))


def _boards(rules: Tiles, states: Sequence[State]) -> Boards:
    boards = np.zeros((len(states), BOARD), np.uint8)
    boards[:, : rules.area] = np.array(states)[:, : rules.area]
    return boards


def _after_drops(position: Position, states: list[State]) -> Callable[[list[float]], float]:
    """Add to `states` every board that the remaining drops can make.

    Returns how to work out the slider's points to come here from theirs on those boards. Uncompiled, there is time
    for only one cell of the evil's further drops.
    """
    if not position._state[DROPS]:
        index = len(states)
        states.append(position._state)
        return lambda values: values[index]
    moves = position.moves()[:1] if is_uncompiled() and position.turn != CHANCE else position.moves()
    outcomes = [_after_drops(position.play(move), states) for move in moves]
    if position.turn == CHANCE:
        weighted = list(zip(position.chances(), outcomes, strict=True))
        return lambda values: sum(odds * outcome(values) for odds, outcome in weighted)
    return lambda values: min(outcome(values) for outcome in outcomes)


def untrained(game: Game, given: Mapping[str, object]) -> Expectimax:
    """The `expectimax` agent, which searches over a heuristic."""
    assert isinstance(game.rules, Tiles)
    settings = build(ExpectimaxSettings, "expectimax", given)
    return Expectimax(game.rules, *heuristic(game.rules.without_evil), settings)
