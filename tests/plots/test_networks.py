import math
from itertools import combinations

import matplotlib.pyplot as plt
import networkx as nx
import numpy as np
import pytest

import cgin
from cgin.plots import networks, theme


@pytest.fixture(autouse=True)
def close_figures():
    yield
    plt.close("all")


def drawn(ax):
    """Return the observed edges, observed nodes, missing edges and missing nodes on `ax`."""
    nodes, edges, lost_nodes, lost_edges = ax.collections
    return [
        edges.get_segments(),
        nodes.get_offsets(),
        lost_edges.get_segments(),
        lost_nodes.get_offsets(),
    ]


def test_a_path_is_drawn_straight_with_edges_of_length_one():
    places = networks.layout(nx.path_graph(8))
    for u, v in combinations(range(8), 2):
        assert math.dist(places[u], places[v]) == pytest.approx(v - u, rel=0.02)


def test_a_grid_too_large_for_all_distances_keeps_its_shape():
    places = networks.layout(nx.grid_2d_graph(30, 30))
    pairs = list(combinations(list(places)[::13], 2))
    on_page = [math.dist(places[u], places[v]) for u, v in pairs]
    assert np.corrcoef(on_page, [math.dist(u, v) for u, v in pairs])[0, 1] > 0.98


def test_components_do_not_overlap_and_no_two_nodes_share_a_place():
    parts = [nx.star_graph(9), nx.complete_graph(5), nx.path_graph(2), nx.empty_graph(7)]
    graph = nx.disjoint_union_all(parts)
    places = networks.layout(graph)
    assert places == networks.layout(graph)
    assert min(math.dist(a, b) for a, b in combinations(places.values(), 2)) > 0.2
    points = [np.array([places[node] for node in part]) for part in nx.connected_components(graph)]
    for a, b in combinations(points, 2):
        assert (a.max(axis=0) < b.min(axis=0)).any() or (b.max(axis=0) < a.min(axis=0)).any()


def test_inferred_nodes_go_among_their_neighbours_or_underneath():
    completed = nx.Graph([("a", "x"), ("b", "x"), ("x", "y")])
    completed.add_node("alone")
    places = networks.place_inferred(completed, {"a": (0, 0), "b": (10, 4)})
    assert (places["a"], places["b"]) == ((0, 0), (10, 4))
    assert math.dist(places["x"], (5, 2)) < 0.5
    assert 0 < math.dist(places["y"], places["x"]) < 0.5
    assert places["alone"][1] < 0


def test_an_edge_is_missing_if_either_end_is():
    names = [(0, 1), "$x^$", 2.5, frozenset("a")]
    graph = nx.path_graph(names)
    places = networks.layout(graph)
    _, ax = theme.figure()
    networks.draw(ax, graph, places, missing=["$x^$"])
    assert [len(part) for part in drawn(ax)] == [1, 3, 2, 1]
    assert tuple(drawn(ax)[3][0]) == places["$x^$"]


def test_a_nonrespondents_observed_ties_are_not_drawn_as_inferred():
    observed, completed = nx.Graph(["ab", "bc"]), nx.Graph(["ab", "bc", "cd"])
    places = networks.layout(completed)
    _, ax = theme.figure()
    colours = dict(zip("abcd", ["red", "red", "blue", "blue"], strict=True))
    networks.draw(ax, completed, places, ["c"], observed=observed, colours=colours)
    np.testing.assert_array_equal(drawn(ax)[2], [[places["c"], places["d"]]])
    assert ax.collections[0].get_facecolors()[:, 0].tolist() == [1, 1, 0]


def test_observed_nodes_stay_put_when_a_hidden_node_has_an_inferred_name():
    graph = nx.relabel_nodes(cgin.load_network("karate"), {0: "missing-1"})
    split = cgin.Split(graph, hidden=["missing-1", 33])
    completed = cgin.complete(split.observed, 2, method="pa").sample()
    true, guessed = map(drawn, networks.beside_truth(split, completed).axes)
    np.testing.assert_array_equal(true[1], guessed[1])
    assert len(true[2]) == graph.degree["missing-1"] + graph.degree[33]
    assert len(guessed[2]) == completed.size() - split.observed.size()
    assert len(guessed[3]) == 2


@pytest.mark.parametrize(("alone", "notes"), [("", []), ("yz", ["2 missing, with no tie"])])
def test_inferred_nodes_with_no_tie_are_explained(alone, notes):
    completed = nx.Graph(["ab", "bx"])
    completed.add_nodes_from(["c", *alone])
    _, ax = theme.figure()
    networks.draw(ax, completed, {"a": (0, 0), "b": (1, 0), "c": (1, 1)})
    assert [note.get_text() for note in ax.texts] == notes
