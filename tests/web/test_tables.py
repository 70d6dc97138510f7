import contextlib
import io
import random
import shutil
import sqlite3
from pathlib import Path

import pytest
from served import Server, eventually
from support import DATA

import sparring

CAPTURE = "W:Wc3,a1:Bd4,f6,b8"


def moves_of(state):
    return [entry["move"] for entry in state["moves"]]


@pytest.mark.parametrize(
    "game",
    [
        "sticks:players=3",
        "hexapawn",
        "four-in-a-row:gravity=true",
        "go:size=4",
        "2048:rows=2,cols=2,evil=sighted",
        "draughts:huffing=true",
    ],
)
def test_a_whole_game_follows_the_rules_and_reaches_the_history(me, game):
    rules, chance = sparring.game(game), random.Random(1)
    table = me.open(game, "human", *["random"] * (rules.seats - 1), seed=1)
    while not (state := me.settled(table))["over"]:
        if count := state["count"]:  # With no stone dead, the count is that of the rules.
            for cell in count["dead"]:
                me.post(f"{table}/count/mark", cell=cell, dead=False)
            me.post(f"{table}/count/accept")
        else:
            me.post(f"{table}/moves", move=chance.choice(state["position"]["moves"])["move"], ply=state["plies"])
    position = rules.start()
    for move in moves_of(state):
        position = position.play(move)
    assert (position.over, list(position.scores), str(position)) == (True, state["scores"], state["position"]["text"])
    entry = me.get("/tables")["tables"][0]
    assert (entry["id"], entry["scores"], entry["plies"]) == (state["id"], state["scores"], state["plies"])


def test_bad_moves_are_explained_and_change_nothing(me):
    table = me.open("draughts", "human", "human", position=CAPTURE)
    assert "compulsory" in me.get(table)["position"]["forced"]
    assert "must go on from e5" in me.refusal("POST", f"{table}/moves", move="c3:e5")[1]
    assert me.refusal("POST", f"{table}/moves", move="c3:g7", ply=4)[0] == 409
    assert me.refusal("POST", f"{table}/moves", mvoe="c3:g7")[0] == 422
    russian = me.http.post(f"{table}/moves", json={"move": "a1-b2"}, headers={"Accept-Language": "ru-RU,en"})
    assert "обязателен ход" in russian.json()["error"]
    assert me.get(table)["plies"] == 0


def test_moves_come_with_their_paths(me):
    (move,) = me.get(me.open("draughts", "human", "human", position=CAPTURE))["position"]["moves"]
    assert (move["paths"], move["takes"]) == ([[42, 28, 14]], [[35, 21]])
    slid = me.post("/positions", game="2048", position="2,2,2,0/0,0,0,0/0,0,0,0/0,0,0,0", move="right")
    assert slid["motion"]["slides"] == [[2, 3], [1, 3], [0, 2]]


def test_undo_goes_back_to_the_persons_move_and_keeps_the_dice(me):
    table = me.open("2584", "human", position="0,1,0,0/0,0,0,0/0,0,0,0/0,0,0,0")
    assert me.refusal("POST", f"{table}/undo")[0] == 409
    first = me.play(table, "left")["position"]["text"]
    assert me.post(f"{table}/undo")["plies"] == 0
    assert me.play(table, "left")["position"]["text"] == first


def test_undo_and_resigning_break_off_a_long_think(me):
    table = me.open("connect-four", "human", "mcts:time=5s")
    me.post(f"{table}/moves", move="4")
    assert me.refusal("POST", f"{table}/moves", move="4")[0] == 409
    assert me.post(f"{table}/undo")["plies"] == 0
    me.post(f"{table}/moves", move="1")
    state = me.post(f"{table}/resign")
    assert (state["scores"], state["plies"], state["status"]) == ([0, 1], 1, "Game over: Yellow wins. Red resigned.")
    assert me.refusal("POST", f"{table}/undo")[0] == 409


def test_an_agent_takes_a_draw_unless_it_is_winning(me):
    assert me.post(me.open("tic-tac-toe", "human", "best") + "/draw")["scores"] == [0.5, 0.5]
    assert me.post(me.open("tic-tac-toe", "best", "human", position="b2 b1") + "/draw")["declined"]


def test_a_guest_joins_by_invitation_and_offers_need_consent(server, me):
    guest, other = server.visitor(), server.visitor()
    table = me.open("tic-tac-toe", "human", "guest", names=["Ann"])
    invitation = me.get(table)["seats"][1]["invitation"]
    assert guest.refusal("POST", f"{table}/join", invitation="guess")[0] == 409
    assert guest.post(f"{table}/join", invitation=invitation, name="Bob")["mine"] == [1]
    assert "taken" in other.refusal("POST", f"{table}/join", invitation=invitation)[1]
    me.play(table, "b2")
    assert me.refusal("POST", f"{table}/moves", move="a1")[0] == me.refusal("GET", f"{table}/hint")[0] == 409
    guest.play(table, "a1")
    assert me.post(f"{table}/undo")["plies"] == 2
    assert guest.post(f"{table}/undo")["plies"] == 0
    assert not me.post(f"{table}/draw")["over"]
    assert guest.post(f"{table}/decline")["offer"] is None
    guest.post(f"{table}/draw")
    assert me.post(f"{table}/draw")["ending"]["reason"] == "agreed"
    theirs, mine = guest.post(f"{table}/rematch"), me.post(f"{table}/rematch")
    assert (theirs["id"], theirs["mine"], mine["mine"], mine["waiting"]) == (mine["id"], [0], [1], False)


def test_a_flag_falls_without_any_request(me):
    table = me.open("sticks", "human", "first", clock={"seconds": 1, "increment": 0})
    assert me.get(table)["clock"] == {"left": [1, None], "running": None}
    with me.events(table) as news:
        me.post(f"{table}/moves", move="1")
        state = eventually(lambda: (state := news())["over"] and state)
    assert (state["ending"], state["scores"]) == ({"reason": "time", "seat": 0}, [0, 1])


def test_events_carry_only_what_is_new(me):
    table = me.open("tic-tac-toe", "human", "human")
    me.play(table, "a1", "b2")
    with me.events(table) as news:
        assert (moves_of(first := news()), first["first"]) == (["a1", "b2"], 0)
        me.post(f"{table}/undo")
        assert (moves_of(second := news()), second["first"]) == ([], 1)
        me.post(f"{table}/moves", move="c3")
        assert (moves_of(third := news()), third["first"]) == (["c3"], 1)


def test_an_undo_that_arrives_twice_takes_back_one_move(me):
    table = me.open("tic-tac-toe", "human", "human")
    me.play(table, "a1", "b2")
    me.post(f"{table}/undo", ply=2)
    assert me.refusal("POST", f"{table}/undo", ply=2)[0] == 409
    assert moves_of(me.get(table)) == ["a1"]


def test_agents_play_among_themselves_at_a_pace(me):
    table = me.open("pig:goal=10", "random", "first")
    assert not me.post(f"{table}/pace", pace=0)["thinking"]
    me.post(f"{table}/pace", pace=50)
    assert me.settled(table)["over"]


def test_the_coach_finds_the_losing_move(me):
    table = me.open("tic-tac-toe", "human", "human")
    me.play(table, "b2", "b1", "a1", "c3")
    assert me.get(f"{table}/hint")["move"] in ("a2", "a3")
    assert {entry["value"] for entry in me.get(f"{table}/thoughts?ply=0")["moves"]} == {0.5}
    verdicts, first = [], 0
    while first is not None:
        page = me.get(f"{table}/review?first={first}")
        verdicts, first = verdicts + page["moves"], page["next"]
    assert [(one["move"], one["best"], one["value"]) for one in verdicts if one["mark"]] == [("b1", 0.5, 0)]


def test_a_game_of_draughts_is_a_pdn_file(me):
    table = me.open("draughts", "human", "human", names=['Аня "<b>"', "Bob"])
    me.play(table, "c3-d4", "f6-e5")
    me.post(f"{table}/resign")
    Path("game.pdn").write_bytes(me.http.get(f"{table}/pdn").content)
    (game,) = sparring.read_pdn("game.pdn")
    assert (game.plies, game.tags["White"], game.tags["Result"]) == (2, 'Аня "<b>"', "0-1")


def test_a_game_of_go_is_an_sgf_file(me, ask):
    table = me.open("go:handicap=2", "human", "human", names=["Аня [1]", "Bob"])
    me.play(table, "e5", "d4")
    me.post(f"{table}/resign")
    Path("game.sgf").write_bytes(me.http.get(f"{table}/record").content)
    (game,) = ask("replay", "game.sgf")["games"]
    assert (game["plies"], game["seats"], game["result"]) == (2, ["Аня [1]", "Bob"], "B+R")
    assert "Go for two" in me.refusal("GET", f"{me.open('go:players=3', *['human'] * 3)}/record")[1]


def test_a_saved_agent_is_offered_wherever_its_learner_says_that_it_plays(own_server, home):
    (home / "agents").mkdir(exist_ok=True)
    shutil.copy(DATA / "format-1" / "rave.safetensors", home / "agents")
    me = own_server.visitor()
    assert ["saved:rave" in me.get(f"/games/{game}")["agents"] for game in ("go:size=13", "othello")] == [True, False]


def test_a_killed_server_resumes_every_game(own_server):
    me = own_server.visitor()
    tiles, timed = me.open("2584", "human"), me.open("sticks", "human", "human", clock={"seconds": 600, "increment": 5})
    thinking = me.open("connect-four", "human", "mcts:time=1s")
    move = me.get(tiles)["position"]["moves"][0]["move"]
    before = me.play(tiles, move)
    left = me.play(timed, "1", "1", "1")["clock"]["left"][0]
    me.post(f"{thinking}/moves", move="4")
    own_server.restart()
    assert me.get(tiles)["position"] == before["position"]
    me.post(f"{tiles}/undo")
    assert me.play(tiles, move)["position"] == before["position"]
    assert me.get(timed)["clock"]["left"][0] == left > 600
    assert me.settled(thinking)["plies"] == 2


def test_two_servers_share_one_data_folder(server, me):
    with contextlib.closing(Server(server.home)) as second:
        other, table = second.visitor(), me.open("sticks", "human", "human")
        lesson = "/lessons/" + me.post("/lessons")["id"]
        other.post(f"{table}/moves", move="1")
        assert "changed or deleted elsewhere" in me.refusal("POST", f"{table}/moves", move="2")[1]
        assert moves_of(me.play(table, "2")) == ["1", "2"]
        for client in (me, other):
            client.post(f"{lesson}/moves", move="1")
        mine, theirs = (client.get(lesson)["game_with_you"]["moves"] for client in (me, other))
        assert (mine, len(mine) >= 4) == (theirs, True)
        other.ask("DELETE", lesson)
        assert me.refusal("GET", lesson)[0] == 404


def test_a_move_that_cannot_be_stored_is_not_shown(server, me):
    table = me.open("sticks", "human", "human")
    base = sqlite3.connect(server.home / "history.sqlite", isolation_level=None)
    base.execute("CREATE TRIGGER full BEFORE INSERT ON moves BEGIN SELECT RAISE(ABORT, 'the disk is full'); END")
    answer = me.http.post(f"{table}/moves", json={"move": "1"})
    base.execute("DROP TRIGGER full")
    base.close()
    assert (answer.status_code, "the disk is full" in answer.json()["error"], me.get(table)["plies"]) == (507, True, 0)
    assert me.play(table, "2")["position"]["text"] == "9:1"


def test_a_game_from_the_terminal_is_in_the_history(own_server, cli, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("2\nundo\n1\n"))
    cli("play", "sticks", "human", "first", "--hint", "first")
    me = own_server.visitor()
    (entry,) = me.get("/tables")["tables"]
    state = me.get(f"/tables/{entry['id']}")
    assert (entry["place"], moves_of(state), state["mine"]) == ("terminal", ["1", "1"], [])
    me.ask("DELETE", f"/tables/{entry['id']}")
    assert me.refusal("GET", f"/tables/{entry['id']}")[0] == 404
