"""Everything that a running server holds."""

import logging
import threading
from collections.abc import Callable, Sequence

from sparring.club.roster import Roster
from sparring.core.agent import Agent
from sparring.core.position import Game
from sparring.devices.robot import Robot
from sparring.games.registry import profile_of
from sparring.study.library.library import Library
from sparring.table.history import History
from sparring.util import memory
from sparring.util.errors import SettingError
from sparring.util.language import tr
from sparring.util.settings import split_name
from sparring.web.agents import OfferedAgents
from sparring.web.classroom import Classroom
from sparring.web.coach import Mining, Reviewer
from sparring.web.compiling import CompileStatus
from sparring.web.feeds import Feed
from sparring.web.games import OfferedGames
from sparring.web.jobs import RUN, Job, Jobs, TrainingAgent
from sparring.web.judges import Judges
from sparring.web.sessions import Sessions
from sparring.web.sign_in import Brake
from sparring.web.visitors import stored_secrets

_TICK_SECONDS, _CHORE_SECONDS = 0.1, 5.0
_log = logging.getLogger("sparring")


class Site:
    """With `classroom` pupils may come. `address` is where other devices reach it, once that is known."""

    def __init__(self, files: Sequence[str] = (), *, classroom: bool = False, new_secrets: bool = False) -> None:
        self.games = OfferedGames(files)
        self.history = History()
        self.keys = stored_secrets(self.history, classroom=classroom, renew=new_secrets)
        self.address: str | None = None
        self.agents, self.jobs = OfferedAgents(self.games), Jobs(self.history)
        self.sessions, self.judges = Sessions(self.history, self.games, self.make_agent), Judges(self.make_agent)
        self.classroom, self.compiling = Classroom(self.history), CompileStatus()
        self.roster, self.brake, self.library = Roster(self.history), Brake(), Library(self.history)
        self.reviewer, self.mining = Reviewer(self.history, self.games), Mining(self.history)
        if new_secrets:
            self.roster.sign_out(None)
        self.robot: Robot | None = None
        self.robot_feed = Feed()
        self._closing = threading.Event()
        self.tidy()
        _log.addHandler(self.compiling)
        for tick in (self.sessions.tick, self.classroom.tick, self.robot_feed.changed):
            threading.Thread(target=self._repeat, args=(tick, _TICK_SECONDS), daemon=True).start()
        for chore in (memory.trim_heap, self.reviewer.tick):
            threading.Thread(target=self._repeat, args=(chore, _CHORE_SECONDS), daemon=True).start()

    def _repeat(self, tick: Callable[[], None], seconds: float) -> None:
        while not self._closing.wait(seconds):
            try:
                tick()
            except Exception:
                if self._closing.is_set():
                    return
                _log.exception("Background work failed, and will be tried again.")
                self._closing.wait(10)

    def close(self) -> None:
        self._closing.set()
        _log.removeHandler(self.compiling)
        self.compiling.stop()
        for part in (self.sessions, self.classroom, self.jobs, self.reviewer, self.mining, self.library, self.history):
            part.close()

    def needed_agents(self) -> set[str]:
        """Those that unfinished games, runs and matches play, without their settings."""
        return {split_name(agent)[0] for agent in self.history.seated_agents() | self.jobs.needed()}

    def tidy(self) -> None:
        """Remove what is left of deleted runs and agents, once nothing needs it."""
        needed = self.needed_agents()
        self.jobs.purge(needed)
        self.agents.purge(needed)

    def check_agent(self, name: str, game: Game) -> None:
        """For a new game or run. Those under way go on with an agent that has since been deleted."""
        if name.startswith(RUN):
            self._run_for(name, game, even_deleted=False)
        else:
            self.agents.check(name, game)

    def make_agent(self, name: str, game: Game) -> Agent:
        if name.startswith(RUN):
            return TrainingAgent(self._run_for(name, game), self.games.checked(game))
        return self.agents.make(name, game)

    def for_worker(self, name: str, game: Game) -> str:
        """The agent as a worker process names it."""
        if name.startswith(RUN):
            return f"{self._run_for(name, game).saved_file()}:depth=1"
        return self.agents.resolve(name, game)

    def _run_for(self, name: str, game: Game, *, even_deleted: bool = True) -> Job:
        job = self.jobs.run_of(name, even_deleted=even_deleted)
        if not profile_of(self.games.recorded(job.order["game"])).seats_learner_in(game):
            raise SettingError(tr("This run learns another game. Choose the game that it learns."))
        return job
