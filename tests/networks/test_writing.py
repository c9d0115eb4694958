import os
from pathlib import Path

import networkx as nx
import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import cgin
from cgin.networks import writing
from cgin.networks.simplify import Listing, listed_edges
from cgin.networks.writing import (
    GRAPH_SUFFIXES,
    check_output,
    write_graph,
    write_samples,
    write_table,
)

STORED = Path(__file__).parent / "stored"
ENDINGS = [*GRAPH_SUFFIXES, ".CSV.gz", ".gexf.gz"]
NAMES = ["=SUM(A1)", "<script>", "$x$", "-5", "007", "7", "'=x", "@ana", "#1", "%d", "NA", "Zoë 李"]
NAMES += ['a,"b";c\td', "two\nlines", " padded ", "&amp;", "source", "target", "#N/A", "Total"]
OTHER_READERS = {".graphml": nx.read_graphml, ".gexf": nx.read_gexf, ".gml": nx.read_gml}


def read_back(graph, path):
    write_graph(graph, path)
    return cgin.read_graph(path)


def edge_set(graph):
    return set(map(frozenset, graph.edges))


@pytest.mark.parametrize("ending", ENDINGS)
def test_a_sample_reads_back_with_its_names_attributes_and_marks(tmp_path, ending):
    observed = nx.cycle_graph(NAMES)
    observed.add_node("007", age=30, team="=red")
    observed.add_edge("007", "7", weight=0.5, type="friend")
    observed.graph["summary"] = "Read from /home/ana/secret.csv"
    whole = cgin.complete(observed, 3, method="pa").sample(seed=1)
    whole.add_node("alone", age=41)
    before = repr((whole.nodes(data=True), whole.edges(data=True)))

    back = read_back(whole, path := tmp_path / f"whole{ending}")
    assert (set(back), edge_set(back)) == (set(whole), edge_set(whole))
    assert len(whole.edges) > len(observed.edges)
    for node, data in whole.nodes(data=True):
        assert back.nodes[node] == {"inferred": False} | data
    for u, v, data in whole.edges(data=True):
        assert back.edges[u, v] == {"inferred": False} | data
    assert b"secret" not in path.read_bytes()
    assert repr((whole.nodes(data=True), whole.edges(data=True))) == before
    if ending in OTHER_READERS:
        assert edge_set(OTHER_READERS[ending](path)) == edge_set(whole)


@pytest.mark.parametrize("ending", [".graphml", ".gexf", ".gml", ".csv", ".tsv"])
@settings(derandomize=True, deadline=None, max_examples=30, database=None)
@given(st.lists(st.text("a1 #%'\"=-,;\t\r\n<&é\\{}", min_size=1), min_size=2, unique=True))
def test_any_names_read_back(tmp_path_factory, ending, names):
    graph = nx.path_graph(names)
    back = read_back(graph, tmp_path_factory.getbasetemp() / f"names{ending}")
    assert edge_set(back) == edge_set(graph)


@pytest.mark.parametrize("ending", GRAPH_SUFFIXES)
def test_awkward_attributes_are_kept(tmp_path, ending):
    graph = nx.Graph([(1, "1"), ("1", (2, 3))])
    keys = ["id", "label", "key", "source", "start", "parents", "weight", "é x", "2nd", 5]
    awkward = {key: f"v{i}" for i, key in enumerate(keys)}
    awkward |= {"tags": ["a", 1], "deep": {"er": {"x": "v10"}}, "n": np.int64(8), "huge": 2**70}
    graph.nodes[1].update(awkward | {"none": None, "nan": np.nan, "mixed": 3, "bell": "\a"})
    graph.nodes["1"].update(mixed="x", size=np.inf)
    graph.edges[1, "1"].update(awkward)

    back = read_back(graph, tmp_path / f"whole{ending}")
    assert list(back) == ["1", "1_", "(2, 3)"]
    expected = {*(f"v{i}" for i in range(11)), '["a", 1]', 8, str(2**70), False}
    assert set(back.edges["1", "1_"].values()) == expected
    assert set(back.nodes["1"].values()) - {"\a", "␇"} == expected | {"3"}
    assert len(back.nodes["1"]) == len(expected) + 2


def test_colours_and_places_stay_where_gephi_and_cytoscape_look(tmp_path):
    viz = {"size": 2.0, "color": {"r": 1, "g": 2, "b": 3, "a": 1.0}}
    viz["position"] = {"x": 1.0, "y": 2.0, "z": 0.0}
    graph = nx.Graph([("a", "b")])
    graph.add_node("a", viz=viz, graphics={"x": 1.5, "fill": "#ff0000"})
    for ending, key in ((".gexf", "viz"), (".gml", "graphics")):
        write_graph(graph, path := tmp_path / f"whole{ending}")
        assert OTHER_READERS[ending](path).nodes["a"][key] == graph.nodes["a"][key]


def test_a_users_own_inferred_is_not_taken_for_ours(tmp_path):
    graph = nx.Graph([("a", "b", {"inferred": "by hand"}), ("b", "c", {"inferred": True})])
    back = read_back(graph, tmp_path / "whole.graphml")
    assert back.edges["a", "b"] == {"inferred": False, "inferred_": "by hand"}
    assert back.edges["b", "c"] == {"inferred": True}


@pytest.mark.parametrize("ending", GRAPH_SUFFIXES)
@pytest.mark.parametrize("directed", [True, False])
def test_directions_sides_and_the_typed_order_are_kept(tmp_path, ending, directed):
    nodes = [("a", {"bipartite": 0}), ("d", {"bipartite": 1, "inferred": True})]
    edges = [("e", "a", {"weight": 1e-7}), ("d", "a", {"weight": 1e22, "inferred": True})]
    listing = Listing(nodes=dict(nodes), directed=directed)
    for edge in edges:
        listing.add_edge(*edge)
    back = read_back(listing.simplified().graph(), tmp_path / f"whole{ending}")
    assert back.is_directed() == directed
    assert list(listed_edges(back)) == [(u, v, {"inferred": False} | d) for u, v, d in edges]
    assert back.nodes["d"]["inferred"] is back.edges["d", "a"]["inferred"] is True
    assert dict(back.nodes(data="bipartite")) == {"a": 0, "d": 1, "e": None}


@pytest.mark.parametrize("ending", GRAPH_SUFFIXES)
def test_numbered_nodes_are_not_renamed_by_their_attributes(tmp_path, ending):
    graph = nx.path_graph(2)
    nx.set_node_attributes(graph, {0: "Ana", 1: "Bo"}, "name")
    back = read_back(graph, tmp_path / f"whole{ending}")
    assert dict(back.nodes(data="name")) == {"0": "Ana", "1": "Bo"}


def test_gml_says_that_it_is_undirected_and_has_no_exponents(tmp_path):
    write_graph(nx.Graph([(1, 2, {"weight": 1e-7})]), path := tmp_path / "whole.gml")
    assert "directed 0\n" in path.read_text()
    assert "weight 0.0000001\n" in path.read_text()


@pytest.mark.parametrize("path", sorted(STORED.iterdir()), ids=lambda path: path.name)
def test_files_that_an_earlier_release_wrote_still_open_whole(path):
    graph = cgin.read_graph(path)
    observed = ["Zoë", "007", "=SUM(A1)", "Lee, Ana", "NA", "東京", "Alone"]
    assert dict(graph.nodes(data="inferred")) == {
        node: node not in observed for node in [*observed, "missing-1", "missing-2"]
    }
    assert nx.get_node_attributes(graph, "age") == {"Zoë": 31, "007": 44, "Alone": 29}
    assert (graph.is_directed(), len(graph.edges)) == (False, 13)
    assert graph.edges["Zoë", "Lee, Ana"] == {"inferred": False, "weight": 1e-7, "kind": "family"}
    assert graph.edges["NA", "missing-2"] == {"inferred": True}


def test_a_line_break_in_a_heading_leaves_names_alone(tmp_path):
    graph = nx.Graph([("@ana", "=A1", {"contact\ntype": "x"})])
    back = read_back(graph, tmp_path / "whole.csv")
    assert back.edges["@ana", "=A1"] == {"inferred": False, "contact\ntype": "x"}


def test_a_table_has_gephis_type_column_and_a_node_table(tmp_path):
    graph = nx.DiGraph([("=Bo", "Ana", {"type": "friend"})])
    graph.add_node("Cy", inferred=True, id=7, label="Cy Rao")
    edges, nodes = write_graph(graph, tmp_path / "whole.csv")
    assert pd.read_csv(edges).loc[0, ["Type", "type_"]].tolist() == ["Directed", "friend"]
    assert nodes.name == "whole-nodes.csv"
    assert nodes.read_text().splitlines() == [
        "Id,Label,inferred,id_",
        "'=Bo,'=Bo,false,",
        "Ana,Ana,false,",
        "Cy,Cy Rao,true,7",
    ]
    assert set(cgin.read_graph(edges, nodes=nodes)) == set(graph)


@pytest.mark.parametrize("ending", [".graphml", ".gexf", ".gml", ".csv.gz", ".tsv", ".xlsx"])
def test_a_name_that_the_user_did_not_choose_replaces_only_an_earlier_graph(tmp_path, ending):
    path = write_graph(nx.path_graph(3), tmp_path / f"wave-2{ending}")[0]
    assert check_output(path, named=False) == path
    path.write_text("source,target\nAna,Bo\n")
    with pytest.raises(ValueError, match="another file has that name"):
        check_output(path, named=False)
    assert check_output(path) == path


def test_a_gzipped_file_holds_its_own_name(tmp_path):
    path = write_graph(nx.path_graph(3), tmp_path / "whole.gml.gz")[0]
    assert path.read_bytes()[10:].startswith(b"whole.gml\0")


def test_a_node_table_replaces_only_an_earlier_one(tmp_path):
    path, nodes = write_graph(nx.path_graph(2), tmp_path / "whole.csv")
    write_graph(nx.path_graph(3), path)
    with pytest.raises(ValueError, match="node table of whole.csv: it is the same file"):
        check_output(path, [nodes])
    nodes.write_text("name,age\n")
    with pytest.raises(ValueError, match="another file has that name"):
        write_graph(nx.path_graph(4), path)
    assert (nodes.read_text(), len(cgin.read_graph(path))) == ("name,age\n", 3)


@pytest.mark.parametrize("ending", [".csv.gz", ".xlsx"])
def test_samples_are_stacked_and_never_read_as_one_network(tmp_path, ending):
    samples = [nx.Graph([("a", "b"), ("b", new, {"inferred": True})]) for new in "cd"]
    files = write_samples(iter(samples), path := tmp_path / f"samples{ending}")
    edges, nodes = (
        pd.read_excel(path, None).values() if ending == ".xlsx" else map(pd.read_csv, files)
    )
    assert edges.iloc[:, :4].to_numpy().tolist() == [
        [1, "a", "b", False],
        [1, "b", "c", True],
        [2, "a", "b", False],
        [2, "b", "d", True],
    ]
    assert nodes["Id"].tolist() == list("abcd")
    with pytest.raises(ValueError, match="one for each 'imputation'"):
        cgin.read_graph(path)


def test_samples_that_differ_in_their_added_nodes_each_list_them_under_one_header(tmp_path):
    samples = [nx.Graph([("a", "b")]), nx.Graph([("a", "b")])]
    samples[0].add_node("x", inferred=True, age=3, team="red")
    samples[1].add_node("y", inferred=True, team="blue", age=4)
    _, nodes = write_samples(samples, tmp_path / "samples.csv")
    added = pd.read_csv(nodes).query("inferred")[["imputation", "Id", "age", "team"]]
    assert added.to_numpy().tolist() == [[1, "x", 3, "red"], [2, "y", 4, "blue"]]
    samples[1].add_edge("a", "y", kind="new")
    with pytest.raises(ValueError, match="Sample 2 has other attributes"):
        write_samples(samples, tmp_path / "samples.csv")


@pytest.mark.parametrize("order", [1, -1])
def test_a_sample_may_add_no_node_where_added_ones_have_attributes_of_their_own(tmp_path, order):
    samples = [nx.Graph([("a", "b")]), nx.Graph([("a", "b")])]
    samples[1].add_node("x", inferred=True, bipartite=1)
    _, nodes = write_samples(samples[::order], tmp_path / "samples.csv")
    table = pd.read_csv(nodes)
    assert len(table) == 5
    assert table.dropna()[["Id", "bipartite"]].to_numpy().tolist() == [["x", 1]]


@pytest.mark.parametrize("link", [Path.symlink_to, Path.hardlink_to, None])
def test_a_replaced_file_keeps_its_mode_and_its_links(tmp_path, link):
    (path := (private := tmp_path / "private.graphml")).write_text("old")
    private.chmod(0o600)
    if link:
        link(path := tmp_path / "link.graphml", private)
    write_graph(nx.path_graph(2), path)
    assert (private.stat().st_mode & 0o777, len(cgin.read_graph(private))) == (0o600, 2)
    assert path.samefile(private)


def test_a_table_reads_back_after_its_columns_are_moved(tmp_path):
    graph = nx.Graph([("Ana", "=Bo")])
    graph.add_node("Cy")
    write_graph(graph, path := tmp_path / "whole.csv")
    path.write_text(pd.read_csv(path).iloc[:, ::-1].to_csv(sep=";", index=False) + "  \n")
    assert nx.to_dict_of_lists(cgin.read_graph(path)) == nx.to_dict_of_lists(graph)


def test_formulas_stay_text_in_tables(tmp_path):
    names = ["=SUM(A1)", "+cmd", "-2+3", "@x", "-5", "007"]
    degrees = pd.Series(-1.5, index=pd.Index(names, name="node"), name="=degree")
    write_table(degrees, tmp_path / "degrees.tsv")
    table = pd.read_csv(tmp_path / "degrees.tsv", sep="\t", dtype=str)
    assert table.to_dict("list") == {
        "node": ["'=SUM(A1)", "'+cmd", "'-2+3", "'@x", "-5", "007"],
        "'=degree": ["-1.5"] * 6,
    }
    write_table(degrees, tmp_path / "degrees.xlsx")
    sheet = openpyxl.load_workbook(tmp_path / "degrees.xlsx").active
    assert [(c.value, c.data_type) for c in sheet["A"]] == [(n, "s") for n in ["node", *names]]
    assert sheet["B2"].value == -1.5


def test_bad_paths_are_refused_before_anything_is_written(tmp_path):
    source = tmp_path / "in.csv"
    source.write_text("a,b")
    (tmp_path / "soft.csv").symlink_to(source)
    (tmp_path / "hard.csv").hardlink_to(source)
    (tmp_path / "folder.csv").mkdir()
    causes = {"out.pdf": "must end in", "out.xlsx.gz": "must end in", "no/out.csv": "not exist"}
    causes |= {"folder.csv": "is a folder", "x" * 300 + ".csv": "too long"}
    causes |= dict.fromkeys(["in.csv", "soft.csv", "hard.csv", "folder.csv/../in.csv"], "same file")
    for name, cause in causes.items():
        with pytest.raises(ValueError, match=cause):
            check_output(tmp_path / name, [None, source])
    assert check_output(tmp_path / "out.html", [source], [".html"]) == tmp_path / "out.html"
    assert len(list(tmp_path.iterdir())) == 4


def test_an_unwritable_folder_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(os, "access", lambda *_: False)  # permissions do not bind root
    with pytest.raises(ValueError, match="not writable"):
        check_output(tmp_path / "out.csv")


def test_a_failed_write_keeps_the_old_file(tmp_path, monkeypatch):
    def fill_the_disk(*_):
        yield "<graphml>"
        raise OSError(28, "No space left on device")

    monkeypatch.setitem(writing.MARKUP, "graphml", fill_the_disk)
    (path := tmp_path / "whole.graphml").write_text("old")
    with pytest.raises(ValueError, match="No space left"):
        write_graph(nx.path_graph(2), path)
    assert (path.read_text(), list(tmp_path.iterdir())) == ("old", [path])
