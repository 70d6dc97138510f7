"""Checks how a game describes its positions: as text, as a board, and as numbers for learners."""

import random
from collections.abc import Sequence, Sized
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from sparring.contract.violation import violation, watching
from sparring.core.geometry import Geometry, Look, Symmetry
from sparring.core.position import Game, Move, Position
from sparring.core.rules import Rules, State
from sparring.util.errors import SparringError

Step = tuple[Position, Move | None]

_LONGEST = 2000
_TEXTS_A_GAME = 12


def random_game(game: Game, seed: int) -> list[Step]:
    """Each position of a game, with the move made in it."""
    rng, position, steps = random.Random(seed), game.start(), list[Step]()
    while not position.over and len(steps) < _LONGEST:
        with watching(game.rules, "write_move", position._state):
            moves = position.moves()
            texts = [move._text for move in moves]
            if not all(isinstance(text, str) and text.strip() for text in texts):
                raise violation(game.rules, "write_move", "write_move() must return some text.", position._state)
            if len(set(texts)) < len(texts):
                problem = f"Two moves are both written {max(texts, key=texts.count)!r}. Tell them apart."
                raise violation(game.rules, "write_move", problem, position._state)
            move = rng.choice(moves)
            steps.append((position, move))
            position = position.play(move)
    return [*steps, (position, None)]


def check_text(steps: Sequence[Step]) -> None:
    for position, move in (*steps[:: 1 + len(steps) // _TEXTS_A_GAME], steps[-1]):
        game, rules, state = position.game, position.game.rules, position._state
        with watching(rules, "spellings", state):
            if move and position.move(str(move)) != move:
                problem = f"{move} reads back as another move. Write them differently."
                raise violation(rules, "write_move", problem, state)
            rules.why_illegal(state, "a1")
            if move:
                rules.spellings(state, move._code)
        with watching(rules, "write_position", state):
            text = str(position)
            if position._path is None and type(rules).read_position is Rules.read_position:
                problem = "write_position() has no read_position() to match. Write both, or neither."
                raise violation(rules, "write_position", problem)
            try:
                same = game.parse(text) == position
            except SparringError as error:
                raise violation(rules, "read_position", f"The position {text!r} does not read back. {error}") from error
        if not same:
            problem = f"{text!r} reads back as another position. Write all of the state."
            raise violation(rules, "read_position", problem, state)
        _check_board(position)


def _check_board(position: Position) -> None:
    rules, state = position.game.rules, position._state
    with watching(rules, "geometry", state):
        board, words = rules.geometry, [rules.remark(state), *map(rules.seat_name, range(rules.seats))]
        if not all(isinstance(word, str) for word in words):
            raise violation(rules, "remark" if not isinstance(words[0], str) else "seat_name", "This must return text.")
        if board is None:
            return
        if not (isinstance(board, Geometry) and all(isinstance(look, Look) for look in board.looks)):
            problem = "geometry must be Geometry(rows, cols, looks), with a Look for each kind of cell."
            raise violation(rules, "geometry", problem)
        if fault := _fault_of(board):
            raise violation(rules, "geometry", fault)
        cells = rules.cells(state)
        if len(cells) != board.rows * board.cols:
            problem = f"cells() gives {len(cells)} cells for a {board.rows}x{board.cols} board. Give one for each."
            raise violation(rules, "cells", problem)
        if wrong := [kind for kind in cells if not 0 <= kind < len(board.looks)]:
            raise violation(rules, "geometry", f"A cell holds {wrong[0]}, for which there is no Look. Add one.", state)
        position._repr_svg_()


def _fault_of(board: Geometry) -> str | None:
    if board.shape not in ("square", "hex", "edges"):
        return f"There is no shape {board.shape!r}. Give square, hex or edges."
    if board.shape == "edges" and (board.lines or not board.rows % 2 == board.cols % 2 == 1):
        return "A board of edges has odd rows and cols, and no lines. For n boxes in a row, give 2 * n + 1."
    cells = board._cells()
    for line in board.lines:
        if not isinstance(line, Sized) or len(line) < 2 or any(cell not in cells for cell in line):
            return f"The line {line!r} does not join cells of the board. List two or more by number, and no holes."
    if len(board.sides) not in (0, 4) or any(kind not in range(len(board.looks)) for kind in board.sides):
        return "sides must have the index of a look for the top, right, bottom and left. Give 0 for a plain side."
    return None


def features(rules: Rules, state: State) -> NDArray[np.int64]:
    """A row for each seat."""
    with watching(rules, "features", state):
        out = np.zeros((rules.seats, len(rules.feature_ranges)), np.int64)
        for seat in range(rules.seats):
            rules.features(state, seat, out[seat])
    return out


def check_numbers(steps: Sequence[Step], keys: dict[int, object]) -> None:
    """Features, actions, estimates and keys. `keys` gathers what each key has stood for."""
    for position, move in steps:
        rules, state = position.game.rules, position._state
        seen = features(rules, state)
        for seat, index in np.argwhere((seen < 0) | (seen >= rules.feature_ranges))[:1]:
            problem = (
                f"Feature {index} is {seen[seat, index]}, outside its range of {rules.feature_ranges[index]} values."
            )
            raise violation(rules, "features", f"{problem} Mend features() or feature_ranges.", state)
        with watching(rules, "action", state):
            if move and position.turn >= 0 and not 0 <= rules.action(state, move._code) < rules.actions:
                problem = f"The action of {move} is not below actions, {rules.actions}. Mend either."
                raise violation(rules, "action", problem, state)
        for seat, (low, high) in enumerate([] if position.over else rules._ranges.tolist()):
            if not low - (high - low) <= (value := rules.estimate(state, seat)) <= high + (high - low):
                problem = f"estimate() returned {value:g}, far outside the scores. Scale it from {low:g} to {high:g}."
                raise violation(rules, "estimate", problem, state)
        meaning = None if rules.history_size else (position.turn, [one._code for one in position.moves()])
        if keys.setdefault(rules.key(state), meaning) != meaning:
            problem = "Two positions with different moves share a key. Put all that matters in it."
            raise violation(rules, "key", problem, state)


def check_symmetry(steps: Sequence[Step], number: int) -> bool:
    """Play the game's mirror image beside it. Returns False if the image of the opening cannot be built."""
    start, rules = steps[0][0], steps[0][0].game.rules
    with watching(rules, "symmetries"):
        symmetry = _whole_symmetry(rules, number)
        order, seen = list(symmetry.features), features(rules, start._state)
        state = start._state if (seen[:, order] == seen).all() else rules._image(start._state, symmetry)
        if state is None:
            return False
        image = Position(start.game, state, None)
        for (position, move), (after, _) in pairwise(steps):
            assert move is not None
            wanted, moves = features(rules, after._state)[:, order], image.moves()
            action = rules.action(position._state, move._code) if position.turn >= 0 else None
            mapped = [
                one
                for one in moves
                if action is None or symmetry.actions[rules.action(image._state, one._code)] == action
            ]
            tried = (image.play(one) for one in (*mapped, *moves))
            place, found = next(
                ((at, one) for at, one in enumerate(tried) if (features(rules, one._state) == wanted).all()), (0, None)
            )
            if found is None or len(moves) != len(position.moves()):
                problem = f"its image has no move to match {move}" if found is None else "its image has other moves"
            elif place >= len(mapped):
                problem = f"its actions do not map {move} as its features do"
            elif found.turn != after.turn or not np.allclose(found.scores, after.scores):
                problem = f"after {move}, its image has another turn or score"
            else:
                image = found
                continue
            raise violation(
                rules, "symmetries", f"Symmetry {number} is wrong: {problem}. Mend it or leave it out.", position._state
            )
    return True


def _whole_symmetry(rules: Rules, number: int) -> Symmetry:
    symmetry = rules.symmetries[number]
    if not isinstance(symmetry, Symmetry):
        raise violation(rules, "symmetries", "Each symmetry must be a Symmetry(features, actions).")
    for name, order, count in zip(symmetry._fields, symmetry, (len(rules.feature_ranges), rules.actions), strict=True):
        if sorted(order) != list(range(count)):
            problem = f"Symmetry {number} must list each of the {count} {name} once. Mend it."
            raise violation(rules, "symmetries", problem)
        if number == 0 and list(order) != sorted(order):
            raise violation(rules, "symmetries", "The first symmetry must change nothing. Put the identity first.")
    return symmetry
