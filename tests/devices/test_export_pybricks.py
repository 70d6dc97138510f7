import random

import pytest
from rigs.hub import MICROPYTHON, Crashed, Hub, compiled_size
from rigs.hub_players import board_game, faults, pick_cell, program, start_tower_game, stored_boxes, tower_game

import sparring
from sparring.catalog.agents import find_agent
from sparring.catalog.games import find_game
from sparring.util import language

pytestmark = pytest.mark.skipif(not MICROPYTHON, reason="needs micropython")


@pytest.mark.parametrize(
    ("code", "error"),
    [
        ("x = 1 << 29\nx += x", "OverflowError"),
        ("x = 1073741824", "OverflowError"),
        ("import array", "ImportError"),
        ("x = bytearray(300000)", "MemoryError"),
        ("from pybricks.hubs import ThisHub\nThisHub().system.storage(510, write=b'abc')", "ValueError"),
    ],
)
def test_the_stand_in_refuses_what_a_hub_would(code, error):
    with pytest.raises(Crashed, match=error), Hub("from pybricks.tools import wait\nwait(1)\n" + code) as hub:
        hub.run(10)


@pytest.mark.parametrize(
    ("name", "model", "plugged"),
    [
        ("sticks", "prime", "AEF"),
        ("sticks", "ev3", "AEF"),
        ("sticks:pile=13,take=3,misere=true", "prime", "A"),
        ("sticks:pile=1", "ev3", "AEF"),
        ("sticks:pile=4,take=1", "prime", "AEF"),
        ("sticks:pile=4,take=9", "prime", "AEF"),
    ],
)
def test_the_tower_loses_no_press_and_no_cube(name, model, plugged):
    rules, chance = find_game(name).rules, random.Random(1)
    with Hub(program(name), model=model, plugged=plugged) as hub:
        for number in range(6):
            assert faults(rules, *tower_game(hub, rules, chance, number % 2)) == (0, False)
            assert (hub.angle - hub.rest) % 360 == 0
        assert hub.notes
        assert hub.note == 0
        assert not hub.shown & {"X", "Fresh boxes", "F", "Storage full"}


def test_the_largest_tower_plays_and_keeps_its_beads():
    rules = find_game(name := "sticks:pile=127").rules
    with Hub(program(name, "perfect"), model="ev3") as hub:
        assert faults(rules, *tower_game(hub, rules, random.Random(1), True)) == (0, False)
    with Hub(program(name, "perfect"), storage=hub.storage) as hub:
        hub.sees("?")
        assert "F" not in hub.shown


@pytest.mark.parametrize("feels_stalls", [True, False])
def test_a_jam_stops_the_motor_until_the_centre_button_and_costs_no_cube(feels_stalls):
    with Hub(program(), feels_stalls=feels_stalls) as hub:
        start_tower_game(hub, False)
        hub.press("F")
        hub.press("F")
        hub.until(lambda: hub.angle > hub.rest + 90)
        hub.jammed = True
        hub.sees("!")
        hub.jammed = False
        hub.run(5000)
        assert (hub.motor_on, hub.cubes) == (False, [])
        hub.press("CENTER")
        hub.sees("9")
        hub.run(3000)
        assert (hub.cubes, hub.angle) == ([2, 2], hub.rest + 720)


def test_a_cable_that_comes_out_is_no_crash():
    with Hub(program()) as hub:
        start_tower_game(hub, False)
        hub.plugged = "AE"
        hub.press("RIGHT")
        hub.sees("10")
        hub.plugged = "E"
        hub.press("E")
        hub.sees("M")
        hub.down.add("CENTER")
        hub.run(100)
        assert hub.ended == "finished"


@pytest.mark.parametrize("misere", [False, True])
def test_fresh_boxes_learn_every_winning_move_and_never_overflow(misere):
    with Hub(program(f"sticks:misere={misere}", GAMES_A_SECOND=100)) as hub:
        assert sum(hub.run(20_000, ["wins"])["wins"]) in (1999, 2000)
        for one_set in stored_boxes(hub):
            for left, beads in one_set.items():
                if winning := (left - misere) % 3:
                    assert beads[winning - 1] > 0.9 * sum(beads)
        assert max(hub.storage[3:]) > 128


def test_the_boxes_learn_from_people_and_keep_it_until_told_to_forget():
    rules, text = find_game("sticks").rules, program(GAMES_A_SECOND=0)
    with Hub(text) as hub:
        tower_game(hub, rules, random.Random(1), False, lambda left: left % 3 or 1)
    first, second = stored_boxes(hub)
    assert [first[left] for left in (11, 8, 5, 2)] == [[1, 11]] * 4
    assert second[9] == [1, 1]
    with Hub(text, storage=(kept := hub.storage)) as hub:
        hub.sees("?")
        assert bytes(hub.run(10, ["beads"])["beads"]) == kept[3:47]
        hub.press("LEFT", held=3200)
        assert "X" in hub.shown
        hub.sees("?")
        assert stored_boxes(hub)[0][11] == [1, 1]


def stored_anew(text, storage=bytes(512)):
    with Hub(text, storage=storage) as hub:
        hub.sees("?")
        hub.press("LEFT", held=3200)
    return hub.storage


def loses_a_game(hub, name):
    game, chance = find_game(name), random.Random(1)
    if name == "sticks":
        return tower_game(hub, game.rules, chance, False)
    perfect = find_agent("perfect", game, 1)
    return next(True for _ in range(20) if board_game(hub, game, 0, perfect.choose)[1] == "+")


@pytest.mark.parametrize("name", ["sticks", "tic-tac-toe"])
def test_damaged_or_foreign_beads_give_a_sign_and_stay_until_it_is_told_to_forget(name):
    fresh = stored_anew(text := program(name, GAMES_A_SECOND=0))
    damaged = bytearray(fresh)
    damaged[5 if name == "sticks" else 500] ^= 4
    for storage in (bytes(damaged), stored_anew(program(name, "perfect", GAMES_A_SECOND=0))):
        with Hub(text, storage=storage) as hub:
            hub.sees("F")
            loses_a_game(hub, name)
        assert (hub.storage, stored_anew(text, storage)) == (storage, fresh)


@pytest.mark.parametrize("name", ["sticks:pile=127", "tic-tac-toe"])
def test_a_place_inside_another_programs_beads_is_not_taken_for_free(name):
    storage = stored_anew(program(name, GAMES_A_SECOND=0))
    with Hub(program("hexapawn", STORED_AT=480), storage=storage) as hub:
        hub.sees("F")
        loses_a_game(hub, "hexapawn")
    assert hub.storage == storage


def test_bits_that_an_older_export_stored_are_read():
    text = program("hexapawn")
    with Hub(text.replace("255 - byte", "byte")) as hub:
        loses_a_game(hub, "hexapawn")
        thrown = hub.run(10, ["thrown"])["thrown"]
    for _ in range(2):
        with Hub(text, storage=hub.storage) as hub:
            hub.sees("?")
            assert (hub.run(10, ["thrown"])["thrown"], any(thrown), "F" in hub.shown) == (thrown, True, False)


def test_the_three_games_share_a_hub():
    storage = bytes(512)
    for visit in range(2):
        for name in ("sticks", "hexapawn", "tic-tac-toe"):
            with Hub(program(name), storage=storage) as hub:
                hub.sees("?")
                assert "F" not in hub.shown
                if not visit:
                    hub.press("LEFT", held=3200)
            storage = hub.storage


def test_an_agents_beads_are_the_first_beads(tmp_path):
    sparring.train(
        "sticks", learner="matchbox", games=30, seed=1, out=(path := tmp_path / "a.safetensors"), exam_games=0
    )
    game = find_game("sticks")
    agent = find_agent(path, game, 1)
    with Hub(program("sticks", path, GAMES_A_SECOND=0)) as hub:
        hub.sees("?")
        hub.press("LEFT", held=3200)
    assert stored_boxes(hub)[0][11] == agent.beads(game.start()) != [1, 1]
    assert stored_boxes(hub)[1][5] == agent.beads(game.parse("5:1"))


def test_a_perfect_tower_wins_whenever_it_can_and_practice_does_not_spoil_it():
    rules, chance = find_game("sticks").rules, random.Random(2)
    with Hub(program("sticks", "perfect", GAMES_A_SECOND=5)) as hub:
        for _ in range(6):
            left = 11
            for side, taken in tower_game(hub, rules, chance, True)[0]:
                assert side == 2 or left % 3 in (0, taken)
                left -= taken


@pytest.mark.parametrize("model", ["prime", "ev3"])
@pytest.mark.parametrize("name", ["hexapawn", "tic-tac-toe"])
def test_a_board_game_keeps_the_rules_and_names_the_result(name, model):
    game, chance = find_game(name), random.Random(3)
    with Hub(program(name), model=model) as hub:
        for number in range(12):
            end, sign = board_game(hub, game, number % 2, lambda position: chance.choice(position.moves()))
            assert sign == "-=+"[int(2 * end.scores[number % 2])]


def test_a_perfect_board_never_loses_and_a_fresh_one_learns_hexapawn():
    game, chance = find_game("tic-tac-toe"), random.Random(4)
    with Hub(program("tic-tac-toe", "perfect"), model="ev3") as hub:
        signs = {board_game(hub, game, seat % 2, lambda at: chance.choice(at.moves()))[1] for seat in range(30)}
    assert signs == {"-", "="}
    game = find_game("hexapawn")
    teacher = find_agent("perfect", game, 1)

    def best(position):
        return teacher.analyse(position)[0].move

    with Hub(text := program("hexapawn"), model="ev3") as hub:
        assert "+" in [board_game(hub, game, 0, best)[1] for _ in range(40)]
    with Hub(text, model="ev3", storage=hub.storage, seed=2) as hub:
        assert [board_game(hub, game, 0, best)[1] for _ in range(15)] == ["-"] * 15


def test_a_chosen_pawn_can_be_put_back():
    with Hub(program("hexapawn"), model="ev3") as hub:
        hub.sees("< You begin")
        hub.press("LEFT")
        for cell in (6, 6, 8, 5):
            pick_cell(hub, cell, "LEFT")
        assert sorted(shape[1:3] for shape in hub.screen if shape[0] == "circle" and shape[3]) == [
            [49, 104],
            [89, 104],
            [129, 64],
        ]


@pytest.mark.parametrize("name", ["sticks", "tic-tac-toe"])
def test_the_russian_program_is_small_and_runs(name):
    with language.speaking("ru"):
        text = program(name, "perfect")
    assert compiled_size(text) < 16_000
    with Hub(text, model="ev3") as hub:
        hub.sees("< Dva igroka", "< Nachinaesh ty")
