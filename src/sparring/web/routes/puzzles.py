"""Solving puzzles, printing them, finding more, and checking a composed problem."""

import random
from collections import Counter
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Depends, Path, Query
from fastapi.responses import HTMLResponse, PlainTextResponse
from pydantic import Field

from sparring.club.practice import Attempt, Practice
from sparring.club.puzzles import all_puzzles, kept_puzzles
from sparring.core.position import Game
from sparring.core.random import seed_or_new
from sparring.games.registry import profile_of, scoresheets
from sparring.games.tactics import theme_name
from sparring.study.puzzles import files, problems, solving
from sparring.study.puzzles.puzzle import Puzzle, choose
from sparring.study.puzzles.sheet import sheet_of, written_solution
from sparring.study.two_seats import check_no_chance
from sparring.table.hosted import OutOfTurn
from sparring.util.errors import SettingError
from sparring.util.language import tr
from sparring.web import limits
from sparring.web.frames import frame, frames
from sparring.web.routes.analysis import Somewhere
from sparring.web.routes.common import TEACHER_ONLY, Body, Short, SiteDep, VisitorDep, attachment, moved_on, printout
from sparring.web.site import Site
from sparring.web.visitors import Visitor

router = APIRouter()
_PROBLEM_SECONDS = 0.5
AttemptId = Annotated[int, Path(ge=1, le=10**15)]


class Wish(Body):
    game: Short
    theme: Short | None = None


class Try(Body):
    move: Short


class Answer(Try):
    ply: Annotated[int, Field(ge=0)] | None = None


class Search(Body):
    game: Short
    source: Literal["self-play", "library", "played"] = "self-play"
    player: Short = ""
    count: Annotated[int, Field(ge=1, le=limits.MINED_PUZZLES)] = 12
    seconds: Annotated[float, Field(ge=1, le=limits.MINING_SECONDS)] = 120


class Problem(Somewhere):
    solution: Annotated[str, Field(max_length=1000)] = ""


@router.get("/puzzles")
def overview(game: Short, site: SiteDep, visitor: VisitorDep) -> dict[str, Any]:
    """How many there are, by theme, and the games in which you have homework."""
    puzzles = all_puzzles(site.history, found := site.games.find(game))
    themes, summary = (
        Counter(theme for one in puzzles for theme in one.themes),
        Practice(site.history, visitor.owner).summary(),
    )
    return {
        "count": len(puzzles),
        "own": len(puzzles) - len(files.shipped(found)),
        "themes": [
            {"theme": theme, "name": theme_name(theme), "count": count} for theme, count in themes.most_common()
        ],
        "homework": [
            {"game": name, "count": one["homework"]}
            for stored, one in summary.items()
            if one["homework"] and (name := site.games.offered_as(stored))
        ],
    }


def _shown(game: Game, practice: Practice, attempt: Attempt) -> dict[str, Any]:
    """The puzzle's rating, themes and solution would give it away, so they wait until it is done."""
    puzzle, done = attempt.puzzle, attempt.done is not None
    facts = {
        "id": attempt.id,
        "purpose": attempt.purpose,
        "task": puzzle.task(game),
        "ply": attempt.ply,
        "done": done,
        "missed": attempt.missed,
    }
    after = {
        "rating": puzzle.rating,
        "themes": [*map(theme_name, puzzle.themes)],
        "solution": written_solution(game, puzzle),
    }
    own = {"position": puzzle.position, "your_rating": round(practice.rating(attempt.game).value)}
    return facts | own | (after if done else dict.fromkeys(after))


@router.post("/puzzles/next")
def next_puzzle(body: Wish, site: SiteDep, visitor: VisitorDep) -> dict[str, Any]:
    game, practice = site.games.find(body.game), Practice(site.history, visitor.owner)
    attempt = practice.next(game, body.theme, random.Random())
    return _shown(game, practice, attempt) | {"frames": [frame(solving.reached(game, attempt.puzzle, attempt.ply))]}


def _open(number: int, site: Site, visitor: Visitor, ply: int | None = None) -> tuple[Game, Practice, Attempt]:
    """One that is done is found only for a `ply` that it has passed."""
    practice = Practice(site.history, visitor.owner)
    if not (found := practice.attempts("id = :id", id=number)):
        raise limits.not_found()
    if found[0].done is not None and (ply is None or ply >= found[0].ply):
        raise OutOfTurn(tr("This puzzle is over. Take the next."))
    return site.games.recorded(found[0].game), practice, found[0]


@router.post("/puzzles/attempts/{attempt}/moves")
def move(attempt: AttemptId, body: Answer, site: SiteDep, visitor: VisitorDep) -> dict[str, Any]:
    """A right move gives the `frames` after it and after the reply. With its `ply`, the last one may be sent again."""
    game, practice, found = _open(attempt, site, visitor, body.ply)
    if (ply := found.ply if body.ply is None else body.ply) > found.ply:
        raise moved_on()
    position = solving.reached(game, found.puzzle, ply)
    if ply == found.ply:
        found, moves = practice.move(game, found, body.move)
    elif ply + len(moves := solving.replies(game, found.puzzle, ply, position.move(body.move))) != found.ply:
        raise moved_on()
    return _shown(game, practice, found) | {"right": bool(moves), "frames": frames(position, moves)}


@router.post("/puzzles/attempts/{attempt}/why")
def why(attempt: AttemptId, body: Try, site: SiteDep, visitor: VisitorDep) -> dict[str, Any]:
    """How a wrong move fails. It is told only once the puzzle has been missed."""
    game, _, found = _open(attempt, site, visitor)
    tried = (position := solving.reached(game, found.puzzle, found.ply)).move(body.move)
    if not found.missed or solving.replies(game, found.puzzle, found.ply, tried):
        raise OutOfTurn(tr("This move has not failed. Make it first."))
    site.games.admit(game, visitor.teacher)
    with site.judges.lent(profile_of(game).judge(solving.REFUTING_SECONDS), game) as judge:
        text, line = solving.refutation(judge, position, tried, to_win=found.puzzle.also is None)
    return {"text": text, "frames": frames(position, line)}


@router.post("/puzzles/attempts/{attempt}/hint")
def hint(attempt: AttemptId, site: SiteDep, visitor: VisitorDep) -> dict[str, Any]:
    """Each tells more than the last."""
    game, practice, found = _open(attempt, site, visitor)
    found = practice.hint(found)
    return _shown(game, practice, found) | {"hint": solving.hint(game, found.puzzle, found.ply, found.hints)._asdict()}


@router.post("/puzzles/attempts/{attempt}/resign")
def resign(attempt: AttemptId, site: SiteDep, visitor: VisitorDep) -> dict[str, Any]:
    """Gives the rest of the solution as `frames`."""
    game, practice, found = _open(attempt, site, visitor)
    rest = frames(solving.reached(game, found.puzzle, found.ply), found.puzzle.solution[found.ply :])
    return _shown(game, practice, practice.give_up(found)) | {"frames": rest}


def _selection(
    game: Short,
    site: SiteDep,
    count: Annotated[int, Query(ge=1, le=limits.SHEET_PUZZLES)] = 12,
    theme: Short | None = None,
    rating: Annotated[int | None, Query(ge=0, le=4000)] = None,
    own: bool = False,
    seed: int | None = None,
) -> tuple[Game, list[Puzzle]]:
    puzzles = (kept_puzzles if own else all_puzzles)(site.history, found := site.games.find(game))
    if not (chosen := choose(puzzles, count, theme, rating, random.Random(seed_or_new(seed)))):
        raise SettingError(tr("There are no such puzzles yet. {remedy}", remedy=tr("The teacher can make some.")))
    return found, chosen


Selection = Annotated[tuple[Game, list[Puzzle]], Depends(_selection)]


@router.get("/puzzles/sheet", response_class=HTMLResponse)
def sheet(selection: Selection, per_page: int | None = None) -> HTMLResponse:
    """A page to print. With `own`, only puzzles that were mined here."""
    return printout(sheet_of(*selection, per_page))


@router.get("/puzzles/pdn", response_class=PlainTextResponse)
def pdn(selection: Selection) -> PlainTextResponse:
    (form := scoresheets()[".pdn"]).check(selection[0])
    return PlainTextResponse("".join(files.as_games(form, *selection)), headers=attachment("puzzles.pdn"))


@router.post("/puzzles/mining", dependencies=TEACHER_ONLY)
def start_mining(body: Search, site: SiteDep) -> dict[str, Any]:
    check_no_chance(game := site.games.find(body.game))
    where = {"library": body.source != "self-play", "origin": "played" if body.source == "played" else None}
    site.mining.start(game, where | body.model_dump(include={"player", "count", "seconds"}))
    return site.mining.state


@router.get("/puzzles/mining", dependencies=TEACHER_ONLY)
def mining(site: SiteDep) -> dict[str, Any]:
    return site.mining.state


@router.post("/problems")
def problem(body: Problem, site: SiteDep, visitor: VisitorDep) -> dict[str, Any]:
    """Whether the solution is unique at every move."""
    start = body.find(site)
    site.games.admit(start.game, visitor.teacher)
    given = problems.typed_solution(start, body.solution) if body.solution.strip() else []
    with site.judges.lent(profile_of(start.game).judge(_PROBLEM_SECONDS), start.game) as judge:
        return problems.check(judge.agent, start, given).as_fields()
