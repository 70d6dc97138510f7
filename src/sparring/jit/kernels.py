"""Compiles a plain function for particular constants, such as a game's rules, and caches the result on disk."""

import contextlib
import contextvars
import functools
import gc
import logging
import re
import threading
import time
import warnings
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from pathlib import Path
from types import FunctionType
from typing import Any, Generic, ParamSpec, TypeVar, cast

import numba
import numpy as np
from numba import njit, typeof
from numba.core import event

from sparring.jit import diagnostics, lowering, numba_compat
from sparring.jit.constant import Constant, compiled_as, is_ours
from sparring.jit.digest import digest
from sparring.jit.intrinsics import borrowed
from sparring.util import stopping
from sparring.util.errors import GameError
from sparring.util.language import tr
from sparring.util.user_code import Fault, Place, blame, cause, rules_failed

P = ParamSpec("P")
R = TypeVar("R")
_kernels: dict[object, "Kernel[Any]"] = {}
# What this package does to compiled code cannot be reached from a kernel, so its text is part of every cache key.
_COMPILER = digest(*(file.read_bytes() for file in sorted(Path(__file__).parent.rglob("*.py"))))
_log = logging.getLogger("sparring")
_warn_once = functools.cache(_log.warning)
_compiling, _missed = threading.Lock(), threading.Event()
_uncompiled = contextvars.ContextVar("uncompiled", default=False)
seconds_waited = contextvars.ContextVar("seconds_waited", default=0.0)  # For the compiler or its cache, in all.


class Kernel(Generic[R]):
    """A function compiled with its leading arguments fixed. It runs with the GIL released.

    Compiled code ignores Ctrl-C and the clock, so a kernel does a bounded amount of work and returns.
    If a user's rules do not compile, the plain function runs instead, and `obstacle` says why.
    """

    def __init__(
        self, function: FunctionType, constants: tuple[Constant, ...], purpose: str, allocates: bool, checked: bool
    ) -> None:
        self.obstacle: diagnostics.Diagnostic | None = None
        self.obstacles: list[diagnostics.Diagnostic] = []  # All that the compiler met, `obstacle` first.
        self._function, self._constants = function, constants
        self._purpose, self._checked = purpose, checked
        self._options = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True, "boundscheck": checked}
        self._options |= {} if allocates else numba_compat.NO_REFERENCE_COUNTS
        self._may_fall_back = any(one._may_run_uncompiled and not is_ours(one) for one in constants)
        self._run: Callable[..., R] | None = None

    def prepare(self, *args: object) -> None:
        """Compile for arguments like these, or load from the cache. Later calls must pass the same types."""
        if self._run is not None or _uncompiled.get():
            return
        try:
            self._run = _in_compiler_thread(lambda: self._compile(args))
        except Exception as error:  # Numba raises many kinds for code that it does not support.
            _check_numba()
            self.obstacles = diagnostics.explain_all(error)
            self.obstacle = self.obstacles[0]
            if not self._may_fall_back:
                raise GameError(str(self.obstacle)) from error
            self._run = self._function
            if not self._checked:
                _warn_once("The rules run as plain Python, hundreds of times slower. %s", self.obstacle)

    def _compile(self, args: tuple[object, ...]) -> Any:
        checked = self._checked
        copy = lowering.with_compiled_helpers(self._function, checked)
        # A name of its own gives each kernel and game a cache entry of its own.
        copy.__qualname__ = f"{copy.__name__}_{digest(self._function, self._constants, self._options, _COMPILER)}"
        signature = (*(lowering.type_of(one, checked) for one in self._constants), *map(typeof, args))
        with event.install_listener("numba:compile", _Notice(copy, self._purpose)):
            return _load_or_compile(functools.partial(njit, copy, **self._options), signature)

    def __call__(self, *args: object) -> R:
        if _uncompiled.get():
            return cast(R, self._function(*self._constants, *args))
        if self._run is None:
            self.prepare(*args)
        assert self._run is not None
        try:
            return self._run(*self._constants, *args)
        except Exception as error:
            if self._checked or not self._may_fall_back:
                raise
            if place := self.place_of(error):
                raise rules_failed(place, error) from error
            raise GameError(
                f"The rules failed in {self._purpose}: {cause(error)}. Run `sparring check` on them."
            ) from error

    def place_of(self, error: BaseException) -> Place | None:
        """The user's line that raised an error in a call of this kernel."""
        if isinstance(error, Fault):
            return diagnostics.locate_fault(error, self._constants)
        return blame(error) if self.obstacle else None


def compiled(
    function: Callable[..., R], *constants: Constant, purpose: str, allocates: bool = True, checked: bool = False
) -> Kernel[R]:
    """`function` compiled for `constants`, which must settle the types of all its other arguments.

    `purpose` completes the message "Compiling ...". With `allocates=False` the kernel may create no arrays,
    and runs without reference counting. With `checked`, all its code has bounds checks, and not only a user's.
    """
    key = (function, *map(lowering.identity, constants), checked)
    if key not in _kernels:
        _kernels[key] = Kernel(cast(FunctionType, function), constants, purpose, allocates, checked)
    return _kernels[key]


def obstacles_in(function: FunctionType, args: Sequence[object]) -> list[diagnostics.Diagnostic]:
    """Why a user's function does not compile for arguments like these. If it does, or they have no type, nothing."""
    helper = lowering.helper(function, True)
    try:
        kinds = tuple(lowering.type_of(one, True) if isinstance(one, Constant) else typeof(one) for one in args)
    except (ValueError, TypeError):
        return []
    try:
        if not helper.signatures:
            _in_compiler_thread(lambda: helper.compile(kinds))
    except Exception as error:
        return diagnostics.explain_all(error)
    return []


def busy() -> bool:
    """Whether any thread is compiling, or loading from the cache."""
    return _compiling.locked()


def missed_the_cache() -> bool:
    """Whether any thread is compiling, which takes seconds."""
    return _missed.is_set()


@contextlib.contextmanager
def uncompiled() -> Iterator[None]:
    """In this context every kernel runs as plain Python: at once, and hundreds of times slower."""
    token = _uncompiled.set(True)
    try:
        with np.errstate(all="ignore"):
            yield
    finally:
        _uncompiled.reset(token)


def is_uncompiled() -> bool:
    return _uncompiled.get()


def always_compiled(purpose: str) -> Callable[[Callable[P, R]], Callable[P, R]]:
    """Makes a function that knows no game run compiled, even when plain Python calls it. Its helpers go above it."""

    def decorate(function: Callable[P, R]) -> Callable[P, R]:
        @compiled_as(lowering.helper(function, False, inline=False))
        def run(*args: P.args, **_: P.kwargs) -> R:
            return compiled(function, purpose=purpose)(*args)

        return run

    return decorate


class _Notice(event.Listener):  # type: ignore[misc]
    """Explains the wait when a kernel is not in the cache."""

    def __init__(self, function: FunctionType, purpose: str) -> None:
        self._function, self._purpose = function, purpose

    def on_start(self, compilation: Any) -> None:
        if compilation.data["dispatcher"].py_func is self._function:
            _missed.set()
            _log.warning(tr("Compiling %s. This takes a few seconds, the first time only."), self._purpose)

    def on_end(self, compilation: Any) -> None:
        pass


def _load_or_compile(jit: Callable[..., Any], signature: tuple[Any, ...]) -> Any:
    """The kernel's entry point. A damaged cache entry is replaced, and a cache that cannot be used is done without."""
    dispatcher = None
    try:
        dispatcher = jit(cache=True)
        try:
            return numba_compat.entry_point(dispatcher, signature)
        except Exception:  # Unpickling a damaged file can raise anything.
            if dispatcher.stats.cache_misses:
                raise
            dispatcher.recompile()  # This empties the entry.
            return numba_compat.entry_point(dispatcher, signature)
    except Exception as error:
        only_saving_failed = dispatcher and dispatcher.signatures
        if dispatcher and dispatcher.stats.cache_misses and not only_saving_failed:
            raise  # The code is at fault, and not the cache.
        reason = re.sub(r""" ['"]\w+_[0-9a-f]{20}['"]| for file .*""", "", cause(error))  # The same for every kernel.
        _warn_once("Numba %s cannot cache compiled code, so each run compiles it. %s.", numba.__version__, reason)
        return numba_compat.entry_point(dispatcher if only_saving_failed else jit(), signature)


@functools.cache
def _check_numba() -> None:
    """Compile a method that has no fault, as a user's, so that a change in Numba is never blamed on the rules."""
    scope = {"__name__": "probe", "borrowed": borrowed}
    method = FunctionType((lambda self, row: borrowed(row).max() == row[0]).__code__, scope)
    probe = type("Probe", (Constant,), {"method": method, "bounds_checks": True})()
    kernel = njit(lambda probe, row: probe.method(row))
    try:
        _in_compiler_thread(lambda: (kernel(probe, np.zeros(1)), numba_compat.declared_signatures(kernel)))
    except Exception as error:
        raise numba_compat.incompatible(diagnostics.explain_all(error)[0].cause) from error


def _in_compiler_thread(build: Callable[[], R]) -> R:
    """Compile on a thread of its own, because LLVM does not notice Ctrl-C."""
    result: Future[R] = Future()

    def work() -> None:
        with _compiling, warnings.catch_warnings(action="ignore"):
            warnings.filterwarnings("error", "Cannot cache")
            collecting = gc.isenabled()
            gc.disable()  # Compiling makes millions of objects that stay alive, and each collection would visit them.
            try:
                result.set_result(build())
            except BaseException as error:
                result.set_exception(error)
            _missed.clear()
            if collecting:
                gc.enable()

    # The context carries the language of the notice.
    worker = threading.Thread(target=contextvars.copy_context().run, args=(work,), daemon=True)
    began = time.perf_counter()
    worker.start()
    while worker.is_alive():
        stopping.check()
        worker.join(stopping.POLL_SECONDS)
    seconds_waited.set(seconds_waited.get() + time.perf_counter() - began)
    return result.result()
