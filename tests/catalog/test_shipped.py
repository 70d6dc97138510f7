import pytest

import sparring
from sparring.formats import agent_file
from sparring.games.registry import profile_of

FLOORS = {"2584": 65_000, "2584:spawn=classic": 800_000, "2048": 200_000}
BOARDS = ("connect-four", "four-in-a-row", "othello", "othello:players=3")
GO = "go", "go:players=3"
VARIANTS = "english", "poddavki", "international", "antidraughts"
DRAUGHTS = ("draughts", *(f"draughts:variant={variant}" for variant in VARIANTS))


@pytest.mark.parametrize(
    ("games", "size"), [(FLOORS, 17_000_000), (BOARDS, 20_000_000), (DRAUGHTS, 15_000_000), (GO, 1_000_000)]
)
def test_they_are_small_and_say_how_they_were_made(games, size):
    paths = [profile_of(sparring.game(name)).shipped_file for name in games]
    assert sum(path.stat().st_size for path in set(paths)) <= size
    for name, path in zip(games, paths, strict=True):
        assert any(one.startswith(f"sparring train {name} --") for one in agent_file.load(path).header.commands)


@pytest.mark.parametrize("game", BOARDS)
def test_best_beats_mcts_at_a_board_game(game):
    rivals = ["mcts:sims=500"] * (sparring.game(game).seats - 1)
    result = sparring.match(
        game, ["best:sims=100" if len(rivals) > 1 else "best:depth=4", *rivals], games=48, seed=1, random_moves=2
    )
    assert result.agents[0].interval[0] > 1 / (1 + len(rivals))


def test_without_search_best_does_its_share_of_the_blocking():
    game = sparring.game("four-in-a-row")
    position = game.parse("d6 c4 e4 d5 d3 e3 d4 d7 e5")
    assert sparring.agent("best:depth=1", game).choose(position) in ("e2", "e6")


def test_best_stops_counting_on_a_seat_that_it_sees_playing_at_random():
    class Blind:
        def __init__(self):
            self.choose = sparring.agent("best:depth=1", "four-in-a-row").choose

    def score(agent):
        table = [agent, *(sparring.agent(name, "four-in-a-row") for name in ("random", "mcts:sims=2000"))]
        return (
            sum(sparring.match("four-in-a-row", table, games=3, seed=seed).agents[0].score for seed in range(60)) / 60
        )

    assert score(sparring.agent("best:depth=1", "four-in-a-row")) > score(Blind()) + 0.05


@pytest.mark.parametrize(("game", "floor"), FLOORS.items())
def test_best_is_strong(game, floor):
    assert sparring.match(game, ["best:depth=2"], games=8, threads=2, seed=1).agents[0].score > floor


@pytest.mark.parametrize("game", ["2048", "2584:rows=3"])
def test_best_takes_5_ms_for_a_slide_unless_it_has_another_limit(game):
    limits = [sparring.agent(name, game)._searcher.limits for name in ("best", "best:threads=2", "best:depth=3")]
    assert [(one.time, one.depth, one.cutoff > 0) for one in limits] == [(0.005, None, True)] * 2 + [(None, 3, False)]


def test_best_takes_the_evils_seat_too():
    evil, chance = (
        sparring.match("2584:evil=blind", ["best:depth=1", p], games=20, seed=1) for p in ("best:depth=2", "random")
    )
    assert evil.agents[0].score < chance.agents[0].score / 2


@pytest.mark.parametrize(
    ("game", "same_as"),
    [("2048:rows=2,cols=2", "perfect"), ("2584:rows=3,cols=4", "expectimax:depth=2"), ("tic-tac-toe", "perfect")],
)
def test_with_nothing_shipped_best_is_the_strongest_search(game, same_as):
    others = ["random"] * (sparring.game(game).seats - 1)
    best, other = (sparring.match(game, [name, *others], games=5, seed=1) for name in ("best:depth=2", same_as))
    assert (best.plies, best.agents[0].score) == (other.plies, other.agents[0].score)
