"""RAVE, and the engine of Go, whose board is compared with the plain rules."""

import random
from pathlib import Path

import numpy as np
import pytest
from endings import GO, WITH_DEAD_STONES
from support import RACE

import sparring
from sparring.games.go import weights
from sparring.games.go.groups import colours_reached, is_eye
from sparring.games.go.rules import REPEATS
from sparring.games.go.search import board as fast
from sparring.games.go.search.patterns import BARRED, classes
from sparring.jit.kernels import compiled
from sparring.search.limits import Budget


def follow(shape, boards, move, facts, owners):
    fast.play(shape, boards[0], move)
    fast.find_owners(boards[0], owners)
    for cell in range(boards[0]["area"]):
        facts[0, cell], facts[1, cell] = fast.is_legal(boards[0], cell), fast.pattern_at(boards[0], cell)


@pytest.mark.parametrize(("size", "players"), [(2, 2), (4, 2), (9, 2), (4, 3)])
def test_the_board_of_the_search_keeps_step_with_the_rules(size, players):
    game, chance, captures = sparring.game(f"go:size={size},players={players}"), random.Random(1), 0
    rules, shape = game.rules, fast.shape_for(size**2, players)
    step = compiled(follow, shape, purpose="the test")
    for _ in range(400 // size**2):
        position, boards = game.start(), fast.empty_board(shape, rules.grid)
        facts, owners = np.zeros((2, rules.area), np.int64), np.zeros(shape.outside + 1, np.uint8)
        while not position.over:
            move, before = chance.choice(position.moves()), boards[0]["empties"]
            step(boards, move._code, facts, owners)
            position, captures = position.play(move), captures + (boards[0]["empties"] > before)
            state, board = position._state, rules.board(position._state)
            assert boards[0]["stone"][: rules.area].tolist() == rules.cells(state)
            assert owners[: rules.area].tolist() == colours_reached(rules.grid, board)[:-1].tolist()
            for cell in np.flatnonzero(board.stones == 0):
                refusal, barred = rules.refusal(state, cell), classes()[facts[1, cell]] == BARRED
                eye = is_eye(rules.grid, board, cell, 1 + rules.next_seat(state))
                assert refusal == REPEATS or (facts[0, cell], barred) == (not refusal, bool(refusal or eye))
    assert captures


def test_rave_beats_uct_where_a_move_is_good_whenever_it_is_made():
    result = sparring.match("go:size=5,komi=0.5", ["rave:sims=200", "mcts:sims=200,playouts=guided"], games=40, seed=1)
    assert result.agents[0].interval[0] > 0.5


def test_rave_plays_a_game_with_chance():
    game = sparring.game(RACE)
    assert sparring.match(game, ["rave:sims=50", *["random"] * (game.seats - 1)], games=6, seed=1).games == 6


@pytest.mark.parametrize(("game", "sims"), [("go:size=7", 200), ("go:size=7,players=3", 30)])
def test_best_beats_the_plain_search(game, sims):
    rivals = [f"mcts:sims={sims},playouts=guided,exploration=0.4"] * (sparring.game(game).seats - 1)
    result = sparring.match(game, ["best:sims=100", *rivals], games=12, seed=1)
    assert result.agents[0].score > 0.6


def test_it_stops_early_once_its_move_cannot_be_overtaken(monkeypatch):
    game = sparring.game("go:size=5,komi=0.5")
    agent, position = sparring.agent("best:time=1h", game, seed=1), game.parse(".b.../bwb../bwb../bwb../.....:b")
    monkeypatch.setattr(Budget, "expected", lambda budget: 4000 - budget._done)
    monkeypatch.setattr("sparring.search.limits._SLICE_SECONDS", 1e-9)
    agent.choose(position)
    assert 800 <= agent.simulations < 4000


def test_it_captures_the_dead_stones_and_then_passes():
    game = sparring.game(GO)
    position, agent = game.parse(WITH_DEAD_STONES), sparring.agent("best:sims=1000", game, seed=1)
    for _ in range(12):
        if (position := position.play(agent.choose(position))).over or (position := position.play("pass")).over:
            break
    assert position.scores == (1, 0)


def test_it_passes_first_once_nothing_is_left_to_play_for():
    game = sparring.game("go:size=5,komi=0.5")
    for turn in "bw":
        assert (
            sparring.agent("best:sims=500", game, seed=1).choose(game.parse(f".bbw./bbbww/.bbw./bbbww/.bbw.:{turn}"))
            == "pass"
        )


def test_without_search_it_captures_dead_stones_rather_than_pass():
    game = sparring.game("go:size=5")
    position = game.parse("b.b.b/bbbbb/bbbbb/bbbbb/w.bbb:w").play("pass")
    agent = sparring.agent("best:sims=1", game, seed=1)
    agent._pick = lambda children, seat: next(node for node in children if node.move == 25)
    assert (agent.choose(position), agent.choose(game.parse("b.b.b/bbbbb/bbbbb/bbbbb/.bbbb:b"))) == ("b1", "pass")


def test_it_does_not_give_up_a_game_for_its_handicap():
    game = sparring.game("go:size=7")
    position = game.parse("......./.b.b.b./......./.b.b.b./......./.b.b.b./.......:w")
    assert sparring.agent("best:sims=500", game, seed=1).choose(position) != "pass"


def test_it_resigns_only_when_it_is_asked_to(ask, cli):
    Path("lost.txt").write_text(".bbw./bbbww/.bbw./bbbww/.bbw.:w")
    for settings, result in ("", "B+4.5"), (",resign=0.1", "B+R"):
        words = (
            f"best:sims=200{settings}",
            f"best:sims=200{settings}",
            "--openings",
            "lost.txt",
            "--record",
            "games.sgf",
        )
        ask("match", "go:size=5,komi=0.5", *words, "--games", 2)
        assert ask("replay", "games.sgf")["games"][-1]["result"] == result
    assert "Leave out resign" in cli("match", "go:players=3", "best:resign=0.1", "random", "random")[2]


def test_an_analysis_values_every_move_and_a_repetition_is_never_chosen():
    game = sparring.game("go:size=4")
    position = game.parse("b3 c3 a2 d2 b1 c1 c2 b2")
    agent = sparring.agent("best:sims=300", game, seed=1)
    ranked = agent.analyse(position)
    assert sorted(str(move) for move, _ in ranked) == sorted(map(str, position.moves()))
    assert 1 >= ranked[0].value > ranked[-1].value >= 0
    assert sparring.match("go:size=2", ["best:sims=60"] * 2, games=20, seed=1).games == 20


def test_the_learner_learns_and_its_file_serves_another_size():
    settings = {"sims": 60, "balance": 1}
    trained = sparring.train(
        "go:size=5,komi=0.5", games=60, seed=1, threads=1, settings=settings, out="mine.safetensors", exam_games=2
    )
    assert trained.learner == "rave"
    result = sparring.match("go:size=6", ["mine.safetensors:sims=1", "random"], games=100, seed=1)
    assert result.agents[0].interval[0] > 0.6
    logits = weights.stored(sparring.formats.agent_file.load(Path("mine.safetensors"))).logits
    assert logits.max() > 1


@pytest.mark.parametrize(
    ("size", "stones", "cells"), [(9, 2, "c3 g7"), (9, 5, "c3 c7 e5 g3 g7"), (13, 3, "d10 d4 k10")]
)
def test_a_handicap_is_on_the_board_and_white_begins(size, stones, cells):
    game = sparring.game(f"go:size={size},handicap={stones}")
    held = sorted(game.rules.geometry.name(at) for at, one in enumerate(game.rules.cells(game.start()._state)) if one)
    assert (held, game.start().turn, game.settings["komi"]) == (cells.split(), 1, 0.5)
    assert game.parse(str(game.start())) == game.start()


def test_a_game_without_a_handicap_keeps_the_name_that_files_know_it_by():
    assert sparring.catalog.games.in_full(sparring.game("go:handicap=0")) == "go:size=9,players=2,komi=7.5"
    with pytest.raises(sparring.SettingError, match="handicap"):
        sparring.game("go:size=7,handicap=5")
