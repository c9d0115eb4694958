from zipfile import ZipFile

import nbformat
import pytest
from bs4 import BeautifulSoup
from jupyter_core.utils import ensure_event_loop

from cgin.publishing import cache, site


@pytest.fixture(scope="module")
def built(shared_book):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GITHUB_REPOSITORY", "ana/book")
        return site.build()


def article(file):
    return BeautifulSoup(file.read_text("utf-8"), "html.parser").article


def test_a_chapter_becomes_a_page(built):
    page = article(built / "part/lesson.html")
    name = r"<script>$x$ *y* [a](b) @nobody2000 | \(z\)"
    said = next(p for p in page.select("section > p") if "The seed is" in p.text)
    assert said.text == f"The seed is 0, and the name is {name}. See the start."
    assert said.a["href"] == "../index.html"
    assert "say(f" not in page.text
    assert [cell.text for cell in page.select("details.folded td")] == [name, "0.123"]
    assert page.select_one("figure figcaption em").text == "rises"
    assert page.select_one("a[href^='../bibliography.html#']")
    assert "6 * 7" in page.select_one("details.solution").text
    assert "It is 42." in page.select_one("details.solution").text
    assert "verify" not in page.text
    assert "blanks are for this chapter's notebook" in page.text.replace("’", "'")
    assert page.select_one("#seed")
    front = article(built / "index.html")
    assert front.select_one("a[href='part/lesson.html#seed']")
    assert "Your findings" not in front.text
    assert all((built / "part" / image["src"]).is_file() for image in page.select("img"))


def test_the_download_is_a_plain_notebook(built, shared_book):
    file = built / "notebooks/lesson.ipynb"
    needs, install, title, *_, said = nbformat.read(file, as_version=4).cells[:7]
    assert "This notebook needs" in needs.source
    assert "https://github.com/ana/book/raw/notebooks/cgin-" in install.source
    assert "Kipf and Welling (2016)" in title.source
    assert said.outputs[0].data["text/markdown"].endswith("See the start.")
    assert str(shared_book) not in file.read_text("utf-8")


def test_the_site_ships_what_its_links_need(built):
    links = [a["href"] for a in article(built / "part/lesson.html").select(".launch a")]
    assert links == [
        "../notebooks/lesson.ipynb",
        "../notebooks/lesson_student.ipynb",
        "https://colab.research.google.com/github/ana/book/blob/notebooks/lesson.ipynb",
        "https://mybinder.org/v2/gh/ana/book/notebooks?labpath=lesson.ipynb",
        "../install.html",
    ]
    assert "6 * 7" not in (built / "notebooks/lesson_student.ipynb").read_text("utf-8")
    (wheel,) = built.glob("notebooks/*.whl")
    assert f"Get {wheel.name}." in article(built / "install.html").text
    assert wheel.name in (built / "notebooks/requirements.txt").read_text()
    with ZipFile(wheel) as archive:
        assert {"cgin/py.typed", "cgin/_book/book/part/lesson.py"} <= set(archive.namelist())


def test_a_prose_edit_runs_no_code_and_a_warning_keeps_the_old_site(
    built, shared_book, monkeypatch
):
    monkeypatch.delattr(cache, "execute")
    index = shared_book / "book/index.py"
    index.write_text(index.read_text().replace("Start with", "Begin with"))
    site.build()
    assert "Begin with" in article(built / "index.html").text
    assert "-12" in article(built / "index.html").select_one(".printed").text

    index.write_text(index.read_text().replace("#exercises", "#absent").replace("Begin", "Open"))
    with pytest.raises(ValueError, match="book/index.md.*absent") as failure:
        site.build()
    assert "Traceback" not in str(failure.value)
    assert "Begin with" in article(built / "index.html").text


def test_every_failing_chapter_is_named_with_its_cell(book, rewrite):
    rewrite("# %% [markdown]\n# # Title\n# %%\nraise ValueError('Bad.')")
    lesson = book / "book/part/lesson.py"
    lesson.write_text("# %%\nimport warnings\nwarnings.warn('Careful.')")
    with pytest.raises(ValueError) as failure:
        site.build()
    failure.match(r"Chapter index, cell 2 \(raise .*\): ValueError: Bad\.")
    failure.match(r"Chapter lesson, cell 1 \(import warnings\): it wrote to stderr: .*Careful")


def test_the_build_leaves_no_event_loop_open(book, tmp_path, monkeypatch):
    loops = []

    def execute(stem, notebook, *_, **__):
        loops.append(ensure_event_loop())
        return notebook

    monkeypatch.setattr(cache.joblib, "cpu_count", lambda: 2)
    monkeypatch.setattr(cache, "execute", execute)
    cache.executed(tmp_path)
    assert [loop.is_closed() for loop in loops] == [True, True]
