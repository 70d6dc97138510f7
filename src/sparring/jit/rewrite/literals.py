"""A list, set or dictionary that is written out and only read needs no allocation: it is a constant or a tuple."""

import ast
import enum
import numbers
from typing import TypeGuard

from sparring.jit import overloads, sets, tables
from sparring.jit.rewrite.syntax import Draft, parents

_Display = ast.List | ast.Tuple | ast.Set | ast.Dict
_FOLDED = 3  # From this many constants on, Python builds a set by copying a frozenset, which settles its order.


class _Use(enum.IntEnum):
    """What is done with a container, from the least to the most demanding."""

    SEARCHED = enum.auto()
    WALKED = enum.auto()
    INDEXED = enum.auto()
    OTHER = enum.auto()


def rewrite(draft: Draft) -> None:
    _Literals(draft).visit(draft.tree)


class _Literals(ast.NodeTransformer):
    def __init__(self, draft: Draft) -> None:
        self._draft, self._parents = draft, parents(draft.tree)
        self._loads = [one for one in self._parents if isinstance(one, ast.Name) and isinstance(one.ctx, ast.Load)]
        self._uses = {node: self._use(node) for node in self._parents if isinstance(node, _Display | ast.IfExp)}

    def visit_Call(self, node: ast.Call) -> ast.AST:
        """In `table.get(key, [])`, Numba could not tell what the list holds."""
        match node:
            case ast.Call(func=ast.Attribute(attr="get"), args=[_, ast.List(elts=[]) as nothing]):
                node.args[1] = _tuple(nothing) if self._use(node) <= _Use.WALKED else nothing
        return self.generic_visit(node)

    def _use(self, node: ast.AST) -> _Use:
        match parent := self._parents[node]:
            case ast.For(iter=walked) | ast.comprehension(iter=walked) if walked is node:
                return _Use.WALKED
            case ast.Compare(ops=[ast.In() | ast.NotIn()], comparators=[searched]) if searched is node:
                return _Use.SEARCHED
            case ast.Call(args=[_]) if self._draft.calls(parent, len, any, all, sum, enumerate):
                return _Use.WALKED
            case ast.Subscript(value=indexed, slice=index) if indexed is node and not isinstance(index, ast.Slice):
                return _Use.INDEXED if self._only_reads(parent) else _Use.OTHER
            case ast.Attribute(attr="get" | "items" | "keys" | "values"):
                return _Use.INDEXED
            case ast.Assign(targets=[ast.Name(id=name)]) if not isinstance(node, ast.Name):
                uses = (self._use(one) for one in self._loads if one.id == name)
                return max((_Use.WALKED, *uses)) if self._draft.bindings[name] == 1 else _Use.OTHER
        return _Use.OTHER

    def _only_reads(self, node: ast.Subscript) -> bool:
        parent = self._parents[node]
        if isinstance(parent, ast.Subscript) and parent.value is node:
            return self._only_reads(parent)
        return isinstance(node.ctx, ast.Load) and not isinstance(parent, ast.Attribute)

    def _is_constant(self, node: ast.AST | None) -> bool:
        match node:
            case ast.Dict(keys=keys, values=values):
                return bool(keys) and all(map(self._is_constant, (*keys, *values)))
            case ast.List(elts=parts) | ast.Tuple(elts=parts) | ast.Set(elts=parts):
                return bool(parts) and all(map(self._is_constant, parts))
            case ast.UnaryOp(operand=operand):
                return self._is_constant(operand)
            case ast.Name() | ast.Attribute():
                return isinstance(self._draft.meaning(node), numbers.Number | str | tuple)
        return isinstance(node, ast.Constant)

    def _value(self, node: ast.expr) -> object:
        names = {one.id: self._draft.meaning(one) for one in ast.walk(node) if isinstance(one, ast.Name)}
        return eval(compile(ast.fix_missing_locations(ast.Expression(node)), "", "eval"), names)

    def visit_IfExp(self, node: ast.IfExp) -> ast.expr:
        self.generic_visit(node)
        one, other = node.body, node.orelse
        if self._uses[node] <= _Use.WALKED and _is_plain(one) and _is_plain(other) and len(one.elts) == len(other.elts):
            node.body, node.orelse = self._uniform(one), self._uniform(other)
        return node

    def _visit_display(self, node: _Display) -> ast.AST:
        use, draft = self._uses.get(node, _Use.OTHER), self._draft
        if use == _Use.SEARCHED and not isinstance(node, ast.Dict) and _is_plain(_tuple(node)):
            return self.generic_visit(_tuple(node))
        if use != _Use.OTHER and self._is_constant(node) and tables.can_hold(value := self._value(node)):
            as_it_is = isinstance(value, tuple) and (
                tables.is_uniform(value) or isinstance(self._parents[node], ast.Assign)
            )
            return draft.name_for(value if as_it_is else tables.Table(value), node)
        self.generic_visit(node)
        if isinstance(node, ast.Set):
            folded = len(node.elts) >= _FOLDED and self._is_constant(node) and not _has_names(node)
            items = draft.name_for(self._frozen(node), node) if folded else self._uniform(node)
            return draft.call(sets.set_of, node, items)
        if use == _Use.WALKED and _is_plain(node):
            return self._uniform(node)
        return node

    visit_List = visit_Tuple = visit_Set = visit_Dict = _visit_display

    def _frozen(self, node: ast.Set) -> object:
        return next(one for one in compile(ast.Expression(node), "", "eval").co_consts if isinstance(one, frozenset))

    def _uniform(self, node: ast.List | ast.Tuple | ast.Set) -> ast.expr:
        if any(isinstance(one, ast.Starred) for one in node.elts):
            return ast.copy_location(ast.List(node.elts, ast.Load()), node)
        return self._draft.call(overloads.uniform, node, _tuple(node))


def _tuple(node: ast.List | ast.Tuple | ast.Set) -> ast.Tuple:
    return ast.copy_location(ast.Tuple(node.elts, ast.Load()), node)


def _is_plain(node: ast.expr) -> TypeGuard[ast.List | ast.Tuple]:
    """Whether it is a list or a tuple with a known number of items, and at least one."""
    if not (isinstance(node, ast.List | ast.Tuple) and isinstance(node.ctx, ast.Load) and node.elts):
        return False
    return not any(isinstance(one, ast.Starred) for one in node.elts)


def _has_names(node: ast.AST) -> bool:
    return any(isinstance(one, ast.Name) for one in ast.walk(node))
