"""A two-chapter book, small enough to run many times."""

import shutil
from contextlib import contextmanager
from textwrap import dedent
from unittest.mock import patch

import pytest

from cgin.locations import book_root

REAL = book_root()
TOC = """
format: jb-book
root: book/index
chapters:
  - file: book/part/lesson
  - file: book/install
  - file: book/bibliography
"""
INDEX = """
# %% [markdown] tags=["tutorial"]
# # Welcome
#
# Start with [the lesson](lesson#exercises), or [its seed](lesson#seed).

# %% [markdown] tags=["report"]
# # Your findings

# %% tags=["parameters"]
seed = 0
path = None

# %%
import pathlib


class Refusal(ValueError):
    pass


if seed < 0:
    raise Refusal("The seed must not be negative.")
print(pathlib.Path(path).read_text() if path else 12 // (seed - 1))
"""
LESSON = r"""
# %% [markdown]
# # A lesson
#
# After @kipf2016, $\boldsymbol{h} = \sqrt{x}$ [@zhang2022]. Back to [the start](index).

# %% tags=["parameters"]
seed = 0
name = "<script>$x$ *y* [a](b) @nobody2000 | \\(z\\)"

# %% tags=["hide-input"]
import pandas as pd

from cgin.plots import theme
from cgin.plots.page import anchor, folded, say, scrubber, show, table, text


def line(slope):
    fig, ax = theme.figure(height=1)
    ax.plot([0, 1], [0, slope])
    return fig


show(line(1), "It *rises*.", "A line.")
scrubber(map(line, [1, -1]), ["Up", "Down"], "It turns.", "A line")
with folded("More"):
    table(pd.DataFrame({"node": [name], "auc": [0.12345]}), "One node.")

# %%
say(f"{anchor('seed')}The seed is {seed}, and the name is {text(name)}. See [the start](index).")

# %% [markdown]
# ## Exercises

# %% [markdown] tags=["exercise"]
# What is six times seven, plus the seed?

# %% tags=["answer"]
product = None

# %% [markdown] tags=["solution"]
# Multiply them.

# %% tags=["solution"]
product = 6 * 7 + seed

# %% tags=["solution"]
say(f"It is {product}.")

# %% tags=["check"]
def verify(answer, solution):
    assert answer.product == solution.product, "Multiply."
"""


@contextmanager
def _small_book(root):
    """Write the book in `root`, and make it the one that the package reads."""
    from cgin.publishing.chapters import addresses

    shutil.copytree(REAL / "book/_static", root / "book/_static")
    for name in ("_config.yml", "pyproject.toml", "README.md", "book/references.bib"):
        shutil.copy(REAL / name, root / name)
    (root / "book/part").mkdir()
    (root / "_toc.yml").write_text(TOC)
    (root / "book/index.py").write_text(INDEX.lstrip())
    (root / "book/part/lesson.py").write_text(LESSON.lstrip())
    shutil.copy(REAL / "book/reference/bibliography.md", root / "book")
    (root / "book/install.md").write_text("# Install\n\nGet WHEEL.\n\n## Do an exercise\n")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CGIN_BOOK_FOLDER", str(root))
        addresses.cache_clear()
        yield root
    addresses.cache_clear()


@pytest.fixture(autouse=True, scope="module")
def as_in_a_notebook():
    """Keep the cells that an exercise reruns from saving their figures, as a script does."""
    with patch("cgin.plots.page._in_script", return_value=False):
        yield


@pytest.fixture
def book(tmp_path):
    with _small_book(tmp_path / "source") as root:
        yield root


@pytest.fixture(scope="module")
def shared_book(tmp_path_factory):
    with _small_book(tmp_path_factory.mktemp("source")) as root:
        yield root


@pytest.fixture
def rewrite(book):
    """Replace the front chapter's text."""

    def replace(source):
        (book / "book/index.py").write_text(dedent(source).lstrip())

    return replace
