"""Calls a function of the user's, and names its line if it fails or gives the wrong thing."""

import functools
import inspect
from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from sparring.util.errors import AgentError
from sparring.util.user_code import Place, blame, cause

R = TypeVar("R")


def name_of(function: Any) -> str:
    function = function.func if isinstance(function, functools.partial) else function
    return str(getattr(function, "__name__", type(function).__name__))


def defined_at(function: Any) -> Place | None:
    """The first line of a function, a method, or an object that can be called, such as a PyTorch module."""
    function = function.func if isinstance(function, functools.partial) else function
    for candidate in (function, getattr(function, "forward", None), type(function).__call__):
        if candidate is not None and (code := getattr(inspect.unwrap(candidate), "__code__", None)):
            return Place(code.co_filename, code.co_firstlineno)
    return None


def wrong(function: Any, problem: str) -> AgentError:
    """`problem` goes on from the function's name, and ends with the remedy."""
    place = defined_at(function)
    return AgentError(f"{name_of(function)}(){f' in {place},' if place else ''} {problem}")


def call(function: Callable[..., R], *args: object, **options: object) -> R:
    try:
        return function(*args, **options)
    except (Exception, SystemExit) as error:
        if isinstance(error, AgentError):
            raise
        place = _line_in(function, error) or blame(error) or defined_at(function)
        raise AgentError(f"{name_of(function)}() raised {cause(error)} ({place}). Mend that line.") from error


def _line_in(function: Any, error: BaseException) -> Place | None:
    """The last line in the function's own file, since the error may come from deep in a library."""
    home, found, step = defined_at(function), None, error.__traceback__
    while home and step:
        if step.tb_frame.f_code.co_filename == home.file:
            found = Place(home.file, step.tb_lineno)
        step = step.tb_next
    return found


def numbers(function: Any, what: str, given: Any) -> NDArray[Any]:
    """An array, a list or a PyTorch tensor that the function returned, as an array without NaN."""
    try:
        if hasattr(given, "detach"):
            given = given.detach().cpu()
            given = given.float() if given.is_floating_point() and given.itemsize < 4 else given
        array = np.asarray(given)
    except (ValueError, TypeError, RuntimeError) as error:
        raise wrong(function, f"returned {what} that make no array: {cause(error)}. Return a NumPy array.") from error
    if array.dtype.kind not in "biuf":
        raise wrong(function, f"returned {type(given).__name__} as its {what}. Return numbers.")
    if np.isnan(array).any():
        raise wrong(function, f"returned NaN in its {what}. Look for a division by zero, or too high a learning rate.")
    return array
