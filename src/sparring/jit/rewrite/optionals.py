"""Type narrowing: after a test that a variable is not None, it has the plain type, which Numba does not work out."""

import ast

from sparring.jit import overloads, sets
from sparring.jit.rewrite.syntax import Comprehension, Draft, bindings, bound_in, own_names

_Names = frozenset[str]
_NONE = frozenset[str]()


def narrow(draft: Draft, tree: ast.FunctionDef) -> None:
    # A container may learn its type from a later line, but not through a call.
    left_alone = {name for node in ast.walk(tree) if isinstance(node, ast.Nonlocal) for name in node.names}
    for node in ast.walk(tree):
        if isinstance(node, ast.Assign) and any(_is_empty(draft, one) for one in ast.walk(node.value)):
            left_alone.update(bound_in(node))
    _Narrowing(draft, frozenset(bindings(tree).keys() - left_alone)).block(tree.body, _NONE)


def _is_empty(draft: Draft, node: ast.AST) -> bool:
    match node:
        case ast.List(elts=[]) | ast.Dict(keys=[]) | ast.ListComp():
            return True
    return draft.calls(node, sets.new_set, list, dict)


class _Narrowing:
    def __init__(self, draft: Draft, variables: _Names) -> None:
        self._draft, self._variables = draft, variables

    def block(self, body: list[ast.stmt], known: _Names) -> _Names:
        """Narrow the variables that are `known` not to be None, and return those that are known afterwards."""
        for statement in body:
            known = self._statement(statement, known)
        return known

    def _statement(self, node: ast.stmt, known: _Names) -> _Names:
        kept = known.difference(bound_in(node))
        match node:
            case ast.If():
                node.test, yes, no = self._test(node.test, known)
                return self.block(node.body, yes) & self.block(node.orelse, no)
            case ast.While():
                node.test, yes, no = self._test(node.test, kept)
                self.block(node.body, yes)
                self.block(node.orelse, no)
            case ast.For():
                node.iter = self._test(node.iter, known)[0]
                self.block(node.body, kept)
                self.block(node.orelse, kept)
            case ast.Assert():
                node.test, yes, _ = self._test(node.test, known)
                return yes
            case ast.FunctionDef():
                self.block(node.body, _NONE)
            case ast.Return() | ast.Raise() | ast.Continue() | ast.Break():
                self._children(node, known)
                return self._variables  # What follows is never reached from here.
            case ast.Assign() | ast.AugAssign() | ast.Expr():
                self._children(node, known)
        return kept

    def _test(self, node: ast.expr, known: _Names) -> tuple[ast.expr, _Names, _Names]:
        """The narrowed expression, and the variables that are not None if it is true, and if it is false."""
        known = known.difference(one.target.id for one in ast.walk(node) if isinstance(one, ast.NamedExpr))
        match node:
            case ast.Name(id=name, ctx=ast.Load()):
                narrowed = self._draft.call(overloads.present, node, node) if name in known else node
                return narrowed, known | self._variables & {name}, known
            case ast.Compare(
                left=ast.Name(id=name) | ast.NamedExpr(target=ast.Name(id=name)),
                ops=[ast.Is() | ast.IsNot() | ast.Eq() | ast.NotEq() as relation],
                comparators=[ast.Constant(value=None)],
            ):
                more, is_none = known | self._variables & {name}, isinstance(relation, ast.Is | ast.Eq)
                return (node, known, more) if is_none else (node, more, known)
            case ast.NamedExpr(target=ast.Name(id=name)):
                node.value = self._test(node.value, known)[0]
                return node, known | self._variables & {name}, known
            case ast.UnaryOp(op=ast.Not()):
                node.operand, yes, no = self._test(node.operand, known)
                return node, no, yes
            case ast.BoolOp():
                is_and, going_on = isinstance(node.op, ast.And), known
                for at, value in enumerate(node.values):
                    node.values[at], yes, no = self._test(value, going_on)
                    going_on = yes if is_and else no
                if is_and:
                    return node, going_on, known
                has_default = isinstance(node.values[-1], ast.List | ast.Tuple) and not _is_empty(self._draft, value)
                return self._draft.call(overloads.present, node, node) if has_default else node, known, going_on
            case ast.IfExp():
                node.test, yes, no = self._test(node.test, known)
                node.body, node.orelse = self._test(node.body, yes)[0], self._test(node.orelse, no)[0]
            case ast.ListComp():
                inside = known - own_names(node)
                for clause in node.generators:
                    clause.iter = self._test(clause.iter, inside)[0]
                    for at, test in enumerate(clause.ifs):
                        clause.ifs[at], inside, _ = self._test(test, inside)
                node.elt = self._test(node.elt, inside)[0]
            case _ if not isinstance(node, ast.Lambda | Comprehension):
                self._children(node, known)
        return node, known, known

    def _children(self, node: ast.AST, known: _Names) -> None:
        for field, value in ast.iter_fields(node):
            if isinstance(value, ast.expr):
                setattr(node, field, self._test(value, known)[0])
            elif isinstance(value, list):
                value[:] = [self._test(one, known)[0] if isinstance(one, ast.expr) else one for one in value]
                for keyword in (one for one in value if isinstance(one, ast.keyword)):
                    self._children(keyword, known)
