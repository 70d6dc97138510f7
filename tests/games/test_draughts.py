import json
import pickle
import random

import draughts as referee
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import DATA

import sparring
from sparring.games.draughts.fen import write_fen
from sparring.games.draughts.moves import MAX_MOVES
from sparring.games.draughts.naming import naming_on
from sparring.games.draughts.squares import SMALL
from sparring.games.draughts.state import board_in
from sparring.search.perft import perft

PERFT = json.loads((DATA / "draughts_perft.json").read_text())


def at(fen, variant="russian", huffing=False):
    return sparring.game(f"draughts:variant={variant},huffing={huffing}").parse(fen)


def texts(position):
    return sorted(map(str, position.moves()))


@pytest.mark.parametrize("variant", ["russian", "brazilian", "pool", "english", "poddavki"])
def test_perft_from_the_start(variant):
    published = PERFT["start"]["russian" if variant == "poddavki" else variant]["unique"]
    assert [perft(at("start", variant), depth) for depth in range(1, 11)] == published[:10]


@pytest.mark.parametrize("case", PERFT["russian_positions"], ids=lambda case: case["fen"])
def test_hard_positions(case):
    position, results = at(case["fen"]), {move["path"]: move["after"] for move in case["moves"]}
    assert set(texts(position)) <= set(results)
    assert {path: position.play(path)._without_history() for path in results} == results
    assert [perft(position, depth) for depth in range(1, 5)] == case["perft_unique"]


def fen_of(board):
    return board.fen.split('"')[1]


@pytest.mark.parametrize(
    ("variant", "kind"),
    [("russian", referee.RussianBoard), ("brazilian", referee.BrazilianBoard), ("english", referee.AmericanBoard)],
)
def test_random_games_run_in_step_with_py_draughts(variant, kind):
    game, chance, compared = sparring.game(f"draughts:variant={variant}"), random.Random(1), 0
    for _ in range(60):
        position = game.start()
        while not position.over:
            board, theirs = kind.from_fen(write_fen(board_in(position._state), naming_on(SMALL, numeric=True))), set()
            moves = list(board.legal_moves)
            for move in [move for move in moves if move.captured_list] or moves:  # Its English captures are optional.
                board.push(move)
                theirs.add(board_in(game.parse(fen_of(board))._state))
                board.pop()
            assert {board_in(position.play(move)._state) for move in position.moves()} == theirs, position
            position, compared = position.play(chance.choice(position.moves())), compared + 1
    assert compared > 2000


@pytest.mark.parametrize(
    ("variant", "moves"),
    [
        ("russian", ["b6:d8:g5", "b6:d8:h4"]),
        ("brazilian", ["b6:d8"]),
        ("pool", ["b6:d8"]),
        ("english", ["b6:d8"]),
    ],
)
def test_the_last_rank_in_a_capture(variant, moves):
    assert texts(at("W:Wb6:Bc7,f6", variant)) == moves


def test_a_man_that_passes_the_last_rank_stays_a_man_in_pool():
    assert str(at("W:Wb6:Bc7,e7,h8", "pool").play("b6:f6")) == "B:Wf6:Bh8"


def test_black_is_the_first_seat_in_english_and_pool():
    for variant in ("english", "pool"):
        start = at("start", variant)
        assert (start.turn, str(start)[0], str(start.move("11-15"))) == (0, "B", "f6-e5")
        assert at("B:Wa1:B", variant).scores == (0, 1)


def test_the_side_with_no_move_wins_poddavki():
    assert (at("W:Wa1:Bb2,c3").scores, at("W:Wa1:Bb2,c3", "poddavki").scores) == ((0, 1), (1, 0))


def test_huffing_takes_the_moved_piece_or_else_the_lowest_numbered():
    position = at("W:Wa1,a3,g3:Bb4,f4,h8", huffing=True)
    assert texts(position) == ["a1-b2", "a3:c5", "g3-h4", "g3:e5"]
    assert str(position.play("g3-h4")) == "B:Wa1,a3:Bb4,f4,h8"
    assert str(position.play("a1-b2")) == "B:Wb2,g3:Bb4,f4,h8"


def wander(position, allowed=lambda reached: True, man_after=99):
    """Play without a capture or a repetition until the game ends. Returns the plies, and the end."""

    def search(position, seen, chance):
        if position.over:
            return len(seen) - 1, position
        board, moves = board_in(position._state), position.moves()
        chance.shuffle(moves)
        by_man = board.mine & ~board.kings and len(str(position).partition("kings=")[2].split(",")) >= man_after
        for move in moves:
            reached = position.play(move)
            new = board_in(reached._state)
            fits = (new.kings == board.kings) == bool(by_man) and new.kings.bit_count() == board.kings.bit_count()
            quiet = all("-" in text for text in texts(reached)) and (reached.moves() or reached.scores == (0.5, 0.5))
            if (
                fits
                and quiet
                and new not in seen
                and allowed(reached)
                and (end := search(reached, seen | {new}, chance))
            ):
                return end
        return None

    return search(position, {board_in(position._state)}, random.Random(1))


def lone_king(on_diagonal):
    return lambda reached: (str(reached).split()[0][-2:] in "a1 b2 c3 d4 e5 f6 g7 h8") == on_diagonal


@pytest.mark.parametrize(
    ("variant", "fen", "options", "plies", "words"),
    [
        ("russian", "W:WKc1,Ke1,a3,h2:BKb8,Kd8,a7,h6", {}, 30, "Only kings have moved for 15 moves"),
        ("russian", "W:WKc1,Ke1,Kg1:BKd8", {"allowed": lone_king(False)}, 30, "15 moves"),
        ("russian", "W:WKc1,Ke1,Kg1:BKh8", {"allowed": lone_king(True)}, 10, "5 moves"),
        ("russian", "W:WKc1:BKd8", {}, 10, "5 moves"),
        ("brazilian", "W:WKc1,h2:BKd8", {"man_after": 3}, 10, "5 moves"),
        ("russian", "W:WKc1,a1:BKd8,h8", {"man_after": 20}, 60, "no capture or crowning for 30 moves"),
        ("russian", "W:WKc1,a1,g1:BKd8,b8,h8", {"man_after": 20}, 120, "for 60 moves"),
        ("english", "W:WKc1,Ke1:BKd8,Kb8", {}, 80, "40 moves"),
        ("pool", "W:WKc1,Ke1:BKd8,Kb8", {}, 60, "30 moves"),
        ("pool", "W:WKc1,Ke1,Kg1:BKd8", {}, 26, "13 moves"),
        ("pool", "B:WKc1,Ke1,Kg1:BKd8", {}, 25, "13 moves"),
        ("international", "W:WK47,K48,36,45:BK2,K3,6,15", {}, 50, "Only kings have moved for 25 moves"),
        ("international", "W:WK47,K48,K49:BK2", {}, 32, "held out for 16 moves"),
        ("international", "W:WK47,45,50:BK2", {"man_after": 9}, 32, "held out for 16 moves"),
        ("international", "W:WK47,K48:BK2", {}, 10, "held out for 5 moves"),
        ("antidraughts", "W:WK47:BK2", {}, 10, "held out for 5 moves"),
    ],
)
def test_each_count_draws_on_its_last_ply(variant, fen, options, plies, words):
    played, end = wander(at(fen, variant), **options)
    assert (played, end.scores) == (plies, (0.5, 0.5))
    assert words in end.game.rules.remark(end._state)
    assert end.game.parse(str(end)) == end == pickle.loads(pickle.dumps(end))


def test_the_third_time_draws():
    position = at("W:WKc1,a3,h2:BKd8,a7,h6")
    for move in ["c1-d2", "d8-e7", "d2-c1", "e7-d8"] * 2:
        assert not position.over
        position = position.play(move)
    assert (position.over, position.scores) == (True, (0.5, 0.5))


def test_a_win_on_the_last_ply_of_a_count_stands():
    assert at("W:WKa1:BKd4 short=9").play("a1:e5").scores == (1, 0)


@pytest.mark.parametrize(
    "typed", ["c3-d4", "c3d4", "cd4", "C3-D4", "c3 d4", "c3 - d4", "22-18", "\u04413\u2013d4", "c3-d4!?", "c3xd4"]
)
def test_a_step_is_read_as_people_type_it(typed):
    assert at("start").move(typed) == "c3-d4"


@pytest.mark.parametrize("typed", ["h6:e1", "h6xf8xb4xe1", "h6\u0445\u04351", "he1", "h6:b4:e1", "12x3x17x31", "h6 e1"])
def test_a_capture_is_read_as_people_type_it(typed):
    assert at("W:Wh6:Bc5,d2,g7").move(typed) == "h6:f8:b4:e1"


def test_any_landing_on_a_straight_line_will_do():
    assert at("W:WKa1:Bb2,g7").move("a1:e5:h8") == "a1:c3:h8"


def test_an_ambiguous_capture_lists_its_routes():
    with pytest.raises(sparring.AmbiguousMoveError, match=r"a1:e5:g3:e1, a1:f6:h4:e1|a1:f6:h4:e1, a1:e5:g3:e1"):
        at("W:WKa1:Bc3,f2,f4,g5").play("a1:e1")


@pytest.mark.parametrize(
    ("variant", "fen", "move", "reason"),
    [
        ("russian", "W:Wd4:Bh8", "d4-c3", "a man cannot step back"),
        ("russian", "W:Wd4:Bh8", "dc3", "a man cannot step back"),
        ("russian", "W:Wd4:Bh8", "d4-f6", "a man steps one square"),
        ("russian", "W:Wd4:Bh8", "d4", "name the square to move it to"),
        ("russian", "W:Wd4:Bh8", "d4-d6", "no diagonal leads from d4 to d6"),
        ("russian", "W:Wd4:Bh8", "d4-d5", "d5 is a light square"),
        ("russian", "W:Wd4:Bh8", "d4-j9", "j9 is off the 8x8 board"),
        ("russian", "W:Wd4:Bh8", "c3-b4", "there is no piece on c3"),
        ("russian", "W:Wd4:Bh8", "h8-g7", "is Black's, and White is to move"),
        ("russian", "W:Wd4,e5:Bh8", "d4-e5", "e5 is occupied"),
        ("russian", "W:Wd4,e5:Bh8", "d4-f6", "cannot jump its own"),
        ("russian", "W:Wd4:Bc3,h8", "d4-e5", "d4:b2, which takes c3, is compulsory, since men capture backwards too"),
        ("russian", "W:Wa3,h2:Bb4,g3,h8", "a3-b2", "a capture is compulsory: (a3:c5 or h2:f4|h2:f4 or a3:c5)"),
        ("russian", "W:Wa3:Bb4,d6", "a3:c5", "must go on from c5: a3:c5:e7"),
        ("russian", "W:Wh6:Bc5,d2,g7", "h6:f8", "must go on from f8, as a king"),
        ("russian", "W:WKa1:Bc3,f4", "a1:d4", "a king must land where the capture can go on"),
        ("russian", "W:WKa1:Bc3,d4", "a1:e5", "c3 and d4 cannot be taken in one jump"),
        ("russian", "W:WKd4:Bb2,f6", "d4:g7:a1", "already captured"),
        ("brazilian", "W:Wa3,h2:Bb4,d6,f6,g3", "h2:f4", "most pieces is compulsory, and a3:c5:e7:g5 takes 3"),
        ("english", "W:Wd4:Bc3,h8", "d4:b2", "a man cannot capture backwards"),
        ("english", "W:WKd4:Bh8", "d4-f6", "a king in English draughts steps one square"),
    ],
)
def test_a_refusal_gives_its_reason(variant, fen, move, reason):
    with pytest.raises(sparring.IllegalMoveError, match=reason):
        at(fen, variant).play(move)


@pytest.mark.parametrize(
    "fen",
    [
        "W:W29,K22:B1.",
        '[FEN "W:WKc3,a1:Bb8"]',
        "W:Wa1 \u0414c3:Bb8",
        "w : b b8 : w a1, kc3",
        "W:WA1,KC3:BB8:H0:F1",
        "?:W\u04301,\u041a\u04413:B1-1",
    ],
)
def test_a_fen_is_read_in_every_form(fen):
    assert str(at(fen)) == "W:Wa1,Kc3:Bb8"


def test_a_fen_may_have_ranges_and_an_empty_side():
    assert (at("W:W21-32:B1-12"), str(at("B:WKe1:B"))) == (at("start"), "B:WKe1:B")


@pytest.mark.parametrize(
    ("fen", "words"),
    [
        ("W:Wa2:Bb8", "a2 is a light square"),
        ("W:Wc3:Bc3", "Two pieces stand on c3"),
        ("W:W22,K22:B1", r"c3 \(square 22\)"),
        ("W:Wb8:Bh6", "White's man on b8 .* crowning rank"),
        ("W:Wa3:Bc1", "Black's man on c1 .* crowning rank"),
        ("W:W31-50:B1-20", "Use draughts:variant=international"),
        ("W:W60:B1", "board is not supported"),
        ("W:W17-32:B1", "more than 12"),
        ("W:WKa1:BKb8 kings=a1-b2", "cannot have led"),
        ("W:WKa1:BKb8 short=11", "from 0 to 10"),
        ("W:WKa1:BKb8 clock=1", "no clock="),
    ],
)
def test_a_bad_fen_is_refused(fen, words):
    with pytest.raises(sparring.PositionError, match=words):
        at(fen)


@settings(deadline=None, max_examples=300)
@given(st.text("WBK:,-x .=abcdefgh0123456789\u00b2", max_size=24), st.sampled_from(["start", "W:WKa1,h2:Bc3,f2,f4,g5"]))
def test_any_text_is_read_or_refused(text, fen):
    for read in (at(fen).play, at):
        try:
            assert isinstance(read(text), sparring.Position)
        except sparring.SparringError as error:
            assert str(error).endswith(".")  # noqa: PT017


def test_a_crowd_of_kings_round_a_lattice_fits_the_list_of_moves():
    position = at("W:WKa3,Ka7,Kc1,Kg1,Kh2,Kh4,Kh6,Kh8:Bc3,c5,c7,e3,e5,e7,g3,g7", huffing=True)
    assert 50 < len(position.moves()) < MAX_MOVES
