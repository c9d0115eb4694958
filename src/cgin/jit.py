"""Compile a function with numba, and run work that is mostly compiled on several cores."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from contextvars import copy_context
from typing import Any

from numba import config, njit
from numba.core.caching import FunctionCache

MOST_THREADS = 4  # more would only wait for their turn in the interpreter


class _OptionalCache(FunctionCache):
    """numba's cache, but a full disk costs only a compilation. numba has no setting for that."""

    def save_overload(self, signature: Any, result: Any) -> None:
        try:
            super().save_overload(signature, result)
        except OSError:
            # The index is saved first, and could now point to the code of an older version.
            with suppress(OSError):
                self.flush()


def compiled(**options: Any) -> Callable[[Callable[..., Any]], Any]:
    """Return `numba.njit` with these options, and with its cache if there is a place for one."""

    def decorate(function: Callable[..., Any]) -> Any:
        dispatcher = njit(nogil=True, **options)(function)
        with suppress(RuntimeError):  # Neither the package's folder nor the home is writable.
            dispatcher._cache = _OptionalCache(function)  # as `cache=True` does
        return dispatcher

    return decorate


def in_threads(function: Callable[[Any], Any], items: Iterable[Any], worth_it: bool) -> list[Any]:
    """Return `function` of each item, in order. ``NUMBA_NUM_THREADS`` limits the threads."""
    threads = min(config.NUMBA_NUM_THREADS, MOST_THREADS)  # type: ignore[attr-defined]
    if threads == 1 or not worth_it:
        return list(map(function, items))
    context = copy_context()  # which holds NumPy's error state
    with ThreadPoolExecutor(threads) as pool:
        return list(pool.map(lambda item: context.copy().run(function, item), items))
