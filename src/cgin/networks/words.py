"""The words of headings and of messages."""

import re

WEIGHTS = {"weight", "weights", "w", "value", "count", "strength", "freq", "frequency"}
WEIGHTS |= {"gewicht", "poids", "peso"}


def words(cell: str) -> tuple[str, ...]:
    """Split a heading such as "FromNodeId" or "id_1" into words and numbers, in lower case."""
    return tuple(re.findall(r"[^\W\d_]+|\d+", re.sub("(?<=[a-z])(?=[A-Z])", " ", cell).lower()))


def count(number: int, noun: str) -> str:
    """Return "1 edge" or "2 edges"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def joined(items: list[str]) -> str:
    """Return "A, B and C", or "none"."""
    *first, last = items or ["none"]
    return f"{', '.join(first)} and {last}" if first else last


def some(names: list) -> str:
    """Return "'Ana' and 'Bo'", or the first few of many names and how many more there are."""
    rest = [f"{len(names) - 5:,} more"] if len(names) > 5 else []
    return joined([*map(repr, names[:5]), *rest])
