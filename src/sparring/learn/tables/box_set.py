"""A whole set of matchboxes for a small game of two seats, which a class can watch as it learns."""

import copy
import functools
import itertools
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from sparring.core.kernels import compiled
from sparring.core.position import Game, Move, Position
from sparring.core.randomness import Stream, below, stream
from sparring.learn.desk import LEARNER, new_desk, play_on
from sparring.learn.tables import matchbox, store
from sparring.learn.tables.labels import list_boxes
from sparring.learn.tables.learner import read_off
from sparring.learn.tables.matchbox import Boxes, Matchboxes, PlaySettings, Settings
from sparring.learn.tables.store import Store
from sparring.search.baselines import RANDOM

_MEMORY = 1 << 17
MOST_GAMES_A_CALL = 4096


class Box(NamedTuple):
    """A position, with a move for each colour of bead and the place where its count is stored."""

    position: Position
    moves: list[Move]
    slots: list[int]


class Draw(NamedTuple):
    """A bead of this colour came out of this box. If the box was `empty`, the move was a guess."""

    box: int
    colour: int
    empty: bool


class Turn(NamedTuple):
    position: Position
    move: Move
    draw: Draw | None


class Reward(NamedTuple):
    box: int
    colour: int
    beads: int


@functools.cache
def _new_set(game: Game) -> tuple[Store, list[Box], dict[int, tuple[int, int]]]:
    """A store in which every bead has its place already, the boxes, and each place's box and colour."""
    table, settings = store.new_store(_MEMORY, np.float64, None), Settings()
    kit, boxes = matchbox.new_kit(game._rules, table, settings), []
    for position, beads in list_boxes(game, Boxes(game, table, settings, PlaySettings(), None)):
        key, moves = read_off(table, kit.lens, position, False, 1)[0], position.moves()
        slots = [store.slot_for(table, kit.lens, key, moves.index(move), 1.0) for move in beads]
        boxes.append(Box(position, list(beads), slots))
    return table, boxes, {slot: (at, colour) for at, box in enumerate(boxes) for colour, slot in enumerate(box.slots)}


def boxes_of(game: Game) -> list[Box]:
    return _new_set(game)[1]


class BoxSet:
    """Each seat has boxes of its own."""

    def __init__(self, game: Game, settings: Settings, seed: int) -> None:
        self.game, self.settings, self.chance = game, settings, stream(seed)
        blank, self.boxes, self.places = _new_set(game)
        self.store = copy.deepcopy(blank)
        self.store.values[:] *= settings.beads
        self._kit = matchbox.new_kit(game._rules, self.store, settings)
        self._kernel = compiled(play_on, game._rules, Matchboxes(), purpose=f"the learner for {game}")
        self._prepared = False

    def all_beads(self) -> list[list[int]]:
        """For each box, the count of each colour."""
        counts = iter(self.store.values[list(self.places)].astype(np.int64).tolist())
        return [list(itertools.islice(counts, len(box.slots))) for box in self.boxes]

    def contents(self) -> dict[str, dict[str, int]]:
        """The beads by position and move."""
        filled = zip(self.boxes, self.all_beads(), strict=True)
        return {str(box.position): dict(zip(map(str, box.moves), beads, strict=True)) for box, beads in filled}

    def fill(self, contents: Mapping[str, Mapping[str, int]]) -> None:
        for box in self.boxes:
            beads = contents.get(str(box.position), {})
            self.store.values[box.slots] = [beads.get(str(move), self.settings.beads) for move in box.moves]

    def prepare(self) -> None:
        if not self._prepared:
            self._kernel.prepare(self._kit, new_desk(self.game._rules, [[LEARNER, LEARNER]], self.chance, 1), 0, 0)
            self._prepared = True

    def drill(self, seat: int, against_boxes: bool, games: int) -> tuple[int, int]:
        """Play whole games in compiled code, against the other seat's boxes or at random. Returns wins and draws."""
        rules, other = self.game._rules, LEARNER if against_boxes else RANDOM
        desk = new_desk(rules, [[other, LEARNER] if seat else [LEARNER, other]], self.chance, games)
        self._kernel(self._kit, desk, games * rules.max_plies, games)
        scores = 1 - desk.scores if seat and against_boxes else desk.scores
        return int((scores == 1).sum()), int((scores == 0.5).sum())


class Round:
    """One game with a set of boxes, a move at a time. Several may be under way at once."""

    def __init__(self, boxes: BoxSet) -> None:
        self.position = boxes.game.start()
        self.turns: list[Turn] = []
        self.rewards: list[Reward] = []
        self._boxes, self._kit = boxes, matchbox.new_kit(boxes.game._rules, boxes.store, boxes.settings)

    def play(self, move: Move, *, by_boxes: bool = False) -> None:
        """The last move of the game brings the rewards."""
        draw = self._note(move) if by_boxes and len(self.position.moves()) > 1 else None
        self.turns.append(Turn(self.position, move, draw))
        self.position = self.position.play(move)
        if self.position.over:
            values, slots = self._boxes.store.values, self._slots()
            before = values[slots]
            matchbox.reward(self._boxes.game._rules, self._kit, self.position._state)
            gains = zip(slots, (values[slots] - before).tolist(), strict=True)
            self.rewards = [Reward(*self._boxes.places[slot], int(gain)) for slot, gain in gains if gain]

    def draw(self) -> None:
        """Make the move of a bead from the box."""
        move, by_boxes = self.pick()
        self.play(move, by_boxes=by_boxes)

    def pick(self) -> tuple[Move, bool]:
        """The boxes' move, and whether a bead chose it."""
        moves, kit = self.position.moves(), self._kit
        if len(moves) == 1 or kit.resigned[self.position.turn]:
            return _any(moves, self._boxes.chance), False
        self._open()
        return moves[matchbox.draw(kit, len(moves), matchbox.weigh(kit, len(moves)), self._boxes.chance)], True

    def guess(self) -> None:
        self.play(_any(self.position.moves(), self._boxes.chance))

    def _open(self) -> tuple[int, list[float]]:
        return read_off(self._boxes.store, self._kit.lens, self.position, False, 0)

    def _note(self, move: Move) -> Draw:
        (key, beads), pick = self._open(), self.position.moves().index(move)
        matchbox.note(self._kit, self.position.turn, key, pick, sum(beads))
        return Draw(*self._boxes.places[int(self._kit.lens.slots[pick])], not any(beads))

    def _slots(self) -> list[int]:
        return [int(slot) for row, used in zip(self._kit.drawn, self._kit.lengths, strict=True) for slot in row[:used]]


def _any(moves: list[Move], chance: Stream) -> Move:
    return moves[below(chance, len(moves))]
