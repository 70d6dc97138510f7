"""What every game must do."""

import pickle
from xml.etree import ElementTree

import numpy as np
import pytest
from support import RACE, random_game

import sparring
from sparring.core.kernels import compiled

GAMES = ["tic-tac-toe", "2584", "2048:rows=2,cols=3,evil=blind", "2584:rows=3,cols=3,evil=sighted,spawn=classic", RACE]


@pytest.fixture(params=GAMES, ids=str)
def positions(request):
    return [position for seed in range(4) for position in random_game(request.param, seed)]


def features(position, seat=0):
    rules = position.game._rules
    out = np.zeros(len(rules.feature_ranges), np.int64)
    rules.features(position._state, seat, out)
    return out


def test_positions_keep_within_what_the_game_declares(positions):
    rules = positions[0].game._rules
    for position in positions:
        moves = position.moves()
        assert bool(moves) != position.over
        assert len({str(move) for move in moves}) == len(moves) <= rules.max_moves
        assert all(rules.score_range[0] <= score <= rules.score_range[1] for score in position.scores)
        assert all(features(position, seat).min() >= 0 for seat in range(rules.seats))
        assert all((features(position, seat) < rules.feature_ranges).all() for seat in range(rules.seats))
        if position.turn == sparring.CHANCE:
            assert sum(position.chances()) == pytest.approx(1)
        else:
            assert all(0 <= rules.action(position._state, move._code) < rules.actions for move in moves)


def test_text_and_pickles_come_back_the_same(positions):
    for position in positions:
        for copy in (position.game.parse(str(position)), pickle.loads(pickle.dumps(position))):
            assert (copy, hash(copy), str(copy), copy.turn) == (position, hash(position), str(position), position.turn)
        assert [position.move(str(move).upper()) for move in position.moves()] == position.moves()


def test_positions_draw_themselves(positions):
    assert ElementTree.fromstring(positions[-1]._repr_svg_())[0].text == str(positions[-1])


def test_keys_tell_positions_apart(positions):
    rules = positions[0].game._rules
    pairs = {(rules.key(position._state), features(position).tobytes()) for position in positions}
    assert len(pairs) == len({key for key, _ in pairs}) == len({seen for _, seen in pairs})


@pytest.mark.parametrize("name", ["tic-tac-toe", "2584", "2048:rows=2,cols=3,evil=blind", "2584:rows=3,evil=sighted"])
def test_symmetries_map_features_and_actions_together(name):
    game = sparring.game(name)
    rules = game._rules
    for symmetry in rules.symmetries:
        image = game.start()
        for before, after in zip(line := random_game(game, 1), line[1:], strict=False):
            wanted = features(after)[list(symmetry.features)]
            (twin,) = (move for move in image.moves() if (features(image.play(move)) == wanted).all())
            if before.turn != sparring.CHANCE:
                made = {
                    rules.action(before._state, move._code) for move in before.moves() if before.play(move) == after
                }
                assert symmetry.actions[rules.action(image._state, twin._code)] in made
            image = image.play(twin)
            assert image.scores == after.scores


def describe(rules, state, moves, seen, move):
    count = rules.moves(state, moves)
    facts = rules.turn(state), count, rules.odds(state, move), rules.action(state, move), rules.deepens(state)
    rules.play(state, move)
    rules.features(state, 0, seen)
    return facts, rules.key(state), rules.score(state, rules.seats - 1)


def test_compiled_rules_agree_with_uncompiled_ones(positions):
    rules = positions[0].game._rules
    kernel = compiled(describe, rules, purpose="a test")
    for position in positions:
        for move in position.moves()[:3]:
            results = []
            for run in (kernel, lambda *args: describe(rules, *args)):
                arrays = position._state.copy(), np.zeros(rules.max_moves + 1, np.int64), features(position)
                results.append((run(*arrays, move._code), [array.tolist() for array in arrays]))
            assert results[0] == results[1]
