import json
import re
from pathlib import Path

import pytest
from support import example, outside

import sparring
from sparring.core.agent import Entrant
from sparring.games.registry import profile_of
from sparring.games.tactics import THEMES, WINNING, positions_of
from sparring.study.puzzles import solving
from sparring.study.puzzles.files import shipped
from sparring.study.puzzles.problems import typed_solution
from sparring.study.puzzles.puzzle import Puzzle
from sparring.study.review import judged

SHIPPED = {
    "draughts": 1000,
    "draughts:variant=international": 1000,
    "draughts:variant=english": 300,
    "connect-four": 300,
    "othello": 300,
}
DRAUGHTS = sparring.game("draughts")
SHOT = "W:Wa1,a3,a5,b4,c3,e3,g3:Ba7,b8,c7,e7,g5,g7,h8"
SOLUTION = ["e3-f4", "g5:e3", "c3-d4", "e3:c5", "b4:d6:f8:h6"]


def assert_unique(game, puzzle, agent):
    positions = positions_of(game.parse(puzzle["position"]), puzzle["solution"])
    assert positions[-2].turn == positions[0].turn
    for position, move in zip(positions, puzzle["solution"], strict=False):
        if position.turn == positions[0].turn and len(position.moves()) > 1:
            assert [one for one, value in agent.analyse(position) if value >= WINNING] == [move], puzzle


@pytest.mark.parametrize(("name", "count"), SHIPPED.items())
def test_the_shipped_puzzles_are_distinct_and_hold(name, count):
    puzzles = shipped(game := sparring.game(name))
    assert len({one.position for one in puzzles}) == count
    assert all(one.themes and {*one.themes} <= THEMES.keys() and 500 < one.rating <= 2600 for one in puzzles)
    assert "draughts" not in name or not any(re.search("[:x]", one.solution[0]) for one in puzzles)
    assert "--self-play" in json.loads(profile_of(game).puzzle_file.read_text())["command"]
    for one in puzzles[::25]:
        positions_of(game.parse(one.position), one.solution)
    agent = sparring.agent("best:sims=1000000" + ",tables=0" * ("draughts" in name), game)
    for one in puzzles[:3]:
        assert_unique(game, one._asdict(), agent)


@pytest.mark.parametrize("name", ["tic-tac-toe", "sticks", "connect-four"])
def test_mined_puzzles_agree_with_the_solver_and_a_seed_repeats_them(name, ask):
    found = ask("puzzles", name, "--self-play", "--count", 2, "--seed", 1)["puzzles"]
    assert found == ask("puzzles", name, "--self-play", "--count", 2, "--seed", 1)["puzzles"] != []
    for one in found:
        assert_unique(game := sparring.game(name), one, sparring.agent("perfect", game))


def test_real_games_give_a_sheet_and_a_pdn_file(ask):
    games = outside("pdn", "russian", "ussr1947.cp866.pdn")
    found = ask("puzzles", "draughts", "--from", games, "--count", 7, "--sheet", "a.html", "--out", "a.pdn")["puzzles"]
    page = Path("a.html").read_text("utf-8")
    diagrams, answers = page.split('class="answers"')
    assert (diagrams.count("<figure>"), answers.count("<li>"), "of-12" in diagrams.partition("</style>")[2]) == (
        7,
        7,
        True,
    )
    assert found[0]["solution"][0] in answers
    assert found[0]["solution"][0] not in diagrams
    assert set(re.findall("#[0-9a-f]{3,6}", page)) == {"#000", "#fff"}
    assert [one["plies"] for one in ask("replay", "a.pdn")["games"]] == [len(one["solution"]) for one in found]


def test_a_games_own_shot_is_found_with_its_themes_and_its_source_stays_text(ask):
    Path("a.pdn").write_text(f'[White "<i>A"]\n[GameType "25"]\n[FEN "{SHOT}"]\n*\n')
    first = ask("puzzles", "draughts", "--from", "a.pdn", "--count", 1, "--sheet", "a.html")["puzzles"][0]
    assert (first["position"], first["solution"]) == (SHOT, SOLUTION)
    assert {"sacrifice", "breakthrough", "long capture"} == {*first["themes"]}
    assert "&lt;i&gt;A" in Path("a.html").read_text("utf-8")


def test_a_file_of_puzzles_is_printed_again_and_themes_and_ratings_choose(ask, cli):
    found = ask("puzzles", "draughts", "--theme", "Trapped-King", "--count", 8, "--out", "a.json")["puzzles"]
    assert ["trapped king" in one["themes"] for one in found] == [True] * 8
    assert ask("puzzles", "draughts", "--from", "a.json", "--sheet", "a.html", "--per-page", 6)["puzzles"] == found
    assert Path("a.html").read_text("utf-8").count('class="page"') == 2
    assert all(
        abs(one["rating"] - 1400) < 200 for one in ask("puzzles", "draughts", "--rating", 1400, "--seed", 1)["puzzles"]
    )
    assert "has puzzles of draughts" in cli("puzzles", "othello", "--from", "a.json")[2]
    assert "it holds puzzles" in cli("puzzles", "draughts", "--sheet", "a.json")[2]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("2048", "two play to win"),
        ("othello:players=3", "two play to win"),
        (example("pig"), "Chance has a say"),
        ("othello --out a.pdn", "PDN holds only draughts"),
        ("draughts --per-page 9", "6 or 12"),
        ("draughts --theme sacrifise", "Did you mean sacrifice"),
        ("draughts --from missing.pdn", "Cannot read"),
    ],
)
def test_bad_requests_are_refused(words, cause, cli):
    status, _, error = cli("puzzles", *words.split())
    assert (status, cause in error) == (2, True), error


def test_a_problem_is_sound_or_has_its_duals_listed(ask):
    sound = ask("problem", "draughts", SHOT, "--time", "100ms")
    assert (sound["unique"], sound["solution"]) == (True, SOLUTION)
    assert not ask("problem", "draughts", SHOT, "--solution", "1. a1-b2?", "--time", "100ms")["wins"]
    dual = ask("problem", "tic-tac-toe", "b2 b1", "--solution", "a1 c3 a3")
    game = sparring.game("tic-tac-toe")
    winning = {str(move) for move, value in sparring.agent("perfect", game).analyse(game.parse("b2 b1")) if value == 1}
    assert (dual["wins"], dual["unique"], {*dual["turns"][0]["others"]}) == (True, False, winning - {"a1"})
    assert ask("problem", "tic-tac-toe", "b2")["verdict"] == "No win was found."


def test_hints_come_in_steps_and_a_wrong_move_is_refuted():
    puzzle, judge = Puzzle(SHOT, SOLUTION, ["sacrifice"], 1000), Entrant("", sparring.agent("best:depth=8", DRAUGHTS))
    hints = [solving.hint(DRAUGHTS, puzzle, 0, step).text for step in (1, 2, 3)]
    assert hints == ["Think of: sacrifice.", "Move the piece on e3.", "Play e3-f4."]
    start = DRAUGHTS.parse(SHOT)
    text, line = solving.refutation(judge, start, start.move("b4-c5"), to_win=True)
    assert (text.startswith("b4-c5 loses"), line[0], line[1] in start.play("b4-c5").moves()) == (True, "b4-c5", True)


@pytest.mark.parametrize(
    ("position", "move", "mark", "theme", "given"),
    [
        ("W:Wa1,c3,g1:Ba7,b8,c7,d6,d8,e5,f8,g7,h8", "c3-d4", "?", "hanging piece", 1),
        ("W:Wa1,c3,g1:Ba7,b8,c7,d6,d8,e5,f8,g7,h8", "g1-h2", "", None, 0),
        ("B:Wa1,a3,a5,b4,c3,e3,g3:Ba7,b8,c7,e7,f6,g7,h8", "f6-g5", "??", "sacrifice", 0),
        (SHOT, "a1-b2", "??", "missed win", 0),
    ],
)
def test_a_review_names_the_mistake_and_marks_gifts_in_a_lost_game(position, move, mark, theme, given):
    start, judge = DRAUGHTS.parse(position), Entrant("", sparring.agent("best:sims=200000,tables=0", DRAUGHTS))
    found = judged(judge, 0, start, start.move(move), prove=False)
    assert (found.mark, found.theme, found.given_away, move in found.good) == (mark, theme, given, False)


@pytest.mark.parametrize("mark", ["X", "Х", " X", " х.", "×", "!X", "X!", "X 2-0"])
def test_a_solution_may_end_with_the_books_mark_of_a_win(mark):
    start = DRAUGHTS.parse("W:Wd2,e3,f4,g1,h4,h6:Bb4,c7,d6,f6,f8,h8")
    line = "1. h6-g7 f8:h6 2. f4-g5 h6:f4 3. e:a3"
    assert typed_solution(start, line + mark) == typed_solution(start, line)
    last = sparring.game("draughts:variant=international").parse("W:W32:B28")
    assert typed_solution(last, f"1. 32x23{mark}") == typed_solution(last, f"32x23{mark}") == ["32x23"]


def test_files_that_are_not_written_for_want_of_puzzles_are_named(cli):
    Path("none.json").write_text('{"puzzles": [], "command": "solution"}')
    status, _, said = cli("puzzles", "draughts", "--from", "none.json", "--sheet", "a.html", "--out", "a.pdn")
    assert (status, re.findall(r"(\S+) was not written", said), [*Path().glob("a.*")]) == (0, ["a.pdn", "a.html"], [])
