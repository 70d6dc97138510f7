"""Turns a move's exact value into a result, with the plies that best play takes to reach it."""

from collections.abc import Mapping
from functools import cached_property

from sparring.core.position import Game, Move, Position
from sparring.core.proof import Proof
from sparring.search.limits import MAX_DEPTH, Budget
from sparring.search.minimax.alphabeta import AlphaBeta
from sparring.search.minimax.depth_first import levels_for

_EPSILON = 1e-9
_MEMORY = 4 << 20
_POSITIONS = 500_000  # The most that go into one move's distance.


class Proofs:
    """Finds the shortest forced win by iterative deepening, with all the other seats against the winner."""

    def __init__(self, game: Game) -> None:
        self._game = game
        self._last: tuple[Position | None, Mapping[Move, float], bool] = None, {}, False

    @cached_property
    def _search(self) -> AlphaBeta:
        return AlphaBeta(self._game, _MEMORY, grows=True, counts_plies=True)

    def note(self, position: Position, exact: Mapping[Move, float], *, by_chance: bool = False) -> None:
        """Keep the exact values of an analysis, whose distances are worked out only when they are asked for."""
        self._last = position, exact, by_chance

    def noted(self, position: Position, move: Move) -> Proof | None:
        analysed, exact, by_chance = self._last
        known = position == analysed and move in exact
        return self.of(position, move, exact[move], by_chance=by_chance) if known else None

    def of(self, position: Position, move: Move, value: float, *, by_chance: bool = False) -> Proof | None:
        """`value` is exact. With `by_chance` it may be an average, and then half a point is no draw.

        Among more than two seats a value may rest on how the others break ties, so only a forced win counts there.
        """
        game, reached, duel = self._game, position.play(move), self._game.seats == 2
        if not game.rules._shares_point or game.seats < 2:
            return None
        if 0 < value < 1:
            certain = reached.over or (duel and not by_chance)
            return Proof("draw") if certain and abs(value - 1 / game.seats) < _EPSILON else None
        wins = value > 0.5
        seats = [seat for seat in range(game.seats) if (seat == position.turn) == wins]
        plies = 1 if reached.over else self._plies_to_win(reached, seats)
        return Proof("win" if wins else "loss", plies) if plies or duel else None

    def _plies_to_win(self, reached: Position, seats: list[int]) -> int | None:
        """For any one of these seats, with the move that led here."""
        search, budget = self._search, Budget(work=_POSITIONS)
        search.clear()
        for depth in range(1, min(MAX_DEPTH, levels_for(self._game.rules) - 1)):
            for seat in seats:
                if len(seats) > 1:
                    search.clear()
                if not (result := search.search(reached._state, seat, depth, budget, (1 - _EPSILON, 1))):
                    return None
                if result.value >= 1:
                    return 1 + depth
        return None
