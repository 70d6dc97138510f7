"""The profile of draughts, in every variant."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING

from sparring.arena.outside.bridge import Bridge
from sparring.core.position import Move, Position
from sparring.games.draughts.moves import AS_KING, origin_of, removed_by
from sparring.games.draughts.notation import routes, victims_of
from sparring.games.draughts.openspiel import Checkers
from sparring.games.draughts.pdn.tags import played_on
from sparring.games.draughts.refusals import why_capture
from sparring.games.draughts.rules import Draughts
from sparring.games.draughts.squares import squares_of
from sparring.games.draughts.state import board_in
from sparring.games.draughts.variants import BLACK
from sparring.games.profile import (
    LEVEL_SECONDS,
    Blurb,
    Effort,
    Endings,
    EngineRequest,
    FindAgent,
    Given,
    Profile,
    TablebaseReport,
)
from sparring.util.errors import SettingError
from sparring.util.language import capital, mark, tr

if TYPE_CHECKING:
    from sparring.search.minimax.solver import Solver, SolverSettings

_SHIPPED = "russian", "english", "poddavki", "international", "antidraughts"
_PIECES = mark("white man"), mark("black man"), mark("white king"), mark("black king")


class DraughtsProfile(Profile[Draughts]):
    rules_class, family, featured, style, sample_plies = Draughts, "draughts", 2, "chequered", 6
    protocol, has_tablebases = "Hub", True
    other_names = dict.fromkeys(
        ("checkers", "шашки"), mark("Unknown game {name!r}. Write draughts, or draughts:variant=english.")
    )
    shipped = {f"draughts-{variant}": {"variant": variant} for variant in _SHIPPED}
    agents = {"rules": "sparring.games.draughts.rule_based:from_settings"}
    programs = {
        "hub": "sparring.games.draughts.hub.client:from_name",
        "dxp": "sparring.games.draughts.dxp.client:from_name",
    }
    learners = {"patterns": "sparring.games.draughts.training.network:PATTERNS"}
    formats = ("sparring.games.draughts.pdn.format:PDN",)
    in_openspiel = "English draughts"
    coaching = "sparring.games.draughts.tactics:DraughtsTactics"
    blurb = Blurb(
        mark("Draughts"),
        mark("Russian, international, English and four more variants."),
        (
            mark(
                "A man steps one square diagonally forward, and captures by jumping over a piece. On the far row it "
                "becomes a king."
            ),
            mark("Capturing is compulsory, and a capture goes on while it can. Whoever has no move loses."),
            mark(
                "In Russian, Brazilian and pool draughts men also capture backwards, and kings fly along whole "
                "diagonals. In Brazilian you must take the most pieces. In English, kings step one square."
            ),
            mark(
                "International draughts is Brazilian draughts on 10x10, with twenty men a side. In antidraughts, on "
                "the same board, whoever has no move wins."
            ),
            mark(
                "Poddavki is Russian draughts in reverse: get rid of all your pieces. With huffing, a piece that "
                "fails to capture is taken off."
            ),
        ),
    )
    labels = {
        "variant": mark("Variant"),
        "russian": mark("Russian"),
        "brazilian": mark("Brazilian"),
        "pool": mark("Pool"),
        "english": mark("English"),
        "poddavki": mark("Poddavki"),
        "international": mark("International"),
        "antidraughts": mark("Antidraughts"),
        "huffing": mark("Huffing"),
    }

    def limits(self, effort: Effort) -> Given:
        return {"depth": effort.depth, "time": LEVEL_SECONDS, "tables": 0, "memory": "2M"}

    def solver(self, settings: SolverSettings) -> Solver:
        from sparring.games.draughts.solver import DraughtsSolver

        return DraughtsSolver(self.game, settings)

    def serve(self, request: EngineRequest, find_agent: FindAgent, say: Callable[[str], None]) -> None:
        from sparring.games.draughts.dxp import server as dxp
        from sparring.games.draughts.hub import server as hub

        agents = [agent for agent in request.agents if agent != "hub"] or ["best"]  # Hub adds that word.
        if len(agents) > 1:
            raise SettingError(f"A draughts engine is one agent, not {len(agents)}. Name one, or none for best.")
        if request.role or request.evil_name:
            raise SettingError("--role and --evil-name are for tile games. Leave them out.")
        if self.rules.huffing:
            raise SettingError(f"There is no protocol for {self.game}. Name draughts without huffing.")
        (hub if request.dxp is None else dxp).serve(self.game, request._replace(agents=agents), find_agent, say)

    def tablebases(self, pieces: int, progress: Callable[[float], None]) -> TablebaseReport:
        from sparring.games.draughts.tablebase.stats import report

        if self.rules.huffing:
            raise SettingError(
                f"There are tablebases only for draughts without huffing, not {self.game}. Name draughts."
            )
        return report(self.rules.laws, pieces, progress)

    def endings(self) -> Endings | None:
        from sparring.games.draughts.tablebase.endings import DraughtsEndings

        return None if self.rules.huffing else DraughtsEndings(self.game)

    def openspiel(self) -> Bridge | None:
        return Checkers() if self.rules == Draughts("english") else None

    @property
    def camera(self) -> bool:
        return True

    @property
    def robots(self) -> Sequence[str]:
        return () if self.rules.laws.squares.large else ("nao",)

    def played_on(self, position: Position) -> Position:
        return played_on(position)

    def narration(self, position: Position, move: Move) -> str:
        huffed = removed_by(self.rules.laws, move._code) & ~board_in(position._state).theirs
        return tr("the piece on {square} is huffed", square=self.rules.naming.listed(huffed)) if huffed else ""

    def instructions(self, position: Position, move: Move, *, own: bool) -> list[str]:
        board, code, said = board_in(position._state), move._code, []
        if own and (taken := victims_of(self.rules.laws, board, code)):
            said.append(tr("Take off {squares}.", squares=", ".join(self.rules.naming.each(taken))))
        if huffed := self.narration(position, move):
            said.append(tr("{huffed}, so take it off.", huffed=capital(huffed)))
        elif code & AS_KING and not board.kings >> origin_of(code) & 1:
            said.append(tr("It becomes a king."))
        return said

    def sits_opposite(self, seat: int) -> bool:
        return seat ^ self.rules.laws.first == BLACK

    @property
    def other_notations(self) -> Sequence[str]:
        return "draughts", "draughts:variant=english", "draughts:variant=international"

    def piece_name(self, look: int) -> str:
        return tr(_PIECES[look - 1])

    def seat_pieces(self) -> list[int]:
        return [1 + (seat ^ self.rules.laws.first) for seat in range(2)]

    def gesture(self, position: Position, move: Move) -> dict[str, list[list[int]]]:
        laws, board, between = self.rules.laws, board_in(position._state), self.rules.laws.squares.between
        ways, victims = list(routes(laws, board, move._code)), victims_of(laws, board, move._code)
        jumped = [[square for leg in pairwise(way) for square in squares_of(between(*leg) & victims)] for way in ways]
        return {
            key: [self.rules._cell_of[list(way)].tolist() for way in squares]
            for key, squares in (("paths", ways), ("takes", jumped))
        }

    def forced(self, position: Position) -> str | None:
        if self.rules.huffing:
            return None
        return why_capture(self.rules.laws, board_in(position._state), [move._code for move in position.moves()])
