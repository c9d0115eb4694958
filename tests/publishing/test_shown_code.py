"""A reader sees each chapter's experiment, and can copy it into an empty notebook.

The site's build runs every cell. So the shown cells run alone too if they take no name from a
hidden one, which can be told without running them. Two quick chapters are run for real, and all of
them if ``CGIN_RUN_SHOWN`` is set.
"""

import os
import runpy
import subprocess
import sys
from symtable import symtable

import matplotlib.pyplot as plt
import pytest

from cgin.locations import book_root
from cgin.publishing.chapters import as_written, chapters, code_cells, role, tags

SCRIPT = runpy.run_path(str(book_root() / "scripts/shown_code.py"))
CHAPTERS = chapters()
REALLY_RUN = CHAPTERS if os.environ.get("CGIN_RUN_SHOWN") else ["problem_setup", "sgm_evaluation"]


def borrowed_names(cells):
    """Return Ruff's complaints about the shown cells, less all that hidden ones define."""
    code = []
    for source, shown in cells:
        if shown:
            code.append(source)
        else:  # a name that it assigns again no longer holds what the reader saw
            symbols = symtable(source, "cell", "exec").get_symbols()
            code += [f"{s.get_name()} = 0; del {s.get_name()}" for s in symbols if s.is_assigned()]
    ruff = [sys.executable, "-m", "ruff", "check", "--isolated", "--select=F821", "--quiet", "-"]
    done = subprocess.run(ruff, input="\n".join(code), capture_output=True, encoding="utf-8")
    return done.stdout + done.stderr


@pytest.mark.parametrize(
    ("shown", "hidden", "borrows"),
    [
        ("import math as x", "import math as x", False),
        ("x = 1", "y = x", False),
        ("y = 1", "x = 2", True),
        ("y = 1", "import math as x", True),
        ("x = 1", "x += 1", True),
    ],
)
def test_a_borrowed_name_is_noticed(shown, hidden, borrows):
    found = borrowed_names([(shown, True), (hidden, False), ("print(x)", True)])
    assert ("Undefined name `x`" in found) == borrows


@pytest.mark.parametrize("stem", CHAPTERS)
def test_no_shown_cell_takes_a_name_from_a_hidden_one(stem):
    cells = SCRIPT["lesson"](stem)
    last = max((place for place, (_, shown) in enumerate(cells) if shown), default=-1)
    found = borrowed_names(cells[: last + 1])
    assert not found, found


@pytest.mark.parametrize("stem", CHAPTERS)
def test_a_solution_needs_only_the_code_that_is_printed(stem):
    cells = [cell for cell in code_cells(as_written(stem)) if role(cell) != "check"]
    printed = [(cell.source, True) for cell in cells if SCRIPT["HIDDEN"].isdisjoint(tags(cell))]
    found = borrowed_names(printed)
    assert not found, found


@pytest.mark.parametrize("stem", REALLY_RUN)
def test_the_shown_cells_alone_run_in_order(stem, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {"__name__": "__main__"}
    for source, shown in SCRIPT["lesson"](stem):
        if shown:
            exec(compile(source, stem, "exec"), names)
    plt.close("all")


def test_lines_are_counted_as_by_hand():
    source = 'x = 1\n\nif x:\n    say(f"""\n    {x}\n    """)\nessay("y")'
    assert SCRIPT["count_lines"]([source, "y = 2"]) == 7
    assert SCRIPT["lines_of_say"](source) == 3


def test_the_book_shows_its_code_and_keeps_its_prose_in_markdown():
    counts = SCRIPT["measure"](CHAPTERS)
    assert counts.shown.sum() / (counts.shown.sum() + counts.hidden.sum()) >= 0.35
    assert counts.shown.median() >= 30
    assert counts.say.sum() < 450
