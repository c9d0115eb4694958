import re
from contextlib import suppress

import nbformat
import papermill
import pytest

from cgin.locations import book_root
from cgin.publishing.chapters import role
from cgin.publishing.notebooks import write_all

TEACHING = book_root() / "book/reference/teaching.md"


def test_a_student_gets_the_blank_and_the_check_but_no_solution(book, tmp_path):
    _, lesson = write_all(tmp_path / "class", student=True)
    notebook = nbformat.read(lesson, as_version=4)
    nbformat.validate(notebook)
    assert "This notebook needs" in notebook.cells[0].source
    assert list(filter(None, map(role, notebook.cells))) == ["check", "exercise", "answer", "check"]
    assert not any(secret in lesson.read_text("utf-8") for secret in ["6 * 7", "42", "Multiply"])
    assert "[the start](index.ipynb)" in lesson.read_text("utf-8")


@pytest.mark.parametrize(
    ("answer", "student", "mark"),
    [
        ("product = 42", False, "wrong. Multiply."),
        ("for seed in range(45): product = seed", True, "right."),
        ("seed = 0; product = 42", True, "wrong. Multiply."),
        ("product = (", True, "wrong. Trying"),
    ],
)
def test_papermill_marks_a_notebook_and_runs_to_its_end(book, tmp_path, answer, student, mark):
    notebook = nbformat.read(write_all(tmp_path, student)[1], as_version=4)
    next(cell for cell in notebook.cells if role(cell) == "answer").source = answer
    with suppress(papermill.PapermillExecutionError):  # reported only once all cells have run
        papermill.execute_notebook(notebook, tmp_path / "marked.ipynb", {"seed": 2})
    cells = nbformat.read(tmp_path / "marked.ipynb", as_version=4).cells
    _, check = (cell for cell in cells if role(cell) == "check")
    assert check.outputs[0].text.startswith(f"Exercise 1: {mark}")
    shown = [
        out.data["text/markdown"]
        for c in cells
        if role(c)
        for out in c.get("outputs", [])
        if "data" in out
    ]
    assert [words.startswith("<details") for words in shown] == [True] * (not student)


def test_the_teaching_pages_script_marks_past_a_typo_and_a_hang(
    book, tmp_path, monkeypatch, capsys
):
    monkeypatch.chdir(tmp_path)
    notebook = nbformat.read(write_all(tmp_path, student=True)[1], as_version=4)
    answer = next(cell for cell in notebook.cells if role(cell) == "answer")
    answer.source = "product = 42"
    for scratch in ["pritn(1)", "import time; time.sleep(600)"]:
        notebook.cells.insert(notebook.cells.index(answer), nbformat.v4.new_code_cell(scratch))
    (tmp_path / "handins").mkdir()
    (tmp_path / "handins/al.ipynb").write_text("not a notebook")
    nbformat.write(notebook, tmp_path / "handins/bo.ipynb")
    page = TEACHING.read_text("utf-8")
    script = re.search(r"(?s)```python\n(.*?)```", page)[1]
    quick = "timeout_func=lambda cell: 1 if 'sleep' in cell.source else 300"
    exec(script.replace("timeout=300", quick), {})
    damaged, marked = capsys.readouterr().out.splitlines()
    assert damaged.startswith("al.ipynb: could not be run")
    assert marked == "bo.ipynb: Exercise 1: right."


def test_a_students_work_is_never_replaced(book, tmp_path):
    write_all(tmp_path, student=True)
    index, lesson = write_all(tmp_path, student=True)
    lesson.write_text("my work")
    index.unlink()
    with pytest.raises(ValueError, match="would replace work .* lesson.ipynb"):
        write_all(tmp_path, student=True)
    assert lesson.read_text() == "my work"
    assert not index.exists()
