"""The profiles of 2584 and 2048."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sparring.arena.outside.bridge import Bridge
from sparring.core.agent import Agent
from sparring.core.position import Game, Move, Position
from sparring.games.profile import BlockStatistics, Blurb, Effort, EngineRequest, FindAgent, Given, Profile
from sparring.games.tiles.course.blocks import Blocks
from sparring.games.tiles.layout import SLIDES
from sparring.games.tiles.openspiel import TileBridge
from sparring.games.tiles.rules import Game2048, Game2584, Tiles
from sparring.util import shell
from sparring.util.errors import FileError
from sparring.util.language import mark, tr

if TYPE_CHECKING:
    from sparring.formats.agent_file import AgentFile

_EVIL = mark(
    "With an evil, a second player chooses where each new tile goes. A blind one does not know which tile it is; a "
    "sighted one does."
)
_SLIDE = mark(
    "Slide all the tiles up, down, left or right. After each slide a new tile appears. The game ends when nothing "
    "can slide."
)


class TilesProfile(Profile[Tiles]):
    family, style, sample_plies, protocol = "tile games", "tiles", 120, "the course's shell"
    default_learners, trial_limits = ("ntuple",), {"depth": 1}
    agents = {"expectimax": "sparring.games.tiles.search.expectimax:untrained"}
    programs = {"shell": "sparring.games.tiles.course.program:from_name"}
    learners = {"ntuple": "sparring.games.tiles.training.learner:NTUPLE"}
    formats = ("sparring.games.tiles.course.records:EPISODES",)
    labels = {
        "evil": mark("The evil"),
        "blind": mark("Blind"),
        "sighted": mark("Sighted"),
        "spawn": mark("New tiles"),
        "hard": mark("1 or 3"),
        "classic": mark("1 or 2"),
    }

    def best(self, given: Given) -> Agent:
        from sparring.games.tiles.search.expectimax import untrained

        return untrained(self.game, self.limits_of_best(given))

    def limits_of_best(self, given: Given) -> Given:
        """As deep as a person who watches has time for."""
        return given if given.keys() & {"time", "sims", "depth"} else {"time": "5ms", "cutoff": 0.002, **given}

    def limits(self, effort: Effort) -> Given:
        return {"depth": 1} if self.rules.small else {"depth": 1, "memory": 0}

    def judge(self, seconds: float) -> str:
        """A fixed depth is quick, and gives values that compare from move to move."""
        return "best:depth=2"

    def seating_advice(self, agents: int) -> str:
        if (self.game.seats, agents) == (1, 2):
            return tr("For the second to place the tiles, add evil=blind to the game.")
        return super().seating_advice(agents)

    def seats_learner_in(self, other: Game) -> bool:
        """A slider can also meet the evil, or be it."""
        return self.rules.fits(other.rules)

    def serve(self, request: EngineRequest, find_agent: FindAgent, say: Callable[[str], None]) -> None:
        from sparring.games.tiles.course.client import serve

        serve(self.game, request, find_agent)

    def block_statistics(self, games: int, say: Callable[[str], None]) -> BlockStatistics:
        return Blocks(games, say)

    def sample_moves(self, position: Position) -> list[Move]:
        """Tiles grow in a corner."""
        return [move for move in position.moves() if move in ("left", "down")] or position.moves()

    def slides(self, position: Position, move: Move) -> list[tuple[int, int]]:
        ranks, found = self.rules.cells(position._state), []
        for line in self.rules.lines[move._code].tolist() if move._code < SLIDES else ():
            filled = open_rank = 0
            for cell in (cell for cell in line if cell >= 0 and ranks[cell]):
                merges = self.rules.merges(open_rank, ranks[cell])
                filled, open_rank = filled + (not merges), 0 if merges else ranks[cell]
                found.append((cell, line[filled - 1]))
        return found


class Profile2584(TilesProfile):
    rules_class, featured = Game2584, 3
    shipped = {"2584-hard": {}, "2584-classic": {"spawn": "classic"}}
    blurb = Blurb(
        "2584",
        mark("Merge Fibonacci numbers, or be the evil."),
        (
            _SLIDE,
            mark(
                "Neighbours in the row 1, 2, 3, 5, 8, 13 and so on merge into their sum, and so do two ones. You "
                "score each sum."
            ),
            _EVIL,
        ),
    )


class Profile2048(TilesProfile):
    rules_class, weights_suffix = Game2048, ".w"
    shipped = {"2048": {}}
    in_openspiel = "2048"
    blurb = Blurb(
        "2048",
        mark("Slide and merge equal tiles."),
        (_SLIDE, mark("Two equal tiles merge into their sum. You score each sum."), _EVIL),
    )

    def export_weights(self, file: AgentFile, target: Path) -> tuple[list[str], str]:
        from sparring.games.tiles.training import exchange

        if (learner := file.header.learner) != "ntuple":
            raise FileError(
                tr(
                    "{path} was trained by {learner}. TDL2048+ takes only the networks of ntuple.",
                    path=file.path,
                    learner=learner,
                )
            )
        names = exchange.export(file, target)
        return names, f"./2048 -n {' '.join(names)} -i {shell.quote(str(target))} -e 1"

    def import_weights(self, source: Path) -> tuple[str, dict[str, Any], dict[str, Any]]:
        from sparring.games.tiles.training import exchange
        from sparring.learn.settings import as_dict

        settings, weights = exchange.imported(source)
        return "ntuple", as_dict(settings), {"weights": weights}

    def openspiel(self) -> Bridge | None:
        return TileBridge() if self.rules == Game2048() else None
