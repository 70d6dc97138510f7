"""Writes a file so that a kill or a full disk leaves the previous one whole: write, fsync, then rename.

Sparring's own stores use it directly. A file that a user names goes through `outputs`, which looks at what it holds.
"""

import contextlib
import itertools
import os
import shutil
import stat
import sys
import time
import uuid
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import BinaryIO

from sparring.util.errors import FileError, os_cause
from sparring.util.language import tr
from sparring.util.units import write_size

_PREFIX, _SUFFIX = ".sparring-", ".part"
_ABANDONED_SECONDS = 24 * 3600
_PAUSES = (0.05, 0.2, 0.5, 1.0, 2.0)


@contextlib.contextmanager
def replacing(
    path: Path, last_check: Callable[[], None] = lambda: None, *, like: Path | None = None
) -> Iterator[BinaryIO]:
    """A temporary file beside `path`, which is synced and renamed over it unless the block or `last_check` raises.

    It has the permissions of the file that it is `like`, by default the one that it replaces.
    """
    target = Path(os.path.realpath(path))
    temporary = _temporary(target)
    try:
        _remove_abandoned(target.parent)
        with _created(temporary, like or target) as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        with _renaming_in(target.parent):
            last_check()
            rename(temporary, target)
    except OSError as error:
        raise cannot_write(path, os_cause(error)) from error
    finally:
        with contextlib.suppress(OSError):
            temporary.unlink()


@contextlib.contextmanager
def _created(path: Path, like: Path) -> Iterator[BinaryIO]:
    """It starts private, since whoever opens a file may go on reading it after its permissions are narrowed."""
    old = like.stat() if like.exists() else None
    with open(path, "xb", opener=lambda name, flags: os.open(name, flags, 0o600 if old else 0o666)) as file:
        if old and sys.platform != "win32":
            for owner in (-1, old.st_uid):  # Only root can give a file away.
                with contextlib.suppress(OSError):
                    os.chown(path, owner, old.st_gid)
            with contextlib.suppress(OSError):  # Some disks have no permissions.
                if path.stat().st_gid == old.st_gid:
                    shutil.copystat(like, path)  # With any access control list.
                else:
                    path.chmod(stat.S_IMODE(old.st_mode) & ~stat.S_IRWXG)
        yield file


def back_up(path: Path) -> Path:
    """Copy a file to the first of `NAME.bak`, `NAME.bak1` and so on that is free."""
    names = (path.with_name(f"{path.name}.bak{count or ''}") for count in itertools.count())
    backup = next(name for name in names if not os.path.lexists(name))
    with replacing(backup, like=path) as copy, path.open("rb") as file:
        shutil.copyfileobj(file, copy)
    return backup


def append(path: Path, data: bytes, gap: int) -> None:
    """Add `data` after `gap` line ends, which a kill or an editor may have left out. A failure takes it all back."""
    try:
        with path.open("a+b", buffering=0) as file:
            size = file.seek(0, os.SEEK_END)
            file.seek(max(0, size - gap))
            rest = memoryview(b"\n" * gap * bool(file.read().strip(b"\n")) + data)
            whole = len(rest)
            try:
                while rest:
                    rest = rest[file.write(rest) :]
            except OSError:
                if written := whole - len(rest):
                    file.truncate(file.tell() - written)
                raise
    except OSError as error:
        raise cannot_write(path, os_cause(error)) from error


def sync(path: Path) -> None:
    """Bring what was appended to the disk, if the file is there."""
    with contextlib.suppress(OSError), path.open("r+b") as file:
        os.fsync(file.fileno())


def rename(path: Path, target: Path) -> None:
    _retried(lambda: path.replace(target))


def remove(path: Path) -> None:
    _retried(lambda: path.unlink(missing_ok=True))


def _retried(change: Callable[[], object]) -> None:
    """Windows refuses while the file is open: in a virus scanner, another thread, or a process that is being killed."""
    for pause in _PAUSES if sys.platform == "win32" else ():
        with contextlib.suppress(PermissionError):
            change()
            return
        time.sleep(pause)
    change()


@contextlib.contextmanager
def _renaming_in(folder: Path) -> Iterator[None]:
    """Other Sparrings wait meanwhile, and the new name is synced. Windows and some network disks offer neither."""
    with contextlib.ExitStack() as stack:
        handle = None
        if sys.platform != "win32":
            import fcntl

            with contextlib.suppress(OSError):
                stack.callback(os.close, handle := os.open(folder, os.O_RDONLY))
                fcntl.flock(handle, fcntl.LOCK_EX)
        yield
        if handle is not None:
            with contextlib.suppress(OSError):
                os.fsync(handle)


def check_writable(path: Path, size: int = 0) -> None:
    """Find out now, rather than after the work, that `size` bytes cannot be written to `path`."""
    try:
        target = Path(os.path.realpath(path))
        if target.exists() and not target.is_file():
            raise cannot_write(path, tr("it is a folder") if target.is_dir() else tr("it is not an ordinary file"))
        if not target.parent.is_dir():
            raise FileError(
                tr(
                    "Cannot write {path}: there is no folder {folder}. Create it, or choose another.",
                    path=path,
                    folder=path.parent,
                )
            )
        if target.exists() and not os.access(target, os.W_OK):
            raise cannot_write(path, tr("it is read-only"))
        probe = _temporary(target)
        probe.touch(exist_ok=False)
        probe.unlink()
        _remove_abandoned(target.parent)
        free = shutil.disk_usage(target.parent).free
    except OSError as error:
        raise cannot_write(path, os_cause(error)) from error
    if size > free:
        raise FileError(
            tr(
                "Cannot write {path}: it needs {size} and the disk has {free} free. Free some space, or choose "
                "another place.",
                path=path,
                size=write_size(size),
                free=write_size(free),
            )
        )


def _temporary(target: Path) -> Path:
    return target.with_name(f"{_PREFIX}{_machine()}-{os.getpid()}-{uuid.uuid4().hex[:8]}{_SUFFIX}")


def _machine() -> str:
    import platform

    return uuid.uuid5(uuid.NAMESPACE_DNS, platform.node()).hex[:8]


def _remove_abandoned(folder: Path) -> None:
    """Remove what killed processes left half written. Those of other machines get a day to finish."""
    import psutil

    for part in folder.glob(f"{_PREFIX}*-*-*{_SUFFIX}"):
        with contextlib.suppress(OSError, ValueError, OverflowError):
            machine, process, _ = part.name.removeprefix(_PREFIX).split("-")
            stale = time.time() - part.stat().st_mtime > _ABANDONED_SECONDS
            if stale or (machine == _machine() and not psutil.pid_exists(int(process))):
                part.unlink()


def cannot_write(path: Path, cause: str) -> FileError:
    cause = cause[:1].lower() + cause[1:]
    return FileError(
        tr("Cannot write {path}: {cause}. Choose another place, or put that right.", path=path, cause=cause)
    )
