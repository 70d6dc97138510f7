"""The camera: real photos, a real game, generated games, refusals and speed. SPARRING_TEST_DATA names the photos."""

import contextlib
import json
import os
import random
import statistics
import subprocess
import time
from collections import Counter
from functools import partial

import cv2
import numpy as np
from common import COMMAND, Trial, begin_table, outside, row, run_parts, sparring

from sparring import SparringError, game
from sparring.devices.draughts_board.referee import Referee
from sparring.devices.vision import photo, pictures
from sparring.devices.vision.grid import CORNERS, Grid
from sparring.devices.vision.studio.film import Film
from sparring.table.sitting import Sitting

MOVES, PLIES_A_SET, FIRST_SEED = 2000, 40, 10**10  # Training uses the seeds below that.
FRAME_SECONDS, REST_FRAMES = 0.3, 8
VARIANTS = ("russian", "english", "brazilian", "pool", "poddavki")


def misread(label: dict, rows: list[str]) -> int:
    """Kings count as men, and sides of like lightness may have either name."""
    truth, read = "".join(label["rows"]).lower(), "".join(rows)
    readings = [read, read.translate(str.maketrans("wb", "bw"))][: 1 + label["sides_similar_lightness"]]
    return min(sum(map(str.__ne__, truth, one)) for one in readings)


def corner_error(label: dict, corners: np.ndarray, image: np.ndarray) -> float:
    """In squares."""
    return float(
        np.linalg.norm(Grid.of_corners(np.array(label["corners"]), image).to_board(corners) - CORNERS, axis=1).max()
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
    """A board that is not found counts as 64 wrong squares."""
    labels = json.loads(outside("photos", "labels.json").read_text())
    begin_table("Photos", "Board found", "By OpenCV's finder", "Squares right", "Boards without an error")
    for kind in ("still", "sequence"):
        found, theirs, errors = [], [], []
        for label in (label for label in labels if label["set"] == kind):
            image = cv2.imread(str(outside("photos", label["file"])))
            theirs.append(opencv_finds(label, image))
            try:
                picture = pictures.open_picture(outside("photos", label["file"]))
                seen = photo.see(picture.image)
            except SparringError:
                found, errors = [*found, False], [*errors, 64]
            else:
                found.append(corner_error(label, picture.scale * seen.grid.corners, image) <= 0.25)
                errors.append(misread(label, seen.rows))
        count, right = len(found), 1 - statistics.fmean(errors) / 64
        row([f"{count} {kind} pictures", sum(found), sum(theirs), f"{right:.2%}", errors.count(0)])
    begin_table("Picture", "Answer")
    for extra in json.loads(outside("photos", "extras.json").read_text()):
        done = subprocess.run(
            [*COMMAND, "see", outside("photos", extra["file"]), "--json"], capture_output=True, check=False
        )
        answer = json.loads(done.stdout)
        row([extra["what"], (answer.get("error") or " ".join(answer["warnings"])).partition(". ")[0]])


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


def film_a_game(seed: int, counts: Counter, times: list[float]) -> None:
    """A move is unaided if it is found within 2.4 s of the hand leaving. Otherwise it is typed in."""
    chance, film, clock = random.Random(seed), Film(seed), 0.0
    sitting = Sitting(game(f"draughts:variant={VARIANTS[seed % 5]}").start(), [], 0)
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


def generated(_: Trial) -> None:
    counts, seed = Counter(), FIRST_SEED
    cv2.setNumThreads(1)
    while counts["moves"] < MOVES:
        film_a_game(seed := seed + 1, counts, [])
    begin_table("Sets", "Moves", "Right unaided", "Asked about", "Had to be typed", "Wrong")
    unaided = f"{counts['unaided'] / MOVES:.2%}"
    row([seed - FIRST_SEED, MOVES, unaided, counts["asked"], counts["typed"], counts["wrong"]])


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
        film_a_game(FIRST_SEED + seed, Counter(), frames)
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
    run_parts({"stills": stills, "sequence": sequence, "speed": speed, "generated": generated})
