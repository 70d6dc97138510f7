import os
import subprocess
import threading

import pytest
from served import Server
from support import COMMAND

import sparring
from sparring.catalog.agents import find_agent
from sparring.catalog.levels import first_choice
from sparring.core.agent import announce
from sparring.jit import kernels
from sparring.table.warm_up import WarmingUp, answering_at_once
from sparring.util import stopping, threads

QUICK = "a quick move"
STICKS = sparring.game("sticks")


class SlowToCompile:
    """Takes one stick uncompiled, and two otherwise."""

    def __init__(self):
        self.compiled, self.seen, self.copies = threading.Event(), [], []

    def prepare(self):
        assert self.compiled.wait(60)

    def spawn(self):
        self.copies.append(SlowToCompile())
        return self.copies[-1]

    def reset(self, seed):
        self.seen = [seed]

    def observe(self, position, move):
        self.seen.append(str(move))

    def choose(self, position):
        return "1" if kernels.is_uncompiled() else "2"


def test_a_copy_moves_until_the_agent_is_compiled_and_both_see_the_whole_game(monkeypatch):
    monkeypatch.setattr(kernels, "missed_the_cache", lambda: True)
    seated, position = WarmingUp(agent := SlowToCompile()), STICKS.start()
    seated.reset(7)
    answers = []
    for turn in range(3):
        seated.observe(position, position.move("2"))
        position = position.play("2")
        if turn == 2:
            agent.compiled.set()
            for thread in threads.compiling():
                thread.join()
        move = position.move(seated.choose(position))
        answers.append((str(move), QUICK in str(seated.explain(position, move))))
        seated.observe(position, move)
        position = position.play(move)
    assert answers == [("1", True), ("1", True), ("2", False)]
    assert (agent.seen, [copy.seen for copy in agent.copies]) == ([7, *"212122"], [[7, *"21212"]])


def test_it_waits_for_kernels_that_are_in_the_cache(monkeypatch):
    monkeypatch.setattr("sparring.table.warm_up._LONGEST_WAIT", 60)
    seated = WarmingUp(agent := SlowToCompile())
    threading.Timer(0.1, agent.compiled.set).start()
    assert (seated.choose(STICKS.start()), agent.copies) == ("2", [])


def test_a_long_uncompiled_search_gives_way_to_the_compiled_one(monkeypatch):
    def choose(self, position):
        while kernels.is_uncompiled():
            agent.compiled.set()
            stopping.check()
        return "2"

    monkeypatch.setattr(kernels, "missed_the_cache", lambda: True)
    monkeypatch.setattr(SlowToCompile, "choose", choose)
    seated = WarmingUp(agent := SlowToCompile())
    assert (seated.choose(STICKS.start()), len(agent.copies)) == ("2", 1)


@pytest.mark.parametrize(
    ("name", "early"), [("best", True), ("level-3", True), ("best:depth=4", False), ("mcts", False)]
)
def test_only_the_usual_opponents_answer_early(name, early):
    assert isinstance(answering_at_once(SlowToCompile(), name, STICKS), WarmingUp) == early


@pytest.mark.parametrize("name", ["tic-tac-toe", "connect-four", "four-in-a-row", "go", "2584:evil=blind"])
def test_preparing_leaves_nothing_to_compile(name, monkeypatch):
    monkeypatch.setattr(kernels, "_kernels", {})
    game = sparring.game(name)
    agent, position = find_agent("best:time=10ms", game, 0), first_choice(game)
    agent.prepare()
    waited = kernels.seconds_waited.get()
    announce([agent], position, agent.choose(position))
    assert kernels.seconds_waited.get() == waited


def test_on_a_cold_cache_the_terminal_answers_early_unless_there_is_a_seed(tmp_path):
    def shown(game, *words):
        environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / game)}
        command = [*COMMAND, "play", game, *words]
        return subprocess.run(command, input="1\nquit\n", env=environment, capture_output=True, text=True, check=True)

    assert QUICK in shown("connect-four").stdout
    seeded = shown("sticks", "--seed", "1")
    assert ("Compiling" in seeded.stderr, QUICK in seeded.stdout) == (True, False)


def test_on_a_cold_cache_the_app_answers_early_unless_there_is_a_seed(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "cache"))
    server = Server(tmp_path / "served")
    try:
        me = server.visitor(server.key("link"))
        seeded = me.settled(me.open("sticks", "level-2", "human", seed=1))
        usual = me.settled(me.open("go", "level-2", "human"))
    finally:
        server.close()
    assert [QUICK in (state["moves"][0]["note"] or "") for state in (seeded, usual)] == [False, True]
