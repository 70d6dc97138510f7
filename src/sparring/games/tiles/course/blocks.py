"""The 2584 course's statistics, for each block of games."""

import threading
from collections import Counter
from collections.abc import Callable, Sequence

from sparring.util.settings import require


class Blocks:
    """Any thread may add games. `ops` counts slides and drops a second."""

    def __init__(self, size: int, show: Callable[[str], None]) -> None:
        require("--block", size, 1, 10**15)
        self._size, self._show, self._lock = size, show, threading.Lock()
        self._games = self._slides = 0
        self._since = self._seconds = self._rate = 0.0
        self._begin()

    def _begin(self) -> None:
        self._total = self._most = 0.0
        self._tiles = Counter[int]()

    def add(self, scores: Sequence[float], tiles: Sequence[int], slides: int, seconds: float) -> None:
        """These games have ended, with so many more slides, when the run is so many seconds old."""
        with self._lock:
            self._slides, self._seconds = self._slides + slides, max(seconds, self._seconds)
            for score, tile in zip(scores, tiles, strict=True):
                self._games, self._total, self._most = self._games + 1, self._total + score, max(self._most, score)
                self._tiles[tile] += 1
                if self._games % self._size == 0:
                    self.flush()

    def flush(self) -> None:
        """Show the games since the last block, if there are any."""
        if not (count := self._tiles.total()):
            return
        if self._slides and self._seconds > self._since:
            self._rate, self._slides, self._since = 2 * self._slides / (self._seconds - self._since), 0, self._seconds
        lines = [f"{self._games}\tavg = {self._total / count:.0f}, max = {self._most:.0f}, ops = {self._rate:.0f}"]
        left = count
        for tile, ended in sorted(self._tiles.items()):
            lines.append(f"\t{tile}\t{100 * left / count:g}%\t({100 * ended / count:g}%)")
            left -= ended
        self._begin()
        self._show("\n".join(lines) + "\n")
