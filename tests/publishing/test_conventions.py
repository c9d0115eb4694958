"""What every real chapter must satisfy, as far as can be told without running it."""

import re
import subprocess
import sys

import pytest
from papermill.translators import PythonTranslator

from cgin.publishing.chapters import (
    addresses,
    as_written,
    chapters,
    code_cells,
    read,
    source_file,
    tags,
)
from cgin.publishing.exercises import Exercise
from cgin.publishing.notebooks import write_all
from cgin.publishing.parameters import declared


@pytest.mark.parametrize("stem", chapters())
def test_a_chapter_has_a_title_and_a_seed(stem):
    notebook = read(stem)
    assert notebook.cells[0].source.startswith("# ")
    exec(declared(notebook), {}, defaults := {})
    defaults.pop("__annotations__", None)
    assert type(defaults["seed"]) is int
    read_by_papermill = PythonTranslator.inspect(
        next(c for c in notebook.cells if "parameters" in tags(c))
    )
    assert [parameter.name for parameter in read_by_papermill] == list(defaults)


def test_every_source_is_in_the_contents():
    listed = set(map(source_file, addresses()))
    parts = {path.parent for path in listed}
    sources = {path for part in parts for path in part.iterdir() if path.suffix in (".py", ".md")}
    assert sources == listed


@pytest.mark.parametrize("stem", chapters())
def test_prose_is_never_shown_as_code(stem):
    hidden = {"hide-input", "remove-input", "report"}
    shown = [cell.source for cell in code_cells(read(stem)) if hidden.isdisjoint(tags(cell))]
    assert [source[:60] for source in shown if re.search(r"\bsay\(", source)] == []


def test_nothing_needs_a_name_from_a_cell_that_its_reader_may_lack(tmp_path):
    """Student notebooks have no solutions or report cells, and a check runs only its own."""
    files = write_all(tmp_path, student=True)
    for stem in chapters():
        given = declared(read(stem)) + "\n"
        for number in range(1, sum("exercise" in tags(c) for c in as_written(stem).cells) + 1):
            exercise = Exercise(stem, number)
            files.append(tmp_path / f"{stem}_{number}.py")
            code = exercise.with_needs(exercise.solved)
            files[-1].write_text(given + code, "utf-8")
    command = [sys.executable, "-m", "ruff", "check", "--isolated", "--no-cache", "--select=F821"]
    result = subprocess.run([*command, *files], capture_output=True, text=True)
    assert result.returncode == 0, result.stdout
