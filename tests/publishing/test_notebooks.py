import nbformat
import pytest

from cgin.publishing.notebooks import write_all


def run_exercise(path):
    namespace = {"seed": 0}
    for cell in nbformat.read(path, as_version=4).cells:
        if cell.cell_type == "code" and "product =" in cell.source:
            exec(cell.source, namespace)
    return namespace["product"]


def test_a_student_gets_the_blank_and_the_check_but_no_solution(book, tmp_path):
    _, lesson = write_all(book, tmp_path / "class", student=True)
    nbformat.validate(nbformat.read(lesson, as_version=4))
    assert "6 * 7" not in lesson.read_text("utf-8")
    assert "Multiply" not in lesson.read_text("utf-8")
    assert "[the start](index.ipynb)" in lesson.read_text("utf-8")
    assert run_exercise(lesson) is None


def test_a_teacher_gets_the_solution(book, tmp_path):
    _, lesson = write_all(book, tmp_path, student=False)
    assert run_exercise(lesson) == 42


def test_a_students_work_is_never_replaced(book, tmp_path):
    write_all(book, tmp_path, student=True)
    index, lesson = write_all(book, tmp_path, student=True)
    lesson.write_text("my work")
    index.unlink()
    with pytest.raises(ValueError, match="would replace work .* lesson.ipynb"):
        write_all(book, tmp_path, student=True)
    assert lesson.read_text() == "my work"
    assert not index.exists()
