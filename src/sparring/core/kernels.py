"""Compiles a plain function for particular constants, such as a game's rules, and caches the result on disk."""

import contextlib
import contextvars
import gc
import logging
import threading
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from pathlib import Path
from types import FunctionType
from typing import Any, Generic, ParamSpec, TypeVar, cast

from numba import njit, typeof
from numba.core.caching import FunctionCache

from sparring.core import faults, inlining, lanes, lowering, stopping
from sparring.core.constant import Constant, compiled_as, is_ours
from sparring.core.digest import digest
from sparring.core.errors import GameError
from sparring.core.language import tr
from sparring.core.obstacles import Obstacle, explain
from sparring.core.rules import Rules
from sparring.core.user_code import Fault, Place, blame, cause, rules_failed

P = ParamSpec("P")
R = TypeVar("R")
_kernels: dict[object, "Kernel[Any]"] = {}
_LOWERING = b"".join(Path(str(module.__file__)).read_bytes() for module in (lowering, inlining, faults, lanes))
_log = logging.getLogger("sparring")
_noted: set[Obstacle] = set()
_compiling = threading.Lock()


class Kernel(Generic[R]):
    """A function compiled with its leading arguments fixed. It runs with the GIL released.

    Compiled code ignores Ctrl-C and the clock, so a kernel does a bounded amount of work and returns.
    If a user's rules do not compile, the plain function runs instead, and `obstacle` says why.
    """

    def __init__(
        self, function: FunctionType, constants: tuple[Constant, ...], purpose: str, allocates: bool, checked: bool
    ) -> None:
        self.obstacle: Obstacle | None = None
        self._function, self._constants = function, constants
        self._purpose, self._allocates, self._checked = purpose, allocates, checked
        self._foreign = any(isinstance(one, Rules) and not is_ours(one) for one in constants)
        self._run: Callable[..., R] | None = None
        self._dispatcher: Any = None

    def prepare(self, *args: object) -> None:
        """Compile for arguments like these, or load from the cache. Later calls must pass the same types."""
        if self._run is not None:
            return
        try:
            self._run = _interruptibly(lambda: self._compile(args))
        except Exception as error:  # Numba raises many kinds for code that it does not support.
            self.obstacle = explain(error)
            if not self._foreign:
                raise GameError(str(self.obstacle)) from error
            self._run = self._function
            if not self._checked and self.obstacle not in _noted:
                _noted.add(self.obstacle)
                _log.warning("The rules run as plain Python, hundreds of times slower. %s", self.obstacle)

    def _compile(self, args: tuple[object, ...]) -> Callable[..., R]:
        function, checked = self._function, self._checked
        with _compiling, _not_collecting(), warnings.catch_warnings():
            warnings.simplefilter("ignore")
            if self._dispatcher is None:
                copy = lowering.with_compiled_helpers(function, checked)
                # A name of its own gives each kernel and game a cache entry of its own.
                mark = digest(function, self._constants, self._allocates, checked, _LOWERING)
                copy.__qualname__ = f"{function.__name__}_{mark}"
                options = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True, "boundscheck": checked}
                self._dispatcher = njit(copy, _nrt=self._allocates, **options)
                self._dispatcher._cache = _ForgivingCache(copy, self._purpose)
            signature = (*(lowering.type_of(one, checked) for one in self._constants), *map(typeof, args))
            # Calling the entry point skips Numba's dispatch, which costs more than a shallow search.
            return cast(Callable[..., R], self._dispatcher.compile(signature))

    def __call__(self, *args: object) -> R:
        if self._run is None:
            self.prepare(*args)
        assert self._run is not None
        try:
            return self._run(*self._constants, *args)
        except Exception as error:
            if self._checked or not self._foreign:
                raise
            if place := self.place_of(error):
                raise rules_failed(place, error) from error
            raise GameError(
                f"The rules failed in {self._purpose}: {cause(error)}. Run `sparring check` on them."
            ) from error

    def place_of(self, error: BaseException) -> Place | None:
        """The user's line that raised an error in a call of this kernel."""
        if isinstance(error, Fault):
            return faults.place_of(error, self._constants)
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


def busy() -> bool:
    """Whether any thread is compiling, or loading from the cache."""
    return _compiling.locked()


def always_compiled(purpose: str) -> Callable[[Callable[P, R]], Callable[P, R]]:
    """Makes a function that knows no game run compiled, even when plain Python calls it. Its helpers go above it."""

    def decorate(function: Callable[P, R]) -> Callable[P, R]:
        @compiled_as(lowering.helper(function, False, inline=False))
        def run(*args: P.args, **_: P.kwargs) -> R:
            return compiled(function, purpose=purpose)(*args)

        return run

    return decorate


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
            _log.warning(tr("Compiling %s. This takes a few seconds, the first time only."), self._purpose)
        return found

    def save_overload(self, signature: Any, result: Any) -> None:
        if self._cache:
            with contextlib.suppress(Exception):
                self._cache.save_overload(signature, result)


@contextlib.contextmanager
def _not_collecting() -> Iterator[None]:
    """Compiling makes millions of objects that stay alive, which the garbage collector would go through many times."""
    with contextlib.ExitStack() as stack:
        if gc.isenabled():
            gc.disable()
            stack.callback(gc.enable)
        yield


def _interruptibly(build: Callable[[], R]) -> R:
    """Compile on a thread of its own, because LLVM does not notice Ctrl-C."""
    result: Future[R] = Future()

    def work() -> None:
        try:
            result.set_result(build())
        except BaseException as error:
            result.set_exception(error)

    # The context carries the language of the notice.
    worker = threading.Thread(target=contextvars.copy_context().run, args=(work,), daemon=True)
    worker.start()
    while worker.is_alive():
        stopping.check()
        worker.join(stopping.POLL_SECONDS)
    return result.result()
