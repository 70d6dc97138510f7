"""Every use of Numba's private parts, each with its reason. `tests/jit/test_numba_compat.py` has a test for each."""

import contextlib
import functools
import itertools
import logging
import operator
from collections.abc import Callable, Sequence
from typing import Any, TypeVar, cast

import llvmlite.binding as llvm
import numba
from numba import njit, types
from numba.core.errors import ForceLiteralArg, TypingError
from numba.extending import (
    infer_getattr,
    lower_builtin,
    lower_getattr_generic,
    models,
    overload,
    overload_method,
    register_model,
)

from sparring.jit import diagnostics, sampling
from sparring.jit.constant import is_ours
from sparring.jit.digest import from_library
from sparring.util.errors import SparringError
from sparring.util.user_code import Fault, Place

F = TypeVar("F", bound=Callable[..., Any])
_REFUSAL = ValueError, "a function that is called there refused its arguments"
_LIST_ROOM = 32
_VIEWS = {"reshape", "ravel", "view", "transpose", "asarray", "pop", "get", "present"}
_REMEDY = 'Run `pip install "numba==0.68.*"`, or upgrade Sparring.'


def incompatible(reason: object) -> SparringError:
    """The error for a Numba whose private parts are not as this module expects."""
    return SparringError(f"Sparring cannot work with Numba {numba.__version__}: {reason}. {_REMEDY}")


def _missing(owner: type, *names: str) -> list[str]:
    return [f"{owner.__name__}.{name}" for name in names if not hasattr(owner, name)]


try:
    from numba.core import cgutils, ir
    from numba.core.callconv import CPUCallConv
    from numba.core.codegen import JITCodeLibrary
    from numba.core.compiler import Compiler
    from numba.core.compiler_machinery import register_pass
    from numba.core.cpu import CPUContext, CPUTargetOptions
    from numba.core.errors import WarningsFixer  # type: ignore[attr-defined]
    from numba.core.imputils import RefType, iternext_impl
    from numba.core.lowering import Lower
    from numba.core.registry import CPUDispatcher
    from numba.core.typed_passes import NativeLowering, NopythonTypeInference
    from numba.core.typeinfer import TypeInferer
    from numba.core.typing.templates import AbstractTemplate, AttributeTemplate
    from numba.cpython.listobj import ListInstance
except ImportError as error:
    raise incompatible(error) from error

# An override of a method that has gone would never be called, and nothing else would tell.
if _needed := [
    *_missing(CPUCallConv, "set_static_user_exc", "set_dynamic_user_exc", "return_status_propagate"),
    *_missing(CPUContext, "call_conv", "populate_array"),
    *_missing(Lower, "init", "lower_block", "lower_call", "lower_expr"),
    *_missing(NativeLowering, "lowering_class"),
    *_missing(Compiler, "compile_extra"),
    *_missing(TypeInferer, "seed_argument", "constrain_statement", "propagate"),
    *_missing(ListInstance, "allocate", "resize", "move", "zfill", "inititem"),
]:
    raise incompatible(f"it has no {_needed[0]}")
if _no_speedups := [
    *_missing(JITCodeLibrary, "_optimize_final_module", "_finalize_final_module", "_get_module_for_linking"),
    *_missing(CPUDispatcher, "get_call_template"),
    *_missing(CPUTargetOptions, "_nrt"),
]:
    _warning = f"Numba {numba.__version__} has no {_no_speedups[0]}, so Sparring is slower. {_REMEDY}"
    logging.getLogger("sparring").warning(_warning)

# The option of `njit` that turns reference counting off. With counting, the draughts engine takes four times as long.
NO_REFERENCE_COUNTS = {} if _no_speedups else {"_nrt": False}


@functools.cache  # Keeps the dispatcher, which owns the code, alive.
def entry_point(dispatcher: Any, signature: tuple[Any, ...]) -> Any:
    """Compile, and give the function that skips Numba's dispatch on types, which costs more than a shallow search."""
    return dispatcher.compile(signature)


def declared_signatures(dispatcher: Any) -> list[Any]:
    """The signatures that a user gave to `njit`. They convert arguments, so a copy of the function needs them too."""
    return [] if dispatcher._can_compile else dispatcher.nopython_signatures


def ignore_literals(dispatcher: Any) -> None:
    """Compile once for all constant arguments, and not once for each. Inlining makes them constants again anyway."""

    def call_template(args: Any, keywords: Any) -> Any:
        literal = types.IntegerLiteral | types.BooleanLiteral
        plain = [types.unliteral(arg) if isinstance(arg, literal) else arg for arg in args]
        return CPUDispatcher.get_call_template(dispatcher, plain, keywords)

    if not _no_speedups:
        dispatcher.get_call_template = call_template


def array_data(context: Any, builder: Any, kind: Any, array: Any) -> Any:
    """In an intrinsic, the pointer to an array's first element."""
    return context.make_array(kind)(context, builder, array).data


def borrowed_array(context: Any, builder: Any, kind: Any, array: Any, length: Any = None) -> Any:
    """In an intrinsic, a view that has no owner to count references to. With a `length`, it is flat and contiguous."""
    view = context.make_array(kind)(context, builder, array)
    view.meminfo = view.meminfo.type(None)
    if length is not None:
        view.nitems, view.itemsize = length, length.type(kind.dtype.bitwidth // 8)
        view.shape, view.strides = cgutils.pack_array(builder, [length]), cgutils.pack_array(builder, [view.itemsize])
    return view._getvalue()


def register_members(kind: type[Any]) -> None:
    """Give a Numba type members of any name. The extension API needs each name in advance, and rules choose theirs.

    The type's `method(name)` gives a dispatcher or None, and then `attribute(name)` gives a type and a constant value.
    """

    @infer_getattr
    class Members(AttributeTemplate):  # type: ignore[misc]
        key = kind

        def generic_resolve(self, owner: Any, name: str) -> Any:
            if (dispatcher := owner.method(name)) is None:
                return owner.attribute(name)[0]
            method = types.Dispatcher(dispatcher)

            class Call(AbstractTemplate):  # type: ignore[misc]
                key = (kind, name)

                def generic(self, args: Any, keywords: Any) -> Any:
                    signature = method.get_call_type(self.context, (owner, *map(types.unliteral, args)), keywords)
                    return signature.as_method()

            lower_calls_to(name)
            return types.BoundFunction(Call, owner)

    @functools.cache
    def lower_calls_to(name: str) -> None:
        def call(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            return context.get_function(types.Dispatcher(signature.args[0].method(name)), signature)(builder, args)

        lower_builtin((kind, name), kind, types.VarArg(types.Any))(call)

    lower_getattr_generic(kind)(
        lambda context, builder, owner, _, name: context.get_constant_generic(builder, *owner.attribute(name))
    )


def call(context: Any, builder: Any, dispatcher: Any, kinds: Sequence[Any], values: Sequence[Any]) -> Any:
    """In an intrinsic, call a compiled function."""
    callee = types.Dispatcher(dispatcher)
    return context.get_function(callee, callee.get_call_type(context.typing_context, tuple(kinds), {}))(builder, values)


def new_list(context: Any, builder: Any, kind: Any) -> Any:
    """In an intrinsic, an empty list. It has room from the start, where Numba's would be moved as it grows."""
    return ListInstance.allocate(context, builder, kind, _LIST_ROOM).value


def append_if(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    """In an intrinsic of a list of numbers, its length, a number and a truth value. It gives the new length."""
    items, (size, item, wanted) = ListInstance(context, builder, signature.args[0], args[0]), args[1:]
    _make_room(builder, items, size)
    items.inititem(size, item)
    items.size = longer = builder.add(size, builder.zext(wanted, size.type))
    return longer


def _make_room(builder: Any, items: Any, size: Any, growing: Any = None) -> None:
    """For one more item in a list of this size."""
    full = builder.icmp_signed(">=", size, items._payload.allocated)
    with builder.if_then(full, likely=False), growing or contextlib.nullcontext():
        items.resize(builder.add(builder.add(size, size), size.type(_LIST_ROOM)))


def register_refining(kind: type[Any], name: str, refined: Callable[..., Any], choose: Callable[[Any], Any]) -> None:
    """A method of one argument that settles the type of an empty container, which the extension API cannot.

    `refined(container, argument)` gives that type, and `choose(argument)` the compiled function to call.
    """

    class Call(AbstractTemplate):  # type: ignore[misc]
        key = (kind, name)

        def generic(self, args: Any, keywords: Any) -> Any:
            owner = refined(self.this, *args) if len(args) == 1 and not keywords else None
            return None if owner is None else types.none(types.unliteral(args[0])).replace(recvr=owner)

    class Method(AttributeTemplate):  # type: ignore[misc]
        key = kind

        def generic_resolve(self, owner: Any, asked: str) -> Any:
            return types.BoundFunction(Call, owner) if asked == name else None

    infer_getattr(Method)
    lower_builtin((kind, name), kind, types.Any)(
        lambda context, builder, signature, args: call(
            context, builder, choose(signature.args[1]), signature.args, args
        )
    )


class Cursor(types.SimpleIteratorType):  # type: ignore[misc]
    """The iterator of a container that `register_iteration` knows."""

    def __init__(self, container: Any) -> None:
        self.container = container
        super().__init__(f"iterator of {container}", container.dtype)


@register_model(Cursor)
class _CursorModel(models.StructModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, [("container", kind.container), ("place", types.EphemeralPointer(types.int64))])


_iterations: dict[type[Any], tuple[Any, Any]] = {}


def register_iteration(kind: type[Any], next_place: Any, item_at: Any) -> None:
    """Let loops run over a type, for which the extension API has nothing.

    Both functions take the container and a place. `next_place` gives the first from there that has an item, or -1.
    """
    _iterations[kind] = next_place, item_at

    @lower_builtin("getiter", kind)  # type: ignore[untyped-decorator]
    def begin(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        cursor = context.make_helper(builder, signature.return_type)
        cursor.container, cursor.place = args[0], cgutils.alloca_once_value(builder, cgutils.intp_t(0))
        context.nrt.incref(builder, signature.args[0], args[0])
        return cursor._getvalue()


@lower_builtin("iternext", Cursor)  # type: ignore[untyped-decorator]
@iternext_impl(RefType.NEW)  # type: ignore[untyped-decorator]
def _advance(context: Any, builder: Any, signature: Any, args: Any, result: Any) -> None:
    cursor, kinds = context.make_helper(builder, *signature.args, *args), [signature.args[0].container, types.int64]
    next_place, item_at = _iterations[type(kinds[0])]
    place = call(context, builder, next_place, kinds, [cursor.container, builder.load(cursor.place)])
    result.set_valid(found := builder.icmp_signed(">=", place, place.type(0)))
    with builder.if_then(found):
        result.yield_(call(context, builder, item_at, kinds, [cursor.container, place]))
        builder.store(builder.add(place, place.type(1)), cursor.place)


class _LinkOnlyLibrary(JITCodeLibrary):  # type: ignore[misc]
    """A helper's code, left for its callers to link. Numba would optimise it and make machine code that never runs."""

    def _optimize_final_module(self) -> None:
        """The kernel is optimised as a whole."""

    def _finalize_final_module(self) -> None:
        """Hand the code generator only the environment globals, which Numba sets once a function is compiled."""
        self._finalized = True
        names = [one.name for one in self._get_module_for_linking().global_variables]
        needed = (f'@"{name}" = common global ptr null\n' for name in names if name.startswith("_ZN08NumbaEnv"))
        self._final_module = llvm.parse_assembly("".join(needed))
        super()._finalize_final_module()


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


class _UserLowering(Lower):  # type: ignore[misc]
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
            _make_room(builder, items, size, sampling.marked(builder, self.site()))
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


@register_pass(mutates_CFG=True, analysis_only=False)
class _UserLoweringPass(NativeLowering):  # type: ignore[misc]
    _name = "sparring_user_lowering"
    lowering_class = _UserLowering


@register_pass(mutates_CFG=True, analysis_only=False)
class _UserTyping(NopythonTypeInference):  # type: ignore[misc]
    """Numba's type inference meets all of a function's faults, and raises only the first."""

    _name = "sparring_user_typing"

    def run_pass(self, state: Any) -> Any:
        try:
            changed = super().run_pass(state)
        except TypingError as first:
            place = Place(state.func_id.filename, state.func_id.firstlineno)
            raise TypingError(diagnostics.report(_typing_errors(state) or [first], place)) from None
        result = state.return_type
        if isinstance(result, types.Generator) and any(map(_is_container, (*result.arg_types, *result.state_types))):
            raise TypingError(
                "a function that yields holds a list, a set or a dictionary, which Numba would never free"
            )
        return changed


def _is_container(kind: Any) -> bool:
    return isinstance(getattr(kind, "container", kind), types.List | types.StructRef | types.DictType)


def _typing_errors(state: Any) -> list[Any]:
    errors, fixer = [], WarningsFixer(numba.NumbaWarning)
    inferer = TypeInferer(state.typingctx, state.func_ir, fixer)
    with state.typingctx.callstack.register(state.targetctx.target, inferer, state.func_id, state.args), fixer:
        for index, (name, kind) in enumerate(zip(state.func_ir.arg_names, state.args, strict=True)):
            inferer.seed_argument(name, index, kind)
        for statement in (one for block in state.func_ir.blocks.values() for one in block.body):
            try:
                inferer.constrain_statement(statement)
            except TypingError as error:
                errors.append(error)
        errors += inferer.propagate(raise_errors=False) or []
    # Calling what has no type is no further fault.
    return [error for error in errors if "Undecided type" not in str(error)]


class HelperCompiler(Compiler):  # type: ignore[misc]
    """Numba's pipeline for the functions that kernels call, with the library, the typing and the lowering above."""

    def compile_extra(self, function: Any) -> Any:
        """A user's function may bring `variants` to try next. If none compiles, its error lists all its faults."""
        state = self.state
        given = state.typingctx, state.targetctx, None, state.args, state.return_type, state.flags, state.locals
        try:
            return super().compile_extra(function)
        except Exception as error:  # Numba raises many kinds for code that it does not support.
            if is_ours(function) or isinstance(error, ForceLiteralArg):
                raise
            for variant in vars(function).get("variants", tuple)():
                with contextlib.suppress(TypingError):
                    return HelperCompiler(*given).compile_extra(variant)
            place = Place(function.__code__.co_filename, function.__code__.co_firstlineno)
            raise TypingError(diagnostics.report([error], place)) from None

    def define_pipelines(self) -> Any:
        state, (pipeline,) = self.state, super().define_pipelines()
        if state.flags.no_cpython_wrapper and not _no_speedups:
            state.library = _LinkOnlyLibrary(state.targetctx.codegen(), state.func_id.func_qualname)
        if not state.func_id.modname.startswith("sparring."):
            ours = {NopythonTypeInference: _UserTyping, NativeLowering: _UserLoweringPass}
            pipeline.passes[:] = [(ours.get(one, one), purpose) for one, purpose in pipeline.passes]
            pipeline.finalize()
        return [pipeline]


HELPER_OPTIONS = {"pipeline_class": HelperCompiler, "no_cpython_wrapper": True, "no_cfunc_wrapper": True}


def inner(function: F) -> F:
    """A function that only compiled code calls."""
    dispatcher = njit(function, **HELPER_OPTIONS)
    ignore_literals(dispatcher)
    return cast(F, dispatcher)


def implements(function: object, **options: bool) -> Callable[[F], F]:
    """Numba's `overload`, through the pipeline above."""
    return cast(Callable[[F], F], overload(function, jit_options=HELPER_OPTIONS, strict=False, **options))


def implements_method(kind: type[Any], name: str) -> Callable[[F], F]:
    """Numba's `overload_method`, through the pipeline above."""
    return cast(Callable[[F], F], overload_method(kind, name, jit_options=HELPER_OPTIONS, strict=False))
