"""Programs for robots, from a lesson's boxes or a saved agent."""

from fastapi import APIRouter
from starlette.responses import Response

from sparring.core.agent import Agent
from sparring.core.position import Game
from sparring.devices.export import targets
from sparring.formats import agent_file
from sparring.web.agents import SAVED
from sparring.web.routes.common import Short, SiteDep, VisitorDep, attachment

router = APIRouter()


def _download(game: Game, robot: str, agent: Agent) -> Response:
    made = targets.export(game, robot, agent)
    if len(made.files) > 1:
        return Response(made.zipped(), media_type="application/zip", headers=attachment(f"{game.name}.zip"))
    ((name, content),) = made.files.items()
    return Response(content, media_type="text/plain", headers=attachment(name))


@router.get("/lessons/{lesson}/export/{robot}")
def export_lesson(lesson: str, robot: Short, site: SiteDep, visitor: VisitorDep) -> Response:
    """A program that starts from these boxes, as they are now."""
    found = site.classroom.find(lesson, visitor).lesson
    with found.lock:
        game, agent = found.boxes.game, found.boxes.agent()
    return _download(game, robot, agent)


@router.get("/agents/{name}/export/{robot}")
def export_agent(name: str, robot: Short, site: SiteDep) -> Response:
    """A program that starts from a saved agent."""
    game = site.games.recorded(agent_file.load(site.agents.file_of(name)).header.game)
    return _download(game, robot, site.make_agent(SAVED + name, game))
