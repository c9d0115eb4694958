"""Pajek, GraphML, GEXF, GML, JSON and UCINET DL."""

import io
import json

import networkx as nx
import pytest
from scipy import sparse

from cgin.checks import TooLargeError

VERTICES = '*Vertices 4\n1 "Ana Lee" 0.1 0.2 0.5 box ic Red\n2 O\'Neil\n3 "Cy"\n'
PATH = "Ana Lee-O'Neil Cy-O'Neil 4"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"% note\n*Network x\n{VERTICES}*Arcs\n1 2 1\n*Edges\n2 3 1 c Blue\n", PATH),
        (f'{VERTICES}*Arcs :1 "likes"\n1 2\n*Arcs :2 "helps"\n3 2\n3 4 0\n', PATH),
        (f"{VERTICES}*Arcslist\n2 1 3\n4\n", PATH),
        (f"{VERTICES}*Matrix\n0 1 0 0\n0 0\n0.5 0\n0 0 0 0\n0 0 0 0\n", PATH),
        (f"{VERTICES}*Edges\n1 2\n2 3\n*Partition p\n*Vertices 4\n1\n1\n2\n2\n", PATH),
        ("*vertices 3\n*edges\n1 2\n", "1-2 3"),
        ("*Vertices 5 2\n*Matrix\n1 0 1\n0 1 0\n", "1-3 1-5 2-4"),
        ('*Vertices 2\n1 "Ana"\n2 "Ana"\n*Edges\n1 2\n', "Ana (1)-Ana (2)"),
    ],
)
def test_pajek(read, spell, text, expected):
    assert spell(read(text, "network.NET")) == expected


def test_pajek_attributes(read):
    graph = read(f"{VERTICES}*Edges\n1 2 2.5 c Blue\n", "network.net")
    assert graph.nodes["Ana Lee"] == {"x": 0.1, "y": 0.2, "z": 0.5, "shape": "box", "ic": "Red"}
    assert graph.edges["Ana Lee", "O'Neil"] == {"weight": 2.5, "c": "Blue"}


def test_pajek_labels_without_quotes_keep_their_spaces(read, spell):
    text = "*Vertices 3\n1 Ana Lee\n2 Ana de Sa 0.1 0.2\n3 Bo ic Red\n*Edges\n1 2\n2 3\n"
    assert spell(read(text, "network.net")) == "Ana Lee-Ana de Sa Ana de Sa-Bo"


def test_a_billion_declared_nodes_are_refused(read):
    with pytest.raises(TooLargeError, match="1,000,000,000 nodes"):
        read("*Vertices 1000000000\n*Edges\n1 2\n", "network.net")


def graphml(ids, labels):
    nodes = (
        f'<node id="{i}"><data key="k">{label}</data></node>'
        for i, label in zip(ids, labels, strict=True)
    )
    return (
        '<graphml><key id="k" for="node" attr.name="label"/><graph edgedefault="directed">'
        f'{"".join(nodes)}<edge source="{ids[0]}" target="{ids[1]}" directed="false"/>'
        "</graph></graphml>"
    )


@pytest.mark.parametrize(
    ("ids", "labels", "names"),
    [
        (["n0", "n1"], ["Ana", "007"], ["Ana", "007"]),
        (["ana", "bo"], ["Ana Lee", "Bo Chen"], ["ana", "bo"]),
        ("1234", "xxyy", ["1", "2", "3", "4"]),
        ("123", ["Ana", "Ana", "Bo"], ["Ana (1)", "Ana (2)", "Bo"]),
        ("123", ["Ana", "Bo", ""], ["Ana", "Bo", "3"]),
    ],
)
def test_labels_name_the_nodes_only_in_place_of_serial_ids(read, ids, labels, names):
    assert list(read(graphml(ids, labels), "network.xml")) == names


def test_graphml_groups_and_defaults(read, spell):
    graph = read(
        """<?xml version="1.0"?><!-- By <kim@example.org> -->
        <graphml xmlns="http://graphml.graphdrawing.org/xmlns">
        <key id="c" for="node" attr.name="age" attr.type="int"><default>30</default></key>
        <graph><node id="team"><graph><node id="a"><data key="c">41</data></node><node id="b"/>
        <edge source="a" target="b"/></graph></node></graph></graphml>""",
        "network.graphml",
    )
    assert spell(graph) == "a-b team"
    assert [graph.nodes[node]["age"] for node in "ab"] == [41, 30]


@pytest.mark.parametrize("space", ["http://www.gexf.net/1.1draft", "http://gexf.net/1.3"])
def test_gexf(read, spell, space):
    graph = read(
        f"""<gexf xmlns="{space}" xmlns:viz="{space}/viz"><graph mode="dynamic">
        <attributes class="edge"><attribute id="0" title="key" type="short"/></attributes><nodes>
        <node id="5" label="Ana" start="2020"><viz:size value="2"/></node><node id="6" label="Bo"/>
        </nodes><edges><edge source="5" target="6" type="directed" weight="3">
        <attvalues><attvalue for="0" value="9"/></attvalues></edge></edges></graph></gexf>""",
        "network.gexf",
    )
    assert graph.nodes["Ana"] == {"viz": {"size": 2}, "start": "2020", "original_id": "5"}
    assert list(graph.edges(data=True)) == [("Ana", "Bo", {"key": 9, "weight": 3})]


def test_gexf_colours_in_hex_and_weights_over_time(read):
    graph = read(
        """<gexf xmlns="http://gexf.net/1.3" xmlns:viz="http://gexf.net/1.3/viz">
        <graph mode="dynamic"><attributes class="edge" mode="dynamic">
        <attribute id="weight" title="Weight" type="double"/></attributes>
        <nodes><node id="a"><viz:color hex="#ff0010"/></node><node id="b"/></nodes>
        <edges><edge source="a" target="b"><attvalues>
        <attvalue for="weight" value="2" start="1" end="5"/>
        <attvalue for="weight" value="0" start="5" end="9"/>
        </attvalues></edge></edges></graph></gexf>""",
        "network.gexf",
    )
    assert [graph.nodes["a"]["viz"]["color"][part] for part in "rgb"] == [255, 0, 16]
    assert graph.edges["a", "b"] == {"Weight": [(2, "1", "5"), (0, "5", "9")]}


def test_gml(read, spell):
    graph = read(
        """Creator "graph [ tool"\ngraph\n[ node [ id 0 label "Zoë 1e5" ] node [ id 1 label 7 ]
        node [ id 2 ] edge [ source 0 target 1 value 1e-05 ] edge [ source 0 target 1 ] ]""",
        "network.gml",
    )
    assert spell(graph) == "7-Zoë 1e5 2"
    assert graph.edges["7", "Zoë 1e5"] == {"value": 1e-05}


@pytest.mark.parametrize(
    ("text", "name", "message"),
    [
        ("*Vertices 2\n*Edges\n1 3\n", "network.net", "Line 3"),
        ("*Vertices 2\n*Edges\n1\n", "network.net", "Line 3"),
        (graphml("12", "ab")[:-9], "network.graphml", "not valid GraphML"),
        ("<graphml><graph/><graph/></graphml>", "network.graphml", "2 graphs"),
        ("Ana,Bo", "network.gexf", "--format"),
        ("graph [ edge [ source 0 target 1 ] ]", "network.gml", "undefined source"),
        ("", "network.gml", "no edges"),
        ("anything", "network.xls", "is a .xls file"),
        ("3 2\n2\n1 3\n2\n", "network.adjlist", "METIS"),
        ("c note\np edge 2 1\ne 1 2\n", "network.col", "DIMACS"),
        ("a 1\nb {}\nb 0\n", "network.adjlist", "multi-line"),
        ("digraph {\na -> b\n}", "network.txt", "DOT"),
        ("dl n=3 data:\n0 1", "network.dl", "not valid UCINET DL"),
        ('{"nodes": [{"id": 1}], "links": [{"source": 1}]}', "network.json", "lacks 'target'"),
    ],
)
def test_broken_files(read, text, name, message):
    with pytest.raises(ValueError, match=message):
        read(text, name)


def test_a_saved_sparse_matrix_is_named(read):
    sparse.save_npz(file := io.BytesIO(), sparse.csr_array([[0, 1], [1, 0]]))
    with pytest.raises(ValueError, match="NumPy or SciPy"):
        read(file.getvalue(), "network.npz")


def write_json(graph, path):
    path.write_text(json.dumps(nx.node_link_data(graph, edges="links")))


def write_cyjs(graph, path):
    path.write_text(json.dumps(nx.cytoscape_data(graph)))


@pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph])
@pytest.mark.parametrize(
    "write", [nx.write_graphml, nx.write_gexf, nx.write_gml, nx.write_pajek, write_json, write_cyjs]
)
def test_what_networkx_writes_reads_as_the_same_kind(read, tmp_path, write, kind):
    graph = kind([("Zoë", "Bo Chen", {"weight": 1e-7}), ("Cy", "Zoë", {"weight": 2.5})])
    graph.add_node("Dev")
    write(graph, path := tmp_path / "saved")
    back = read(path.read_bytes(), "saved")
    assert type(back) is kind
    assert nx.to_dict_of_dicts(back) == nx.to_dict_of_dicts(graph)


def test_d3_links_may_give_positions(read, spell):
    text = '{"nodes": [{"name": "Ana"}, {"name": "Bo"}], "links": [{"source": 1, "target": 0}]}'
    assert spell(read(text, "network.json")) == "Ana-Bo"


def test_gephi_leaves_out_weights_of_one(read):
    edges = '<edge source="a" target="b" weight="2"/><edge source="b" target="c"/>'
    graph = read(f"<gexf><graph><edges>{edges}</edges></graph></gexf>", "network.gexf")
    assert list(graph.edges(data="weight")) == [("a", "b", 2), ("b", "c", 1)]


def test_graphml_from_graph_tool_igraph_and_cytoscape(read):
    graph = read(
        """<graphml><key id="k" for="node" attr.name="name" attr.type="double"/>
        <key id="k" for="edge" attr.name="weight" attr.type="double"/>
        <key id="i" for="node" attr.name="inferred" attr.type="boolean"><default>0</default></key>
        <graph><node id="8"><data key="k">101</data></node><node id="9"><data key="k">102</data>
        </node><edge source="8" target="9"><data key="k">0x1.8p+0</data></edge></graph>
        </graphml>""",
        "network.graphml",
    )
    assert list(graph.edges(data="weight")) == [("101", "102", 1.5)]


def test_two_mode_pajek_keeps_its_sides(read):
    graph = read("*Vertices 3 1\n*Edges\n1 2\n", "network.net")
    assert dict(graph.nodes(data="bipartite")) == {"1": 0, "2": 1, "3": 1}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("DL N = 3\nData:\n0 1 0\n1 0 1\n0 1 0", "1-2 2-3"),
        ('dl n=3\nlabels:\nAna,"Bo C",Cy\ndata:\n0 1 0 1 0\n0 0 0 0', "Ana-Bo C Cy"),
        ("dl n=2 labels embedded data:\nAna Bo\nAna 0 1\nBo 1 0", "Ana-Bo"),
        ("dl n=3 format=lowerhalf diagonal=absent data:\n1\n0 1", "1-2 2-3"),
        ("dl n=3 format=edgelist1 labels:\nAna Bo Cy\ndata:\n1 2 3\n2 3 0", "Ana-Bo Cy"),
        ("dl n=3 format=nodelist1\nlabels embedded:\ndata:\nAna Bo Cy", "Ana-Bo Ana-Cy"),
        ("dl nr=1, nc=2\nrow labels:\nAna\ncolumn labels:\nart gym\ndata:\n1 0", "Ana-art gym"),
        ("dl nr=1 nc=1 format=edgelist2 data:\n1 1", "left-1-right-1"),
        ("DL\nN=2 NM=2\nLEVEL LABELS:\nlove\nhate\nDATA:\n0 1\n1 0\n0 0\n0 0", "1-2"),
    ],
)
def test_ucinet(read, spell, text, expected):
    assert spell(read(text, "network.dat")) == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("*Vertices 3\n*Matrix\n0 1 0\n1 0\n", "3 rows of 3 cells"),
        ("*Vertices 3\n*Matrix\n0 1\n1 0\n*Edges\n1 3\n", "3 rows of 3 cells"),
        ("dl n=2\ndata:\n0 1 0\n1 0 1\n0 1 0\n", "2 × 2 has 9 cells, not 4"),
        ("dl n=3 format=edgelist1\ndata:\n1 2 1 2 3 1\n", "more than two ends and a weight"),
    ],
)
def test_data_that_do_not_fit_the_declared_shape_are_refused(read, text, message):
    with pytest.raises(ValueError, match=message):
        read(text, "network.txt")


@pytest.mark.parametrize(("edges", "more"), [("", set()), ("1 3\n", {("1", "3"), ("3", "1")})])
def test_a_pajek_matrix_keeps_its_directions_before_a_section_of_edges(read, edges, more):
    graph = read(f"*Vertices 3\n*Matrix\n0 1 0\n1 0 1\n0 0 0\n*Edges\n{edges}", "network.net")
    assert set(graph.edges) == {("1", "2"), ("2", "1"), ("2", "3")} | more
