"""Make notebooks that read well in Jupyter, away from the site."""

from collections.abc import Collection
from pathlib import Path
from textwrap import indent

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell

from cgin.files import save
from cgin.publishing.chapters import chapters, read, role, tags, without
from cgin.publishing.distribution import opening_cells
from cgin.publishing.references import standalone
from cgin.publishing.rendering import to_markdown
from cgin.wording.citations import works_cited
from cgin.wording.markdown import dropdown

# Jupyter shows a collapsed cell's first line, which must not give an answer away.
_FOLDED_NOTE = "# Supporting code. Click to read it.\n"
_SOLUTION_NOTE = "# The solution. Running it replaces your own answer.\n"
# Running a cell opens its collapsed output, so the numbers need a fold of their own.
_NUMBERS = """# The solution's numbers.
from cgin.plots.page import folded

with folded("Show the numbers"):
"""


def portable(
    stem: str, notebook: NotebookNode, student: bool = False, siblings: Collection[str] = ()
) -> str:
    """Return the text of an ``.ipynb`` file, with references resolved and solutions folded."""
    notebook = without("report", notebook)
    if student:
        notebook = without("solution", notebook)
    cells = opening_cells() + notebook.cells
    if listing := works_cited(to_markdown(notebook)):
        cells.append(new_markdown_cell(listing, id="references"))
    for cell in notebook.cells:
        part = role(cell)
        if cell.cell_type == "markdown":
            cell.source = standalone(stem, cell.source, siblings)
            if part == "solution":
                cell.source = dropdown("Solution", cell.source)
        elif part == "solution":
            if "remove-input" in tags(cell):
                cell.source = _NUMBERS + indent(cell.source, "    ")
            else:
                cell.source = _SOLUTION_NOTE + cell.source
            cell.metadata.update(jupyter={"source_hidden": True}, collapsed=True)
        elif part == "answer":
            tags(cell).append("raises-exception")  # a faulty answer does not stop the run
        elif {"hide-input", "remove-input"} & set(tags(cell)):
            cell.source = _FOLDED_NOTE + cell.source
            cell.metadata.jupyter = {"source_hidden": True}
    notebook.cells = cells
    return nbformat.writes(notebook) + "\n"


def write_all(folder: Path, student: bool) -> list[Path]:
    """Write every chapter, unless that would replace a notebook that someone has changed."""
    stems = chapters()
    texts = {folder / f"{stem}.ipynb": portable(stem, read(stem), student, stems) for stem in stems}
    changed = [p.name for p, new in texts.items() if p.exists() and p.read_bytes() != new.encode()]
    if changed:
        raise ValueError(
            f"Nothing was written, because it would replace work in {folder}: "
            f"{', '.join(changed)}. Choose another folder, or move those files."
        )
    for path, new in texts.items():
        save(path, new)
    return list(texts)
