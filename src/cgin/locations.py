"""Where the book's sources and stored results lie."""

import os
from pathlib import Path

PACKAGE = Path(__file__).parent


def book_root() -> Path:
    """Return the folder with `_toc.yml` and `book/`: in the wheel, or else the checkout.

    The tests name a small book of their own in `CGIN_BOOK_FOLDER`.
    """
    shipped = PACKAGE / "_book"
    own = shipped if shipped.is_dir() else PACKAGE.parent.parent
    return Path(os.environ.get("CGIN_BOOK_FOLDER", own))


def book_text(name: str) -> str:
    """Return the text of a file, given by its path from `book_root`."""
    return (book_root() / name).read_text("utf-8")


def results_folder() -> Path:
    """Return the folder in `CGIN_RESULTS`, or else that of the results that come with the book."""
    return Path(os.environ.get("CGIN_RESULTS") or book_root() / "book/results")
