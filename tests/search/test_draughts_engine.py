import json
import random

import numpy as np
import pytest
from support import DATA, random_game

import sparring
from sparring.games.draughts import evaluation
from sparring.games.draughts.moves import MAX_MOVES, Board, after, moves_of
from sparring.games.draughts.squares import LARGE
from sparring.games.draughts.state import board_in
from sparring.games.draughts.tablebase import stats
from sparring.games.draughts.tablebase.files import tablebase_for
from sparring.games.draughts.tablebase.index import DRAWN, entry_by_moves, is_win, length_for, look_up
from sparring.games.draughts.variants import Variant
from sparring.jit.kernels import compiled
from sparring.search.limits import Budget

GAME = sparring.game("draughts")
SCRATCH = np.zeros(MAX_MOVES + 1, np.int64)
ENDGAMES = json.loads((DATA / "draughts_endgames.json").read_text())


def engine(settings, game=GAME, seed=1):
    return sparring.agent(f"best:{settings}", game, seed=seed)


def play_out(position, *agents):
    plies = 0
    while not position.over:
        position, plies = position.play(agents[position.turn].choose(position)), plies + 1
    return position, plies


def random_board(chance, squares, pieces):
    bits = [1 << square for square in chance.sample(sorted(squares.places), pieces)]
    white, black = sum(bits[: (split := chance.randrange(1, pieces))]), sum(bits[split:])
    kings = sum(bit for bit in bits if chance.random() < 0.5) | white & squares.top | black & squares.bottom
    return chance.choice([Board(white, black, kings, 0), Board(black, white, kings, 1)])


def test_the_tables_have_the_published_counts():
    counts = stats.count(Variant(), tablebase_for(Variant(), 4).entries, 4)
    assert {"".join(map(str, material)): tuple(tally) for material, tally in counts.items()} == {
        name: (
            one["win"],
            one["draw"],
            one["loss"],
            *(one[key] and one[key][0] for key in ("longest_win", "longest_loss")),
        )
        for name, one in ENDGAMES["classes"].items()
    }
    for fen, verdict in ENDGAMES["probes_for_side_to_move"].items():
        entry = look_up(Variant(), tablebase_for(Variant(), 4), board_in(GAME.parse(fen)._state), SCRATCH)
        assert verdict == (f"{'loss' if entry % 2 else 'win'} in {entry - 1} plies" if entry else "draw")


@pytest.mark.parametrize("name", ["english", "poddavki", "brazilian", "international"])
def test_every_entry_follows_from_those_after_it(name):
    variant, chance = Variant(name), random.Random(1)
    tablebase = tablebase_for(variant, 4)
    for board in (random_board(chance, variant.squares, chance.choice([3, 4, 4])) for _ in range(3000)):
        reached = [after(variant, board, move) for move in moves_of(variant, board)]
        later = [look_up(variant, tablebase, one, SCRATCH) for one in reached]
        wins = [entry + 1 for entry in later if entry and not is_win(variant, entry)]
        plain = min(wins) if wins else DRAWN if DRAWN in later else max(later, default=0) + 1
        assert look_up(variant, tablebase, board, SCRATCH) == plain
        assert entry_by_moves(variant, tablebase, board, SCRATCH) == plain


def test_five_pieces_on_10x10_take_under_a_gigabyte():
    assert length_for(LARGE, 5) < 10**9


@pytest.mark.parametrize("name", ["0301", "1201", "2101", "3001", "0220", "2020", "1111"])
def test_it_converts_the_longest_wins_against_the_best_defence(name):
    plies, fen = ENDGAMES["classes"][name]["longest_win"]
    end, played = play_out(GAME.parse(fen), engine("sims=30000"), engine("sims=30000"))
    assert (end.scores, played) == ((1, 0), plies)


def test_it_knows_when_a_counter_takes_the_win_away():
    fen = "W:WKa1,Kc1,Kc3:BKb8"
    values = [engine("depth=12").analyse(GAME.parse(f"{fen} balanced={gone}"))[0].value for gone in (37, 54)]
    assert values == [1, 0.5]


def test_the_side_behind_takes_a_repetition_and_the_side_ahead_avoids_it():
    position = GAME.parse("W:WKc1,Ke1,a3,g1,h2:BKd8,a7")
    for move in ["c1-b2", "d8-c7", "b2-c1", "c7-d8", "c1-b2", "d8-c7", "b2-c1"]:
        position = position.play(move)
    assert engine("depth=6").analyse(position)[0] == ("c7-d8", 0.5)
    assert engine("depth=6").choose(position) == "c7-d8"


def forced_end(position, plies):
    """The mover's score if it is settled within so many plies, by plain search."""
    if position.over or not plies:
        return None
    scores = []
    for reached in map(position.play, position.moves()):
        later = forced_end(reached, plies - 1)
        scores.append(reached.scores[position.turn] if reached.over else later if later is None else 1 - later)
        if scores[-1] == 1:
            return 1
    return None if None in scores else max(scores)


@pytest.mark.parametrize("settings", ["variant=russian", "variant=poddavki", "huffing=true", "variant=international"])
def test_it_finds_the_ends_that_a_plain_search_finds(settings):
    game, checked = sparring.game(f"draughts:{settings}"), 0
    judge = engine("depth=9,tables=0", game)
    for position in (one for seed in range(25) for one in random_game(game, seed)[-5:-1]):
        if (score := forced_end(position, 3)) in (0, 1):
            assert judge.analyse(position)[0].value == score, position
            checked += 1
    assert checked > 20


@pytest.mark.parametrize(("variant", "window"), [("russian", 6), ("international", 6), ("international", 8)])
def test_the_evaluation_equals_a_plain_sum_and_serves_both_colours(variant, window):
    squares, chance = Variant(variant).squares, np.random.default_rng(1)
    tables = evaluation.new_tables(shape := evaluation.Shape(squares, window, 16))
    tables.rows[:], tables.output[:] = chance.integers(-127, 128, tables.rows.shape), chance.normal(0, 0.1, (2, 16))
    kernel = compiled(evaluation.evaluate, shape, purpose="a test")
    for board in (board_in(position._state) for position in random_game(f"draughts:variant={variant}", 3)[::2]):
        kinds = {at: (board.mine >> at & 1) + 2 * (board.theirs >> at & 1) for at in squares.places}
        kings = [at for at in kinds if board.kings >> at & 1]
        rows = [
            shape.first_pattern
            + 3**window * number
            + sum(kinds[at] * 3**digit for digit, at in enumerate(cells) if at not in kings)
            for number, cells in enumerate(shape.windows)
        ]
        rows += [shape.first_king + at + squares.bits * (kinds[at] - 1) for at in kings]
        rows += evaluation.mobility_rows(shape, board) if kings and squares.large else ()
        sums = tables.rows[[*rows, evaluation.material_row(shape, board)]].sum(axis=0) / evaluation.SCALE
        plain = sums @ tables.output[0, 0] + np.maximum(sums, 0) ** 2 @ tables.output[0, 1]
        assert kernel(tables, board) == pytest.approx(plain, abs=1e-3, rel=1e-4), board
        assert kernel(tables, Board(*map(squares.turned, board[:3]), 1)) == kernel(tables, board)


def test_a_search_repeats_exactly_however_it_is_sliced(monkeypatch):
    position, found, slices = GAME.parse("c3-d4 f6-g5"), [], []
    for size in (1, 7, 1000, 10**9):
        monkeypatch.setattr(Budget, "take", lambda _, size=size: slices.append(size) or size)
        found.append(engine("depth=11").think(position))
    assert (set(found), found[0].depth) == ({found[0]}, 11)
    assert slices.count(1) >= found[0].nodes > slices.count(1000) > slices.count(10**9) == 1


def test_threads_find_a_shot():
    position = GAME.parse("W:Wa3,c3,e3,f2,h2:Bb6,c7,e5,e7,h8")
    one, two = (engine(f"depth=12,threads={threads}") for threads in (1, 2))
    values = dict(one.analyse(position))
    assert values[two.choose(position)] > max(values.values()) - 0.1
    assert abs(two.analyse(position)[0].value - max(values.values())) < 0.1


def test_the_book_varies_the_games_by_seed():
    def opening(agent):
        position, moves = GAME.start(), []
        for _ in range(4):
            moves.append(agent.choose(position))
            position = position.play(moves[-1])
        return tuple(moves)

    assert len({opening(engine("depth=4", seed=seed)) for seed in range(12)}) > 6
    assert len({opening(engine("depth=4,book=false", seed=seed)) for seed in range(3)}) == 1
    assert opening(engine("depth=4", seed=5)) == opening(engine("depth=4", seed=5))


@pytest.mark.parametrize("variant", ["russian", "english", "poddavki", "international", "antidraughts"])
def test_the_shipped_patterns_beat_the_same_search_on_material(variant):
    agents = ["best:sims=3000,tables=0", "best:sims=3000,tables=0,evaluation=material"]
    assert sparring.match(f"draughts:variant={variant}", agents, games=16, seed=1).agents[0].score > 0.8


@pytest.mark.parametrize("agent", ["mcts:sims=300,playouts=guided", "minimax:depth=4"])
def test_the_general_searches_play_draughts(agent):
    assert sparring.match(GAME, [agent, "random"], games=6, seed=1).agents[0].score > 0.8
