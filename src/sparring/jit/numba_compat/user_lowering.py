"""Lowers a user's function so that it fails where Python would, and says where."""

import contextlib
import itertools
import operator
from typing import Any

from numba import types

from sparring.jit import diagnostics, sampling
from sparring.jit.digest import from_library
from sparring.jit.numba_compat.containers import make_room, new_list
from sparring.jit.numba_compat.parts import (
    CPUCallConv,
    CPUContext,
    ListInstance,
    Lower,
    cgutils,
    ir,
)
from sparring.util.user_code import Fault

_REFUSAL = ValueError, "a function that is called there refused its arguments"
_VIEWS = {"reshape", "ravel", "view", "transpose", "asarray", "pop", "get", "present"}


class _FaultCallConv(CPUCallConv):  # type: ignore[misc]
    """Raises each exception as a `Fault` that says where, since a compiled exception has no traceback.

    Numba compiles its own helpers with this too, and shares them, so it acts only on the user's function's builder.
    """

    def set_static_user_exc(self, builder: Any, exc: Any, exc_args: Any = None, **place: Any) -> None:
        if builder is self.context.lowering.builder and exc is not None:
            exc, exc_args = Fault, (*self.context.lowering.site(), exc.__name__, *(exc_args or ()))
        super().set_static_user_exc(builder, exc, exc_args, **place)

    def set_dynamic_user_exc(self, builder: Any, exc: Any, exc_args: Any, nb_types: Any, **place: Any) -> None:
        if builder is self.context.lowering.builder:
            known = (*self.context.lowering.site(), exc.__name__)
            exc, exc_args, nb_types = Fault, (*known, *exc_args), (*[None] * len(known), *nb_types)
        super().set_dynamic_user_exc(builder, exc, exc_args, nb_types, **place)

    def return_status_propagate(self, builder: Any, status: Any) -> None:
        if builder is self.context.lowering.builder and not self.context.lowering.calls_game:
            kind, message = self.context.lowering.refusal
            self.set_static_user_exc(builder, kind, (message,))
            status = status._replace(excinfoptr=builder.load(self._get_excinfo_argument(builder.function)))
        super().return_status_propagate(builder, status)


class _FaultContext(CPUContext):  # type: ignore[misc]
    call_conv = property(_FaultCallConv)


def _changes_list(callee: Any) -> bool:
    return isinstance(callee, types.BoundFunction) and callee.typing_key in ("list.append", "list.pop")


def _is_games(callee: Any) -> bool:
    """Whether a call is to a function or a method of the rules, and not to one of NumPy or of a container."""
    if isinstance(callee, types.BoundFunction):
        return isinstance(callee.this, types.Dummy) and not from_library(type(callee.this))
    return isinstance(callee, types.Dispatcher | types.RecursiveCall)


class UserLowering(Lower):  # type: ignore[misc]
    """Lowers a user's function so that it fails where Python would, and only there."""

    calls_game = False  # Whether the call being compiled leads to code that knows its own place.
    refusal = _REFUSAL  # What to raise if it does not.

    def init(self) -> None:
        super().init()
        self.context.__class__, self.context.lowering = _FaultContext, self  # The context is this function's own copy.
        self.context.error_model = type(self.context.error_model)(self.context.call_conv)

    def site(self) -> tuple[str, int]:
        function = self.func_ir.func_id.func
        return diagnostics.fault_site(vars(function).get("written", function.__code__), self.loc.line)

    def lower_block(self, block: Any) -> None:
        """A bound method counts a reference, atomically. One of a list needs none while the list's variable lives."""
        waiting, self._receivers = dict[str, Any](), dict[str, Any]()
        for statement in block.body:
            value = statement.value if isinstance(statement, ir.Assign) else None
            if getattr(value, "op", None) == "call" and (name := statement.value.func.name) in waiting:
                self._receivers[name] = waiting[name]
            if isinstance(statement, ir.Assign | ir.Del):
                gone = statement.value if isinstance(statement, ir.Del) else statement.target.name
                waiting = {name: one for name, one in waiting.items() if one.value.name != gone}
                if getattr(value, "op", None) == "getattr" and statement.target.is_temp:
                    method, owner = self.typeof(gone), self.typeof(statement.value.value.name)
                    waiting |= {gone: value} if _changes_list(method) and method.this == owner else {}
        super().lower_block(block)

    def lower_call(self, resty: Any, expr: Any) -> Any:
        callee = self.typeof(expr.func.name)
        if _changes_list(callee):
            return self._change_list(resty, expr, callee)
        if getattr(callee, "typing_key", None) == "array.reshape" and callee.this.layout == "C":
            return self._reshape(resty, expr, callee)
        if getattr(callee, "typing_key", None) is bool and any(map(self._may_be_none, expr.args)):
            truth = cgutils.alloca_once_value(self.builder, cgutils.false_bit)
            with self.builder.if_then(self.builder.not_(self._is_none(expr.args[0]))):
                self.builder.store(super().lower_call(types.boolean, expr), truth)
            return self.context.cast(self.builder, self.builder.load(truth), types.boolean, resty)
        self.calls_game = _is_games(callee)
        result = super().lower_call(resty, expr)
        self.calls_game = False
        return result

    def lower_expr(self, resty: Any, expr: Any) -> Any:
        if any(expr is one for one in self._receivers.values()):
            return self.context.get_constant_null(resty)
        subject: Any = self.typeof(expr.value.name) if expr.op in ("getitem", "static_getitem") else None
        subject = getattr(self.typeof(expr.func.name), "this", None) if expr.op == "call" else subject
        self.refusal = getattr(subject, "refusal", _REFUSAL)
        with sampling.marked(self.builder, self.site()) if self._allocates(resty, expr) else contextlib.nullcontext():
            if expr.op == "build_list" and isinstance(resty, types.List) and not expr.items:
                return new_list(self.context, self.builder, resty)
            if expr.op == "static_getitem" and self._may_be_none(expr.value) and not self.fndesc.calltypes.get(expr):
                items = self.context.cast(self.builder, self.loadvar(expr.value.name), subject, subject.type)
                item = self.context.get_function("static_getitem", resty(subject.type, types.literal(expr.index)))
                return item(self.builder, (items, expr.index))
            return self._compare(resty, expr)

    def _may_be_none(self, variable: Any) -> bool:
        return isinstance(self.typeof(variable.name), types.Optional)

    def _allocates(self, result: Any, expr: Any) -> bool:
        owns_memory = isinstance(result, types.Array | types.List | types.DictType | types.StructRef)
        if expr.op == "call":
            callee = self.typeof(expr.func.name)
            definition = self.func_ir.get_definition(expr.func) if not _is_games(callee) else None
            name = getattr(definition, "attr", None) or getattr(getattr(definition, "value", None), "__name__", None)
            return name == "add" or (owns_memory and not _is_games(callee) and name not in _VIEWS)
        if expr.op == "getitem":
            return owns_memory and isinstance(self.typeof(expr.index.name), types.Array | types.List)
        return owns_memory and expr.op in ("build_list", "build_map", "arrayexpr", "binop", "unary")

    def _change_list(self, resty: Any, expr: Any, callee: Any) -> Any:
        """Numba's lists keep shrinking and growing again, and its `pop(0)` leaves a reference that is freed twice."""
        builder, signature = self.builder, self.fndesc.calltypes[expr]
        holder = self._receivers[expr.func.name].value if expr.func.name in self._receivers else expr.func
        items = ListInstance(self.context, builder, signature.recvr, self.loadvar(holder.name))
        given, size = self.fold_call_args(callee, signature, expr.args, expr.vararg, expr.kws), items.size
        if callee.typing_key == "list.append":
            make_room(builder, items, size, sampling.marked(builder, self.site()))
            items.size = builder.add(size, size.type(1))
            items.inititem(size, given[0])
            return self.context.cast(builder, self.context.get_dummy_value(), types.none, resty)
        last = builder.sub(size, size.type(1))
        place = items.fix_index(given[0]) if given else last
        items.guard_index(place, "pop from an empty list, or beyond its end")
        item = items.getitem(place)
        if given:
            items.move(place, builder.add(place, size.type(1)), builder.sub(last, place))
        items.zfill(last, size)
        items.size = last
        return self.context.cast(builder, item, signature.return_type, resty)

    def _reshape(self, resty: Any, expr: Any, callee: Any) -> Any:
        """Numba calls out to C even for a contiguous array, which also hides a constant shape from the optimiser."""
        builder, context, signature = self.builder, self.context, self.fndesc.calltypes[expr]
        kinds, given = signature.args, self.fold_call_args(callee, signature, expr.args, expr.vararg, expr.kws)
        if len(kinds) == 1 and isinstance(kinds[0], types.BaseTuple):
            kinds, given = kinds[0], cgutils.unpack_tuple(builder, given[0])
        shape = [context.cast(builder, one, kind, types.intp) for one, kind in zip(given, kinds, strict=True)]
        old = context.make_array(callee.this)(context, builder, self.loadvar(expr.func.name))
        itemsize = cgutils.intp_t(context.get_abi_sizeof(context.get_data_type(callee.this.dtype)))
        size, *strides = reversed(list(itertools.accumulate(reversed(shape), builder.mul, initial=itemsize)))
        fits = builder.icmp_signed("==", size, builder.mul(old.nitems, itemsize))
        for length in shape:
            fits = builder.and_(fits, builder.icmp_unsigned("<=", length, old.nitems))
        result = cgutils.alloca_once(builder, context.get_value_type(resty))
        with builder.if_else(fits, likely=True) as (plain, otherwise):
            with plain:
                new = context.make_array(signature.return_type)(context, builder)
                context.populate_array(
                    new, data=old.data, shape=shape, strides=strides, itemsize=itemsize, meminfo=old.meminfo
                )
                context.nrt.incref(builder, signature.return_type, new._getvalue())
                builder.store(context.cast(builder, new._getvalue(), signature.return_type, resty), result)
            with otherwise:
                builder.store(super().lower_call(resty, expr), result)
        return builder.load(result)

    def _compare(self, resty: Any, expr: Any) -> Any:
        """Numba raises where a value that may be None is compared or negated, and Python does not."""
        compares = expr.op == "binop" and expr.fn in (operator.eq, operator.ne, operator.contains)
        compares = compares and not hasattr(self.typeof(expr.lhs.name), "takes_none")
        negates = expr.op == "unary" and expr.fn is operator.not_
        operands = [expr.lhs, expr.rhs] if compares else [expr.value] * 2 if negates else []
        if resty != types.boolean or not any(map(self._may_be_none, operands)):
            return super().lower_expr(resty, expr)
        builder, absent = self.builder, [self._is_none(one) for one in operands]
        both = builder.and_(*absent)
        result = cgutils.alloca_once_value(builder, builder.not_(both) if expr.fn is operator.ne else both)
        with builder.if_then(builder.not_(builder.or_(*absent))):
            builder.store(super().lower_expr(resty, expr), result)
        return builder.load(result)

    def _is_none(self, variable: Any) -> Any:
        kind = self.typeof(variable.name)
        if not isinstance(kind, types.Optional):
            return cgutils.true_bit if kind == types.none else cgutils.false_bit
        valid = self.context.make_helper(self.builder, kind, self.loadvar(variable.name)).valid
        return self.builder.not_(cgutils.as_bool_bit(self.builder, valid))
