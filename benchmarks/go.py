"""The engine in Go beside GNU Go and Pachi, and with three players beside plain tree search.

GNUGO is GNU Go 3.8's program, if `gnugo` is not on the path. PACHI is the command of Pachi (github.com/pasky/pachi),
built without its network, with the options `-d 0 -t =2500 --rules chinese threads=1,pondering=0`. DATA_DIR names the
folder of its patterns. Any limit under a second gives it 100 ms, so it gets as many simulations as take it 200 ms.
"""

import os

from common import Timed, Trial, begin_table, mean_ms, needed, outcome, row, run_parts

import sparring

GNU_GO = f"gtp:{os.environ.get('GNUGO', 'gnugo')} --mode gtp --level 10 --chinese-rules --positional-superko"
PLAIN = "mcts:playouts=guided,exploration=0.4"


def play(game: str, time: str, peer: str, games: int = 100) -> None:
    """From the empty board, in every seat alike."""
    others, name = sparring.game(game).seats - 1, f"best:time={time}"
    name += ",resign=0.03" * (others == 1)
    agents = [Timed(sparring.agent(one, game)) for one in (name, *[peer] * others)]
    result = sparring.match(game, agents, games=games, threads=2, seed=1)
    row([f"`{game}`", time, outcome(vars(result.agents[0])), len(result.forfeits), *mean_ms(*agents[:2])])


def heading(peer: str) -> None:
    begin_table("Game", "Our limit", f"Against {peer}", "Forfeits", "Mean ms a move", "The peer's")


def gnugo(_: Trial) -> None:
    heading("GNU Go at level 10")
    play("go", "200ms", GNU_GO)


def larger(_: Trial) -> None:
    heading("GNU Go at level 10")
    play("go:size=13", "1s", GNU_GO, 16)


def pachi(_: Trial) -> None:
    """The engine often stops early, so this limit gives both the same mean time."""
    heading("Pachi")
    play("go", "330ms", f"gtp:{needed('PACHI')}")


def three(_: Trial) -> None:
    heading(f"two of `{PLAIN}`")
    for size in 7, 9:
        play(f"go:size={size},players=3", "10ms", f"{PLAIN},time=10ms", 102)


def designs(trial: Trial) -> None:
    """Each learns from nothing for the same time."""
    begin_table("Learner", "Training", f"Against `{PLAIN}`", "Mean ms a move", "The peer's")
    for learner, given in ("rave", {}), ("zero", {}), ("zero", {"ownership": 0, "tactics": "false"}):
        file, training = trial.train("go", learner, "1h", **given)
        agents = [Timed(sparring.agent(one, "go")) for one in (f"{file}:time=10ms", f"{PLAIN},time=10ms")]
        result = sparring.match("go", agents, games=40, threads=1, seed=1)
        name = ", ".join(f"`{word}`" for word in (learner, *(f"{key}={value}" for key, value in given.items())))
        row([name, training, outcome(vars(result.agents[0])), *mean_ms(*agents)])


if __name__ == "__main__":
    run_parts({part.__name__: part for part in (gnugo, larger, pachi, three, designs)})
