"""How strong the draughts players are.

KESTOG and GUINN are the commands of KestoG 1.4 (github.com/rhalbersma/kestog) and GuiNN 2.06
(github.com/jonkr2/GuiNN_Checkers), each behind a Hub adapter. RELEASE is the `sparring` command of commit 1ef5da0.
SPARRING_TEST_DATA is the folder that holds outside/russian_ballots.json, the tournament openings of pydraughts.
"""

import json
import random
import statistics
from typing import Any

from common import Timed, Trial, against, begin_table, mean_ms, needed, outcome, outside, row, run_parts

import sparring

GAME, ENGLISH = "draughts", "draughts:variant=english"
EVERY_IMPROVEMENT = "longest=true,shots=true,advanced=true,breakthrough=true"


def russian_openings() -> list[str]:
    """The ballots, in a fixed shuffle."""
    openings = list(dict.fromkeys(json.loads(outside("russian_ballots.json").read_text())["all"].values()))
    random.Random(2).shuffle(openings)
    return openings


def english_openings() -> list[sparring.Position]:
    """Those of three plies that a search finds roughly level, in a fixed shuffle."""
    positions, judge = [sparring.game(ENGLISH).start()], sparring.agent("best:sims=300000", ENGLISH)
    for _ in range(3):
        positions = list({str(one): one for old in positions for one in map(old.play, old.moves())}.values())
    random.Random(2).shuffle(positions)
    return [position for position in positions if abs(judge.analyse(position)[0].value - 0.5) < 0.25]


def ballots(trial: Trial) -> list[object]:
    """The options for a match from the ballots, each played with both colours, two at a time."""
    (file := trial.folder / "ballots.txt").write_text("\n".join(russian_openings()))
    return ["--openings", file, "--threads", 2]


def beside(name: str, command: str, game: str, openings: list[Any], games: int = 200) -> None:
    """The peer is given 100 ms. Sparring's limit is that, or the peer's mean time in two games if that is less."""
    peer = Timed(sparring.agent(f"hub:time=100ms,patience=300s,{command}", game))
    sparring.match(game, [peer, "best:time=10ms"], games=2, openings=openings[-1:])
    limit, peer.seconds = min(round(statistics.fmean(peer.seconds[1:]), 3), 0.1), []
    ours = Timed(sparring.agent(f"best:time={limit},tables=4,book=false", game))
    result = sparring.match(game, [ours, peer], games=games, openings=openings, seed=1)
    begin_table(f"Against {name}", "Forfeits", "Mean ms a move", "The peer's")
    row([outcome(vars(result.agents[0])), len(result.forfeits), *mean_ms(ours, peer)])


def kestog(_: Trial) -> None:
    beside("KestoG 1.4", needed("KESTOG"), GAME, russian_openings())


def guinn(_: Trial) -> None:
    beside("GuiNN 2.06", needed("GUINN"), ENGLISH, english_openings())


def release(_: Trial) -> None:
    command = f"{needed('RELEASE')} engine draughts best:tables=4,book=false"
    beside("commit 1ef5da0", command, GAME, russian_openings())


def learning(trial: Trial) -> None:
    file, training = trial.train(GAME, "patterns", "10m")
    begin_table("Training", "Against the same search on material, 10 ms a move")
    agents = (f"{file}:time=10ms,tables=4,book=false,evaluation={kind}" for kind in ("patterns", "material"))
    row([training, outcome(against(GAME, *agents, games=200, options=ballots(trial)))])


def variants(trial: Trial) -> None:
    begin_table("Variant", "`best` against the same search on material, 10 ms a move")
    for variant in ("english", "poddavki", "brazilian", "pool"):
        agents = (f"best:time=10ms,tables=4,book=false,evaluation={kind}" for kind in ("patterns", "material"))
        options = "--random-moves", 3, "--threads", 2
        row([variant, outcome(against(f"{GAME}:variant={variant}", *agents, games=100, options=options))])


def thumb(trial: Trial) -> None:
    begin_table("Agent", "Opponent", "Score")
    for opponent in ("rules", f"rules:{EVERY_IMPROVEMENT}"):
        result = against(GAME, "best:time=10ms", opponent, games=300, options=["--threads", 2])
        row(["`best:time=10ms`", f"`{opponent}`", outcome(result)])
    styles = (f"style={style}" for style in ("traps", "race", "blockade"))
    for agent in (*(f"rules:{one}" for one in (*EVERY_IMPROVEMENT.split(","), EVERY_IMPROVEMENT, *styles)), "random"):
        row([f"`{agent}`", "`rules`", outcome(against(GAME, agent, "rules", games=600))])
    for depth in (2, 6):
        result = against(GAME, f"minimax:depth={depth},memory=1M", "rules", games=200, options=ballots(trial))
        row([f"`minimax:depth={depth}`", "`rules`", outcome(result)])


if __name__ == "__main__":
    run_parts({part.__name__: part for part in (kestog, guinn, release, learning, variants, thumb)})
