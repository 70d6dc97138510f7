"""Lets a person's opponent answer at once, while its kernels are compiled."""

import contextvars
import logging
import threading
import time

from sparring.catalog.adopted import adopted_at
from sparring.catalog.levels import ADAPTIVE, LEVELS
from sparring.core.agent import Agent, optionally
from sparring.core.position import Game, Move, Position
from sparring.games.registry import is_built_in
from sparring.jit import kernels
from sparring.util import stopping, threads
from sparring.util.errors import UnsolvedError
from sparring.util.language import tr

_OPPONENTS = ("best", ADAPTIVE, *LEVELS[1:])
_LONGEST_WAIT = 2.0  # In seconds, for preparations other than compiling, such as building tablebases.
_GLANCE_SECONDS = 0.005
_one_at_a_time = threading.Lock()  # Plain Python takes its time from the compiler, which needs the GIL too.


def answering_at_once(agent: Agent, name: str, game: Game) -> Agent:
    """The agent for a person's game. One that was named with settings, or trained here, keeps to its full search."""
    usual = name.strip().lower() in _OPPONENTS and is_built_in(game) and adopted_at(game) is None
    return WarmingUp(agent) if usual else agent


class WarmingUp:
    """Prepares an agent in the background. Until that is done, a copy of it plays with its kernels uncompiled.

    The copy has the same limits, and so searches far less. If the kernels are in the cache, it never moves.
    """

    def __init__(self, agent: Agent) -> None:
        self._agent = agent
        self._copy: Agent | None = None
        self._ready, self._in_charge = threading.Event(), False
        self._began: float | None = None
        self._seed, self._moves = 0, list[tuple[Position, Move]]()

    def prepare(self) -> None:
        if self._began is None:
            self._began = time.monotonic()
            threads.start_compiling(self._prepare)

    def _prepare(self) -> None:
        stopping.signal.set(None)
        try:
            optionally(self._agent, "prepare")
            optionally(self._agent, "release")
        except Exception:
            logging.getLogger("sparring").debug("The agent's first move will report this.", exc_info=True)
        finally:
            self._ready.set()

    def reset(self, seed: int) -> None:
        self._seed, self._moves = seed, []
        self._tell("reset", seed)
        self.prepare()

    def observe(self, position: Position, move: Move) -> None:
        if not self._in_charge:
            self._moves.append((position, move))
        self._tell("observe", position, move)

    def release(self) -> None:
        self._tell("release")

    def _tell(self, method: str, *args: object) -> None:
        if self._in_charge:
            optionally(self._agent, method, *args)
        elif self._copy:
            with kernels.uncompiled():
                optionally(self._copy, method, *args)

    def explain(self, position: Position, move: Move) -> object:
        if self._in_charge:
            return optionally(self._agent, "explain", position, move)
        return tr("a quick move, while the full search is compiled")

    def choose(self, position: Position) -> Move | str:
        if not self._in_charge:
            self.prepare()
            while not self._ready.wait(_GLANCE_SECONDS):
                stopping.check()
                if move := contextvars.copy_context().run(self._quick_move, position):
                    return move
            self._catch_up(self._agent)
            self._in_charge, self._copy = True, None
        return self._agent.choose(position)

    def _quick_move(self, position: Position) -> Move | str | None:
        """None if it is better to wait. The search is broken off as soon as the agent itself is ready."""
        slow = self._copy or kernels.missed_the_cache() or time.monotonic() > (self._began or 0) + _LONGEST_WAIT
        if not (slow and _one_at_a_time.acquire(blocking=False)):
            return None
        stopping.signal.set(self._ready)
        try:
            with kernels.uncompiled():
                if self._copy is None:
                    self._copy = optionally(self._agent, "spawn")
                    self._catch_up(self._copy)
                return self._copy.choose(position)
        except (stopping.Stopped, UnsolvedError):
            return None
        finally:
            _one_at_a_time.release()

    def _catch_up(self, agent: Agent) -> None:
        optionally(agent, "reset", self._seed)
        for position, move in self._moves:
            optionally(agent, "observe", position, move)
