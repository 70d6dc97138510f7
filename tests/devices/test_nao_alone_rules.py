"""The exported rules, evaluation and search, under Python 2.7, against the package's."""

import contextlib
import functools
import itertools
import json
import random
import shutil
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from rigs.nao_alone import Code, export, python2
from support import DATA

import sparring
from sparring.catalog.agents import find_agent
from sparring.devices.draughts_board.move_detection import cells_of, hypotheses, kinds_of
from sparring.devices.draughts_board.objections import explain_illegal
from sparring.devices.export import targets
from sparring.formats.kinds import HEAD, Kind, kind_of
from sparring.games.draughts.engine import DraughtsEngine, DraughtsSettings
from sparring.games.draughts.evaluation import Evaluation, Shape, evaluate, new_tables
from sparring.games.draughts.search.board import setup_for
from sparring.games.draughts.squares import SMALL
from sparring.games.draughts.state import board_in
from sparring.games.registry import profile_of
from sparring.jit.kernels import compiled
from sparring.table.commentary import on_a_move, pronounced
from sparring.table.status import describe
from sparring.util import language
from sparring.util.errors import SettingError

VARIANTS = "russian", "english", "brazilian", "pool", "poddavki"
NAMES = [f"draughts:variant={variant}" for variant in VARIANTS]
NAMES += ["draughts:huffing=true", "draughts:variant=english,huffing=true", "draughts:variant=brazilian,huffing=true"]
ENDINGS = "W:WKa1,Kc1,Ke1:BKh6", "W:WKc1,Ke1,Kg1:BKh8", "W:WKa1,Kc1:BKh6", "W:WKc1,a3,g1:BKb8,h6", "W:WKg1:BKa7,Kb8,h6"


@pytest.fixture(scope="module")
def code(tmp_path_factory):
    if not python2():
        pytest.skip("No working python2.7 is on the path")
    with contextlib.ExitStack() as stack:
        yield functools.cache(
            lambda name: stack.enter_context(contextlib.closing(Code(export(name, tmp_path_factory.mktemp("nao")))))
        )


def board_of(position):
    return [int(part) for part in board_in(position._state)]


def walk(robot, position, choose):
    """Each position of a game, with the robot's facts about it."""
    robot.ask("start", board_of(position))
    while True:
        yield position, robot.ask("facts")
        if position.over:
            return
        move = choose(position)
        robot.ask("play", position.game._shown(move))
        position = position.play(move)


def check(position, facts):
    board, _, ending, moves = facts
    assert board == board_of(position)
    assert ending == (describe(position) if position.over else None)
    assert moves == sorted([position.game._shown(one), on_a_move(position, one, own=True)] for one in position.moves())


def any_position(game, chance):
    """With many kings, for long captures."""
    squares = chance.sample(sorted(SMALL.places), chance.randrange(4, 16))
    names = [
        ("K" if SMALL.places[at][0] in (0, 7) or chance.random() < 0.3 else "") + SMALL.names[at] for at in squares
    ]
    third = len(names) // 3
    return game.parse(f"{chance.choice('WB')}:W{','.join(names[:third])}:B{','.join(names[third:])}")


@pytest.mark.parametrize("name", NAMES)
def test_the_rules_and_their_words_agree_move_for_move(code, name):
    game, chance, robot = sparring.game(name), random.Random(1), code(name)
    for number, start in enumerate([game.start()] * 6 + [any_position(game, chance) for _ in range(30)]):
        robot.ask("speak", spoken := language.LANGUAGES[number % 2])
        with language.speaking(spoken):
            for position, facts in walk(robot, start, lambda position: chance.choice(position.moves())):
                check(position, facts)
                for _, text in facts[3][:1]:
                    assert robot.ask("pronounced", text) == pronounced(text)


def test_hard_captures_agree(code):
    game, robot = sparring.game("draughts"), code(NAMES[0])
    robot.ask("speak", "en")
    for case in json.loads((DATA / "draughts_perft.json").read_text())["russian_positions"]:
        check(*next(walk(robot, game.parse(case["fen"]), None)))


def quiet_move(chance, position):
    """One that offers no capture. A man moves only to put off the draw by kings' moves."""

    def faults(move):
        reached = position.play(move)
        by_man = board_in(reached._state).kings == board_in(position._state).kings
        return any(":" in str(reply) for reply in reached.moves()), by_man != (str(position).count("-") > 22)

    return min(chance.sample(position.moves(), len(position.moves())), key=faults)


def test_every_draw_rule_agrees(code):
    choose, endings = functools.partial(quiet_move, random.Random(1)), set()
    for name, fen in itertools.product(NAMES[:4], ENDINGS):
        game, robot = sparring.game(name), code(name)
        robot.ask("speak", "ru")
        with language.speaking("ru"):
            for position, facts in walk(robot, game.parse(fen), choose):
                check(position, facts)
        endings.add(describe(position))
    for rule in ("three times", "Only kings", "13 moves", "held out", "no capture or crowning"):
        assert any(rule in ending for ending in endings), rule


def engine_of(game, window, width):
    shape, chance = Shape(SMALL, window, width), np.random.default_rng(1)
    tables = new_tables(shape)
    tables.rows[:] = chance.integers(-128, 128, tables.rows.shape, np.int8)
    tables.output[:] = chance.normal(0, 0.01, tables.output.shape)
    return DraughtsEngine(game, setup_for(game.rules, Evaluation(shape, tables)), {}, DraughtsSettings())


def test_the_evaluation_is_the_packages(code, keep, tmp_path):
    game, chance = sparring.game("draughts"), random.Random(1)
    own = engine_of(game, 6, 5)
    for robot, engine in (code(NAMES[0]), find_agent("best", game, 1)), (keep(Code(export(game, tmp_path, own))), own):
        value = compiled(evaluate, engine._setup.evaluator.shape, purpose="a test")
        for start in [game.start()] * 3 + [any_position(game, chance) for _ in range(20)]:
            for position, facts in walk(robot, start, lambda position: chance.choice(position.moves())):
                wanted = value(engine._setup.weights, board_in(position._state))
                assert facts[1] == pytest.approx(wanted, abs=1e-3)


def mistake(position, chance):
    """How the board looks after any piece has gone anywhere, perhaps with a piece taken off."""
    seen = kinds_of(position)
    pieces, empty = ([cell for cell in cells_of(SMALL).values() if bool(seen[cell]) == full] for full in (True, False))
    origin = chance.choice(pieces)
    near = [cell for cell in empty if abs(cell // 8 - origin // 8) == abs(cell % 8 - origin % 8)]
    if chance.random() < 0.9:
        seen[chance.choice(near if near and chance.random() < 0.9 else empty)], seen[origin] = seen[origin], 0
    if chance.random() < 0.4:
        seen[chance.choice(pieces)] = 0
    return seen


@pytest.mark.parametrize("name", NAMES[:3] + NAMES[5:6])
def test_it_objects_in_the_referees_words(code, name):
    game, chance, robot, compared = sparring.game(name), random.Random(2), code(name), 0
    robot.ask("speak", "en")
    for position in (any_position(game, chance) for _ in range(100)):
        robot.ask("start", board_of(position))
        for seen in (mistake(position, chance) for _ in range(0 if position.over else 15)):
            if not any((seen == one.kinds).all() for one in hypotheses(position, 1)):
                layout = [sum(1 << at for at, cell in cells_of(SMALL).items() if seen[cell] == kind) for kind in (1, 2)]
                ours, theirs = robot.ask("objection", layout), explain_illegal(position, seen)
                # They list a choice of captures in different orders.
                assert ours == theirs or (" or " in ours and ours.split(": ")[:-1] == theirs.split(": ")[:-1])
                compared += 1
    assert compared > 1000


def test_the_search_keeps_to_its_budget_and_beats_rules(code):
    game, robot, scores = sparring.game("draughts"), code(NAMES[0]), []

    def choose(position):
        if position.turn != seat:
            return opponent.choose(position)
        name, visited, _ = robot.ask("choose", 1000)
        assert visited <= 1000
        return position.move(name)

    for seat in (0, 1, 0, 1):
        opponent = find_agent("rules", game, len(scores))
        *_, (end, _) = walk(robot, game.start(), choose)
        scores.append(end.scores[seat])
    assert sum(scores) >= 3.5


def test_the_project_lists_its_files_and_a_second_export_replaces_them(ask, tmp_path):
    shutil.copy(profile_of(sparring.game("draughts")).shipped_file, "own.safetensors")
    ask("export", "draughts", "own.safetensors:evaluation=material", "--for", "nao", "--out", "robot")
    own = (tmp_path / "robot/sparring_nao/weights.txt").read_bytes()
    files = ask("--language", "ru", "export", "draughts:variant=pool", "--for", "nao", "--out", "robot")["files"]
    written = {str(Path(file).relative_to("robot").as_posix()): Path(file).read_bytes() for file in files}
    assert {kind_of(content[:HEAD], Path(name).suffix) for name, content in written.items()} == {Kind.EXPORT}
    assert written["sparring_nao/weights.txt"] != own
    project = ElementTree.fromstring(written["sparring.pml"])
    listed = {one.get("xar") or one.get("src") for one in project.iter() if one.get("src")}
    assert listed == written.keys() - {"sparring.pml"}
    assert ElementTree.fromstring(written["manifest.xml"]).tag == "package"
    assert (
        ElementTree.fromstring(written["behavior.xar"]).find(".//{*}Parameter[@name='Language']").get("value") == "ru"
    )


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["sticks"], "only draughts"),
        (["draughts:variant=international"], "8x8"),
        (["draughts", "rules"], "--learner patterns"),
    ],
)
def test_what_it_cannot_play_is_refused(cli, words, cause):
    status, _, error = cli("export", *words, "--for", "nao", "--out", "robot")
    assert (status, cause in " ".join(error.split()), Path("robot").exists()) == (2, True, False)


def test_an_agent_that_is_too_large_or_for_other_rules_is_refused():
    game = sparring.game("draughts")
    with pytest.raises(SettingError, match=r"take 9\.4 ?M.*is 8(\.0)? ?M.*width=128"):
        targets.export(game, "nao", engine_of(game, 8, 160))
    with pytest.raises(SettingError, match="plays draughts, not draughts:variant=english"):
        targets.export(sparring.game("draughts:variant=english"), "nao", engine_of(game, 6, 5))
