"""A guess about a file drops no data unless the data confirms it."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest

from cgin.networks.convert import as_network
from cgin.networks.reading.node_list import read_names

FIRMS = ["BP", "Eni", "Shell", "Total"]
DEALS = np.array([[0, 1, 0, 1], [1, 0, 1, 1], [0, 1, 0, 0], [1, 1, 0, 0]])
ARCS = [(u + 1, v + 1) for u, v in nx.gnm_random_graph(20, 46, 0, directed=True).edges]


def text(*rows):
    return "".join(",".join(map(str, row)) + "\n" for row in rows)


def test_a_firm_called_total_is_a_node(read, save):
    graph = read(pd.DataFrame(DEALS, FIRMS, FIRMS).to_csv())
    assert set(graph["Total"]) == {"BP", "Eni"}
    for firms in ("name\nBP\nEni\nTotal\n", "name,founded\nBP,1909\nEni,1953\nTotal,1924\n"):
        assert "Total" in read("from,to\nBP,Eni\n", nodes=save(firms, "nodes.csv"))


def test_ties_of_total_that_happen_to_be_the_sums_are_kept(read):
    hub = [[0, 1, 0, 1], [0, 0, 1, 1], [1, 0, 0, 1], [1, 1, 1, 0]]
    assert read(pd.DataFrame(hub, FIRMS, FIRMS).to_csv()).degree["Total"] == 6
    assert read("from,to,weight\nBP,Eni,2\nEni,Shell,3\nTotal,BP,5\n").has_edge("Total", "BP")


def test_a_column_of_totals_is_left_out_where_each_has_one_tie(read, spell):
    graph = read(",a,b,c,Total\na,0,1,0,1\nb,1,0,0,1\nc,1,0,0,1\nTotal,2,1,0,3\n")
    assert spell(graph) == "a-b a-c"


def test_totals_in_another_language_may_have_no_corner(read, spell):
    graph = read(",a,b,c,Gesamt\na,0,1,1,2\nb,1,0,0,1\nc,1,0,0,1\nGesamt,2,1,1,\n")
    assert spell(graph) == "a-b a-c"


@pytest.mark.parametrize("word", ["Total", "Summe"])
@pytest.mark.parametrize("margins", ["row", "column", "both"])
def test_totals_that_hold_the_sums_are_left_out(read, word, margins):
    deals = pd.DataFrame(DEALS, list("abcd"), list("abcd"))
    if margins != "row":
        deals[word] = deals.sum(axis=1)
    if margins != "column":
        deals.loc[word] = deals.sum()
    graph = read(deals.to_csv())
    assert (nx.to_numpy_array(graph) == DEALS).all()
    assert "left out totals" in graph.graph["summary"]


@pytest.mark.parametrize("layout", ["edges", "questionnaire"])
def test_pupil_77_is_no_code_for_nobody(read, save, layout):
    arcs = [*ARCS, (1, 77), (2, 77), (3, 77)]
    rows = [("from", "to"), *arcs]
    if layout == "questionnaire":
        chosen = {u: [v for w, v in arcs if w == u] for u in range(1, 21)}
        rows = [("id", *(f"pal{k}" for k in range(9))), *((u, *chosen[u]) for u in chosen)]
    with pytest.raises(ValueError, match="--na 77 .* --na none"):
        read(text(*rows))
    assert read(text(*rows), na="none").in_degree["77"] == 3
    assert "77" not in read(text(*rows), na="77")
    pupils = [["id"], *zip(range(1, 21))]
    assert read(text(*rows), nodes=save(text(*pupils, [77]), "nodes.csv")).in_degree["77"] == 3
    assert "77" not in read(text(*rows), nodes=save(text(*pupils), "nodes.csv"))


@pytest.mark.parametrize(
    ("column", "value", "own"), [("year", 2021, 2019), ("type", "pal", "boss")]
)
def test_a_node_table_with_a_row_for_each_node_is_not_filtered(read, save, column, value, own):
    ties = text(("from", "to", column), *((u, v, value) for u, v in ARCS), (1, 2, "other"))
    listed = [*range(1, 21), 4]  # one row is there twice
    nodes = text(("id", column), *((n, value if n == 1 else own) for n in listed))
    graph = read(ties, where={column: value}, nodes=save(nodes, "nodes.csv"))
    assert [held for _, held in graph.nodes(data=column)].count(own) == 19


@pytest.mark.parametrize("timed", [True, False])
def test_a_log_is_weighed_by_its_rows(read, timed):
    pairs = np.array(list(nx.karate_club_graph().edges))
    log = pd.DataFrame(pairs[np.random.default_rng(0).integers(78, size=400)], columns=["i", "j"])
    expected = log.value_counts().to_dict()
    log = log.assign(t=range(0, 8000, 20)) if timed else log
    graph = read(log.to_csv(index=False))
    assert "number of rows" in graph.graph["summary"]
    for each in (graph, as_network(log).graph()):
        weights = {tuple(sorted(map(int, ends))): w for *ends, w in each.edges(data="weight")}
        assert weights == expected


@pytest.mark.parametrize("rows", [ARCS + ARCS[:1] * 2, ARCS * 3], ids=["a slip", "joined thrice"])
def test_repeats_that_are_no_log_give_no_weights(read, rows):
    assert not nx.get_edge_attributes(read(text(("from", "to"), *rows)), "weight")


def test_one_repeated_row_is_no_second_network(read):
    rows = [(u, v, "A" if i < 23 else "B") for i, (u, v) in enumerate([*ARCS, ARCS[0]])]
    assert read(text(("from", "to", "batch"), *rows)).number_of_edges() == len(ARCS)


@pytest.mark.parametrize("first", [0, 1])
@pytest.mark.parametrize(
    ("head", "row", "third"),
    [
        ([], lambda n: [n % 3], {"values": 2}),
        (["label"], lambda n: [n % 3], {"label": 2}),
        ([], lambda n: [-0.5 - n, n % 2], {"values 1": -2.5, "values 2": 0}),
    ],
)
def test_values_with_a_row_for_each_numbered_node_are_attached(read, save, first, head, row, third):
    ties = text(*((u + first, v + first) for u, v in nx.karate_club_graph().edges))
    graph = read(ties, nodes=save(text(head, *map(row, range(34))), "values.csv"))
    assert (len(graph), graph.nodes[str(2 + first)]) == (34, third)


def test_names_saved_as_floats_are_names(read, save):
    nodes = save(text(("id", "age"), *((float(n), n + 30) for n in range(20, 0, -1))), "nodes.csv")
    assert read(text(*ARCS), nodes=nodes).nodes["1"] == {"age": 31}


def test_values_that_do_not_match_the_numbers_are_refused(read, save):
    labels = save(text(*([n % 2] for n in range(20))), "labels.csv")
    with pytest.raises(ValueError, match="values and no names"):
        read(text(*((u + 100, v + 100) for u, v in ARCS)), nodes=labels)
    with pytest.raises(ValueError, match="values and no names"):
        read(text(*ARCS), nodes=save(text(*([n % 3] for n in range(17))), "short.csv"))
    with pytest.raises(ValueError, match="values and no names"):
        read_names(labels, known=list(map(str, range(20))))


def test_interactions_have_no_direction(read):
    graph = read("Interactor A,Interactor B,Test kind\na,b,x y\nb,a,x y\nb,c,z\nc,d,z\n")
    assert not graph.is_directed() and "--where 'Test kind=x y'" in graph.graph["summary"]


def test_a_second_header_of_plain_words_is_no_node(read):
    with pytest.raises(ValueError, match="Line 2 seems to be a second header"):
        read("from,to\ntext,text\nAna,Bo\nBo,Cy\n")
