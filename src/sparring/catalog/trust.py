"""Which game files the user has run. A record may name one of those, and no other code.

A file counts as run only with its companions unchanged: the modules, packages and files beside it that it names.
"""

import ast
import hashlib
import os
from importlib.machinery import all_suffixes
from pathlib import Path

from sparring.catalog import marks
from sparring.util.text_input import read_bytes
from sparring.util.user_code import is_python_file


def note_run(path: Path) -> None:
    if path.resolve() not in (places := _run_at(mark := _mark_of(path))):
        marks.make(mark, b"\0".join(map(os.fsencode, [path.resolve(), *filter(os.path.isfile, places)])))


def _run_at(mark: str) -> list[Path]:
    return [Path(os.fsdecode(name)) for name in marks.note_of(mark).split(b"\0") if name]


def known_copy(path: Path) -> Path | None:
    """The file to run in place of this one, if the user has run its like.

    A file without companions is run apart from its folder, so it serves wherever it lies. Otherwise it is the user's
    own copy, since a stranger's folder may hold more than the companions that can be told.
    """
    if not (path.is_file() and marks.exists(mark := _mark_of(path))):
        return None
    if path.resolve() in (places := _run_at(mark)) or not companions(path):
        return path
    return next((own for own in places if os.path.isfile(own) and _mark_of(own) == mark), None)


def companions(path: Path) -> list[Path]:
    """The files beside a program that it names, in an import or in quotes, and those that these name in turn."""
    folder, found = path.resolve().parent, [path.resolve()]
    for file in found:
        modules, texts = _names_in(file) if is_python_file(file.name) else (set(), set())
        stems = modules | {text for text in texts if text.isidentifier()}
        named = [folder / name for name in (*texts, *(stem + suffix for stem in stems for suffix in all_suffixes()))]
        packed = [one for name in modules for suffix in all_suffixes() for one in (folder / name).rglob(f"*{suffix}")]
        new = {one for one in (*named, *packed) if os.path.isfile(one) and "__pycache__" not in one.parts}
        found += sorted(one for one in new.difference(found) if one.is_relative_to(folder) and ".." not in one.parts)
    return found[1:]


def _names_in(file: Path) -> tuple[set[str], set[str]]:
    """The top-level modules that a file imports anywhere, and its quoted texts."""
    try:
        nodes = list(ast.walk(ast.parse(read_bytes(file))))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return set(), set()  # Python cannot run it either.
    modules = {alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names}
    modules |= {node.module for node in nodes if isinstance(node, ast.ImportFrom) and node.module and not node.level}
    texts = {node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str)}
    return {module.partition(".")[0] for module in modules}, texts


def _mark_of(path: Path) -> str:
    total = hashlib.sha256(read_bytes(path))
    for file in companions(path):
        name = os.path.relpath(file, path.resolve().parent)
        total.update(b"\0" + os.fsencode(name) + hashlib.sha256(read_bytes(file)).digest())
    return total.hexdigest()
