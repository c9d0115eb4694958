"""Print how much of each chapter's code a reader sees: ``python scripts/shown_code.py [STEM ...]``.

Lines are counted outside the exercises, less blank ones. Those of `say` are counted everywhere, and
are hidden code too.
"""

import ast
import sys

import pandas as pd

from cgin.publishing.chapters import chapters, code_cells, read, role, tags

HIDDEN = {"hide-input", "remove-input", "report"}


def lesson(stem):
    """Return the code of each cell outside the exercises, and whether the page shows it."""
    cells = [cell for cell in code_cells(read(stem)) if not role(cell)]
    return [(cell.source, HIDDEN.isdisjoint(tags(cell))) for cell in cells]


def count_lines(sources):
    """Count the lines that are not blank."""
    return sum(bool(line.strip()) for source in sources for line in source.splitlines())


def lines_of_say(source):
    """Count the lines that calls of `say` take up."""
    calls = [node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Call)]
    return sum(c.end_lineno - c.lineno + 1 for c in calls if ast.unparse(c.func) == "say")


def measure(stems):
    """Return a row of counts for each chapter."""
    rows = {}
    for stem in stems:
        cells = lesson(stem)
        rows[stem] = {
            "shown": count_lines(source for source, shown in cells if shown),
            "hidden": count_lines(source for source, shown in cells if not shown),
            "say": sum(lines_of_say(cell.source) for cell in code_cells(read(stem))),
        }
    return pd.DataFrame.from_dict(rows, orient="index")


if __name__ == "__main__":
    counts = measure(sys.argv[1:] or chapters())
    median = counts.shown.median()
    counts.loc["in all"] = counts.sum()
    counts["share shown"] = (counts.shown / (counts.shown + counts.hidden)).map("{:.0%}".format)
    print(counts.to_string())
    print(f"The median chapter shows {median:g} lines.")
