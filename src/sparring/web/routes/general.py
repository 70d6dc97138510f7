"""The server itself, the games and the saved agents."""

import functools
import random
import typing
from typing import Any, Literal

import segno
from fastapi import APIRouter
from fastapi.responses import FileResponse, Response

import sparring
from sparring.arena.schedule import has_winners
from sparring.catalog.levels import ADAPTIVE, LEVELS, can_adapt
from sparring.core.language import catalogue
from sparring.core.position import Game, Position
from sparring.games.go import Go
from sparring.web.blurbs import blurb_of
from sparring.web.boards import board_of, seats_of
from sparring.web.frames import picture
from sparring.web.jobs import RUN, TRAINING
from sparring.web.labels import label_of
from sparring.web.routes.common import TEACHER_ONLY, Here, Short, Who
from sparring.web.shelf import choosable
from sparring.web.site import Site, suits
from sparring.web.stable import SAVED

router = APIRouter()
_SAMPLE_PLIES = {"sticks": 2, "hexapawn": 1, "tic-tac-toe": 5, "draughts": 6, "2584": 120, "2048": 120}
_GO_SAMPLE = "........./...wb..../..w.wb.../...wb.b../..wwb..../..wbb.w../.wb...w../..b..b.../.........:b"


@router.get("/status")
def status(site: Here, visitor: Who) -> dict[str, Any]:
    """Who you are, and what is being compiled."""
    link = site.keys.pupils and site.address and f"{site.address}/?key={site.keys.pupils}"
    facts = {"version": sparring.__version__, "teacher": visitor.teacher, "class_link": link}
    return facts | {"robot": site.robot and site.robot.kind, **site.notices.status()}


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
def games(site: Here) -> dict[str, Any]:
    """Every game, with its usual settings."""
    return {"games": [_described(site, game) for game in site.shelf.games.values()]}


@router.get("/games/{game}")
def one_game(game: Short, site: Here) -> dict[str, Any]:
    """A game with any settings, and the agents that can play it."""
    found = site.shelf.find(game)
    saved = [SAVED + name for name, learned, _ in site.stable.saved() if learned._rules.fits(found._rules)]
    runs = [job for job in site.jobs.all() if job.facts["kind"] == TRAINING and _learns(site, job.order["game"], found)]
    return _described(site, found) | {
        "agents": [*LEVELS, *[ADAPTIVE] * can_adapt(found), *saved, *(RUN + job.id for job in runs)],
        "runs": {RUN + job.id: job.identity for job in runs},
    }


def _learns(site: Site, recorded: str, game: Game) -> bool:
    try:
        return suits(site.shelf.recorded(recorded), game)
    except sparring.SparringError:
        return False


def _described(site: Site, game: Game) -> dict[str, Any]:
    rules, text, sample = game._rules, site.shelf.name_of(game), _sample(game)
    settings = {
        key: {
            "label": label_of(key),
            "value": game.settings[key],
            "type": getattr(kind, "__name__", "").lower(),
            "choices": typing.get_args(kind),
        }
        for key, kind in choosable(game).items()
    }
    return blurb_of(game)._asdict() | {
        "name": text.partition(":")[0],
        "game": text,
        "settings": settings,
        "seats": seats_of(game),
        "has_winners": has_winners(rules),
        "adapts": can_adapt(game),
        "shares_point": rules._shares_point,
        "shortcuts": rules.shortcuts,
        "board": board_of(game),
        "sample": {"cells": picture(sample)["cells"], "text": sample._without_history()},
    }


@functools.lru_cache(64)
def _sample(game: Game) -> Position:
    """A position from the middle of a game, for the gallery."""
    position, chance = game.start(), random.Random(5)
    if game == Game(Go()):  # Listing its moves ply after ply would hold the gallery up.
        return game.parse(_GO_SAMPLE)
    for _ in range(_SAMPLE_PLIES.get(game.name, 14)):
        moves = [move for move in position.moves() if move != "pass"]
        moves = [move for move in moves if move in ("left", "down")] or moves  # Tiles grow in a corner.
        if not moves or (reached := position.play(chance.choice(moves))).over:
            break
        position = reached
    return position


@router.get("/agents")
def saved_agents(site: Here) -> dict[str, Any]:
    """The agents in the data folder."""
    return {
        "agents": [
            {"name": name, "game": site.shelf.name_of(game), "learner": header.learner, "games": header.games}
            for name, game, header in site.stable.saved()
        ]
    }


@router.get("/agents/{name}/file", response_class=FileResponse)
def agent_file(name: str, site: Here) -> FileResponse:
    file = site.stable.file_of(name)
    return FileResponse(file, filename=file.name)


@router.delete("/agents/{name}", dependencies=TEACHER_ONLY)
def delete_agent(name: str, site: Here) -> dict[str, Any]:
    """Unfinished games and runs that play it can go on."""
    site.stable.delete(name)
    site.tidy()
    return {"deleted": name}
