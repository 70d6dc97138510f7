"""The speed of draughts: moves and search beside KestoG, tablebases, and reading PDN.

KESTOG and SPARRING_TEST_DATA are as for draughts_strength.py. Besides Hub, the adapter must answer `perft depth=N`
with `perft nodes=N time=SECONDS`, and search for a fixed time on `go analyze`.
"""

import contextlib
import json
import shlex
import subprocess
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from common import COMMAND, Trial, begin_table, compare, needed, outside, row, run_parts, sparring, whole_command

from sparring import Position, game
from sparring.games.draughts.hub.protocol import read_line, write_board
from sparring.games.draughts.rules import variant_of
from sparring.games.draughts.state import board_in

READ_TO_ITS_END = 0, 1  # Real files have some bad games.
POSITIONS = (
    "start",
    "W:Wa3,b2,c1,c3,e1,e3,f2,f4,g3,h2:Ba7,b6,b8,c5,d6,d8,f6,f8,g7,h6",
    "W:Wa3,c3,d2,e3,f4,g3,h4:Ba5,b6,c5,d6,e7,f6,h6",
    "W:Wa3,Kc1,e3,h2:Ba7,Kd8,f6,h6",
)

Ask = Callable[..., dict[str, str]]


@contextlib.contextmanager
def hub_engine(command: list[str]) -> Iterator[Ask]:
    """Gives a function that sends lines, and returns all that the engine says up to a given answer."""
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as engine:

        def ask(answer: str, *lines: str) -> dict[str, str]:
            print(*lines, sep="\n", file=engine.stdin, flush=True)
            said: dict[str, str] = {}
            for word, arguments in map(read_line, engine.stdout):
                said |= arguments
                if word == answer:
                    return said
            raise EOFError(command)

        ask("ready", "hub", "init")
        yield ask


def as_sent(position: Position) -> str:
    return f"pos pos={write_board(variant_of(position.game.rules), board_in(position._state))}"


def rate(facts: dict[str, str], clock: str = "time") -> float:
    return float(facts["nodes"]) / float(facts[clock])


def speeds(name: str, peer: str, command: str, perfts: dict[str, tuple[str, int]], positions: Sequence[str]) -> None:
    begin_table("A second", "Sparring", peer, "Ratio (range)")
    parse = game(name).parse
    with hub_engine([*COMMAND, "engine", name, "best:tables=0"]) as ours, hub_engine(shlex.split(command)) as theirs:
        for title, (text, depth) in perfts.items():
            compare(
                f"Perft {depth} from {title}, leaves",
                lambda text=text, depth=depth: rate(sparring("perft", name, depth, "--position", text), "seconds"),
                lambda text=text, depth=depth: rate(theirs("perft", as_sent(parse(text)), f"perft depth={depth}")),
            )
        for position in map(parse, positions):
            lines, board = ["new-game", as_sent(position), "level move-time=1", "go analyze"], board_in(position._state)
            compare(
                f"Search with {(board.mine | board.theirs).bit_count()} pieces, positions",
                lambda lines=lines: rate(ours("done", *lines)),
                lambda lines=lines: rate(theirs("done", *lines)),
            )


def speed(_: Trial) -> None:
    speeds("draughts", "KestoG", needed("KESTOG"), {"the start": ("start", 11)}, POSITIONS)


def tables(trial: Trial) -> None:
    begin_table("Whole command", "Seconds", "Peak memory")
    fresh = {"SPARRING_HOME": trial.folder / "home", "NUMBA_CACHE_DIR": trial.folder / "cache"}
    first = {name: folder.with_suffix(".first") for name, folder in fresh.items()}
    for name, words, environment in (
        ("Tables to four pieces, compiling included", ["endgames"], fresh),
        ("Tables to five pieces", ["endgames", "--pieces", 5], fresh),
        ("`analyse` at 10 ms, the first time", ["analyse", "draughts", "--agent", "best:time=10ms"], first),
        ("The same again", ["analyse", "draughts", "--agent", "best:time=10ms"], first),
    ):
        seconds, peak = whole_command(*words, **environment)
        row([name, f"{seconds:.1f}", f"{peak:,.0f} MB"])


def pdn(trial: Trial) -> None:
    expected = json.loads(outside("pdn", "expected.json").read_text("utf-8"))["files"]
    begin_table("File", "Games", "Games a second, start-up included", "Peak memory")
    for name in ("russian/abatsiev.cp1251.pdn", "standard/succeed/ussr1947.pdn"):
        whole_command("replay", outside("pdn", name), statuses=READ_TO_ITS_END)
        for games in (10_000, 50_000):
            copies = games // expected[name]["game_count"]
            (file := trial.folder / "large.pdn").write_bytes((outside("pdn", name).read_bytes() + b"\n") * copies)
            seconds, peak = whole_command("replay", file, "--json", statuses=READ_TO_ITS_END)
            count = copies * expected[name]["game_count"]
            row([f"`{Path(name).name}`", f"{count:,}", f"{count / seconds:,.0f}", f"{peak:,.0f} MB"])


if __name__ == "__main__":
    run_parts({part.__name__: part for part in (speed, tables, pdn)})
