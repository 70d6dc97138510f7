"""The class's pupils. A pupil may see their own report, and all else is the teacher's."""

from typing import Annotated, Any

from fastapi import APIRouter, Depends
from fastapi.responses import HTMLResponse, JSONResponse, Response
from pydantic import Field

from sparring.club import cards, records, report, reviews
from sparring.club.class_list import read_class_list
from sparring.club.roster import Pupil
from sparring.web import limits
from sparring.web.routes.common import TEACHER_ONLY, Body, Short, SiteDep, VisitorDep, attachment, printout, spreadsheet

router = APIRouter()


class ClassList(Body):
    names: str
    group: Annotated[Short, Field(alias="class")] = ""


class Changes(Body):
    name: Short | None = None
    group: Annotated[Short | None, Field(alias="class")] = None


class Homework(Body):
    mistakes: Annotated[list[Short], Field(max_length=1000)] | None = None
    theme: Short | None = None
    count: Annotated[int, Field(ge=1, le=1000)] = report.HOMEWORK


class Gift(Body):
    browser: Short


def _pupil(pupil: Short, site: SiteDep, visitor: VisitorDep) -> Pupil:
    if visitor.person not in (None, pupil) or (found := site.roster.get(pupil)) is None:
        raise limits.not_found()
    return found


PupilDep = Annotated[Pupil, Depends(_pupil)]


@router.get("/pupils", dependencies=TEACHER_ONLY)
def overview(site: SiteDep) -> dict[str, Any]:
    found = report.overview(site.history, site.roster.all())
    return {
        "pupils": [one | {"games": _as_offered(site, one["games"])} for one in found],
        "unreviewed": len(reviews.unreviewed(site.history)),
    }


def _as_offered(site: SiteDep, entries: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """With their games named as a request does. Those that are not here are left out."""
    return [one | {"game": name} for one in entries if (name := site.games.offered_as(one["game"]))]


@router.post("/pupils", dependencies=TEACHER_ONLY, status_code=201)
def add(body: ClassList, site: SiteDep) -> dict[str, Any]:
    """`names` is the list as it was pasted."""
    added, known = site.roster.add_list(found := read_class_list(body.names), body.group)
    return {"added": [one.as_fields() | {"code": one.code} for one in added], "known": known, "skipped": found.skipped}


@router.get("/pupils/cards", dependencies=TEACHER_ONLY, response_class=HTMLResponse)
def class_cards(site: SiteDep, group: Short | None = None) -> HTMLResponse:
    return printout(cards.cards(site.roster.of_class(group), site.address if site.keys.pupils else None))


@router.get("/pupils/csv", dependencies=TEACHER_ONLY, response_class=Response)
def csv(site: SiteDep, group: Short | None = None) -> Response:
    return spreadsheet("pupils", report.as_rows(report.overview(site.history, site.roster.all(group))))


@router.get("/browsers", dependencies=TEACHER_ONLY)
def browsers(site: SiteDep) -> dict[str, Any]:
    """Those with records that are no pupil's."""
    return {"browsers": records.browsers(site.history)}


@router.get("/pupils/{pupil}")
def one_pupil(found: PupilDep, site: SiteDep, visitor: VisitorDep) -> dict[str, Any]:
    """Only the teacher gets the `code`."""
    whole = report.report(site.history, found)
    named = {key: _as_offered(site, whole[key]) for key in ("games", "mistakes")}
    return whole | named | {"code": found.written_code if visitor.teacher else None}


@router.patch("/pupils/{pupil}", dependencies=TEACHER_ONLY)
def change(found: PupilDep, body: Changes, site: SiteDep) -> dict[str, Any]:
    return site.roster.change(found, body.name, body.group).as_fields()


@router.post("/pupils/{pupil}/code", dependencies=TEACHER_ONLY)
def new_code(found: PupilDep, site: SiteDep) -> dict[str, Any]:
    """It signs the pupil out everywhere."""
    return {"code": site.roster.new_code(found).code}


@router.get("/pupils/{pupil}/card", dependencies=TEACHER_ONLY, response_class=HTMLResponse)
def card(found: PupilDep, site: SiteDep) -> HTMLResponse:
    return printout(cards.cards([found], site.address if site.keys.pupils else None))


@router.post("/pupils/{pupil}/homework", dependencies=TEACHER_ONLY)
def homework(found: PupilDep, site: SiteDep, body: Homework | None = None) -> dict[str, Any]:
    """These `mistakes`, or else the latest that have not been set."""
    body = body or Homework()
    count = body.count if body.mistakes is None else len(body.mistakes)
    return {"added": report.set_homework(site.history, found, body.mistakes, body.theme, count)}


@router.get("/pupils/{pupil}/homework", dependencies=TEACHER_ONLY, response_class=HTMLResponse)
def homework_sheet(found: PupilDep, site: SiteDep) -> HTMLResponse:
    return printout(report.homework_sheet(site.history, found, site.games.recorded))


@router.post("/pupils/{pupil}/records", dependencies=TEACHER_ONLY)
def give(found: PupilDep, body: Gift, site: SiteDep) -> dict[str, Any]:
    """Make a browser's games, boxes, puzzles and analyses the pupil's."""
    for table in (changed := records.give(site.history, body.browser, found)):
        site.sessions.forget(table)
    return {"games": len(changed)}


@router.get("/pupils/{pupil}/export", dependencies=TEACHER_ONLY)
def export(found: PupilDep, site: SiteDep) -> JSONResponse:
    return JSONResponse(records.export(site.history, found), headers=attachment(f"{found.name}.json"))


@router.delete("/pupils/{pupil}", dependencies=TEACHER_ONLY)
def erase(found: PupilDep, site: SiteDep) -> dict[str, Any]:
    for table in records.erase(site.history, found):
        site.sessions.forget(table)
    site.classroom.feed.changed()
    return {"deleted": found.id}
