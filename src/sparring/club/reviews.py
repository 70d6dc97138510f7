"""Each pupil's games, judged once and kept, so that mistakes can be counted and set as homework."""

import functools
import json
import time
from collections.abc import Sequence
from typing import Any, NamedTuple

from sparring.catalog.agents import find_agent
from sparring.club.roster import PUPIL
from sparring.core.agent import Entrant
from sparring.core.position import Game, Position
from sparring.games.registry import profile_of
from sparring.games.tactics import positions_of
from sparring.study.puzzles.puzzle import Puzzle, estimated_rating
from sparring.study.review import judged
from sparring.study.two_seats import has_two_seats
from sparring.table.history import History, Setup, StoredSitting

_SECONDS_A_MOVE = 0.1
_ABANDONED_SECONDS = 3600  # Children leave lost games unfinished.
_UNREVIEWED = f"""instr(setting, '"{PUPIL}') AND plies AND (scores IS NOT NULL OR touched < :left) AND EXISTS (
    SELECT 1 FROM json_each(setting, '$.seats') JOIN pupils ON pupils.id = json_extract(value, '$.holder')
    WHERE NOT EXISTS (SELECT 1 FROM reviews
        WHERE sitting = sittings.id AND pupil = pupils.id AND reviews.touched = sittings.touched))"""


class Mistake(NamedTuple):
    """A pupil's, with the `position` that it was made in. The rest is as a `Judgement` has it."""

    ply: int
    position: str
    move: str
    mark: str
    theme: str
    value: float
    best: float
    good: Sequence[str]
    rating: int

    def as_puzzle(self) -> Puzzle:
        return Puzzle(self.position, self.good[:1], [self.theme], self.rating, also=self.good[1:])


def unreviewed(history: History) -> list[StoredSitting]:
    return history.where(_UNREVIEWED, left=time.time() - _ABANDONED_SECONDS)


def pupils_seats(setup: Setup) -> dict[str, int]:
    """Of a pupil with several seats at one screen, the first is theirs and the others their friends'."""
    holders = reversed(list(enumerate(seat.holder or "" for seat in setup.seats)))
    return {holder: seat for seat, holder in holders if holder.startswith(PUPIL)}


@functools.lru_cache(2)
def _judge_of(game: Game) -> Entrant:
    return Entrant("best", find_agent(profile_of(game).judge(_SECONDS_A_MOVE), game, 0))


def mistakes_of(start: Position, moves: Sequence[str], seat: int) -> list[Mistake]:
    """There are none in a game that is not for two."""
    found = []
    for ply, (position, text) in enumerate(zip(positions_of(start, moves), moves, strict=False)):
        if has_two_seats(start.game) and position.turn == seat and len(position.moves()) > 1:
            one = judged(_judge_of(start.game), ply, position, position.move(text), prove=False)
            if one.mark and one.theme:
                rating = estimated_rating(position, one.good[:1])
                found.append(
                    Mistake(ply, str(position), one.move, one.mark, one.theme, one.value, one.best, one.good, rating)
                )
    return found


def keep_review(history: History, record: StoredSitting, pupil: str, mistakes: Sequence[Sequence[Any]]) -> None:
    """Unless the game or the pupil has been deleted meanwhile."""
    text = json.dumps([Mistake(*one)._asdict() for one in mistakes])
    query = """INSERT OR REPLACE INTO reviews SELECT sittings.id, pupils.id, ?, ? FROM sittings, pupils
        WHERE sittings.id = ? AND pupils.id = ?"""
    with history.db.changing() as db:
        db.execute(query, (record.touched, text, record.id, pupil))


def reviews_of(history: History, pupil: str) -> dict[str, list[Mistake]]:
    """By sitting."""
    rows = history.db.rows("SELECT sitting, mistakes FROM reviews WHERE pupil = :pupil", pupil=pupil)
    return {sitting: [Mistake(**one) for one in json.loads(text)] for sitting, text in rows}
