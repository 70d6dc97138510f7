"""Marks the mistakes in games of draughts, and gives the better lines."""

import dataclasses
from collections.abc import Iterator
from typing import NamedTuple

from sparring.catalog.analysis import Entry, analysis
from sparring.core.agent import Entrant
from sparring.core.position import Move, Position
from sparring.formats.pdn.games import Note, PdnGame, PdnMove

MISTAKE, BLUNDER = 0.1, 0.25  # Of the point, given away by one move.
_SIGNATURE = "Expected score"
_UNJUDGED = "The analysis was stopped before this move."
_LINE_PLIES = 8


class Mistake(NamedTuple):
    """`value` is what the mover could expect after the move, and `best` what it could have."""

    ply: int
    number: str
    move: str
    mark: str
    value: float
    best: float
    line: list[str]


def verdicts(game: PdnGame, judge: Entrant) -> Iterator[Mistake | None]:
    """For each of the game's legal moves, the mistake that it is, or None."""
    for ply, (position, move) in enumerate(game.steps()):
        if len(position.moves()) > 1 and (found := _judged(judge, position, move)):
            played, best = found
            mark = "??" if best.value - played.value >= BLUNDER else "?"
            line = best.line[:_LINE_PLIES]
            yield Mistake(ply + 1, game._number(ply), str(move), mark, played.value, best.value, line)
        else:
            yield None


def _judged(judge: Entrant, position: Position, move: Move) -> tuple[Entry, Entry] | None:
    ranked = analysis(judge, position)
    played = next((entry for entry in ranked if entry.move == move), None)
    return (played, ranked[0]) if played and ranked[0].value - played.value >= MISTAKE else None


def annotated(game: PdnGame, mistakes: list[Mistake], plies: int) -> PdnGame:
    """A copy with the mistakes written in. The game's own marks and notes stay, and none is added twice.

    If only the first `plies` were judged, a comment says so.
    """
    moves = [dataclasses.replace(move, notes=[note for note in move.notes if note != _UNJUDGED]) for move in game.moves]
    if plies < game.plies:
        moves[plies].notes.append(_UNJUDGED)
    for mistake in mistakes:
        written = moves[mistake.ply - 1]
        if any(isinstance(note, str) and note.startswith(_SIGNATURE) for note in written.notes):
            continue
        comment = f"{_SIGNATURE} {mistake.value:.2f}, against {mistake.best:.2f} after the better move."
        better: Note = [PdnMove(text) for text in mistake.line]
        moves[mistake.ply - 1] = PdnMove(written.text, written.mark or mistake.mark, [*written.notes, comment, better])
    return dataclasses.replace(game, moves=moves)
