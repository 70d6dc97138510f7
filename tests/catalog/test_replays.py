import json
from pathlib import Path

import pytest

import sparring


def lines(name="games.jsonl"):
    return [json.loads(line) for line in Path(name).read_text().splitlines()]


@pytest.mark.parametrize(
    ("name", "seats"),
    [("hexapawn", 2), ("othello:players=3", 3), ("go:size=4", 2), ("2584:rows=2,evil=blind", 2), ("2048:rows=2", 1)],
)
def test_recorded_games_replay_to_the_same_ends(name, seats, ask):
    played = ask("match", name, *["random"] * seats, "--games", 4, "--record", "games.jsonl")
    games = ask("replay", "games.jsonl")["games"]
    assert (sum(game["plies"] for game in games), [game["error"] for game in games]) == (played["plies"], [None] * 4)
    assert [game["scores"] for game in games] == [line["scores"] for line in lines()]
    assert all(" " not in game["final"] for game in games)


def test_threads_write_the_same_record_and_a_second_match_adds_to_it():
    for threads in (1, 3):
        sparring.match(
            "tic-tac-toe", ["random", "mcts:sims=30"], games=20, seed=1, threads=threads, record="games.jsonl"
        )
    assert lines()[:20] == lines()[20:]


def test_a_bad_game_is_reported_and_the_others_still_load(ask, cli):
    ask("match", "tic-tac-toe", "first", "first", "--games", 5, "--record", "games.jsonl")
    good, illegal, short, newer, cut = lines()
    illegal["moves"][2], short["moves"], newer["format"] = "a3", ["a3"], 99
    Path("games.jsonl").write_text("\n".join(map(json.dumps, (good, illegal, short, newer, cut)))[:-9])
    ask("match", "tic-tac-toe", "first", "first", "--games", 1, "--record", "games.jsonl")
    status, out, _ = cli("replay", "games.jsonl", "--json")
    games = json.loads(out)["games"]
    assert (status, [game["plies"] for game in games]) == (1, [7, 2, 1, 0, 0, 7])
    causes = [None, "Move 3: Cannot play a3: a3 is taken", "do not end", "Upgrade", "cut short", None]
    assert all(game["error"] == cause or cause in game["error"] for game, cause in zip(games, causes, strict=True))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1251"])
def test_plain_lists_of_moves_are_records_too(encoding, ask, cli):
    text = "# \u0443\u0440\u043e\u043a\r\n1. B2 \u04301 2. a3 b1 3. \u04411\r\n\r\nb2, a1\r\n"
    Path("moves.txt").write_bytes(text.encode(encoding))
    games = ask("replay", "moves.txt", "--game", "tic-tac-toe")["games"]
    assert [(game["final"], game["over"]) for game in games] == [("x../.x./oox", True), (".../.x./o..", False)]
    assert "--game" in cli("replay", "moves.txt")[2]
    assert "5. c1" in cli("replay", "moves.txt", "--game", "tic-tac-toe", "--show", 1)[1]


def test_a_record_cannot_make_sparring_run_a_strangers_code(cli):
    Path("stranger.py").write_text("open('ran', 'w').close()")
    Path("games.jsonl").write_text(json.dumps({"format": 1, "game": "stranger.py", "moves": []}))
    status, out, _ = cli("replay", "games.jsonl")
    assert (status, "--game" in out, Path("ran").exists()) == (1, True, False)


@pytest.mark.parametrize(
    ("content", "cause"), [(b"", "no games"), (b"\x89PNG\0\0", "not text"), (None, "no such file")]
)
def test_a_file_that_is_no_record_is_refused(content, cause, cli):
    if content is not None:
        Path("file").write_bytes(content)
    status, _, error = cli("replay", "file")
    assert (status, cause in error) == (2, True)
