"""International draughts beside Scan 2.0, Moby Dam and py-draughts.

SCAN is the command of Scan 2.0 (github.com/rhalbersma/scan, commit 57082ee) behind a Hub adapter, with its bitbases of
four pieces and no book. Besides what draughts_speed.py asks of an adapter, it must answer `probe` with
`probe result=win`, `draw` or `loss`. MOBY_DAM is the address at which Moby Dam (github.com/rhalbersma/mobydam) listens
for DXP. SPARRING_TEST_DATA is the folder that holds outside/international_ballots.txt and outside/pdn/standard.
"""

import random
import re
import shlex
from collections import Counter

import draughts
import numpy as np
from common import Timed, Trial, begin_table, mean_ms, needed, outcome, outside, row, run_parts, whole_command
from draughts_speed import hub_engine, speeds

import sparring
from sparring.games.draughts.hub.protocol import write_board
from sparring.games.draughts.moves import MAX_MOVES, Board
from sparring.games.draughts.squares import LARGE
from sparring.games.draughts.state import board_in
from sparring.games.draughts.tablebase.files import tablebase_for
from sparring.games.draughts.tablebase.index import DRAWN, Material, is_win, look_up, materials
from sparring.games.draughts.variants import Variant

GAME, VARIANT = "draughts:variant=international", Variant("international")
PERFTS = {
    "the start": ("start", 10),
    "a position with kings": ("B:W6,9,10,11,20,21,22,23,30,K31,33,37,41,42,43,44,46:BK17,K24", 8),
    "Woldouby's position": ("W:W25,27,28,30,32,33,34,35,37,38:B12,13,14,16,18,19,21,23,24,26", 14),
}
POSITIONS = (
    "start",
    "W:W27,28,30,32,33,35,36,37,38,39,42,43,45,47,48:B2,3,4,6,8,9,12,13,14,16,18,19,23,24,26",
    PERFTS["Woldouby's position"][0],
    "W:W27,33,38,45,K47:B6,13,16,19,K3",
)
SAMPLES_A_CLASS = 2000


def play(agent: str, peer: str, games: int, at_once: int) -> list[object]:
    """From the ballots in a fixed shuffle, each with both colours."""
    ballots = outside("international_ballots.txt").read_text().split()
    random.Random(2).shuffle(ballots)
    agents = [Timed(sparring.agent(name, GAME)) for name in (f"{agent},tables=4,book=false", peer)]
    result = sparring.match(GAME, agents, games=games, openings=ballots, threads=at_once, seed=1)
    return [outcome(vars(result.agents[0])), len(result.forfeits), *mean_ms(*agents)]


def scan(_: Trial) -> None:
    begin_table("Against Scan 2.0", "Forfeits", "Mean ms a move", "The peer's")
    row(play("best:time=240ms", f"hub:time=200ms,{needed('SCAN')}", 158, 2))


def moby(_: Trial) -> None:
    begin_table("Against Moby Dam", "Forfeits", "Mean ms a move", "The peer's")
    row(play("best:time=60ms", f"dxp:time=60ms,{needed('MOBY_DAM')}", 20, 1))


def learning(trial: Trial) -> None:
    file, training = trial.train(GAME, "patterns", "10m")
    begin_table("Training", "Against Scan 2.0 at 20 ms", "Forfeits", "Mean ms a move", "The peer's")
    row([training, *play(f"{file}:time=20ms", f"hub:time=20ms,{needed('SCAN')}", 158, 2)])


def speed(_: Trial) -> None:
    speeds(GAME, "Scan", needed("SCAN"), PERFTS, POSITIONS)


def random_board(rng: random.Random, material: Material) -> Board:
    while True:
        colour, bits = rng.randrange(2), iter(rng.sample(sorted(LARGE.places), sum(material)))
        men, kings, their_men, their_kings = (sum(1 << next(bits) for _ in range(count)) for count in material)
        white, black = (their_men, men) if colour else (men, their_men)
        if not (white & LARGE.top or black & LARGE.bottom):
            return Board(men | kings, their_men | their_kings, kings | their_kings, colour)


def tables(trial: Trial) -> None:
    fresh = {"SPARRING_HOME": trial.folder / "home", "NUMBA_CACHE_DIR": trial.folder / "cache"}
    seconds, peak = whole_command("endgames", GAME, **fresh)
    rng, tablebase, scratch = random.Random(1), tablebase_for(VARIANT, 4), np.zeros(MAX_MOVES + 1, np.int64)
    boards, differing = [random_board(rng, material) for material in materials(4) * SAMPLES_A_CLASS], 0
    with hub_engine(shlex.split(needed("SCAN"))) as ask:
        for board in boards:
            entry = look_up(VARIANT, tablebase, board, scratch)
            ours = "draw" if entry == DRAWN else "win" if is_win(VARIANT, entry) else "loss"
            differing += ask("probe", f"pos pos={write_board(VARIANT, board)}", "probe")["result"] != ours
    begin_table("Seconds to build, compiling included", "Peak memory", "Positions compared", "Unlike Scan's")
    row([f"{seconds:.1f}", f"{peak:,.0f} MB", f"{len(boards):,}", differing])


def pdn(_: Trial) -> None:
    """py-draughts reads one game at a time, so it is given the lines of each."""
    counts, large = Counter[str](), sparring.game(GAME)
    for file in sorted(outside("pdn", "standard").glob("*/*.pdn")):
        games, lines = list(sparring.read_pdn(file)), re.split(r"\r\n|\r|\n", file.read_bytes().decode("latin-1"))
        if not any(game.start and game.start.game == large for game in games):
            continue
        counts["Files"] += 1
        for game, end in zip(games, [*(one.line - 1 for one in games[1:]), None], strict=True):
            try:
                theirs = large.parse(draughts.StandardBoard.from_pdn("\n".join(lines[game.line - 1 : end])).fen)
            except ValueError:
                counts["Neither reads" if game.error else "Only Sparring reads"] += 1
                continue
            alike = not game.error and board_in(game.final._state) == board_in(theirs._state)
            counts["Both read alike" if alike else "Only py-draughts reads, or unlike"] += 1
    headings = "Files", "Both read alike", "Only Sparring reads", "Only py-draughts reads, or unlike", "Neither reads"
    begin_table(*headings)
    row([counts[heading] for heading in headings])


if __name__ == "__main__":
    run_parts({part.__name__: part for part in (scan, moby, learning, speed, tables, pdn)})
