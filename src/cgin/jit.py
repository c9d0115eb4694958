"""Compile a function with numba, and run work that is mostly compiled on several cores."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from functools import cache
from tempfile import TemporaryFile
from typing import Any

from numba import config, njit

MOST_THREADS = 4  # more would only wait for their turn in the interpreter
ROOM = 2_000_000  # bytes: twice the compiled code of our largest folder


def compiled(**options: Any) -> Callable[[Callable[..., Any]], Any]:
    """Return `numba.njit` with these options, and with its cache if there is room for one."""

    def decorate(function: Callable[..., Any]) -> Any:
        try:
            cached = njit(function, nogil=True, cache=True, **options)
            _try_writing(cached.stats.cache_path)
            return cached
        except (RuntimeError, OSError):  # No folder is writable, or the disk is full.
            return njit(function, nogil=True, **options)

    return decorate


@cache
def _try_writing(folder: str) -> None:
    """Find out now if the disk is full. numba would stop the run, and might load old code next."""
    with TemporaryFile(dir=folder) as file:
        file.write(bytes(ROOM))


def in_threads(function: Callable[[Any], Any], items: Iterable[Any], worth_it: bool) -> list[Any]:
    """Return `function` of each item, in order. ``NUMBA_NUM_THREADS`` limits the threads."""
    threads = min(config.NUMBA_NUM_THREADS, MOST_THREADS)  # type: ignore[attr-defined]
    if threads == 1 or not worth_it:
        return list(map(function, items))
    context = copy_context()  # which holds NumPy's error state
    with ThreadPoolExecutor(threads) as pool:
        return list(pool.map(lambda item: context.copy().run(function, item), items))
