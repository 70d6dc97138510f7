"""Compiles a plain function for particular constants, such as a game's rules, and caches the result on disk."""

import contextlib
import logging
import re
import threading
from collections.abc import Callable
from concurrent.futures import Future
from pathlib import Path
from types import FunctionType
from typing import Any, Generic, TypeVar, cast

from numba import njit, typeof
from numba.core.caching import FunctionCache
from numba.core.errors import NumbaError

from sparring.core import lowering, stopping
from sparring.core.constant import Constant
from sparring.core.digest import digest
from sparring.core.errors import SparringError

R = TypeVar("R")
_kernels: dict[object, "Kernel[Any]"] = {}
_LOWERING = Path(lowering.__file__).read_bytes()
_log = logging.getLogger("sparring")


class Kernel(Generic[R]):
    """A function compiled with its leading arguments fixed. It runs with the GIL released.

    Compiled code ignores Ctrl-C and the clock, so a kernel does a bounded amount of work and returns.
    """

    def __init__(self, function: FunctionType, constants: tuple[Constant, ...], purpose: str, allocates: bool) -> None:
        copy = lowering.with_compiled_helpers(function)
        # A name of its own gives each kernel and game a cache entry of its own.
        copy.__qualname__ = f"{function.__name__}_{digest(function, constants, allocates, _LOWERING)}"
        self._constants = constants
        self._dispatcher = njit(copy, nogil=True, error_model="numpy", no_cfunc_wrapper=True, _nrt=allocates)
        self._run: Callable[..., R] | None = None
        self._dispatcher._cache = _ForgivingCache(copy, purpose)

    def prepare(self, *args: object) -> None:
        """Compile for arguments like these, or load from the cache. Later calls must pass the same types."""
        if self._run is None:
            signature = tuple(typeof(arg) for arg in (*self._constants, *args))
            # Calling the entry point skips Numba's dispatch, which costs more than a shallow search.
            self._run = _interruptibly(lambda: self._dispatcher.compile(signature))

    def __call__(self, *args: object) -> R:
        self.prepare(*args)
        assert self._run is not None
        return self._run(*self._constants, *args)


def compiled(function: Callable[..., R], *constants: Constant, purpose: str, allocates: bool = True) -> Kernel[R]:
    """`function` compiled for `constants`, which must settle the types of all its other arguments.

    `purpose` completes the message "Compiling ...". With `allocates=False` the kernel may create no arrays,
    and runs without reference counting.
    """
    key = (function, constants)
    if key not in _kernels:
        _kernels[key] = Kernel(cast(FunctionType, function), constants, purpose, allocates)
    return _kernels[key]


class _ForgivingCache:
    """Numba's cache, except that a damaged or unwritable one means compiling again."""

    def __init__(self, function: FunctionType, purpose: str) -> None:
        self._purpose = purpose
        self._cache: Any = None
        with contextlib.suppress(RuntimeError, OSError):
            self._cache = FunctionCache(function)

    def load_overload(self, signature: Any, context: Any) -> Any:
        found = None
        if self._cache:
            try:
                found = self._cache.load_overload(signature, context)
            except Exception:  # Unpickling a damaged file can raise anything.
                with contextlib.suppress(OSError):
                    self._cache.flush()
        if found is None:
            _log.warning("Compiling %s. This takes a few seconds, the first time only.", self._purpose)
        return found

    def save_overload(self, signature: Any, result: Any) -> None:
        if self._cache:
            with contextlib.suppress(Exception):
                self._cache.save_overload(signature, result)


def _interruptibly(build: Callable[[], R]) -> R:
    """Compile on a thread of its own, because LLVM does not notice Ctrl-C."""
    result: Future[R] = Future()

    def work() -> None:
        try:
            result.set_result(build())
        except BaseException as error:
            result.set_exception(error)

    worker = threading.Thread(target=work, daemon=True)
    worker.start()
    while worker.is_alive():
        stopping.check()
        worker.join(stopping.POLL_SECONDS)
    try:
        return result.result()
    except NumbaError as error:
        raise SparringError(_explain(error)) from error


def _explain(error: NumbaError) -> str:
    """The innermost place and the cause, out of Numba's long report."""
    report = re.sub(r"\x1b\[[0-9;]*m", "", str(error))
    lines = [line.strip() for line in report.splitlines()]
    cause = next((line for line in lines if line and not line.startswith(("Failed in", "- Res"))), "no cause given")
    place = re.search(r'File "(.+?)", line (\d+)', report)
    where = f"{place[1]}, line {place[2]}" if place else "The rules"
    return f"{where} cannot be compiled: {cause.rstrip('.:')}. Use only numbers, tuples and NumPy arrays there."
