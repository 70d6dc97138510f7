"""The `matchbox` learner, after Michie's MENACE. Each position has a box, with beads for its moves. A move is drawn by
lot, and the end of the game adds beads to the boxes that were used, or takes some away.
"""

import dataclasses
import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sparring.core.agent import MoveValue, best_first, choices
from sparring.core.position import Game, Move, Position
from sparring.core.random import Stream, below, signed, uniform
from sparring.core.rules import Rules, State
from sparring.formats import agent_file
from sparring.formats.agent_file import AgentFile
from sparring.learn.learner import LearnerKind, RunConfig
from sparring.learn.self_play import LONGEST_TRAJECTORY, Method, Rollout
from sparring.learn.settings import settings_for, stored_settings
from sparring.learn.sizing import size_up
from sparring.learn.tabular import store
from sparring.learn.tabular.learner import TabularLearner, read
from sparring.learn.tabular.store import MISSING, Query, Store, look_up, new_query, slot_for
from sparring.search.baselines import Random
from sparring.search.limits import Limits
from sparring.util.errors import SettingError
from sparring.util.language import tr
from sparring.util.settings import build, require

_ROOM_TO_LEARN = 1 << 22  # Bytes for the new boxes of games against people.

# In digits of the number of possible games: where matchboxes learn little, and where they learn nothing.
_LARGE, _HOPELESS = 9, 30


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


class Model(NamedTuple):
    store: Store
    query: Query
    rule: Rule
    beads: int
    shared: bool
    drawn: NDArray[np.int64]  # (seats, plies): the slots of the beads drawn in this game.
    lengths: NDArray[np.int64]
    resigned: NDArray[np.bool_]  # A seat that meets an empty box gives up, and plays on at random.
    odds: NDArray[np.float64]


class Matchboxes(Method):
    def choose(self, rules: Rules, model: Model, rollout: Rollout, seat: int, count: int) -> int:
        if count == 1 or model.resigned[seat]:
            return below(rollout.rng, count)
        position = look_up(rules, model.store, model.query, rollout.states[0], seat, model.shared, rollout.moves, count)
        total = fill_odds(model, count)
        pick = draw(model, count, total, rollout.rng)
        record_draw(model, seat, position, pick, total)
        return pick

    def finish(self, rules: Rules, model: Model, rollout: Rollout) -> None:
        reward(rules, model, rollout.states[0])


def fill_odds(model: Model, count: int) -> float:
    """Each move's share of the beads in the box just looked up, and their total. Mirrored moves share a colour."""
    total = 0.0
    for index in range(count):
        twins, slot = 0, model.query.slots[index]
        for other in range(count):
            twins += model.query.tags[other] == model.query.tags[index]
        model.odds[index] = (float(model.beads) if slot == MISSING else model.store.values[slot]) / twins
        total += model.odds[index]
    return total


def draw(model: Model, count: int, total: float, rng: Stream) -> int:
    spot = total * uniform(rng)
    for index in range(count):
        spot -= model.odds[index]
        if spot < 0:
            return index
    return below(rng, count)


def record_draw(model: Model, seat: int, position: int, pick: int, total: float) -> None:
    """Leave the drawn bead out, to be rewarded later."""
    model.resigned[seat] |= total == 0
    if not model.resigned[seat] and model.lengths[seat] < LONGEST_TRAJECTORY:
        model.drawn[seat, model.lengths[seat]] = slot_for(model.store, model.query, position, pick, float(model.beads))
        model.lengths[seat] += 1


def reward(rules: Rules, model: Model, final: State) -> None:
    top, leaders, beads = -np.inf, 0, model.store.values
    for seat in range(rules.seats):
        score = float(rules.score(final, seat))
        top, leaders = max(top, score), 1 if score > top else leaders + signed(score == top)
    for seat in range(rules.seats):
        lost, used = model.resigned[seat] or rules.score(final, seat) < top, signed(model.lengths[seat])
        gain = -1 if lost else model.rule.win if leaders == 1 else model.rule.draw
        for slot in model.drawn[seat, max(used - 1, 0) if lost and model.rule.last_only else 0 : used]:
            if slot != MISSING:
                beads[slot] = max(beads[slot] + gain, float(model.rule.keeps))
        model.lengths[seat], model.resigned[seat] = 0, False


def new_model(rules: Rules, entries: Store, settings: Settings) -> Model:
    drawn, lengths = np.zeros((rules.seats, LONGEST_TRAJECTORY), np.int64), np.zeros(rules.seats, np.int64)
    scratch = drawn, lengths, np.zeros(rules.seats, np.bool_), np.zeros(rules.max_moves)
    query = new_query(rules, settings.symmetric)
    return Model(entries, query, RULES[settings.rule], settings.beads, settings.shared, *scratch)


class Matchbox(TabularLearner[Settings]):
    def __init__(self, config: RunConfig) -> None:
        options = settings_for(Settings, "matchbox", config, ("beads", "symmetric", "shared"))
        super().__init__(config, options, Matchboxes(), np.float64)  # It counts exactly to 2**53.

    def _model(self) -> Model:
        return new_model(self.config.game.rules, self.store, self.options)

    def agent(self) -> "Boxes":
        return Boxes(self.config.game, self.store, self.options, PlaySettings(), None)


@dataclass(frozen=True)
class PlaySettings(Limits):
    """`lots` draws a bead, as in training, rather than playing the commonest. `learn` is for games against people."""

    lots: bool | None = None
    learn: bool = True


class Boxes(Random):
    """Plays by the beads. Against people it draws them by lot, learns, and saves to its file."""

    def __init__(
        self, game: Game, entries: Store, settings: Settings, play: PlaySettings, file: AgentFile | None
    ) -> None:
        super().__init__()
        self._game, self._settings, self._play = game, settings, play
        self._model, self._lots = new_model(game.rules, entries, settings), bool(play.lots)
        self._path = file and file.path

    def spawn(self) -> "Boxes":
        return Boxes(self._game, self._model.store, self._settings, self._play, None)

    def choose(self, position: Position) -> Move:
        moves, model = choices(position, self._game), self._model
        beads = self.beads(position)
        if self._lots:
            return moves[draw(model, len(moves), fill_odds(model, len(moves)), self._stream)]
        commonest = [move for move, count in zip(moves, beads, strict=True) if count == max(beads)]
        return commonest[below(self._stream, len(commonest))]

    def analyse(self, position: Position) -> list[MoveValue]:
        """Each move's chance of being drawn, which is all that a box knows."""
        moves = choices(position, self._game)
        self.beads(position)
        total = fill_odds(self._model, len(moves)) or 1
        return best_first(moves, (self._model.odds[: len(moves)] / total).tolist())

    def beads(self, position: Position) -> list[float]:
        return self._open(position)[1]

    def box(self, position: Position) -> tuple[int, dict[Move, int]]:
        """The box's key, and the beads of each colour in it, named after the first move of that colour."""
        key, beads = self._open(position)
        colours: dict[int, tuple[Move, int]] = {}
        for tag, move, count in zip(self._model.query.tags.tolist(), position.moves(), beads, strict=False):
            colours.setdefault(tag, (move, int(count)))
        return key, dict(colours.values())

    def _open(self, position: Position) -> tuple[int, list[float]]:
        return read(self._model.store, self._model.query, position, self._settings.shared, self._settings.beads)

    def _face_human(self) -> None:
        self._lots = self._play.learn if self._play.lots is None else self._play.lots

    def _learn_from(self, start: Position, moves: Sequence[Move], seat: int) -> str | None:
        """Reward the beads of a finished game. The file is read afresh, since another seat may have changed it."""
        if not (self._path and self._play.learn):
            return None
        file = agent_file.load(self._path)
        header, size = file.header, sum(array.nbytes for array in file.arrays.values())
        entries = store.new_store(2 * size + _ROOM_TO_LEARN, np.float64, file)
        self._model = model = new_model(self._game.rules, entries, self._settings)
        position, changes = start, []
        for move in moves:
            if position.turn == seat and len(legal := position.moves()) > 1:
                key, beads = self._open(position)
                record_draw(model, seat, key, legal.index(move), sum(beads))
                changes.append((position, legal.index(move), beads[legal.index(move)]))
            position = position.play(move)
        reward(self._game.rules, model, position._state)
        header = dataclasses.replace(header, games=header.games + 1, moves=header.moves + len(changes))
        agent_file.save(self._path, header, store.to_arrays(entries))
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
    entries = Store(*(np.array(array) for array in store.stored(file, np.float64)))
    return Boxes(game, entries, stored_settings(Settings, file), build(PlaySettings, "agent", given), file)


def _check_size(game: Game, default: str) -> None:
    if game.rules.small or (size := size_up(game)).novelty <= 0.5:
        return
    if size.digits > _HOPELESS:
        raise SettingError(
            tr(
                "{game} has about 10^{digits:.0f} possible games, so hardly a matchbox would be opened twice. "
                "Use {default}, which carries what it learns over to similar positions.",
                game=game,
                digits=size.digits,
                default=default,
            )
        )
    if size.digits > _LARGE:
        notice = tr("{game} is large for matchboxes. {default} will learn far more.", game=game, default=default)
        logging.getLogger("sparring").warning("%s", notice)


MATCHBOX = LearnerKind(
    "matchbox", Matchbox, agent_from, searches=False, sees="key", small_games=True, check=_check_size
)
