import io
import json
import re
import shlex
import struct
import sys
from pathlib import Path

import numpy as np
import pytest
from support import COMMAND

import sparring

STUDENT = """
import sys
print("name pupil", flush=True)
for line in sys.stdin:
    words = line.split()
    if words[2] == "open":
        print("match", words[1], "play" if words[3].startswith("pupil:") else "evil", "ready", flush=True)
    if words[3:4] == ["take"]:
        print("match", words[1], words[2], "move 7", flush=True)
"""
EPISODE = "me:you@1500000000000|0111#L[2](1)33#D|you@1500000000009"


def talk(cli, monkeypatch, lines, *words):
    monkeypatch.setattr("sys.stdin", io.StringIO("\r\n".join(lines)))
    status, out, error = cli("engine", *words)
    assert status == 0, error
    return out.splitlines()


def test_it_hosts_several_matches_and_only_the_echo_moves(cli, monkeypatch):
    lines = [
        *("match a open ann:bob", "match b open bob:ann", "match c open bob:bob", "match a evil move 10"),
        *("nonsense", "match a evil move zz", "match a evil move 10", "match a play move 99", "match b evil move 30"),
        *(
            "match a play take turn",
            "match a play take turn",
            "match b evil take turn, drop 3",
            "match c play take turn",
        ),
        *("match a play move 1", "match a play take turn", "match b evil take turn, drop 7"),
        *("match a close bob", "match a play take turn", "match b evil take turn, drop 1"),
    ]
    assert talk(cli, monkeypatch, lines, "2584", "first", "--name", "ann") == [
        *("name ann", "match a play ready", "match b evil ready", "match a play move 1", "match a play move 1"),
        *("match b evil move 31", "match a play move 2", "match b evil move 11"),
    ]


def test_it_takes_one_role_or_both(cli, monkeypatch):
    opening = ["match 1 open ann:ann"], "2584", "first", "--name", "ann"
    assert talk(cli, monkeypatch, *opening)[1:] == ["match 1 play ready", "match 1 evil ready"]
    assert talk(cli, monkeypatch, *opening, "--role", "evil")[1:] == ["match 1 evil ready"]


@pytest.mark.parametrize(("game", "seat"), [("2584", 0), ("2584:evil=blind", 1), ("2584:evil=sighted", 1)])
def test_an_agent_plays_through_the_shell_as_it_does_here(game, seat):
    agents = ["first"] * sparring.game(game).seats
    here = sparring.match(game, agents, games=3, seed=1)
    agents[seat] = "shell:" + shlex.join([*COMMAND, "engine", "2584", "first"])
    there = sparring.match(game, agents, games=3, seed=1)
    assert (there.agents[0].score, there.plies, there.forfeits) == (here.agents[0].score, here.plies, {})


def test_a_program_that_cheats_forfeits_and_gains_nothing():
    Path("pupil.py").write_text(STUDENT)
    pupil = "shell:" + shlex.join([sys.executable, "pupil.py"])
    result = sparring.match("2584", [pupil], games=2)
    assert (result.agents[0].score, "illegal move 7" in result.forfeits[2]) == (0, True)
    assert sparring.match("2584:evil=blind", ["first", pupil], games=2, seed=1).agents[0].score > 50


@pytest.mark.parametrize("game", ["2584", "2584:spawn=classic", "2048", "2584:evil=sighted"])
def test_episodes_are_written_and_checked(game, ask):
    agents = ["random"] * sparring.game(game).seats
    score = ask("match", game, *agents, "--games", 3, "--record", "games.txt")["agents"][0]["score"]
    lines = Path("games.txt").read_text().splitlines()
    assert all(re.fullmatch(r"random:\w+@\d+\|([0-9A-F]\d|#[URDL](\[\d+\])?)+\|\w+@\d+", line) for line in lines)
    for words in ([], ["--game", game]):
        games = ask("replay", "games.txt", *words)["games"]
        assert (np.mean([one["scores"][0] for one in games]), [one["over"] for one in games]) == (score, [True] * 3)


def test_a_bad_episode_is_named_and_the_others_load(cli):
    lines = [
        "Week 3",
        EPISODE,
        EPISODE.replace("[2]", "[3]"),
        EPISODE.replace("33", "03"),
        EPISODE[:-20],
        EPISODE,
        "33#D12#L[2]",
    ]
    Path("week.txt").write_text("\r\n".join(lines), "utf-16")
    status, out, _ = cli("replay", "week.txt", "--json")
    games = json.loads(out)["games"]
    assert (status, games[0]["final"], games[4]["error"]) == (1, "0,0,0,0/0,0,0,0/0,0,0,0/2,0,0,3", None)
    assert "damaged" in games[5]["error"]
    for game, cause in zip(games[1:], ("reward of 3", "Action 4", "cut short"), strict=False):
        assert cause in game["error"]


@pytest.mark.parametrize("command", [["match", "2584", "random"], ["train", "2584", "--memory", "64M"]])
def test_the_statistics_block(cli, command):
    out = cli(*command, "--games", 25, "--block", 10, "--seed", 1)[1]
    blocks = re.findall(
        r"^(\d+)\tavg = \d+, max = \d+, ops = [1-9]\d*\n((?:\t\d+\t[\d.]+%\t\([\d.]+%\)\n)+)", out, re.M
    )
    assert [count for count, _ in blocks] == ["10", "20", "25"]
    shares = np.array(re.findall(r"([\d.]+)%\t\(([\d.]+)%", blocks[0][1]), float)
    assert shares[:, 0].tolist() == shares[::-1, 1].cumsum()[::-1].tolist()


def weight_file(values, name=0x0145, coherence=b""):
    table = struct.pack("<BIHHHQ", 4, name, 4, 0, 4, values.size) + values.tobytes() + coherence + bytes(2)
    return struct.pack("<BI", 0, 1) + table


def test_weights_are_imported_by_the_formats_own_index_and_come_back_whole(ask):
    values = np.random.default_rng(1).uniform(0, 100, 16**4).astype("<f4")
    Path("a.w").write_bytes(weight_file(values, coherence=struct.pack("<HQ", 4, 2 * values.size) + bytes(8 << 16)))
    assert ask("convert", "a.w", "a.safetensors")["tuples"] == ["0145"]
    ranks = np.array([[1, 2, 3, 0], [4, 5, 0, 0], [6, 0, 0, 0], [7, 8, 9, 10]])
    text = "/".join(",".join(str(2**rank * (rank > 0)) for rank in row) for row in ranks)
    text = text.replace("2,4,8,0", "0,2,4,8")
    moves = ask("analyse", "2048", "--position", text, "--agent", "a.safetensors:depth=1")["moves"]
    images = [np.rot90(side, turn).ravel() for side in (ranks, ranks.T) for turn in range(4)]
    expected = sum(values[image[[0, 1, 4, 5]] @ [1, 16, 256, 4096]] for image in images)
    assert {move["move"]: move["value"] for move in moves}["left"] == pytest.approx(expected, 1e-5)
    ask("convert", "a.safetensors", "b.w")
    assert Path("b.w").read_bytes() == weight_file(values)


def test_a_hashed_network_plays_the_same_after_the_round_trip(ask):
    settings = {"tuples": "0123/01245", "weights": 8192}
    sparring.train("2048", games=200, seed=1, settings=settings, out="a.safetensors")
    ask("convert", "a.safetensors", "a.w")
    ask("convert", "a.w", "b.safetensors")
    one, other = (sparring.match("2048", [f"{name}.safetensors:depth=1"], games=5, seed=1) for name in "ab")
    assert one.agents[0].score == other.agents[0].score


def test_a_downgrading_network_is_exported_as_plain_tables_that_play_nearly_as_well(ask):
    settings = {"network": "5x4", "downgrade": 64, "restarts": 0}
    sparring.train("2048", games=1500, seed=1, settings=settings, out="a.safetensors")
    ask("convert", "a.safetensors", "a.w")
    ask("convert", "a.w", "b.safetensors")
    one, other = (sparring.match("2048", [f"{name}.safetensors:depth=1"], games=500, seed=1) for name in "ab")
    assert other.agents[0].score > 0.8 * one.agents[0].score


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (weight_file(np.zeros(16**4, "<f4"))[:-9], "cut short"),
        (weight_file(np.zeros(16**4, "<f4"), 0x10000123), "stages"),
        (weight_file(np.full(16**4, np.nan, "<f4")), "not numbers"),
        (b"PK\3\4 and so on", "does not begin"),
        (b"", "cut short"),
    ],
    ids=range(5),
)
def test_a_bad_weight_file_is_refused(cli, data, cause):
    Path("bad.w").write_bytes(data)
    status, _, error = cli("convert", "bad.w", "out.safetensors")
    assert (status, cause in error, Path("out.safetensors").exists()) == (2, True, False), error
