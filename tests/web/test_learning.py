from pathlib import Path

import psutil
import pytest
from served import eventually
from support import is_running

import sparring


def reached(client, job, state):
    return eventually(lambda: (found := client.get(job))["state"] == state and found)


def test_a_run_is_played_paused_resumed_saved_and_pitted(me):
    run = me.post("/trainings", game="sticks", learner="q-table", seconds=600)["id"]
    job = f"/jobs/{run}"
    eventually(lambda: me.get(job)["games"] > 50_000)
    table = me.open("sticks", f"run:{run}", "human")
    assert me.play(table, "1")["position"]["text"] == "6:1"
    assert me.get(job)["state"] == "running"
    paused = me.post(f"{job}/pause")
    assert paused["state"] == "paused"
    assert me.play(table, "2")["position"]["text"] == "3:1"
    me.post(f"{job}/resume", seconds=0.5)
    done = reached(me, job, "done")
    assert done["games"] > paused["games"]
    assert done["curve"][-1]["exams"]["random"]["score"] > 0.9

    Path("mine.safetensors").write_bytes(me.http.get(f"{job}/file").content)
    game = sparring.game("sticks")
    assert sparring.agent("mine.safetensors", game).choose(game.start()) == "2"
    me.post(f"{job}/save", name="Моя 1")
    assert me.refusal("POST", f"{job}/save", name="моя 1")[0] == 409
    assert me.refusal("POST", f"{job}/save", name="../out")[0] == 400
    assert "saved:Моя 1" in me.get("/games/sticks")["agents"]
    match = me.post("/matches", game="sticks", agents=["saved:Моя 1", "random"], games=60)["id"]
    assert reached(me, f"/jobs/{match}", "done")["results"][0]["wins"] > 50
    me.ask("DELETE", job)
    me.ask("DELETE", "/agents/Моя 1")
    assert me.get("/games/sticks")["agents"][-1] == "adaptive"


def test_mistakes_in_a_run_are_refused(me):
    assert "Did you mean alpha" in me.refusal("POST", "/trainings", game="tic-tac-toe", settings={"alhpa": 1})[1]
    assert "Use ntuple" in me.refusal("POST", "/trainings", game="2048", learner="patterns")[1]
    assert "Unknown learner" in me.refusal("POST", "/trainings", game="sticks", learner="mine.py")[1]
    assert me.refusal("POST", "/trainings", game="go", seconds=10**6)[0] == 422
    assert [job for job in me.get("/jobs")["jobs"] if job["game"] in ("go", "tic-tac-toe")] == []


def test_runs_have_a_limit_and_outlive_a_killed_server_only_to_save(own_server):
    me = own_server.visitor()
    jobs = ["/jobs/" + me.post("/trainings", game="sticks", seconds=600)["id"] for _ in range(2)]
    assert me.refusal("POST", "/trainings", game="sticks")[0] == 429
    games = eventually(lambda: me.get(jobs[1])["games"] and me.get(jobs[0])["games"])
    started = psutil.Process(own_server.process.pid).children(recursive=True)  # On Windows, each has a launcher.
    workers = [one for one in started if "sparring.web.worker" in one.cmdline() and not one.children()]
    own_server.kill()
    eventually(lambda: not any(is_running(one.pid) for one in workers))
    own_server.start()
    assert (len(workers), me.get(jobs[0])["state"]) == (2, "paused")
    me.post(f"{jobs[0]}/resume", seconds=0.1)
    assert reached(me, jobs[0], "done")["games"] > games


def test_the_robots_rule_rewards_the_beads_that_were_drawn(me):
    state = me.post("/lessons")
    lesson, outcomes = f"/lessons/{state['id']}", set()
    assert (state["rule"], state["person"], state["partner"]) == ("robot", True, None)
    while len(outcomes) < 2 or state["counts"]["person"]["games"] < 10:
        beads = state["beads"]
        while not (game := state["game_with_you"])["position"]["over"]:
            state = me.post(f"{lesson}/moves", move=game["position"]["moves"][-1]["move"])
        drawn = [(move["bead"]["box"], move["bead"]["colour"]) for move in game["moves"] if move["bead"]]
        outcomes.add(won := game["position"]["scores"][0] == 1)
        for box, colour in drawn if won else drawn[-1:]:
            beads[box][colour] = max(1, beads[box][colour] + (1 if won else -1))
        assert state["beads"] == beads
        state = me.post(f"{lesson}/next")
    assert me.post(f"{lesson}/reset")["counts"]["total"]["games"] == 0


@pytest.mark.parametrize(
    "plan",
    [
        {"partner": "boxes"},
        {"game": "hexapawn", "seat": 1, "rule": "gardner", "partner": "random"},
        {"game": "hexapawn", "seat": 1, "rule": "menace", "partner": "boxes"},
    ],
)
def test_boxes_learn_in_the_background(me, plan):
    lesson = "/lessons/" + me.post("/lessons", **plan)["id"]
    assert len(me.post(f"{lesson}/step")["background"]["moves"]) == 1
    me.post(f"{lesson}/pace", pace=1e9)
    eventually(lambda: me.get(lesson)["counts"]["partner"]["games"] > 40_000)
    state = me.post(f"{lesson}/pace", pace=0)
    assert state["curve"][-1][1] > 0.95
    boxes = me.get(f"{lesson}/boxes")["boxes"]
    assert [len(box["moves"]) for box in boxes] == [len(beads) for beads in state["beads"]]


def test_a_lesson_survives_a_killed_server_in_mid_game(own_server):
    me = own_server.visitor()
    lesson = "/lessons/" + me.post("/lessons", game="tic-tac-toe", rule="menace", seat=1, partner="boxes")["id"]
    for _ in range(40):
        me.post(f"{lesson}/step")
    before = me.post(f"{lesson}/moves", move="b2")
    own_server.restart()
    assert me.get(lesson) == before | {"background": None}
    assert before["counts"]["total"]["games"] >= 4
