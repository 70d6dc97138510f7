"""Writes a game's mistakes into it, with the better lines."""

import dataclasses
from collections.abc import Sequence

from sparring.formats.game_files import Mistake
from sparring.games.draughts.pdn.games import Note, PdnGame, PdnMove

_SIGNATURE = "Expected score"
_UNJUDGED = "The analysis was stopped before this move."


def annotated(game: PdnGame, mistakes: Sequence[Mistake], plies: int) -> PdnGame:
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
        comment += " It gives material away." * bool(mistake.given_away)
        better: Note = [PdnMove(text) for text in mistake.line]
        moves[mistake.ply - 1] = PdnMove(written.text, written.mark or mistake.mark, [*written.notes, comment, better])
    return dataclasses.replace(game, moves=moves)
