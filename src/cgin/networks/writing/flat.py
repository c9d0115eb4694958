"""Reduce attributes to what every format can hold: text headings, and columns of one type each."""

import json
from collections.abc import Callable, Collection
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

from cgin.networks.simplify import Record, columns_of, kinds

Table = dict[str, Any]  # a column of values for each heading


def flatten(records: Collection[Record]) -> Table:
    """Return the attributes of nodes or edges as columns, of which the first is `inferred`.

    A column holds None, and one of bool, int, float and str.

    Examples
    --------
    >>> flatten([{"inferred": True, "age": 3}, {"age": "old", "viz": {"size": 2}}])
    {'inferred': [True, False], 'age': ['3', 'old'], 'viz.size': [None, 2]}
    """
    found = _unnested(records)
    given = found.pop("inferred", [None] * len(records))
    # Any other value than true or false is the user's own.
    if kinds(given) - {bool}:
        found["inferred"] = [None if type(mark) is bool else mark for mark in given]
    own = {key: _of_one_type(column) for key, column in found.items() if kinds(column)}
    marks = {"inferred": [mark is True for mark in given]}
    return marks | renamed(own, lambda key: str(key).strip(), reserved=marks)


def renamed(items: dict, spell: Callable[[Any], str], reserved: Collection[str] = ()) -> dict:
    """Spell each key. Underscores keep apart two that would be spelt alike, such as 1 and "1"."""
    names = [spell(key) or "_" for key in items]
    wanted = set(names)
    result = {}
    for name, value in zip(names, items.values(), strict=True):
        while name in result or name.lower() in reserved:
            name += "_"
            while name in wanted:
                name += "_"
        result[name] = value
    return result


def plain(value: Any) -> Any:
    """Return a value as a bool, int, float or str, or None if it is missing."""
    if isinstance(value, (np.generic, np.ndarray)):
        value = value.tolist()
    if isinstance(value, float):
        return None if value != value else float(value)
    if type(value) in (bool, int) and abs(value) < 2**63:
        return value
    if value is None or value is pd.NA or value is pd.NaT:
        return None
    if isinstance(value, list | dict):
        with suppress(TypeError):  # keys that JSON does not have
            return json.dumps(value, ensure_ascii=False, default=plain)
    return str(value)


def _unnested(records: Collection[Record]) -> dict:
    """Return each attribute's plain values. {"viz": {"size": 2}} becomes the column "viz.size"."""
    columns = columns_of(records)
    found: dict = {}
    for key, column in columns.items():
        types = kinds(column)
        inner = _unnested([value or {} for value in column]) if types == {dict} else {}
        inner = {f"{key}.{name}": values for name, values in inner.items()}
        if inner and inner.keys().isdisjoint(columns):
            found |= inner
        else:
            found[key] = column if types <= {bool, str} else list(map(plain, column))
    return found


def _of_one_type(column: list) -> list:
    types = kinds(column)
    if len(types) == 1:
        return column
    cast = float if types == {int, float} else str
    return [None if value is None else cast(value) for value in column]
