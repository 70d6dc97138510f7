import random

import numpy as np
import pytest
from support import random_game

import sparring
from sparring.search.perft import perft

STEPS = [(down, right) for down in (-1, 0, 1) for right in (-1, 0, 1) if down or right]


def grid(position):
    rows = str(position).partition(":")[0].split("/")
    return {(row, col): mark for row, marks in enumerate(rows) for col, mark in enumerate(marks)}


@pytest.mark.parametrize(
    ("name", "counts"),
    [
        ("connect-four", [7, 49, 343, 2401, 16807, 117649, 823536]),
        ("othello", [4, 12, 56, 244, 1396, 8200, 55092, 390216, 3005288, 24571284]),
        ("tic-tac-toe", [9, 72, 504, 3024, 15120, 54720, 148176, 200448, 127872, 0]),
    ],
)
def test_perft_gives_the_published_counts(name, counts, ask):
    assert [perft(sparring.game(name).start(), depth) for depth in range(len(counts) + 1)] == [1, *counts]
    assert ask("perft", name, 3)["nodes"] == counts[2]


def test_hexapawns_second_player_meets_19_positions_with_a_choice_up_to_mirroring():
    seen, waiting = set(), [sparring.game("hexapawn").start()]
    while waiting:
        position = waiting.pop()
        rows = str(position).partition(":")[0].split("/")
        if position.turn == 1:
            seen.add(min(tuple(rows), tuple(row[::-1] for row in rows)))
        waiting += map(position.play, position.moves())
    assert len(seen) == 19


def test_three_random_players_win_by_seat_as_published():
    result = sparring.match("four-in-a-row", ["random"] * 3, games=20_000, seed=1)
    shares = [seat.wins / result.games for seat in result.seats] + [result.draws / result.games]
    assert shares == pytest.approx([0.334, 0.291, 0.269, 0.105], abs=0.012)


def test_connect_fouris_four_in_a_row_with_gravity():
    general = sparring.game("four-in-a-row:rows=6,cols=7,players=2,gravity=true")
    for seed in range(30):
        chance, one, other = random.Random(seed), sparring.game("connect-four").start(), general.start()
        while not one.over:
            move = str(chance.choice(one.moves()))
            one, other = one.play(move), other.play(move)
            assert (str(one).replace("r", "x").replace("y", "o"), one.scores) == (str(other), other.scores)


def test_in_misere_sticks_the_others_share_the_point():
    assert sparring.game("sticks:pile=4,players=3,misere=true").parse("1 1 2").scores == (0.5, 0.5, 0)


@pytest.mark.parametrize("players", [3, 4])
def test_rolit_follows_a_plain_reading_of_its_rules(players):
    def turned(board, at, mine):
        for down, right in STEPS:
            run = [(at[0] + down, at[1] + right)]
            while board.get(run[-1], ".") not in (".", mine):
                run.append((run[-1][0] + down, run[-1][1] + right))
            yield from run[:-1] if board.get(run[-1]) == mine else ()

    forced = free = 0
    for seed in range(6):
        chance, position = random.Random(seed), sparring.game(f"othello:players={players}").start()
        assert [grid(position)[at] for at in ((4, 3), (4, 4), (3, 4), (3, 3))] == list("rygb")
        for ply in range(60):
            board, mine = grid(position), "rygb"[ply % players]
            beside = [
                at
                for at in board
                if board[at] == "."
                and any(board.get((at[0] + down, at[1] + right), ".") != "." for down, right in STEPS)
            ]
            capturing = [at for at in beside if list(turned(board, at, mine))]
            forced, free = forced + bool(capturing), free + (not capturing)
            legal = {f"{'abcdefgh'[col]}{row + 1}": (row, col) for row, col in capturing or beside}
            assert set(position.moves()) == set(legal)
            position = position.play(move := chance.choice(sorted(legal)))
            assert grid(position) == board | dict.fromkeys([legal[move], *turned(board, legal[move], mine)], mine)
        counts = [list(grid(position).values()).count(mark) for mark in "rygb"[:players]]
        assert position.scores == tuple((count == max(counts)) / counts.count(max(counts)) for count in counts)
    assert forced > free > 0


def region(board, at):
    """The cells joined to this one by its own mark, and the marks round them."""
    inside, around, waiting = {at}, set(), [at]
    while waiting:
        row, col = waiting.pop()
        for near in {(row - 1, col), (row + 1, col), (row, col - 1), (row, col + 1)} & set(board) - inside:
            if board[near] == board[at]:
                inside.add(near)
                waiting.append(near)
            else:
                around.add(board[near])
    return inside, around


@pytest.mark.parametrize("players", [3, 4])
def test_go_for_more_colours_follows_a_plain_reading_of_its_rules(players):
    def after(board, at, mine):
        board = board | {at: mine}
        dead = [one for one in board if board[one] not in (".", mine) and "." not in region(board, one)[1]]
        board |= dict.fromkeys(dead, ".")
        return board if "." in region(board, at)[1] else None

    for seed in range(12):
        chance, position = random.Random(seed), sparring.game(f"go:size=3,players={players}").start()
        history = [grid(position)]
        while not position.over:
            board, mine = history[-1], "bwrg"[position.turn]
            results = {
                f"{'abc'[col]}{3 - row}": after(board, (row, col), mine)
                for (row, col), mark in board.items()
                if mark == "."
            }
            legal = {move: result for move, result in results.items() if result and result not in history} | {
                "pass": board
            }
            assert set(position.moves()) == set(legal)
            position = position.play(move := chance.choice(sorted(legal)))
            history.append(grid(position))
            assert history[-1] == legal[move]
        owners = [{mark} if mark != "." else region(history[-1], at)[1] for at, mark in history[-1].items()]
        areas = [owners.count({mark}) for mark in "bwrg"[:players]]
        assert position.scores == tuple((area == max(areas)) / areas.count(max(areas)) for area in areas)


def test_komi_depends_on_the_players_unless_it_is_given():
    names = ["go", "go:players=3", "go:komi=0.0", "go:players=3,komi=2.0"]
    assert [sparring.game(name).settings["komi"] for name in names] == [7.5, 0, 0, 2]
    assert [str(sparring.game(name)) for name in names] == names


def test_a_go_position_carries_its_ko():
    game = sparring.game("go:size=4")
    position = game.parse("b3 c3 a2 d2 b1 c1 c2 b2")
    with pytest.raises(sparring.IllegalMoveError, match="ko"):
        game.parse(str(position)).play("c2")
    assert "c2" in game.parse(str(position).split()[0]).moves()


@pytest.mark.parametrize(
    ("name", "line", "move", "reason"),
    [
        ("sticks", "1:0", "2", "only 1 left"),
        ("sticks", "start", "3", "from 1 to 2"),
        ("hexapawn", "start", "a1-a3", "one row ahead"),
        ("hexapawn", "start", "a1-b2", "only to capture"),
        ("hexapawn", "start", "a3-a2", "White has no pawn on a3"),
        ("hexapawn", "a1-a2", "a3-a2", "straight ahead"),
        ("connect-four", "444444", "4", "column 4 is full"),
        ("connect-four", "start", "8", "from 1 to 7"),
        ("connect-four", "1212121", "3", "the game is over"),
        ("four-in-a-row", "d4", "D4", "d4 is taken"),
        ("four-in-a-row", "start", "h9", "off the board"),
        ("four-in-a-row:gravity=true", "start", "d4", "nothing under d4"),
        ("othello", "start", "a1", "turns no discs"),
        ("othello", "start", "pass", "a move to make"),
        ("othello:players=4", "start", "c4", "compulsory"),
        ("go", "start", "i5", "no column i"),
        ("go", "a2 e5 b1", "a1", "suicide"),
    ],
)
def test_a_refused_move_has_its_reason(name, line, move, reason):
    with pytest.raises(sparring.IllegalMoveError, match=reason):
        sparring.game(name).parse(line).play(move)


@pytest.mark.parametrize(
    ("name", "line", "move", "ways"),
    [
        ("four-in-a-row", "start", "c4", ["C4", " c 4 ", "\u04414", "\u04214", "c-4", "c4.", "\uff43\uff14"]),
        ("tic-tac-toe", "start", "b2", ["\u04122", "\ufeffb2\r\n"]),
        ("hexapawn", "a1-a2 b3-b2", "c1:b2", ["C1 x B2", "c1-b2", "c1b2", "\u04411\u0445b2", "c1 \u2013 b2", "b2"]),
        ("connect-four", "start", "5", ["E", "\u0435"]),
        ("go", "start", "pass", ["PASS", "p", "\u041f\u0430\u0441"]),
    ],
)
def test_moves_are_read_as_people_type_them(name, line, move, ways):
    position = sparring.game(name).parse(line)
    assert [str(position.move(way)) for way in ways] == [move] * len(ways)


def test_text_may_be_malformed_or_ambiguous():
    position = sparring.game("hexapawn").parse("b.b/.b./w.w:w")
    with pytest.raises(sparring.AmbiguousMoveError, match="a1:b2, c1:b2"):
        position.play("b2")
    with pytest.raises(sparring.MalformedMoveError):
        position.play("castle")


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("sticks", "12", "only 11 sticks"),
        ("sticks", "5:2", "no seat 2"),
        ("hexapawn", "bbb/w../www:w", "at most three"),
        ("hexapawn", "w.b/.../b.w:w", "went on"),
        ("connect-four", "......./" * 4 + "...r.../..y....", "floats"),
        ("connect-four", "......./" * 4 + "...r.../...y...", "No order of turns"),
        ("connect-four", "4444444", "move 7"),
        ("four-in-a-row", "xx...../" + "......./" * 6, "X has 2, O has 0"),
        ("four-in-a-row:rows=3,cols=7,k=3,players=2", "xxx.xxx/oo.oo.o/.......", "went on after X"),
        ("four-in-a-row", "x/o", "7 rows of 7"),
        ("othello", "......../" * 8, "centre"),
        ("othello", "b......./" + "......../" * 2 + "...wb.../...bw.../" + "......../" * 3, "a1 is cut off"),
        ("go:size=2", "wb/b.:w", "no liberty"),
        ("go:size=2", "../..:r", "nobody's mark"),
        ("go:size=2", "../..:b passes=9", "passes=9"),
        ("go:size=2", "../..:b seen=ffffffffffffffff", "damaged"),
        ("go:size=2", "../..:b ko=a1", "no ko="),
    ],
)
def test_an_impossible_position_is_refused(name, text, cause):
    with pytest.raises(sparring.PositionError, match=cause):
        sparring.game(name).parse(text)


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("four-in-a-row:k=8", "longer than a 7x7 board"),
        ("four-in-a-row:players=9", "2 to 4 players"),
        ("four-in-a-row:rows=1000,cols=1000", "from 1 to 19"),
        ("go:size=1000", "from 2 to 19"),
        ("go:komi=nan", "a number"),
        ("othello:players=1", "2 to 4 players"),
        ("sticks:take=0", "from 1 to"),
        ("hexapawn:size=4", "none to choose from"),
    ],
)
def test_an_impossible_setting_is_refused(name, cause):
    with pytest.raises(sparring.SettingError, match=cause):
        sparring.game(name)


@pytest.mark.parametrize(
    "name", ["sticks", "hexapawn", "connect-four", "four-in-a-row:gravity=true", "othello", "go:size=4"]
)
def test_damaged_text_is_refused_or_gives_a_position_that_plays_to_the_end(name):
    chance, game, read = random.Random(1), sparring.game(name), 0
    for position in random_game(name, 2) * 3:
        text = list(str(position))
        text[chance.randrange(len(text))] = chance.choice([*text, ""])
        try:
            position = game.parse("".join(text))
        except sparring.PositionError:
            continue
        read += 1
        while not position.over:
            position = position.play(position.moves()[-1])
        assert sum(position.scores) == pytest.approx(1)
    assert read


@pytest.mark.parametrize("game", ["go:size=3", "go:size=5", "go:size=4,players=3"])
def test_go_lists_the_same_moves_with_and_without_its_shortcut(game):
    for position in (one for seed in range(15) for one in random_game(game, seed)[:-1]):
        codes = np.zeros(30, np.int64)
        count = position.game.rules.moves(position._state, codes)
        assert [move._code for move in position.moves()] == codes[:count].tolist()


@pytest.mark.parametrize("name", ["four-in-a-row", "four-in-a-row:rows=4,cols=6,k=3,players=4"])
def test_the_counts_of_winning_cells_are_those_of_the_rules(name):
    rules = sparring.game(name).rules
    for position in (one for seed in range(10) for one in random_game(name, seed)[:-1]):
        state, features = position._state, np.zeros(len(rules.feature_ranges) + rules.players + 1, np.int64)
        rules.features(state, position.turn, features)
        rules._derive(features)
        marks = [1 + (position.turn + later) % rules.players for later in range(rules.players)]
        cells = [
            {one._code for one in position.moves() if rules.completes_line(state, one._code, mark)} for mark in marks
        ]
        counts = [min(len(one), 3) for one in (*cells, set().union(*cells[1:]))]
        assert features[len(rules.feature_ranges) :].tolist() == counts
