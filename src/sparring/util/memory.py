"""Large arrays, and the memory that the machine has for them."""

import contextlib
import ctypes
import math
import mmap
import sys
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from sparring.util.errors import SettingError
from sparring.util.units import write_size

CACHE_LINE = 64
HUGE_PAGE = 2 << 20
_CONTAINER_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")


def aligned(shape: tuple[int, ...], dtype: DTypeLike) -> NDArray[Any]:
    """Zeros that start on a cache line. Large ones lie in huge pages where the system has them."""
    size = math.prod(shape) * np.dtype(dtype).itemsize
    boundary = HUGE_PAGE if size >= HUGE_PAGE else CACHE_LINE
    try:
        raw = _pages(size + boundary) if size >= HUGE_PAGE else np.zeros(size + 2 * boundary, np.uint8)
    except (MemoryError, OSError):
        raise SettingError(f"{write_size(size)} of memory is not free. Give a smaller memory budget.") from None
    skip = -raw.ctypes.data % boundary
    return raw[skip : skip + size].view(dtype).reshape(shape)


def _pages(size: int) -> NDArray[np.uint8]:
    if sys.platform != "linux" or not hasattr(mmap, "MADV_HUGEPAGE"):
        return np.zeros(size, np.uint8)
    pages = mmap.mmap(-1, size, flags=mmap.MAP_PRIVATE | mmap.MAP_ANONYMOUS)
    with contextlib.suppress(OSError):
        pages.madvise(mmap.MADV_HUGEPAGE)
    return np.frombuffer(pages, np.uint8)


def trim_heap() -> None:
    """Have glibc return the free pages of all its threads' heaps, which compiling leaves many of."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)


def machine_memory() -> int:
    """The bytes of memory in this machine, or in its container if that has less."""
    import psutil

    limits = [int(psutil.virtual_memory().total)]
    for name in _CONTAINER_LIMITS:
        with contextlib.suppress(OSError, ValueError):
            limits.append(int(Path(name).read_text("ascii")))
    return min(limits)


def check_budget(size: int) -> None:
    """Refuse a budget that this machine cannot meet."""
    if size > (total := machine_memory()):
        raise SettingError(
            f"A memory budget of {write_size(size)} is more than this machine's {write_size(total)}. "
            f"Give a smaller one, such as {write_size(1 << (total // 4).bit_length() - 1)}."
        )
