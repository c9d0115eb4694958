"""Check a reader's answer to an exercise, inside their notebook.

A notebook holds only a call of `check`. The solution and the test stay in the installed book.
"""

import os
from collections.abc import Mapping
from numbers import Real
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np
from IPython.utils.capture import capture_output

from cgin.locations import book_root
from cgin.publishing.chapters import Book, Exercise

BOOK_FOLDER = "CGIN_BOOK_FOLDER"  # set for a kernel that runs a chapter of some other book
Names = dict[str, Any]


def check(chapter: str, number: int, names: Names) -> None:
    """Print whether the answer in `names` is right, with a hint if it is not. Never raise.

    The solution is worked out afresh from `names`, so it follows the reader's own `seed`.
    """
    book = Book(Path(os.environ.get(BOOK_FOLDER) or book_root()))
    print(f"Exercise {number}: {_mark(book.exercises(chapter)[number - 1], names)}")


def close(answer: Any, solution: Any, tolerance: float = 1e-6) -> bool:
    """Say whether an answer has the solution's shape, and each number is within `tolerance`.

    Examples
    --------
    >>> close({3: [0.71, 2]}, {3: (0.7, 2)}, 0.02), close(1, [1, 1]), close(None, 0)
    (True, False, False)
    """
    if isinstance(solution, Mapping):
        same_keys = hasattr(answer, "keys") and set(answer.keys()) == set(solution)
        return same_keys and all(close(answer[k], v, tolerance) for k, v in solution.items())
    try:
        given, right = np.asarray(answer, dtype=float), np.asarray(solution, dtype=float)
    except (TypeError, ValueError):
        return False
    return given.shape == right.shape and bool((abs(given - right) <= tolerance).all())


def audit(exercise: Exercise, solved: Names) -> None:
    """Raise unless a test accepts the solution, and rejects the blank and spoilt answers."""
    blank = _after(exercise.blank, solved)
    if fault := _fault(exercise, solved, solved):
        raise RuntimeError(f"the check rejects the solution: {fault}")
    if not _fault(exercise, blank, solved):
        raise RuntimeError("the check accepts the blank")
    for name in exercise.asked:
        if not _fault(exercise, solved | {name: _spoilt(solved[name])}, solved):
            raise RuntimeError(f"the check accepts nonsense for {name}")


def _mark(exercise: Exercise, names: Names) -> str:
    try:
        blank = _after(exercise.blank, names)
        if all(name in names and _alike(names[name], blank[name]) for name in exercise.asked):
            return "not answered yet."
        solved = _after(exercise.solution, names)
    except Exception as error:
        return f"not checked. Run the cells above first ({type(error).__name__}: {error})."
    fault = _fault(exercise, names, solved)
    return f"wrong. {fault}" if fault else "right."


def _fault(exercise: Exercise, answer: Names, solved: Names) -> str | None:
    """Return the test's hint, or the error that the answer raised, or None if all is well."""
    try:
        verify = _after(exercise.test, solved)["verify"]
        with capture_output():
            verify(SimpleNamespace(**answer), SimpleNamespace(**solved))
    except AssertionError as error:
        return str(error) or "Try again."
    except Exception as error:
        return f"Trying your answer raised {type(error).__name__}: {error}"
    return None


def _after(code: str, names: Names) -> Names:
    """Run code in silence on a copy of `names`, and return the copy."""
    copy = dict(names)
    with capture_output():
        exec(code, copy)
    return copy


def _alike(value: Any, blank: Any) -> bool:
    if hasattr(value, "__code__") and hasattr(blank, "__code__"):
        parts = ("co_code", "co_consts", "co_names")
        return all(getattr(value.__code__, p) == getattr(blank.__code__, p) for p in parts)
    return repr(value) == repr(blank)


def _spoilt(value: Any) -> Any:
    """Return nonsense of the same shape, whose numbers keep their order."""
    if callable(value):
        return lambda *args, **options: _spoilt(value(*args, **options))
    if isinstance(value, bool | np.bool_):
        return not value
    if isinstance(value, Mapping):
        return {key: _spoilt(item) for key, item in value.items()}
    if isinstance(value, list | tuple | set):
        return [_spoilt(item) for item in value]
    return value * 100 + 7 if isinstance(value, Real) or hasattr(value, "shape") else None
