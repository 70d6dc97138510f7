"""The exported project's box, under Python 2.7, on the simulated NAO."""

import functools
import json
import os
import shutil
from pathlib import Path

import cv2
import numpy as np
import pytest
from rigs.nao import own_state
from rigs.nao_alone import Box, announced, export, follow_photos, play_out, python2, show_move, spoken

import sparring
from sparring.devices.vision.studio.film import Film
from sparring.table.commentary import pronounced
from sparring.table.status import describe
from sparring.util.language import speaking

FRONT, BACK = "FrontTactilTouched", "RearTactilTouched"
GREEN, BLUE, WHITE = 0x00FF00, 0x0040FF, 0xFFFFFF
START = sparring.game("draughts").start()


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    if not python2():
        pytest.skip("No working python2.7 is on the path")

    @functools.cache
    def exported(name):
        with speaking("en"):
            return export(name, tmp_path_factory.mktemp("nao"))

    return exported


@pytest.fixture
def box(keep, project):
    """One that has begun a game."""

    def begun(name="draughts", **parameters):
        made = keep(Box(project(name), **{"Positions_a_move": 300} | parameters))
        made.nao.set_up(start := sparring.game(name).start())
        assert made.hear()
        assert made.hear() == pronounced(describe(start))
        return made

    return begun


def cells(position, **changes):
    """Its kinds from a8 to h1, with changes such as `c3=0`."""
    kinds = list(position.game.rules.cells(position._state))
    for name, kind in changes.items():
        kinds[8 * (8 - int(name[1])) + "abcdefgh".index(name[0])] = kind
    return kinds


def make(robot, position, *moves):
    for move in map(str, moves):
        show_move(robot, position, position.move(move))
        assert robot.hear() == spoken(position, position.move(move), own=False)
        position = position.play(move)
    return position


@pytest.mark.parametrize(
    ("name", "language", "seat", "version"),
    [("draughts:huffing=true", "ru", 0, "2.1"), ("draughts:variant=english", "en", 1, "2.8")],
)
def test_a_whole_game_leaves_the_robot_as_it_was(box, name, language, seat, version):
    with speaking(language):
        robot = box(name, seed=2 + seat, version=version, Language=language, NAO_plays=("second", "first")[seat])
        robot.nao.life.change_state()
        end = play_out(robot, sparring.game(name).start(), seat, 1)[-1]
        assert (end.scores[seat], robot.hear()) == (0, pronounced(describe(end)))
        assert [own_state(robot.nao)[part] for part in ("abilities", "idling")] == [[], {}]
    assert robot.hear() is None
    assert robot.is_as_found()
    assert (set(robot.nao.life.leds.colours), robot.nao.life.leds.colours[-1]) == ({GREEN, BLUE, WHITE}, WHITE)


def test_it_objects_to_the_persons_mistakes_and_huffs(box):
    robot = box("draughts:huffing=true", NAO_plays="neither")
    for changes, words in [
        ({"c3": 0, "e5": 1}, "C3 to E5 is not legal, a man steps one square"),
        ({"c3": 0}, "The piece on C3 has vanished. Put it back."),
        ({"b6": 0, "a5": 2}, "The wrong side has moved. White to move. Clear A5. Put Black on B6."),
    ]:
        robot.nao.board.lay_out(cells(START, **changes))
        assert robot.hear().startswith(words)
    position = make(robot, sparring.game("draughts:huffing=true").start(), "c3-d4", "f6-e5")
    robot.nao.board.lay_out(cells(position, d4=0, f6=1))
    assert robot.hear() == "Captured pieces are still on the board. Take off E5."
    robot.nao.board.lay_out(cells(position, g3=0, h4=1))
    assert robot.hear() == "White played G3 to H4. The piece on D4 is huffed, so take it off."
    assert robot.hear(90) == "Clear D4."
    make(robot, position.play("g3-h4"), "b6-a5")


def test_it_checks_that_its_own_move_is_made(box):
    robot = box(NAO_plays="first")
    move = announced(START, said := robot.hear())
    other = next(one for one in START.moves() if one != move)
    robot.nao.set_up(START.play(other))
    assert robot.hear().startswith(pronounced(f"The move was {move}, not {other}."))
    assert robot.touch(BACK) == said
    robot.nao.board.lay_out(cells(START, b6=0, a5=2))
    assert robot.hear().startswith(pronounced(f"The board does not show {move} yet."))
    assert robot.touch(FRONT).startswith("The board does not look right.")
    make(robot, START.play(move), "h6-g5")
    robot.stopping = True
    while robot.hear():
        pass
    assert robot.is_as_found()


def test_a_touch_settles_a_move_that_it_misreads(box):
    robot = box(NAO_plays="neither")
    robot.nao.board.lay_out(cells(START, c3=0))
    assert "vanished" in robot.hear()
    first, second = robot.touch(FRONT), robot.touch(BACK)
    assert {first[:38], second[:38]} == {f"I am not sure. Was the move C3 to {to}? " for to in ("B4", "D4")}
    assert robot.touch(FRONT) == f"White played {second[28:36]}."
    robot.sensors[BACK] = 1.0
    assert robot.hear(5000) is None
    assert robot.is_as_found()


@pytest.mark.parametrize(("turns", "mirrored"), [(1, True), (2, False), (3, False)])
def test_it_finds_the_board_any_way_round(keep, project, turns, mirrored):
    robot, film = keep(Box(project("draughts"), NAO_plays="neither")), Film(20 + turns, calm=True)

    def show(kinds):
        robot.show(film.still(np.rot90(np.reshape(kinds, (8, 8))[:, :: -1 if mirrored else 1], turns).ravel()))

    show(cells(START, e3=0))
    assert robot.hear() == "This is not the game's position. Put White on E3."
    show(cells(START))
    assert robot.hear() == "I can see the board." + " The corner A1 is on White's right." * mirrored
    show(cells(START.play("a3-b4")))
    assert [robot.hear(), robot.hear()] == ["White to move.", "White played A3 to B4."]


def test_it_follows_a_board_that_is_covered_moved_dimmed_and_set_up_anew(keep, project):
    robot, film = keep(Box(project("draughts"), NAO_plays="neither", Play_again=True)), Film(4, calm=True)
    robot.show(film.still(cells(position := START)))
    assert [robot.hear(), robot.hear()] == ["I can see the board.", "White to move."]
    robot.show(film.still(cells(START, c3=0), hand=35))
    assert robot.hear(200).startswith(("I am not sure.", "Something is over the board."))
    robot.show(np.zeros((480, 640, 3), np.uint8))
    assert robot.hear().startswith("I cannot see the whole board.")
    changes = [
        lambda image: np.roll(image, 6, axis=1),
        lambda image: (0.6 * image).astype(np.uint8),
        lambda image: image[::-1, ::-1].copy(),
    ]
    for number, move in enumerate(["a3-b4", "h6-g5", "b4-a5", "g5-h4", "e3-d4", "g7-h6", "b2-a3", "h8-g7", "d2-e3"]):
        robot.show(changes[number // 3](film.still(cells(position.play(move)))))
        assert robot.hear() == spoken(position, position.move(move), own=False)
        position = position.play(move)
    robot.show(film.still(cells(START)))
    assert [robot.hear(), robot.hear(), robot.hear()] == ["Game over.", "I can see the board.", "White to move."]


def test_it_names_what_is_missing(keep, project, tmp_path):
    robot = keep(Box(project("draughts"), Language="ru"))
    robot.nao.services["ALTextToSpeech"].installed, robot.nao.services["ALVideoDevice"].blind = ["English"], True
    assert "no Russian voice" in robot.hear()
    assert "no picture" in robot.hear()
    robot.nao.services["ALVideoDevice"].blind = False
    assert robot.hear() == "Set the pieces up for a new game."
    weights = shutil.copytree(project("draughts"), tmp_path / "copy") / "sparring_nao" / "weights.txt"
    weights.write_bytes(weights.read_bytes()[:100_000])
    damaged = keep(Box(tmp_path / "copy"))
    assert [damaged.hear(), damaged.hear()] == [
        "My file of weights is missing or damaged. Export the project again.",
        None,
    ]
    assert damaged.is_as_found()


def test_it_follows_a_photographed_game(keep, project):
    if not (data := os.environ.get("SPARRING_TEST_DATA")):
        pytest.skip("SPARRING_TEST_DATA does not name the folder with the photos")
    folder = Path(data, "outside", "photos")
    labels = json.loads((folder / "labels.json").read_text())
    frames = [label for label in labels if label.get("sequence") == "seq-draughts-game-analysis"]
    robot = keep(Box(project("draughts:variant=english"), NAO_plays="neither"))
    images = [cv2.imread(str(folder / label["file"])) for label in frames]
    assert follow_photos(robot, images, [label["rows"] for label in frames]) == (68, [])
