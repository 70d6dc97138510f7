"""The `minimax` agent: iterative deepening over alpha-beta or max^n, with the threads splitting the root."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Literal, NamedTuple

from sparring.core.agent import LINE_PLIES, MoveValue, choices
from sparring.core.position import Game, Move, Position
from sparring.core.proof import Proof
from sparring.core.rules import State
from sparring.search.limits import MAX_DEPTH, Budget, Limits
from sparring.search.minimax.alphabeta import AlphaBeta
from sparring.search.minimax.depth_first import DepthFirst
from sparring.search.minimax.maxn import MaxN
from sparring.search.minimax.proofs import Proofs
from sparring.util.memory import check_budget
from sparring.util.units import Bytes
from sparring.workers.executor import run_together


@dataclass(frozen=True)
class MinimaxSettings(Limits):
    """`mode` is by default alpha-beta for two seats and max^n for more. `memory` holds all threads' entries."""

    mode: Literal["maxn", "paranoid"] | None = None
    memory: Bytes = Bytes(64 << 20)

    def __post_init__(self) -> None:
        super().__post_init__()
        check_budget(self.memory)


class _RootMove(NamedTuple):
    """A move, the state after it, and its value. Unless `in_window`, that is only a bound, and the move is not best."""

    move: Move
    state: State
    value: float = -math.inf
    in_window: bool = False
    exact: bool = False


class Minimax:
    """Plays the best move of the deepest search that it has time for. It uses no chance."""

    def __init__(self, game: Game, settings: MinimaxSettings) -> None:
        self._game, self._rules, self._settings = game, game.rules, settings
        self._limits = settings
        self._proofs = Proofs(game)
        self.depth = 0  # That the last search finished.
        self.release()

    def release(self) -> None:
        """Free the transposition tables, for new ones whose pages have not been touched."""
        game, settings = self._game, self._settings
        memory = settings.memory // settings.threads
        maxn = settings.mode == "maxn" or (not settings.mode and game.seats > 2)
        self._searchers = [MaxN(game, memory) if maxn else AlphaBeta(game, memory) for _ in range(settings.threads)]

    def spawn(self) -> "Minimax":
        return Minimax(self._game, self._settings)

    def prepare(self) -> None:
        self._searchers[0].prepare()

    def choose(self, position: Position) -> Move:
        moves = choices(position, self._game)
        return moves[0] if len(moves) == 1 else self._deepen(position, False)[0].move

    def analyse(self, position: Position) -> list[MoveValue]:
        options = self._deepen(position, True)
        exact = {option.move: option.value for option in options if option.exact}
        self._proofs.note(position, exact, by_chance=any(searcher.met_chance for searcher in self._searchers))
        return [MoveValue(option.move, option.value) for option in options]

    def proof(self, position: Position, move: Move) -> Proof | None:
        return self._proofs.noted(position, move)

    def line(self, position: Position, move: Move) -> list[Move]:
        """The play that the last analysis expects after a move."""
        seat, line, depth = position.turn, [position.move(move)], self.depth
        budget = Budget(self._limits.deadline())
        while len(line) < LINE_PLIES:
            position, depth = position.play(line[-1]), depth - bool(self._rules.deepens(position._state))
            if depth <= 0 or position.turn < 0:
                break
            if not (result := self._searchers[0].search(position._state, seat, depth, budget)):
                break
            line.append(position._move_of(result.move))
        return line

    def _deepen(self, position: Position, thorough: bool) -> list[_RootMove]:
        """The moves, best first. Equals keep their last order, so wins found sooner and losses found later lead."""
        options = [_RootMove(move, position.play(move)._state) for move in choices(position, self._game)]
        self.prepare()
        limits, top = self._limits, self._rules._ranges[position.turn, 1]
        deadline, share = limits.deadline(), limits.sims and limits.sims // limits.threads
        budgets = [Budget(deadline, share) for _ in self._searchers]
        for searcher in self._searchers:
            searcher.clear()
        for depth in range(1, 1 + (limits.depth or MAX_DEPTH)):
            below = depth - bool(self._rules.deepens(position._state))
            # The first round ignores the limits, so that there is always an answer.
            found = self._iteration(options, position.turn, below, budgets if depth > 1 else [Budget()], thorough)
            if len(found) < len(options) and (thorough or 0 not in found):
                break
            ranked = sorted(sorted(found), key=lambda index: (-found[index].value, not found[index].in_window))
            options = [found[index] for index in ranked] + [one for at, one in enumerate(options) if at not in found]
            if len(found) < len(options):
                break
            self.depth = depth
            won = not thorough and options[0].exact and options[0].value >= top
            if won or all(option.exact for option in options):
                break
        return options

    def _iteration(
        self, options: list[_RootMove], seat: int, depth: int, budgets: list[Budget], thorough: bool
    ) -> dict[int, _RootMove]:
        """The options that were searched within the budget, by index. The first goes alone, to set alpha."""
        found: dict[int, _RootMove] = {}
        top = self._rules._ranges[seat, 1]

        def work(searcher: DepthFirst, budget: Budget, indices: Iterator[int]) -> None:
            for index in indices:
                alpha = -math.inf if thorough else max((one.value for one in [*found.values()]), default=-math.inf)
                if alpha >= top:
                    found[index] = options[index]._replace(value=-math.inf, in_window=False)
                elif result := searcher.search(options[index].state, seat, depth, budget, (alpha, math.inf)):
                    found[index] = _RootMove(*options[index][:2], result.value, result.value > alpha, result.exact)
                else:
                    return

        work(self._searchers[0], budgets[0], iter([0]))
        rest = iter(range(1, len(options)))
        run_together([partial(work, *thread, rest) for thread in zip(self._searchers, budgets, strict=False)])
        return found
