"""Refuse outputs that do not belong on a page of the book."""

import re
import sys
from html import unescape
from pathlib import Path
from tempfile import gettempdir

from nbformat import NotebookNode

from cgin.locations import book_root
from cgin.networks.downloads import data_folder
from cgin.publishing.chapters import code_cells, locate

_REPR = r" at 0x[0-9a-f]+|<(Axes|Figure|class|function)\b|\bnp\.\w+\(|\barray\(\[|\bdtype[:=]"


def check_outputs(stem: str, notebook: NotebookNode) -> None:
    """Raise at the first warning, object repr, bare figure or path of this machine."""
    for cell in code_cells(notebook):
        for output in cell.outputs:
            if problem := _problem(output):
                raise ValueError(f"{locate(stem, cell)}: {problem}")


def _problem(output: NotebookNode) -> str | None:
    if output.get("name") == "stderr":
        return f"it wrote to stderr: {output.text.strip()}"
    if "text" in output:
        words = output.text
    elif "cgin" not in output.metadata:
        shown = output.data.get("text/plain", "")
        return f"it shows a bare object: {shown[:80]!r}. Use print, say, table or show."
    elif output.metadata.cgin.kind == "source":
        return None
    else:
        words = re.sub(r"base64,[\w+/=]+", "", output.data.get("text/markdown", ""))
    # Quoted code may rightly say "np.array([". Tables and `text` escape what they show.
    unquoted = re.sub(r"(?s)(`+).+?\1", "", words)
    if found := re.search(f"({_REPR}).{{0,30}}", unescape(unquoted)):
        return f"it shows an object's repr: {found[0]!r}."
    folders = [book_root(), Path.home(), Path(sys.prefix), Path(gettempdir()), data_folder()]
    names = "|".join(re.escape(str(folder.absolute())) for folder in folders if folder.name)
    if found := re.search(rf"(?<![\w./-])({names})\b\S*", unescape(words)):
        return f"it shows a path of this machine: {found[0]}"
    return None
