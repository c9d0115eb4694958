"""Read the book: its pages from ``_toc.yml``, and each chapter's cells from its Jupytext file.

A page is known by its *stem*: that of ``book/method/from_scratch.py`` is ``from_scratch``.
"""

import ast
import re
from copy import deepcopy
from functools import cache
from pathlib import Path
from symtable import symtable

import jupytext
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell

from cgin.checks import one_of
from cgin.locations import book_root, book_text

ROLES = ("exercise", "answer", "solution", "check")
TAGS = ("parameters", "hide-input", "remove-input", "tutorial", "report", *ROLES)
_KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}
_CALL = 'from cgin.publishing.exercises import {0}\n\n{0}("{1}", {2}, globals())'
_REMEMBER = """# The exercises are marked with the parameters as they stand here.
from cgin.publishing.exercises import remember

remember({})"""


@cache
def addresses() -> dict[str, str]:
    """Return every page's path within ``book/`` and the site, with no extension, by its stem."""
    found: dict[str, str] = {}
    # A notebook finds its chapter through this list, and must not need Sphinx to read it.
    for address in re.findall(r"(?m)^[ -]*(?:root|file): +(?:book/)?(\S+)", book_text("_toc.yml")):
        stem = Path(address).name
        if stem in found:
            raise ValueError(f"_toc.yml lists two pages named {stem}. Rename one.")
        found[stem] = address
    return found


def source_file(stem: str) -> Path:
    """Return the file in which a page is written."""
    prose = book_root() / f"book/{addresses()[stem]}.md"
    return prose if prose.is_file() else prose.with_suffix(".py")


def chapters() -> list[str]:
    """Return the stems of the pages that run."""
    return [stem for stem in addresses() if source_file(stem).suffix == ".py"]


def as_written(stem: str) -> NotebookNode:
    """Return a chapter's own cells, and refuse one that breaks the conventions."""
    one_of("chapter", stem, chapters())
    file = source_file(stem)
    if not file.is_file():
        raise ValueError(f"_toc.yml lists {stem}, but there is no {stem}.py or {stem}.md there.")
    notebook = jupytext.read(file, fmt="py:percent")
    notebook.metadata = {"kernelspec": _KERNEL}
    for number, cell in enumerate(notebook.cells, 1):
        cell.id = f"cell-{number}"
        try:
            cell.metadata = {"tags": _checked_tags(cell)}
        except ValueError as error:
            raise ValueError(f"{locate(stem, cell)}: {error}") from error
    _check_order(stem, notebook.cells)
    return notebook


def read(stem: str, audited: bool = False) -> NotebookNode:
    """Return a chapter as a reader gets it: unexecuted, with its exercises numbered.

    Each exercise's test gives way to a call of `check`, straight after the blank, so that it shows
    no answer and runs before the solution can replace the reader's own. If the chapter is
    `audited`, each test is itself put to the test, after the solution.
    """
    notebook = as_written(stem)
    cells = []
    number = 0
    for cell in notebook.cells:
        part = role(cell)
        if part == "exercise":
            number += 1
            title = f"**Exercise {number}.** "
            if cell.cell_type == "markdown":
                cell.source = title + cell.source
            else:  # a question that varies with the seed
                marks = {"tags": ["exercise"]}
                cells.append(new_markdown_cell(title, id=f"title-{number}", metadata=marks))
        if part != "check":
            cells.append(cell)
        elif audited:
            cells.append(_added_cell(_CALL.format("audit", stem, number), "audit", number))
        if part == "answer":
            cells.append(_added_cell(_CALL.format("check", stem, number), "check", number))
        if "parameters" in tags(cell) and "answer" in map(role, notebook.cells):
            names = ", ".join(f"{name}={name}" for name in sorted(assigned(cell.source)))
            cells.append(_added_cell(_REMEMBER.format(names), "check", 0))
    notebook.cells = cells
    return notebook


def tags(cell: NotebookNode) -> list[str]:
    """Return a cell's tags."""
    return cell.metadata.get("tags", [])


def role(cell: NotebookNode) -> str | None:
    """Return a cell's part in an exercise, if it has one."""
    return next((name for name in ROLES if name in tags(cell)), None)


def code_cells(notebook: NotebookNode) -> list[NotebookNode]:
    """Return the cells that run."""
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def without(tag: str, notebook: NotebookNode) -> NotebookNode:
    """Return a copy of a chapter, less the cells that have a tag."""
    copy = deepcopy(notebook)
    copy.cells = [cell for cell in copy.cells if tag not in tags(cell)]
    return copy


def locate(stem: str, cell: NotebookNode) -> str:
    """Name a cell by its chapter, its number among all cells and its first line."""
    place = cell.id.replace("-", " ")
    first_line = cell.source.strip().partition("\n")[0]
    return f"Chapter {stem}, {place} ({first_line[:60]})"


def assigned(code: str) -> set[str]:
    """Return the names to which some code gives a value, other than by importing."""
    symbols = symtable(code, "cell", "exec").get_symbols()
    return {symbol.get_name() for symbol in symbols if symbol.is_assigned()}


def _added_cell(code: str, tag: str, number: int) -> NotebookNode:
    metadata = {"tags": [tag], "jupyter": {"source_hidden": number == 0}}
    return new_code_cell(code, id=f"{tag}-{number}", metadata=metadata)


def _checked_tags(cell: NotebookNode) -> list[str]:
    """Return a sound cell's tags. One that only calls `say` and `source` hides its code."""
    for tag in tags(cell):
        one_of("tag", tag, TAGS)
    if cell.cell_type != "code":
        return tags(cell)
    try:
        statements = map(ast.unparse, ast.parse(cell.source).body)
    except SyntaxError as error:
        raise ValueError(f"SyntaxError: {error}") from error
    if role(cell) == "check" and "verify" not in assigned(cell.source):
        raise ValueError("a check defines verify(answer, solution).")
    if all(re.match(r"(page\.)?(say|source)\(", statement) for statement in statements):
        return sorted({*tags(cell), "remove-input"})
    return tags(cell)


def _check_order(stem: str, cells: list[NotebookNode]) -> None:
    # A letter a cell: its role's initial, in capitals for code.
    letters = ""
    for cell in cells:
        initial = (role(cell) or ".")[0]
        letters += initial.upper() if cell.cell_type == "code" else initial
    if rest := re.sub(r"^(\.|[eE]\.*As*S[sS]*C|es+(?![SC]))*", "", letters):
        raise ValueError(
            f"{locate(stem, cells[-len(rest)])}: an exercise is a cell tagged "
            "'exercise', a code cell tagged 'answer', cells tagged 'solution', and a code cell "
            "tagged 'check', in that order."
        )
