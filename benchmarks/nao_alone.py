"""NAO's exported project under real Python 2.7. SPARRING_TEST_DATA names the photos."""

import contextlib
import json
import random
import statistics
import sys
from pathlib import Path

import cv2
from common import Trial, begin_table, outside, row, run_parts

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from rigs.nao_alone import Box, Code, export, follow_photos, play_out

import sparring
from sparring.catalog.agents import find_agent
from sparring.devices.export.nao import MOST_POSITIONS
from sparring.table.commentary import pronounced
from sparring.table.status import describe

GAMES, MATCH_GAMES, RANDOM_PLIES, FIRST_SEED = 10, 40, 2, 1000
SETTINGS = "variant=russian", "variant=english", "variant=brazilian", "variant=pool", "variant=poddavki", "huffing=true"


def games(trial: Trial) -> None:
    """Each has a view and a board of its own. The person plays at random, and NAO has its default limits."""
    results, finding, watching, megabytes = [], [], [], 0.0
    for number in range(GAMES):
        name, seat = f"draughts:{SETTINGS[number % len(SETTINGS)]}", number // 2 % 2
        folder, start = export(name, trial.folder / f"game-{number}"), sparring.game(name).start()
        version, plays = ("2.1", "2.8")[number % 2], ("second", "first")[seat]
        with contextlib.closing(Box(folder, FIRST_SEED + number, version, NAO_plays=plays)) as box:
            box.nao.set_up(start)
            ready = [box.hear(), box.hear()] == ["I can see the board.", describe(start)]
            searched = len(box.work) + 1
            positions = play_out(box, start, seat, number) if ready else [start]
            right = positions[-1].over and box.hear() == pronounced(describe(positions[-1]))
            results.append((right, len(positions) - 1, box.hear() is None and box.is_as_found()))
            finding += box.work[:searched]
            watching += box.work[searched:]
            megabytes = max(megabytes, box.megabytes)
    begin_table("Games", "With every move and the result right", "Plies", "Robots left as found", "Most memory, MB")
    row([GAMES, *map(sum, zip(*results, strict=True)), f"{megabytes:.0f}"])
    begin_table("Processor's seconds a picture", "Median", "90th percentile")
    for name, times in (("While it looks for the board", finding), ("In the game", watching)):
        row([name, f"{statistics.median(times):.3f}", f"{statistics.quantiles(times, n=10)[-1]:.3f}"])


def photos(trial: Trial) -> None:
    labels = json.loads(outside("photos", "labels.json").read_text())
    frames = [label for label in labels if label.get("sequence") == "seq-draughts-game-analysis"]
    images = [cv2.imread(str(outside("photos", label["file"]))) for label in frames]
    with contextlib.closing(
        Box(export("draughts:variant=english", trial.folder / "photos"), NAO_plays="neither")
    ) as box:
        followed, others = follow_photos(box, images, [label["rows"] for label in frames])
    begin_table("Plies photographed", "Followed", "Questions and objections")
    row([len(frames) - 1, followed, len(others)])


def one_game(code: Code, game: sparring.Game, number: int, searches: list[tuple[int, float]]) -> float:
    """NAO's score. Each opening is played from both sides."""
    position, seat, chance = game.start(), number % 2, random.Random(number // 2)
    opponent, plies = find_agent("rules", game, number), 0
    code.ask("start")
    while not position.over:
        if (plies := plies + 1) <= RANDOM_PLIES:
            move = chance.choice(position.moves())
        elif position.turn == seat:
            name, visited, seconds = code.ask("choose", MOST_POSITIONS)
            move = position.move(name)
            searches += [(visited, seconds)] if visited else []
        else:
            move = opponent.choose(position)
        code.ask("play", game._shown(move))
        position = position.play(move)
    return position.scores[seat]


def strength(trial: Trial) -> None:
    game, searches = sparring.game("draughts"), []
    with contextlib.closing(Code(export("draughts", trial.folder / "strength"))) as code:
        scores = [one_game(code, game, number, searches) for number in range(MATCH_GAMES)]
    visited, seconds = zip(*searches, strict=True)
    begin_table("Against `rules`", "Won", "Drawn", "Lost", "Most positions a move", "Median seconds a move", "Longest")
    times = f"{statistics.median(seconds):.2f}", f"{max(seconds):.2f}"
    row([f"{statistics.fmean(scores):.1%}", *map(scores.count, (1, 0.5, 0)), f"{max(visited):,}", *times])


if __name__ == "__main__":
    run_parts({"games": games, "photos": photos, "strength": strength})
