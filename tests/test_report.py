"""The report on a user's file, read as the colleague who receives it would."""

import re
from datetime import date
from importlib.metadata import version

import networkx as nx
import pandas as pd
import pytest
from bs4 import BeautifulSoup

from cgin.networks.surveys import simulated_survey
from cgin.publishing import rerun

LONG = "Department of Comparative Literature and Modern Languages, room "


def report(folder, **parameters):
    rerun.run("your_network", {k: str(v) for k, v in parameters.items()}, folder / "r.html")
    html = (folder / "r.html").read_text("utf-8")
    page = BeautifulSoup(html, "html.parser")
    words = " ".join(page.article.text.split())
    assert folder.name not in html and not page.article.select("pre")
    assert not re.search(r"\b(AP|PA|AUC|(?<!-p )mechanism|fringe|silent|chapter)\b", words)
    assert "contacts.csv" not in words and "prefers-color-scheme: dark" in html
    return page, words


def test_a_report_is_about_its_network(tmp_path):
    names = {33: f"{LONG}1", 0: f"{LONG}2", 32: "王小明", 2: "<b>李华</b>"}
    graph = nx.relabel_nodes(nx.karate_club_graph(), lambda v: names.get(v, f"member {v}"))
    nx.to_pandas_edgelist(graph).to_csv(tmp_path / "mine.csv", index=False)
    page, words = report(tmp_path, path=tmp_path / "mine.csv", n_missing=15, mechanism=-0.2, seed=7)
    assert page.title.text.startswith("What is missing from mine.csv")
    opening = words[: words.index("The whole network in numbers")]
    made = [str(date.today().year), f"cgin {version('cgin')}", "seed 7"]
    found = ["Missing nodes: 15", f"{LONG}1", "Ties have no direction", "0.87 times as high"]
    assert [phrase for phrase in [*made, *found] if phrase not in opening] == []
    assert re.search("Higher than observed[^.]*largest eigenvalue", opening)
    assert "Attributes" not in words and "as many ties as the rest (β = 1)" in words
    assert set(names.values()) <= {cell.text for cell in page.select("td, th")}


def test_a_survey_is_reported_as_one(tmp_path):
    graph = nx.relabel_nodes(simulated_survey(60, seed=0), "pupil {}".format)
    silent = list(graph)[:12]
    graph.remove_edges_from(list(graph.out_edges(silent)))
    nx.to_pandas_edgelist(graph).to_csv(tmp_path / "class.csv", index=False)
    people = pd.DataFrame.from_dict(dict(graph.nodes(data=True)), orient="index")
    people.assign(absent=people.index.isin(silent)).to_csv(tmp_path / "p.csv", index_label="id")
    files = {"path": tmp_path / "class.csv", "nodes": tmp_path / "p.csv"}
    before = nx.relabel_nodes(simulated_survey(60, wave=1), "pupil {}".format)
    nx.to_pandas_edgelist(before).to_csv(tmp_path / "autumn.csv", index=False)
    facts = {"nonrespondents": "absent", "related": tmp_path / "autumn.csv", "by": "gender"}
    page, words = report(tmp_path, **files, **facts)
    said = [
        "Non-respondents: 12 of 60",
        "Ties have directions",
        "ignore the directions of ties: mean degree",
        "Attributes used",
        "Related networks used: autumn.csv",
        "a simple rule, which is to repeat",
        "Homophily by gender",
        "Mixing by gender",
        "Colours show gender",
        "ask ten of them how many ties they have",
        "-p mechanism uniform",
        "ties keep within groups more than by chance",
        "logistic regression",
    ]
    assert [phrase for phrase in said if phrase not in words] == []
    assert re.search("Higher than observed[^.]*density", words) and "Missing nodes" not in words
    shares = [float(cell.text.partition("%")[0]) for cell in page.select(".heat")]
    assert len(shares) == 4 and sum(shares) == pytest.approx(100, abs=2)
    [listed] = [table for table in page.select("table") if "Would name" in table.text]
    assert {row.td.text for row in listed.select("tbody tr")} == set(silent)


def test_a_refusal_names_the_parameter_that_cures_it(tmp_path):
    ties = nx.to_pandas_edgelist(nx.karate_club_graph())
    pd.concat([ties.assign(wave=1), ties.assign(wave=2)]).to_csv(tmp_path / "w.csv", index=False)
    with pytest.raises(ValueError, match="-p where wave=1"):
        report(tmp_path, path=tmp_path / "w.csv", n_missing=3)
    with pytest.raises(ValueError, match="No node has the attribute 'form'.* -p nodes"):
        report(tmp_path, path=tmp_path / "w.csv", n_missing=3, where="wave=2", within="form")
