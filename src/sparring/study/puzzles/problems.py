"""Checks a composed problem for duals: other moves that win too."""

from collections.abc import Sequence
from typing import NamedTuple

from sparring.core.agent import Agent, optionally
from sparring.core.position import Move, Position
from sparring.games.registry import profile_of
from sparring.games.tactics import WINNING
from sparring.study.two_seats import check_no_chance
from sparring.util.errors import PositionError
from sparring.util.language import tr
from sparring.util.text_input import tidy

_LONGEST, _LONGEST_GIVEN = 31, 61  # Plies of a solution.


class Turn(NamedTuple):
    """One of the solver's moves, after so many plies. `others` win too."""

    ply: int
    move: str
    wins: bool
    others: list[str]


class Soundness(NamedTuple):
    solution: list[str]
    turns: list[Turn]

    @property
    def wins(self) -> bool:
        return all(turn.wins for turn in self.turns)

    @property
    def unique(self) -> bool:
        return self.wins and not any(turn.others for turn in self.turns)

    def verdict(self) -> str:
        if self.unique:
            return tr("The solution wins, and is unique at every move.")
        if self.wins:
            return tr("The solution wins, but so do other moves.")
        if self.turns[0].wins or self.turns[0].others:
            return tr("There is a win, but this solution lets it slip.")
        return tr("No win was found.")

    def as_fields(self) -> dict[str, object]:
        facts = {"wins": self.wins, "unique": self.unique, "verdict": self.verdict(), "solution": self.solution}
        return facts | {"turns": [turn._asdict() for turn in self.turns]}


def typed_solution(start: Position, text: str) -> list[str]:
    """Both sides' moves, with any numbers and marks."""
    if not (form := profile_of(start.game).scoresheets):
        return start.game.rules._split_moves(tidy(text))
    typed = form.typed_line(text, start)
    if typed["error"]:
        raise PositionError(typed["error"])
    return [one["move"] for one in typed["moves"]]


def check(judge: Agent, start: Position, given: Sequence[str] = ()) -> Soundness:
    """Along the composer's solution, or else along the best play until the gain is plain."""
    check_no_chance(start.game)
    if start.over:
        raise PositionError(tr("The game is over in this position. Give an earlier one."))
    if len(given) > _LONGEST_GIVEN:
        raise PositionError(tr("A solution may have {count} plies. Give a shorter one.", count=_LONGEST_GIVEN))
    tactics, position, line, turns = profile_of(start.game).tactics, start, list[Move](), list[Turn]()
    while len(line) < (len(given) or _LONGEST) and (given or not position.over):
        solvers = position.turn == start.turn
        move = position.move(given[len(line)]) if given else None
        forced = len(position.moves()) == 1 and bool(line) and (not given or len(line) < len(given) - 2)
        if forced or (move and not solvers):
            move, ranked = move or position.moves()[0], []
        else:
            ranked = optionally(judge, "analyse", position)
            move = move or ranked[0].move
        if solvers:
            winning = [one for one, value in ranked if value >= WINNING]
            if line and not given and len(winning) > 1 and tactics.is_safe(start, position, ranked):
                break
            wins = turns[-1].wins if forced else move in winning
            turns.append(Turn(len(line), str(move), wins, [str(one) for one in winning if one != move]))
        line.append(move)
        position = position.play(move)
        if solvers and not given and (not turns[-1].wins or tactics.has_gained(start, position)):
            break
    return Soundness([*map(str, line if given else line[: turns[-1].ply + 1])], turns)
