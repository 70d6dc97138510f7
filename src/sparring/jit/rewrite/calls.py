"""Calls that Numba lacks, as ones that it has. A deque is a list, and a set is one of `jit/sets.py`."""

import ast
import collections
import itertools

import numpy as np

from sparring.jit import overloads, sets
from sparring.jit.rewrite.syntax import PREFIX, Draft, bound_in, expression, parents, replace

_DEQUE_METHODS = {"popleft": "pop", "appendleft": "insert"}
_COUNTS = {"any": "COUNT > 0", "all": "COUNT == 0", "sum": "COUNT", "count_nonzero": "COUNT", "flatnonzero": "COUNT"}
_READERS = (len, list, sorted, sum, min, max, any, all, bool, enumerate, zip, sets.set_of)


def rewrite(draft: Draft) -> None:
    _Calls(draft).visit(draft.tree)


class _Calls(ast.NodeTransformer):
    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        self._sets = set[str]()  # The variables that start as empty sets.

    def visit_Call(self, node: ast.Call) -> ast.expr:
        self.generic_visit(node)
        draft, arguments = self._draft, node.args
        keywords = {one.arg: one.value for one in node.keywords}
        if any(isinstance(one, ast.Starred) for one in arguments):
            return node
        if draft.calls(node, collections.deque) and len(arguments) < 2 and not keywords:
            if arguments and not isinstance(arguments[0], ast.List | ast.ListComp):
                return draft.call(list, node, *arguments)
            return arguments[0] if arguments else expression("[]", node)
        if draft.calls(node, set, frozenset) and not keywords:
            return draft.call(sets.set_of if arguments else sets.new_set, node, *arguments)
        if draft.calls(node, enumerate) and list(keywords) == ["start"]:
            node.args, node.keywords = [*arguments, keywords["start"]], []
        if draft.calls(node, itertools.product):
            return _product(node, keywords.get("repeat", ast.Constant(1)))
        if counted := self._counted(node):
            return counted
        method = node.func
        if isinstance(method, ast.Attribute) and method.attr in _DEQUE_METHODS and ast.unparse(method.value) != "self":
            method.attr, node.args = _DEQUE_METHODS[method.attr], [expression("0", node), *arguments]
        return node

    def _counted(self, node: ast.Call) -> ast.expr | None:
        """`(board == 2).any()` and its like, as one pass over the array."""
        match node:
            case ast.Call(func=ast.Attribute(value=ast.Compare() as test, attr=name), args=[], keywords=[]):
                pass
            case ast.Call(func=function, args=[ast.Compare() as test], keywords=[]):
                name = next((name for name in _COUNTS if self._draft.meaning(function) is getattr(np, name)), "")
            case _:
                return None
        if name not in _COUNTS or len(test.ops) > 1 or not isinstance(test.ops[0], ast.Eq | ast.NotEq):
            return None
        equal = ast.copy_location(ast.Constant(isinstance(test.ops[0], ast.Eq) != (name == "all")), node)
        fused = overloads.find_matches if name == "flatnonzero" else overloads.count_matches
        count = self._draft.call(fused, node, test.left, test.comparators[0], equal)
        return expression(_COUNTS[name], node, COUNT=count)

    def visit_Assign(self, node: ast.Assign) -> ast.stmt:
        self.generic_visit(node)
        if any(self._draft.calls(one, sets.new_set) for one in ast.walk(node.value)):
            self._sets.update(bound_in(node))
        return node

    def visit_If(self, node: ast.If) -> list[ast.stmt]:
        """Numba cannot type `:=` inside an expression. One that the test begins with can go before it."""
        self.generic_visit(node)
        parent: ast.AST = node
        first: ast.AST = node.test
        while isinstance(first, ast.BoolOp | ast.Compare | ast.UnaryOp):
            parent, first = first, next(one for one in ast.iter_child_nodes(first) if isinstance(one, ast.expr))
        if not isinstance(first, ast.NamedExpr):
            return [node]
        replace(parent, first, expression(first.target.id, first))
        return [ast.copy_location(ast.Assign([first.target], first.value), first), node]

    def visit_AnnAssign(self, node: ast.AnnAssign) -> ast.stmt:
        if node.value is None:
            return node
        return self.visit_Assign(ast.copy_location(ast.Assign([node.target], node.value), node))

    def visit_AugAssign(self, node: ast.AugAssign) -> ast.stmt:
        """Only a method can tell Numba what an empty set holds."""
        self.generic_visit(node)
        if isinstance(node.op, ast.BitOr) and (name := ast.unparse(node.target)) in self._sets:
            return ast.copy_location(ast.Expr(expression(f"{name}.update(MORE)", node, MORE=node.value)), node)
        return node


def _product(node: ast.Call, repeat: ast.expr) -> ast.expr:
    if not (node.args and isinstance(repeat, ast.Constant) and isinstance(repeat.value, int) and repeat.value > 0):
        return node
    factors = {f"FACTOR{at}": one for at, one in enumerate(node.args * repeat.value)}
    names = [f"{PREFIX}factor{at}" for at in range(len(factors))]
    loops = " ".join(f"for {name} in {factor}" for name, factor in zip(names, factors, strict=True))
    return expression(f"[({', '.join(names)},) {loops}]", node, **factors)


def settle_empty_containers(draft: Draft, item: object) -> bool:
    """Numba learns what an empty container holds only from the function that makes it, so this tells it.

    Returns whether the function hands any such container to another.
    """
    nodes, settled = parents(draft.tree), False

    def handed_on(node: ast.AST) -> bool:
        call = nodes[nodes[node]] if isinstance(nodes[node], ast.keyword) else nodes[node]
        return isinstance(call, ast.Call) and not draft.calls(call, *_READERS)

    names = {node.id for node in nodes if isinstance(node, ast.Name) and handed_on(node)}
    for node, parent in nodes.items():
        is_list = isinstance(node, ast.List) and not node.elts
        if (is_list or draft.calls(node, sets.new_set)) and (handed_on(node) or _name_given(node, nodes) in names):
            empty = draft.call(overloads.empty_list, node, draft.name_for(item, node))
            replace(parent, node, empty if is_list else draft.call(sets.set_of, node, empty))
            settled = True
    return settled


def _name_given(node: ast.AST, nodes: dict[ast.AST, ast.AST]) -> str | None:
    match nodes[node], nodes.get(nodes[node]):
        case ast.Assign(targets=[ast.Name(id=name)]), _:
            return name
        case ast.Tuple(elts=values), ast.Assign(targets=[ast.Tuple(elts=targets)]) if len(values) == len(targets):
            return next(ast.unparse(target) for target, value in zip(targets, values, strict=True) if value is node)
    return None
