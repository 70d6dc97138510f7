"""An outside draughts engine that speaks Hub, as an agent."""

import math
import time
from dataclasses import dataclass

from sparring.arena.outside.process import Process, ProgramFailed
from sparring.arena.outside.program import OutsideProgram, cheated, split_command
from sparring.core.agent import choices
from sparring.core.position import Game, Move, Position
from sparring.games.draughts.hub import protocol
from sparring.games.draughts.rules import Draughts, variant_of
from sparring.games.draughts.state import king_moves
from sparring.search.limits import Limits
from sparring.util.errors import SettingError, SparringError
from sparring.util.settings import build, require
from sparring.util.units import Seconds, write_seconds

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
    if not isinstance(game.rules, Draughts) or game.rules.huffing:
        raise SettingError(f"Hub engines play only draughts without huffing, not {game}. Choose another agent.")
    given, words = split_command(rest)
    return HubEngine(game, words, build(HubSettings, "hub", given))


class HubEngine(OutsideProgram):
    def __init__(self, game: Game, words: list[str], settings: HubSettings) -> None:
        super().__init__(words)
        self._game, self._settings = game, settings

    def spawn(self) -> "HubEngine":
        return HubEngine(self._game, self._words, self._settings)

    def reset(self, seed: int) -> None:
        if self._process:
            self._process.send("new-game")

    def close(self) -> None:
        if self._process:
            self._process.send("quit")
        self._end(_QUIT_SECONDS)

    def choose(self, position: Position) -> Move:
        choices(position, self._game)
        return self._ask_or_forfeit(lambda process: self._ask(process, position))

    def _greet(self, process: Process) -> None:
        process.send("hub")
        variants = self._await(process, "wait", "hub")
        name = variant_of(self._game.rules).name
        if offered := [one for one in variants if one in (name, protocol.SCAN_NAMES.get(name))]:
            process.send(protocol.write_line("set-param", {"name": "variant", "value": offered[0]}))
        process.send("init")
        self._await(process, "ready", "init")
        process.send("new-game")

    def _await(self, process: Process, answer: str, question: str) -> list[str]:
        """Wait for one step of the start. Returns the variants that the engine has offered on the way."""
        patience, variants = self._settings.patience, list[str]()
        limit = time.monotonic() + 10 * patience
        while (line := process.receive(min(time.monotonic() + patience, limit))) is not None:
            command, arguments = protocol.read_line(line)
            if command == answer:
                return variants
            if command == "param" and arguments.get("name") == "variant":
                variants = arguments.get("values", "").split()
        raise ProgramFailed(f"did not answer {question!r} with {answer!r} within {write_seconds(patience)}")

    def _ask(self, process: Process, position: Position) -> Move:
        """The king moves that led to the position are sent too, so that it can see repetitions."""
        (board, moves), settings, variant = king_moves(position._state), self._settings, variant_of(self._game.rules)
        start, texts = protocol.write_board(variant, board), list(protocol.write_moves(variant, board, moves))
        allowed = Limits(time=settings.time, depth=settings.depth).seconds()
        seconds = allowed if allowed < math.inf else None
        level = {"move-time": seconds and f"{seconds:g}", "depth": settings.depth}
        process.send(protocol.write_line("pos", {"pos": start} | ({"moves": " ".join(texts)} if texts else {})))
        process.send(protocol.write_line("level", {name: value for name, value in level.items() if value}))
        process.send("go think")
        patience = _OVERRUN * seconds + _SLACK_SECONDS if seconds else settings.patience
        deadline = time.monotonic() + patience
        while (line := process.receive(deadline)) is not None:
            command, arguments = protocol.read_line(line)
            if command == "done":
                try:
                    return protocol.read_move(position, arguments.get("move", ""))
                except SparringError as error:
                    raise cheated(error) from None
        raise ProgramFailed(f"hung: no move came within {write_seconds(patience)}")
