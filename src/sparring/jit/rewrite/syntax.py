"""A function under rewriting, and the questions that the passes ask about its syntax."""

import ast
import builtins
import copy
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any

Comprehension = ast.GeneratorExp | ast.ListComp | ast.SetComp | ast.DictComp
PREFIX = "_sparring_"  # Of every name that rewriting adds.


class Draft:
    """A function's syntax, the functions split off from it, and the globals that they need besides the user's."""

    def __init__(self, tree: ast.FunctionDef, scope: Mapping[str, object]) -> None:
        self.tree, self.parts, self.added = tree, list[ast.FunctionDef](), dict[str, object]()
        self._scope = scope
        self.bindings = bindings(tree)

    def name_for(self, thing: object, at: ast.AST) -> ast.Name:
        """A new global that holds `thing`."""
        name = f"{PREFIX}{len(self.added)}"
        self.added[name] = thing
        return ast.copy_location(ast.Name(name, ast.Load()), at)

    def call(self, function: object, at: ast.AST, *arguments: ast.expr) -> ast.Call:
        return ast.copy_location(ast.Call(self.name_for(function, at), list(arguments), []), at)

    def meaning(self, node: ast.AST) -> Any:
        """What a global name or a dotted one stands for. For anything else it is `Ellipsis`."""
        if isinstance(node, ast.Attribute):
            return getattr(self.meaning(node.value), "__dict__", {}).get(node.attr, ...)
        if not isinstance(node, ast.Name) or node.id in self.bindings:
            return ...
        return next((scope[node.id] for scope in (self.added, self._scope, vars(builtins)) if node.id in scope), ...)

    def calls(self, node: ast.AST | None, *functions: object) -> bool:
        return isinstance(node, ast.Call) and any(self.meaning(node.func) is one for one in functions)


def bindings(tree: ast.FunctionDef) -> Counter[str]:
    """How often each name is bound in a function, its nested scopes included."""
    return Counter(name for part in (tree.args, *tree.body) for name in bound_in(part))


def bound_in(node: ast.AST) -> Iterator[str]:
    for one in ast.walk(node):
        if isinstance(one, ast.Name) and not isinstance(one.ctx, ast.Load):
            yield one.id
        elif isinstance(one, ast.arg):
            yield one.arg
        elif isinstance(one, ast.FunctionDef | ast.MatchAs) and one.name:
            yield one.name


def own_names(node: ast.AST) -> set[str]:
    """The variables of a function or a comprehension, without those of the scopes inside it."""
    if isinstance(node, Comprehension):
        return {name for clause in node.generators for name in bound_in(clause.target)}
    names, waiting = set[str](), list(ast.iter_child_nodes(node))
    for one in waiting:
        if isinstance(one, ast.Name | ast.arg):
            names.update(bound_in(one))
        elif isinstance(one, ast.FunctionDef | ast.MatchAs) and one.name:
            names.add(one.name)
        elif not isinstance(one, ast.Lambda | Comprehension):
            waiting += ast.iter_child_nodes(one)
    return names


def free_names(node: ast.AST) -> set[str]:
    """The names that a node reads from the scopes around it."""
    if isinstance(node, ast.Name):
        return {node.id}
    names = {name for child in ast.iter_child_nodes(node) for name in free_names(child)}
    if isinstance(node, Comprehension):
        return names - own_names(node) | free_names(node.generators[0].iter)
    if isinstance(node, ast.FunctionDef | ast.Lambda):
        return names - own_names(node) | free_names(node.args)
    return names


def parents(tree: ast.AST) -> dict[ast.AST, ast.AST]:
    return {child: node for node in ast.walk(tree) for child in ast.iter_child_nodes(node)}


def replace(parent: ast.AST, old: ast.AST, new: ast.AST) -> None:
    for field, value in ast.iter_fields(parent):
        if value is old:
            setattr(parent, field, new)
        elif isinstance(value, list):
            value[:] = [new if one is old else one for one in value]


def statements(template: str, at: ast.AST, **holes: ast.expr) -> list[ast.stmt]:
    """A template's statements, placed on the line of `at`, with an expression in place of each name in `holes`."""
    module = ast.parse(template.replace("$", PREFIX))
    for node, parent in parents(module).items():
        ast.copy_location(node, at)
        if isinstance(node, ast.Name) and node.id in holes:
            replace(parent, node, copy.deepcopy(holes[node.id]))
    return module.body


def expression(template: str, at: ast.AST, **holes: ast.expr) -> ast.expr:
    (statement,) = statements(template, at, **holes)
    assert isinstance(statement, ast.Expr)
    return statement.value
