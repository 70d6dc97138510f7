import json
import struct
import zlib
from pathlib import Path

import cv2
import numpy as np
import pytest
from filming import cells, positions
from PIL import Image
from support import ROOT, outside

import sparring
from sparring.devices.vision import photo
from sparring.devices.vision.studio import light, paints, scene, sets
from sparring.devices.vision.studio.camera import new_camera
from sparring.devices.vision.studio.film import Film
from sparring.devices.vision.studio.pieces import Piece

LARGE = "draughts:variant=international"
POSITION = positions("draughts", "c3-d4", "f6-e5", "d4:f6")[-1]


@pytest.fixture
def shot():
    film = Film(2, calm=True)
    cv2.imwrite("board.png", film.still(cells(POSITION)))
    return film.camera.grid.corners


def near(found, corners, pixels=5):
    return np.linalg.norm(np.array(found)[:, None] - corners, axis=2).min(axis=0).max() < pixels


def test_a_photo_gives_corners_rows_a_fen_and_a_drawing(ask, shot):
    seen = ask("see", "board.png", "--turn", "black", "--out", "seen.jpg")
    assert near(seen["corners"], shot)
    assert (seen["fen"], seen["warnings"]) == (str(POSITION), [])
    assert seen["link"].endswith(f"/analysis?fen={POSITION}")
    assert ["".join(seen["rows"]).count(side) for side in "wb"] == [12, 11]
    assert np.abs(cv2.imread("seen.jpg").astype(int) - cv2.imread("board.png")).mean() > 1


@pytest.mark.parametrize("name", ["turned.jpg", "Доска 1.webp", "no suffix", "large.jpg", "alpha.png"])
def test_pictures_as_they_are_saved(ask, shot, name):
    picture, exif, scale = Image.open("board.png"), Image.Exif(), 6 if name == "large.jpg" else 1
    picture = picture.resize((640 * scale, 480 * scale)).convert("RGBA" if name == "alpha.png" else "RGB")
    if name == "turned.jpg":
        picture, exif[0x0112] = picture.rotate(90, expand=True), 6
    picture.save(name, None if "." in name else "JPEG", exif=exif)
    seen = ask("see", name)
    assert (seen["rows"], near(seen["corners"], scale * shot, 5 * scale)) == (ask("see", "board.png")["rows"], True)


def test_corners_are_taken_in_any_order_and_form(ask, shot):
    found = ask("see", "board.png")
    pairs = [f"{x:.0f},{y:.0f}" for x, y in found["corners"]]
    for words in ([" ".join(pairs)], pairs, [str(found["corners"])], [";".join(pairs[at] for at in (2, 0, 1, 3))]):
        assert ask("see", "board.png", "--corners", *words)["rows"] == found["rows"]


@pytest.mark.parametrize(
    ("corners", "cause"),
    [("1,2 3,4", "four pairs"), ("0,0 1,1 2,2 3,3", "enclose no board"), ("0,0 5000,0 5000,5000 0,5000", "outside")],
)
def test_bad_corners(cli, shot, corners, cause):
    status, _, error = cli("see", "board.png", "--corners", corners)
    assert (status, cause in error) == (2, True)


@pytest.mark.parametrize(("side", "cause"), [(12, "12 by 12"), (6, "6 by 6"), (0, "No board")])
def test_other_boards_and_none_are_refused(cli, side, cause):
    chance = np.random.default_rng(3)
    camera, lamp = new_camera(chance, 640, 480, 0.8, side or 8, 30), light.new_lamp(chance, 640, 480)
    kit = sets.new_set(chance, side) if side else None
    cv2.imwrite("other.jpg", scene.photograph(chance, paints.table_top(chance, 480, 640), [], kit, camera, lamp)[0])
    status, _, error = cli("see", "other.jpg")
    assert (status, cause in error) == (2, True), error


def test_what_is_no_picture_is_refused(cli, shot):
    whole = Path("board.png").read_bytes()
    header = b"IHDR" + struct.pack(">II", 12_000, 12_000) + whole[24:29]
    files = {
        "not a JPEG": b"words",
        "cut short": whole[:5000],
        "million pixels": whole[:12] + header + struct.pack(">I", zlib.crc32(header)) + whole[33:],
        "larger than 40M": bytes(41 << 20),
        "blank": cv2.imencode(".png", np.full((1, 900, 3), 9, np.uint8))[1].tobytes(),
    }
    for cause, data in files.items():
        Path("bad.jpg").write_bytes(data)
        status, _, error = cli("see", "bad.jpg")
        assert (status, cause in error) == (2, True), error
    assert "also in use" in cli("see", "board.png", "--out", "board.png")[2]


def test_real_photos(cli, ask):
    folder = outside("photos")
    labels = [label for label in json.loads((folder / "labels.json").read_text()) if label["set"] == "still"]
    right = 0
    for label in labels:
        answer = json.loads(cli("see", folder / label["file"], "--json")[1])
        truth, read = "".join(label["rows"]).lower(), "".join(answer.get("rows", "")).lower()
        right += read == truth or (
            label["sides_similar_lightness"] and read.translate(str.maketrans("wb", "bw")) == truth
        )
    assert right >= 0.7 * len(labels)
    for name, cause in [
        ("no-board/04.jpg", "o board"),
        ("no-board/05.jpg", "o board"),
    ]:
        assert cause in cli("see", folder / name)[2]
    assert ask("see", folder / "wrong-size/01.jpg")["fen"] == str(positions(LARGE)[0])
    assert "hides" in ask("see", folder / "occluded/02.jpg")["warnings"][0]


@pytest.mark.parametrize("suffix", [".jpg", ".png", ".webp"])
def test_it_replaces_its_own_picture_and_no_other(suffix, cli):
    image = Film(1, calm=True).still(np.zeros(64, int))
    for name in ("board.png", f"holiday{suffix}"):
        cv2.imwrite(name, image)
    assert "holds a photo" in cli("see", "board.png", "--out", f"holiday{suffix}")[2]
    assert [cli("see", "board.png", "--out", f"seen{suffix}")[0] for _ in range(2)] == [0, 0]


def test_the_large_board_is_told_by_itself_also_between_given_corners(ask, cli):
    position, film = positions(LARGE, "32-28", "19-23", "28x19")[-1], Film(2, calm=True, side=10)
    cv2.imwrite("large.png", film.still(cells(position)))
    seen = ask("see", "large.png", "--turn", "black")
    assert (seen["size"], seen["fen"], seen["warnings"]) == (10, str(position), [])
    assert seen["link"].endswith(f"&game={LARGE}")
    assert ask("see", "large.png", "--corners", str(seen["corners"]))["rows"] == seen["rows"]
    assert "46" in cli("see", "large.png")[1].partition("Corners")[0]


def test_where_white_sits_can_be_given(ask, cli):
    film = Film(2, calm=True)
    cv2.imwrite("ending.png", film.still(cells(sparring.game("draughts").parse("W:Wc3,e5:Bd6"))))
    fens = {edge: ask("see", "ending.png", "--white", edge)["fen"] for edge in ("bottom", "left", "top", "right")}
    assert {"W:Wc3,e5:Bd6", "W:Wd4,f6:Be3"} < set(fens.values())
    guessed = ask("see", "ending.png")
    assert guessed["fen"] == fens[guessed["white"]]
    assert "bottom, left, top, right" in cli("see", "ending.png", "--white", "near")[2]


@pytest.mark.parametrize(("name", "counts"), [("stained-squares.jpg", [0, 6]), ("off-centre.jpg", [3, 3])])
def test_a_stain_is_no_man_and_a_man_across_a_line_is_one(ask, name, counts):
    seen = ask("see", ROOT / "tests" / "data" / "faults" / "photos" / name)
    assert [("".join(seen["rows"]).lower()).count(side) for side in "wb"] == counts
    assert seen["fen"]


@pytest.mark.parametrize("printed", [False, True])
def test_kings_are_read_in_a_stack_and_in_a_diagram(printed):
    found = 0
    for seed in range(5):
        chance, paper = np.random.default_rng(seed), np.full(3, 240.0)
        kit = sets.diagram(chance, 8, paper) if printed else sets.plain_set(chance)
        cameras = (new_camera(chance, 640, 480, 0.85, 8, 10 if printed else 50) for _ in range(100))
        camera = next(one for one in cameras if printed or one.matrix[2, 2] > -0.8)  # A stack shows from the side.
        lamp = light.new_lamp(chance, 640, 480)
        lamp = lamp._replace(gain=lamp.gain**0.2, glare=0 * lamp.glare)
        places = [(1, 2), (3, 2), (5, 2), (7, 2), (0, 5), (2, 5), (4, 5), (6, 5)]
        men = [Piece(x + 0.5, y + 0.5, int(y < 4), x in (2, 5)) for x, y in places]
        seen = photo.see(scene.photograph(chance, paints.page(chance, 480, 640, paper), men, kit, camera, lamp)[0])
        found += sorted("".join(seen.rows).replace(".", "")) == sorted("WBwwwbbb")
    assert found >= 4
