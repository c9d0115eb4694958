import json
from pathlib import Path

import nbformat
import pytest
from bs4 import BeautifulSoup

from cgin.publishing import rerun, running


def test_a_notebook_runs_in_this_interpreter_beside_the_users_files(book, tmp_path, monkeypatch):
    broken = tmp_path / "jupyter/kernels/python3"
    broken.mkdir(parents=True)
    (broken / "kernel.json").write_text(json.dumps({"argv": ["false"], "display_name": "Other"}))
    monkeypatch.setenv("JUPYTER_PATH", str(tmp_path / "jupyter"))
    monkeypatch.chdir(tmp_path)
    Path("ipykernel.py").write_text("raise SystemExit")
    Path("my {file}.txt").write_text("the user's words")
    rerun.run("index", {"seed": "3", "path": f"{tmp_path}/my {{file}}.txt"}, Path("out.ipynb"))
    notebook = nbformat.read("out.ipynb", as_version=4)
    nbformat.validate(notebook)
    assert notebook.metadata.papermill.parameters == {"seed": 3, "path": "my {file}.txt"}
    assert notebook.cells[-1].outputs[0].text == "the user's words\n"
    assert str(tmp_path) not in Path("out.ipynb").read_text()
    assert "Your findings" not in Path("out.ipynb").read_text()


def test_a_chapter_with_report_cells_shows_neither_its_tutorial_nor_code(book, tmp_path):
    rerun.run("index", {"seed": "3"}, tmp_path / "out.html")
    page = BeautifulSoup((tmp_path / "out.html").read_text("utf-8"), "html.parser")
    assert page.title.text == "Your findings"
    assert page.article.text.split() == ["Your", "findings", "6"]


def test_a_report_stands_alone_and_keeps_text_as_text(book, tmp_path):
    rerun.run("lesson", {"seed": "7"}, tmp_path / "out.html")
    page = BeautifulSoup((tmp_path / "out.html").read_text("utf-8"), "html.parser")
    article, name = page.article, r"<script>$x$ *y* [a](b) @nobody2000 | \(z\)"
    assert f"The seed is 7, and the name is {name}. See the start." in article.text
    assert [cell.text for cell in article.select("td")] == [name, "0.123"]
    assert [maths.text for maths in article.select(".math")] == [r"\(\boldsymbol{h} = \sqrt{x}\)"]
    assert "After Kipf and Welling (2016)" in article.text
    assert "Variational Graph Auto-Encoders" in article.text
    assert len(article.select("img[alt]")) == 3
    assert all(tag["src"].startswith("data:") for tag in page.select("[src]"))
    assert not article.select("script, a:not([href^='https://'])")
    assert [pre.text for pre in article.select("pre") if not pre.find_parent("details")] == [
        "product = None\n"
    ]


@pytest.mark.parametrize(
    ("seed", "message"),
    [
        ("-1", r"^The seed must not be negative\.$"),
        ("1", r"^Chapter index, cell 4 \(import pathlib\): ZeroDivisionError: .*zero$"),
    ],
)
def test_a_failure_is_one_message_and_keeps_the_old_output(book, tmp_path, seed, message):
    output = tmp_path / "out.html"
    output.write_text("earlier")
    with pytest.raises(ValueError, match=message):
        rerun.run("index", {"seed": seed}, output)
    assert output.read_text() == "earlier"
    assert sorted(path.name for path in tmp_path.iterdir()) == ["out.html", "source"]


@pytest.mark.parametrize(
    ("stem", "typed", "output", "message"),
    [
        ("lessen", {}, "out.html", "Choose from: index, lesson"),
        ("index", {"sead": "1"}, "out.html", r"Unknown parameter 'sead'(.|\n)*seed = 0"),
        ("index", {"seed": "1.5"}, "out.html", r"not a valid seed(.|\n)*path = "),
        ("index", {}, "out.pdf", "must end in"),
        ("index", {}, "absent/out.html", "does not exist"),
        ("index", {"path": "./data.html"}, "data.html", "is the same file"),
        ("index", {"path": "data.html:fit"}, "data.html", "is the same file"),
    ],
)
def test_bad_arguments_are_refused_before_the_run(
    book, tmp_path, monkeypatch, stem, typed, output, message
):
    monkeypatch.delattr(running, "execute")
    monkeypatch.chdir(tmp_path)
    Path("data.html").write_text("mine")
    with pytest.raises(ValueError, match=message):
        rerun.run(stem, typed, Path(output))
