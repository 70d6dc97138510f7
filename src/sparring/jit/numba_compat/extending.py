"""Dispatchers, arrays and members, where the extension API falls short."""

import functools
from collections.abc import Sequence
from typing import Any

from numba import types
from numba.extending import (
    infer_getattr,
    lower_builtin,
    lower_getattr_generic,
)

from sparring.jit.numba_compat.parts import (
    NO_SPEEDUPS,
    AbstractTemplate,
    AttributeTemplate,
    CPUDispatcher,
    cgutils,
)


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

    if not NO_SPEEDUPS:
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
