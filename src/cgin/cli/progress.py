"""Show on a terminal which phase a long command is in."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from tqdm import tqdm


@contextmanager
def phases() -> Iterator[Callable[[str], None]]:
    """Yield a function that begins a named phase. Nothing is shown in a log."""
    with tqdm(bar_format="{desc} ...", leave=False, disable=None) as line:
        yield line.set_description_str
