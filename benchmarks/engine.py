"""The engine in users' games, its threads, and the sequential test that measures changes to it."""

import random
import statistics

from common import Timed, Trial, begin_table, mean_ms, outcome, row, run_parts
from common import sparring as command
from draughts_strength import russian_openings

import sparring
from sparring.arena.sprt import Sprt

OWN_GAMES = [f"examples/games/{name}.py" for name in ("breakthrough", "dots", "kalah")]


def learners(trial: Trial, games: list[str], time: str, count: int) -> None:
    begin_table("Game", "Training", "`patterns` against `ntuple`, 20 ms a move", "Mean ms a move", "The other's")
    for game in games:
        files = [trial.train(game, learner, time) for learner in ("patterns", "ntuple")]
        agents = [Timed(sparring.agent(f"{file}:time=20ms", game)) for file, _ in files]
        result = sparring.match(game, agents, games=count, random_moves=4, seed=1).agents[0]
        row([f"`{game.rpartition('/')[2]}`", files[0][1].partition(",")[0], outcome(vars(result)), *mean_ms(*agents)])


def own(trial: Trial) -> None:
    learners(trial, OWN_GAMES, "2m", 200)


def built_in(trial: Trial) -> None:
    learners(trial, ["go", "four-in-a-row:players=2"], "2m", 60)


def threads(trial: Trial) -> None:
    begin_table("Game", "Two threads against one, 10 ms a move", "Bounds in Elo", "Test")
    (ballots := trial.folder / "ballots.txt").write_text("\n".join(russian_openings()))
    for game, bounds, options in (("othello", "0,30", []), ("draughts", "0,10", ["--openings", ballots])):
        agents = (f"best:time=10ms,book=false,threads={count}" for count in (2, 1))
        result = command("match", game, *agents, "--sprt", bounds, "--games", 900, "--seed", 1, *options)
        verdict = f"{result['sprt']['verdict'] or 'No verdict'}, LLR {result['sprt']['llr']:.2f}"
        row([f"`{game}`", outcome(result["agents"][0]), bounds, verdict])


def errors(_: Trial, tests: int = 1000) -> None:
    """Each opening favours one colour by a random amount, so the games of a pair are not independent."""
    begin_table("Bounds", "Draws", "H1 when H0 is true", "H0 when H1 is true", "Mean pairs")
    rng = random.Random(1)
    for bounds, draws in (((0, 30), 0.1), ((0, 20), 0.7), ((-50, 50), 0.3)):
        wrong, pairs = [0, 0], []
        for truth, elo in [*enumerate(bounds)] * tests:
            test, mean = Sprt(*bounds), 1 / (1 + 10 ** (-elo / 400))
            while not test.verdict:
                bias = rng.uniform(-0.1, 0.1)
                odds = [(1 - one - draws / 2, draws, one - draws / 2) for one in (mean + bias, mean - bias)]
                test.add(sum(rng.choices((0, 0.5, 1), game)[0] for game in odds) / 2)
            wrong[truth] += test.verdict != f"H{truth}"
            pairs.append(sum(test.rounds.values()))
        shares = (f"{count / tests:.1%}" for count in wrong)
        row(["{}, {}".format(*bounds), f"{draws:.0%}", *shares, round(statistics.fmean(pairs))])


if __name__ == "__main__":
    run_parts({"own": own, "built-in": built_in, "threads": threads, "errors": errors})
