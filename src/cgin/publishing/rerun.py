"""Run one chapter with a reader's parameters, into a notebook or a report."""

import sys
from pathlib import Path

from cgin.files import obstacle, save
from cgin.publishing import chapters, notebooks, parameters, privacy, report, running

_WRITERS = {".ipynb": notebooks.portable, ".html": report.to_html}


def run(stem: str, typed: dict[str, str], output: Path) -> None:
    """Check everything that can be checked, then run the chapter and write `output`."""
    notebook = chapters.read(stem)
    values = parameters.convert(stem, notebook, typed)
    output = output.expanduser()
    inputs = privacy.named_files(values.values())
    if cause := obstacle(output, output.suffix, _WRITERS, list(inputs.values())):
        raise ValueError(f"Cannot write {output}: {cause}.")
    executed = running.execute(stem, notebook, values)
    for cell in chapters.code_cells(executed):
        # A warning is for the one who runs it, and names their folders.
        for warning in [each for each in cell.outputs if each.get("name") == "stderr"]:
            sys.stderr.write(warning.text)
            cell.outputs.remove(warning)
    write = _WRITERS[output.suffix.lower()]
    save(output, write(stem, privacy.without_folders(executed, inputs)))
