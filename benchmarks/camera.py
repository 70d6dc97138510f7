"""The camera: real photos, a real game, generated games, refusals and speed. SPARRING_TEST_DATA names the photos."""

import contextlib
import json
import os
import random
import statistics
import subprocess
import sys
import time
from collections import Counter
from functools import partial
from pathlib import Path

import cv2
import numpy as np
from common import COMMAND, Trial, begin_table, outside, row, run_parts, sparring

sys.path.append(str(Path(__file__).parents[1] / "tools"))
import vision_samples

from sparring import SparringError, game
from sparring.devices.draughts_board.referee import Referee
from sparring.devices.vision import photo, pictures
from sparring.devices.vision.grid import SIDES, Grid, corners_of
from sparring.devices.vision.studio import paints
from sparring.devices.vision.studio.film import Film
from sparring.table.sitting import Sitting

MOVES, PLIES_A_SET, FIRST_SEED = 2000, 40, 10**10  # Training uses the seeds below that.
FRAME_SECONDS, REST_FRAMES = 0.3, 8
VARIANTS = {8: ("russian", "english", "brazilian", "pool", "poddavki"), 10: ("international", "antidraughts")}
PHOTOS, CORNERS = 300, corners_of(8)


def misread(truth: str, read: str, alike: bool) -> set[int]:
    """The squares that differ. Sides that are `alike` in lightness may have either name."""
    readings = [read, read.translate(str.maketrans("wbWB", "bwBW"))][: 1 + alike]
    return min(({at for at, kind in enumerate(one) if truth[at : at + 1] != kind} for one in readings), key=len)


def judge(seen: photo.Seen, truth: str, alike: bool, counts: Counter) -> None:
    """Pieces are judged with kings as men, and the kings apart."""
    read = "".join(seen.rows)
    wrong, with_kings = misread(truth.lower(), read.lower(), alike), misread(truth, read, alike)
    warned = bool(seen.doubtful or seen.hidden or seen.sides_alike)
    counts.update(
        right=not wrong,
        needless=not wrong and warned,
        silent=bool(wrong) and not warned,
        unnamed=bool(wrong - set(seen.to_check)),
        kings=sum(map(str.isupper, truth)),
        kings_found=sum(one.isupper() and other.isupper() for one, other in zip(truth, read, strict=False)),
        false_kings=sum(one.islower() and other.isupper() for one, other in zip(truth, read, strict=False)),
        silent_kings=len(with_kings - wrong - set(seen.to_check)),
    )


def begin_photo_table(*first: str) -> None:
    doubts = "Of those, with a doubt", "Wrong with no doubt", "Wrong on a square not named"
    begin_table(*first, "Without an error", *doubts, "Kings found", "False kings", "King or man wrong, not named")


def photo_row(first: list, counts: Counter) -> None:
    doubts, kings = (
        (counts[key] for key in ("needless", "silent", "unnamed")),
        f"{counts['kings_found']} of {counts['kings']}",
    )
    row([*first, counts["right"], *doubts, kings, counts["false_kings"], counts["silent_kings"]])


def corner_error(label: dict, corners: np.ndarray, image: np.ndarray) -> float:
    """In squares."""
    return float(
        np.linalg.norm(Grid.of_corners(np.array(label["corners"]), image, 8).to_board(corners) - CORNERS, axis=1).max()
    )


def opencv_finds(label: dict, image: np.ndarray) -> bool:
    """By either of its finders, with any of these flags."""
    grey, thorough = cv2.cvtColor(image, cv2.COLOR_BGR2GRAY), cv2.CALIB_CB_NORMALIZE_IMAGE | cv2.CALIB_CB_EXHAUSTIVE
    tries = [partial(cv2.findChessboardCornersSB, flags=flags) for flags in (0, thorough)] + [cv2.findChessboardCorners]
    return any(is_the_board(label, image, *find(grey, (7, 7))) for find in tries)


def is_the_board(label: dict, image: np.ndarray, found: bool, points: np.ndarray) -> bool:
    if not found:
        return False
    places = np.array([(x, y) for y in range(1, 8) for x in range(1, 8)], np.float32)
    corners = cv2.perspectiveTransform(CORNERS[None], cv2.findHomography(places, points)[0])[0]
    return (
        min(corner_error(label, np.roll(corners[::way], turn, 0), image) for way in (1, -1) for turn in range(4))
        <= 0.25
    )


def stills(_: Trial) -> None:
    labels = json.loads(outside("photos", "labels.json").read_text())
    begin_photo_table("Photos", "Board found", "By OpenCV's finder")
    for kind in ("still", "sequence"):
        counts, own = Counter(), [label for label in labels if label["set"] == kind]
        for label in own:
            image = cv2.imread(str(outside("photos", label["file"])))
            counts["theirs"] += opencv_finds(label, image)
            with contextlib.suppress(SparringError):
                picture = pictures.open_picture(outside("photos", label["file"]))
                seen = photo.see(picture.image)
                counts["found"] += corner_error(label, picture.scale * seen.grid.corners, image) <= 0.25
                judge(seen, "".join(label["rows"]), label["sides_similar_lightness"], counts)
        photo_row([f"{len(own)} {kind} pictures", counts["found"], counts["theirs"]], counts)
    begin_table("Picture", "Answer")
    for extra in json.loads(outside("photos", "extras.json").read_text()):
        done = subprocess.run(
            [*COMMAND, "see", outside("photos", extra["file"]), "--json"], capture_output=True, check=False
        )
        answer = json.loads(done.stdout)
        row(
            [
                extra["what"],
                (
                    answer.get("error")
                    or " ".join(answer["warnings"])
                    or f"Read as {answer['size']} by {answer['size']}"
                ).partition(". ")[0],
            ]
        )


def generated_photo(seed: int, side: int) -> tuple[photo.Seen | None, str, bool]:
    """What is seen in it, the truth as the picture shows it, and whether the sides are alike in lightness."""
    image, _, grid, kit, pieces = vision_samples.photo(np.random.default_rng(seed), side, 640, (0.55, 0.95), hands=0)
    try:
        seen = photo.see(image)
    except SparringError:
        return None, "", False
    truth = np.full((side, side), ".")
    for piece in (one for one in pieces if 0 < min(one[:2]) <= max(one[:2]) < side):
        x, y = np.floor(seen.grid.to_board(grid.to_picture(np.floor(piece[:2]) + 0.5))).astype(int).clip(0, side - 1)
        truth[y, x] = "wbWB"[piece.side + 2 * piece.king]
    return seen, "".join(truth.ravel()), np.ptp([*map(paints.lightness, kit.men.colours)]) < 30


def photos(_: Trial) -> None:
    begin_photo_table("Generated photos", "Board found")
    cv2.setNumThreads(1)
    for side in SIDES:
        counts = Counter()
        for seed in range(FIRST_SEED + side * PHOTOS, FIRST_SEED + (side + 1) * PHOTOS):
            seen, truth, alike = generated_photo(seed, side)
            if seen:
                counts["found"] += 1
                judge(seen, truth, alike, counts)
        photo_row([f"{PHOTOS} of {side}x{side}", counts["found"]], counts)


def sequence(trial: Trial) -> None:
    os.environ["SPARRING_HOME"] = str(trial.folder)
    folder = outside("photos", "seq-draughts-game-analysis")
    result = sparring("table", "draughts:variant=english", "human", "human", "--camera", folder, "--voice", "off")
    begin_table("Plies", "Questions", "Other things said", "Final position")
    row(
        [
            result["plies"],
            result["questions"],
            sum(" played " not in line for line in result["said"]),
            f"`{result['final']}`",
        ]
    )


def film_a_game(seed: int, side: int, counts: Counter, times: list[float]) -> None:
    """A move is unaided if it is found within 2.4 s of the hand leaving. Otherwise it is typed in."""
    chance, film, clock = random.Random(seed), Film(seed, side=side), 0.0
    sitting = Sitting(game(f"draughts:variant={VARIANTS[side][seed % len(VARIANTS[side])]}").start(), [], 0)
    referee, cells = Referee(sitting, [0, 1], lambda _: None), sitting.start.game.rules.cells

    def look(image: np.ndarray) -> tuple:
        nonlocal clock
        began, clock = time.process_time(), clock + FRAME_SECONDS
        moves = referee.look(image, clock)
        times.append(time.process_time() - began)
        return moves

    def rest(position) -> tuple:
        for _ in range(REST_FRAMES):
            if (moves := look(film.still(cells(position._state)))) or (
                position == sitting.position and referee.in_sync
            ):
                break
        return moves

    rest(sitting.position)
    while len(sitting.steps) < PLIES_A_SET and not sitting.position.over and counts["moves"] < MOVES:
        move = chance.choice(sitting.position.moves())
        reached = sitting.position.play(move)
        early = [found for image in film.making(cells(reached._state)) for found in look(image)]
        found = early or list(rest(reached))
        outcome = "unaided" if found == [move] else "wrong" if found else "asked" if referee.question else "typed"
        counts.update(["moves", outcome])
        sitting.make(move)
        if outcome != "unaided" and not rest(reached) and not referee.in_sync:
            referee.answer(True)


def games(side: int, _: Trial) -> None:
    counts, seed = Counter(), (first := FIRST_SEED + 10_000 * side)
    cv2.setNumThreads(1)
    while counts["moves"] < MOVES:
        film_a_game(seed := seed + 1, side, counts, [])
    begin_table("Board", "Sets", "Moves", "Right unaided", "Asked about", "Had to be typed", "Wrong")
    unaided = f"{counts['unaided'] / MOVES:.2%}"
    row([f"{side}x{side}", seed - first, MOVES, unaided, counts["asked"], counts["typed"], counts["wrong"]])


def speed(_: Trial) -> None:
    """On one core: the whole command for each photo, and every frame of three generated games."""
    os.sched_setaffinity(0, {min(cores := os.sched_getaffinity(0))})
    labels, times = json.loads(outside("photos", "labels.json").read_text()), []
    files = [outside("photos", label["file"]) for label in labels if label["set"] == "still"]
    for file in files:
        began = time.perf_counter()
        subprocess.run([*COMMAND, "see", file, "--json"], capture_output=True, check=False)
        times.append(time.perf_counter() - began)
    cv2.setNumThreads(1)
    frames, reading = [], []
    for seed in range(1, 4):
        film_a_game(FIRST_SEED + seed, 8, Counter(), frames)
    for file in files:
        began = time.perf_counter()
        with contextlib.suppress(SparringError):
            photo.see(pictures.open_picture(file).image)
        reading.append(time.perf_counter() - began)
    os.sched_setaffinity(0, cores)
    begin_table("On one core", "Median, s", "Mean", "Longest")
    for name, own in (("`sparring see`, start-up included", times), ("Reading a photo", reading), ("A frame", frames)):
        row([name, *(f"{measure(own):.3f}" for measure in (statistics.median, statistics.fmean, max))])


if __name__ == "__main__":
    filmed = {f"games-{side}": partial(games, side) for side in SIDES}
    run_parts({"stills": stills, "photos": photos, "sequence": sequence, "speed": speed, **filmed})
