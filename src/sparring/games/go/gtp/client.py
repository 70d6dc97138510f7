"""An outside Go program that speaks GTP, as an agent."""

import math
import time
from dataclasses import dataclass
from fractions import Fraction

from sparring.arena.outside.process import Process, ProgramFailed
from sparring.arena.outside.program import OutsideProgram, cheated, split_command
from sparring.core.agent import choices
from sparring.core.position import Game, Move, Position
from sparring.games.go.rules import PASSES, Go
from sparring.search.limits import Limits
from sparring.util.errors import Resignation, SettingError, SparringError
from sparring.util.settings import build, require
from sparring.util.units import Seconds, write_seconds

_OVERRUN, _SLOW_START = 3, 5  # Times its time for a move, and times the patience that it gets besides to start.
_UNTIMED_SECONDS, _QUIT_SECONDS = 10.0, 0.5
_CLEANUP = "kgs-genmove_cleanup"  # It asks for a move, but for no pass while dead stones are left, as the rules need.


@dataclass(frozen=True)
class GtpSettings:
    """It has hung once it has taken three times its time, and `patience` more."""

    time: Seconds | None = None
    patience: Seconds = Seconds(10.0)

    def __post_init__(self) -> None:
        require("time", self.time, 0.001, 86_400)
        require("patience", self.patience, 0.001, 86_400)


def from_name(rest: str, game: Game) -> "GtpEngine":
    """The agent `gtp:[time=T,]COMMAND`, from what follows the colon."""
    if not isinstance(game.rules, Go) or game.seats > 2:
        raise SettingError(f"GTP programs play only Go for two, not {game}. Choose another agent.")
    given, words = split_command(rest)
    return GtpEngine(game, words, build(GtpSettings, "gtp", given))


class GtpEngine(OutsideProgram):
    def __init__(self, game: Game, words: list[str], settings: GtpSettings) -> None:
        super().__init__(words)
        assert isinstance(game.rules, Go)
        self._game, self._rules, self._settings = game, game.rules, settings
        self._commands: list[str] = []
        self.reset(0)

    def spawn(self) -> "GtpEngine":
        return GtpEngine(self._game, self._words, self._settings)

    def reset(self, seed: int) -> None:
        self._reached: Position | None = None
        self._plays: list[str] = []  # They lead there from the empty board.
        self._told: list[str] | None = None  # Those on the program's board.

    def close(self) -> None:
        if self._process:
            self._process.send("quit")
        self._end(_QUIT_SECONDS)

    def observe(self, position: Position, move: Move) -> None:
        self._reach(position)
        self._plays.append(_play(position.turn, str(move)))
        self._reached = position.play(move)

    def _reach(self, position: Position) -> None:
        """A position whose moves were not seen is set up stone by stone, which captures nothing."""
        if position != self._reached:
            rules, state = self._rules, position._state
            held = [
                (stone - 1, rules.write_move(state, cell)) for cell, stone in enumerate(rules.cells(state)) if stone
            ]
            passed = [(1 - position.turn, "pass")] * int(state[PASSES])
            self._reached, self._plays = position, [_play(*one) for one in held + passed]

    def choose(self, position: Position) -> Move:
        choices(position, self._game)
        self._reach(position)
        return self._ask_or_forfeit(lambda process: self._ask(process, position))

    def _greet(self, process: Process) -> None:
        first = _SLOW_START * self._settings.patience
        self._commands, self._told = (self._answer(process, "list_commands", first) or "").split(), None

    def _ask(self, process: Process, position: Position) -> Move:
        if self._told is None or self._plays[: len(self._told)] != self._told:
            for command in (f"boardsize {self._rules.size}", "clear_board", f"komi {self._rules.bonus:g}"):
                self._order(process, command)
            self._told = []
        for command in self._plays[len(self._told) :]:
            self._order(process, command)
        colour, seconds = "BW"[position.turn], Limits(time=self._settings.time, depth=1).seconds()
        if seconds < math.inf:  # GTP has only whole seconds, so less is so many stones in one.
            pace = Fraction(max(seconds, 0.001)).limit_denominator(1000 if seconds < 0.5 else 10)
            if len(self._plays) < 2 or not self._told:
                self._answer(process, f"time_settings 0 {pace.numerator} {pace.denominator}")
            self._answer(process, f"time_left {colour} {pace.numerator} {pace.denominator}")
        self._told, command = [*self._plays], _CLEANUP if _CLEANUP in self._commands else "genmove"
        answer = self._order(
            process, f"{command} {colour}", _OVERRUN * (seconds if seconds < math.inf else _UNTIMED_SECONDS)
        )
        if answer.lower() == "resign":
            raise Resignation
        try:
            move = position.move(answer[:40])
        except SparringError as error:
            raise cheated(error) from None
        self._told.append(_play(position.turn, str(move)))
        return move

    def _order(self, process: Process, command: str, seconds: float = 0.0) -> str:
        if (answer := self._answer(process, command, seconds)) is None:
            raise ProgramFailed(f"refused the command {command!r}")
        return answer

    def _answer(self, process: Process, command: str, seconds: float = 0.0) -> str | None:
        """It is None for a refusal. What comes before the answer is passed over."""
        process.send(command)
        deadline, lines = time.monotonic() + seconds + self._settings.patience, list[str]()
        while (line := process.receive(deadline)) is not None:
            if lines and not line:
                return "\n".join(lines)[1:].strip() if lines[0].startswith("=") else None
            if (lines or line.startswith(("=", "?"))) and len(lines) < 1000:
                lines.append(line)
        raise ProgramFailed(
            f"hung: {command.split()[0]} got no answer within {write_seconds(seconds + self._settings.patience)}"
        )


def _play(seat: int, move: str) -> str:
    return f"play {'BW'[seat]} {move.upper()}"
