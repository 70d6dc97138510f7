"""Boards of points, of edges and with coloured sides, wherever Python draws them."""

import io
import re
from xml.etree import ElementTree

import pytest
from rich.console import Console
from support import DATA, example

import sparring
from sparring import Geometry, Look
from sparring.cli.terminal.board import draw
from sparring.contract.described import check_text
from sparring.contract.violation import Violation
from sparring.core import drawing
from sparring.core.position import Game
from sparring.interop.rl.rendering import render
from sparring.learn.stretches import stretches
from sparring.study.puzzles.diagram import diagram

LOOKS = Look(""), Look("X", "#ff0000"), Look("O", "#0000ff")
MORRIS, DOTS, HEX = example("morris"), example("dots", ":size=2"), str(DATA / "own-games" / "hex.py")
PLAYED = {MORRIS: "d2 a7 b4", DOTS: "b5 a4 b3 c4 d1", HEX: "b2 a4"}


def played(game):
    return sparring.game(game).parse(PLAYED[game])


def in_terminal(position, **options):
    text = draw(position, Console(file=io.StringIO(), color_system=None), spare=0, **options)
    return [line.rstrip() for line in text.plain.splitlines()]


def strokes(picture, width):
    """The ends of each stroke of this width."""
    paths = (part for part in ElementTree.fromstring(picture).iter() if part.get("stroke-width") == str(width))
    return [{*map(tuple, map(str.split, part.get("d")[1:].split("L")))} for part in paths if part.get("d")]


def spots(board, *names):
    return {tuple(f"{far:.1f}" for far in drawing.centre(board, board.cell(name))) for name in names}


def test_symmetries_keep_the_lines_and_the_colours_of_the_sides():
    assert len(sparring.game(MORRIS).rules.geometry.symmetries()) == 8
    assert Geometry(2, 2, LOOKS, lines=[[0, 1], [0, 2]]).symmetries() == [(0, 1, 2, 3), (0, 2, 1, 3)]
    assert Geometry(2, 2, LOOKS, "hex", sides=(1, 2, 1, 2)).symmetries() == [(0, 1, 2, 3), (3, 2, 1, 0)]
    assert Geometry(2, 2, LOOKS, sides=(1, 0, 0, 0)).symmetries() == [(0, 1, 2, 3), (1, 0, 3, 2)]


def test_learners_take_their_tuples_from_the_lines():
    board = Geometry(2, 3, LOOKS, lines=((0, 2, 5, 3, 0), (1, 4)))
    assert list(stretches(board, 3, 3)) == [(0, 2, 5), (2, 5, 3), (1, 4)]
    assert list(stretches(Geometry(5, 5, LOOKS, "edges"), 4, 4)) == list(stretches(Geometry(5, 5, LOOKS), 4, 4))


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"shape": "edge"}, "no shape 'edge'"),
        ({"shape": "edges"}, "odd rows and cols"),
        ({"lines": ((0, 16),)}, "The line (0, 16)"),
        ({"lines": ((0, 1),), "holes": (1,)}, "The line (0, 1)"),
        ({"lines": (0, 1)}, "The line 0"),
        ({"lines": (("a1", "b1"),)}, "by number"),
        ({"sides": (1, 2)}, "top, right, bottom and left"),
        ({"sides": ("#ff0000",) * 4}, "index of a look"),
    ],
)
def test_the_check_explains_a_board_that_cannot_be_drawn(changes, words):
    rules = sparring.game(HEX).rules

    class Wrong(type(rules)):
        geometry = rules.geometry._replace(**changes)

    with pytest.raises(Violation, match=re.escape(words)):
        check_text([(Game(Wrong()).start(), None)])


@pytest.mark.parametrize("game", [MORRIS, HEX], ids=["morris", "hex"])
def test_the_games_pass_the_check(game, cli, monkeypatch):
    monkeypatch.setattr("sparring.cli.check._SECONDS_A_PART", 0.2)
    status, out, _ = cli("check", game)
    assert status == 0, out


def test_fifty_moves_each_without_a_removal_draw_morris():
    position = sparring.game(MORRIS).parse("a7 d7 g7 d6 b6 f6 d5 c5 e5 b4 a4 c4 f4 e4 c3 g4 d2 a1")
    for move in ("d2-f2", "a1-d1", "f2-d2", "d1-a1") * 25:
        position = position.play(move)
    assert (position.over, position.scores) == (True, (0.5, 0.5))


def test_points_in_text():
    assert render(played(MORRIS), "ansi").splitlines() == [
        " B-----------.-----------.",
        " |           |           |",
        " |   .-------.-------.   |",
        " |   |       |       |   |",
        " |   |   .---.---.   |   |",
        " |   |   |       |   |   |",
        " .---W---.       .---.---.",
        " |   |   |       |   |   |",
        " |   |   .---.---.   |   |",
        " |   |       |       |   |",
        " |   .-------W-------.   |",
        " |           |           |",
        " .-----------.-----------.",
    ]


def test_edges_in_the_terminal():
    position = played(DOTS)
    assert in_terminal(position, cursor=position.game.rules.geometry.cell("d3")) == [
        " 5  +-----+     +",
        " 4  |  B  |",
        " 3  +-----+ [ ] +",
        " 2",
        " 1  +     +-----+",
        "    a  b  c  d  e",
    ]


def test_sides_in_the_terminal_from_either_end():
    assert in_terminal(played(HEX)) == [
        r"     =========R=========",
        r" 1    \   .   .   .   .   \ ".rstrip(),
        r" 2     =B=  .   R   .   .  =B=",
        r" 3        \   .   .   .   .   \ ".rstrip(),
        r" 4          \   B   .   .   .   \ ".rstrip(),
        r"               =========R=========",
        r"                a   b   c   d",
    ]
    turned = in_terminal(played(HEX), turned=True)
    assert (turned[1].split(), turned[-1].split()) == ([*"4\\...B\\"], [*"dcba"])


@pytest.mark.parametrize(("draws", "link", "edge"), [(lambda one: one._repr_svg_(), 2.5, 9), (diagram, 2, 7)])
def test_pictures_join_the_right_points(draws, link, edge):
    board, links = played(MORRIS).game.rules.geometry, strokes(draws(played(MORRIS)), link)
    assert (len(links), spots(board, "a1", "d1") in links, spots(board, "c4", "e4") in links) == (32, True, False)
    board, lines = played(DOTS).game.rules.geometry, ("a5 c5", "a5 a3", "c5 c3", "a3 c3", "c1 e1")
    drawn = strokes(draws(played(DOTS)), edge)
    assert sorted(map(sorted, drawn)) == sorted(sorted(spots(board, *line.split())) for line in lines)


def test_pixels_have_the_colours_of_the_sides_the_pieces_and_the_boxes():
    pixels = render(played(HEX), "rgb_array")
    high, wide, _ = pixels.shape
    sides = (
        pixels[2, wide // 3],
        pixels[high // 2, wide * 5 // 6 - 4],
        pixels[-3, wide * 2 // 3],
        pixels[high // 2, wide // 6 + 4],
    )
    assert [bytes(pixel).hex() for pixel in sides] == ["c62828", "6aa5f0"] * 2
    assert [bytes(render(played(MORRIS), "rgb_array")[at]).hex() for at in ((24, 24), (264, 168))] == [
        "111111",
        "ffffff",
    ]
    assert [bytes(render(played(DOTS), "rgb_array")[at]).hex() for at in ((45, 45), (216, 168))] == ["3333cc", "333333"]
