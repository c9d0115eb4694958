"""Compile a function with numba, and run work that is mostly compiled on several cores."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from typing import Any

from numba import config, njit

MOST_THREADS = 4  # more would only wait for their turn in the interpreter


def compiled(**options: Any) -> Callable[[Callable[..., Any]], Any]:
    """Return `numba.njit` with these options, and with its cache if there is a place for one."""

    def decorate(function: Callable[..., Any]) -> Any:
        try:
            return njit(cache=True, nogil=True, **options)(function)
        except RuntimeError:  # Neither the package's folder nor the user's home is writable.
            return njit(nogil=True, **options)(function)

    return decorate


def in_threads(function: Callable[[Any], Any], items: Iterable[Any], worth_it: bool) -> list[Any]:
    """Return `function` of each item, in order. ``NUMBA_NUM_THREADS`` limits the threads."""
    threads = min(config.NUMBA_NUM_THREADS, MOST_THREADS)  # type: ignore[attr-defined]
    if threads == 1 or not worth_it:
        return list(map(function, items))
    context = copy_context()  # which holds NumPy's error state
    with ThreadPoolExecutor(threads) as pool:
        return list(pool.map(lambda item: context.copy().run(function, item), items))
