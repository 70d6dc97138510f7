"""Random games played in step with OpenSpiel, which shares no code with Sparring."""

import random

import pytest
from support import example

import sparring

pyspiel = pytest.importorskip("pyspiel")


def written(state, action):
    return state.action_to_string(state.current_player(), action)


def cell(side):
    return lambda state, action: f"{'abcdefg'[action % side]}{side - action // side}"


def pit(state, action):
    return f"{'abcdef'[action - 1]}1" if action < 7 else f"{'fedcba'[action - 8]}2"


PAIRS = [
    ("tic-tac-toe", "tic_tac_toe", cell(3), 200),
    ("connect-four", "connect_four", lambda state, action: str(action + 1), 200),
    ("four-in-a-row:players=2", "mnk(m=7,n=7,k=4)", cell(7), 60),
    ("four-in-a-row:players=2,rows=5,cols=5,k=5", "mnk(m=5,n=5,k=5)", cell(5), 60),
    ("othello", "othello", written, 60),
    (example("kalah"), "mancala", pit, 100),
]


@pytest.mark.parametrize(("ours", "theirs", "text", "games"), PAIRS, ids=[pair[1] for pair in PAIRS])
def test_moves_turns_and_results_agree(ours, theirs, text, games):
    chance, game, peer = random.Random(1), sparring.game(ours), pyspiel.load_game(theirs)
    for _ in range(games):
        position, state = game.start(), peer.new_initial_state()
        while not state.is_terminal():
            actions = {text(state, action): action for action in state.legal_actions()}
            assert (position.turn, set(position.moves())) == (state.current_player(), set(actions))
            move = chance.choice(sorted(actions))
            position = position.play(move)
            state.apply_action(actions[move])
        assert (position.over, position.scores) == (True, tuple((1 + result) / 2 for result in state.returns()))


def test_morris_agrees_until_either_calls_a_draw():
    chance, game, decided = random.Random(1), sparring.game(example("morris")), 0
    points = [
        f"{col}{7 - row}"
        for row, cols in enumerate(("adg", "bdf", "cde", "abcefg", "cde", "bdf", "adg"))
        for col in cols
    ]
    names = points + [f"{origin}-{target}" for origin in points for target in points]
    for _ in range(40):
        position, state = game.start(), pyspiel.load_game("nine_mens_morris").new_initial_state()
        while not (state.is_terminal() or position.over):
            actions = {names[action]: action for action in state.legal_actions()}
            moves = {str(move).removeprefix("x") for move in position.moves()}
            assert (position.turn, moves) == (state.current_player(), set(actions))
            position = position.play(move := chance.choice(sorted(actions)))
            state.apply_action(actions[move])
        if any(state.returns()) or 1 in position.scores:
            assert position.scores == tuple((1 + result) / 2 for result in state.returns())
            decided += 1
    assert decided > 10


@pytest.mark.parametrize("misere", [False, True])
def test_sticks_is_nim_with_one_pile(misere):
    chance, game = random.Random(1), sparring.game(f"sticks:pile=9,take=9,misere={misere}")
    for _ in range(50):
        position = game.start()
        state = pyspiel.load_game("nim", {"pile_sizes": "9;0", "is_misere": misere}).new_initial_state()
        while not state.is_terminal():
            actions = {written(state, action).split("take:")[1].rstrip(";"): action for action in state.legal_actions()}
            assert set(position.moves()) == set(actions)
            position = position.play(move := chance.choice(sorted(actions)))
            state.apply_action(actions[move])
        assert position.scores == tuple((1 + result) / 2 for result in state.returns())


@pytest.mark.parametrize(("size", "komi", "games"), [(9, 7.5, 8), (5, 0.0, 60), (3, 0.5, 150)])
def test_go_agrees_except_that_it_forbids_repeating_a_board(size, komi, games):
    """OpenSpiel allows a longer cycle than a ko, and calls the game a draw."""
    chance, game = random.Random(1), sparring.game(f"go:size={size},komi={komi}")
    peer = pyspiel.load_game("go", {"board_size": size, "komi": komi, "max_game_length": 2000})
    for _ in range(games):
        position, state = game.start(), peer.new_initial_state()
        while not state.is_terminal():
            actions = {written(state, action)[2:].lower(): action for action in state.legal_actions()}
            assert set(position.moves()) <= set(actions)
            for move in set(actions) - set(position.moves()):
                repeated = state.child(actions[move])
                assert (repeated.is_terminal(), repeated.returns()) == (True, [0, 0])
            position = position.play(move := chance.choice(position.moves()))
            state.apply_action(actions[str(move)])
        assert (position.over, position.scores) == (True, tuple((1 + result) / 2 for result in state.returns()))
