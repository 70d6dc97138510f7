"""A sampling profiler for the lines of a user's compiled code that allocate.

While a sample is being taken, each such line writes its site to a word that all kernels share, and a thread reads it.
"""

import contextlib
import threading
from collections import Counter
from collections.abc import Iterator
from typing import Any

import llvmlite.binding as llvm
import numpy as np
from llvmlite import ir

from sparring.jit.diagnostics import locate_site
from sparring.util.user_code import Place

_SYMBOL = "sparring_allocating_line"
_WORD = ir.IntType(64)
_OFF, _ELSEWHERE = 0, 1
_DIGITS = 10  # Of the function's digest.
_INSTRUCTION_BITS = 20
_PAUSE_SECONDS = 0.0002

_word = np.zeros(1, np.int64)
_sampling = threading.Lock()
llvm.add_symbol(_SYMBOL, _word.ctypes.data)  # Cached code finds it by name.


@contextlib.contextmanager
def marked(builder: Any, site: tuple[str, int]) -> Iterator[None]:
    """Count the time in the code that is emitted meanwhile as that of a `fault_site`."""
    word = builder.module.globals.get(_SYMBOL) or ir.GlobalVariable(builder.module, _WORD, _SYMBOL)

    def write(value: int) -> None:
        with builder.if_then(builder.icmp_signed("!=", builder.load_atomic(word, "monotonic", 8), _WORD(_OFF)), False):
            builder.store_atomic(_WORD(value), word, "monotonic", 8)

    write(int(site[0][:_DIGITS], 16) << _INSTRUCTION_BITS | site[1])
    yield
    write(_ELSEWHERE)


@contextlib.contextmanager
def shares_of_time(*roots: object) -> Iterator[dict[Place, float]]:
    """Gives a dictionary, which afterwards has each allocating line's share of the time, among the roots' functions."""
    shares, samples, done = dict[Place, float](), Counter[int](), threading.Event()

    def sample() -> None:
        while not done.wait(_PAUSE_SECONDS):
            samples[int(_word[0])] += 1

    with _sampling:
        _word[0] = _ELSEWHERE
        (thread := threading.Thread(target=sample, daemon=True)).start()
        try:
            yield shares
        finally:
            done.set()
            thread.join()
            _word[0] = _OFF
    for value, count in samples.items():
        function, instruction = divmod(value, 1 << _INSTRUCTION_BITS)
        if value != _ELSEWHERE and (place := locate_site(f"{function:0{_DIGITS}x}", instruction, *roots)):
            shares[place] = shares.get(place, 0.0) + count / samples.total()
