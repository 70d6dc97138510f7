"""The robot that `sparring table --robot` shows."""

from http import HTTPStatus
from typing import Any

from fastapi import APIRouter, WebSocket
from fastapi.responses import Response

from sparring.catalog.games import in_full
from sparring.devices.robot import Robot
from sparring.table.hosted import OutOfTurn
from sparring.table.stored_boxes import StoredBoxes
from sparring.util.language import tr
from sparring.web import limits
from sparring.web.frames import frame
from sparring.web.routes.common import TEACHER_ONLY, Body, Short, SiteDep, admitted
from sparring.web.routes.lessons import OwnMove, Pace, labels, shown_round
from sparring.web.site import Site

router = APIRouter(prefix="/robot")


class Touch(Body):
    control: Short


def _robot(site: Site) -> Robot:
    if site.robot is None:
        raise limits.Refusal(HTTPStatus.NOT_FOUND, tr("There is no robot here. Start one with sparring table --robot."))
    return site.robot


def _boxes(site: Site) -> StoredBoxes:
    if (boxes := _robot(site).boxes) is None:
        raise limits.not_found()
    return boxes


@router.get("")
def state(site: SiteDep) -> dict[str, Any]:
    robot = _robot(site)
    shown, sitting = robot.shown() | {"game": in_full(robot.game), "position": None}, robot.sitting
    if sitting:
        last = sitting.steps[-1:]
        position = last[0].position.play(last[0].move) if last else sitting.start
        shown |= {"position": frame(position, last[0][:2] if last else None), "over": sitting.scores is not None}
    if boxes := robot.boxes:
        with (lesson := boxes.lesson).lock:
            counts = {"table": boxes.count._asdict(), "background": lesson.counts["partner"]._asdict()}
            shown |= {"beads": lesson.boxes.all_beads(), "round": shown_round(boxes.round), "counts": counts}
            shown |= {"pace": lesson.pace, "curve": lesson.curve()}
    return shown


@router.websocket("/events")
async def events(socket: WebSocket, site: SiteDep) -> None:
    if await admitted(socket, lambda: _robot(site)):
        await site.robot_feed.stream(socket, lambda: state(site))


@router.get("/picture", response_class=Response)
def picture(site: SiteDep) -> Response:
    """What its camera last saw, as JPEG."""
    if (data := _robot(site).picture()) is None:
        raise limits.not_found()
    return Response(data, media_type="image/jpeg")


@router.get("/boxes")
def boxes(site: SiteDep) -> dict[str, Any]:
    return labels(_boxes(site).game)


@router.post("/touch", dependencies=TEACHER_ONLY)
def touch(body: Touch, site: SiteDep) -> dict[str, Any]:
    """Press and release one of a simulated robot's controls."""
    _robot(site).touch(body.control)
    return state(site)


@router.post("/moves", dependencies=TEACHER_ONLY)
def move(body: OwnMove, site: SiteDep) -> dict[str, Any]:
    """Make a move on a simulated robot's board, where it then has to see it."""
    robot = _robot(site)
    if not robot.sitting or (position := robot.sitting.position).turn not in robot.people:
        raise OutOfTurn(tr("It is not your turn. Wait for the other side."))
    robot.set_up(position.play(body.move))
    return state(site)


@router.post("/pace", dependencies=TEACHER_ONLY)
def pace(body: Pace, site: SiteDep) -> dict[str, Any]:
    """Set the background games a second. 0 pauses them."""
    with (lesson := _boxes(site).lesson).lock:
        lesson.set_pace(body.pace)
    return state(site)


@router.post("/reset", dependencies=TEACHER_ONLY)
def reset(site: SiteDep) -> dict[str, Any]:
    """Forget all that the boxes have learned."""
    _boxes(site).forget()
    return state(site)
