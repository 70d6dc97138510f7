"""The robots, each through its real client library: a brick on a pty with 30 ms of delay, and a qi service."""

import contextlib
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from common import Trial, begin_table, row, run_parts

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from rigs.brick import PtyBrick, Pupil, audit
from rigs.nao import QiNao
from rigs.running import Table

from sparring.table.history import History

TOWERS, GAMES_A_TOWER, NAO_GAMES = 10, 10, 10


def one_tower(folder: Path, number: int) -> tuple[int, list[int], list[float]]:
    """The games, what was lost, and how far from a whole turn the arm was after each cube."""
    home = folder / f"tower-{number}"
    with (
        contextlib.closing(PtyBrick(folder / f"brick-{number}")) as rig,
        contextlib.closing(Table("sticks", "--robot", rig.address, "--seed", number, home=home)) as table,
    ):
        table.says("Fill the tower")
        pupil, began = Pupil(rig.brick, number, GAMES_A_TOWER), time.monotonic()
        while len(pupil.winners) < GAMES_A_TOWER and time.monotonic() < began + 120 * GAMES_A_TOWER:
            pupil.act(time.monotonic() - began)
            time.sleep(0.02)
        errors = [angle - 360 * round(angle / 360) for angle in rig.firmware.rests[1:]]
        table.interrupt()
    with contextlib.closing(History(home / "history.sqlite")) as history:
        games = [
            ([seat.agent for seat in record.setup.seats], [ply.move for ply in history.plies(record.id)])
            for record in reversed(history.latest(None, 1000))
        ]
    return len(games), audit(pupil, games), errors


def tower(trial: Trial) -> None:
    with ThreadPoolExecutor(TOWERS) as threads:
        games, lost, errors = zip(*threads.map(one_tower, [trial.folder] * TOWERS, range(TOWERS)), strict=True)
    begin_table("Games", "Presses lost", "Cubes lost", "Winners misnamed", "Cubes", "Worst degrees", "Worst after 110")
    worst, drift = max(abs(error) for one in errors for error in one), max(abs(one[-1]) for one in errors)
    row([sum(games), *map(sum, zip(*lost, strict=True)), sum(map(len, errors)), f"{worst:.1f}", f"{drift:.1f}"])


def one_nao(folder: Path, number: int) -> tuple[bool, int, bool, int, bool]:
    seat = number % 2
    with contextlib.closing(QiNao(seats=[seat], seed=number)) as robot:
        before, seats = robot.ask("state")["own"], ["human", "minimax:depth=4"][:: 1 - 2 * seat]
        with contextlib.closing(Table("draughts", *seats, "--robot", robot.address, home=folder / "nao")) as table:
            result = table.result(900)
        time.sleep(0.5)
        state = robot.ask("state")
    return (
        result["over"],
        result["plies"],
        result["moves"] == state["moves"],
        result["questions"],
        state["own"] == before,
    )


def nao(trial: Trial) -> None:
    with ThreadPoolExecutor(2) as threads:
        games = list(threads.map(one_nao, [trial.folder] * NAO_GAMES, range(NAO_GAMES)))
    begin_table("Games finished", "Plies", "Games with every move right", "Questions", "Robots left as found")
    row([*map(sum, zip(*games, strict=True))])


def timed(table: Table, cause: Callable[[], object], words: str) -> str:
    cause()
    began = time.monotonic()
    table.says(words)
    return f"{time.monotonic() - began:.1f}"


def faults(trial: Trial) -> None:
    """The tower's come in mid-turn, all in one game."""
    begin_table("Fault", "Seconds until it is named")
    home = trial.folder / "faults"
    with (
        contextlib.closing(PtyBrick(trial.folder / "brick")) as rig,
        contextlib.closing(Table("sticks:pile=5,take=1", "human", "first", "--robot", rig.address, home=home)) as table,
    ):
        arm, brick = rig.brick.arm, rig.brick
        table.says("Your turn")
        row(["NXT: a missing sensor", timed(table, lambda: None, "touch sensor 2")])
        cases = [
            ("a dropped link", rig.close, "is lost", rig.plug),
            (
                "a reply that breaks off",
                lambda: setattr(rig, "cut", True),
                "broke off",
                lambda: setattr(rig, "cut", False),
            ),
            ("a stall of 4 s", lambda: rig.stall(4), "does not answer", lambda: None),
            ("a jammed motor", lambda: setattr(arm, "jammed", True), "jammed", lambda: brick.tap("centre")),
        ]
        for number, (name, cause, words, mend) in enumerate(cases):
            brick.tap("sensor-2") if number % 2 == 0 else None
            while abs(arm.speed) < 300:
                time.sleep(0.01)
            row([f"NXT: {name}", timed(table, cause, words)])
            time.sleep(1)
            brick.catch_up()
            assert (arm.power, arm.speed) == (0, 0)
            arm.jammed = False
            mend()
            table.says("Cubes left")
        brick.tap("sensor-2")
        assert (table.result()["over"], arm.cubes) == (True, [1, -1, 1, -1, 1])
    with contextlib.closing(QiNao()) as robot:
        robot.ask("install", ["English"])
        with contextlib.closing(Table("draughts", "--robot", robot.address, "--voice", "ru", home=home)) as table:
            row(["NAO: a missing language, start-up included", timed(table, lambda: None, "Russian")])
            table.says("My move")
            row(["NAO: a dropped link", timed(table, lambda: robot.ask("unplug"), "is lost")])
            robot.ask("plug")
            table.says("My move")
            row(["NAO: an empty picture", timed(table, lambda: robot.ask("blind", True), "no picture")])
            robot.ask("blind", False)
            table.says("My move")
            table.interrupt()


if __name__ == "__main__":
    run_parts({"tower": tower, "nao": nao, "faults": faults})
