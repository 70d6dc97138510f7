"""The server itself, the games and the saved agents."""

import functools
import typing
from typing import Any, Literal

import segno
from fastapi import APIRouter
from fastapi.responses import FileResponse, Response

from sparring.catalog.adopted import adopted_at
from sparring.catalog.levels import ADAPTIVE, LEVELS, can_adapt
from sparring.core.position import Game, Position
from sparring.core.rules import has_winners
from sparring.games.registry import is_built_in, profile_of
from sparring.runs.adoption import can_improve
from sparring.study.two_seats import has_two_seats
from sparring.util.errors import SparringError
from sparring.util.language import catalogue
from sparring.util.version import VERSION
from sparring.web.agents import SAVED
from sparring.web.boards import board_of, seats_of
from sparring.web.frames import picture
from sparring.web.games import choosable
from sparring.web.jobs import RUN, TRAINING
from sparring.web.routes.common import TEACHER_ONLY, Short, SiteDep, VisitorDep
from sparring.web.site import Site

router = APIRouter()


@router.get("/status")
def status(site: SiteDep, visitor: VisitorDep) -> dict[str, Any]:
    """Who you are, and what is being compiled."""
    link = site.keys.pupils and site.address and f"{site.address}/?key={site.keys.pupils}"
    facts = {"version": VERSION, "teacher": visitor.teacher, "class_link": link}
    facts["pupil"] = visitor.name and {"id": visitor.id, "name": visitor.name}
    return facts | {"robot": site.robot and site.robot.kind, **site.compiling.status()}


@router.get("/messages/{language}")
def messages(language: Literal["en", "ru"]) -> dict[str, Any]:
    """The page's own text."""
    return _page_text(language)


@functools.cache
def _page_text(language: str) -> dict[str, Any]:
    return catalogue(language, "page")


@router.get("/qr", response_class=Response)
def qr_code(text: Short) -> Response:
    """A link as a QR code in SVG."""
    picture = segno.make(text, micro=False).svg_inline(scale=1, light="#fff", omitsize=True)
    return Response(picture.replace("<svg", '<svg xmlns="http://www.w3.org/2000/svg"', 1), media_type="image/svg+xml")


@router.get("/games")
def games(site: SiteDep) -> dict[str, Any]:
    """Every game, with its usual settings."""
    return {"games": [_described(site, game) for game in site.games.named.values()]}


@router.get("/games/{game}")
def one_game(game: Short, site: SiteDep) -> dict[str, Any]:
    """A game with any settings, and the agents that can play it."""
    found = site.games.find(game)
    saved = [SAVED + name for name in site.agents.saved_for(found)]
    runs = [job for job in site.jobs.all() if job.facts["kind"] == TRAINING and _learns(site, job.order["game"], found)]
    return _described(site, found) | {
        "agents": [*LEVELS, *[ADAPTIVE] * can_adapt(found), *saved, *(RUN + job.id for job in runs)],
        "runs": {RUN + job.id: job.identity for job in runs},
        "teachable": can_improve(found) and not profile_of(found).shipped_file,
        "adopted": adopted_at(found) is not None,
    }


def _learns(site: Site, recorded: str, game: Game) -> bool:
    try:
        return profile_of(site.games.recorded(recorded)).seats_learner_in(game)
    except SparringError:
        return False


def _described(site: Site, game: Game) -> dict[str, Any]:
    rules, text, sample, profile = game.rules, site.games.name_of(game), _sample(game), profile_of(game)
    settings = {
        key: {
            "label": profile.label(key) or key,
            "value": game.settings[key],
            "type": getattr(kind, "__name__", "").lower(),
            "choices": typing.get_args(kind),
            "labels": {one: profile.label(one) for one in typing.get_args(kind) if one in profile.labels},
        }
        for key, kind in choosable(game).items()
    }
    return profile.description()._asdict() | {
        "name": text.partition(":")[0],
        "game": text,
        "settings": settings,
        "seats": seats_of(game),
        "has_winners": has_winners(rules),
        "adapts": can_adapt(game),
        "coached": has_two_seats(game),
        "endings": profile.has_tablebases,
        "shares_point": rules._shares_point,
        "built_in": is_built_in(game),
        "pile": profile.style == "pile",
        "camera": profile.camera,
        "robots": profile.robots,
        "scoresheets": profile.scoresheets is not None,
        "record": profile.record_format and profile.record_format.suffix,
        "other_notations": profile.other_notations,
        "lesson_seat": profile.lesson_seat,
        "shortcuts": rules.shortcuts,
        "board": board_of(game),
        "sample": {"cells": picture(sample)["cells"], "text": sample._without_history()},
    }


@functools.lru_cache(64)
def _sample(game: Game) -> Position:
    return profile_of(game).sample()


@router.get("/agents")
def saved_agents(site: SiteDep) -> dict[str, Any]:
    """The agents in the data folder."""
    return {
        "agents": [
            {
                "name": name,
                "game": site.games.name_of(game),
                "learner": header.learner,
                "games": header.games,
                "robots": profile_of(game).robots,
            }
            for name, game, header in site.agents.saved()
        ]
    }


@router.get("/agents/{name}/file", response_class=FileResponse)
def agent_file(name: str, site: SiteDep) -> FileResponse:
    file = site.agents.file_of(name)
    return FileResponse(file, filename=file.name)


@router.delete("/agents/{name}", dependencies=TEACHER_ONLY)
def delete_agent(name: str, site: SiteDep) -> dict[str, Any]:
    """Unfinished games and runs that play it can go on."""
    site.agents.delete(name)
    site.tidy()
    return {"deleted": name}
