"""Lists that grow in place, and the typing and iteration of our own containers."""

import contextlib
from collections.abc import Callable
from typing import Any

from numba import types
from numba.extending import (
    infer_getattr,
    lower_builtin,
    models,
    register_model,
)

from sparring.jit.numba_compat.extending import call
from sparring.jit.numba_compat.parts import (
    AbstractTemplate,
    AttributeTemplate,
    ListInstance,
    RefType,
    cgutils,
    iternext_impl,
)

_LIST_ROOM = 32


def new_list(context: Any, builder: Any, kind: Any) -> Any:
    """In an intrinsic, an empty list. It has room from the start, where Numba's would be moved as it grows."""
    return ListInstance.allocate(context, builder, kind, _LIST_ROOM).value


def append_if(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    """In an intrinsic of a list of numbers, its length, a number and a truth value. It gives the new length."""
    items, (size, item, wanted) = ListInstance(context, builder, signature.args[0], args[0]), args[1:]
    make_room(builder, items, size)
    items.inititem(size, item)
    items.size = longer = builder.add(size, builder.zext(wanted, size.type))
    return longer


def make_room(builder: Any, items: Any, size: Any, growing: Any = None) -> None:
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
