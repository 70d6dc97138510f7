import numpy as np
import pytest
from filming import cells, positions

import sparring
from sparring.devices.draughts_board.referee import Referee
from sparring.devices.vision import nets
from sparring.devices.vision.studio.film import Film
from sparring.devices.vision.tracker import Sight
from sparring.table.commentary import on_a_move, pronounced
from sparring.table.sitting import Sitting
from sparring.util.language import speaking

CAPTURE = "W:Wc3,a1,g1:Bd4,f6,b8,h8"
MEN = {".": 0, "w": 1, "b": 2}


class Scene:
    """A referee at a generated board, whose pieces a test moves about."""

    def __init__(self, start=None, game="draughts", people=(0, 1), seed=1):
        rules = sparring.game(game)
        self.sitting = Sitting(rules.parse(start) if start else rules.start(), [], 0)
        self.film, self.said, self.clock = Film(seed, calm=True, side=rules.rules.geometry.rows), [], 0.0
        self.referee = Referee(self.sitting, people, self.said.append)
        self.board = np.array(cells(self.sitting.position)) % 5
        self.look()

    def look(self, image=None, settled=True, **changes):
        """Returns what was said."""
        for name, kind in changes.items():
            self.board[self.sitting.position.game.rules.geometry.cell(name)] = MEN[kind]
        self.said.clear()
        self.clock += 0.2
        for move in self.referee.look(
            self.film.still(self.board) if image is None else image, self.clock, settled=settled
        ):
            self.sitting.make(move)
        return " ".join(self.said)

    def play(self, move):
        self.sitting.make(self.sitting.position.move(move))

    @property
    def moves(self):
        return [*map(str, self.sitting.moves)]


@pytest.mark.parametrize(
    ("start", "changes", "words"),
    [
        (None, {"c3": ".", "c5": "w"}, "c3-c5 is not legal: no diagonal"),
        (None, {"c3": ".", "c4": "w"}, "c4 is a light square"),
        (None, {"b6": ".", "a5": "b"}, "The wrong side has moved. White to move."),
        (None, {"h8": "."}, "The piece on h8 has vanished"),
        (None, {"d4": "b"}, "Clear d4."),
        (None, {"c3": ".", "d4": "b"}, "d4"),
        (None, {"c3": ".", "d4": "w", "h8": "."}, "h8"),
        (CAPTURE, {"a1": ".", "b2": "w"}, "is compulsory"),
        (CAPTURE, {"c3": ".", "e5": "w", "d4": "."}, "the capture must go on from e5"),
        (CAPTURE, {"c3": ".", "g7": "w", "d4": "."}, "still on the board. Take off f6."),
    ],
)
def test_it_objects(start, changes, words):
    scene = Scene(start)
    assert words in scene.look(**changes)
    assert scene.moves == []


def test_a_capture_counts_once_it_is_whole():
    scene = Scene(CAPTURE)
    scene.look(c3=".", g7="w")
    assert scene.look(d4=".", f6=".") == ""
    assert scene.moves == ["c3:e5:g7"]


def test_it_waits_for_its_own_move_and_objects_to_another():
    scene = Scene(people=[0])
    scene.look(c3=".", d4="w")
    scene.play("f6-e5")
    assert (scene.look(), scene.referee.state) == ("", "waiting")
    assert scene.look(f6=".", g5="b") == "The move was f6-e5, not f6-g5. Clear g5. Put Black on e5."
    assert (scene.look(g5=".", e5="b"), scene.referee.in_sync) == ("", True)
    scene.look(d4=".", e5=".", f6="w")
    scene.play("g7:e5")
    assert "Take off f6" in scene.look(g7=".", e5="b")
    scene.look(f6=".", a3=".", b4="w")
    assert scene.moves[-1] == "a3-b4"


def test_two_quick_moves_between_two_views_are_both_found():
    scene = Scene()
    scene.look(c3=".", d4="w", b6=".", a5="b")
    assert scene.moves == ["c3-d4", "b6-a5"]


def test_a_moving_picture_waits_out_hands_and_half_made_moves():
    scene = Scene("W:WKa1,h2:Bb8,d8")
    said = [scene.look(settled=False, a1=".") for _ in range(5)]
    scene.board[42] = 1  # The king rests on c3, under a hand, and for a moment without it.
    said += [scene.look(scene.film.still(scene.board, hand=42), settled=False) for _ in range(5)]
    said += [scene.look(settled=False), *(scene.look(settled=False, c3=".", d4="w") for _ in range(5))]
    assert (scene.moves, "".join(said)) == (["a1-d4"], "")
    assert "Wh2,Kd4" in str(scene.sitting.position) or "WKd4,h2" in str(scene.sitting.position)


def test_a_huff_is_not_taken_for_a_lifted_piece():
    scene = Scene(CAPTURE, "draughts:huffing=true")
    assert "vanished" in scene.look(c3=".")
    scene.look(b4="w")
    assert scene.moves == ["c3-b4"]
    assert "b4 is huffed, so take it off" in on_a_move(*scene.sitting.steps[0][:2], own=False)
    assert "Clear b4" in scene.look() or scene.referee.state == "waiting"
    scene.look(b4=".")
    assert scene.referee.in_sync


def hazy_on_d4(empty, white, black):
    scene = Scene()
    honest = scene.referee.tracker.sight

    def hazy(known):
        (odds,) = honest(known)
        odds[35] = empty, white, black
        return Sight(odds)

    scene.referee.tracker.sight = hazy
    return scene


def test_a_man_that_is_moved_into_the_shade_keeps_its_side():
    scene = hazy_on_d4(0.01, 0.2, 0.79)
    assert (scene.look(c3=".", d4="w"), scene.moves) == ("", ["c3-d4"])


def test_a_change_far_from_the_hand_needs_more_proof_but_is_still_seen(monkeypatch):
    scene = Scene()
    scene.look(scene.film.still(scene.board, hand=42), settled=False)
    known, tracker = scene.board.copy(), scene.referee.tracker
    far = next(cell for cell in np.flatnonzero(known) if not tracker._touched[tracker.layout[cell]])
    scene.board[far] = 0
    assert "has vanished" in scene.look()

    faintly_gone = nets.Changes(np.where(known[np.argsort(tracker.layout)], 9.0, -9.0), np.full(64, -9.0))
    monkeypatch.setattr(nets, "compare", lambda *_: faintly_gone)
    scene.board[far] = known[far]
    scene.look()
    there = tracker.sight(known).of(known)
    assert there[42] < there[far] / 5


def test_a_doubtful_move_is_asked_about():
    scene = hazy_on_d4(0.35, 0.6, 0.05)
    assert (scene.look(c3=".", d4="w"), scene.moves) == ("I am not sure. Was the move c3-d4?", [])
    assert scene.referee.answer(True) == ("c3-d4",)


def test_it_follows_a_turned_board_new_light_and_a_covered_lens():
    scene = Scene()
    assert "Uncover the lens" in scene.look(np.full((480, 640, 3), 4, np.uint8))
    scene.look(c3=".", d4="w")
    scene.film.camera = scene.film.camera.nudged(np.random.default_rng(1), 0.6)
    scene.board[17], scene.board[24] = 0, 2
    scene.look((scene.film.still(scene.board) * (0.4, 0.5, 0.7)).astype(np.uint8))
    assert scene.moves == ["c3-d4", "b6-a5"]


def test_the_position_must_be_set_up_first():
    sitting, said, film = Sitting(sparring.game("draughts").start(), [], 0), [], Film(1, calm=True)
    board = cells(sitting.position)
    board[10] = 0
    Referee(sitting, [0], said.append).look(film.still(board), 0, settled=True)
    assert said == ["This is not the game's position. Put Black on c7."]


def test_moves_are_pronounced_in_both_languages():
    *_, before = positions("draughts", "c3-d4", "f6-e5")
    assert pronounced(on_a_move(before, before.move("d4:f6"), own=True)) == "My move is D4 captures to F6. Take off E5."
    with speaking("ru"):
        assert pronounced("Ход: a3-b4, c3:e5:g7") == "Ход, а 3 на бэ 4, цэ 3 бьёт на е 5, затем на жэ 7"


def test_a_wrong_board_is_not_taken_as_right_at_once_and_spoils_nothing_later():
    scene = Scene()
    scene.look(h8=".", a1=".", d4="b")
    scene.referee.answer(True)
    assert "does not look right. Clear d4. Put White on a1. Put Black on h8." in scene.said[-1]
    scene.referee.answer(True)
    assert "take the board as right" in scene.said[-1]
    assert scene.look(h8="b", a1="w", d4=".") == ""
    scene.look(c3=".", d4="w")
    scene.look(f6=".", g5="b")
    assert scene.moves == ["c3-d4", "f6-g5"]


def test_english_draughts_is_spoken_in_numbers():
    scene = Scene(game="draughts:variant=english")
    assert "The piece on 4 has vanished" in scene.look(h8=".")
    start = scene.sitting.position
    assert pronounced(on_a_move(start, start.move("11-15"), own=True)) == "My move is 11 to 15."


def test_it_follows_and_objects_on_the_large_board():
    scene = Scene(game="draughts:variant=international")
    scene.board = np.array(cells(scene.sitting.position.play("32-28"))) % 5
    assert (scene.look(), scene.moves) == ("", ["32-28"])
    scene.board[1] = 0
    assert "The piece on 1 has vanished" in scene.look()
    assert "This board is 8 by 8" in scene.look(Film(1, calm=True).still(np.zeros(64, int)))


@pytest.mark.parametrize("seed", [1, 3, 9])
@pytest.mark.parametrize(("d4", "reply"), [("b", ["b6:d4"]), ("w", [])], ids=["made", "only lifted"])
def test_an_exchange_that_is_made_at_once_is_found(seed, d4, reply):
    """The capturing man ends where the robot's stood."""
    scene = Scene("W:Wa1,a3,b2,b4,c3,d4,d2,Kd8:Ba5,b6,c7,f4,g7", people=[1], seed=seed)
    scene.play("d4-c5")
    scene.look(settled=False, b6=".", d4=d4)
    picture = scene.film.still(scene.board)
    for _ in range(4):
        scene.look(picture, settled=False)
    assert scene.moves == ["d4-c5", *reply]
