"""The matchbox lesson."""

import dataclasses
import functools
from collections.abc import Callable
from typing import Annotated, Any, Literal

from fastapi import APIRouter, WebSocket
from pydantic import Field

from sparring.core.position import Game
from sparring.learn.tabular.box_set import Round, Turn, boxes_of
from sparring.table.lesson import FLAT_OUT, GAMES, Lesson, Plan
from sparring.web.classroom import OpenLesson
from sparring.web.frames import frame, motion, picture
from sparring.web.routes.common import TEACHER_ONLY, Body, Name, Short, SiteDep, VisitorDep, admitted, moved_on
from sparring.web.visitors import Visitor

router = APIRouter(prefix="/lessons")
_OWN_SECONDS, _CLASS_SECONDS = 0.1, 1.0


class Choices(Body):
    """What is left out stays as it is."""

    game: Literal[GAMES] = GAMES[0]  # type: ignore[valid-type]
    rule: Literal["robot", "menace", "gardner"] = "robot"
    seat: Literal[0, 1] = 0
    person: bool = True
    partner: Literal["random", "boxes"] | None = None
    name: Name = ""


class Pace(Body):
    pace: Annotated[float, Field(ge=0, le=FLAT_OUT)]


class OwnMove(Body):
    move: Short


class NumberedMove(OwnMove):
    ply: int | None = None


def _summary(opened: OpenLesson, visitor: Visitor) -> dict[str, Any]:
    lesson = opened.lesson
    with lesson.lock:
        counts = {teacher: count._asdict() for teacher, count in (lesson.counts | {"total": lesson.total}).items()}
        own = opened.owner == visitor.id
        whose = {"own": own, "pupils": not (opened.teachers or (own and visitor.teacher))}
        facts = {"id": opened.id, "pace": lesson.pace, "curve": lesson.curve(), "counts": counts}
        return dataclasses.asdict(lesson.plan) | whose | facts


def _state(opened: OpenLesson, visitor: Visitor) -> dict[str, Any]:
    lesson = opened.lesson
    with lesson.lock:
        return _summary(opened, visitor) | {
            "beads": lesson.boxes.all_beads(),
            "game_with_you": shown_round(lesson.own),
            "background": lesson.background and shown_round(lesson.background),
        }


def shown_round(game: Round) -> dict[str, Any]:
    turns = game.turns
    return {
        "position": frame(game.position, turns[-1][:2] if turns else None),
        "between": [picture(turns[-1].position, turns[-2][:2])] if len(turns) > 1 else [],
        "moves": [{"seat": turn.position.turn, "move": str(turn.move), "bead": _bead(turn)} for turn in turns],
        "rewards": [reward._asdict() for reward in game.rewards],
    }


def _bead(turn: Turn) -> dict[str, Any] | None:
    """One box serves all the positions, and one colour all the moves, that are alike but for a symmetry."""
    position, move, draw = turn
    if draw is None:
        return None
    box = boxes_of(position.game)[draw.box]
    same = str(box.moves[draw.colour]) == str(move) and picture(box.position)["cells"] == picture(position)["cells"]
    return draw._asdict() | {"mirrored": not same}


@router.post("", status_code=201)
def open_lesson(site: SiteDep, visitor: VisitorDep, body: Choices | None = None) -> dict[str, Any]:
    """Get a new set of boxes."""
    plan = Plan(**body.model_dump()) if body else Plan()
    return _state(site.classroom.open(visitor, dataclasses.replace(plan, name=visitor.name or plan.name)), visitor)


@router.get("")
def lessons(site: SiteDep, visitor: VisitorDep) -> dict[str, Any]:
    """Your lessons with their curves. The teacher sees everyone's."""
    return {"lessons": [_summary(opened, visitor) for opened in site.classroom.seen_by(visitor)]}


@router.websocket("/events")
async def class_events(socket: WebSocket, site: SiteDep, visitor: VisitorDep) -> None:
    await socket.accept()
    await site.classroom.feed.stream(socket, lambda: lessons(site, visitor), _CLASS_SECONDS)


@router.get("/{lesson}")
def one_lesson(lesson: str, site: SiteDep, visitor: VisitorDep) -> dict[str, Any]:
    return _state(site.classroom.find(lesson, visitor), visitor)


@router.get("/{lesson}/boxes")
def boxes(lesson: str, site: SiteDep, visitor: VisitorDep) -> dict[str, Any]:
    """Each box's position and moves, in the order of a lesson's `beads`."""
    return labels(site.classroom.find(lesson, visitor).lesson.boxes.game)


@functools.cache
def labels(game: Game) -> dict[str, Any]:
    return {
        "boxes": [
            {
                "seat": position.turn,
                "text": str(position),
                "cells": picture(position)["cells"],
                "moves": [{"move": str(move), "path": motion(position, move)["path"]} for move in moves],
            }
            for position, moves, _ in boxes_of(game)
        ]
    }


@router.websocket("/{lesson}/events")
async def events(socket: WebSocket, lesson: str, site: SiteDep, visitor: VisitorDep) -> None:
    if opened := await admitted(socket, lambda: site.classroom.find(lesson, visitor)):
        await opened.feed.stream(socket, lambda: one_lesson(lesson, site, visitor), _OWN_SECONDS)


def _changed(lesson: str, site: SiteDep, visitor: VisitorDep, change: Callable[[Lesson], None]) -> dict[str, Any]:
    opened = site.classroom.find(lesson, visitor)
    with site.classroom.changing(opened) as found:
        change(found)
    return _state(opened, visitor)


@router.patch("/{lesson}")
def change(lesson: str, body: Choices, site: SiteDep, visitor: VisitorDep) -> dict[str, Any]:
    """Choose other teachers or another name. Another game, rule or seat resets the boxes."""
    given = body.model_dump(exclude_unset=True)
    return _changed(lesson, site, visitor, lambda found: found.change(dataclasses.replace(found.plan, **given)))


@router.post("/{lesson}/moves")
def move(lesson: str, body: NumberedMove, site: SiteDep, visitor: VisitorDep) -> dict[str, Any]:
    """Make your move. The boxes answer at once."""

    def make(found: Lesson) -> None:
        if body.ply not in (None, len(found.own.turns)):
            raise moved_on()
        found.move(body.move)

    return _changed(lesson, site, visitor, make)


@router.post("/{lesson}/next")
def next_game(lesson: str, site: SiteDep, visitor: VisitorDep) -> dict[str, Any]:
    """Start your next game."""
    return _changed(lesson, site, visitor, Lesson.deal)


@router.post("/{lesson}/step")
def step(lesson: str, site: SiteDep, visitor: VisitorDep) -> dict[str, Any]:
    """Make one move of the background game."""
    return _changed(lesson, site, visitor, Lesson.step)


@router.post("/{lesson}/pace")
def pace(lesson: str, body: Pace, site: SiteDep, visitor: VisitorDep) -> dict[str, Any]:
    """Set the background games a second. 0 pauses them."""
    return _changed(lesson, site, visitor, lambda found: found.set_pace(body.pace))


@router.post("/{lesson}/reset")
def reset(lesson: str, site: SiteDep, visitor: VisitorDep) -> dict[str, Any]:
    """Put one bead of each colour in every box, and start counting again."""
    return _changed(lesson, site, visitor, Lesson.reset)


@router.delete("/{lesson}", dependencies=TEACHER_ONLY)
def delete(lesson: str, site: SiteDep, visitor: VisitorDep) -> dict[str, Any]:
    site.classroom.delete(site.classroom.find(lesson, visitor))
    return {"deleted": lesson}
