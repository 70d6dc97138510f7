"""Says in a sentence how a game stands."""

from collections.abc import Sequence
from itertools import zip_longest

from sparring.core.position import Game, Position
from sparring.core.rules import CHANCE, has_winners
from sparring.formats.game_files import Played
from sparring.table.counting import PASS
from sparring.table.results import Departure, Result, Verdict
from sparring.table.sitting import Sitting
from sparring.util.language import capital, tr
from sparring.util.units import write_number


def seat_name(game: Game, seat: int) -> str:
    name = game.rules.seat_name(seat) if seat != CHANCE else ""
    return tr("seat {number}", number=seat) if name == f"seat {seat}" else tr(name) or tr("chance")


def seat_names(game: Game, sitters: Sequence[str] = (), *, mid_sentence: bool = False) -> list[str]:
    """Each seat, with who sits there where that is known: `Ann (X)`."""
    marks = [(str if mid_sentence else capital)(seat_name(game, seat)) for seat in range(game.seats)]
    return [f"{who} ({mark})" if who else mark for mark, who in zip_longest(marks, sitters)]


def describe(position: Position) -> str:
    """Whose turn it is or how the game ended, by the rules alone."""
    if position.over:
        return _ending(position.game, Result(position.scores), (), remark(position), _largest(position))
    return _joined(remark(position), capital(tr("{seat} to move.", seat=seat_name(position.game, position.turn))))


def standing(sitting: Sitting, sitters: Sequence[str] = ()) -> str:
    """The same for a game at a table, where people leave and count. A result names the `sitters`."""
    position, result, names = sitting.position, sitting.result, seat_names(sitting.position.game, sitters)
    if result.final:
        return _ending(position.game, result, sitters, final_remark(sitting))
    left = [cause(one, names) for one in result.departures]
    if position.over:
        return _joined(*left, tr("All have passed."), final_remark(sitting))
    return _joined(*left, describe(position))


def final_remark(sitting: Sitting) -> str:
    """What stands beside a result: the count, or else the points."""
    position, game = sitting.position, sitting.position.game
    if count := sitting.count:
        return count.sums(seat_names(game))
    unplayed = sitting.result.verdict and has_winners(game.rules) and game.rules._shares_point
    return "" if unplayed or not sitting.result.final else _joined(remark(position, sitting.scores), _largest(position))


def remark(position: Position, scores: Sequence[float] | None = None) -> str:
    """What people should know beside the board, with the points in a game for points."""
    game, rules, scores = position.game, position.game.rules, scores or position.scores
    said = rules.remark(position._state)
    if game.seats == 1:
        return _joined(tr("Score {points}.", points=_points(scores[0])), said)
    if not has_winners(rules):
        return _joined(
            capital(tr("{seat}'s score: {points}.", seat=seat_name(game, 0), points=_points(scores[0]))), said
        )
    if said or rules._shares_point:
        return said
    listed = ", ".join(f"{seat_name(game, seat)} {_points(score)}" for seat, score in enumerate(scores))
    return tr("Scores: {scores}.", scores=listed)


def on_passing(sitting: Sitting, sitters: Sequence[str] = ()) -> str:
    """Who has passed since the seat to move last did, whether it must pass, and whether that would end the game."""
    position, names = sitting.position, seat_names(sitting.position.game, sitters)
    said = [tr("{seat} passed.", seat=names[seat]) for seat in passers(sitting)]
    if position.moves() == [PASS]:
        said.append(tr("You have no move, and must pass."))
    return _joined(*said, tr("If you pass, the game ends.") if pass_ends(position) else "")


def passers(sitting: Sitting) -> list[int]:
    """The other seats whose latest move, within the last round, was a pass."""
    position = sitting.position
    recent = [] if position.over else sitting.steps[-position.game.seats :]
    return [step.position.turn for step in recent if step.move == PASS and step.position.turn != position.turn]


def pass_ends(position: Position) -> bool:
    return PASS in position.moves() and position.play(PASS).over


def is_decided(game: Game, result: Result) -> bool:
    """Whether the scores say who won. In a game for points that was broken off, they do not."""
    return bool(result.scores) and has_winners(game.rules) and (game.rules._shares_point or not result.verdict)


def outcome(result: Result, names: Sequence[str]) -> str:
    """Who won a decided game."""
    if (top := result.winners) is None:
        return tr("the stand-in wins, so nobody scores")
    if len(top) > 1:
        return tr("{seats} share the win", seats=tr(" and ").join(names[seat] for seat in top))
    return tr("{seat} wins", seat=names[top[0]]) if top else tr("a draw")


def cause(why: Departure | Verdict, names: Sequence[str]) -> str:
    if why.seat is None:
        return ""
    seat = names[why.seat]
    return {
        "resigned": tr("{seat} resigned.", seat=seat),
        "time": tr("{seat} ran out of time.", seat=seat),
        "forfeit": tr("{seat} forfeited.", seat=seat),
        "aborted": tr("{seat} called it off.", seat=seat),
    }[why.reason]


def as_played(sitting: Sitting, names: Sequence[str]) -> Played:
    """For a record, with the reason if the scores are not those that the moves lead to."""
    verdict = sitting.result.verdict
    by_the_rules = sitting.scores is None or sitting.result == Result(sitting.position.scores)
    reason = sitting.forfeit or (None if by_the_rules else standing(sitting))
    played = Played(names, sitting.start, sitting.moves, sitting.scores, reason, ending=verdict and verdict.reason)
    count = sitting.count if sitting.scores else None
    return played._replace(points=[tally.total for tally in count.tallies]) if count else played


def _ending(game: Game, result: Result, sitters: Sequence[str], *remarks: str) -> str:
    verdict, names = result.verdict, seat_names(game, sitters)
    if verdict and verdict.reason == "agreed":
        headline = tr("Game over: a draw by agreement.")
    elif is_decided(game, result):
        headline = tr("Game over: {result}.", result=outcome(result, seat_names(game, sitters, mid_sentence=True)))
    else:
        headline = tr("Game over.")
    stopped = cause(verdict, names) if verdict and (game.seats > 1 or verdict.reason == "time") else ""
    return _joined(headline, *(cause(why, names) for why in result.departures), stopped, *remarks)


def _largest(position: Position) -> str:
    rules = position.game.rules
    return tr("Largest tile {tile}.", tile=rules.milestone(position._state)) if rules.milestones else ""


def _joined(*sentences: str) -> str:
    return " ".join(filter(None, sentences))


def _points(value: float) -> str:
    return write_number(value, ".0f" if abs(value) >= 10_000 or value == int(value) else ".3f")
