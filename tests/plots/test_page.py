import re
import subprocess
import sys

import matplotlib.pyplot as plt
import pandas as pd
import pytest
from bs4 import BeautifulSoup
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from matplotlib.figure import Figure
from mdit_py_plugins.dollarmath import dollarmath_plugin

import cgin
from cgin.methods import METHODS
from cgin.plots import page, theme

MARKDOWN = MarkdownIt("gfm-like").disable("linkify").use(dollarmath_plugin)
PIECES = [*"\\`*_{}[]()<>&#|~$@:-+=%!.;\"'1a ", "<b>", "&amp;", "1. ", "www.", "\n\n"]


def rendered(markdown):
    return BeautifulSoup(MARKDOWN.render(markdown), "html.parser")


@pytest.fixture
def shown(monkeypatch):
    outputs = []
    monkeypatch.setattr(page, "_in_script", lambda: False)
    monkeypatch.setattr(page, "display", lambda data, **_: outputs.append(data))
    return lambda: rendered(outputs[-1]["text/markdown"])


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(st.sampled_from(PIECES), min_size=1).map("".join).filter(str.strip))
def test_any_text_shows_as_typed(value):
    html = rendered(page.text(value))
    assert html.p.text == " ".join(value.split())
    assert {tag.name for tag in html.find_all()} <= {"p", "span"}


def test_a_table_is_rounded_and_named_for_a_reader(shown):
    frame = pd.DataFrame(
        {
            "node": ["pa", "=SUM(A1)"],
            "auc": [0.91649, float("nan")],
            "lift": [-0.0001, -0.25],
            "share": [0.2, 1.0],
            "n_edges": [12345, 7],
            "holds": [True, False],
            "where": ["[here](#x)", "*there*"],
        },
        index=pd.Index(["cgin", "random-de"], name="method"),
    )
    bold = frame[["auc"]] > 0.9
    page.table(frame, "Scores.", digits={"share": ".0%", "lift": 2}, bold=bold, markdown=["where"])
    assert [[cell.text for cell in row.select("th, td")] for row in shown().select("tr")] == [
        ["Method", "Node", "AUC", "Lift", "Share", "Edges", "Holds", "Where"],
        ["C-GIN", "pa", "0.916", "0.00", "20%", "12,345", "Yes", "here"],
        ["Random-De", "=SUM(A1)", "–", "−0.25", "100%", "7", "No", "there"],
    ]
    assert [cell.text for cell in shown().select("strong")] == ["0.916"]


def test_bars_keep_every_name_whole_and_their_lengths_in_proportion(shown):
    names = ["王伟", "李娜", *(f"The Department of Health and Social Care, wing {w}" for w in "AB")]
    page.bars(pd.DataFrame({"seen": [3, 1, 0, 2], "lost": [1, 1, 0, 0]}, index=names), "Ties.")
    rows = shown().select("tbody tr")
    assert [row.td.text for row in rows] == names
    widths = [re.findall(r"width:([\d.]+)%", str(row)) for row in rows]
    assert widths == [["75.0", "25.0"], ["25.0", "25.0"], ["0.0", "0.0"], ["50.0", "0.0"]]


def test_live_prose_has_no_raw_citation_or_dead_link(shown):
    page.say("""
        See [the start](index)
        and @kipf2016.
    """)
    assert str(shown().p) == "<p>See the start\nand Kipf and Welling (2016).</p>"


def test_source_is_the_real_code_with_a_short_docstring(shown):
    page.source(cgin.hide_nodes)
    assert "def hide_nodes(" in shown().pre.text
    assert "    return " in shown().pre.text
    assert "Examples" not in shown().pre.text
    compile(shown().pre.text, "shown", "exec")


@pytest.mark.parametrize(("width", "alt", "message"), [(12, "A", "phone"), (6, " ", "alt text")])
def test_an_illegible_figure_is_refused(width, alt, message):
    with pytest.raises(ValueError, match=message):
        page.show(Figure(figsize=(width, 3)), "Caption.", alt)


def test_each_method_has_a_colour_of_its_own():
    colours = [theme.PALETTE[name] for name in METHODS]
    assert colours == [theme.PALETTE[theme.label(name)] for name in METHODS]
    assert len(set(colours) - {*theme.SERIES, theme.MISSING, theme.CONTROL}) == len(METHODS)


SCRIPT = """
import matplotlib.pyplot as plt
import pandas as pd
from cgin.plots.page import folded, say, show, table, text

say(f"See [the start](index), on {text('<b>R&D')}.")
with folded("More"):
    table(pd.DataFrame({"auc": [0.91649]}, pd.Index(["cgin"], name="method")), "Scores.")
plt.plot([1, 3, 2])
show(plt.gcf(), "It rises.", "A line")
plt.savefig("own.png")
"""


def test_a_plain_script_gets_text_and_a_saved_figure(tmp_path):
    (tmp_path / "figure-1.png").write_text("mine")
    said = subprocess.check_output([sys.executable, "-c", SCRIPT], cwd=tmp_path, text=True)
    assert [" ".join(line.split()) for line in said.splitlines() if line] == [
        "See the start, on <b>R&D.",
        *["More", "Scores.", "Method AUC", "C-GIN 0.916"],
        *[f"Saved {tmp_path / 'figure-2.png'}", "It rises."],
    ]
    assert (tmp_path / "figure-1.png").read_text() == "mine"
    assert all(plt.imread(tmp_path / name).std() > 0 for name in ["figure-2.png", "own.png"])
