"""Convert values typed on a command line to the types in a chapter's parameters cell."""

from math import isfinite
from typing import Any, get_args

import click
from nbformat import NotebookNode

from cgin.publishing.chapters import code_cells, tags

_WORDS = {bool: "true or false", int: "a whole number", float: "a number"}


def convert(stem: str, notebook: NotebookNode, typed: dict[str, str]) -> dict[str, Any]:
    """Return the typed values as Python values, or refuse them and list the parameters."""
    known = declared(notebook)
    listing = f"The parameters of {stem} are:"
    for name, (default, kind) in known.items():
        listing += f"\n  {name}: {_describe(kind)}; default {default!r}"
    values = {}
    for name, value in typed.items():
        if name not in known:
            raise ValueError(f"Unknown parameter {name!r}. {listing}")
        try:
            values[name] = _convert(value, known[name][1])
        except (ValueError, click.BadParameter):
            raise ValueError(f"{value!r} is not a valid {name}. {listing}") from None
    return values


def declared(notebook: NotebookNode) -> dict[str, tuple[Any, Any]]:
    """Return each parameter's default, and its type: the annotation, or else the default's."""
    code = "\n".join(cell.source for cell in code_cells(notebook) if "parameters" in tags(cell))
    defaults: dict[str, Any] = {}
    exec(code, {}, defaults)
    annotations = defaults.pop("__annotations__", {})
    return {name: (v, annotations.get(name, _type_of(v))) for name, v in defaults.items()}


def _type_of(default: Any) -> Any:
    if isinstance(default, list | tuple):
        return list[type(default[0]) if default else str]  # type: ignore[misc]
    return str if default is None else type(default)


def _describe(kind: Any) -> str:
    item = get_args(kind)
    return f"a list with commas, each {_describe(*item)}" if item else _WORDS.get(kind, "text")


def _convert(typed: str, kind: Any) -> Any:
    value: Any
    if get_args(kind):
        items = [item.strip(" '\"") for item in typed.strip(" []()").split(",")]
        value = [_convert(item, *get_args(kind)) for item in items if item]
    else:
        value = click.BOOL(typed) if kind is bool else kind(typed)
    if value == [] or (kind is float and not isfinite(value)):
        raise ValueError(typed)
    return value
