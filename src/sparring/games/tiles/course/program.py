"""A program of the 2584 course as an agent. Sparring is its arena."""

import time
from dataclasses import dataclass

from sparring.arena.outside.process import Process, ProgramFailed
from sparring.arena.outside.program import OutsideProgram, split_command
from sparring.core.agent import choices
from sparring.core.position import Game, Move, Position
from sparring.games.tiles.course import protocol
from sparring.games.tiles.course.protocol import ROLES
from sparring.games.tiles.layout import CHOICE, PENDING, RANK_STEP
from sparring.games.tiles.rules import EVIL, SLIDER, Tiles
from sparring.util.errors import SettingError
from sparring.util.settings import build, require
from sparring.util.units import Seconds, write_seconds

_OTHER = "arena-opponent"
_QUIT_SECONDS = 0.5
_QUOTED = 80
_STARTING = 3  # It may take so many times its patience to load its weights.


@dataclass(frozen=True)
class ShellSettings:
    """`name` is that of the agent inside the program, if it is not the account's."""

    name: str = ""
    patience: Seconds = Seconds(20.0)

    def __post_init__(self) -> None:
        require("patience", self.patience, 0.001, 86_400)


def from_name(rest: str, game: Game) -> "ShellProgram":
    """The agent `shell:[name=N,]COMMAND`, from what follows the colon."""
    if not protocol.suits(game):
        raise SettingError(f"The course's programs play only tile games on 4x4, not {game}. Choose another agent.")
    given, words = split_command(rest)
    return ShellProgram(game, words, build(ShellSettings, "shell", given))


class ShellProgram(OutsideProgram):
    """A match is opened at its first turn, since only that tells its role."""

    def __init__(self, game: Game, words: list[str], settings: ShellSettings) -> None:
        super().__init__(words)
        self._game, self._settings = game, settings
        self._names, self._matches, self._match = [settings.name] * 2, 0, ""
        self._seat = SLIDER
        self.reset(0)

    def spawn(self) -> "ShellProgram":
        return ShellProgram(self._game, self._words, self._settings)

    def reset(self, seed: int) -> None:
        self._close_match()
        self._position, self._unsent = self._game.start(), list[int]()

    def close(self) -> None:
        self._close_match()
        self._end(_QUIT_SECONDS)

    def _close_match(self) -> None:
        if self._match and self._process:
            self._process.send(f"match {self._match} close {self._names[EVIL] if self._seat == EVIL else _OTHER}")
        self._match = ""

    def observe(self, position: Position, move: Move) -> None:
        self._catch_up(position)
        self._position = position.play(move := position.move(move))
        self._unsent += [move._code] * protocol.is_whole(move)

    def _catch_up(self, position: Position) -> None:
        """A position that it has not seen come about is dropped onto an empty board, tile by tile."""
        if position != self._position or (self._match and not self._process):
            self._close_match()
            ranks = position._state[:RANK_STEP].tolist()
            self._position = position
            self._unsent = [rank * RANK_STEP + cell for cell, rank in enumerate(ranks) if rank]

    def _greet(self, process: Process) -> None:
        deadline, registered = time.monotonic() + _STARTING * self._settings.patience, dict[str, str]()
        while (line := process.receive(deadline)) is not None:
            match line.lstrip("\ufeff").split():
                case ["register", name, "as", role]:
                    registered["play" if role.startswith("play") else "evil"] = name
                case ["name", account]:
                    self._names = [self._settings.name or registered.get(role, account) for role in ROLES]
                    return
        raise ProgramFailed(f"did not print 'name ACCOUNT' within {write_seconds(_STARTING * self._settings.patience)}")

    def choose(self, position: Position) -> Move:
        choices(position, self._game)
        self._catch_up(position)
        return self._ask_or_forfeit(lambda process: self._ask(process, position))

    def _ask(self, process: Process, position: Position) -> Move:
        rules, seat, shown = position.game.rules, position.turn, position._state[PENDING]
        assert isinstance(rules, Tiles)
        if not self._match:
            self._matches += 1
            self._match, self._seat = str(self._matches), seat
            names = ":".join(name if at == seat else _OTHER for at, name in enumerate(self._names))
            self._await(process, f"match {self._match} open {names}", "ready")
        while self._unsent:
            code = self._unsent.pop(0)
            process.send(protocol.move_line(self._match, code >= RANK_STEP, code))
        drop = f", drop {rules.values[shown]}" if shown else ""
        code = self._await(process, f"match {self._match} {ROLES[seat]} take turn{drop}", "move")
        # A blind evil only picks the cell. Chance draws the tile, and the echo tells the program which.
        wanted = CHOICE + 1 + code % RANK_STEP if seat == EVIL and rules.blind and RANK_STEP <= code < CHOICE else code
        if move := next((one for one in position.moves() if one._code == wanted and code < CHOICE), None):
            return move
        raise ProgramFailed(f"played the illegal move {code:x}")

    def _await(self, process: Process, question: str, verb: str) -> int:
        process.send(question)
        deadline, last = time.monotonic() + self._settings.patience, ""
        while (text := process.receive(deadline)) is not None:
            if (line := protocol.read_line(text)) and line[:3] == (self._match, verb, self._seat):
                return line.number or 0
            last = f", and last printed {text.strip()[:_QUOTED]!r}" if text.strip() else last
        raise ProgramFailed(f"did not answer {question!r} within {write_seconds(self._settings.patience)}{last}")
