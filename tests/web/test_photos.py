import contextlib
import re

import cv2
import numpy as np
import pytest
from filming import cells, positions
from served import Server

from sparring.devices.vision.studio.film import Film

ENGLISH, LARGE = "draughts:variant=english", "draughts:variant=international"
D4 = 35


@pytest.fixture(scope="module")
def pupil(tmp_path_factory):
    with contextlib.closing(Server(tmp_path_factory.mktemp("class") / "home", "--classroom")) as server:
        yield server.visitor(server.key("class_link"))


def photo(position, hand=None):
    return Film(1, calm=True, side=position.game.rules.geometry.rows).still(cells(position), hand)


def read(pupil, image, **query):
    return pupil.http.post("/photos", params=query, content=cv2.imencode(".png", image)[1].tobytes()).json()


@pytest.mark.parametrize(
    ("shown", "asked", "given"),
    [(LARGE, ENGLISH, LARGE), ("draughts", LARGE, "draughts"), ("draughts", ENGLISH, ENGLISH)],
)
def test_the_rules_change_only_with_the_size_of_the_board(pupil, shown, asked, given):
    (start,) = positions(shown)
    seen = read(pupil, photo(start), game=asked)
    assert (seen["game"], seen["fen"], seen["is_position"]) == (given, str(start), True)


def test_white_is_found_at_any_edge_and_sits_where_it_is_said_to(pupil):
    (start,) = positions("draughts")
    turned = [read(pupil, np.rot90(photo(start), turn), game="draughts") for turn in range(4)]
    assert {seen["fen"] for seen in turned} == {str(start)}
    assert {seen["white"]: seen["squares"][0] for seen in turned} == {"bottom": 0, "left": 7, "top": 63, "right": 56}
    told = read(pupil, photo(start), game="draughts", white=turned[2]["white"])
    assert told["squares"] == turned[2]["squares"]
    assert "Kb8" in told["fen"].split(":")[1]


def test_hidden_squares_are_doubtful_and_named_as_the_variant_does(pupil):
    seen = read(pupil, photo(*positions("draughts"), hand=D4), game=ENGLISH)
    dark = [cell for cell in seen["doubtful"] if (cell // 8 + cell) % 2]
    assert dark
    assert {str(cell // 2 + 1) for cell in dark} <= set(re.findall(r"\w+", " ".join(seen["warnings"])))


def test_what_cannot_be_read_is_refused(pupil):
    def refusal(content, query="game=draughts"):
        answer = pupil.http.post(f"/photos?{query}", content=content)
        return f"{answer.status_code} {answer.json()['error']}"

    def blank(side):
        return cv2.imencode(".png", np.zeros((side, side), np.uint8))[1].tobytes()

    assert re.match("400 .* shows no board", refusal(blank(500)))
    assert re.match("400 .* 25 million pixels", refusal(blank(5001)))
    assert re.match("400 .* not a JPEG", refusal(bytes(1 << 20)))
    assert re.match("413 ", refusal(bytes(9 << 20)))
    assert re.match("400 .* Choose draughts", refusal(blank(500), "game=sticks"))
    assert re.match("422 .* white", refusal(blank(500), "game=draughts&white=up"))
