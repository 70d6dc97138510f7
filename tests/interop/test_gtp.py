import json
import shlex
import sys
from pathlib import Path

import pytest
from endings import GO, WITH_DEAD_STONES
from served import eventually
from support import COMMAND, is_running

import sparring
from sparring.catalog.agents import find_agent
from sparring.games.go.gtp.clock import Clock
from sparring.games.go.gtp.server import GtpServer
from sparring.games.profile import EngineRequest

ENGINE = """
import os, subprocess, sys, time
fault = sys.argv[1]
child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(60)"], stdout=subprocess.DEVNULL)
print(os.getpid(), child.pid, file=open("pids", "a"))
for line in sys.stdin:
    print(line, end="", file=open("heard", "a"))
    word = line.split()[0]
    if word == "genmove" and fault == "dies":
        sys.exit("out of cheese")
    while word == "genmove" and fault == "babbles":
        print("= and so on")
    if word == "genmove" and fault == "hangs":
        time.sleep(60)
    print("? no" if word == fault else f"= {fault}" if word == "genmove" else "=", end="\\r\\n\\r\\n", flush=True)
"""


def mock(fault, settings="time=10ms,patience=2s,"):
    Path("my engine.py").write_text(ENGINE)
    return f"gtp:{settings}{shlex.join([sys.executable, 'my engine.py', fault])}"


def talk(*lines, agent="first", game="go"):
    said = []
    GtpServer(sparring.game(game), EngineRequest([agent], "Sparring", None, None, 1), find_agent).serve(
        lines, said.append
    )
    assert all(one.endswith("\n") and "\n\n" not in one for one in said)
    return [one.strip() for one in said]


@pytest.mark.parametrize(
    ("fault", "reason"),
    [
        ("dies", "died with exit status 1 (out of cheese)"),
        ("hangs", "hung"),
        ("babbles", "hung"),
        ("boardsize", "refused the command 'boardsize 5'"),
        ("Z9", "illegal move"),
        ("A1", "a1 is taken"),
    ],
)
def test_a_program_that_breaks_down_loses_and_leaves_no_process(ask, fault, reason):
    result = ask("match", "go:size=5", mock(fault), "first", "--games", 2, "--record", "games.sgf")
    assert (result["agents"][0]["losses"], [reason in one for one in result["forfeits"].values()]) == (2, [True, True])
    assert [one["result"] for one in ask("replay", "games.sgf")["games"]] == ["W+F", "B+F"]
    eventually(lambda: not [pid for pid in map(int, Path("pids").read_text().split()) if is_running(pid)])


def test_to_resign_is_to_lose_and_no_fault(ask, cli):
    result = ask("match", "go:size=5", mock("resign"), "first", "--games", 2, "--record", "games.sgf")
    assert (result["agents"][0]["losses"], result["forfeits"]) == (2, {})
    assert "resigned" in cli("play", "go:size=5", "first", mock("RESIGN"), "--record", "games.sgf")[1]
    assert [one["result"] for one in ask("replay", "games.sgf")["games"]] == ["W+R", "B+R", "B+R"]


def test_a_program_is_told_the_set_up_the_time_and_only_new_moves():
    game = sparring.game("go:size=7,handicap=2")
    agent, position = sparring.agent(mock("pass", "time=200ms,"), game), game.start()
    for move in "pass", "d4":
        assert position.turn == 0 or agent.choose(position) == "pass"
        agent.observe(position, position.move(move))
        position = position.play(move)
    agent.choose(position)
    agent.close()
    assert Path("heard").read_text().splitlines()[1:-1] == [
        *("boardsize 7", "clear_board", "komi 0.5", "play B E5", "play B C3", "time_settings 0 1 5"),
        *("time_left W 1 5", "genmove W", "play B D4", "time_left W 1 5", "genmove W"),
    ]


def test_two_copies_play_whole_games_through_the_protocol(ask):
    other = f"gtp:time=1s,{shlex.join([*COMMAND, 'engine', 'go', 'random'])}"
    result = ask("match", "go:size=4", other, "random", "--games", 4, "--random-moves", 3, "--record", "games.jsonl")
    assert (result["games"], result["forfeits"]) == (4, {})
    assert all(json.loads(line)["moves"][-2:] == ["pass"] * 2 for line in Path("games.jsonl").read_text().splitlines())


def test_lines_are_read_as_the_protocol_asks():
    said = talk(
        "# hello",
        "",
        "7 name # who?\r\n",
        "\tknown_command\tplay",
        "known_command x",
        "fly",
        "8",
        "komi",
        "quit",
        "name",
    )
    assert said == [
        "=7 Sparring",
        "= true",
        "= false",
        "? unknown command",
        "?8 unknown command",
        "? syntax error",
        "=",
    ]


@pytest.mark.parametrize(
    ("lines", "last"),
    [
        ("boardsize 25", "? unacceptable size"),
        ("boardsize nine", "? syntax error"),
        ("komi nan", "? syntax error"),
        ("play red a1", "? syntax error"),
        ("play b t19", "? illegal move"),
        ("play b a1; play w A1", "? illegal move"),
        ("play b a2; play b b1; play w a1", "? illegal move"),
        ("undo", "? cannot undo"),
        ("play b a9; undo; genmove white", "= A9"),
        ("reg_genmove b; genmove b; genmove b", "= B9"),
        ("play b pass; play w pass; genmove b", "= A9"),
        ("boardsize 19; fixed_handicap 7", "= D4 Q16 D16 Q4 D10 Q10 K10"),
        ("boardsize 7; fixed_handicap 5", "? invalid number of stones"),
        ("boardsize 7; place_free_handicap 5", "= C3 E5 C5 E3"),
        ("play b a1; fixed_handicap 2", "? board not empty"),
        ("set_free_handicap a1 a1", "? bad vertex list"),
        ("boardsize 2; set_free_handicap a1 b2; showboard", "= \n   A B\n 2 . X\n 1 X ."),
    ],
)
def test_the_commands(lines, last):
    assert talk(*lines.split(";"))[-1] == last


def test_the_count_takes_the_dead_stones_off():
    position = sparring.game(GO).parse(WITH_DEAD_STONES)
    rules = position.game.rules
    plays = [
        f"play {'.bw'[one]} {rules.geometry.name(at)}" for at, one in enumerate(rules.cells(position._state)) if one
    ]
    assert talk("boardsize 7", *plays, "komi 1.5", "final_status_list dead", "final_score")[-2:] == [
        "= B5\nG3",
        "= B+5.5",
    ]


@pytest.mark.parametrize("clock", [Clock(60, 0, 0), Clock(0, 1, 5), Clock(10, 30, 25)])
def test_a_clock_is_used_and_never_runs_out(clock):
    whole, used = clock.left + clock.period * 100 / max(clock.stones, 1), 0
    for move in range(100):
        used += (seconds := clock.allowance(max(81 - move, 20)))
        assert seconds < clock.left + clock.period * (not clock.stones_left)
        clock.spend(seconds)
    assert whole / 2 < used < whole
