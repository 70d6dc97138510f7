"""The steps of solving a puzzle: replies, hints, and why a wrong move fails."""

import random
from typing import NamedTuple

from sparring.core.agent import Entrant, optionally
from sparring.core.position import Game, Move, Position
from sparring.games.registry import profile_of
from sparring.games.tactics import WINNING, has_won, positions_of, theme_name
from sparring.study.puzzles.puzzle import Puzzle
from sparring.util.language import tr

LAST_HINT = 3
REFUTING_SECONDS = 0.04
_REFUTATION_PLIES = 5


class Hint(NamedTuple):
    """`cells` are to be pointed at."""

    text: str
    cells: list[int]
    move: str | None = None


class Refutation(NamedTuple):
    """`line` begins with the wrong move."""

    text: str
    line: list[str]


def reached(game: Game, puzzle: Puzzle, ply: int) -> Position:
    return positions_of(game.parse(puzzle.position), puzzle.solution[:ply])[-1]


def replies(game: Game, puzzle: Puzzle, ply: int, move: Move) -> list[str]:
    """The move and those that follow until the solver's next, or none if it is wrong."""
    if move not in (puzzle.solution[ply], *(puzzle.also or ())):
        return []
    positions = positions_of(game.parse(puzzle.position), puzzle.solution)
    turns = (at for at in range(ply + 1, len(puzzle.solution)) if positions[at].turn == positions[0].turn)
    return [str(move), *puzzle.solution[ply + 1 : next(turns, len(puzzle.solution))]]


def hint(game: Game, puzzle: Puzzle, ply: int, step: int) -> Hint:
    """The themes; then the piece, or half of the moves; then the move."""
    position, board = reached(game, puzzle, ply), game.rules.geometry
    move, gesture = position.move(puzzle.solution[ply]), profile_of(game).gesture
    if step == 1:
        return Hint(tr("Think of: {themes}.", themes=", ".join(map(theme_name, puzzle.themes))), [])
    if step == LAST_HINT:
        return Hint(tr("Play {move}.", move=game._shown(move)), [], str(move))
    if board and len(path := next(iter(gesture(position, move)["paths"]), [])) > 1:
        return Hint(tr("Move the piece on {cell}.", cell=board.number(path[0]) or board.name(path[0])), path[:1])
    others = [one for one in position.moves() if one != move]
    decoys = random.Random(str(position)).sample(others, min(2, len(others) // 2))
    few = [one for one in position.moves() if one == move or one in decoys]
    cells = [path[0] for one in few for path in gesture(position, one)["paths"]]
    return Hint(tr("It is one of: {moves}.", moves=", ".join(map(game._shown, few))), cells)


def refutation(judge: Entrant, position: Position, move: Move, *, to_win: bool) -> Refutation:
    after, shown = position.play(move), position.game._shown
    if after.over:
        text = (
            tr("{move} loses at once.")
            if has_won(after, 1 - position.turn)
            else tr("{move} ends the game without a win.")
        )
        return Refutation(text.format(move=shown(move)), [str(move)])
    reply, value = optionally(judge.agent, "analyse", after)[0]
    line = [*map(str, optionally(judge.agent, "line", after, reply) or [reply])][:_REFUTATION_PLIES]
    own = value if after.turn == position.turn else 1 - value
    if own <= 1 - WINNING:
        text = tr("{move} loses: {line}.")
    elif to_win:
        text = tr("{move} lets the win slip: {line}.")
    else:
        text = tr("{move} is too weak: {line}.")
    return Refutation(text.format(move=shown(move), line=" ".join(map(shown, line))), [str(move), *line])
