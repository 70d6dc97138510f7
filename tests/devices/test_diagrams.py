"""Printed diagrams, drawn here in another hand than the training pictures'."""

import pytest
from PIL import Image, ImageDraw

PITCH, BORDER = 64, 40
PIECES = {"b2": "w", "d2": "W", "e1": "w", "f4": "w", "g3": "w", "a7": "b", "b6": "b", "c5": "B", "h8": "b", "f6": "b"}
FEN = "W:Wb2,Kd2,e1,f4,g3:Ba7,b6,Kc5,f6,h8"
CROWN = (-15, 11), (-17, -11), (-7, 0), (0, -15), (7, 0), (17, -11), (15, 11)


def diagram(pieces=PIECES, paper="white", inks=("white", "black")):
    """With sparse, sharp hatching and solid crowns."""
    picture, hatch = Image.new("RGBA", (8 * PITCH + 2 * BORDER,) * 2, paper), Image.new("RGBA", (PITCH, PITCH), paper)
    for at in range(0, 2 * PITCH, 13):
        ImageDraw.Draw(hatch).line((at, 0, 0, at), "black", 2)
    for row, col in ((row, col) for row in range(8) for col in range(8) if (row + col) % 2):
        picture.paste(hatch, (BORDER + col * PITCH, BORDER + row * PITCH))
    draw = ImageDraw.Draw(picture)
    draw.rectangle((BORDER, BORDER, *(BORDER + 8 * PITCH,) * 2), outline="black", width=3)
    for name, kind in pieces.items():
        x, y = (BORDER + PITCH * (at + 0.5) for at in (ord(name[0]) - ord("a"), 8 - int(name[1])))
        body, crown = inks if kind in "wW" else inks[::-1]
        draw.ellipse((x - 25, y - 25, x + 25, y + 25), body, "black", 3)
        if kind.isupper():
            draw.polygon([(x + across, y + down) for across, down in CROWN], crown)
    return picture


@pytest.mark.parametrize("paper", ["white", (0, 0, 0, 0)])
def test_a_hatched_diagram_with_crowns_on_white_or_on_nothing(ask, paper):
    diagram(paper=paper).save("diagram.png")
    seen = ask("see", "diagram.png")
    assert (seen["fen"], len(seen["doubtful"]) <= 1) == (FEN, True), seen


def test_a_page_of_diagrams_is_named_as_such(ask):
    page, one = Image.new("RGB", (1250, 640), "white"), diagram()
    for left in (20, 640):
        page.paste(one, (left, 20))
    page.save("page.png")
    seen = ask("see", "page.png")
    assert (seen["fen"], "more than one board" in seen["warnings"][-1]) == (FEN, True)


def test_men_that_are_crowned_by_where_white_sits_are_named(ask):
    diagram().save("diagram.png")
    assert "I made kings of a1, d8," in " ".join(ask("see", "diagram.png", "--white", "top")["warnings"])


def test_of_sides_that_are_as_light_white_is_the_one_at_the_given_edge(ask):
    men = {name: kind.lower() for name, kind in PIECES.items()}
    diagram(men, inks=((215, 60, 50), (40, 140, 60))).save("diagram.png")
    fens = [ask("see", "diagram.png", "--white", edge)["fen"] for edge in ("bottom", "top")]
    assert fens == [FEN.replace("K", ""), "W:Wa1,c3,f4,g3,h2:Bb6,c5,d8,e7,g7"]
