from types import SimpleNamespace

import pytest

from cgin.networks.downloads import FILES
from cgin.publishing import cache
from cgin.publishing.chapters import source_file


@pytest.fixture
def key(book, tmp_path, monkeypatch):
    for folder in ("package", "data", "own", "source/book/results"):
        (tmp_path / folder).mkdir()
    monkeypatch.setattr(cache, "PACKAGE", tmp_path / "package")
    monkeypatch.setattr(cache, "distributions", list)
    monkeypatch.setenv("CGIN_DATA", str(tmp_path / "data"))
    monkeypatch.setenv("CGIN_RESULTS", str(tmp_path / "own"))
    monkeypatch.setattr(cache, "execute", lambda stem, notebook, *_, **__: notebook)

    def kept():
        cache.executed(tmp_path / "kept")
        (file,) = (tmp_path / "kept").glob("lesson.*")
        return file

    return kept


@pytest.mark.parametrize(
    "file",
    [
        "package/a.py",
        "package/a.csv",
        "own/a.csv",
        "source/book/results/a.csv",
        f"data/{FILES['cora'].file}",
    ],
)
def test_a_new_or_changed_file_reruns_a_chapter(key, tmp_path, file):
    keys = {key()}
    for content in "12":
        (tmp_path / file).write_text(content)
        keys.add(key())
    assert len(keys) == 3


def test_another_library_version_reruns_a_chapter(key, monkeypatch):
    keys = set()
    for version in "12":
        library = SimpleNamespace(name="numpy", version=version)
        monkeypatch.setattr(cache, "distributions", [library].copy)
        keys.add(key())
    assert len(keys) == 2


@pytest.mark.parametrize(
    ("stem", "old", "new", "reruns"),
    [
        ("lesson", "6 * 7", "7 * 6", True),
        ("lesson", "== solution", "<= solution", True),
        (
            "lesson",
            "Multiply them.",
            'Multiply.\n\n# %% [markdown] tags=["solution"]\n# More.',
            False,
        ),
        ("lesson", "hide-input", "remove-input", False),
        ("index", "12 //", "13 //", False),
    ],
)
def test_only_its_own_code_reruns_a_chapter(key, stem, old, new, reruns):
    before, source = key(), source_file(stem).read_text()
    assert old in source
    source_file(stem).write_text(source.replace(old, new))
    assert (key() != before) == reruns


def test_a_relative_data_folder_is_found_from_the_build(rewrite, tmp_path, monkeypatch):
    (tmp_path / "data").mkdir()
    (tmp_path / "data/words").write_text("found")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("CGIN_DATA", "data")
    rewrite('# %%\nimport os\nprint(open(os.environ["CGIN_DATA"] + "/words").read())')
    source_file("lesson").write_text("")
    notebook = cache.executed(tmp_path / "kept")["index"]
    assert notebook.cells[0].outputs[0].text == "found\n"
