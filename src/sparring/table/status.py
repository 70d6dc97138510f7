"""Says in a sentence how a game stands."""

from collections.abc import Sequence

from sparring.arena.schedule import has_winners
from sparring.core.language import tr
from sparring.core.position import Game, Position
from sparring.core.rules import CHANCE
from sparring.core.units import write_number
from sparring.table.sitting import Verdict


def seat_name(game: Game, seat: int) -> str:
    name = game._rules.seat_name(seat) if seat != CHANCE else ""
    return tr("seat {number}", number=seat) if name == f"seat {seat}" else tr(name) or tr("chance")


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def describe(position: Position) -> str:
    """Whose turn it is or how the game ended, with the points in a game for points."""
    game, rules = position.game, position.game._rules
    if not position.over:
        return _joined(remark(position), capital(tr("{seat} to move.", seat=seat_name(game, position.turn))))
    if has_winners(rules):
        return _joined(tr("Game over: {result}.", result=result(game, position.scores)), remark(position))
    largest = tr("Largest tile {tile}.", tile=rules.milestone(position._state)) if rules.milestones else ""
    return _joined(tr("Game over."), remark(position), largest)


def remark(position: Position) -> str:
    """What people should know beside the board."""
    game, rules, scores = position.game, position.game._rules, position.scores
    said = rules.remark(position._state)
    if not has_winners(rules):
        return _joined(tr("Score {points}.", points=_points(scores[0])), said)
    if said or rules._shares_point:
        return said
    listed = ", ".join(f"{seat_name(game, seat)} {_points(score)}" for seat, score in enumerate(scores))
    return tr("Scores: {scores}.", scores=listed)


def winners(scores: Sequence[float]) -> list[int]:
    """The seats with the top score, or none in a draw."""
    top = [seat for seat, score in enumerate(scores) if score == max(scores)]
    return top if len(top) < len(scores) else []


def result(game: Game, scores: Sequence[float]) -> str:
    names = [seat_name(game, seat) for seat in winners(scores)]
    if len(names) > 1:
        return tr("{seats} share the win", seats=tr(" and ").join(names))
    return tr("{seat} wins", seat=names[0]) if names else tr("a draw")


def ending(game: Game, verdict: Verdict) -> str:
    if verdict.seat is None:
        return tr("Game over: a draw by agreement.")
    seat = capital(seat_name(game, verdict.seat))
    cause = {
        "resigned": tr("{seat} resigned.", seat=seat),
        "time": tr("{seat} ran out of time.", seat=seat),
        "forfeit": tr("{seat} forfeited.", seat=seat),
    }[verdict.reason]
    if not (has_winners(game._rules) and game._rules._shares_point):
        return " ".join([tr("Game over."), cause] if game.seats > 1 or verdict.reason == "time" else [tr("Game over.")])
    return " ".join([tr("Game over: {result}.", result=result(game, verdict.scores)), cause])


def _joined(*sentences: str) -> str:
    return " ".join(filter(None, sentences))


def _points(value: float) -> str:
    return write_number(value, ".0f" if abs(value) >= 10_000 or value == int(value) else ".3f")
