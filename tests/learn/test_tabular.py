"""The matchbox and q-table learners."""

import io
import logging
from pathlib import Path

import numpy as np
import pytest
from support import RACE, tic_tac_toe_values

import sparring
from sparring.formats import agent_file
from sparring.runs.training import examiners


def beads(ask, *words):
    return {
        (box["position"], move): count for box in ask("boxes", *words)["boxes"] for move, count in box["beads"].items()
    }


def first_seat_wins(game, agent, opponent="perfect"):
    return sparring.match(game, [agent, opponent], games=200, seed=1).agents[0].seats[0].score


class TestMatchbox:
    def test_by_default_it_masters_sticks_in_2000_games_against_itself(self):
        trained = sparring.train("sticks", games=2000, seed=1)
        assert (trained.learner, trained.games, first_seat_wins("sticks", trained)) == ("matchbox", 2000, 1)

    def test_it_has_as_many_boxes_as_menace_and_gardners_machine(self, ask):
        assert len(ask("boxes", "tic-tac-toe", "--seat", 0)["boxes"]) == 304
        assert len(ask("boxes", "hexapawn", "--seat", 1)["boxes"]) <= 19

    def test_gardners_rule_learns_to_win_every_game_of_hexapawn(self):
        trained = sparring.train("hexapawn", games=600, against="random", settings={"rule": "gardner"}, seed=1)
        result = sparring.match("hexapawn", [trained, "random"], games=200, seed=1)
        assert result.agents[0].seats[1].score == 1

    def test_it_can_be_taught_by_any_agent(self):
        trained = sparring.train("sticks", games=1500, against="perfect", settings={"rule": "robot"}, seed=1)
        assert first_seat_wins("sticks", trained) == 1

    @pytest.mark.parametrize(
        ("rule", "win", "loss"),
        [("robot", [1, 1], [0, -1]), ("menace", [3, 3], [-1, -1]), ("gardner", [0, 0], [0, -1])],
    )
    def test_a_game_against_a_person_changes_the_beads_by_the_rule(self, rule, win, loss, ask, cli, monkeypatch):
        game = "sticks:pile=6,take=2"
        settings = {"rule": rule, "beads": 5}
        for line, changes in ((["1", "1", "2", "2"], win), (["1", "1", "1", "1", "2"], loss)):
            sparring.train(game, games=1, settings=settings, seed=1, out="boxes.safetensors", force=True, exam_games=0)
            before, agent = beads(ask, game, "boxes"), sparring.agent("boxes", game)
            positions = [sparring.game(game).parse(" ".join(["start", *line[:ply]])) for ply in range(len(line))]
            moves = [position.move(move) for position, move in zip(positions, line, strict=True)]
            agent._learn_from(positions[0], moves, 1)
            after = beads(ask, game, "boxes")
            expected = {
                (str(positions[ply]), line[ply]): change for ply, change in zip((1, 3), changes, strict=True) if change
            }
            assert {key: after[key] - before[key] for key in after if after[key] != before[key]} == expected
        monkeypatch.setattr("sys.stdin", io.StringIO("1\n" * 6))
        assert "learned from the game" in cli("play", game, "human", "boxes", "--hint", "first")[1]
        assert ask("info", "boxes")["games"] == 3

    def test_labels_show_each_board_with_its_beads(self, cli):
        status, out, _ = cli("boxes", "hexapawn", "--seat", 0, "--labels", "labels.html")
        page = Path("labels.html").read_text("utf-8")
        assert (status, page.count("<svg"), "a1-a2: 1 red" in page) == (0, int(out.split()[0]), True)
        assert "Beads" in cli("boxes", "sticks")[1]

    @pytest.mark.parametrize(("game", "cause"), [("go", "Use rave"), ("2584", "wins and losses")])
    def test_a_game_that_does_not_suit_is_refused(self, game, cause):
        with pytest.raises(sparring.SettingError, match=cause):
            sparring.train(game, "matchbox")


class TestQTable:
    def test_it_learns_the_exact_values_of_tic_tac_toe(self, ask):
        run = ask("train", "tic-tac-toe", "--games", 400_000, "--seed", 1, "--out", "q.safetensors")
        assert (run["learner"], run["exams"]["perfect"]["score"]) == ("q-table", 0.5)
        game, values = sparring.game("tic-tac-toe"), tic_tac_toe_values()
        agent, errors = sparring.agent("q.safetensors", game), []
        for board in sorted(values)[::7]:
            if not (position := game.parse(board)).over:
                errors.append(abs(agent.analyse(position)[0].value - abs(position.turn - values[board])))
        assert np.mean(errors) < 0.02
        assert sparring.match(game, [agent, "random"], games=300, seed=1).agents[0].losses == 0

    @pytest.mark.parametrize("learner", ["q-table", "matchbox"])
    def test_dice_extra_turns_and_three_seats(self, learner):
        trained = sparring.train(RACE, learner, games=100_000, against=["random", "first"], seed=1, exam_games=0)
        scores = [
            sparring.match(RACE, [one, "random", "first"], games=900, seed=1).agents[0] for one in (trained, "random")
        ]
        assert scores[0].interval[0] > scores[1].interval[1]

    def test_a_game_for_points(self):
        game = sparring.game("2048:rows=2,cols=2")
        trained = sparring.train(game, "q-table", games=100_000, seed=1)
        position = game.parse("2,2/4,0")
        assert trained.analyse(position)[0].value == pytest.approx(
            sparring.agent("perfect", game).values(position)[0], rel=0.15
        )

    def test_a_full_table_is_reported_and_can_be_resumed_with_more_memory(self, caplog):
        with caplog.at_level(logging.WARNING):
            sparring.train("tic-tac-toe", games=5000, memory="6K", seed=1, out="q.safetensors")
        assert (caplog.text.count("The table is full"), Path("q.safetensors").stat().st_size < 20_000) == (1, True)
        before = agent_file.load(Path("q.safetensors")).arrays["keys"].copy()
        sparring.train("tic-tac-toe", games=5000, seed=1, out="q.safetensors", resume=True, exam_games=0)
        after = agent_file.load(Path("q.safetensors")).arrays["keys"]
        assert (after[: before.size] == before).all()
        assert np.count_nonzero(after) > 3 * np.count_nonzero(before)

    def test_a_table_with_no_free_slot_is_refused(self):
        sparring.train("tic-tac-toe", games=10, out="q.safetensors", exam_games=0)
        file = agent_file.load(Path("q.safetensors"))
        file.arrays["keys"][:] = 1
        agent_file.save(Path("bad.safetensors"), file.header, file.arrays)
        with pytest.raises(sparring.FileError, match="impossible"):
            sparring.agent("bad.safetensors", "tic-tac-toe")


def test_the_perfect_examiner_varies_its_moves_but_never_errs():
    game = sparring.game("tic-tac-toe")
    examiner, position = examiners(game, 1)[1].agent, game.start().play("b2")
    assert {str(examiner.choose(position)) for _ in range(60)} == {"a1", "a3", "c1", "c3"}


def test_a_learners_name_and_useless_limits_are_explained(cli):
    assert "is a learner" in cli("match", "sticks", "zero", "random")[2]
    sparring.train("sticks", "q-table", games=10, seed=1, out="q.safetensors", exam_games=0)
    assert "does not search" in cli("match", "sticks", "q:sims=100", "random", "--games", 2)[2]
    assert "does not search" not in cli("match", "sticks", "q:depth=1", "random", "--games", 2)[2]
