import contextlib
import io
import shutil
import sqlite3
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from served import eventually
from support import DATA

import sparring
from sparring.table.database import Database, Unwritable
from sparring.table.history import History, Outdated
from sparring.table.schema import HISTORY

PATH = Path("history.sqlite")


def run(*statements):
    with contextlib.closing(sqlite3.connect(PATH, isolation_level=None)) as base:
        for statement in statements:
            base.execute(statement)


def test_a_newer_history_says_so_and_is_left_alone():
    History(PATH).close()
    run("PRAGMA user_version = 3")
    before = PATH.read_bytes()
    with pytest.raises(sparring.FileError, match="format 3, from a newer version"):
        History(PATH)
    assert PATH.read_bytes() == before


def test_another_programs_database_is_left_alone():
    run("CREATE TABLE sittings (chair TEXT)")
    before = PATH.read_bytes()
    with pytest.raises(sparring.FileError, match="another program's"):
        History(PATH)
    assert PATH.read_bytes() == before


def test_a_damaged_history_says_so_and_is_left_alone():
    History(PATH).close()
    PATH.write_bytes(half := PATH.read_bytes()[: PATH.stat().st_size // 2])
    with pytest.raises(sparring.FileError, match=r"is damaged.*move it away"):
        History(PATH)
    assert PATH.read_bytes() == half


def test_many_can_create_it_at_once_and_no_change_is_lost():
    def count_on(_):
        with contextlib.closing(History(PATH)) as history:
            while True:
                revision, count = history.document("test", "count")
                with contextlib.suppress(Outdated):
                    return history.keep("test", "count", (count or 0) + 1, over=revision)

    with ThreadPoolExecutor(8) as threads:
        assert sorted(threads.map(count_on, range(40))) == list(range(1, 41))
    with contextlib.closing(History(PATH)) as history:
        assert history.document("test", "count") == (40, 40)


def test_a_commit_waits_for_the_disk_and_shares_no_memory():
    with contextlib.closing(Database(PATH, HISTORY)) as base:
        settings = [base.rows(f"PRAGMA {name}")[0][0] for name in ("journal_mode", "synchronous", "fullfsync")]
    assert settings == ["delete", 3, 1]


@pytest.fixture
def logging_ahead():
    """Another program's connection, with a change that is only in its write-ahead log."""
    History(PATH).close()
    with contextlib.closing(sqlite3.connect(PATH, isolation_level=None)) as base:
        base.execute("PRAGMA journal_mode = WAL")
        base.execute("INSERT INTO documents VALUES ('test', 'late', 1, '7')")
        yield base


def test_a_log_that_a_killed_program_left_is_folded_in(logging_ahead):
    (left := Path("left")).mkdir()
    for file in Path().glob(f"{PATH}*"):
        shutil.copy(file, left)
    assert (left / f"{PATH}-wal").stat().st_size
    with contextlib.closing(History(left / PATH)) as history:
        assert history.document("test", "late") == (1, 7)
        history.keep("test", "late", 8)
        assert list(left.iterdir()) == [left / PATH]


def test_a_log_that_is_in_use_stays_until_it_is_not(logging_ahead):
    with contextlib.closing(History(PATH)) as history:
        assert history.keep("test", "late", 8) == 2
    assert logging_ahead.execute("SELECT content FROM documents").fetchall() == [("8",)]
    logging_ahead.close()
    with contextlib.closing(Database(PATH, HISTORY)) as base:
        assert base.rows("PRAGMA journal_mode") == [("delete",)]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such permissions")
def test_only_its_owner_can_read_it_even_after_a_careless_copy():
    History(PATH).close()
    assert PATH.stat().st_mode & 0o777 == 0o600
    PATH.chmod(0o664)
    History(PATH).close()
    assert PATH.stat().st_mode & 0o777 == 0o600


def queued_changes(monkeypatch, last_words):
    """Ten changes that queue up, of which the last to be made goes on with `last_words`.

    Gives how many failed, how many a second connection finds, and how many commits there were.
    """
    monkeypatch.setattr("sparring.table.database._GROUPING_SECONDS", 60)
    made, statements, begun = [], [], threading.Event()

    def change(number):
        with base.changing() as connection:
            connection.set_trace_callback(statements.append)
            connection.execute("INSERT INTO documents VALUES ('test', ?, 1, '0')", (number,))
            made.append(number)
            begun.set()
            if len(made) == 1:
                eventually(lambda: len(base._queued) == 9)
            if len(made) == 10:
                connection.execute(last_words)

    with contextlib.closing(Database(PATH, HISTORY)) as base, ThreadPoolExecutor(10) as threads:
        first = threads.submit(change, 0)
        begun.wait()
        errors = [one.exception() for one in [first, *(threads.submit(change, at) for at in range(1, 10))]]
        with contextlib.closing(History(PATH)) as other:
            found = len(other.documents("test"))
    return sum(isinstance(error, Unwritable) for error in errors), found, statements.count("COMMIT")


@pytest.mark.parametrize(
    ("last_words", "failed", "found", "commits"),
    [
        ("SELECT 1", 0, 10, 1),
        ("INSERT INTO documents SELECT * FROM documents", 1, 9, 1),
        ("INSERT OR ROLLBACK INTO documents SELECT * FROM documents", 10, 0, 0),  # As a full disk may.
    ],
)
def test_changes_share_a_commit_and_each_hears_its_own_fate(monkeypatch, last_words, failed, found, commits):
    assert queued_changes(monkeypatch, last_words) == (failed, found, commits)


def test_a_commit_that_fails_is_refused_and_the_next_one_works(monkeypatch):
    monkeypatch.setattr("sparring.table.database._BUSY_SECONDS", 0.01)
    with contextlib.closing(History(PATH)) as history:
        with contextlib.closing(sqlite3.connect(PATH, isolation_level=None)) as reader:
            reader.execute("BEGIN")
            reader.execute("SELECT * FROM documents").fetchall()
            with pytest.raises(Unwritable, match="locked"):
                history.keep("test", "first", 1)
        history.keep("test", "second", 2)
        assert history.documents("test") == {"second": 2}


def play(cli, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("2\n1\n"))
    status, out, err = cli("play", "sticks", "human", "first", "--hint", "first")
    assert (status, "6 left" in out) == (0, True)
    return err


def test_play_says_that_a_game_cannot_be_saved(cli, monkeypatch, home):
    home.write_text("A file where the folder should be.")
    first, last = play(cli, monkeypatch).splitlines()[-2:]
    assert ("cannot be saved" in first, str(home) in first, last) == (True, True, "This game was not saved.")


def test_play_says_that_the_rest_of_a_game_cannot_be_saved(cli, monkeypatch, home):
    with contextlib.closing(Database(home / PATH, HISTORY)) as base, base.changing() as connection:
        connection.execute(
            "CREATE TRIGGER full BEFORE INSERT ON moves WHEN new.ply = 2 BEGIN SELECT RAISE(ABORT, 'disk full'); END"
        )
    first, last = play(cli, monkeypatch).splitlines()[-2:]
    assert ("disk full" in first, last) == (True, "The end of this game was not saved.")


def tables_and_version(path):
    with contextlib.closing(sqlite3.connect(path)) as plain:
        names = {name for (name,) in plain.execute("SELECT name FROM sqlite_master WHERE type = 'table'")}
        return (
            names,
            plain.execute("PRAGMA user_version").fetchone()[0],
            plain.execute("SELECT * FROM moves").fetchall(),
        )


def test_a_migration_that_is_killed_leaves_the_old_format_whole(home):
    shutil.copytree(DATA / "format-1" / "home", home)
    before = tables_and_version(path := home / "history.sqlite")
    program = """
import os, sys
from pathlib import Path
from sparring.table.database import Database
from sparring.table.schema import HISTORY

class Fatal(list):
    def __iter__(self):
        yield "PRAGMA cache_size = 1"  # So that the changes reach the file.
        yield from HISTORY.migrations[1]
        os._exit(9)

Database(Path(sys.argv[1]), HISTORY._replace(migrations=(HISTORY.migrations[0], Fatal())))
"""
    assert subprocess.run([sys.executable, "-c", program, path]).returncode == 9
    assert tables_and_version(path) == before
    History().close()
    names, version, moves = tables_and_version(path)
    assert (before[1], version, names > before[0] | {"pupils"}, moves) == (1, 2, True, before[2])


def test_a_migration_that_fails_changes_nothing(home):
    shutil.copytree(DATA / "format-1" / "home", home)
    before = tables_and_version(path := home / "history.sqlite")
    with pytest.raises(Unwritable):
        Database(path, HISTORY._replace(migrations=(*HISTORY.migrations, ["CREATE TABLE moves (again)"])))
    assert tables_and_version(path) == before
