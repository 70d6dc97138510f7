"""Fits the pruning margins to an evaluation, by how far its shallow searches are from deeper ones."""

import numpy as np

from sparring.core.position import Position
from sparring.search.limits import Budget
from sparring.search.pvs import tt
from sparring.search.pvs.board import Setup
from sparring.search.pvs.pruning import USUAL_MARGINS
from sparring.search.pvs.searcher import Searcher

LARGEST_MARGIN = 2000
_PAIRS = (1, 3), (2, 5), (2, 5)  # For each margin, the two depths that are compared.
_USUAL_GAPS = np.array([17.0, 17.0, 17.0])  # Their mean distance in the evaluation that `USUAL_MARGINS` suit.
_OPEN, _WIDEST_GAP = 300, 200  # Only games that are still open count, and a blunder that is found counts no further.
_MEMORY = 200  # In positions.
_NODES = 20_000


class MarginFitter:
    def __init__(self, setup: Setup) -> None:
        self._margins, self._searcher = setup.margins, Searcher(setup, tt.new_entries(8 * _NODES))
        self._gaps = _USUAL_GAPS * setup.margins / USUAL_MARGINS

    def observe(self, position: Position) -> None:
        """Search a position to several depths, and move the setup's margins a little towards what it shows."""
        scores, budget = {}, Budget(work=_NODES)
        for depth in range(1, 1 + max(map(max, _PAIRS))):
            if not self._searcher.run(position, position.moves(), range(depth, depth + 1), budget):
                return
            scores[depth] = self._searcher.result.score
        if abs(scores[1]) < _OPEN:
            gaps = np.minimum([abs(scores[deep] - scores[shallow]) for shallow, deep in _PAIRS], _WIDEST_GAP)
            self._gaps += (gaps - self._gaps) / _MEMORY
            self._margins[:] = np.maximum(np.rint(self._gaps / _USUAL_GAPS * USUAL_MARGINS), 1)
