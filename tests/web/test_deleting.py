"""What is deleted leaves the lists at once, and plays on wherever it is needed."""

from served import eventually

GONE = 404, "This opponent's run has been deleted. Choose another opponent."


def trained(client, **more):
    job = "/jobs/" + client.post("/trainings", game="sticks", learner="q-table", seconds=0.2, **more)["id"]
    return eventually(lambda: (found := client.get(job))["state"] == "done" and found)


def test_a_deleted_run_stays_for_as_long_as_a_game_or_a_run_needs_it(own_server):
    me = own_server.visitor()
    old = trained(me, name="Old")
    agent, file = f"run:{old['id']}", own_server.home / "runs" / f"{old['id']}.safetensors"
    young = trained(me, against=[agent])
    table = me.open("sticks", "human", agent)
    me.ask("DELETE", f"/jobs/{old['id']}")
    assert [job["name"] for job in me.get("/jobs")["jobs"]] == ["Run 2"]
    assert me.refusal("POST", "/tables", game="sticks", seats=["human", agent]) == GONE

    own_server.restart()
    state = me.play(table, "1")
    assert (state["plies"], state["trouble"], state["seats"][1]["name"]) == (2, None, "Old")
    me.post(f"{table}/resign")
    assert me.refusal("POST", f"{table}/rematch") == GONE
    me.post(f"/jobs/{young['id']}/resume")
    more = eventually(lambda: (found := me.get(f"/jobs/{young['id']}"))["state"] != "running" and found)
    assert (more["state"], more["runs"][agent]["name"]) == ("done", "Old")
    assert more["games"] > young["games"]

    assert file.exists()
    me.ask("DELETE", f"/jobs/{young['id']}")
    assert list(file.parent.glob("*.safetensors")) == []


def test_a_run_that_is_deleted_as_it_starts_still_plays_its_game(me):
    run = me.post("/trainings", game="sticks", learner="q-table", seconds=600)["id"]
    table = me.open("sticks", "human", f"run:{run}")
    me.ask("DELETE", f"/jobs/{run}")
    state = me.play(table, "1")
    assert (state["plies"], state["trouble"]) == (2, None)


def test_a_deleted_saved_agent_finishes_its_game(own_server):
    me = own_server.visitor()
    me.post(f"/jobs/{trained(me)['id']}/save", name="Kept")
    table = me.open("sticks", "human", "saved:Kept")
    me.ask("DELETE", "/agents/Kept")
    assert me.get("/agents")["agents"] == []
    assert me.refusal("POST", "/tables", game="sticks", seats=["human", "saved:Kept"])[0] == 404
    own_server.restart()
    assert me.play(table, "1")["plies"] == 2
    me.post(f"{table}/resign")
    own_server.restart()
    assert list((own_server.home / "agents").rglob("*.safetensors")) == []


def test_runs_have_names_of_their_own_and_a_deleted_opponent_says_so(me):
    asked = {"game": "sticks", "name": "Twin", "seconds": 0.1}
    runs = []
    for _ in range(2):
        run = me.post("/trainings", **asked, against=[f"run:{one['id']}" for one in runs])
        runs.append(eventually(lambda run=run: (now := me.get(f"/jobs/{run['id']}"))["state"] == "done" and now))
    assert [run["name"] for run in runs] == ["Twin", "Twin 2"]
    me.ask("DELETE", f"/jobs/{runs[0]['id']}")
    assert [run["deleted"] for run in me.get(f"/jobs/{runs[1]['id']}")["runs"].values()] == [True]
