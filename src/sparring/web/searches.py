"""Bounds the memory of the searches at all tables together.

A transposition table or a tree takes tens of megabytes, and a game mostly waits for its person, perhaps for ever. So
only a few agents search at once, and only the last to have moved keep what they found. The others `release` it.
"""

import threading
from collections import deque
from typing import Any

from sparring.core.agent import Agent, optionally
from sparring.core.position import Move, Position
from sparring.web import limits


class Searches:
    def __init__(self) -> None:
        self.slots = threading.Semaphore(limits.SEARCHES)
        self._latest: deque[ThrottledAgent] = deque()
        self._lock = threading.Lock()

    def note(self, moved: "ThrottledAgent") -> None:
        with self._lock:
            if moved in self._latest:
                self._latest.remove(moved)
            self._latest.append(moved)
            oldest = self._latest.popleft() if len(self._latest) > limits.SEARCHES_KEPT else None
        if oldest:
            oldest.release()


class ThrottledAgent:
    """An agent that waits its turn to search. Between its searches, another table's thread may release its memory."""

    def __init__(self, agent: Agent, searches: Searches) -> None:
        self._agent, self._searches = agent, searches
        self._searching = threading.Lock()

    def prepare(self) -> None:
        optionally(self._agent, "prepare")
        self.release()

    def reset(self, seed: int) -> None:
        optionally(self._agent, "reset", seed)

    def observe(self, position: Position, move: Move) -> None:
        optionally(self._agent, "observe", position, move)

    def explain(self, position: Position, move: Move) -> Any:
        return optionally(self._agent, "explain", position, move)

    def choose(self, position: Position) -> Move | str:
        with self._searches.slots:
            try:
                with self._searching:
                    return self._agent.choose(position)
            finally:
                self._searches.note(self)

    def release(self) -> None:
        """One that is searching again keeps its memory, and is noted again when it has moved."""
        if self._searching.acquire(blocking=False):
            try:
                optionally(self._agent, "release")
            finally:
                self._searching.release()
