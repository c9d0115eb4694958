"""Spell an option as its user would type it: in Python, in a command or for the report."""

import re
import shlex
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, Literal

Interface = Literal["python", "command", "report"]

_interface: ContextVar[Interface] = ContextVar("interface", default="python")
# The keywords that have another name outside Python.
_PARAMETERS = {"missing": "missing_nodes", "degrees": "true_degrees"}
_FLAGS = _PARAMETERS | {"n_missing": "missing"}
_SWITCHED_OFF = {"header": "--no-header", "directed": "--undirected"}


@contextmanager
def called_from(interface: Interface) -> Iterator[None]:
    """Word the messages made in this block for `interface`."""
    token = _interface.set(interface)
    try:
        yield
    finally:
        _interface.reset(token)


def option(keyword: str, value: Any = None) -> str:
    """Return a Python keyword, and perhaps its value, as the calling interface takes it.

    Examples
    --------
    >>> for interface in ("python", "command", "report"):
    ...     with called_from(interface):
    ...         print(option("n_missing"), option("missing", []), option("header", False), sep=", ")
    n_missing=, missing=[], header=False
    --missing, --missing-nodes none, --no-header
    -p n_missing, -p missing_nodes none, -p header false
    """
    interface = _interface.get()
    if interface == "python":
        return f"{keyword}=" if value is None else f"{keyword}={value!r}"
    if interface == "report":
        name = f"-p {_PARAMETERS.get(keyword, keyword)}"
    else:
        name = "--" + _FLAGS.get(keyword, keyword).replace("_", "-")
        if isinstance(value, bool):
            return name if value else _SWITCHED_OFF[keyword]
    return name if value in (None, "") else f"{name} {_as_typed(value)}"


def _as_typed(value: Any) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, dict):
        value = [f"{key}={item}" for key, item in value.items()]
    if isinstance(value, list):
        value = ",".join(map(str, value)) or "none"
    typed = str(value)
    # Quote what a shell would split or expand. Letters of any alphabet need no quotes.
    return shlex.quote(typed) if re.search(r"[^\w,=%+@:./-]", typed) else typed
