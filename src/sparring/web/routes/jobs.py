"""Training runs and matches."""

from typing import Annotated, Any

from fastapi import APIRouter, WebSocket
from fastapi.responses import FileResponse
from pydantic import Field

from sparring.catalog.learners import suitable
from sparring.catalog.lineup import check_seats
from sparring.core.position import Game
from sparring.core.rules import has_winners
from sparring.formats.agent_file import SUFFIX
from sparring.learn.metrics import WINDOW
from sparring.util.errors import SettingError, unknown
from sparring.util.language import tr
from sparring.util.user_code import is_python_file
from sparring.web import limits
from sparring.web.jobs import MATCH, TRAINING, Job
from sparring.web.routes.common import TEACHER_ONLY, Body, Name, Short, SiteDep
from sparring.web.site import Site

router = APIRouter()
Seconds = Annotated[float, Field(gt=0, le=limits.JOB_SECONDS)]
Agents = Annotated[list[Short], Field(max_length=limits.SEATS)]
_UPDATE_SECONDS = 0.25
_RANDOM_MOVES = 2  # Without them, agents that use no chance would play the same game again and again.


class NewRun(Body):
    game: Short
    name: Name = ""
    learner: Short | None = None
    seconds: Seconds = 60
    against: Agents = []
    settings: Annotated[dict[Short, Short | bool | int | float], Field(max_length=limits.SETTINGS)] = {}
    adopt: bool = False


class NewMatch(Body):
    game: Short
    agents: Agents
    games: Annotated[int, Field(ge=1, le=limits.MATCH_GAMES)] = 100


class More(Body):
    seconds: Seconds | None = None


class Naming(Body):
    name: Name


def _shown(site: Site, job: Job) -> dict[str, Any]:
    """The runs that it plays go by their present names, or if they are gone by those that they had."""
    runs = {agent: run | {"deleted": True} for agent, run in job.facts["runs"].items()}
    runs |= site.jobs.identities(job.agents)
    return {"id": job.id, **job.facts, "runs": runs, "games_averaged": WINDOW}


def _for_worker(site: Site, agents: list[str], game: Game) -> list[str]:
    for agent in agents:
        site.check_agent(agent, game)
    return [site.for_worker(agent, game) for agent in agents]


def _listed(site: Site) -> dict[str, Any]:
    shown = (_shown(site, job) for job in site.jobs.all())
    return {"jobs": [{key: value for key, value in job.items() if key != "curve"} for job in shown]}


@router.get("/games/{game}/learners")
def learners(game: Short, site: SiteDep) -> dict[str, Any]:
    """The learners that suit a game, its default first."""
    return {"learners": suitable(site.games.find(game))}


@router.post("/trainings", status_code=201, dependencies=TEACHER_ONLY)
def train(body: NewRun, site: SiteDep) -> dict[str, Any]:
    """Start a training run."""
    game = site.games.find(body.game)
    if body.learner and is_python_file(body.learner):  # A request must not choose a file for the server to run.
        raise unknown("learner", body.learner, suitable(game))
    asked = body.model_dump(include={"learner", "seconds", "against", "settings", "adopt"})
    facts: dict[str, Any] = asked | {
        "game": site.games.name_of(game),
        "spent": 0.0,
        "curve": [],
        "adopted": False,
        "adoption": None,
    }
    facts |= {"name": site.jobs.unused_name(body.name), "runs": site.jobs.identities(body.against)}
    order = asked | {"against": _for_worker(site, body.against, game)}
    return _shown(site, site.jobs.start(TRAINING, game, facts, order))


@router.post("/matches", status_code=201, dependencies=TEACHER_ONLY)
def match(body: NewMatch, site: SiteDep) -> dict[str, Any]:
    """Start a match. The agents take turns in the seats where those are alike."""
    game = site.games.find(body.game)
    check_seats(game, len(body.agents))
    facts = {"game": site.games.name_of(game), "agents": body.agents, "total": body.games, "results": None}
    facts["runs"] = site.jobs.identities(body.agents)
    opening = _RANDOM_MOVES if has_winners(game.rules) and not game.rules.small else 0
    order = {"agents": _for_worker(site, body.agents, game), "games": body.games, "random_moves": opening}
    return _shown(site, site.jobs.start(MATCH, game, facts, order | {"seconds": limits.JOB_SECONDS}))


@router.get("/jobs")
def jobs(site: SiteDep) -> dict[str, Any]:
    """All runs and matches, the latest first, without their curves."""
    return _listed(site)


@router.websocket("/jobs/events")
async def all_events(socket: WebSocket, site: SiteDep) -> None:
    await socket.accept()
    await site.jobs.feed.stream(socket, lambda: _listed(site), _UPDATE_SECONDS)


@router.get("/jobs/{job}")
def one_job(job: str, site: SiteDep) -> dict[str, Any]:
    return _shown(site, site.jobs.find(job))


@router.patch("/jobs/{job}", dependencies=TEACHER_ONLY)
def rename(job: str, body: Naming, site: SiteDep) -> dict[str, Any]:
    """Give a run another name."""
    if not body.name:
        raise SettingError(tr("A run needs a name. Type one."))
    site.jobs.rename(site.jobs.find(job, TRAINING), body.name)
    return one_job(job, site)


@router.websocket("/jobs/{job}/events")
async def events(socket: WebSocket, job: str, site: SiteDep) -> None:
    await socket.accept()
    await site.jobs.feed.stream(socket, lambda: one_job(job, site), _UPDATE_SECONDS)


@router.post("/jobs/{job}/pause", dependencies=TEACHER_ONLY)
def pause(job: str, site: SiteDep) -> dict[str, Any]:
    """Pause a run once it has saved, or end a match with the games so far."""
    site.jobs.pause(site.jobs.find(job))
    return one_job(job, site)


@router.post("/jobs/{job}/resume", dependencies=TEACHER_ONLY)
def resume(job: str, site: SiteDep, body: More | None = None) -> dict[str, Any]:
    """Go on with a run, also one that is done."""
    if (run := site.jobs.find(job)).facts["kind"] != TRAINING:
        raise SettingError(tr("A match cannot go on. Start another."))
    game = site.games.recorded(run.order["game"])
    site.jobs.resume(run, body.seconds if body else None, [site.for_worker(agent, game) for agent in run.agents])
    return one_job(job, site)


@router.post("/jobs/{job}/save", dependencies=TEACHER_ONLY)
def save(job: str, body: Naming, site: SiteDep) -> dict[str, Any]:
    """Keep a copy of a run's agent as it is now."""
    site.agents.save(site.jobs.find(job, TRAINING).saved_file(), body.name)
    return {"name": body.name}


@router.get("/jobs/{job}/file", response_class=FileResponse)
def download(job: str, site: SiteDep) -> FileResponse:
    """A run's agent as it is now."""
    found = site.jobs.find(job, TRAINING)
    name = f"{found.facts['game'].partition(':')[0]}-{found.facts['learner']}{SUFFIX}"
    return FileResponse(found.saved_file(), filename=name)


@router.delete("/jobs/{job}", dependencies=TEACHER_ONLY)
def delete(job: str, site: SiteDep) -> dict[str, Any]:
    """Unfinished games and runs that play its agent can go on."""
    site.jobs.delete(site.jobs.find(job), site.needed_agents())
    site.tidy()
    return {"deleted": job}
