"""Runs a user's `.py` file, and finds the line of it that an error came from."""

import hashlib
import linecache
import os
import sys
import threading
import traceback
from collections.abc import Callable
from importlib.util import decode_source
from pathlib import Path
from types import FrameType, ModuleType
from typing import NamedTuple

from sparring.util.errors import GameError, SparringError
from sparring.util.language import advice, tr
from sparring.util.text_input import read_bytes

SUFFIX = ".py"

_PREFIX = "_sparring_user_"
_LIBRARIES = sys.stdlib_module_names - {"__main__"} | {"numpy", "numba", "llvmlite"}
_OUR_SIDE = ("sparring", "typer", "rich", "matplotlib")
_lock = threading.RLock()
_folders: list[str] = []  # Those that `run_file` has put on the module path.
_set_aside: list[ModuleType] = []


def is_python_file(name: str) -> bool:
    return name.lower().endswith(SUFFIX)


def run_file(path: Path, failure: type[SparringError], *, alone: bool = False) -> ModuleType:
    """The file as a module, run again only if it has changed. Unless `alone`, it may import the modules beside it."""
    data, path = read_bytes(path), path.resolve()
    name = f"{_PREFIX}{hashlib.sha256(os.fsencode(path) + data).hexdigest()[:16]}"
    with _lock:
        if name not in sys.modules:
            source = _source(path, data, failure)
            sys.modules[name] = module = ModuleType(name)
            module.__file__ = str(path)
            if not alone:
                _prefer(path.parent)
            try:
                exec(compile(source, path, "exec", dont_inherit=True), vars(module))
            except BaseException as error:
                del sys.modules[name]
                if not isinstance(error, Exception | SystemExit):
                    raise
                raise failure(
                    tr(
                        "{place}: {cause}. Mend that, and try again.",
                        place=blame(error) or shown(path),
                        cause=cause(error),
                    )
                ) from error
        return sys.modules[name]


def _prefer(folder: Path) -> None:
    """Two users' programs, or two versions of one, may each have a module of the same name beside them."""
    if str(folder) in _folders or str(folder) not in sys.path:
        _folders[:] = [str(folder), *(other for other in _folders if other != str(folder))]
        sys.path[:] = [*(entry for entry in sys.path if entry not in _folders), *_folders]
    own = {path.name.removesuffix(SUFFIX) for path in folder.glob("*")}
    others = set(_folders) - {str(folder)}
    homes = {name: _home_of(name, one) for name, one in list(sys.modules.items()) if name.partition(".")[0] in own}
    _set_aside.extend(sys.modules.pop(name) for name, home in homes.items() if home in others)


def _home_of(name: str, module: object) -> str | None:
    """The folder on the module path that a module or a package of that name was imported from."""
    members = getattr(module, "__dict__", {})
    spec = members.get("__spec__")
    places = getattr(spec, "submodule_search_locations", None) or [getattr(spec, "origin", None)]
    folders = Path(str(next(iter(places)))).parents
    return str(folders[name.count(".")]) if len(folders) > name.count(".") else None


def _file_of(module: object) -> Path:
    return Path(str(getattr(module, "__dict__", {}).get("__file__")))


def imported_beside(path: Path) -> set[Path]:
    """The files of the modules that have been imported from this file's folder."""
    folder, modules = path.resolve().parent, [*sys.modules.values(), *_set_aside]
    files = ((_file_of(module), module) for module in modules)
    return {file for file, module in files if file.parent == folder and file.name == f"{module.__name__}{SUFFIX}"}


def _source(path: Path, data: bytes, failure: type[SparringError]) -> str:
    try:
        text = decode_source(data)
    except (SyntaxError, UnicodeDecodeError) as error:
        raise failure(tr("Python cannot read the letters in {path}. Save it as UTF-8.", path=shown(path))) from error
    # Numba quotes lines in its errors, and the file may have changed by then.
    linecache.cache[str(path)] = len(text), None, text.splitlines(keepends=True), str(path)
    return text


def defined_in(module: ModuleType, suits: Callable[[type], bool]) -> list[type]:
    """The module's own public classes that suit, leaving out any that another of them extends."""
    own = {thing: None for thing in vars(module).values() if isinstance(thing, type)}
    found = [kind for kind in own if kind.__module__ == module.__name__ and suits(kind)]
    found = [kind for kind in found if not kind.__name__.startswith("_")] or found
    return [kind for kind in found if not any(other is not kind and issubclass(other, kind) for other in found)]


def shown(path: str | os.PathLike[str]) -> str:
    """A path as short as the working folder allows."""
    full = Path(path)
    return str(full.relative_to(Path.cwd()) if full.is_relative_to(Path.cwd()) else full)


class Place(NamedTuple):
    file: str
    line: int

    def __str__(self) -> str:
        return f"{shown(self.file)}, line {self.line}"


class Fault(Exception):
    """What a user's compiled code raised: the function's digest, the instruction, the class's name, its arguments."""

    def __str__(self) -> str:
        return f"{self.args[2]}: {' '.join(map(str, self.args[3:]))}".removesuffix(": ")


def blame(error: BaseException) -> Place | None:
    """The last line that the error passed through which is neither Sparring's nor a library's."""
    if isinstance(error, SyntaxError) and error.filename and error.lineno:
        return Place(error.filename, error.lineno)
    steps = reversed(list(traceback.walk_tb(error.__traceback__)))
    return next((Place(frame.f_code.co_filename, line) for frame, line in steps if is_users(frame)), None)


def is_users(frame: FrameType) -> bool:
    module = str(frame.f_globals.get("__name__"))
    foreign = module.partition(".")[0] not in _OUR_SIDE and not is_library(module)
    return foreign and not frame.f_code.co_filename.startswith("<")


def ran_user_code(error: BaseException) -> bool:
    """Whether the error passed through a file that `run_file` ran."""
    frames = traceback.walk_tb(error.__traceback__)
    return any(str(frame.f_globals.get("__name__")).startswith(_PREFIX) for frame, _ in frames)


def rules_failed(place: Place | None, error: BaseException) -> GameError:
    remedy = advice(tr("Mend that line; `sparring check` may say more."), page=tr("Tell whoever wrote the game."))
    return GameError(
        tr("The rules failed at {place}: {cause}. {remedy}", place=place, cause=cause(error), remedy=remedy)
    )


def cause(error: BaseException) -> str:
    """An exception in one line."""
    text = " ".join(str(error.msg if isinstance(error, SyntaxError) else error).split()).rstrip(".")
    return text if isinstance(error, SparringError | Fault) else f"{type(error).__name__}: {text}".removesuffix(": ")


def is_library(module: str) -> bool:
    return module.partition(".")[0] in _LIBRARIES
