"""The `rules` agent: rules of thumb for draughts, from a thesis in which a NAO robot plays by them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

from sparring.core.agent import MoveValue, choices
from sparring.core.language import tr, trn
from sparring.core.position import Game, Move, Position
from sparring.core.randomness import below, stream
from sparring.games.draughts.moves import AS_KING, Board, after, capturers, origin_of, passed, removed_by, target_of
from sparring.games.draughts.naming import naming_of
from sparring.games.draughts.rules import laws_of, material, moves_of
from sparring.games.draughts.squares import PLACES, WAYS, step
from sparring.games.draughts.state import board_in
from sparring.games.draughts.variants import WHITE, Variant

_EXCHANGE_PLIES = 8


@dataclass(frozen=True)
class ThumbSettings:
    """The thesis's four proposed improvements, and its styles of play."""

    longest: bool = False
    shots: bool = False
    advanced: bool = False
    breakthrough: bool = False
    style: Literal["plain", "traps", "race", "blockade"] = "plain"


class _Case(NamedTuple):
    """What a rule makes of a move. Among the moves that it takes, the one of most merit is played."""

    merit: tuple[float, ...]
    reason: str


class _Verdict(NamedTuple):
    rank: tuple[float, ...]
    reason: str


class RulesOfThumb:
    """Plays by the first rule that applies, and draws lots among equal moves."""

    def __init__(self, game: Game, settings: ThumbSettings) -> None:
        self._game, self._settings, self._chance = game, settings, stream(0)

    def spawn(self) -> "RulesOfThumb":
        return RulesOfThumb(self._game, self._settings)

    def reset(self, seed: int) -> None:
        self._chance = stream(seed)

    def choose(self, position: Position) -> Move:
        best = [move for move, odds in self.analyse(position) if odds]
        return best[below(self._chance, len(best))]

    def analyse(self, position: Position) -> list[MoveValue]:
        """The moves in its order of liking. A value is the odds that it plays the move, since it guesses no score."""
        ranks = {move: self._verdict(position, move).rank for move in choices(position, self._game)}
        best = [move for move, rank in ranks.items() if rank == max(ranks.values())]
        return [
            MoveValue(move, (move in best) / len(best)) for move in sorted(ranks, key=ranks.__getitem__, reverse=True)
        ]

    def explain(self, position: Position, move: Move | str) -> str:
        """The rule that a move comes under."""
        return self._verdict(position, position.move(move)).reason

    def _verdict(self, position: Position, move: Move) -> _Verdict:
        look = _Look(laws_of(self._game._rules), self._settings, board_in(position._state), move._code)
        cases = ((-order, rule()) for order, rule in enumerate(look.rules()))
        return next(_Verdict((order, *case.merit), case.reason) for order, case in cases if case)


class _Look:
    """One move, as each rule sees it."""

    def __init__(self, variant: Variant, settings: ThumbSettings, board: Board, move: int) -> None:
        self._variant, self._settings, self._board, self._move = Variant(variant.name), settings, board, move
        self._reached, self._listed = after(board, move), naming_of(variant).listed
        self._at_risk = self._prey(self._reached)

    def rules(self) -> Iterator[Callable[[], _Case | None]]:
        """In order. The last one takes every move."""
        if self._variant.giveaway:
            yield self._give_away
        yield self._capture
        yield from [self._shot] * self._settings.shots + [self._breakthrough] * self._settings.breakthrough
        yield self._save
        yield from [self._race] * (self._settings.style == "race")
        yield self._threaten
        yield from [self._trap] * (self._settings.style == "traps") + [self._blockade] * (
            self._settings.style == "blockade"
        )
        yield self._advance
        yield self._least_harm

    def _capture(self) -> _Case | None:
        board, victims = self._board, removed_by(self._move) & self._board.theirs
        if not victims:
            return None
        safe = not self._at_risk >> target_of(self._move) & 1
        merit = victims.bit_count() * self._settings.longest, (victims & board.kings).bit_count(), self._by_king, safe
        if safe:
            return _Case(merit, tr("capture {squares}, and land safely", squares=self._listed(victims)))
        return _Case(merit, tr("capture {squares}", squares=self._listed(victims)))

    def _shot(self) -> _Case | None:
        gain = -self._exchange(self._reached) if self._at_risk else 0
        return (
            _Case((gain,), tr("give a piece to win more"))
            if gain > self._worth(self._board) and self._at_risk
            else None
        )

    def _breakthrough(self) -> _Case | None:
        """Whichever way the piece is taken, a man can then be crowned, where none could be before."""
        if self._at_risk.bit_count() != 1 or self._can_crown(self._board):
            return None
        crowns = all(self._can_crown(after(self._reached, reply)) for reply in moves_of(self._variant, self._reached))
        return _Case((), tr("give a man to crown another")) if crowns else None

    def _save(self) -> _Case | None:
        threatened = self._prey(passed(self._board))
        if not threatened or self._at_risk.bit_count() >= threatened.bit_count():
            return None
        saved, target = threatened & ~self._at_risk, 1 << target_of(self._move)
        moved = saved & 1 << origin_of(self._move)
        backed = saved & ~moved & sum(step(target, way) for way in WAYS)
        how = (
            tr("save {squares} by moving it", squares=self._listed(moved))
            if moved and not backed
            else tr("save {squares} by backing it up", squares=self._listed(backed or saved))
        )
        return _Case((-self._at_risk.bit_count(),), how)

    def _race(self) -> _Case | None:
        return None if self._at_risk or self._by_king else _Case((self._rank_reached,), tr("race to crown"))

    def _threaten(self) -> _Case | None:
        prey = 0 if self._at_risk else self._prey(passed(self._reached))
        return _Case((), tr("set up a capture of {squares}", squares=self._listed(prey))) if prey else None

    def _trap(self) -> _Case | None:
        replies, worth = [] if self._at_risk else moves_of(self._variant, self._reached), -self._worth(self._reached)
        losing = sum(self._exchange(after(self._reached, reply)) > worth for reply in replies)
        return (
            _Case(
                (losing / len(replies),),
                tr("set a trap: {losing} of {replies} replies lose a piece", losing=losing, replies=len(replies)),
            )
            if losing
            else None
        )

    def _blockade(self) -> _Case | None:
        if self._at_risk:
            return None
        free = sum(
            not capturers(self._variant, after(self._reached, reply))
            for reply in moves_of(self._variant, self._reached)
        )
        return _Case((-free,), trn("blockade: leave {count} safe reply", "blockade: leave {count} safe replies", free))

    def _advance(self) -> _Case | None:
        if self._at_risk:
            return None
        if self._by_king:
            return _Case((0,), tr("move a king safely"))
        how = tr("crown a man") if self._move & AS_KING else tr("advance towards the last rank")
        return _Case((1, self._rank_reached * self._settings.advanced), how)

    def _least_harm(self) -> _Case:
        return _Case((-self._at_risk.bit_count(),), tr("leave the least to be taken"))

    def _give_away(self) -> _Case:
        taken, offered = (removed_by(self._move) & self._board.theirs).bit_count(), self._at_risk.bit_count()
        return _Case(
            (offered - taken,), tr("offer a capture") if offered else tr("take little") if taken else tr("wait")
        )

    @property
    def _by_king(self) -> int:
        return self._board.kings >> origin_of(self._move) & 1

    @property
    def _rank_reached(self) -> int:
        rank = PLACES[target_of(self._move)][0]
        return rank if self._board.colour == WHITE else 7 - rank

    def _prey(self, board: Board) -> int:
        """The pieces that the side to move could capture."""
        prey = 0
        for move in moves_of(self._variant, board) if capturers(self._variant, board) else ():
            prey |= removed_by(move)
        return prey

    def _can_crown(self, board: Board) -> bool:
        return any(move & AS_KING and not board.kings >> origin_of(move) & 1 for move in moves_of(self._variant, board))

    def _worth(self, board: Board) -> float:
        return material(self._variant, board)

    def _exchange(self, board: Board, plies: int = _EXCHANGE_PLIES) -> float:
        """The mover's lead in material once the compulsory captures are over."""
        if not (plies and capturers(self._variant, board)):
            return self._worth(board)
        return max(-self._exchange(after(board, move), plies - 1) for move in moves_of(self._variant, board))
