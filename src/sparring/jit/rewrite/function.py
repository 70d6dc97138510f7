"""Finds a function's source, runs the passes over it, and turns the result into code again."""

import ast
import contextlib
import copy
import functools
import linecache
import warnings
from collections.abc import Iterator, Mapping
from types import CodeType, FunctionType
from typing import NamedTuple

from sparring.jit.digest import digest, names_used
from sparring.jit.rewrite import calls, generators, literals, optionals
from sparring.jit.rewrite.syntax import Draft, parents, replace
from sparring.util.user_code import is_library


class Rewritten(NamedTuple):
    code: CodeType
    parts: list[CodeType]  # Functions that the code calls by their names, as globals.
    added: dict[str, object]  # Its other new globals.


def rewrite(function: FunctionType, scope: Mapping[str, object], item: object = None) -> Rewritten | None:
    """The function's new code, in which a variable of its closure is a global. None if it stays as it is.

    With an `item`, each empty list or set that is handed to another function holds things like that.
    """
    written = _syntax_of(function)
    if written is None:
        return None
    draft = Draft(copy.deepcopy(written), scope)
    _import_now(draft)
    calls.rewrite(draft)
    if item is not None and not calls.settle_empty_containers(draft, item):
        return None
    literals.rewrite(draft)
    generators.rewrite(draft)
    trees = [draft.tree, *draft.parts]
    for tree in trees:
        optionals.narrow(draft, tree)
    if ast.dump(draft.tree) == ast.dump(written):
        return None
    code, *parts = (_compiled(tree, function.__code__) for tree in trees)
    return Rewritten(code, parts, draft.added)


def _syntax_of(function: FunctionType) -> ast.FunctionDef | None:
    """Its definition, unless the file has gone, or has changed since it ran."""
    code = function.__code__
    linecache.checkcache(code.co_filename)
    module = _parsed("".join(linecache.getlines(code.co_filename, function.__globals__)))
    for top in module.body:
        for node in ast.walk(top):
            if isinstance(node, ast.FunctionDef) and _starts(node) == (code.co_name, code.co_firstlineno):
                # A notebook compiles each statement apart, which gives slightly other code.
                found = (one for unit in (module, ast.Module([top], [])) for one in _codes(unit))
                twins = (one for one in found if (one.co_name, one.co_firstlineno) == _starts(node))
                return node if digest(code) in map(digest, twins) else None
    return None


def _starts(node: ast.FunctionDef) -> tuple[str, int]:
    return node.name, min([node.lineno, *(one.lineno for one in node.decorator_list)])


@functools.lru_cache(16)
def _parsed(text: str) -> ast.Module:
    with contextlib.suppress(SyntaxError, ValueError), warnings.catch_warnings(action="ignore"):
        return ast.parse(text)
    return ast.Module([], [])


@functools.lru_cache(16)
def _codes(module: ast.Module) -> list[CodeType]:
    with contextlib.suppress(SyntaxError), warnings.catch_warnings(action="ignore"):
        return list(_nested(compile(module, "", "exec", dont_inherit=True)))
    return []


def _nested(code: CodeType) -> Iterator[CodeType]:
    for part in code.co_consts:
        if isinstance(part, CodeType):
            yield part
            yield from _nested(part)


def _import_now(draft: Draft) -> None:
    """Carry out the function's own imports from Python and NumPy, which Numba cannot."""
    for node, parent in parents(draft.tree).items():
        if isinstance(node, ast.Import | ast.ImportFrom):
            modules = [one.name for one in node.names] if isinstance(node, ast.Import) else [node.module or ""]
            if all(map(is_library, modules)) and not getattr(node, "level", 0):
                with contextlib.suppress(ImportError):
                    exec(compile(ast.Module([node], []), "", "exec"), {}, draft.added)
                    replace(parent, node, ast.copy_location(ast.Pass(), node))


def _compiled(tree: ast.FunctionDef, written: CodeType) -> CodeType:
    tree = copy.deepcopy(tree)
    tree.decorator_list, tree.returns = [], None
    # In a class, Python puts the class's name before a private one.
    mangled = {name[name.index("__") :]: name for name in names_used(written) if "__" in name[1:-2] and name[0] == "_"}
    for node in ast.walk(tree):
        if isinstance(node, ast.Attribute) and node.attr not in names_used(written):
            node.attr = mangled.get(node.attr, node.attr)
    module = ast.fix_missing_locations(ast.Module([tree], []))
    with warnings.catch_warnings(action="ignore"):
        code = compile(module, written.co_filename, "exec", dont_inherit=True)
    return next(one for one in _nested(code) if one.co_name == tree.name)
