"""Results that are certain are said to be, with their distance."""

import random

import pytest

import sparring
from sparring.search.minimax.solver import Perfect, SolverSettings

DRAWN, WON = "W:WKc1,Ke1,Kg1:BKh8", "W:WKc3,Kd6,Ke3:BKh4"


def shortest(position, seat, plies):
    """Whether the seat can force a win within so many plies, by plain search."""
    if position.over or not plies:
        return position.over and position.scores[seat] == 1
    return (any if position.turn == seat else all)(
        shortest(position.play(move), seat, plies - 1) for move in position.moves()
    )


def check_distances(game, text, moves, most):
    position, checked = sparring.game(game).parse(text), 0
    for entry in moves:
        if entry["plies"] and entry["plies"] <= most:
            seat, reached = position.turn ^ (entry["proven"] == "loss"), position.play(entry["move"])
            assert shortest(reached, seat, entry["plies"] - 1)
            assert entry["plies"] < 3 or not shortest(reached, seat, entry["plies"] - 3)
            checked += 1
    return checked


@pytest.mark.parametrize("agent", ["perfect", "minimax:depth=9", "mcts:sims=20000"])
def test_a_small_games_moves_are_proven(agent, ask):
    moves = ask("analyse", "tic-tac-toe", "--position", "b2 a2", "--agent", agent)["moves"]
    assert (moves[0]["proven"], moves[0]["plies"]) == ("win", 5)
    assert check_distances("tic-tac-toe", "b2 a2", moves, 9)


def test_nothing_is_proven_in_the_opening(ask):
    moves = ask("analyse", "draughts", "--agent", "best:depth=4")["moves"]
    assert {(move["proven"], move["plies"]) for move in moves} == {(None, None)}


def test_a_drawn_ending_says_so_and_gives_no_king_away(ask, cli):
    found, start = ask("analyse", "draughts", "--position", DRAWN), sparring.game("draughts").parse(DRAWN)
    assert {move["proven"] for move in found["moves"]} == {"draw"}
    for move in found["moves"][:3]:
        assert not any(":" in str(reply) for reply in start.play(move["move"]).moves())
    assert "Draw" in cli("analyse", "draughts", "--position", DRAWN)[1]


def test_solve_uses_the_tablebases(ask, cli):
    assert ask("solve", "draughts", "--position", DRAWN, "--time", "10s")["value"] == 0.5
    found = ask("solve", "draughts", "--position", WON, "--time", "10s")
    count = (found["moves"][0]["plies"] + 1) // 2
    assert (found["value"], f"White wins in {count}" in cli("analyse", "draughts", "--position", WON)[1]) == (1, True)


def test_distances_in_draughts_agree_with_a_plain_search(ask):
    checked = 0
    for text in ("W:Wc3:Be5", "W:WKa1,c5:Bb8,h6", "W:Wc3,e3:Bd6", "B:WKd4:Bg7,a7"):
        checked += check_distances("draughts", text, ask("solve", "draughts", "--position", text)["moves"], 6)
    assert checked >= 3


def test_the_draw_rules_count_in_a_proof():
    game, chance = sparring.game("draughts"), random.Random(1)
    solver, plain = sparring.agent("perfect", game), Perfect(game, SolverSettings())
    for _ in range(12):
        one, two, lone = chance.sample(["a3", "c1", "e3", "g1", "h2", "b8", "d6", "h6", "f8", "a7"], 3)
        position = game.parse(f"W:WK{one},K{two}:BK{lone} short={chance.randrange(4, 9)}")
        assert dict(solver.analyse(position)) == dict(plain.analyse(position))
