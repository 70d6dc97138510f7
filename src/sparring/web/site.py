"""Everything that a running server holds."""

import logging
import threading
from collections.abc import Callable, Sequence

from sparring.core import memory
from sparring.core.agent import Agent
from sparring.core.errors import SettingError
from sparring.core.language import tr
from sparring.core.position import Game
from sparring.core.settings import split_name
from sparring.devices.robot import Robot
from sparring.games.tiles.rules import Tiles
from sparring.table.history import History
from sparring.web.classroom import Classroom
from sparring.web.feeds import Feed
from sparring.web.hall import Hall
from sparring.web.jobs import RUN, Job, Jobs, Pupil
from sparring.web.judges import Judges
from sparring.web.notices import Notices
from sparring.web.shelf import Shelf
from sparring.web.stable import Stable
from sparring.web.visitors import stored_secrets

_TICK_SECONDS, _TRIMMING_SECONDS = 0.1, 5.0
_log = logging.getLogger("sparring")


class Site:
    """With `classroom` pupils may come. `address` is where other devices reach it, once that is known."""

    def __init__(self, files: Sequence[str] = (), *, classroom: bool = False, new_secrets: bool = False) -> None:
        self.shelf = Shelf(files)
        self.history = History()
        self.keys = stored_secrets(self.history, classroom=classroom, renew=new_secrets)
        self.address: str | None = None
        self.stable, self.jobs = Stable(self.shelf), Jobs(self.history)
        self.hall, self.judges = Hall(self.history, self.shelf, self.make_agent), Judges(self.make_agent)
        self.classroom, self.notices = Classroom(self.history), Notices()
        self.robot: Robot | None = None
        self.robot_feed = Feed()
        self._closing = threading.Event()
        self.tidy()
        _log.addHandler(self.notices)
        for tick in (self.hall.tick, self.classroom.tick, self.robot_feed.changed):
            threading.Thread(target=self._repeat, args=(tick, _TICK_SECONDS), daemon=True).start()
        threading.Thread(target=self._repeat, args=(memory.give_back, _TRIMMING_SECONDS), daemon=True).start()

    def _repeat(self, tick: Callable[[], None], seconds: float) -> None:
        while not self._closing.wait(seconds):
            try:
                tick()
            except Exception:
                _log.exception("Background work failed, and will be tried again.")
                self._closing.wait(10)

    def close(self) -> None:
        self._closing.set()
        _log.removeHandler(self.notices)
        self.notices.stop()
        for part in (self.hall, self.classroom, self.jobs, self.history):
            part.close()

    def needed_agents(self) -> set[str]:
        """Those that unfinished games, runs and matches play, without their settings."""
        return {split_name(agent)[0] for agent in self.history.seated_agents() | self.jobs.needed()}

    def tidy(self) -> None:
        """Remove what is left of deleted runs and agents, once nothing needs it."""
        needed = self.needed_agents()
        self.jobs.purge(needed)
        self.stable.purge(needed)

    def check_agent(self, name: str, game: Game) -> None:
        """For a new game or run. Those under way go on with an agent that has since been deleted."""
        if name.startswith(RUN):
            self._run_for(name, game, even_deleted=False)
        else:
            self.stable.check(name, game)

    def make_agent(self, name: str, game: Game) -> Agent:
        if name.startswith(RUN):
            return Pupil(self._run_for(name, game), self.shelf.vetted(game))
        return self.stable.make(name, game)

    def for_worker(self, name: str, game: Game) -> str:
        """The agent as a worker process names it."""
        if name.startswith(RUN):
            return f"{self._run_for(name, game).saved_file()}:depth=1"
        return self.stable.resolve(name, game)

    def _run_for(self, name: str, game: Game, *, even_deleted: bool = True) -> Job:
        job = self.jobs.run_of(name, even_deleted=even_deleted)
        if not suits(self.shelf.recorded(job.order["game"]), game):
            raise SettingError(tr("This run learns another game. Choose the game that it learns."))
        return job


def suits(learned: Game, played: Game) -> bool:
    """Whether an agent that is still learning can sit there. A slider can also meet the evil, or be it."""
    return learned == played or (isinstance(learned._rules, Tiles) and learned._rules.fits(played._rules))
