"""The `matchbox` learner. Each position has a box, with beads for its moves. A move is drawn by lot, and the end of the
game adds beads to the boxes that were used, or takes some away.
"""

import dataclasses
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sparring.core.agent import MoveValue, choices
from sparring.core.language import tr
from sparring.core.position import Game, Move, Position
from sparring.core.randomness import Stream, below, signed, uniform
from sparring.core.rules import Rules, State
from sparring.core.settings import build, require
from sparring.formats import agent_file
from sparring.formats.agent_file import AgentFile
from sparring.learn import settling
from sparring.learn.desk import LONGEST_TRAIL, Desk, Method
from sparring.learn.learner import Course
from sparring.learn.tables import store
from sparring.learn.tables.learner import TableLearner, read_off
from sparring.learn.tables.store import MISSING, Lens, Store, look_up, new_lens, slot_for
from sparring.search.baselines import Random
from sparring.search.limits import Limits

_ROOM_TO_LEARN = 1 << 22  # Bytes for the new boxes of games against people.


class Rule(NamedTuple):
    """The beads added to each box after a win and a draw. A loss takes one from every box, or only from the last."""

    win: int
    draw: int
    last_only: bool
    keeps: int  # The fewest beads of a colour that a loss leaves.


RULES = {"menace": Rule(3, 1, False, 1), "robot": Rule(1, 0, True, 1), "gardner": Rule(0, 0, True, 0)}


@dataclass(frozen=True)
class Settings:
    rule: Literal["menace", "robot", "gardner"] = "menace"
    beads: int = 1
    symmetric: bool = True
    shared: bool = False

    def __post_init__(self) -> None:
        require("beads", self.beads, 1, 1000)


class Kit(NamedTuple):
    store: Store
    lens: Lens
    rule: Rule
    beads: int
    shared: bool
    drawn: NDArray[np.int64]  # For each seat, the slots of the beads that it drew in this game.
    lengths: NDArray[np.int64]
    resigned: NDArray[np.bool_]  # A seat that meets an empty box gives up, and plays on at random.
    odds: NDArray[np.float64]


class Matchboxes(Method):
    def choose(self, rules: Rules, kit: Kit, desk: Desk, seat: int, count: int) -> int:
        if count == 1 or kit.resigned[seat]:
            return below(desk.chance, count)
        position = look_up(rules, kit.store, kit.lens, desk.states[0], seat, kit.shared, desk.moves, count)
        total = weigh(kit, count)
        pick = draw(kit, count, total, desk.chance)
        note(kit, seat, position, pick, total)
        return pick

    def finish(self, rules: Rules, kit: Kit, desk: Desk) -> None:
        reward(rules, kit, desk.states[0])


def weigh(kit: Kit, count: int) -> float:
    """Each move's share of the beads in the box just looked up, and their total. Mirrored moves share a colour."""
    total = 0.0
    for index in range(count):
        twins, slot = 0, kit.lens.slots[index]
        for other in range(count):
            twins += kit.lens.tags[other] == kit.lens.tags[index]
        kit.odds[index] = (float(kit.beads) if slot == MISSING else kit.store.values[slot]) / twins
        total += kit.odds[index]
    return total


def draw(kit: Kit, count: int, total: float, chance: Stream) -> int:
    spot = total * uniform(chance)
    for index in range(count):
        spot -= kit.odds[index]
        if spot < 0:
            return index
    return below(chance, count)


def note(kit: Kit, seat: int, position: int, pick: int, total: float) -> None:
    """Leave the drawn bead out, to be rewarded later."""
    kit.resigned[seat] |= total == 0
    if not kit.resigned[seat] and kit.lengths[seat] < LONGEST_TRAIL:
        kit.drawn[seat, kit.lengths[seat]] = slot_for(kit.store, kit.lens, position, pick, float(kit.beads))
        kit.lengths[seat] += 1


def reward(rules: Rules, kit: Kit, final: State) -> None:
    top, leaders, beads = -np.inf, 0, kit.store.values
    for seat in range(rules.seats):
        score = float(rules.score(final, seat))
        top, leaders = max(top, score), 1 if score > top else leaders + signed(score == top)
    for seat in range(rules.seats):
        lost, used = kit.resigned[seat] or rules.score(final, seat) < top, signed(kit.lengths[seat])
        gain = -1 if lost else kit.rule.win if leaders == 1 else kit.rule.draw
        for slot in kit.drawn[seat, max(used - 1, 0) if lost and kit.rule.last_only else 0 : used]:
            if slot != MISSING:
                beads[slot] = max(beads[slot] + gain, float(kit.rule.keeps))
        kit.lengths[seat], kit.resigned[seat] = 0, False


def new_kit(rules: Rules, table: Store, settings: Settings) -> Kit:
    drawn, lengths = np.zeros((rules.seats, LONGEST_TRAIL), np.int64), np.zeros(rules.seats, np.int64)
    scratch = drawn, lengths, np.zeros(rules.seats, np.bool_), np.zeros(rules.max_moves)
    return Kit(
        table, new_lens(rules, settings.symmetric), RULES[settings.rule], settings.beads, settings.shared, *scratch
    )


class Matchbox(TableLearner):
    def __init__(self, course: Course) -> None:
        self._own = settling.settle(Settings, "matchbox", course, ("beads", "symmetric", "shared"))
        super().__init__(course, self._own, Matchboxes(), np.float64)  # It counts exactly to 2**53.

    def _kit(self) -> Kit:
        return new_kit(self._course.game._rules, self.store, self._own)

    def _tune(self, kit: Kit, progress: float) -> None:
        """The rules have no schedule."""

    def agent(self) -> "Boxes":
        return Boxes(self._course.game, self.store, self._own, PlaySettings(), None)


@dataclass(frozen=True)
class PlaySettings(Limits):
    """`lots` draws a bead, as in training, rather than playing the commonest. `learn` is for games against people."""

    lots: bool | None = None
    learn: bool = True


class Boxes(Random):
    """Plays by the beads. Against people it draws them by lot, learns, and saves to its file."""

    def __init__(
        self, game: Game, table: Store, settings: Settings, play: PlaySettings, file: AgentFile | None
    ) -> None:
        super().__init__()
        self._game, self._settings, self._play = game, settings, play
        self._kit, self._lots = new_kit(game._rules, table, settings), bool(play.lots)
        self._path = file and file.path

    def spawn(self) -> "Boxes":
        return Boxes(self._game, self._kit.store, self._settings, self._play, None)

    def choose(self, position: Position) -> Move:
        moves, kit = choices(position, self._game), self._kit
        beads = self.beads(position)
        if self._lots:
            return moves[draw(kit, len(moves), weigh(kit, len(moves)), self._stream)]
        commonest = [move for move, count in zip(moves, beads, strict=True) if count == max(beads)]
        return commonest[below(self._stream, len(commonest))]

    def analyse(self, position: Position) -> list[MoveValue]:
        """Each move's chance of being drawn, which is all that a box knows."""
        moves = choices(position, self._game)
        self.beads(position)
        total = weigh(self._kit, len(moves)) or 1
        return sorted(
            (MoveValue(move, float(odds / total)) for move, odds in zip(moves, self._kit.odds, strict=False)),
            key=lambda one: -one.value,
        )

    def beads(self, position: Position) -> list[float]:
        return self._open(position)[1]

    def box(self, position: Position) -> tuple[int, dict[Move, int]]:
        """The box's key, and the beads of each colour in it, named after the first move of that colour."""
        key, beads = self._open(position)
        colours: dict[int, tuple[Move, int]] = {}
        for tag, move, count in zip(self._kit.lens.tags.tolist(), position.moves(), beads, strict=False):
            colours.setdefault(tag, (move, int(count)))
        return key, dict(colours.values())

    def _open(self, position: Position) -> tuple[int, list[float]]:
        return read_off(self._kit.store, self._kit.lens, position, self._settings.shared, self._settings.beads)

    def _meet_person(self) -> None:
        self._lots = self._play.learn if self._play.lots is None else self._play.lots

    def _learn_from(self, start: Position, moves: Sequence[Move], seat: int) -> str | None:
        """Reward the beads of a finished game. The file is read afresh, since another seat may have changed it."""
        if not (self._path and self._play.learn):
            return None
        file = agent_file.load(self._path)
        header, size = file.header, sum(array.nbytes for array in file.arrays.values())
        table = store.new_store(2 * size + _ROOM_TO_LEARN, np.float64, file)
        del file  # Windows cannot replace a file while it is mapped.
        self._kit = kit = new_kit(self._game._rules, table, self._settings)
        position, changes = start, []
        for move in moves:
            if position.turn == seat and len(legal := position.moves()) > 1:
                key, beads = self._open(position)
                note(kit, seat, key, legal.index(move), sum(beads))
                changes.append((position, legal.index(move), beads[legal.index(move)]))
            position = position.play(move)
        reward(self._game._rules, kit, position._state)
        totals = {"games": header.games + 1, "moves": header.moves + len(changes)}
        agent_file.save(self._path, dataclasses.replace(header, **totals), store.to_arrays(table))  # type: ignore[arg-type]
        said = [
            tr(
                "In box {box}, the beads for move {move} went from {old:.0f} to {new:.0f}.",
                box=at._without_history(),
                move=at.moves()[pick],
                old=old,
                new=new,
            )
            for at, pick, old in changes
            if (new := self.beads(at)[pick]) != old
        ]
        return "\n".join([tr("{path} learned from the game.", path=self._path), *(said or [tr("No beads changed.")])])


def agent_from(file: AgentFile, game: Game, given: Mapping[str, object]) -> Boxes:
    table = Store(*(np.array(array) for array in store.stored(file, np.float64)))
    return Boxes(game, table, settling.stored(Settings, file), build(PlaySettings, "agent", given), file)
