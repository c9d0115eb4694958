"""Run one chapter with a reader's parameters, into a notebook or a report."""

import sys
from pathlib import Path

from cgin.files import obstacle, save
from cgin.publishing.chapters import code_cells, read
from cgin.publishing.notebooks import portable
from cgin.publishing.parameters import convert
from cgin.publishing.privacy import named_files, without_folders
from cgin.publishing.report import to_html
from cgin.publishing.running import execute

_WRITERS = {".ipynb": portable, ".html": to_html}


def run(stem: str, typed: dict[str, str], output: Path) -> None:
    """Check everything that can be checked, then run the chapter and write `output`."""
    notebook = read(stem)
    values = convert(stem, notebook, typed)
    output = output.expanduser()
    inputs = named_files(values.values())
    if cause := obstacle(output, output.suffix, _WRITERS, list(inputs.values())):
        raise ValueError(f"Cannot write {output}: {cause}.")
    executed = execute(stem, notebook, values)
    for cell in code_cells(executed):
        # A warning is for the one who runs it, and names their folders.
        for warning in [each for each in cell.outputs if each.get("name") == "stderr"]:
            sys.stderr.write(warning.text)
            cell.outputs.remove(warning)
    write = _WRITERS[output.suffix.lower()]
    save(output, write(stem, without_folders(executed, inputs)))
