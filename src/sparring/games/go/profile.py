"""Go's profile."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from sparring.arena.outside.bridge import Bridge, action_text
from sparring.core.position import Game, Position
from sparring.formats.game_files import GameFormat
from sparring.games.board import BoardProfile
from sparring.games.counting import Counter
from sparring.games.go.rules import Go
from sparring.games.profile import SHIPPED, Blurb, EngineRequest, FindAgent
from sparring.util.errors import SettingError
from sparring.util.language import mark

if TYPE_CHECKING:
    from sparring.formats.onnx_graph import Graph

_LONGEST_IN_OPENSPIEL = 2000
_SAMPLE = "........./...wb..../..w.wb.../...wb.b../..wwb..../..wbb.w../.wb...w../..b..b.../.........:b"


class GoProfile(BoardProfile[Go]):
    rules_class, family, style, protocol = Go, "Go", "lines", "GTP"
    programs = {"gtp": "sparring.games.go.gtp.client:from_name"}
    formats = ("sparring.games.go.sgf.format:SGF",)
    learners = {"rave": "sparring.games.go.training.learner:RAVE"}
    in_openspiel = "go for two without a handicap"
    blurb = Blurb(
        mark("Go"),
        mark("Surround more of the board."),
        (
            mark("Place a stone on a free point, or pass. A group with no free point next to it is captured."),
            mark("You may not play a suicide or repeat an earlier board."),
            mark(
                "When everyone passes, the dead stones are taken off, and each counts their stones and the points that "
                "they alone surround. White adds the komi."
            ),
        ),
    )
    labels = {"komi": mark("Komi"), "handicap": mark("Handicap stones")}

    @property
    def shipped_file(self) -> Path:
        """What they have learned is local, so they serve every size, and that for three serves four."""
        return SHIPPED / ("go.safetensors" if self.game.seats == 2 else "go-3.safetensors")

    @property
    def kind(self) -> Game:
        return Game(Go(self.rules.size, players=self.rules.players))

    @property
    def record_format(self) -> GameFormat | None:
        return self.file_formats[0] if self.game.seats == 2 else None

    @property
    def default_learners(self) -> Sequence[str]:
        return "rave", "ntuple"

    def tactics_in_onnx(self, graph: "Graph", cells: str) -> str:
        from sparring.games.go.onnx_liberties import liberties

        return liberties(graph, self.rules, cells)

    def serve(self, request: EngineRequest, find_agent: FindAgent, say: Callable[[str], None]) -> None:
        from sparring.games.go.gtp.server import serve

        if len(request.agents) > 1:
            raise SettingError(f"A Go engine is one agent, not {len(request.agents)}. Name one, or none for best.")
        if request.role or request.evil_name or request.dxp:
            raise SettingError("--role, --evil-name and --dxp are for other games. Leave them out.")
        if self.game.seats > 2:
            raise SettingError(f"GTP has only two colours, and {self.game} has more. Leave out players.")
        serve(self.game, request, find_agent, say)

    def openspiel(self) -> Bridge | None:
        if self.game.seats > 2 or self.rules.handicap:
            return None
        sizes = {"board_size": self.rules.size, "komi": self.rules.bonus, "max_game_length": _LONGEST_IN_OPENSPIEL}
        return Bridge("go", lambda state, action: action_text(state, action)[2:], **sizes)

    def counter(self, position: Position) -> Counter:
        return self.rules.counter(position._state)

    def sample(self) -> Position:
        """Listing its moves ply after ply would hold the gallery up."""
        return self.game.parse(_SAMPLE) if self.rules == Go() else super().sample()
