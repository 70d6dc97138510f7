"""A SQLite file: its format version, its migrations, and its transactions."""

import contextlib
import sqlite3
import stat
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, wait
from pathlib import Path
from typing import Any, NamedTuple

from sparring.util.errors import FileError, os_cause
from sparring.util.language import advice, mark, tr

_BUSY_SECONDS = 10
_GROUPING_SECONDS = 0.1  # The longest that a change waits for others to share its commit.
_IDENTITY = """SELECT application_id, user_version, (SELECT count(*) FROM sqlite_master)
    FROM pragma_application_id, pragma_user_version"""

# SQLite's own words for what befalls a file, listed so that the catalogues have them.
_CAUSES = (
    mark("database or disk is full"),
    mark("unable to open database file"),
    mark("attempt to write a readonly database"),
    mark("disk I/O error"),
    mark("database is locked"),
    mark("file is not a database"),
    mark("database disk image is malformed"),
)


class Unwritable(FileError):
    """A database's file cannot be used."""


class Schema(NamedTuple):
    """Each of the `migrations` makes one version from the last. The messages take a `path` and a `cause`."""

    application: int
    migrations: Sequence[Sequence[str]]
    damaged: str
    unusable: str


class Database:
    """Any thread may use it, and several processes may share its file.

    It has a rollback journal, since a write-ahead log needs shared memory, which network folders lack. A commit then
    waits for the disk several times, so the changes that queue up meanwhile share the next one: a group commit.
    """

    def __init__(self, path: Path, schema: Schema) -> None:
        self._path, self._schema, self._lock = path, schema, threading.Lock()
        self._queued: set[object] = set()
        self._group: Future[None] | None = None  # The outcome of the transaction that is open.
        with self._translating_errors():
            path.parent.mkdir(parents=True, exist_ok=True)
            if not path.exists():
                path.touch(0o600)
            self._connection = sqlite3.connect(
                path, timeout=_BUSY_SECONDS, isolation_level=None, check_same_thread=False
            )
        try:
            with self._translating_errors():
                self._set_up()
        except BaseException:
            self._connection.close()
            raise

    def _set_up(self) -> None:
        """Nothing is written until the file is known to be ours. All its migrations are one transaction."""
        version, migrations = self._version(), self._schema.migrations
        self._make_private()
        # FULL would not wait for the journal's removal, which is the commit. On macOS, fsync leaves data in the drive.
        for pragma in ("synchronous = EXTRA", "fullfsync = ON", "foreign_keys = ON", "secure_delete = ON"):
            self._connection.execute(f"PRAGMA {pragma}")
        self._leave_wal()
        if version < len(migrations):
            with self.changing() as connection:
                for statements in migrations[self._version() :]:  # Another process may have been quicker.
                    for statement in statements:
                        connection.execute(statement)
                connection.execute(f"PRAGMA application_id = {self._schema.application}")
                connection.execute(f"PRAGMA user_version = {len(migrations)}")

    def _version(self) -> int:
        """0 for a blank file."""
        application, version, tables = self._connection.execute(_IDENTITY).fetchone()
        if version > len(self._schema.migrations) and application in (self._schema.application, 0):
            raise FileError(
                tr(
                    "{path} has format {version}, from a newer version of Sparring. Upgrade to open it.",
                    path=self._path,
                    version=version,
                )
            )
        if tables and application != self._schema.application:
            raise FileError(
                tr(
                    "{path} is another program's database. Move it away, or set SPARRING_HOME to another folder.",
                    path=self._path,
                )
            )
        return int(version) if tables else 0

    def _make_private(self) -> None:
        """It holds the app's secrets, and a copy from a backup may have lost its permissions."""
        with contextlib.suppress(OSError):  # Some file systems have none.
            self._path.chmod(self._path.stat().st_mode & stat.S_IRWXU)

    def _leave_wal(self) -> None:
        """Fold in the write-ahead log that a file may have. While another program uses it, that is left for later."""
        try:
            self._connection.execute("PRAGMA journal_mode = DELETE")
        except sqlite3.OperationalError as error:
            if not error.sqlite_errorname.startswith("SQLITE_BUSY"):
                raise

    def close(self) -> None:
        with self._lock:
            self._commit()
            self._connection.close()

    def vacuum(self) -> None:
        """Write the file anew, so that nothing is left in it of what was deleted."""
        self.rows("VACUUM")

    def rows(self, query: str, **values: object) -> list[Any]:
        with self._lock, self._translating_errors():
            self._commit()
            return self._connection.execute(query, values).fetchall()

    @contextlib.contextmanager
    def changing(self) -> Iterator[sqlite3.Connection]:
        """The block's changes are made whole or not at all, and are on the disk when it ends."""
        with self._translating_errors():
            with self._queueing():
                if self._group is None:
                    self._connection.execute("BEGIN IMMEDIATE")
                    self._group = Future()
                group = self._group
                try:
                    self._connection.execute("SAVEPOINT change")
                    yield self._connection
                except BaseException as error:
                    self._roll_back(error)
                    raise
                if not self._queued:
                    self._commit()
            if not wait([group], _GROUPING_SECONDS).done:
                with self._lock:
                    self._commit()
            group.result()

    @contextlib.contextmanager
    def _queueing(self) -> Iterator[None]:
        self._queued.add(ticket := object())
        try:
            with self._lock:
                self._queued.remove(ticket)
                yield
        finally:
            self._queued.discard(ticket)

    def _roll_back(self, error: BaseException) -> None:
        """Undo the latest change alone, unless its error has cost the whole group, as a full disk may."""
        try:
            self._connection.execute("ROLLBACK TO change")
        except sqlite3.Error as failure:
            self._abandon(error if isinstance(error, sqlite3.Error) else failure)
        else:
            self._commit()

    def _commit(self) -> None:
        if group := self._group:
            try:
                self._connection.execute("COMMIT")
            except sqlite3.Error as error:
                self._abandon(error)
            finally:
                if self._group and not self._connection.in_transaction:  # Also after Ctrl-C, which waits for SQLite.
                    self._group = None
                    group.set_result(None)

    def _abandon(self, error: sqlite3.Error) -> None:
        group, self._group = self._group, None
        assert group
        group.set_exception(error)
        self._connection.rollback()

    @contextlib.contextmanager
    def _translating_errors(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError) as error:
            raise Unwritable(_explained(error, self._path, self._schema)) from error


def _explained(error: Exception, path: Path, schema: Schema) -> str:
    cause = os_cause(error) if isinstance(error, OSError) else tr(str(error)) if str(error) in _CAUSES else error
    if getattr(error, "sqlite_errorname", "").startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")):
        return tr(schema.damaged, path=path, cause=cause)
    remedy = advice(
        tr("Free some disk space, move that file away, or set SPARRING_HOME to another folder."),
        page=tr("Free some disk space on the computer that runs Sparring."),
    )
    return f"{tr(schema.unusable, path=path, cause=cause)} {remedy}"
