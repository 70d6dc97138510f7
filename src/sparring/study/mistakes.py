"""What kind of mistake a move was, in a game of two."""

from collections.abc import Sequence

from sparring.core.position import Position
from sparring.games.registry import profile_of
from sparring.games.tactics import WINNING, positions_of, wins_at_once
from sparring.study.analysis import Entry

_PUNISHED_WITHIN = 9  # Plies.


def given_away(position: Position, ranked: Sequence[Entry], played: Entry) -> tuple[float, list[Entry]]:
    """The material that a move gives up for nothing, and the moves that keep it and are otherwise no worse.

    Where the game is lost, values are all near zero and cannot tell.
    """
    tactics, seat = profile_of(position.game).tactics, position.turn
    at_once = {entry.move: tactics.material(position.play(entry.move), seat) for entry in ranked}
    if max(at_once.values()) < at_once[played.move] + 1:
        return 0.0, []
    line = positions_of(position, played.line[:_PUNISHED_WITHIN])[1:]
    left = max(tactics.material(one, seat) for one in line)  # A sacrifice gets its pieces back along the way.
    keeping = [entry for entry in ranked if entry.value >= played.value and at_once[entry.move] >= left + 1]
    return (at_once[keeping[0].move] - left, keeping) if keeping else (0.0, [])


def theme_of(position: Position, best: Entry, played: Entry) -> str:
    """By how the other side punishes it, or else by what it lets slip."""
    tactics, other = profile_of(position.game).tactics, 1 - position.turn
    _, start, *later = positions_of(position, played.line[: _PUNISHED_WITHIN + 1])
    if start.turn == other and wins_at_once(start):
        return "missed threat"
    before, themes = tactics.material(position, other), list[str]()
    for plies, reached in enumerate(later if start.turn == other else (), 1):
        themes = tactics.themes(start, played.line[1 : plies + 1])
        gained = tactics.material(reached, other) >= before + 1 or (plies % 2 and tactics.has_gained(start, reached))
        decisive = themes[:1] == ["breakthrough"] and played.value <= 1 - WINNING
        if decisive or (gained and themes and themes[0] != "ending"):
            return themes[0]
    if best.value >= WINNING > played.value:
        return "missed win"
    return "ending" if "ending" in themes else "weak position"
