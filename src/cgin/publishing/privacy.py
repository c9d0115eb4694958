"""Keep the user's folders out of a notebook or a report, which they may send on."""

import json
import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from nbformat import NotebookNode

from cgin.wording.markdown import text


def named_files(values: Iterable[Any]) -> dict[str, Path]:
    """Return the files that parameters name, also in ``mine.py:fit`` or a list, by their text."""
    found = {}
    for value in values:
        if isinstance(value, list):
            found.update(named_files(value))
        elif isinstance(value, str):
            for piece in [value, *map(str.strip, value.split(","))]:
                for typed in [piece, piece.rpartition(":")[0]]:
                    # Unlike pathlib, these accept any text, and most values are not paths.
                    path = os.path.expanduser(typed)  # noqa: PTH111
                    if os.path.exists(path) and Path(typed).name:  # noqa: PTH110
                        found[typed] = Path(path)
    return found


def without_folders(notebook: NotebookNode, files: dict[str, Path]) -> NotebookNode:
    """Return a copy in which each of the `named_files` is a bare file name."""
    if not files:
        return notebook
    short = {}
    for typed, path in files.items():
        for long in map(str, [typed, path, path.absolute(), path.resolve()]):
            # As typed, as prose escapes it, and as Python or papermill quotes it.
            for spell in (str, text, lambda s: repr(s)[1:-1], lambda s: json.dumps(s)[1:-1]):
                short[spell(long)] = spell(path.absolute().name)
    choices = "|".join(map(re.escape, sorted(short, key=len, reverse=True)))
    pattern = re.compile(rf"(?<![\w+/])({choices})(?![\w+])")

    def clean(item: Any) -> Any:
        if isinstance(item, dict):
            return NotebookNode({key: clean(item[key]) for key in item})
        if isinstance(item, list):
            return list(map(clean, item))
        return pattern.sub(lambda found: short[found[0]], item) if isinstance(item, str) else item

    return clean(notebook)
