import pickle
from collections import Counter

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import cgin
from cgin.problem import MECHANISMS


@settings(derandomize=True, deadline=None, max_examples=40)
@given(
    st.integers(2, 40), st.floats(0.01, 0.99), st.integers(0, 99), st.sampled_from(list(MECHANISMS))
)
def test_a_split_is_the_induced_subgraph_and_the_rest(n, fraction, seed, mechanism):
    graph = nx.gnm_random_graph(n, n, seed=seed)
    split = cgin.hide_nodes(graph, fraction, seed, mechanism)
    assert sorted([*split.observed, *split.hidden]) == list(graph)
    assert 1 <= split.n_missing < n and abs(split.n_missing - fraction * n) < 1
    assert nx.utils.edges_equal(split.observed.edges, graph.subgraph(split.observed).edges)
    expected = nx.to_numpy_array(graph, [*split.observed, *split.hidden])
    assert (split.adjacency().toarray() == expected).all()


def test_the_observed_graph_is_no_view_of_the_whole():
    split = cgin.hide_nodes(nx.karate_club_graph())
    assert not hasattr(split.observed, "_graph")


def test_the_seed_decides_the_split():
    first, again, other = (cgin.hide_nodes(nx.path_graph(50), seed=s).hidden for s in (1, 1, 2))
    assert first == again != other


@pytest.mark.parametrize(
    ("mechanism", "chance"),
    [("uniform", 1 / 5), ("hubs", 5 / 13), ("fringe", (1 / 5) / (1 / 5 + 4 / 2))],
)
def test_how_often_the_centre_of_a_star_goes(mechanism, chance):
    whole, rng = cgin.observe(nx.star_graph(4), 1), np.random.default_rng(0)
    hidden = Counter(MECHANISMS[mechanism].order(whole, rng)[0] for _ in range(4000))
    assert hidden[0] / 4000 == pytest.approx(chance, abs=0.025)


@pytest.mark.parametrize("seed", range(5))
def test_a_crawl_sees_a_ball_around_some_node(seed):
    graph = nx.grid_2d_graph(7, 7)
    split = cgin.hide_nodes(graph, 0.5, seed, "snowball")
    distances = dict(nx.all_pairs_shortest_path_length(graph))
    assert any(
        max(d[v] for v in split.observed) <= min(d[v] for v in split.hidden)
        for d in distances.values()
    )


@pytest.mark.parametrize("fraction", [0, 1, -0.1, 20, float("nan"), "0.2", None, True])
def test_a_fraction_outside_the_unit_interval_is_refused(fraction):
    with pytest.raises(ValueError, match="fraction must lie between 0 and 1"):
        cgin.hide_nodes(nx.path_graph(9), fraction)


def test_an_unknown_mechanism_lists_the_known():
    with pytest.raises(ValueError, match="uniform, hubs, fringe, snowball"):
        cgin.hide_nodes(nx.path_graph(9), mechanism="random")


def test_the_latest_nodes_are_those_listed_last():
    assert cgin.hide_nodes(nx.path_graph(10), 0.3, mechanism="latest").hidden == [7, 8, 9]


def test_a_split_keeps_directions_and_weights():
    graph = nx.DiGraph([("d", "a", {"weight": 3}), ("a", "b", {"weight": 1}), ("c", "a")])
    observed = cgin.Split(graph, ["b"]).observed
    assert list(observed.edges(data="weight")) == [("d", "a", 3), ("c", "a", None)]


def test_a_method_is_given_nothing_of_the_hidden_nodes():
    graph = nx.relabel_nodes(nx.karate_club_graph(), {0: "the secret one"})
    assert b"secret" not in pickle.dumps(cgin.Split(graph, ["the secret one"]).seen)


def test_a_node_that_is_not_there_cannot_be_hidden():
    with pytest.raises(ValueError, match="no such node"):
        cgin.Split(nx.path_graph(4), [9])
