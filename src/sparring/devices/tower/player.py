"""The tower at the table: the people's seats, and a listener that pushes the cubes and announces the game."""

import time
from collections.abc import Sequence
from typing import Any

from sparring.catalog.agents import HUMAN
from sparring.core.position import Game, Move, Position
from sparring.core.random import below, stream
from sparring.devices.line_reader import LineReader, command_in
from sparring.devices.robot import Clock, Robot, Say
from sparring.devices.tower.driver import COLUMNS, SIDES, TURN, Display, Driver
from sparring.devices.tower.machinery import Tower
from sparring.devices.tower.phrases import PHRASES
from sparring.games.sticks import Sticks
from sparring.table.history import History
from sparring.table.sitting import Began, Ended, Event, Leave, Moved, Resign, Sitting
from sparring.table.stored_boxes import MATCHBOXES, StoredBoxes
from sparring.util.errors import SettingError, SparringError
from sparring.util.language import tr, trn

_MOST_CUBES, _MOST_TAKEN = 30, 3
_SECOND_PRESS_SECONDS, _THINKING_SECONDS, _FAULTY_SECONDS = 1.0, 1.0, 3.0


def check_game(game: Game) -> None:
    rules = game.rules
    if not (
        isinstance(rules, Sticks) and rules.players == 2 and rules.pile <= _MOST_CUBES and rules.take <= _MOST_TAKEN
    ):
        raise SettingError(
            tr(
                "The tower plays sticks for two, with up to {pile} cubes and {take} a move. Give the game as sticks.",
                pile=_MOST_CUBES,
                take=_MOST_TAKEN,
            )
        )


class TowerPlayer(Robot):
    """`sides` has each seat's side of the tower."""

    boxes: StoredBoxes

    def __init__(
        self, driver: Driver, boxes: StoredBoxes, history: History, reader: LineReader, show: Say, clock: Clock = time
    ) -> None:
        super().__init__(boxes.game, show, clock)
        self.boxes, self.sides, self.silent = boxes, [2, 1], False
        self.driver, self.kind, self.simulated = driver, driver.kind, driver.simulated
        self._reader, self._clock, self._id = reader, clock, ""
        self._prompt: list[str] = []
        self.tower = Tower(driver, history, self.trouble, self._display, clock)

    def close(self) -> None:
        self.driver.close()

    def menu(self, seed: int) -> list[str]:
        """The seats that the buttons choose."""
        self.sitting, self._prompt = None, [tr("< Two people"), tr("> With the robot")]
        self.show(tr("Fill the tower. Press the left button for two people, or the right one to play the robot."))
        if self._await("left", "right") == "left":
            return [HUMAN, HUMAN]
        return [HUMAN, MATCHBOXES] if below(stream(seed), 2) else [MATCHBOXES, HUMAN]

    def await_next_game(self) -> None:
        self._prompt = [*self._prompt[:1], tr("Centre: again")]
        self.show(tr("Press the centre button for the next game."))
        self._await("centre")

    def _await(self, *buttons: str) -> str:
        while True:
            pressed, line = self.tower.button(), self._reader.line(0)
            if line is not None:
                if (word := command_in(line)) == "quit":
                    raise Leave
                if (pressed := "centre" if word == "look" else word) not in buttons:
                    self.show(tr(self.driver.wording.use_buttons))
            if pressed in buttons:
                return pressed
            self.tower.idle()

    def take_seat(self, sitting: Sitting, game_id: str, names: Sequence[str]) -> None:
        """The robot takes side 1."""
        self._id = game_id
        people = [seat for seat, name in enumerate(names) if name == HUMAN]
        self.sides = [1, 2] if people == [1] else [2, 1]
        self.boxes.sit(sitting, names)
        self.sit(sitting, people)

    def choose(self, position: Position) -> Move:
        side, most = self.sides[position.turn], len(position.moves())
        began = faulty_since = self._clock.monotonic()
        hinted = None
        while True:
            touch, now = self.tower.read_touch(side), self._clock.monotonic()
            if touch.presses >= most or (touch.presses and now - touch.active_at > _SECOND_PRESS_SECONDS):
                self.trouble.clear()
                return position.move(str(min(touch.presses, most)))
            if not touch.presses and (typed := self._typed(position)):
                self.trouble.clear()
                return typed
            faulty_since = faulty_since if touch.faulty else now
            if now - faulty_since > _FAULTY_SECONDS:
                self.trouble.report(self.driver.sensor_fault(side))
            elif not touch.presses and (hint := self.driver.sensor_hint(side, now - began)) and hint != hinted:
                hinted = hint
                self.show(hint)
            self.tower.idle()

    def _typed(self, position: Position) -> Move | None:
        if not (line := self._reader.line(0)):
            return None
        if (word := command_in(line)) in ("quit", "resign"):
            raise Leave if word == "quit" else Resign
        try:
            return position.move(line)
        except SparringError as error:
            self.show(tr("Cubes cannot be taken back. Play on, or resign.") if word == "undo" else str(error))
            return None

    def on_event(self, event: Event) -> None:
        turn = event.position.turn
        if isinstance(event, Ended):
            if self.sitting and (winners := self.sitting.result.winners):
                self._announce("win", winners[0])
                self.tower.pause()
                self.tower.button(afresh=True)
            return
        if turn in self.people:  # From now on a press is in turn, even while the last cubes are on their way.
            self.tower.read_touch(self.sides[turn]).presses = 0
        if isinstance(event, Moved):
            count, side = int(str(event.move)), self._called(event.seat)
            self.show(
                {
                    "you": trn("You take {count} cube.", "You take {count} cubes.", count),
                    "me": trn("I take {count} cube.", "I take {count} cubes.", count),
                }.get(side)
                or trn("Player {side} takes {count} cube.", "Player {side} takes {count} cubes.", count, side=side)
            )
            self._speak(f"take_{count}")
            self.tower.idle()
        if isinstance(event, Began | Moved):
            self.tower.deliver(self._id, self._cubes())
        if not event.position.over:
            self._announce("turn", turn, tr("Cubes left: {count}.", count=self._left()))
            if turn not in self.people:
                self.tower.pause(_THINKING_SECONDS)

    def _cubes(self) -> list[int]:
        steps = self.sitting.steps if self.sitting else []
        return [self.sides[step.position.turn] for step in steps for _ in range(int(str(step.move)))]

    def _pushed(self) -> list[int]:
        progress = self.tower.progress
        return self._cubes()[: progress.pushed if progress.game == self._id else 0]

    def _left(self) -> int:
        assert isinstance(self.game.rules, Sticks)
        return self.game.rules.pile - len(self._pushed())

    def _called(self, seat: int) -> str:
        return str(self.sides[seat]) if len(self.people) != 1 else "you" if seat in self.people else "me"

    def _announce(self, what: str, seat: int, before: str = "") -> None:
        phrase = f"{what}_{self._called(seat)}"
        self._prompt = [tr(PHRASES[phrase])]
        self.show(f"{before} {self._prompt[0]}.".lstrip())
        self._speak(phrase)

    def _speak(self, phrase: str) -> None:
        if not self.silent:
            self.tower.say(phrase)

    def _display(self) -> Display:
        games, wins, _ = self.boxes.lesson.counts["partner"]
        prompt = [tr("See the computer")] if self.trouble.text else self._prompt
        lines = [
            tr("Games {count}", count=_short(games)),
            tr("Wins {first}:{second}", first=_short(wins), second=_short(games - wins)),
            tr("Cubes {count}", count=self._left()),
            *prompt,
        ]
        return Display([line[:COLUMNS] for line in lines], self._left(), bool(self.trouble.text))

    def touch(self, control: str) -> None:
        if not self.driver.tap(control):
            super().touch(control)

    def shown(self) -> dict[str, Any]:
        pushed = self._pushed()
        return super().shown() | {
            "left": self._left(),
            "pile": self._left() + len(pushed),
            "sides": self.sides,
            "trays": {side: pushed.count(side) for side in SIDES},
            "ports": self.driver.ports,
            "angle": self.tower.angle - (self.tower.progress.target or 0) % TURN,
            "screen": self.tower.lines,
        }


def _short(count: int) -> str:
    return str(count) if count < 10**5 else f"{count // 10**3}k" if count < 10**7 else f"{count // 10**6}M"
