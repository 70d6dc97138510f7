"""Learns how this set's pieces and empty squares look, and weighs a picture's squares by that."""

from __future__ import division

import math
from operator import sub

from .algebra import cholesky, dot, forward, mean, median
from .layouts import EMPTY, KINDS, differing, kind_on
from .squares import PLACES, bits_of, squares_of, turned

_EXAMPLES = 12  # Where the board has fewer of a kind, earlier ones make up the number.
_NOISE, _BRIGHTNESS = 0.025, 0.05  # The least spread of any feature, and of the three colours together.
_SAME = 0.012, 0.04  # The least and the greatest spread of a square that has not been touched.
_RESTLESS = 1.5  # In logits, against a square that looks different in a steady picture and yet holds what it did.
_A_CROWD = 5  # So many squares outvote those that a move changes.
_FREEDOM, _STRANGE = 8, 6


class _Student(object):
    """A multivariate t distribution, whose long tails allow for glare and for a piece that is off its centre."""

    def __init__(self, looks):
        columns = zip(*looks)
        self._centre = [mean(column) for column in columns]
        spreads = [[value - centre for value in column] for column, centre in zip(columns, self._centre)]
        covariance = [[dot(one, other) / len(looks) for other in spreads] for one in spreads]
        for row, values in enumerate(covariance):
            values[row] = 1.1 * values[row] + _NOISE**2
            values[:3] = [value + _BRIGHTNESS**2 * (row < 3) for value in values[:3]]
        self._factor = cholesky(covariance)
        self._volume = sum(math.log(row[-1]) for row in self._factor)

    def steps(self, look):
        """From the centre, in spreads."""
        return forward(self._factor, map(sub, look, self._centre))

    def cost(self, look):
        return _cost(self.steps(look), self._volume)


def _cost(steps, volume):
    """The negative logarithm of the density, so many spreads from the centre."""
    return volume + (_FREEDOM + len(steps)) / 2 * math.log(1 + dot(steps, steps) / _FREEDOM)


class Appearance(object):
    def __init__(self):
        self._examples = [[] for _ in KINDS]  # Each is (square, look), the latest first.
        self._models, self._last, self._kinds = [], [{} for _ in KINDS], {}

    def learn(self, looks, layout):
        """Each kind must have come up by the end of the first lesson."""
        self._kinds = {square: kind_on(layout, square) for square in looks}
        for kind in KINDS:
            new = {square: look for square, look in looks.items() if self._kinds[square] == kind}
            old = [example for example in self._examples[kind] if example[0] not in new]
            self._examples[kind] = (new.items() + old)[: max(len(new), _EXAMPLES)]
            self._last[kind].update(new)
        self._models = [_Student([look for _, look in examples]) for examples in self._examples]

    def read(self, looks, relit=False):
        """A square may look as its kind does anywhere, or just as it did when it last held that kind.

        If the board is `relit`, each kind is first taken to have changed as most of its squares have.
        """
        changes = {square: map(sub, look, self._last[self._kinds[square]][square]) for square, look in looks.items()}
        drifts = [self._drift(changes, kind) if relit else None for kind in KINDS]
        unrest = median([math.sqrt(dot(change, change) / len(change)) for change in changes.values()])
        same, costs = min(max(1.5 * unrest, _SAME[0]), _SAME[1]), {}
        for square, look in looks.items():
            costs[square] = []
            for kind, model, last, drift in zip(KINDS, self._models, self._last, drifts):
                seen = map(sub, look, drift) if drift else look
                cost = model.cost(seen) + _RESTLESS * (kind == self._kinds[square] and unrest < _SAME[0])
                if square in last:
                    steps = [step / same for step in map(sub, seen, last[square])]
                    cost = min(cost, _cost(steps, len(steps) * math.log(same)))
                costs[square].append(cost)
        return Reading(costs)

    def read_by_kind(self, looks):
        """Without regard to how each square looked before."""
        return Reading({square: [model.cost(look) for model in self._models] for square, look in looks.items()})

    def is_strange(self, look):
        return all(dot(steps, steps) > _STRANGE**2 for steps in [model.steps(look) for model in self._models])

    def _drift(self, changes, kind):
        own = [change for square, change in changes.items() if self._kinds[square] == kind]
        return [median(column) for column in zip(*own)] if len(own) >= _A_CROWD else None


class Reading(object):
    """`doubts` has, for each square and kind, by how many logits the likeliest kind is likelier."""

    def __init__(self, costs):
        self.doubts = doubts = {square: [cost - min(own) for cost in own] for square, own in costs.items()}
        self._likeliest = tuple(
            bits_of(square for square in PLACES if not doubts[square][kind]) for kind in KINDS[:EMPTY]
        )

    def cost(self, layout):
        unlikely = squares_of(differing(layout, self._likeliest))
        return sum([self.doubts[square][kind_on(layout, square)] for square in unlikely])

    def against(self, layout):
        return [self.doubts[square][kind_on(layout, square)] for square in PLACES]

    def seen(self, expected, enough):
        """The layout. A square is taken to be as `expected` unless there is `enough` doubt of that."""
        kinds = {
            square: self.doubts[square].index(0) if doubt > enough else kind_on(expected, square)
            for square, doubt in zip(PLACES, self.against(expected))
        }
        return tuple(bits_of(square for square in PLACES if kinds[square] == colour) for colour in KINDS[:EMPTY])

    def from_the_other_side(self):
        return Reading({turned(square): [black, white, empty] for square, (white, black, empty) in self.doubts.items()})
