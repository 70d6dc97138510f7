"""What the generic code asks about a game, in place of testing for its class.

This class is the default profile, which a user's own game gets. A built-in game overrides what it needs. Every
command imports the profile, so a search is imported by the method that needs it, and what is named as `module:name` on
its first use.
"""

from __future__ import annotations

import inspect
import pkgutil
import random
import re
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Generic, NamedTuple, Protocol, TypeVar, cast

from sparring.core.agent import Agent
from sparring.core.position import Game, Move, Position
from sparring.core.proof import Result
from sparring.core.rules import Rules, has_winners
from sparring.formats.game_files import GameFormat, Scoresheets
from sparring.util.errors import SettingError
from sparring.util.language import mark, tr
from sparring.util.settings import build, split_name

if TYPE_CHECKING:
    from sparring.arena.outside.bridge import Bridge
    from sparring.formats.agent_file import AgentFile
    from sparring.formats.onnx_graph import Graph
    from sparring.games.counting import Counter
    from sparring.games.tactics import Tactics
    from sparring.search.minimax.solver import Solver, SolverSettings

R = TypeVar("R", bound=Rules)
Given = Mapping[str, object]
FindAgent = Callable[[str, Game, int], Agent]  # From a name, a game and a seed.
LEVEL_SECONDS = 0.3  # The longest that a level below the top thinks.
HUBS = "pybricks", "nxc"
SMALL_SIDE = 3
SHIPPED = Path(__file__).with_name("shipped")


def has_small_board(game: Game) -> bool:
    """Whether a hub can hold all its positions."""
    board = game.rules.geometry
    return bool(board and board.rows == board.cols == SMALL_SIDE and game.seats == 2 and has_winners(game.rules))


class Blurb(NamedTuple):
    """What the gallery says about a game."""

    title: str
    about: str
    rules: tuple[str, ...]


class Effort(NamedTuple):
    """How much a level thinks: in simulations for a tree search, or in plies for alpha-beta."""

    sims: int
    depth: int


class EngineRequest(NamedTuple):
    """The arguments of `sparring engine`."""

    agents: Sequence[str]
    name: str
    role: str | None
    evil_name: str | None
    seed: int
    dxp: str | None = None


class TablebaseReport(NamedTuple):
    """`classes` has the counts for each class of material, and `rows` the same for people, under `headings`."""

    file: Path
    size: int
    built: bool
    seconds: float
    classes: dict[str, dict[str, int]]
    headings: list[str]
    rows: list[list[str]]


class BlockStatistics(Protocol):
    def add(self, scores: Sequence[float], milestones: Sequence[int], moves: int, seconds: float) -> None: ...

    def flush(self) -> None: ...


class Endings(Protocol):
    """The positions of a game's tablebases, by material."""

    def usual(self) -> dict[str, str]:
        """The materials that are worth a drill, each as it is typed and in words, the easiest first."""
        ...

    def positions(self, material: str, chance: random.Random) -> dict[Result, list[Position]]:
        """Some that are won and some that are drawn for the side to move, the most instructive first."""
        ...


class Profile(Generic[R]):
    rules_class: ClassVar[type[Rules]]
    family: ClassVar[str] = ""  # What an error calls the games that share its own agents and learners.
    other_names: ClassVar[Mapping[str, str]] = {}  # What people may call it, with the error that puts them right.

    def __init__(self, game: Game) -> None:
        self.game, self.rules = game, cast(R, game.rules)

    # Agents

    shipped: ClassVar[Mapping[str, Given]] = {}  # Each file in `shipped/`, with the settings that it was trained for.
    agents: ClassVar[Mapping[str, str]] = {}  # Its own, each made from the game and the agent's settings.
    programs: ClassVar[Mapping[str, str]] = {}  # Outside programs by prefix, each made from the rest and the game.
    trial_limits: ClassVar[Given] = {"time": 0.01}  # For both sides, when a new agent challenges `best`.

    @property
    def shipped_file(self) -> Path | None:
        stems = (stem for stem, settings in self.shipped.items() if self.rules_class(**settings).fits(self.rules))
        return next((SHIPPED / f"{stem}.safetensors" for stem in stems), None)

    def best(self, given: Given) -> Agent:
        """The strongest agent that needs no training, where none is shipped and the game is not `small`.

        It takes the settings of `Limits`, and has `analyse`, which the levels ask.
        """
        from sparring.search.mcts.agent import Mcts, MctsSettings

        return Mcts(self.game, build(MctsSettings, "best", {"playouts": "guided", **given}))

    def limits_of_best(self, given: Given) -> Given:
        """The settings of a trained agent that plays as `best`."""
        return given

    def limits(self, effort: Effort) -> Given:
        """The settings that hold `best` to a level."""
        return {"sims": effort.sims, "time": LEVEL_SECONDS}

    def judge(self, seconds: float) -> str:
        """The agent that gives hints and reviews, in about so long."""
        return f"best:time={seconds:g}"

    def solver(self, settings: SolverSettings) -> Solver:
        from sparring.search.minimax.solver import Perfect

        return Perfect(self.game, settings)

    def seating_advice(self, agents: int) -> str:
        """For someone who has named the wrong number of agents."""
        return tr("Give one for each seat.")

    # Learners

    learners: ClassVar[Mapping[str, str]] = {}  # Its own, which replace generic ones of the same name.
    lesson_seat: ClassVar[int | None] = None  # Where the boxes sit, if the matchbox lesson offers the game.

    @property
    def default_learners(self) -> Sequence[str]:
        """Those that give the strongest player in ten minutes. The first that suits a run is its default."""
        return ("patterns", "ntuple") if has_winners(self.rules) and not self.rules.small else ("q-table",)

    def seats_learner_in(self, other: Game) -> bool:
        """Whether an agent that is still learning this game can play the other."""
        return self.game == other

    # Files and protocols

    formats: ClassVar[Sequence[str]] = ()  # Of files of games.
    weights_suffix: ClassVar[str | None] = None  # That of another program's networks, which `convert` exchanges.
    protocol: ClassVar[str | None] = None  # What `serve` speaks.
    in_openspiel: ClassVar[str | None] = None  # The settings with which OpenSpiel has it too, in words.
    has_tablebases: ClassVar[bool] = False

    @property
    def file_formats(self) -> list[GameFormat]:
        return [*map(pkgutil.resolve_name, self.formats)]

    @property
    def scoresheets(self) -> Scoresheets | None:
        """The format in which its players keep games with comments and variations."""
        return next((one for one in self.file_formats if isinstance(one, Scoresheets)), None)

    @property
    def record_format(self) -> GameFormat | None:
        """The format in which its players keep a game, if that is none of the `scoresheets`."""
        return None

    def export_weights(self, file: AgentFile, target: Path) -> tuple[list[str], str]:
        """Write the other program's file. Returns the network's tuples, and how to try it there."""
        raise NotImplementedError

    def import_weights(self, source: Path) -> tuple[str, dict[str, Any], dict[str, Any]]:
        """The learner, the settings and the arrays of an agent file."""
        raise NotImplementedError

    def tactics_in_onnx(self, graph: Graph, cells: str) -> str:
        """Add the operators that work out the rules' `_tactics` from the features of the `cells`: (batch, area)."""
        raise SettingError(f"The tactics of {self.game} cannot be exported. Train with --set tactics=false.")

    def serve(self, request: EngineRequest, find_agent: FindAgent, say: Callable[[str], None]) -> None:
        """Play for another program."""
        raise NotImplementedError

    def tablebases(self, pieces: int, progress: Callable[[float], None]) -> TablebaseReport:
        """Build and keep them, unless they are kept already."""
        raise NotImplementedError

    def block_statistics(self, games: int, say: Callable[[str], None]) -> BlockStatistics | None:
        """What `--block` prints after every so many games."""
        return None

    def openspiel(self) -> Bridge | None:
        """The way to the same game in OpenSpiel, if it has one with these settings."""
        return None

    # For a coach

    coaching: ClassVar[str] = "sparring.games.tactics:Tactics"

    @property
    def puzzle_file(self) -> Path | None:
        """It has the name of the agent file that is shipped for exactly these rules."""
        stems = (stem for stem, settings in self.shipped.items() if self.rules_class(**settings) == self.rules)
        return next(filter(Path.is_file, (SHIPPED / "puzzles" / f"{stem}.json" for stem in stems)), None)

    @property
    def tactics(self) -> Tactics:
        found: Tactics = pkgutil.resolve_name(self.coaching)(self.game)
        return found

    @property
    def kind(self) -> Game:
        """The game under which the library and a pupil's record count this one, which may have lesser settings."""
        return self.game

    def endings(self) -> Endings | None:
        return None

    # At a table

    @property
    def camera(self) -> bool:
        """Whether the camera can follow it on a real board."""
        return False

    @property
    def robots(self) -> Sequence[str]:
        """The targets of `sparring export` that are worth offering. One may still refuse a setting or an agent."""
        return HUBS if has_small_board(self.game) else ()

    def played_on(self, position: Position) -> Position:
        """The position without a draw that the players would have had to claim."""
        return position

    def counter(self, position: Position) -> Counter | None:
        """What counts the position, in a game that people end by agreeing on the dead stones."""
        return None

    def narration(self, position: Position, move: Move) -> str:
        """What a move does that its notation does not show."""
        return ""

    def instructions(self, position: Position, move: Move, *, own: bool) -> list[str]:
        """What people must do on a real board besides moving the piece. With `own`, they move for an agent."""
        return []

    def sits_opposite(self, seat: int) -> bool:
        """Whether the terminal turns the board round for this seat."""
        return False

    # In the app

    blurb: ClassVar[Blurb | None] = None
    featured: ClassVar[int] = 99  # Its place in the gallery.
    labels: ClassVar[Mapping[str, str]] = {}  # What the set-up form calls its settings, and their choices.
    style: ClassVar[str] = "grid"  # How the board is drawn: also chequered, lines, rack, pile or tiles.
    sample_plies: ClassVar[int] = 14

    @property
    def gravity(self) -> bool:
        return False

    @property
    def other_notations(self) -> Sequence[str]:
        """The games to try in turn for a pasted position that names the squares otherwise than this one does."""
        return ()

    def description(self) -> Blurb:
        """In the current language. A user's game is described by its docstring."""
        if self.blurb:
            return Blurb(tr(self.blurb.title), tr(self.blurb.about), tuple(map(tr, self.blurb.rules)))
        text = inspect.cleandoc(type(self.rules).__doc__ or "")
        paragraphs = tuple(" ".join(paragraph.split()) for paragraph in text.split("\n\n") if paragraph)
        return Blurb(self.game.name.replace("-", " ").capitalize(), text.partition("\n")[0], paragraphs)

    def title(self) -> str:
        """With any settings that are not the usual ones."""
        changed = [self.label(value) or f"{key}={value}" for key, value in split_name(str(self.game))[1].items()]
        return self.description().title + (f" ({', '.join(changed)})" if changed else "")

    def label(self, word: str) -> str | None:
        """For a setting or one of its choices. Without one, it goes by the name that its author gave it."""
        known = self.labels.get(word) or _COMMON_LABELS.get(word)
        return known and tr(known)

    def sample(self) -> Position:
        """A position from the middle of a game, for the gallery."""
        position, chance = self.game.start(), random.Random(5)
        for _ in range(self.sample_plies):
            moves = self.sample_moves(position)
            if not moves or (reached := position.play(chance.choice(moves))).over:
                break
            position = reached
        return position

    def sample_moves(self, position: Position) -> list[Move]:
        return [move for move in position.moves() if move != "pass"]

    def piece_name(self, look: int) -> str | None:
        """What a screen reader calls the piece with this index among the geometry's looks."""
        return None

    def seat_pieces(self) -> list[int] | None:
        """The look that stands for each seat. With None, the app finds them by watching random moves."""
        return None

    def sits_at_top(self, seat: int) -> bool:
        """Whether the page turns the board round for this seat."""
        return self.sits_opposite(seat)

    def gesture(self, position: Position, move: Move) -> dict[str, list[list[int]]]:
        """`paths` are the ways to make a move, by the cells to pick in turn; a move with none gets a button.

        In a capture, `takes` has the piece that each leg of each path jumps.
        """
        text, cells = str(move), self.rules.geometry._cells_by_name() if self.rules.geometry else {}
        path = [cells[name] for name in ([text] if text in cells else re.findall(r"[a-z]\d+", text)) if name in cells]
        return {"paths": [path] if path else []}

    def slides(self, position: Position, move: Move) -> list[tuple[int, int]]:
        """Where each piece goes, in a move that shifts many."""
        return []

    def forced(self, position: Position) -> str | None:
        """Why some moves that look possible are not."""
        return None

    def winning_cells(self, position: Position) -> list[int]:
        """Those to light up when the game is over."""
        return []


_COMMON_LABELS = {"players": mark("Players"), "rows": mark("Rows"), "cols": mark("Columns"), "size": mark("Board size")}
