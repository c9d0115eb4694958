"""Check a reader's answer to an exercise, inside their notebook.

A notebook holds only a call of `check`. The solution and the test stay in the installed book, and
run apart from the reader's variables, so a mark depends on the answer and the parameters alone.
"""

import re
from collections import defaultdict
from collections.abc import Mapping
from copy import deepcopy
from inspect import isfunction
from numbers import Real
from symtable import SymbolTable, symtable
from types import SimpleNamespace
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from IPython.utils.capture import capture_output

from cgin.publishing.chapters import as_written, assigned, role, tags

Names = dict[str, Any]
_parameters: Names = {}  # those of the notebook that this kernel runs


class Exercise:
    """The code of a chapter's exercise, by its number.

    Attributes
    ----------
    lesson : list of str
        The chapter's own cells above it.
    blank, solved : str
        What the reader is given; and that with the solution and the test after it.
    asked : set of str
        The names that the reader must fill in: the blank and the solution both define them.
    """

    def __init__(self, chapter: str, number: int) -> None:
        self.lesson = []
        own: dict[str, str] = defaultdict(str)
        reached = 0
        for cell in as_written(chapter).cells:
            part = role(cell)
            if part == "exercise":
                reached += 1
            if cell.cell_type != "code" or {"parameters", "report"} & set(tags(cell)):
                continue
            if part in (None, "exercise"):
                self.lesson.append(cell.source)
            elif reached == number:
                own[part] += f"{cell.source}\n"
            if "check" in own:
                break
        self.blank = own["answer"]
        self.solved = "".join(own.values())
        self.asked = assigned(self.blank) & assigned(own["solution"])

    def with_needs(self, code: str) -> str:
        """Return some code, after those cells of the lesson that define a name in it."""
        for cell in reversed(self.lesson):
            symbols = symtable(cell, "cell", "exec").get_symbols()
            defined = {symbol.get_name() for symbol in symbols if symbol.is_local()}
            # A name may also stand in a pandas query, or in a test as a part of its `solution`.
            indirect = re.findall(r"(?:@|\bsolution\.)(\w+)", code)
            if defined & _globals(symtable(code, "cell", "exec")).union(indirect):
                code = f"{cell}\n{code}"
        return code

    def run(self, code: str) -> Names:
        """Run code in silence, from nothing but the parameters and the chapter's own cells."""
        names = deepcopy(_parameters)
        with capture_output():
            exec(self.with_needs(code), names)
        plt.close("all")  # or a notebook would show those that were drawn here
        return names


def remember(**parameters: Any) -> None:
    """Note a notebook's parameters, before the reader's own code can reuse their names."""
    _parameters.update(deepcopy(parameters))


def check(chapter: str, number: int, names: Names) -> None:
    """Print whether the answer in `names` is right, with a hint if it is not. Never raise."""
    print(f"Exercise {number}: {_mark(Exercise(chapter, number), names)}")


def close(answer: Any, solution: Any, tolerance: float = 1e-6) -> bool:
    """Say whether an answer has the solution's shape, and each number is within `tolerance`.

    Examples
    --------
    >>> close({3: [0.71, 2]}, {3: (0.7, 2)}, 0.02), close(1, [1, 1]), close(None, 0)
    (True, False, False)
    """
    if isinstance(solution, Mapping):
        same_keys = hasattr(answer, "keys") and set(answer.keys()) == set(solution)
        return same_keys and all(close(answer[key], solution[key], tolerance) for key in solution)
    try:
        given = np.asarray(answer, float)
        right = np.asarray(solution, float)
    except (TypeError, ValueError):
        return False
    return given.shape == right.shape and np.allclose(given, right, rtol=0, atol=tolerance)


def audit(chapter: str, number: int, answer: Names) -> None:
    """Raise unless a test accepts the chapter's own `answer`, but no blank or spoilt one."""
    exercise = Exercise(chapter, number)
    solved = exercise.run(exercise.solved)
    if fault := _fault(answer, solved):
        raise RuntimeError(
            f"the check rejects the solution: {fault} A check reruns only the cells that define "
            "the names it uses, so no other cell may change those objects in place."
        )
    if not _fault(answer | exercise.run(exercise.blank), solved):
        raise RuntimeError("the check accepts the blank")
    for name in exercise.asked:
        if not _fault(answer | {name: _spoilt(answer[name])}, solved):
            raise RuntimeError(f"the check accepts nonsense for {name}")


def _globals(scope: SymbolTable) -> set[str]:
    """Return the global names in a scope, and in those within it."""
    names = {symbol.get_name() for symbol in scope.get_symbols() if symbol.is_global()}
    return names.union(*map(_globals, scope.get_children()))


def _mark(exercise: Exercise, answer: Names) -> str:
    try:
        blank = exercise.run(exercise.blank)
        if all(
            name in answer and _gist(answer[name]) == _gist(blank[name]) for name in exercise.asked
        ):
            return "not answered yet."
        solved = exercise.run(exercise.solved)
    except Exception as error:
        return f"not checked. Run all the cells above first ({type(error).__name__}: {error})."
    fault = _fault(answer, solved)
    return f"wrong. {fault}" if fault else "right."


def _fault(answer: Names, solved: Names) -> str:
    """Return the test's hint, or the error that the answer raised, or nothing if all is well."""
    answer = {name: _given_copies(value) for name, value in answer.items()}
    try:
        with capture_output():
            solved["verify"](SimpleNamespace(**answer), SimpleNamespace(**solved))
    except AssertionError as error:
        return str(error) or "Try again."
    except Exception as error:
        return f"Trying your answer raised {type(error).__name__}: {error}"
    return ""


def _given_copies(value: Any) -> Any:
    """Make a reader's function work on copies, so that it cannot change what the test goes on with.

    A random generator is passed as it is, since a test may count what is drawn from it.
    """

    def on_copies(*arguments: Any, **options: Any) -> Any:
        copies = [x if isinstance(x, np.random.Generator) else deepcopy(x) for x in arguments]
        return value(*copies, **deepcopy(options))

    return on_copies if isfunction(value) else value


def _gist(value: Any) -> Any:
    """Return what stays the same when a blank is run again."""
    if isfunction(value):
        code = value.__code__
        return code.co_code, code.co_consts, code.co_names
    return repr(value)


def _spoilt(value: Any) -> Any:
    """Return nonsense of the same shape, whose numbers keep their order."""
    if callable(value):
        return lambda *args, **options: _spoilt(value(*args, **options))
    if isinstance(value, bool | np.bool_):
        return not value
    if isinstance(value, Mapping):
        return {key: _spoilt(value[key]) for key in value}
    if isinstance(value, list | tuple | set):
        return list(map(_spoilt, value))
    return value * 100 + 7 if isinstance(value, Real) or hasattr(value, "shape") else None
