"""Drills from the tablebases. The page holds the position, whose text has all that the draw rules need."""

import random
from typing import Any, Literal

from fastapi import APIRouter

from sparring.core.proof import as_fields
from sparring.study import drills
from sparring.web.frames import frame, frames
from sparring.web.routes.analysis import Somewhere
from sparring.web.routes.common import Body, Short, SiteDep, VisitorDep

router = APIRouter(prefix="/endings")


class Drill(Body):
    game: Short
    material: Short
    goal: Literal["win", "draw"] | None = None


class Step(Somewhere):
    move: Short


def _standing(standing: drills.Standing | None) -> dict[str, object] | None:
    return standing and as_fields(standing.proof) | {"text": str(standing), "best": str(standing.best)}


@router.get("")
def materials(game: Short, site: SiteDep) -> dict[str, Any]:
    usual = drills.endings_of(site.games.find(game)).usual()
    return {"materials": [{"material": text, "name": name} for text, name in usual.items()]}


@router.post("")
def new_drill(body: Drill, site: SiteDep, visitor: VisitorDep) -> dict[str, Any]:
    drills.endings_of(game := site.games.find(body.game))
    site.games.admit(game, visitor.teacher)
    with site.judges.lent(drills.JUDGE, game) as judge:
        position, standing = drills.new_drill(judge, game, body.material, body.goal, random.Random())
    return {"frames": [frame(position)], "standing": _standing(standing)}


@router.post("/moves")
def move(body: Step, site: SiteDep, visitor: VisitorDep) -> dict[str, Any]:
    """A move that has `thrown` the win or the draw away is not made."""
    drills.endings_of((position := body.find(site)).game)
    site.games.admit(position.game, visitor.teacher)
    with site.judges.lent(drills.JUDGE, position.game) as judge:
        found = drills.answer(judge, position, body.move)
    line = [] if found.thrown else [str(one) for one in (body.move, found.reply) if one]
    return {
        "thrown": found.thrown,
        "said": found.said,
        "frames": frames(position, line),
        "standing": _standing(found.standing),
    }
