"""Get a reader from the site to a running notebook: the wheel, and links to Colab and Binder."""

import os
from pathlib import Path

from hatchling.builders.wheel import WheelBuilder
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell

from cgin.files import save
from cgin.locations import book_root

#: The site's folder of notebooks and the wheel. Colab and Binder read only repositories, so the
#: GitHub workflow also pushes it as a branch of this name.
FOLDER = "notebooks"
_REPOSITORY = "GITHUB_REPOSITORY"  # the book's owner/name, which a workflow there sets
_CPU_TORCH = "https://download.pytorch.org/whl/cpu"


def wheel() -> str:
    """Return the file name of the package that the book belongs to."""
    project = WheelBuilder(str(book_root())).project_id
    return f"{project}-py3-none-any.whl"


def write_package(checkout: Path, folder: Path) -> None:
    """Put the wheel in `folder`, and the files that tell Binder to install it."""
    save(folder / "requirements.txt", f"--extra-index-url {_CPU_TORCH}\n./{wheel()}[notebook]\n")
    save(folder / "runtime.txt", "python-3.11\n")
    list(WheelBuilder(str(checkout)).build(directory=str(folder), versions=["standard"]))


def launchers(stem: str) -> list[str]:
    """Return the links that run a chapter online, in Markdown."""
    if not (repository := os.environ.get(_REPOSITORY)):
        return []
    return [
        "[Run in Colab]"
        f"(https://colab.research.google.com/github/{repository}/blob/{FOLDER}/{stem}.ipynb)",
        f"[Run in Binder](https://mybinder.org/v2/gh/{repository}/{FOLDER}?labpath={stem}.ipynb)",
    ]


def opening_cells() -> list[NotebookNode]:
    """Return the cells with which a notebook says what it needs, and where to get it."""
    needs = "> **This notebook needs** Python 3.11 or later, and `cgin`, which is not on PyPI. "
    if not (repository := os.environ.get(_REPOSITORY)):
        how = (
            "Download it from the page *Install* of the book that this notebook came from, "
            f'put it beside the notebook, and run `%pip install "./{wheel()}[notebook]"`.'
        )
        return [new_markdown_cell(needs + how, id="needs")]
    address = f"https://github.com/{repository}/raw/{FOLDER}/{wheel()}"
    install = f"""from importlib.util import find_spec

if not find_spec("cgin"):
    %pip install --quiet "cgin[notebook] @ {address}\""""
    return [
        new_markdown_cell(needs + "The next cell installs it, if you lack it.", id="needs"),
        new_code_cell(install, id="install"),
    ]
