"""An outside draughts engine that speaks Hub, as an agent."""

import time
from dataclasses import dataclass

from sparring.core.agent import choices
from sparring.core.errors import SettingError, SparringError
from sparring.core.position import Game, Move, Position
from sparring.core.settings import build, require
from sparring.core.units import Seconds, write_seconds
from sparring.engines.outside import Outsider, split_command
from sparring.engines.process import Gone, Process
from sparring.formats import hub
from sparring.games.draughts.rules import Draughts, laws_of
from sparring.games.draughts.state import king_moves

_OVERRUN, _SLACK_SECONDS = 3, 2.0  # An engine has hung after so many times its time, and this much more.
_QUIT_SECONDS = 0.5


@dataclass(frozen=True)
class HubSettings:
    """`patience` is how long it may be silent while it starts, or think about a move with `depth`."""

    time: Seconds | None = None
    depth: int | None = None
    patience: Seconds = Seconds(20.0)

    def __post_init__(self) -> None:
        require("time", self.time, 0.001, 86_400)
        require("depth", self.depth, 1, 200)
        require("patience", self.patience, 0.001, 86_400)


def from_name(rest: str, game: Game) -> "HubEngine":
    """The agent `hub:[time=T,]COMMAND`, from what follows the colon."""
    if not isinstance(game._rules, Draughts) or game._rules.huffing:
        raise SettingError(f"Hub engines play only draughts without huffing, not {game}. Choose another agent.")
    given, words = split_command(rest)
    return HubEngine(game, words, build(HubSettings, "hub", given))


class HubEngine(Outsider):
    def __init__(self, game: Game, words: list[str], settings: HubSettings) -> None:
        super().__init__(words)
        self._game, self._settings = game, settings

    def spawn(self) -> "HubEngine":
        return HubEngine(self._game, self._words, self._settings)

    def reset(self, seed: int) -> None:
        if self._process:
            self._process.say("new-game")

    def close(self) -> None:
        if self._process:
            self._process.say("quit")
        self._end(_QUIT_SECONDS)

    def choose(self, position: Position) -> Move:
        choices(position, self._game)
        return self._in_turn(lambda process: self._ask(process, position))

    def _greet(self, process: Process) -> None:
        process.say("hub")
        variants = self._await(process, "wait", "hub")
        if (variant := str(self._game.settings["variant"])) in variants:
            process.say(hub.write_line("set-param", {"name": "variant", "value": variant}))
        process.say("init")
        self._await(process, "ready", "init")
        process.say("new-game")

    def _await(self, process: Process, answer: str, question: str) -> list[str]:
        """Wait for one step of the start. Returns the variants that the engine has offered on the way."""
        patience, variants = self._settings.patience, list[str]()
        limit = time.monotonic() + 10 * patience
        while (line := process.hear(min(time.monotonic() + patience, limit))) is not None:
            command, arguments = hub.read_line(line)
            if command == answer:
                return variants
            if command == "param" and arguments.get("name") == "variant":
                variants = arguments.get("values", "").split()
        raise Gone(f"did not answer {question!r} with {answer!r} within {write_seconds(patience)}")

    def _ask(self, process: Process, position: Position) -> Move:
        """The king moves that led to the position are sent too, so that it can see repetitions."""
        (board, moves), settings, variant = king_moves(position._state), self._settings, laws_of(self._game._rules)
        start, texts = hub.write_board(variant, board), list(hub.write_moves(variant, board, moves))
        seconds = settings.time or (None if settings.depth else 1.0)
        level = {"move-time": seconds and f"{seconds:g}", "depth": settings.depth}
        process.say(hub.write_line("pos", {"pos": start} | ({"moves": " ".join(texts)} if texts else {})))
        process.say(hub.write_line("level", {name: value for name, value in level.items() if value}))
        process.say("go think")
        allowed = _OVERRUN * seconds + _SLACK_SECONDS if seconds else settings.patience
        deadline = time.monotonic() + allowed
        while (line := process.hear(deadline)) is not None:
            command, arguments = hub.read_line(line)
            if command == "done":
                try:
                    return hub.read_move(position, arguments.get("move", ""))
                except SparringError as error:
                    raise Gone(f"played an illegal move: {str(error).partition('. ')[0]}") from None
        raise Gone(f"hung: no move came within {write_seconds(allowed)}")
