"""Convert values typed on a command line to the types in a chapter's parameters cell."""

from math import isfinite
from typing import Any, get_args

import click
from nbformat import NotebookNode

from cgin.publishing.chapters import tags


def convert(stem: str, notebook: NotebookNode, typed: dict[str, str]) -> dict[str, Any]:
    """Return the typed values as Python values, or refuse them and show the parameters."""
    code = declared(notebook)
    listing = (
        f"The parameters of {stem}, with their defaults, are:\n{code}\n"
        "Give a value of the same type. Type a list with commas, and a switch as true or false."
    )
    defaults: dict[str, Any] = {}
    exec(code, {}, defaults)
    annotations = defaults.pop("__annotations__", {})
    values = {}
    for name, value in typed.items():
        if name not in defaults:
            raise ValueError(f"Unknown parameter {name!r}. {listing}")
        try:
            values[name] = _convert(value, annotations.get(name, _type_of(defaults[name])))
        except (ValueError, click.BadParameter):
            raise ValueError(f"{value!r} is not a valid {name}. {listing}") from None
    return values


def declared(notebook: NotebookNode) -> str:
    """Return the code that gives each parameter its default, and says what it means."""
    return "\n".join(cell.source for cell in notebook.cells if "parameters" in tags(cell))


def _type_of(default: Any) -> Any:
    if isinstance(default, list | tuple):
        return list[type(default[0]) if default else str]  # type: ignore[misc]
    return str if default is None else type(default)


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
