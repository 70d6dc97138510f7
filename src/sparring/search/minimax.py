"""The `minimax` agent: a depth-first search, deepened one move at a time."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Literal, NamedTuple

from sparring.core.agent import LINE_PLIES, MoveValue, choices
from sparring.core.memory import check_budget
from sparring.core.position import Game, Move, Position
from sparring.core.proof import Proof
from sparring.core.rules import State
from sparring.core.units import Bytes
from sparring.search.alphabeta import AlphaBeta
from sparring.search.limits import MAX_DEPTH, Budget, Limits
from sparring.search.maxn import MaxN
from sparring.search.probing import Prober
from sparring.search.proofs import Proofs
from sparring.workers.executor import run_together


@dataclass(frozen=True)
class MinimaxSettings(Limits):
    """`mode` is by default alpha-beta for two seats and max^n for more. `memory` holds all threads' tables."""

    mode: Literal["maxn", "paranoid"] | None = None
    memory: Bytes = Bytes(64 << 20)

    def __post_init__(self) -> None:
        super().__post_init__()
        check_budget(self.memory)


class _Option(NamedTuple):
    """A move, the state after it, and its value. Unless `whole`, that is only a bound, and the move is not best."""

    move: Move
    state: State
    value: float = -math.inf
    whole: bool = False
    exact: bool = False


class Minimax:
    """Plays the best move of the deepest search that it has time for. It uses no chance."""

    def __init__(self, game: Game, settings: MinimaxSettings) -> None:
        self._game, self._rules, self._settings = game, game._rules, settings
        self._limits = settings.or_else(time=1.0)
        self._proofs = Proofs(game)
        self.depth = 0  # That the last search finished.
        self.release()

    def release(self) -> None:
        """Free the hash tables, for new ones whose pages have not been touched."""
        game, settings = self._game, self._settings
        memory = settings.memory // settings.threads
        maxn = settings.mode == "maxn" or (not settings.mode and game.seats > 2)
        self._probers: list[Prober] = [
            MaxN(game, memory) if maxn else AlphaBeta(game, memory, grows=False) for _ in range(settings.threads)
        ]

    def spawn(self) -> "Minimax":
        return Minimax(self._game, self._settings)

    def prepare(self) -> None:
        self._probers[0].prepare()

    def choose(self, position: Position) -> Move:
        moves = choices(position, self._game)
        return moves[0] if len(moves) == 1 else self._deepen(position, False)[0].move

    def analyse(self, position: Position) -> list[MoveValue]:
        options = self._deepen(position, True)
        exact = {option.move: option.value for option in options if option.exact}
        self._proofs.note(position, exact, by_chance=any(prober.met_chance for prober in self._probers))
        return [MoveValue(option.move, option.value) for option in options]

    def proof(self, position: Position, move: Move) -> Proof | None:
        return self._proofs.noted(position, move)

    def line(self, position: Position, move: Move) -> list[Move]:
        """The play that the last analysis expects after a move."""
        hero, line, depth = position.turn, [position.move(move)], self.depth
        budget = Budget(self._limits.deadline())
        while len(line) < LINE_PLIES:
            position, depth = position.play(line[-1]), depth - bool(self._rules.deepens(position._state))
            verdict = (
                self._probers[0].probe(position._state, hero, depth, budget)
                if depth > 0 and position.turn >= 0
                else None
            )
            if verdict is None:
                break
            line.append(position._move_of(verdict.move))
        return line

    def _deepen(self, position: Position, thorough: bool) -> list[_Option]:
        """The moves, best first. Equals keep their last order, so wins found sooner and losses found later lead."""
        options = [_Option(move, position.play(move)._state) for move in choices(position, self._game)]
        self.prepare()
        limits, top = self._limits, self._rules._ranges[position.turn, 1]
        deadline, share = limits.deadline(), limits.sims and limits.sims // limits.threads
        budgets = [Budget(deadline, share) for _ in self._probers]
        for prober in self._probers:
            prober.forget()
        for depth in range(1, 1 + (limits.depth or MAX_DEPTH)):
            below = depth - bool(self._rules.deepens(position._state))
            # The first round ignores the limits, so that there is always an answer.
            found = self._round(options, position.turn, below, budgets if depth > 1 else [Budget()], thorough)
            if len(found) < len(options) and (thorough or 0 not in found):
                break
            ranked = sorted(sorted(found), key=lambda index: (-found[index].value, not found[index].whole))
            options = [found[index] for index in ranked] + [one for at, one in enumerate(options) if at not in found]
            if len(found) < len(options):
                break
            self.depth = depth
            if all(option.exact for option in options) or (
                not thorough and options[0].exact and options[0].value >= top
            ):
                break
        return options

    def _round(
        self, options: list[_Option], hero: int, depth: int, budgets: list[Budget], thorough: bool
    ) -> dict[int, _Option]:
        """The options that were searched within the budget, by index. The first goes alone, to set the bar."""
        found: dict[int, _Option] = {}
        top = self._rules._ranges[hero, 1]

        def work(prober: Prober, budget: Budget, indices: Iterator[int]) -> None:
            for index in indices:
                bar = -math.inf if thorough else max((one.value for one in [*found.values()]), default=-math.inf)
                if bar >= top:
                    found[index] = options[index]._replace(value=-math.inf, whole=False)
                elif verdict := prober.probe(options[index].state, hero, depth, budget, (bar, math.inf)):
                    found[index] = _Option(*options[index][:2], verdict.value, verdict.value > bar, verdict.exact)
                else:
                    return

        work(self._probers[0], budgets[0], iter([0]))
        rest = iter(range(1, len(options)))
        run_together(
            [partial(work, prober, budget, rest) for prober, budget in zip(self._probers, budgets, strict=False)]
        )
        return found
