"""The `rules` agent: rules of thumb for draughts, from a thesis in which a NAO robot plays by them."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple

from sparring.core.agent import MoveValue, choices
from sparring.core.position import Game, Move, Position
from sparring.core.random import below, stream
from sparring.games.draughts.moves import (
    AS_KING,
    Board,
    after,
    capturers,
    moves_of,
    origin_of,
    passed,
    removed_by,
    target_of,
)
from sparring.games.draughts.naming import naming_of
from sparring.games.draughts.notation import victims_of
from sparring.games.draughts.rules import material, variant_of
from sparring.games.draughts.squares import step
from sparring.games.draughts.state import board_in
from sparring.games.draughts.variants import WHITE, Variant
from sparring.util.language import tr, trn
from sparring.util.settings import build

_EXCHANGE_PLIES = 8


@dataclass(frozen=True)
class RuleBasedSettings:
    """The thesis's four proposed improvements, and its styles of play."""

    longest: bool = False
    shots: bool = False
    advanced: bool = False
    breakthrough: bool = False
    style: Literal["plain", "traps", "race", "blockade"] = "plain"


class _Verdict(NamedTuple):
    """What a rule makes of a move. Among the moves that it takes, the one of most merit is played."""

    merit: tuple[float, ...]
    reason: str


class RuleBased:
    """Plays by the first rule that applies, and draws lots among equal moves."""

    ranks_only = True  # The values that it gives are no expected scores.

    def __init__(self, game: Game, settings: RuleBasedSettings) -> None:
        self._game, self._settings, self._rng = game, settings, stream(0)

    def spawn(self) -> "RuleBased":
        return RuleBased(self._game, self._settings)

    def reset(self, seed: int) -> None:
        self._rng = stream(seed)

    def choose(self, position: Position) -> Move:
        best = [move for move, odds in self.analyse(position) if odds]
        return best[below(self._rng, len(best))]

    def analyse(self, position: Position) -> list[MoveValue]:
        """The moves in its order of liking. A value is the odds that it plays the move, since it guesses no score."""
        ranks = {move: self._verdict(position, move).merit for move in choices(position, self._game)}
        best = [move for move, rank in ranks.items() if rank == max(ranks.values())]
        return [
            MoveValue(move, (move in best) / len(best)) for move in sorted(ranks, key=ranks.__getitem__, reverse=True)
        ]

    def explain(self, position: Position, move: Move | str) -> str:
        """The rule that a move comes under."""
        return self._verdict(position, position.move(move)).reason

    def _verdict(self, position: Position, move: Move) -> _Verdict:
        """That of the first rule that takes the move. An earlier rule outranks any merit under a later one."""
        candidate = _Candidate(variant_of(self._game.rules), self._settings, board_in(position._state), move._code)
        verdicts = ((-order, rule()) for order, rule in enumerate(candidate.rules()))
        return next(_Verdict((order, *verdict.merit), verdict.reason) for order, verdict in verdicts if verdict)


class _Candidate:
    """One move, as each rule sees it."""

    def __init__(self, variant: Variant, settings: RuleBasedSettings, board: Board, move: int) -> None:
        self._variant, self._settings, self._board, self._move = Variant(variant.name), settings, board, move
        self._reached, self._listed = after(variant, board, move), naming_of(variant).listed
        self._victims, self._at_risk = victims_of(variant, board, move), self._capturable(self._reached)

    def rules(self) -> Iterator[Callable[[], _Verdict | None]]:
        """In order. The last one takes every move."""
        if self._variant.giveaway:
            yield self._give_away
        yield self._capture
        if self._settings.shots:
            yield self._shot
        if self._settings.breakthrough:
            yield self._breakthrough
        yield self._save
        if self._settings.style == "race":
            yield self._race
        yield self._threaten
        if self._settings.style == "traps":
            yield self._trap
        if self._settings.style == "blockade":
            yield self._blockade
        yield self._advance
        yield self._least_harm

    def _capture(self) -> _Verdict | None:
        board, victims = self._board, self._victims
        if not victims:
            return None
        safe = not self._at_risk >> target_of(self._move) & 1
        merit = victims.bit_count() * self._settings.longest, (victims & board.kings).bit_count(), self._by_king, safe
        if safe:
            return _Verdict(merit, tr("capture {squares}, and land safely", squares=self._listed(victims)))
        return _Verdict(merit, tr("capture {squares}", squares=self._listed(victims)))

    def _shot(self) -> _Verdict | None:
        if not self._at_risk:
            return None
        gain = -self._exchange(self._reached)
        return _Verdict((gain,), tr("give a piece to win more")) if gain > self._material(self._board) else None

    def _breakthrough(self) -> _Verdict | None:
        """Whichever way the piece is taken, a man can then be crowned, where none could be before."""
        if self._at_risk.bit_count() != 1 or self._can_crown(self._board):
            return None
        crowns = all(
            self._can_crown(after(self._variant, self._reached, reply))
            for reply in moves_of(self._variant, self._reached)
        )
        return _Verdict((), tr("give a man to crown another")) if crowns else None

    def _save(self) -> _Verdict | None:
        threatened = self._capturable(passed(self._board))
        if not threatened or self._at_risk.bit_count() >= threatened.bit_count():
            return None
        saved, target = threatened & ~self._at_risk, 1 << target_of(self._move)
        moved = saved & 1 << origin_of(self._move)
        backed = saved & ~moved & sum(step(target, way) for way in self._variant.squares.ways)
        how = (
            tr("save {squares} by moving it", squares=self._listed(moved))
            if moved and not backed
            else tr("save {squares} by backing it up", squares=self._listed(backed or saved))
        )
        return _Verdict((-self._at_risk.bit_count(),), how)

    def _race(self) -> _Verdict | None:
        return None if self._at_risk or self._by_king else _Verdict((self._rank_reached,), tr("race to crown"))

    def _threaten(self) -> _Verdict | None:
        victims = 0 if self._at_risk else self._capturable(passed(self._reached))
        return _Verdict((), tr("set up a capture of {squares}", squares=self._listed(victims))) if victims else None

    def _trap(self) -> _Verdict | None:
        replies, worth = [] if self._at_risk else moves_of(self._variant, self._reached), -self._material(self._reached)
        losing = sum(self._exchange(after(self._variant, self._reached, reply)) > worth for reply in replies)
        if not losing:
            return None
        how = tr("set a trap: {losing} of {replies} replies lose a piece", losing=losing, replies=len(replies))
        return _Verdict((losing / len(replies),), how)

    def _blockade(self) -> _Verdict | None:
        if self._at_risk:
            return None
        replies = moves_of(self._variant, self._reached)
        free = sum(not capturers(self._variant, after(self._variant, self._reached, reply)) for reply in replies)
        how = trn("blockade: leave {count} safe reply", "blockade: leave {count} safe replies", free)
        return _Verdict((-free,), how)

    def _advance(self) -> _Verdict | None:
        if self._at_risk:
            return None
        if self._by_king:
            return _Verdict((0,), tr("move a king safely"))
        how = tr("crown a man") if self._move & AS_KING else tr("advance towards the last rank")
        return _Verdict((1, self._rank_reached * self._settings.advanced), how)

    def _least_harm(self) -> _Verdict:
        return _Verdict((-self._at_risk.bit_count(),), tr("leave the least to be taken"))

    def _give_away(self) -> _Verdict:
        taken, offered = self._victims.bit_count(), self._at_risk.bit_count()
        return _Verdict(
            (offered - taken,), tr("offer a capture") if offered else tr("take little") if taken else tr("wait")
        )

    @property
    def _by_king(self) -> int:
        return self._board.kings >> origin_of(self._move) & 1

    @property
    def _rank_reached(self) -> int:
        rank = self._variant.squares.places[target_of(self._move)][0]
        return rank if self._board.colour == WHITE else self._variant.squares.size - 1 - rank

    def _capturable(self, board: Board) -> int:
        """The pieces that the side to move could capture."""
        victims = 0
        for move in moves_of(self._variant, board) if capturers(self._variant, board) else ():
            victims |= removed_by(self._variant, move)
        return victims

    def _can_crown(self, board: Board) -> bool:
        return any(move & AS_KING and not board.kings >> origin_of(move) & 1 for move in moves_of(self._variant, board))

    def _material(self, board: Board) -> float:
        return material(self._variant, board)

    def _exchange(self, board: Board, plies: int = _EXCHANGE_PLIES) -> float:
        """The mover's lead in material once the compulsory captures are over: a quiescence search."""
        if not (plies and capturers(self._variant, board)):
            return self._material(board)
        return max(
            -self._exchange(after(self._variant, board, move), plies - 1) for move in moves_of(self._variant, board)
        )


def from_settings(game: Game, given: Mapping[str, object]) -> RuleBased:
    return RuleBased(game, build(RuleBasedSettings, "rules", given))
