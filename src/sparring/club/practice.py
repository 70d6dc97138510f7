"""One person's puzzles: homework first, then missed ones that are due again, then new ones near their rating."""

import random
import time
from collections.abc import Iterable
from typing import Any, Literal, NamedTuple

from sparring.club import ratings
from sparring.club.puzzles import all_puzzles, restored, stored
from sparring.club.ratings import Rating
from sparring.core.position import Game
from sparring.study.library.entry import names_of
from sparring.study.puzzles.puzzle import Puzzle, choose
from sparring.study.puzzles.solving import LAST_HINT, reached, replies
from sparring.table.history import History, Outdated
from sparring.util.errors import SettingError
from sparring.util.language import advice, tr

Purpose = Literal["new", "again", "homework"]
_INTERVALS = 600, 86_400, 7 * 86_400  # Until a missed puzzle comes back, by how often it has been solved since.
_EASIER = 100  # Puzzles this far below a rating are solved two times in three.
_ATTEMPTS = "SELECT id, game, purpose, streak, ply, hints, missed, done, puzzle FROM attempts WHERE person = :person"


class Attempt(NamedTuple):
    """`ply` counts the solution's moves that have been made, and `hints` those for the next one."""

    id: int
    game: str
    purpose: Purpose
    streak: int
    ply: int
    hints: int
    missed: bool
    done: float | None
    puzzle: Puzzle


class Practice:
    def __init__(self, history: History, person: str) -> None:
        self._history, self._person = history, person

    def attempts(self, condition: str = "TRUE", **values: object) -> list[Attempt]:
        rows = self._history.db.rows(f"{_ATTEMPTS} AND {condition} ORDER BY id", person=self._person, **values)
        return [Attempt._make((*row[:6], bool(row[6]), row[7], restored(row[8]))) for row in rows]

    def rating(self, game: str) -> Rating:
        query = """SELECT rating, deviation FROM attempts WHERE person = :person AND game = :game AND rated
            ORDER BY rated DESC LIMIT 1"""
        return next(map(Rating._make, self._history.db.rows(query, person=self._person, game=game)), Rating())

    def summary(self) -> dict[str, dict[str, Any]]:
        """By game. A puzzle is `solved` only without a wrong move, and with no more than the first hint."""
        query = """SELECT game, total(done AND NOT missed), total(done OR missed),
            total(purpose = 'homework' AND done IS NULL), max(rated) FROM attempts
            WHERE person = :person GROUP BY game"""
        return {
            game: {
                "solved": int(solved),
                "tried": int(tried),
                "homework": int(homework),
                "puzzle_rating": rated and round(self.rating(game).value),
            }
            for game, solved, tried, homework, rated in self._history.db.rows(query, person=self._person)
        }

    def set_homework(self, puzzles: Iterable[tuple[str, Puzzle]], most: int) -> int:
        """Each with its game. Returns how many were set, which leaves out those that have been before."""
        known = {(one.game, one.puzzle.position) for one in self.attempts("purpose = 'homework'")}
        fresh = {key: one for game, one in puzzles if (key := (game, one.position)) not in known}
        with self._history.db.changing() as db:
            for (game, _), puzzle in list(fresh.items())[:most]:
                self._insert(db, game, puzzle, "homework", 0)
        return min(len(fresh), most)

    def _insert(self, db: Any, game: str, puzzle: Puzzle, purpose: Purpose, streak: int) -> Attempt:
        query = "INSERT INTO attempts (person, game, position, puzzle, purpose, streak) VALUES (?, ?, ?, ?, ?, ?)"
        number = db.execute(query, (self._person, game, puzzle.position, stored(puzzle), purpose, streak)).lastrowid
        return Attempt(number, game, purpose, streak, 0, 0, False, None, puzzle)

    def next(self, game: Game, theme: str | None, chance: random.Random) -> Attempt:
        """One that was left unfinished comes again, so that reloading a page dodges nothing."""
        name = names_of(game)[1]
        waiting = self.attempts("game = :game AND (done IS NULL OR due <= :now)", game=name, now=time.time())
        fitting = [one for one in waiting if not theme or theme in one.puzzle.themes]
        first = min(fitting, key=lambda one: (one.done is not None, one.purpose != "homework"), default=None)
        if first and first.done is None:
            return first
        chosen: tuple[Puzzle, Purpose, int] = (
            (first.puzzle, "again", first.streak) if first else self._new(game, name, theme, chance)
        )
        with self._history.db.changing() as db:
            query = "UPDATE attempts SET due = NULL WHERE person = ? AND game = ? AND position = ?"
            db.execute(query, (self._person, name, chosen[0].position))
            return self._insert(db, name, *chosen)

    def _new(self, game: Game, name: str, theme: str | None, chance: random.Random) -> tuple[Puzzle, Purpose, int]:
        """Once all have been seen, they come again and count for nothing."""
        query = "SELECT position FROM attempts WHERE person = :person AND game = :game"
        seen = {text for (text,) in self._history.db.rows(query, person=self._person, game=name)}
        puzzles, aim = all_puzzles(self._history, game), round(self.rating(name).value) - _EASIER
        if found := choose([one for one in puzzles if one.position not in seen], 1, theme, aim, chance):
            return found[0], "new", 0
        if found := choose(puzzles, 1, theme, None, chance):
            return found[0], "again", len(_INTERVALS)
        remedy = advice(f"Make some: sparring puzzles {game} --self-play --keep", page=tr("The teacher can make some."))
        raise SettingError(tr("There are no such puzzles yet. {remedy}", remedy=remedy))

    def move(self, game: Game, attempt: Attempt, text: str) -> tuple[Attempt, list[str]]:
        """The moves that follow: the solver's and the replies, or none if it is wrong. An illegal move is no miss."""
        moves = replies(game, attempt.puzzle, attempt.ply, reached(game, attempt.puzzle, attempt.ply).move(text))
        if not moves:
            return self._changed(attempt, missed=True), []
        done = time.time() if attempt.ply + len(moves) == len(attempt.puzzle.solution) else None
        return self._changed(attempt, ply=attempt.ply + len(moves), hints=0, done=done), moves

    def hint(self, attempt: Attempt) -> Attempt:
        """The first names the themes and costs nothing, so later moves begin with the second."""
        hints = min(max(attempt.hints + 1, 2 if attempt.ply else 1), LAST_HINT)
        return self._changed(attempt, hints=hints, missed=attempt.missed or hints > 1)

    def give_up(self, attempt: Attempt) -> Attempt:
        return self._changed(attempt, missed=True, done=time.time())

    def _changed(self, before: Attempt, **changes: Any) -> Attempt:
        """A new puzzle is rated at its first miss, or else when it is solved."""
        after, now, rating = before._replace(**changes), time.time(), None
        if before.purpose == "new" and not before.missed and (after.missed or after.done):
            rating = ratings.after_game(
                self.rating(before.game), ratings.fixed(before.puzzle.rating), not after.missed
            )[0]
        streak = 0 if after.missed else before.streak + 1 if before.purpose == "again" else len(_INTERVALS)
        due = now + _INTERVALS[streak] if after.done and streak < len(_INTERVALS) else None
        with self._history.db.changing() as db:
            if not db.execute(
                "UPDATE attempts SET ply = ?, hints = ?, missed = ?, done = ?, due = ?, streak = ? "
                "WHERE id = ? AND ply = ? AND missed = ? AND done IS NULL",
                (
                    after.ply,
                    after.hints,
                    after.missed,
                    after.done,
                    due,
                    streak if after.done else before.streak,
                    before.id,
                    before.ply,
                    before.missed,
                ),
            ).rowcount:
                raise Outdated(tr("This puzzle has moved on elsewhere. Open it again."))
            if rating:
                db.execute(
                    "UPDATE attempts SET rated = ?, rating = ?, deviation = ? WHERE id = ?", (now, *rating, before.id)
                )
        return after
