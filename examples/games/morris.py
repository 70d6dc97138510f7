"""Nine Men's Morris, on points that are joined by lines. Try: sparring serve examples/games/morris.py"""

import numpy as np

from sparring import OVER, Geometry, Look, Moves, Rules, State, Symmetry

SIDE, AREA, MEN = 7, 49, 9
# The board is a 7x7 grid, numbered row by row from the top left. Three men on one of these lines are a mill.
ACROSS = ((0, 3, 6), (8, 10, 12), (16, 17, 18), (21, 22, 23), (25, 26, 27), (30, 31, 32), (36, 38, 40), (42, 45, 48))
LINES = ACROSS + tuple(tuple(cell % SIDE * SIDE + cell // SIDE for cell in line) for line in ACROSS)
POINTS = tuple(cell for line in ACROSS for cell in line)
# After the cells: the men that each seat has in hand, the seat to move, whether it must remove a man, and the moves
# since a man was placed or removed.
HAND, TURN, REMOVING, QUIET = AREA, AREA + 2, AREA + 3, AREA + 4
LONGEST_QUIET = 100


class Morris(Rules):
    """Make rows of three, and leave the other side with two men or no move.

    Each side places nine men in turn, and then moves one at a time along a line to the next point. With three men left,
    they may fly to any point.

    Three men on a line are a mill. Whoever closes one removes a man of the other side, but from a mill only if there is
    no other. Fifty moves each without a removal are a draw.
    """

    max_moves = 64
    actions = len(POINTS) ** 2  # From one point to another. To place or remove a man, the two are the same.
    history_size = 1
    feature_ranges = (3,) * AREA + (MEN + 1, MEN + 1, 2, 2, 2)

    @property
    def geometry(self) -> Geometry:
        men = Look("\u25cf", "#ffffff", "#e0b468", "W"), Look("\u25cf", "#111111", "#e0b468", "B")
        holes = tuple(cell for cell in range(AREA) if cell not in POINTS)
        return Geometry(SIDE, SIDE, (Look("", background="#e0b468"), *men), holes=holes, lines=LINES)

    @property
    def mates(self) -> State:
        """For each point, the other two on each of its two lines."""
        found = np.zeros((AREA, 2, 2), np.int64)
        for point in POINTS:
            found[point] = [[cell for cell in line if cell != point] for line in LINES if point in line]
        return found

    @property
    def next_to(self) -> list[list[int]]:
        """For each point, the places in POINTS of its neighbours, and then -1."""
        pairs = {(line[at], line[other]) for line in LINES for at, other in ((0, 1), (1, 0), (1, 2), (2, 1))}
        near = [[place for place, other in enumerate(POINTS) if (point, other) in pairs] for point in POINTS]
        return [places + [-1] * (4 - len(places)) for places in near]

    def start(self) -> State:
        return np.array([0] * AREA + [MEN, MEN, 0, 0, 0], np.int8)

    def men(self, state: State, seat: int) -> int:
        count = int(state[HAND + seat])
        for point in POINTS:
            count += int(state[point] == 1 + seat)
        return count

    def in_mill(self, state: State, point: int) -> bool:
        man, mates = state[point], self.mates[point]
        across = state[mates[0, 0]] == man and state[mates[0, 1]] == man
        return bool(across or (state[mates[1, 0]] == man and state[mates[1, 1]] == man))

    def has_lost(self, state: State) -> bool:
        """Whether the seat to move has."""
        seat = int(state[TURN])
        men = self.men(state, seat)
        if state[HAND + seat] or state[REMOVING] or men <= 3:
            return men < 3
        for origin in range(len(POINTS)):
            if state[POINTS[origin]] == 1 + seat:
                for target in self.next_to[origin]:
                    if target >= 0 and state[POINTS[target]] == 0:
                        return False
        return True

    def turn(self, state: State) -> int:
        return OVER if state[QUIET] == LONGEST_QUIET or self.has_lost(state) else int(state[TURN])

    def moves(self, state: State, out: Moves) -> int:
        seat, count, points = int(state[TURN]), 0, len(POINTS)
        if state[REMOVING]:
            return self.removals(state, out, False) or self.removals(state, out, True)
        flying = self.men(state, seat) == 3
        for origin in range(points):
            if state[HAND + seat]:
                if state[POINTS[origin]] == 0:
                    out[count] = origin * points + origin
                    count += 1
            elif state[POINTS[origin]] == 1 + seat:
                for way in range(points if flying else 4):
                    target = way if flying else self.next_to[origin][way]
                    if target >= 0 and state[POINTS[target]] == 0:
                        out[count] = origin * points + target
                        count += 1
        return count

    def removals(self, state: State, out: Moves, from_mills: bool) -> int:
        count = 0
        for place in range(len(POINTS)):
            if state[POINTS[place]] == 2 - state[TURN] and self.in_mill(state, POINTS[place]) == from_mills:
                out[count] = place * len(POINTS) + place
                count += 1
        return count

    def play(self, state: State, move: int) -> None:
        seat, origin, target = int(state[TURN]), POINTS[move // len(POINTS)], POINTS[move % len(POINTS)]
        state[origin] = 0
        if state[REMOVING]:
            state[REMOVING] = 0
        else:
            state[target] = 1 + seat
            state[HAND + seat] -= origin == target
            state[REMOVING] = self.in_mill(state, target)
        state[QUIET] = 0 if origin == target or state[REMOVING] else state[QUIET] + 1
        state[TURN] = seat if state[REMOVING] else 1 - seat

    def score(self, state: State, seat: int) -> float:
        if self.has_lost(state):
            return 0.0 if seat == state[TURN] else 1.0
        return 0.5 if state[QUIET] == LONGEST_QUIET else 0.0

    # The rest is optional: help for searches and learners, and how people see the game.

    def estimate(self, state: State, seat: int) -> float:
        return 0.5 + (self.men(state, seat) - self.men(state, 1 - seat)) / (2 * MEN)

    @property
    def symmetries(self) -> tuple[Symmetry, ...]:
        found = []
        for cells in self.geometry.symmetries():
            places = [POINTS.index(cells[point]) for point in POINTS]
            actions = tuple(origin * len(POINTS) + target for origin in places for target in places)
            found.append(Symmetry((*cells, *range(AREA, len(self.feature_ranges))), actions))
        return tuple(found)

    def write_move(self, state: State, move: int) -> str:
        """d2 places a man, d2-d3 moves one, and xd2 removes one."""
        origin, target = (self.geometry.name(POINTS[place]) for place in divmod(move, len(POINTS)))
        return f"x{target}" if state[REMOVING] else target if origin == target else f"{origin}-{target}"

    def spellings(self, state: State, move: int) -> tuple[str, ...]:
        return (self.write_move(state, move).removeprefix("x"),)

    def seat_name(self, seat: int) -> str:
        return ("White", "Black")[seat]

    def remark(self, state: State) -> str:
        if state[REMOVING]:
            return "A mill: remove a man."
        return f"In hand: White {state[HAND]}, Black {state[HAND + 1]}." if state[HAND + 1] else ""
