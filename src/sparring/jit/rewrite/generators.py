"""A generator expression and the call that consumes it become a function with plain loops, which is inlined."""

import ast
import copy
import functools
import itertools

from sparring.jit import overloads, sets
from sparring.jit.rewrite.syntax import (
    PREFIX,
    Comprehension,
    Draft,
    bound_in,
    expression,
    free_names,
    own_names,
    parents,
    replace,
    statements,
)

# What comes before the loops, in the innermost, and after them.
_Loop = tuple[str, str, str]
_ANY = "", "if ITEM: return True", "return False"
_ALL = "", "if not ITEM: return False", "return True"
_SUM = "$total = $given", "$total = $total + ITEM", "return $total"
_SET = "$items = NEW_SET()", "$items.add(ITEM)", "return $items"
_FILTER = (
    "$items, $length = EMPTY_LIST(0), 0",
    "$item, $wanted = ITEM; $length = APPEND_IF($items, $length, $item, bool($wanted))",
    "return $items",
)
_FOLD = "$total = $given", "$total = KEY($total, ITEM)", "return $total"
_FOLD_FROM_FIRST = "$total = None", "$total = ITEM if $total is None else KEY($total, ITEM)", "return PRESENT($total)"
_BEST = """\
$item = ITEM
$rank = {rank}
if $top is None or $rank {beats} $top:
    $best, $top = $item, $rank"""
_FUNCTIONS = {
    "PRESENT": overloads.present,
    "NEW_SET": sets.new_set,
    "EMPTY_LIST": overloads.empty_list,
    "APPEND_IF": overloads.append_if,
}
_LISTING = (list, sorted, sets.set_of)
_LISTING_METHODS = ("extend", "update", "union", "intersection", "difference", "issubset", "issuperset", "isdisjoint")


def rewrite(draft: Draft) -> None:
    _inline_named(draft)
    _Generators(draft).visit(draft.tree)
    _Filters(draft).visit(draft.tree)


def _inline_named(draft: Draft) -> None:
    """Move a generator that has a name to its only use, if that is in the next statement and runs at most once."""
    nodes = parents(draft.tree)
    blocks = (getattr(node, field, None) for node in (draft.tree, *nodes) for field in ("body", "orelse"))
    for first, second in (pair for block in blocks if isinstance(block, list) for pair in itertools.pairwise(block)):
        match first:
            case ast.Assign(targets=[ast.Name(id=name) as target], value=ast.GeneratorExp() as generator):
                uses = [one for one in nodes if isinstance(one, ast.Name) and one.id == name and one is not target]
                outer: ast.AST | None = uses[0] if len(uses) == 1 else None
                while isinstance(outer, ast.expr) and not isinstance(outer, ast.Lambda | Comprehension):
                    outer = nodes[outer]
                if outer is second and isinstance(second, ast.Return | ast.Assign | ast.AugAssign | ast.If | ast.Expr):
                    replace(nodes[uses[0]], uses[0], generator)
                    replace(nodes[first], first, ast.copy_location(ast.Pass(), first))


class _Lifting(ast.NodeTransformer):
    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        self._scopes: list[ast.AST] = []

    def generic_visit(self, node: ast.AST) -> ast.AST:
        opens = isinstance(node, ast.FunctionDef | ast.Lambda | Comprehension)
        self._scopes += [node] * opens
        super().generic_visit(node)
        del self._scopes[len(self._scopes) - opens :]
        return node

    def _lift(
        self,
        source: ast.GeneratorExp | ast.ListComp | ast.SetComp,
        loop: _Loop,
        *given: ast.expr,
        key: ast.expr | None = None,
    ) -> ast.expr | None:
        """A call of a new function that runs the loop. It takes the local variables that it reads, and then `given`."""
        draft = self._draft
        closures, outer = self._closures(free_names(source) | (free_names(key) if key else set()))
        nodes = [one for part in (source, *closures) for one in ast.walk(part)]
        seen_from_outside = {name for part in (*closures, *filter(None, [key])) for name in free_names(part)}
        if seen_from_outside & own_names(source) or any(isinstance(one, ast.NamedExpr | ast.Nonlocal) for one in nodes):
            return None
        holes = {"ITEM": source.elt, "KEY": key or source.elt}
        holes |= {hole: draft.name_for(one, source) for hole, one in _FUNCTIONS.items() if hole in "".join(loop)}
        before, body, after = (
            statements(text, at, **holes) for text, at in zip(loop, (source, source.elt, source), strict=True)
        )
        name = f"{PREFIX}loop{len(draft.parts)}"
        (part,) = statements(f"def {name}({', '.join([*outer, *['$given'] * len(given)])}): pass", source)
        assert isinstance(part, ast.FunctionDef)
        part.body = [*copy.deepcopy(closures), *before, *_loops(source, body), *after]
        draft.parts.append(part)
        arguments = [*(ast.copy_location(ast.Name(one, ast.Load()), source) for one in outer), *given]
        return ast.copy_location(ast.Call(ast.copy_location(ast.Name(name, ast.Load()), source), arguments, []), source)

    def _closures(self, names: set[str]) -> tuple[list[ast.stmt], list[str]]:
        """The local functions among `names`, which Numba cannot pass as arguments, and the variables that all need."""
        visible = {name for scope in self._scopes for name in own_names(scope)}
        defined: dict[str, ast.stmt] = {}
        for node in (one for part in self._draft.tree.body for one in ast.walk(part)):
            named = isinstance(node, ast.Assign) and isinstance(node.value, ast.Lambda)
            if isinstance(node, ast.stmt) and (named or isinstance(node, ast.FunctionDef)):
                defined |= {name: node for name in [next(bound_in(node))] if self._draft.bindings[name] == 1}
        needed = sorted(names & visible)
        for name in needed:
            needed += sorted(free_names(defined[name]) & visible - set(needed)) if name in defined else []
        closures = sorted((defined[name] for name in needed if name in defined), key=lambda one: one.lineno)
        return closures, [name for name in needed if name not in defined]


class _Generators(_Lifting):
    def generic_visit(self, node: ast.AST) -> ast.AST:
        """A comprehension takes all that a generator has, so a list serves as well."""
        for clause in node.generators if isinstance(node, ast.ListComp | ast.SetComp | ast.DictComp) else ():
            if isinstance(clause.iter, ast.GeneratorExp):
                clause.iter = _listed(clause.iter)
        return super().generic_visit(node)

    def visit_SetComp(self, node: ast.SetComp) -> ast.expr:
        self.generic_visit(node)
        return self._lift(node, _SET) or node

    def visit_Return(self, node: ast.Return) -> ast.AST | list[ast.stmt]:
        """A function whose only result is a generator expression can yield the items itself."""
        self.generic_visit(node)
        tree = self._draft.tree
        only = [one for one in ast.walk(tree) if isinstance(one, ast.Return)] == [node] and tree.body[-1] is node
        if only and isinstance(node.value, ast.GeneratorExp):
            return _loops(node.value, statements("yield ITEM", node.value.elt, ITEM=node.value.elt))
        return node

    def visit_Expr(self, node: ast.Expr) -> ast.AST | list[ast.stmt]:
        self.generic_visit(node)
        if isinstance(node.value, ast.YieldFrom):
            return statements("for $item in ITEMS: yield $item", node, ITEMS=node.value.value)
        return node

    def visit_Assign(self, node: ast.Assign) -> ast.AST:
        if isinstance(node.value, ast.GeneratorExp) and all(isinstance(one, ast.Tuple) for one in node.targets):
            node.value = _listed(node.value)
        return self.generic_visit(node)

    def visit_Call(self, node: ast.Call) -> ast.expr:
        self.generic_visit(node)
        if not node.args or isinstance(node.args[0], ast.Starred):
            return node
        if lifted := self._consumed(node):
            return lifted
        lists = isinstance(node.func, ast.Attribute) and node.func.attr in _LISTING_METHODS
        if isinstance(node.args[0], ast.GeneratorExp) and (lists or self._draft.calls(node, *_LISTING)):
            node.args[0] = _listed(node.args[0])
            return node.args[0] if self._draft.calls(node, list) else node
        return node

    def _consumed(self, call: ast.Call) -> ast.expr | None:
        function, (source, *others) = self._draft.meaning(call.func), call.args
        keywords = {one.arg: one.value for one in call.keywords}
        if (function is min or function is max) and not others and keywords.keys() <= {"key", "default"}:
            return self._best(call, source, "<" if function is min else ">", keywords)
        if function is functools.reduce and len(others) in (1, 2) and not keywords:
            loop = _FOLD if len(others) == 2 else _FOLD_FROM_FIRST
            return self._lift(_generator(others[0]), loop, *others[1:], key=source)
        if function is next and isinstance(source, ast.GeneratorExp):
            loop = "", "return ITEM", "return $given" if others else "raise StopIteration"
            return self._lift(source, loop, *others)
        if not isinstance(source, ast.GeneratorExp | ast.ListComp):
            return None
        zero = ast.copy_location(ast.Constant(0), call)
        if function is sum:
            return self._lift(source, _SUM, next(iter([*others, *keywords.values()]), zero))
        if function is sets.set_of:
            return self._lift(source, _SET)
        if function is len:
            return self._lift(source, ("$total = 0", "ITEM; $total += 1", "return $total"))
        # A list is made whole, so every call in it must run.
        lazy = isinstance(source, ast.GeneratorExp) or not any(isinstance(one, ast.Call) for one in ast.walk(source))
        if lazy and (function is any or function is all):
            return self._lift(source, _ANY if function is any else _ALL)
        return None

    def _best(
        self, call: ast.Call, source: ast.expr, beats: str, keywords: dict[str | None, ast.expr]
    ) -> ast.expr | None:
        if not (keywords or isinstance(source, ast.GeneratorExp | ast.ListComp)):
            return None
        given = [keywords["default"]] if "default" in keywords else []
        empty = "return $given" if given else f"raise ValueError('{'min' if beats == '<' else 'max'}() got no items')"
        step = _BEST.format(rank="KEY($item)" if "key" in keywords else "$item", beats=beats)
        loop = "$best = $top = None", step, f"if $top is None: {empty}\nreturn PRESENT($best)"
        return self._lift(_generator(source), loop, *given, key=keywords.get("key"))


class _Filters(_Lifting):
    """`[cell for cell in range(9) if state[cell] == 0]` without a branch, which would often be mispredicted."""

    def visit_ListComp(self, node: ast.ListComp) -> ast.expr:
        self.generic_visit(node)
        match node:
            case ast.ListComp(
                ast.Name(name),
                [ast.comprehension(ast.Name() as target, items, [ast.Compare(ops=[ast.Eq() | ast.NotEq()]) as test])],
            ) if name == target.id and self._draft.calls(items, range):
                pairs = ast.ListComp(
                    expression("ITEM, TEST", node, ITEM=node.elt, TEST=test), [ast.comprehension(target, items, [], 0)]
                )
                return self._lift(ast.copy_location(pairs, node), _FILTER) or node
        return node


def _loops(source: Comprehension, body: list[ast.stmt]) -> list[ast.stmt]:
    for clause in reversed(source.generators):
        for test in reversed(clause.ifs):
            body = [ast.copy_location(ast.If(test, body, []), test)]
        body = [ast.copy_location(ast.For(clause.target, clause.iter, body, []), clause.iter)]
    return body


def _generator(items: ast.expr) -> ast.GeneratorExp | ast.ListComp:
    if isinstance(items, ast.GeneratorExp | ast.ListComp):
        return items
    return _generator(expression("($one for $one in ITEMS)", items, ITEMS=items))


def _listed(generator: ast.GeneratorExp) -> ast.ListComp:
    return ast.copy_location(ast.ListComp(generator.elt, generator.generators), generator)
