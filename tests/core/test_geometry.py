from xml.etree import ElementTree

import pytest

from sparring.core.drawing import svg
from sparring.core.geometry import Geometry, Look

LOOKS = (Look(""), Look("<&>", "#000000", "#ff0000"))


def test_a1_is_at_the_bottom_or_the_top_and_letters_may_be_skipped():
    assert [Geometry(2, 3, LOOKS, a1=a1).cell("a1") for a1 in ("bottom", "top")] == [3, 0]
    assert Geometry(2, 3, LOOKS, letters="abj").name(2) == "j2"
    assert Geometry(2, 3, LOOKS).cell("d1") is None


def test_a_square_has_eight_symmetries_and_a_rectangle_four():
    assert len(set(Geometry(3, 3, LOOKS).symmetries())) == 8
    assert Geometry(2, 2, LOOKS).symmetries()[0] == (0, 1, 2, 3)
    assert len(set(Geometry(2, 3, LOOKS).symmetries())) == 4


def test_a_hexagon_has_twelve_symmetries_and_each_keeps_neighbours_together():
    assert len(Geometry(3, 3, LOOKS, "hex").symmetries()) == 4
    board = Geometry(3, 3, LOOKS, "hex", holes=(0, 8))
    steps = [(0, 1), (1, 0), (1, -1), (0, -1), (-1, 0), (-1, 1)]
    edges = {(cell, board.step(cell, *step)) for cell in range(1, 8) for step in steps if board.step(cell, *step) >= 0}
    assert len(set(board.symmetries())) == 12
    assert all({(image[one], image[other]) for one, other in edges} == edges for image in board.symmetries())


@pytest.mark.parametrize(("shape", "corners"), [("square", 4), ("hex", 6)])
def test_neighbouring_cells_are_drawn_sharing_an_edge(shape, corners):
    picture = ElementTree.fromstring(svg(Geometry(2, 2, LOOKS, shape), [0, 1, 0, 0], "title"))
    cells = [set(part.get("points").split()) for part in picture.iter() if part.get("points")]
    assert [len(cell) for cell in cells] == [corners] * 4
    assert len(cells[0] & cells[1]) == len(cells[0] & cells[2]) == 2
    assert "<&>" in [part.text for part in picture.iter()]
