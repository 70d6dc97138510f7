"""The matchbox lesson: one pupil's boxes, their teachers, and the count of games."""

import dataclasses
import math
import threading
import time
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from sparring.catalog.games import find_game
from sparring.core.random import seed_or_new
from sparring.games.registry import profiles
from sparring.learn.tabular.box_set import MOST_GAMES_A_CALL, BoxSet, Round
from sparring.learn.tabular.matchbox import Settings
from sparring.table.hosted import OutOfTurn
from sparring.util.language import tr

GAMES = tuple(name for name, profile in profiles().items() if profile.lesson_seat is not None)
FLAT_OUT = 1e9
_WATCHABLE = 10.0  # Games a second. Beyond that, most are played in compiled code.
_POINT_GROWTH = 1.15
_LEAST_WINDOW, _WINDOW_SHARE = 10, 0.3  # A point of the curve covers the last games: this many, or this share.


@dataclass(frozen=True)
class Plan:
    """`seat` is that of the pupil's boxes. `partner` plays them in the background; with `person`, the pupil does."""

    game: str = GAMES[0]
    rule: Literal["robot", "menace", "gardner"] = "robot"
    seat: Literal[0, 1] = 0
    person: bool = True
    partner: Literal["random", "boxes"] | None = None
    name: str = ""


class Totals(NamedTuple):
    """Of games, and of the wins and draws of the pupil's boxes."""

    games: int = 0
    wins: int = 0
    draws: int = 0

    def plus(self, games: int, wins: int, draws: int) -> "Totals":
        return Totals(self.games + games, self.wins + wins, self.draws + draws)


class Lesson:
    """Hold `lock` to use it. `own` is the pupil's game, and `background` the partner's latest."""

    def __init__(self, plan: Plan) -> None:
        self.lock = threading.RLock()
        self.plan = plan
        self.reset()

    def reset(self) -> None:
        self.boxes = BoxSet(find_game(self.plan.game), Settings(self.plan.rule), seed_or_new(None))
        self.counts = {"person": Totals(), "partner": Totals()}
        self.points = [Totals()]
        self.background: Round | None = None
        self.set_pace(0)
        self.deal()

    def change(self, plan: Plan) -> None:
        """Other teachers go on with the same beads. Another game, rule or seat starts afresh."""
        old, self.plan = self.plan, plan
        if (old.game, old.rule, old.seat) != (plan.game, plan.rule, plan.seat):
            self.reset()
        if old.partner != plan.partner:
            self.background = None
            self.set_pace(self.pace if plan.partner else 0)

    @property
    def total(self) -> Totals:
        return self.counts["person"].plus(*self.counts["partner"])

    def curve(self) -> list[tuple[int, float]]:
        """The boxes' recent score after so many games, with a draw as half a win."""
        points, found, first = [*self.points, *[self.total] * (self.total != self.points[-1])], [], 0
        for now in points[1:]:
            while now.games - points[first + 1].games >= max(_LEAST_WINDOW, _WINDOW_SHARE * now.games):
                first += 1
            games, wins, draws = (new - old for new, old in zip(now, points[first], strict=True))
            found.append((now.games, round((wins + draws / 2) / games, 3)))
        return found

    def deal(self) -> None:
        """Start the pupil's next game."""
        self.own = Round(self.boxes)
        self._reply()

    def move(self, text: str) -> None:
        if not self.plan.person:
            raise OutOfTurn(tr("You are not one of the teachers. Choose yourself as one first."))
        self.own.play(self.own.position.move(text))
        self._reply()

    def _reply(self) -> None:
        while self.own.position.turn == self.plan.seat:
            self.own.draw()
        if self.own.position.over:
            self._count_one("person", self.own)

    def step(self) -> None:
        """One move of the partner's game."""
        self._check_partner()
        if self.background is None or self.background.position.over:
            self.background = Round(self.boxes)
        game = self.background
        if game.position.turn == self.plan.seat or self.plan.partner == "boxes":
            game.draw()
        else:
            game.guess()
        if game.position.over:
            self._count_one("partner", game)

    def set_pace(self, pace: float) -> None:
        """Games a second in the background, or 0 to pause."""
        if pace:
            self._check_partner()
        self.pace, self._games_due, self._ticked = pace, 1.0, time.monotonic()

    def prepare(self) -> None:
        """Compile what a quick pace needs. That takes no lock, so the pupil can play meanwhile."""
        if self.pace > _WATCHABLE:
            self.boxes.prepare()

    def tick(self, seconds: float) -> bool:
        """Play the games that are due, for at most about so long. Returns whether there were any."""
        now = time.monotonic()
        self._games_due = min(self._games_due + (now - self._ticked) * self.pace, max(self.pace, 1.0))
        self._ticked = now
        if not self.pace or self._games_due < 1:
            return False
        while self.pace > _WATCHABLE and self._games_due >= 2:
            games = int(min(self._games_due - 1, MOST_GAMES_A_CALL, self._next_point() - self.total.games))
            self._count("partner", games, *self.boxes.train(self.plan.seat, self.plan.partner == "boxes", games))
            self._games_due -= games
            if time.monotonic() > now + seconds:
                break
        self._games_due -= 1
        self.step()
        while self.background and not self.background.position.over:
            self.step()
        return True

    def _check_partner(self) -> None:
        if not self.plan.partner:
            raise OutOfTurn(tr("Nobody plays in the background. Choose a random player or a second set of boxes."))

    def _count_one(self, teacher: str, game: Round) -> None:
        score = game.position.scores[self.plan.seat]
        self._count(teacher, 1, score == 1, score == 0.5)

    def _count(self, teacher: str, games: int, wins: int, draws: int) -> None:
        self.counts[teacher] = self.counts[teacher].plus(games, wins, draws)
        if self.total.games >= self._next_point():
            self.points.append(self.total)

    def _next_point(self) -> int:
        return math.floor(self.points[-1].games * _POINT_GROWTH) + 1

    def stored(self) -> dict[str, Any]:
        unfinished = [] if self.own.position.over else [str(turn.move) for turn in self.own.turns]
        parts = {"counts": self.counts, "points": self.points, "moves": unfinished}
        return {"plan": dataclasses.asdict(self.plan), "beads": self.boxes.contents(), **parts}

    def restore(self, stored: dict[str, Any]) -> None:
        """Become what `stored` gave, with the background games paused."""
        self.plan = Plan(**stored["plan"])
        self.reset()
        self.boxes.fill(stored["beads"])
        self.counts = {teacher: Totals(*count) for teacher, count in stored["counts"].items()}
        self.points = [Totals(*point) for point in stored["points"]]
        self.own = game = Round(self.boxes)
        for text in stored["moves"]:
            game.play(game.position.move(text), by_boxes=game.position.turn == self.plan.seat)
        self._reply()

    @classmethod
    def from_stored(cls, stored: dict[str, Any]) -> "Lesson":
        lesson = cls(Plan(**stored["plan"]))
        lesson.restore(stored)
        return lesson
