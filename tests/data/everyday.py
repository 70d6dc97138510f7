"""Each method takes a row of eight numbers from 0 to 4, and must give the same result compiled as plain."""

import collections
import functools
from collections import deque, namedtuple
from typing import Optional

import numpy as np
from sparring.jit.constant import Constant

Step = namedtuple("Step", "down right")
LIMIT = 3
VALUES = {0: 10, 1: -20, 3: 30}
STEPS = {0: (0, 1), 1: (1, 0), 2: (1, 1), 3: (-1, 1), 4: (0, 0)}
NAMED = {"up": Step(-1, 0), "down": Step(1, 0)}
AT = {(0, 1): 0.5, (1, 2): 1.5, (4, 4): 2.5}
JOINED = {0: [1, 2], 1: [], 2: [0, 3, 4], 4: [7]}
NESTED = {0: {1: (2, 3)}, 1: {1: (4, 5), 2: (6, 7)}, 2: {}, 3: {0: (8, 9)}, 4: {4: (1, 1)}}
MAYBE = {0: None, 1: (1, 2), 2: None, 3: (3, 4), 4: (0, 0)}
SETTINGS = {"cell": 2, "weight": 0.25, "steps": [(0, 1), (1, 0)]}
BITS = {1 << 63: 1, 1: 2, 4: 3}
CORNERS = {40, 3, 8, 0, 17}
PAIRS = frozenset({(0, 1), (2, 2), (4, 0)})
LINES = [{0, 1}, {1, 2, 3}, {4}]
RAGGED = ((1, 2), (0, 2, 3), (4,), (), (5, 6))
TRIPLES = [(0, 1, 2), (3, 4, 5), (5, 6, 7)]


def first_pair(row) -> Optional[tuple[int, int]]:
    for at in range(len(row) - 1):
        if row[at] == row[at + 1]:
            return at, row[at]


def places(row, value):
    found = [at for at in range(len(row)) if row[at] == value]
    return found if found else None


def odd_places(row):
    return (at for at in range(len(row)) if row[at] % 2)


def twice_over(row):
    for _ in range(2):
        yield from odd_places(row)


def collect(row, into):
    for value in row:
        into.append(value + 0)


class Everyday(Constant):
    bounds_checks = True
    SIGNS = {0: 1, 1: -1}

    @property
    def squares(self):
        return {number: number * number for number in range(5)}

    def __twice(self, number):
        return 2 * number

    def generators(self, row):
        least = row[0]
        return (
            any(a == b + least for a in row if a for b in row[2:] if b != a),
            all(at + value < 9 for at, value in enumerate(row)),
            sum(a * b for a, b in zip(row, row[1:])),
            sum((value / 2 for value in row), 10),
            sum((value > 1 for value in row), start=least),
            any(all(value > floor for value in row[:3]) for floor in range(LIMIT)),
            sum(self.__twice(least) for least in range(least)),
            len([value for value in row if value]),
        )

    def generators_stop_early(self, row):
        return any(row[at] >= 0 for at in range(99)), all(row[at] < 0 for at in range(99))

    def least_and_most(self, row):
        return (
            min(value - at for at, value in enumerate(row)),
            max((value for value in row if value > 3), default=-1),
            max(((value, -at) for at, value in enumerate(row))),
            min((at for at in range(8) if row[at] == 0), default=None),
            max(range(8), key=lambda at: row[at]),
            min(places(row, row[0]), key=abs),
            functools.reduce(lambda one, other: one ^ other, row),
        )

    def generators_elsewhere(self, row):
        def high(at):
            return row[at] > LIMIT - 1

        some = list(at for at in range(8) if high(at))
        some.extend(value + 0 for value in row[:2])
        a, b = (value + 1 for value in row[:2])
        later = (value for value in row if value > a)
        return some, sorted(-value for value in row), a, b, sum(high(at) for at in range(8)), sum(later)

    def functions_that_yield(self, row):
        return list(twice_over(row)), any(at > 5 for at in odd_places(row))

    def builtins(self, row):
        few = [value for value in row if value > 3]
        back = [at * value for at, value in enumerate(reversed(row), start=1)]
        return any(row[:2]), all(few), not few, back, list(reversed(range(1, row[0] + 3, 2))), row.tolist()

    def comparisons_of_arrays(self, row):
        board = row.reshape(2, 4)
        found = (board == 2).any(), (board[:, 0] == row[0]).all(), np.all(row[[1, 2]] != 0), np.any(row[:0] == 1)
        shapes = row.reshape(-1, 2)[1, 1], row[2:].reshape((3, 1, 2))[2, 0, 1], np.flatnonzero(board.T != 2).tolist()
        kept = [at for at in range(200) if row[at % 8] != 1]
        return found, shapes, kept, np.count_nonzero(board != 1), (board[0] == board[1]).sum()

    def optional_tuples(self, row):
        pair = first_pair(row)
        total = (pair is None) + 2 * (not pair) + 4 * (pair == (0, 1)) + 8 * (pair != None) + 16 * bool(pair)
        if pair and pair[1] > 1:
            total += row.reshape(8, 1)[pair[0], 0]
        if pair is None:
            return total, -1
        at, value = pair
        return total + sum(pair) + first_pair(row)[0], divmod(at, 2)[0] + value

    def optional_others(self, row):
        best = None
        for at in places(row, 2) or [0]:
            if best is None or row[at - 1] > row[best[0] - 1]:
                best = (at, 1)
        found = places(row, 4)
        if (pair := first_pair(row)) and pair[0] > 2:
            return pair[0]
        copy, first = row.copy(), next((at for at in range(8) if row[at] == row[7]), None)
        copy[first] = row[first] + 1
        return copy.sum() + (len(found) if found else best[0])

    def deques(self, row):
        from collections import deque as Queue

        one, other, taken = deque(), collections.deque(row[:3]), []
        for value in row:
            if value % 2:
                one.appendleft((value, 1))
            else:
                one.append((value, 2))
        paths = Queue([[0]])
        while len(paths[0]) < 4:
            path = paths.popleft()
            paths.extend([path + [1], path + [2]])
        while one:
            taken.append(one.popleft() if len(one) % 3 else one.pop())
        other.append(row[7])
        return taken, other[0], other[-1], len(other), 4 in other, paths[row[0]], not one

    def sets_keep_pythons_order(self, row):
        numbers, pairs = set(), {(row[0], -1)}
        for step in range(20 * row[1]):
            number = (step * 37 + row[2] * 1000) % 211 - 50
            numbers.add(number)
            pairs.add((number % 7, row[step % 8]))
            if step % 3 == row[3]:
                numbers.discard(number - 37)
        popped = [numbers.pop() for _ in range(len(numbers) // 4)]
        numbers.update(value * 64 for value in row)
        literal = {100, 8, 16, 24, 3}
        literal.remove(16)
        return list(numbers), list(pairs), popped, list(literal), (1, 2) in pairs

    def set_algebra(self, row):
        one, other = {value * 8 for value in row}, set(range(0, 10 * row[0], 4))
        total = set()
        total |= one
        total -= {0}
        made = list(one | other), list(one & other), list(other - one), list(total), list(one & CORNERS)
        return made, one <= other, one == {0, 8}, one.isdisjoint(CORNERS), bool(other), sorted(one.copy())

    def constant_sets(self, row):
        mine = set(row)
        inside = row[0] in CORNERS, (row[0], row[1]) in PAIRS, row[2] in {1, LIMIT}, first_pair(row) in PAIRS
        return inside, list(CORNERS), [a - b for a, b in PAIRS], [line <= mine for line in LINES], len(LINES[row[0] % 3])

    def constant_dicts(self, row):
        key = row[0]
        down, right = STEPS[key]
        found = VALUES.get(key), VALUES.get(key, 0), key in VALUES, AT.get((key, row[1]), 0), MAYBE[key]
        listed = list(VALUES), list(VALUES.keys()), sum(VALUES.values()), [k * a + b for k, (a, b) in STEPS.items()]
        members = self.SIGNS[key % 2], Everyday.SIGNS[1], self.squares[key]
        return down, right, found, listed, members, len(STEPS), BITS.get(key, 0)

    def nested_constants(self, row):
        key = row[0]
        named = NAMED["up" if key else "down"].down, [name for name in NAMED]
        settings = row[SETTINGS["cell"]] * SETTINGS["weight"], SETTINGS["steps"][key % 2]
        joined = [other for other in JOINED.get(key, [])], row[JOINED[2]].sum(), JOINED[0] + JOINED[4]
        lists = list(RAGGED[key]), TRIPLES[-1], (key, 1, 2) in TRIPLES, list(TRIPLES[key:])
        return named, settings, joined, NESTED[key].get(row[1], (0, 0)), lists

    def local_literals(self, row):
        steps = {0: (0, 1), 1: (1, 0), LIMIT: (2, 2)}
        lines = [[0, 1], [2, 3, 4]]
        counts = {0: 0, 1: 0}
        groups = [[9], [9]]
        for value in row:
            counts[value % 2] += 1
            groups[value % 2].append(value + 0)
        mixed = [value for value in (row[0], 1, -row[1])], (0, 0.5, 1)[row[0] % 3]
        return steps.get(row[0], (9, 9)), [sum(row[at] for at in line) for line in lines], counts[1], groups, mixed

    def a_list_that_a_helper_fills(self, row):
        values = []
        collect(row, values)
        return values

    def a_generator_feeds_a_comprehension(self, row):
        return [twice for twice in (2 * value if value else None for value in row) if twice is not None]
