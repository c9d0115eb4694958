"""Options, workbooks, node lists, the summary, and a collection of real exports."""

import contextlib
import csv
import gzip
import logging
from pathlib import Path

import networkx as nx
import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cgin import read_graph
from cgin.checks import TooLargeError
from cgin.networks.reading import formats
from cgin.networks.reading.node_list import read_names

SAMPLES = Path(__file__).resolve().parents[4] / "shared" / "inputs"
EDGES = [["source", "target"], ["Ana", "Bo Chen"], ["Bo Chen", "Cy"]]
TEXT = "\n".join(map(",".join, EDGES))
REFUSED = {  # what the message says, and the option that it names
    "small/gephi-adj.csv": ("--format adjlist", {"format": "adjlist"}),
    "small/pandas-unnamed.csv": ("--header", {"header": True}),
    "small/stacked-egos.csv": ("stacks several networks", None),
    "small/tuples.edgelist": ("tuples", None),
    "small/multi.adjlist": ("multi-line adjacency list", None),
    "small/metis.graph": ("METIS", None),
    "small/dimacs.col": ("DIMACS", None),
}


def sample_files():
    if not SAMPLES.is_dir():
        return [pytest.param(None, marks=pytest.mark.skip(reason="the sample exports are absent"))]
    lines = (SAMPLES / "expected.tsv").read_text("utf-8").splitlines()
    return [pytest.param(row, id=row["file"]) for row in csv.DictReader(lines, delimiter="\t")]


@pytest.mark.parametrize("row", sample_files())
def test_sample_exports(row):
    if row["nodes"] == "error":
        with pytest.raises(ValueError, match=row["contains"] or "two columns|no edges"):
            read_graph(SAMPLES / row["file"])
        return
    if row["file"] in REFUSED:
        assert row["or_refuse"]
        cause, cure = REFUSED[row["file"]]
        with pytest.raises(ValueError, match=cause):
            read_graph(SAMPLES / row["file"])
        if cure is None:
            return
    graph = nx.Graph(read_graph(SAMPLES / row["file"], **REFUSED.get(row["file"], ("", {}))[1]))
    assert (len(graph), graph.number_of_edges()) == (int(row["nodes"]), int(row["edges"]))
    assert not row["contains"] or row["contains"] in graph


def test_the_summary_says_all_that_was_lost_and_is_logged(read, caplog):
    text = "Survey\n,from,to,weight\n0,a,b,1\n1,b,a,2\n2,c,c,1\n3,a,d,0\n"
    graph = read(text, directed=False)
    summary = (
        "Read 4 nodes and 1 edge from network.csv (edge list, columns 'from' and 'to'); left out "
        "the title above line 2; ignored unnamed column 1; left out 1 edge of weight 0; left out 1 "
        "self-loop; merged 1 reversed edge, adding up their 'weight'."
    )
    assert graph.graph["summary"] == summary
    assert graph.edges["a", "b"] == {"weight": 3}
    read(text, quiet=True)
    assert caplog.record_tuples == [("cgin.networks.reading", logging.WARNING, summary)]


def test_like_names_stay_apart_and_are_pointed_out(read):
    graph = read("from,to\nAna,007\nANA,7\n")
    assert len(graph) == 4
    assert "2 pairs of like names, such as 'Ana' and 'ANA'" in graph.graph["summary"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"format": "pdf"}, "Choose from: edges"),
        ({"columns": "source"}, "two names or numbers"),
        ({"columns": "source,goal"}, "no column 'goal'.*'source' and 'target'"),
        ({"columns": (0, 1)}, "from 1 to 2"),
        ({"columns": "1,source"}, "two different"),
        ({"encoding": "klingon"}, "Unknown encoding"),
        ({"directed": "yes"}, "Unknown directed"),
        ({"header": "no"}, "Unknown header"),
        ({"sheet": "edges"}, "only to .xlsx"),
        ({"nodes": "absent.csv"}, "Cannot read absent.csv"),
    ],
)
def test_bad_options(read, options, message):
    with pytest.raises(ValueError, match=message):
        read(TEXT, **options)


def test_a_folder_or_a_missing_file(tmp_path):
    for path in (tmp_path, tmp_path / "absent.csv"):
        with pytest.raises(ValueError, match="Cannot read"):
            read_graph(path)


def test_the_size_limit_applies_after_unpacking(read, monkeypatch):
    monkeypatch.setattr(formats, "MAX_BYTES", 1000)
    with pytest.raises(TooLargeError, match="past the limit"):
        read(gzip.compress(b"1,2\n" * 1000), "network.csv.gz")


def test_workbook_numbers_are_names(read, spell):
    rows = [[None, "Survey"], [], [None, "from", "to"], [None, 1, 2.0], [None, "2", "007"]]
    assert spell(read({"data": rows}, "network.XLSX")) == "007-2 1-2"


def test_workbook_matrix(read, spell):
    rows = [[None, "Ana", "Bo", "Cy"], ["Ana", None, 1], ["Bo", 1], ["Cy"]]
    assert spell(read({"data": rows}, "network.xlsx")) == "Ana-Bo Cy"


def test_the_sheet_of_edges_is_found_and_the_others_are_named(save, spell):
    path = save({"nodes": [["id", "age"], ["Dev", 30], ["Ana", 41]], "data": EDGES}, "book.xlsx")
    graph = read_graph(path, nodes=path)
    assert spell(graph) == "Ana-Bo Chen Bo Chen-Cy Dev"
    assert "other sheets ('nodes')" in graph.graph["summary"]


def test_a_sheet_of_notes_is_passed_over(read, spell):
    sheets = {"Read me": [["By", "Kim"]], "Sheet1": EDGES[1:]}
    assert spell(read(sheets, "book.xlsx")) == "Ana-Bo Chen Bo Chen-Cy"


def test_two_sheets_of_edges_need_a_choice(read, spell):
    sheets = {"2023": EDGES, "2024": EDGES[:2]}
    with pytest.raises(ValueError, match="'2023', '2024'.*--sheet"):
        read(sheets, "book.xlsx")
    with pytest.raises(ValueError, match="Unknown sheet"):
        read(sheets, "book.xlsx", sheet="2025")
    assert spell(read(sheets, "book.xlsx", sheet="2024")) == "Ana-Bo Chen"


def test_a_broken_workbook(read):
    with pytest.raises(ValueError, match="not a readable .xlsx"):
        read(b"PK\x03\x04 cut short", "book.xlsx")


@pytest.mark.parametrize(
    ("text", "added"),
    [
        ("Ana\nBo Chen\nCy\nDev Rao\n", ["Dev Rao"]),
        ("Full name\r\nDev Rao\r\nAna\r\n", ["Dev Rao"]),
        ("Dev\n007\n", ["Dev", "007"]),
        ("Ana\nBo Chen\nRao, Dev\n", ["Rao, Dev"]),
        ('"","x"\n"1","Ana"\n"2","Dev"\n', ["Dev"]),
        ("Id,Label,age\n1,Ana,30\n2,Dev,41\n", ["Dev"]),
        (",0\n0,Ana\n1,Dev\n", ["Dev"]),
        ("0\nAna\nDev\n", ["Dev"]),
        ("Ana,Cy,Dev\n", ["Dev"]),
        ("age;name\n41;Dev\n", ["Dev"]),
    ],
)
def test_a_node_list_adds_isolated_nodes(read, save, text, added):
    assert list(read(TEXT, nodes=save(text, "nodes.csv"))) == ["Ana", "Bo Chen", "Cy", *added]


def test_a_node_table_adds_attributes(read, save):
    graph = read(TEXT, nodes=save("name,age,team\nAna,30,red\nDev,41,\n", "nodes.csv"))
    assert (graph.nodes["Ana"], graph.nodes["Dev"]) == ({"age": 30, "team": "red"}, {"age": 41})


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no nodes"),
        ("1\n2\n3\n", "None of its names"),
        ("Teilnehmer\nAna\nCy\n", "a header or a node"),
        ("name,age\nAna,30\n,41\n", "line 3"),
    ],
)
def test_bad_node_lists(read, save, text, message):
    with pytest.raises(ValueError, match=f"nodes.csv: .*{message}"):
        read(TEXT, nodes=save(text, "nodes.csv"))


def test_netzschleuder_heads_its_tables_in_comments(read, save):
    nodes = save('# index, name, _pos\n0,Ana,"array([1., 2.])"\n1,Bo,x\n2,Cy,y\n', "nodes.csv")
    graph = read("# source, target\n0,1\n", nodes=nodes)
    assert dict(graph.nodes(data="name")) == {"0": "Ana", "1": "Bo", "2": "Cy"}


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Ana Lee\nBo Chen\n", ["Ana Lee", "Bo Chen"]),
        ("protein\nsp|P1|A\nsp|P2|B\n", ["sp|P1|A", "sp|P2|B"]),
        ("age,name\n30,Ana\n41,Bo\n", ["Ana", "Bo"]),
        ('"","x"\n"1","Ana"\n"2","Bo"\n', ["Ana", "Bo"]),
        ("0\n7\n", ["0", "7"]),
        ("Ana,Bo,Cy", ["Ana", "Bo", "Cy"]),
        ("Ana", ["Ana"]),
    ],
)
def test_names_are_read_without_a_network(save, text, names):
    assert read_names(save(text)) == names


def test_a_small_file_that_unpacks_to_endless_repeats_is_refused(read):
    with pytest.raises(TooLargeError, match="repeats itself"):
        read(gzip.compress(b"1,2\n" * 2**18) * 400, "network.csv.gz")


def test_far_off_formatted_cells_are_no_part_of_the_table(tmp_path, spell):
    sheet = (book := openpyxl.Workbook()).active
    for row in EDGES:
        sheet.append(row)
    sheet["XFD2"].number_format = sheet["XFD9000"].number_format = "0.00"
    book.save(path := tmp_path / "book.xlsx")
    assert spell(read_graph(path)) == "Ana-Bo Chen Bo Chen-Cy"


STARTS = ["", "from,to,weight\n", ",a,b\n", "*Vertices 2\n", "graph [", "dl n=2 data:", '{"nodes":']
STARTS += ["<graphml><graph>", "%%MatrixMarket matrix coordinate real general\n"]
PIECES = [*'ab012,,;\t  \n\n\n"#[]{}', "NA", "-99", "1e999", "node", "edge", "id", "*Arcs"]


@settings(derandomize=True, deadline=None, max_examples=300, database=None)
@given(
    st.sampled_from(STARTS),
    st.lists(st.sampled_from(PIECES), max_size=30),
    st.sampled_from([None, None, *formats.LAYOUTS]),
)
def test_any_text_gives_a_graph_or_a_value_error(tmp_path_factory, start, pieces, format):
    (path := tmp_path_factory.getbasetemp() / "any.txt").write_text(start + "".join(pieces))
    with contextlib.suppress(ValueError):
        graph = read_graph(path, format=format, quiet=True)
        assert graph.number_of_edges() > 0 == nx.number_of_selfloops(graph)
