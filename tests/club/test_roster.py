import contextlib
import io
import random
import stat
import sys
import time
from pathlib import Path

import pytest

import sparring
from sparring.club.class_list import read_class_list
from sparring.club.practice import Practice
from sparring.club.records import erase, export
from sparring.club.roster import SIGN_IN_SECONDS, Roster
from sparring.table.database import Unwritable
from sparring.table.history import History

NAMES = ["Ann Lee", "Иванова Аня", "O'Neil, Bo", "Ann Lee"]


@pytest.fixture
def history():
    with contextlib.closing(History()) as opened:
        yield opened


@pytest.mark.parametrize(
    "title", ["", "Class 5B\n", "5Б\n", "Список кружка:\n\n№\tФИО\n", "Tuesday 12 March\n", "Tigers\n\n"]
)
@pytest.mark.parametrize(
    "row",
    [
        "{name}\n",
        "{n}. {name}\r\n",
        "{n}){name}\n\n",
        "{n}\t{name}\t01.02.2015\n",
        "• {name}\u00a0\n",
        '{n};"{name}";5B\n',
    ],
)
def test_a_list_as_people_paste_it(title, row):
    text = title + "".join(row.format(n=n, name=name) for n, name in enumerate(NAMES, 1))
    assert read_class_list(text).names == NAMES


@pytest.mark.parametrize(
    "names",
    [
        ["Ann"],
        ["Pupil 1", "Pupil 2", "Pupil 3"],
        ["Li", "Bo", "Al"],
        ["Franz Liszt", "Ann Form"],
        ["Child 1", "Child 2"],
    ],
)
def test_names_are_not_taken_for_headings(names):
    assert read_class_list("\n".join(names)) == (names, [], [""] * len(names))


def test_labels_and_totals_are_no_pupils():
    rows = ["Кружок", "Руководитель: Орлова", "Мальчики:", "Иванов Иван", "Девочки:", "Ли Анна", "Итого: 2"]
    names, skipped, _ = read_class_list("\n".join(rows))
    assert names == ["Иванов Иван", "Ли Анна"]
    assert skipped == [row for row in rows if row not in names]


@pytest.mark.parametrize(
    "text",
    [
        "Фамилия;Имя;Класс\nЛи;Аня;5Б\nЛи;Аня;6\nКим;Бо;\n",
        "Список, 2027\n\nКласс\tФИО\tРазряд\n5Б\tЛи Аня\t2ю\n6\tЛи Аня\n\tКим Бо\t3ю\n",
        'No,Name,Year,Class\n1,"Ли Аня",5,5Б\n2,Ли,Аня,6,6\n3,Ким Бо\n',
        "Name, Class\nЛи Аня, 5Б\nЛи Аня, 6\nКим Бо\n",
    ],
)
def test_a_column_gives_each_pupil_a_class_unless_one_is_named(text, ask):
    Path("a.csv").write_text(text, "utf-8")
    added = [(one["name"], one["class"]) for one in ask("pupils", "add", "a.csv")["added"]]
    assert added == [("Ли Аня", "5Б"), ("Ли Аня", "6"), ("Ким Бо", "")]
    assert [one["class"] for one in ask("pupils", "add", "a.csv", "--class", "Club")["added"]] == ["Club"] * 3


@pytest.mark.parametrize(
    ("text", "groups"),
    [
        ("Ann;5B\nBo;6 A", ["5B", "6 A"]),
        ("1;Ann;5B", ["5B"]),
        ("ФИО;Разряд\nАня;2ю\nБо;3ю", ["", ""]),
        ("Class;5B\nAnn\nBo", ["", ""]),
    ],
)
def test_a_class_is_told_by_its_look_only_where_there_are_no_headings(text, groups):
    assert read_class_list(text).groups == groups


def test_namesakes_are_both_added_and_a_list_can_be_pasted_again(history):
    roster = Roster(history)
    added, _ = roster.add(NAMES, "5B")
    assert ([one.name for one in added], len({one.code for one in added})) == ([*NAMES[:3], "Ann Lee (2)"], 4)
    more, known = roster.add([*NAMES, "New"], "5b")
    assert ([(one.name, one.group) for one in more], len(known)) == ([("New", "5B")], 4)
    assert roster.named("аня").name == NAMES[1]
    with pytest.raises(sparring.SettingError, match="exactly one pupil"):
        roster.named("lee")


def test_a_list_is_pasted_again_after_a_rename(history):
    roster = Roster(history)
    (ann, _), _ = roster.add(["An Lee", "Bo"], "5B")
    roster.change(roster.change(ann, "Ann Le", None), "Ann Lee", None)
    assert roster.add(["an lee", "Bo"], "5B") == roster.add(["Ann Le", "Bo"], "5B") == ([], ["Ann Lee", "Bo"])
    assert [one.name for one in roster.add(["An Lee"], "6A")[0]] == ["An Lee"]
    assert [one.name for one in roster.add(["Ann Lee", "An Lee"], "5B")[0]] == ["An Lee"]


def test_a_list_with_classes_knows_the_pupils_who_were_added_without(history):
    roster = Roster(history)
    (_, bo), _ = roster.add(["Ann Lee", "Bo Chan"], "")
    roster.change(bo, "Bob Chan", None)
    added, known = roster.add_list(read_class_list("Name;Class\nAnn Lee;5B\nBo Chan;5B\nCy Orr;6A"), "")
    assert ([(one.name, one.group) for one in added], known) == ([("Cy Orr", "6A")], ["Ann Lee", "Bob Chan"])


def test_former_names_are_exported_and_erased(history, home):
    roster = Roster(history)
    (ann,), _ = roster.add(["Ann Maiden"], "5B")
    ann = roster.change(ann, "Ann Lee", None)
    assert export(history, ann)["former_names"] == ["Ann Maiden"]
    erase(history, ann)
    assert b"maiden" not in (home / "history.sqlite").read_bytes().lower()


def test_a_pupil_is_not_erased_without_room_to_wipe_the_traces(history, monkeypatch):
    def no_room():
        raise Unwritable("The disk is full.")

    (ann,), _ = (roster := Roster(history)).add(["Ann"], "")
    monkeypatch.setattr(history.db, "vacuum", no_room)
    with pytest.raises(Unwritable):
        erase(history, ann)
    assert roster.all() == [ann]


def test_a_sign_in_ends_with_time_or_a_new_code(history, monkeypatch):
    (ann,), _ = (roster := Roster(history)).add(["Ann"], "")
    assert roster.sign_in("1") is roster.sign_in("") is None
    _, token = roster.sign_in(f" {ann.written_code}\n")
    assert (roster.signed_in(token), token.encode() in history.path.read_bytes()) == (ann, False)
    ann = roster.new_code(ann)
    assert roster.signed_in(token) is None
    _, token = roster.sign_in(ann.code)
    later = time.time() + SIGN_IN_SECONDS + 1
    monkeypatch.setattr("time.time", lambda: later)
    assert roster.signed_in(token) is None


def test_names_stay_text_on_cards_and_in_csv(ask, cli):
    Path("a.txt").write_text("=1+1 Ann\n<b>Бо</b>\n", "utf-16")
    (ann, _) = ask("pupils", "add", "a.txt")["added"]
    ask("pupils", "cards", "a.html", "--address", "http://127.0.0.1:8584/?key=secret")
    ask("pupils", "list", "--csv", "a.csv")
    page = Path("a.html").read_text("utf-8")
    assert ("&lt;b&gt;Бо" in page, ann["code"][:3] in page, "secret" in page) == (True, True, False)
    assert ",'=1+1 Ann," in Path("a.csv").read_text("utf-8-sig")
    assert sys.platform == "win32" or stat.S_IMODE(Path("a.html").stat().st_mode) == 0o600
    assert "--yes" in cli("pupils", "erase", ann["name"])[2]
    assert "whole name" in cli("pupils", "erase", "ann", "--yes")[2]
    ask("pupils", "export", "ann", "a.json")
    ask("pupils", "erase", ann["name"], "--yes")
    assert len(ask("pupils", "list")["pupils"]) == 1


def solve(practice, game, attempt):
    while attempt.done is None:
        attempt, _ = practice.move(game, attempt, attempt.puzzle.solution[attempt.ply])
    return attempt


def test_puzzles_follow_the_solvers_rating(history):
    game, chance = sparring.game("draughts"), random.Random(1)
    good, poor = Practice(history, "good"), Practice(history, "poor")
    rising = [solve(good, game, good.next(game, None, chance)).puzzle for _ in range(15)]
    falling = [poor.give_up(poor.next(game, None, chance)).puzzle for _ in range(15)]
    assert rising[-1].rating > 1250 > 950 > falling[-1].rating
    assert len({one.position for one in rising}) == 15


def test_a_missed_puzzle_comes_back_until_it_sticks_and_is_rated_once(history, monkeypatch):
    game, chance, practice, now = sparring.game("draughts"), random.Random(1), Practice(history, "ann"), time.time()
    first = practice.hint(practice.next(game, None, chance))
    assert (first.missed, practice.next(game, None, chance)) == (False, first)
    solve(practice, game, practice.hint(first))
    rating = practice.rating(first.game)
    assert rating.value < 1000
    for days in (0.01, 1.1, 9):
        monkeypatch.setattr("time.time", lambda later=now + days * 86_400: later)
        again = solve(practice, game, practice.next(game, None, chance))
        assert (again.purpose, again.puzzle, practice.rating(first.game)) == ("again", first.puzzle, rating)
    monkeypatch.setattr("time.time", lambda: now + 1e8)
    assert practice.next(game, None, chance).purpose == "new"


def test_kept_puzzles_are_solved_in_the_terminal(ask, cli, monkeypatch):
    assert "--self-play --keep" in cli("practise", "sticks")[2]
    (puzzle,) = ask("puzzles", "sticks", "--count", 1, "--keep", "--seed", 1)["puzzles"]
    monkeypatch.setattr("sys.stdin", io.StringIO("\n".join(["?", "seven", *puzzle["solution"][::2], ""])))
    found = ask("practise", "sticks", "--count", 1)
    assert (found["solved"], found["rating"] > 1000) == (1, True)
