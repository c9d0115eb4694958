"""Declare a command's options as its help shows them."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

PATH = click.Path(path_type=Path)
POSITIVE = click.IntRange(1)


def option(usage: str, meaning: str, **settings: Any) -> Callable[[Any], Any]:
    """Return `click.option` for a usage such as "-o,--output DIR": its names, then any value."""
    names, _, value = usage.partition(" ")
    return click.option(*names.split(","), metavar=value or None, help=meaning, **settings)
