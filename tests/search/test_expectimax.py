import math
import os
import subprocess

import pytest
from slow_network import places_of
from support import COMMAND, random_game

import sparring
from sparring.games.tiles.layout import DROPS


def slowly(agent, position, depth):
    """The slider's expected final score, by the plain rules."""
    if position.over:
        return position.scores[0]
    if position._state[DROPS] and depth == 0:
        weights, network = agent._searcher.weights, agent._searcher.network
        return position.scores[0] + weights[places_of(network, position._state[:-3], weights.size)].sum()
    values = [slowly(agent, position.play(move), depth - (position.turn == 0)) for move in position.moves()]
    if position.turn == sparring.CHANCE:
        return sum(chance * value for chance, value in zip(position.chances(), values, strict=True))
    return max(position.scores[0], *values) if position.turn == 0 else min(values)


@pytest.mark.parametrize("evil", ["off", "blind", "sighted"])
@pytest.mark.parametrize("depth", [1, 2, 3])
def test_it_agrees_with_a_plain_search_in_both_seats(agent_path, evil, depth):
    game = sparring.game(f"2584:evil={evil}")
    agent = sparring.agent(f"{agent_path}:depth={depth}", game)
    late = [position for position in random_game(game, 1) if position.turn >= 0][-8:]
    for position in late[-3:] if depth == 3 else late:
        sign = -1 if position.turn else 1
        expected = {m: sign * slowly(agent, position.play(m), depth - (position.turn == 0)) for m in position.moves()}
        assert dict(agent.analyse(position)) == pytest.approx(expected, rel=1e-4)


def with_cutoff(agent, position, depth, allowed):
    """The same after a slide, where a drop's surprise is in half bits."""
    if depth == 0 or allowed < 0:
        return slowly(agent, position, 0)
    value = 0
    for chance, drop in zip(position.chances(), position.moves(), strict=True):
        after, left = position.play(drop), allowed - round(-2 * math.log2(chance))
        value += chance * max(
            [after.scores[0], *(with_cutoff(agent, after.play(m), depth - 1, left) for m in after.moves())]
        )
    return value


@pytest.mark.parametrize("memory", [0, "1M"])
def test_unlikely_lines_are_left_to_the_network(agent_path, memory):
    position = sparring.game("2584").parse("1,0,5,0/3,13,34,1/8,21,2,89/144,55,13,5")
    cut, whole = (sparring.agent(f"{agent_path}:depth=5,cutoff={odds},memory={memory}", "2584") for odds in (1 / 16, 0))
    expected = {move: with_cutoff(cut, position.play(move), 4, 8) for move in position.moves()}
    assert dict(cut.analyse(position)) == pytest.approx(expected, rel=1e-5)
    assert dict(whole.analyse(position)) != pytest.approx(expected, rel=1e-5)


@pytest.mark.parametrize(("tight", "depth"), [(2, 2), (3, 3)])
def test_a_tight_board_is_searched_deeper(agent_path, tight, depth):
    position = sparring.game("2584").parse("1,0,5,0/3,13,34,1/8,21,2,89/144,55,13,5")
    one, other = (
        sparring.agent(f"{agent_path}:{text}", "2584") for text in (f"depth=2,tight={tight}", f"depth={depth}")
    )
    assert one.analyse(position) == other.analyse(position)


def test_the_evil_places_the_opening_tiles_by_search():
    game = sparring.game("2584:rows=2,cols=3,evil=blind")
    agent, start = sparring.agent("expectimax:depth=1", game), game.start()
    expected = {move: -slowly(agent, start.play(move), 1) for move in start.moves()}
    assert dict(agent.analyse(start)) == pytest.approx(expected, rel=1e-5)


@pytest.mark.parametrize("evil", ["off", "blind", "sighted"])
def test_searched_to_the_end_it_is_exact(evil):
    game = sparring.game(f"2048:rows=2,cols=2,evil={evil}")
    position = game.parse("2,4/0,2")
    exact = dict(sparring.agent("perfect", game).analyse(position))
    assert dict(sparring.agent("expectimax:depth=60", game).analyse(position)) == pytest.approx(exact, rel=1e-5)


@pytest.mark.parametrize("settings", ["memory=0", "memory=1K", "threads=3", "time=10m", "sims=100000000"])
def test_tables_threads_and_deepening_change_no_value(agent_path, settings):
    position = sparring.game("2584").parse("1,0,0,0/3,1,0,0/8,21,2,0/144,55,13,5")
    plain, other = (sparring.agent(f"{agent_path}:{text}", "2584") for text in ("depth=4", f"depth=4,{settings}"))
    assert other.analyse(position) == plain.analyse(position)


@pytest.mark.parametrize("limit", ["time=0.0001ms", "sims=1"])
def test_with_no_time_it_answers_from_depth_one(agent_path, limit):
    position = sparring.game("2584").parse("1,0,0,0/3,1,0,0/8,21,2,0/144,55,13,5")
    shallow, hurried = (sparring.agent(f"{agent_path}:{text}", "2584") for text in ("depth=1", limit))
    assert hurried.analyse(position) == shallow.analyse(position)


class Plainly:
    """Hides an agent's tuned kernel, so that a match asks it for each move."""

    def __init__(self, agent):
        self.choose, self.reset, self.observe = agent.choose, agent.reset, agent.observe


@pytest.mark.parametrize(
    ("evil", "depth", "placer"),
    [
        ("off", 1, None),
        ("off", 2, None),
        ("blind", 2, "first"),
        ("sighted", 1, "random"),
        ("blind", 1, "{}:depth=1"),
        ("sighted", 3, "{}:depth=2"),
        ("blind", 1, "expectimax:depth=1"),
    ],
)
def test_compiled_games_are_the_plain_games(agent_path, evil, depth, placer):
    game = sparring.game(f"2584:evil={evil}")
    slider = sparring.agent(f"{agent_path}:depth={depth}", game)
    rivals = [placer.format(agent_path)] if placer else []
    fast, slow = (sparring.match(game, [agent, *rivals], games=2, seed=3) for agent in (slider, Plainly(slider)))
    assert (fast.agents[0].interval, fast.plies, fast.reached) == (slow.agents[0].interval, slow.plies, slow.reached)


def test_the_evil_is_worse_for_the_player_than_first_or_chance(agent_path):
    player = f"{agent_path}:depth=1"
    against = {
        placer: sparring.match("2584:evil=blind", [player, placer], games=100, seed=1).agents[0]
        for placer in (player, "first", "random")
    }
    assert against[player].interval[1] < min(against["first"].interval[0], against["random"].interval[0])


def test_a_slider_notices_a_placer_that_always_takes_the_first_cell(agent_path):
    game = sparring.game("2584:evil=blind")
    watching, wary, sure = (
        sparring.agent(f"{agent_path}{extra}", game) for extra in ("", ":placer=blind", ":placer=first")
    )

    def follow(position, pick, plies):
        while plies > 0 or position.turn != 0:
            move = wary.choose(position) if position.turn == 0 else position.moves()[pick]
            watching.observe(position, move)
            position, plies = position.play(move), plies - 1
        return position

    position = follow(game.start(), 0, 20)
    assert watching.analyse(position) == wary.analyse(position) != sure.analyse(position)
    position = follow(position, 0, 60)
    assert watching.analyse(position) == sure.analyse(position)
    position = follow(position, -1, 3)
    assert watching.analyse(position) == wary.analyse(position)


def test_a_player_and_its_evil_twin_share_their_weights(agent_path):
    player, evil = (sparring.agent(f"{agent_path}:depth={depth}", "2584:evil=blind") for depth in (2, 1))
    assert player._searcher.weights is evil._searcher.weights is evil.spawn()._searcher.weights


@pytest.mark.parametrize("game", ["2048", "2584", "2584:rows=3,cols=4"])
def test_the_heuristic_beats_greedy(game):
    searched, greedy = (sparring.match(game, [name], games=20, seed=1).agents[0] for name in ("expectimax", "greedy"))
    assert searched.score > 2 * greedy.score


def test_it_runs_on_a_cpu_with_no_modern_instructions(agent_path, ask):
    """Compiled for the baseline CPU, training and search give what they give here."""
    environment = os.environ | {"NUMBA_CPU_NAME": "generic", "NUMBA_CPU_FEATURES": ""}
    for words, key in (
        (["train", "2584", "--games", "200", "--seed", "1"], "moves"),
        (["match", "2584", str(agent_path), "--games", "3", "--seed", "1"], "plies"),
    ):
        done = subprocess.run([*COMMAND, *words, "--json"], env=environment, capture_output=True, text=True, check=True)
        assert f'"{key}": {ask(*words)[key]},' in done.stdout
