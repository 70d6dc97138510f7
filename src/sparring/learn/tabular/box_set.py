"""A whole set of matchboxes for a small game of two seats, which a class can watch as it learns."""

import copy
import functools
import itertools
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from sparring.core.position import Game, Move, Position
from sparring.core.random import Stream, below, stream
from sparring.jit.kernels import compiled
from sparring.learn.self_play import LEARNER, new_rollout, play_on
from sparring.learn.tabular import matchbox, store
from sparring.learn.tabular.labels import list_boxes
from sparring.learn.tabular.learner import read
from sparring.learn.tabular.matchbox import Boxes, Matchboxes, PlaySettings, Settings
from sparring.learn.tabular.store import Store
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
    entries, settings = store.new_store(_MEMORY, np.float64, None), Settings()
    model, boxes = matchbox.new_model(game.rules, entries, settings), []
    for position, beads in list_boxes(game, Boxes(game, entries, settings, PlaySettings(), None)):
        key, moves = read(entries, model.query, position, False, 1)[0], position.moves()
        slots = [store.slot_for(entries, model.query, key, moves.index(move), 1.0) for move in beads]
        boxes.append(Box(position, list(beads), slots))
    return entries, boxes, {slot: (at, colour) for at, box in enumerate(boxes) for colour, slot in enumerate(box.slots)}


def boxes_of(game: Game) -> list[Box]:
    return _new_set(game)[1]


class BoxSet:
    """Each seat has boxes of its own."""

    def __init__(self, game: Game, settings: Settings, seed: int) -> None:
        self.game, self.settings, self.rng = game, settings, stream(seed)
        blank, self.boxes, self.places = _new_set(game)
        self.store = copy.deepcopy(blank)
        self.store.values[:] *= settings.beads
        self._model = matchbox.new_model(game.rules, self.store, settings)
        self._kernel = compiled(play_on, game.rules, Matchboxes(), purpose=f"the learner for {game}")
        self._example = new_rollout(game.rules, [[LEARNER, LEARNER]], self.rng, 1)  # Gives the kernel its types.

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

    def agent(self) -> Boxes:
        """With a copy of the beads as they are now."""
        return Boxes(self.game, copy.deepcopy(self.store), self.settings, PlaySettings(), None)

    def prepare(self) -> None:
        self._kernel.prepare(self._model, self._example, 0, 0)

    def train(self, seat: int, against_boxes: bool, games: int) -> tuple[int, int]:
        """Play whole games in compiled code, against the other seat's boxes or at random. Returns wins and draws."""
        rules, other = self.game.rules, LEARNER if against_boxes else RANDOM
        rollout = new_rollout(rules, [[other, LEARNER] if seat else [LEARNER, other]], self.rng, games)
        self._kernel(self._model, rollout, games * rules.max_plies, games)
        scores = 1 - rollout.scores if seat and against_boxes else rollout.scores
        return int((scores == 1).sum()), int((scores == 0.5).sum())


class Round:
    """One game with a set of boxes, a move at a time. Several may be under way at once."""

    def __init__(self, boxes: BoxSet) -> None:
        self.position = boxes.game.start()
        self.turns: list[Turn] = []
        self.rewards: list[Reward] = []
        self._boxes, self._model = boxes, matchbox.new_model(boxes.game.rules, boxes.store, boxes.settings)

    def play(self, move: Move, *, by_boxes: bool = False) -> None:
        """The last move of the game brings the rewards."""
        draw = self._record_draw(move) if by_boxes and len(self.position.moves()) > 1 else None
        self.turns.append(Turn(self.position, move, draw))
        self.position = self.position.play(move)
        if self.position.over:
            values, slots = self._boxes.store.values, self._slots()
            before = values[slots]
            matchbox.reward(self._boxes.game.rules, self._model, self.position._state)
            gains = zip(slots, (values[slots] - before).tolist(), strict=True)
            self.rewards = [Reward(*self._boxes.places[slot], int(gain)) for slot, gain in gains if gain]

    def draw(self) -> None:
        """Make the move of a bead from the box."""
        move, by_boxes = self.pick()
        self.play(move, by_boxes=by_boxes)

    def pick(self) -> tuple[Move, bool]:
        """The boxes' move, and whether a bead chose it."""
        moves, model = self.position.moves(), self._model
        if len(moves) == 1 or model.resigned[self.position.turn]:
            return _any(moves, self._boxes.rng), False
        self._open()
        return moves[matchbox.draw(model, len(moves), matchbox.fill_odds(model, len(moves)), self._boxes.rng)], True

    def guess(self) -> None:
        self.play(_any(self.position.moves(), self._boxes.rng))

    def _open(self) -> tuple[int, list[float]]:
        return read(self._boxes.store, self._model.query, self.position, False, 0)

    def _record_draw(self, move: Move) -> Draw:
        (key, beads), pick = self._open(), self.position.moves().index(move)
        matchbox.record_draw(self._model, self.position.turn, key, pick, sum(beads))
        return Draw(*self._boxes.places[int(self._model.query.slots[pick])], not any(beads))

    def _slots(self) -> list[int]:
        drawn = zip(self._model.drawn, self._model.lengths, strict=True)
        return [int(slot) for row, used in drawn for slot in row[:used]]


def _any(moves: list[Move], rng: Stream) -> Move:
    return moves[below(rng, len(moves))]
