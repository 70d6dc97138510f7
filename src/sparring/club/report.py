"""What the teacher sees of a pupil."""

import datetime
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any

from sparring.catalog.games import in_short
from sparring.club.game_ratings import game_ratings, games_on_real_boards
from sparring.club.practice import Practice
from sparring.club.ratings import Rating
from sparring.club.reviews import Mistake, reviews_of
from sparring.club.roster import Pupil
from sparring.games.tactics import theme_name
from sparring.study.puzzles.sheet import sheet
from sparring.study.replay import FindGame
from sparring.table.history import SEEN_BY, History, StoredSitting
from sparring.util.errors import SettingError
from sparring.util.language import tr

HOMEWORK = 10
_EMPTY = {"games": 0, "game_rating": None, "solved": 0, "tried": 0, "homework": 0, "puzzle_rating": None}
_COLUMNS = "game", "games", "game_rating", "puzzle_rating", "solved", "tried", "homework"


def overview(history: History, pupils: Sequence[Pupil]) -> list[dict[str, Any]]:
    """Each pupil's figures, game by game, and their commonest kind of mistake."""
    rated, found = game_ratings(history), []
    for pupil in pupils:
        themes = Counter(one.theme for mistakes in reviews_of(history, pupil.id).values() for one in mistakes)
        commonest = [theme_name(theme) for theme, _ in themes.most_common(1)]
        facts = {
            "games": _figures(history, pupil, rated),
            "mistakes": themes.total(),
            "commonest": next(iter(commonest), None),
        }
        found.append(pupil.as_fields() | facts)
    return found


def as_rows(pupils: Sequence[Mapping[str, Any]]) -> Iterator[Sequence[object]]:
    """An overview for a spreadsheet."""
    yield "class", "name", *_COLUMNS, "mistakes", "commonest"
    for pupil in pupils:
        for figures in pupil["games"] or [{}]:
            yield pupil["class"], pupil["name"], *map(figures.get, _COLUMNS), pupil["mistakes"], pupil["commonest"]


def _figures(history: History, pupil: Pupil, rated: Mapping[tuple[str, str], Rating]) -> list[dict[str, Any]]:
    query = f"SELECT json_extract(setting, '$.game'), count(*) FROM sittings WHERE {SEEN_BY} AND plies GROUP BY 1"
    games = defaultdict[str, dict[str, Any]](lambda: dict(_EMPTY))
    for game, count in history.db.rows(query, person=pupil.id):
        games[game]["games"] = count
    for game, count in games_on_real_boards(history, pupil.id).items():
        games[game]["games"] += count
    for game, figures in Practice(history, pupil.id).summary().items():
        games[game] |= figures
    for game in (game for who, game in rated if who == pupil.id):
        games[game]["game_rating"] = round(rated[pupil.id, game].value)
    return sorted(
        ({"game": in_short(game)} | one for game, one in games.items()), key=lambda one: -one["games"] - one["tried"]
    )


def _reviewed(history: History, pupil: Pupil) -> list[tuple[StoredSitting, list[Mistake]]]:
    """The latest game first."""
    reviews, records = reviews_of(history, pupil.id), history.where(SEEN_BY, person=pupil.id)
    return [(record, reviews[record.id]) for record in reversed(records) if record.id in reviews]


def report(history: History, pupil: Pupil) -> dict[str, Any]:
    """A week is named by its Monday."""
    reviewed, homework = _reviewed(history, pupil), Practice(history, pupil.id).attempts("purpose = 'homework'")
    states = {
        (one.game, one.puzzle.position): "set" if one.done is None else "missed" if one.missed else "solved"
        for one in homework
    }
    games, weeks, mistakes = Counter[str](), defaultdict[str, Counter[str]](Counter), []
    for record, found in reviewed:
        day = datetime.date.fromtimestamp(record.touched)
        games[week := str(day - datetime.timedelta(day.weekday()))] += 1
        weeks[week].update(one.theme for one in found)
        for one in found:
            place = {
                "id": f"{record.id}-{one.ply}",
                "table": record.id,
                "game": record.setup.game,
                "when": record.touched,
            }
            mistakes.append(place | one._asdict() | {"homework": states.get((record.setup.game, one.position))})
    themes = sum(weeks.values(), Counter[str]())
    return pupil.as_fields() | {
        "games": _figures(history, pupil, game_ratings(history)),
        "themes": [
            {"theme": theme, "name": theme_name(theme), "count": count} for theme, count in themes.most_common()
        ],
        "weeks": [
            {"week": week, "games": games[week], "mistakes": one.total(), "themes": dict(one)}
            for week, one in weeks.items()
        ],
        "mistakes": mistakes,
    }


def set_homework(history: History, pupil: Pupil, chosen: Collection[str] | None, theme: str | None, most: int) -> int:
    """The mistakes with these ids, or else the latest that have not been set, blunders first. Returns how many."""
    fitting = [
        (record.setup.game, one)
        for record, found in _reviewed(history, pupil)
        for one in found
        if (chosen is None or f"{record.id}-{one.ply}" in chosen) and theme in (None, one.theme)
    ]
    fitting.sort(key=lambda pair: -len(pair[1].mark))
    return Practice(history, pupil.id).set_homework(((game, one.as_puzzle()) for game, one in fitting), most)


def homework_sheet(history: History, pupil: Pupil, find: FindGame) -> str:
    """What is still to do."""
    if not (waiting := Practice(history, pupil.id).attempts("purpose = 'homework' AND done IS NULL")):
        raise SettingError(tr("There is no homework to print. Set some from a game that has been reviewed."))
    return sheet(tr("Homework"), [(find(one.game), one.puzzle) for one in waiting], name=pupil.name)
