"""Turn an executed chapter into one Markdown document, for the site and the report alike."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from nbformat import NotebookNode

from cgin.publishing.chapters import role, tags
from cgin.wording.markdown import as_markdown, dropdown, element, fenced

_BLANKS = (
    "The blanks are for this chapter's notebook, which tells you whether your answer is right. "
    "To run it, see [the page on installing](install#do-an-exercise). "
    "Here you can only read them, and open the solutions."
)


def to_markdown(notebook: NotebookNode) -> str:
    """Return a chapter's prose, code and outputs."""
    blocks = []
    for part, cells in groupby(notebook.cells, role):
        body = "\n\n".join(_blocks(cells))
        if part == "exercise":
            if _BLANKS not in blocks:
                blocks.append(_BLANKS)
            body = element("div", body, "exercise")
        elif part == "solution":
            body = dropdown("Solution", body, "solution")
        if part != "check":  # only a notebook can run that
            blocks.append(body)
    return "\n\n".join(blocks) + "\n"


def _blocks(cells: Iterable[NotebookNode]) -> Iterator[str]:
    """Yield the Markdown of cells. Folded code with nothing shown in between shares a dropdown."""
    pieces = [piece for cell in cells for piece in _pieces(cell) if piece[1]]
    for title, run in groupby(pieces, lambda piece: piece[0]):
        body = "\n\n".join(markdown for _, markdown in run)
        yield dropdown(title, body, "show-code") if title else body


def _pieces(cell: NotebookNode) -> Iterator[tuple[str, str]]:
    """Yield a cell's pieces of Markdown, each after the title of the dropdown that holds it."""
    if cell.cell_type != "code":
        yield "", cell.source
        return
    if "remove-input" not in tags(cell):
        title = cell.metadata.get("dropdown", "Show code") if "hide-input" in tags(cell) else ""
        yield title, element("div", fenced(cell.source, "python"), "code-cell")
    for printed, outputs in groupby(cell.outputs, lambda output: "text" in output):
        if printed:
            lines = "".join(output.text for output in outputs)
            yield "", element("div", fenced(lines, "text"), "printed")
        else:
            for output in outputs:
                yield "", as_markdown(output.data, output.metadata)
