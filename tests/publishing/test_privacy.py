import json
from html import unescape
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook

from cgin.publishing.privacy import named_files, without_folders
from cgin.wording.markdown import text


@pytest.mark.parametrize("folder", ["secret_clients", "secret 王's [2]"])
@pytest.mark.parametrize("typed", ["{home}/{}", "~/{}", "{}", "./{}", "{}:fit", "karate, {}"])
@pytest.mark.parametrize("wrap", [str, lambda value: [value]])
def test_no_spelling_of_a_path_keeps_its_folders(tmp_path, monkeypatch, folder, typed, wrap):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    file = tmp_path / folder / "mine.py"
    file.parent.mkdir()
    file.touch()
    value = typed.format(f"{folder}/mine.py", home=tmp_path)
    spellings = [value, repr(value), json.dumps(value), text(value), str(file), text(file)]
    cells = [new_code_cell(f"Read {spelling}.") for spelling in spellings]
    notebook = new_notebook(cells=cells, metadata={"papermill": {"path": wrap(value)}})
    cleaned = without_folders(notebook, named_files([wrap(value), 1]))
    assert all("mine.py" in cell.source for cell in cleaned.cells)
    written = unescape(nbformat.writes(cleaned))
    assert "secret" not in written
    assert tmp_path.name not in written


def test_a_bare_name_that_is_made_absolute_loses_its_folders_too(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("mine.csv").touch()
    notebook = new_notebook(cells=[new_code_cell(f"{tmp_path}/mine.csv and 1/2")])
    cleaned = without_folders(notebook, named_files(["mine.csv", "1/2", "/"]))
    assert cleaned.cells[0].source == "mine.csv and 1/2"
