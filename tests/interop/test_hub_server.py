import io
import time

import pytest

import sparring
from sparring.catalog.agents import find_agent
from sparring.games.draughts.hub.protocol import read_line
from sparring.games.draughts.hub.server import HubServer, limits_of
from sparring.games.profile import EngineRequest
from sparring.search.limits import Limits

START = "pos pos=W" + "b" * 12 + "e" * 8 + "w" * 12
FIRST_MOVES = {"9-13", "10-13", "10-14", "11-14", "11-15", "12-15", "12-16"}


def talk(*lines, agent="best:tables=0", heard=None):
    heard = [] if heard is None else heard
    HubServer(sparring.game("draughts"), EngineRequest([agent], "Test", None, None, 1), find_agent, heard.append).serve(
        *lines
    )
    return [read_line(line) for line in heard if not line.startswith("init")]


def test_a_session_from_standard_input(cli, monkeypatch):
    script = f"hub\r\ninit\nnonsense a=b\n\nping\n{START}\nlevel depth=5\ngo analyze\n"
    monkeypatch.setattr("sys.stdin", io.StringIO(script))
    status, out, error = cli("engine", "draughts", "best:tables=0", "--name", "Club champion")
    said = dict(map(read_line, out.splitlines()))
    assert (status, error, [word for word in said if word != "init"]) == (
        0,
        "",
        ["id", "param", "wait", "ready", "pong", "info", "done"],
    )
    assert (said["id"]["name"], said["info"]["depth"]) == ("Club champion", "5")
    assert said["done"]["move"] in FIRST_MOVES
    assert said["info"]["pv"].split()[:2] == [said["done"]["move"], said["done"]["ponder"]]


@pytest.mark.parametrize("agent", ["best:tables=0", "rules"])
def test_a_capture_lists_its_victims(agent):
    said = talk(["pos pos=Weeeeeeebeeewebeeeeeeeeeeebeeeeee", "go think"], agent=agent)
    assert said[-1] == ("done", {"move": "24x3x6x18x28"})


@pytest.mark.parametrize(("go", "end"), [("go analyze", "stop"), ("go ponder", "ponder-hit")])
def test_an_endless_search_answers_ping_and_ends_when_told(go, end):
    heard = []

    def lines():
        yield from ("init", START, "level infinite" if end == "stop" else "level move-time=0.01", go, "ping")
        time.sleep(0.3)
        assert ("pong" in heard, any(line.startswith("done") for line in heard)) == (True, False)
        yield end

    assert talk(lines(), agent="best:tables=0,book=false", heard=heard)[-1][1]["move"] in FIRST_MOVES


def test_bad_lines_get_errors_and_it_goes_on():
    lines = [
        "pos pos=W" + "e" * 50,
        "go think",
        f'{START} moves="10-14 10-14"',
        "level depth=x",
        "set-param name=variant value=frisian",
    ]
    said = talk([*lines, f'{START} moves="10-14"', "level nodes=100", "go think"], agent="rules")
    assert [command for command, _ in said] == ["error"] * 5 + ["done"]
    assert "international" in said[0][1]["message"]


@pytest.mark.parametrize(
    ("lines", "limits"),
    [
        (["level move-time=2", "level depth=40"], Limits(time=2, depth=40)),
        (["level depth=40", "level nodes=900", "level move-time=2"], Limits(time=2, sims=900, depth=40)),
        (["level depth=40", "level depth=3", "level depth=x", "level colour=blue"], Limits(depth=3)),
        (["level move-time=2", "level time=1000"], Limits(time=2)),
        (["level move-time=2", "level infinite", "level depth=3"], Limits(depth=3)),
        (["level depth=3", START, "level move-time=2"], Limits(time=2)),
        (["level depth=3", START], None),
    ],
)
def test_limits_add_up_until_the_next_position(lines, limits, monkeypatch):
    given = []
    monkeypatch.setattr(HubServer, "_think", lambda server, position, limits, analyses: given.append(limits))
    talk([START, *lines, "go think"], agent="first")
    assert given == [limits]


def test_the_clock_is_shared_out():
    assert limits_of({"time": "100", "move-time": "60"}).time == pytest.approx(4, rel=0.01)
    assert limits_of({"time": "100"}).time == pytest.approx(4, rel=0.01)
    assert limits_of({"time": "10", "moves": "1"}).time < 10
    assert limits_of({"time": "-0.5", "inc": "1"}).time < 0.5
    assert limits_of({"colour": "blue"}) is None


def test_english_has_the_first_mover_as_white_and_the_numbers_of_pdn():
    lines = ["set-param name=variant value=english", f'{START} moves="11-15 22-18"', "go think"]
    assert talk(lines, agent="rules") == [("done", {"move": "15x22x18"})]


@pytest.mark.parametrize("value", ["normal", "international"])
def test_10x10_has_the_numbers_of_pdn_and_scans_name(value):
    board = "".join({4: "W", 13: "b", 20: "b", 32: "b"}.get(square, "e") for square in range(1, 51))
    said = talk([f"set-param name=variant value={value}", f"pos pos=W{board}", "go think"], agent="rules")
    assert said == [("done", {"move": "4x15x13x20x32"})]
