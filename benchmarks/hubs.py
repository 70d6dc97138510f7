"""The exported Pybricks programs, under MicroPython on a stand-in hub. `micropython` must be on the path."""

import random
import sys
from pathlib import Path

from common import Trial, begin_table, row, run_parts

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from rigs.hub import Hub, compiled_size
from rigs.hub_players import faults, program, stored_boxes, tower_game

from sparring.catalog.games import find_game

GAMES, SEEDS, BACKGROUND_GAMES = 100, 50, 2000


def games(_: Trial) -> None:
    """A press that is lost or counted twice shows as a cube on the wrong side, or as a game that never ends."""
    begin_table("Hub", "Games", "Cubes", "Presses or cubes lost", "Winners misnamed")
    rules = find_game("sticks").rules
    for model, name in (("prime", "SPIKE Prime"), ("ev3", "EV3")):
        with Hub(program(), model=model) as hub:
            played = [tower_game(hub, rules, random.Random(number), number % 2) for number in range(GAMES)]
        lost = map(sum, zip(*(faults(rules, *one) for one in played), strict=True))
        row([name, GAMES, sum(len(cubes) for _, cubes, _ in played), *lost])


def learning(_: Trial) -> None:
    begin_table("Game", "Runs", "Runs with every winning move commonest", "Its least share of a box")
    for name in ("sticks", "sticks:misere=true", "sticks:pile=21,take=3"):
        rules, learned, shares = find_game(name).rules, 0, []
        for seed in range(SEEDS):
            with Hub(program(name, GAMES_A_SECOND=100), seed=seed) as hub:
                assert sum(hub.run(10 * BACKGROUND_GAMES, ["wins"])["wins"]) <= BACKGROUND_GAMES
            boxes = [box for one_set in stored_boxes(hub, rules.pile, rules.take) for box in one_set.items()]
            found = [(beads, winning) for left, beads in boxes if (winning := (left - rules.misere) % (rules.take + 1))]
            learned += all(sum(count >= beads[winning - 1] for count in beads) == 1 for beads, winning in found)
            shares += [beads[winning - 1] / sum(beads) for beads, winning in found]
        row([f"`{name}`", SEEDS, learned, f"{min(shares):.0%}"])


def sizes(_: Trial) -> None:
    begin_table("Game, with a perfect agent's beads", "Bytes compiled")
    for name in ("sticks", "sticks:pile=127", "hexapawn", "tic-tac-toe"):
        row([f"`{name}`", f"{compiled_size(program(name, 'perfect')):,}"])


if __name__ == "__main__":
    run_parts({"games": games, "learning": learning, "sizes": sizes})
