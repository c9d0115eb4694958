"""The compiled statistics, against NetworkX and brute force."""

from itertools import permutations

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cgin.estimation.node_measures import pagerank
from cgin.networks import kernels, statistics
from cgin.problem.observed.from_graph import whole_network

quick = settings(derandomize=True, deadline=None, max_examples=30)
sizes = st.integers(3, 16), st.integers(1, 50), st.integers(0, 99)


@quick
@given(*sizes)
def test_undirected_statistics(n, m, seed):
    graph = nx.gnm_random_graph(n, m, seed)
    A = whole_network(graph).adjacency
    assert statistics.transitivity(A) == pytest.approx(nx.transitivity(graph))
    assert statistics.largest_eigenvalue(A) == pytest.approx(np.linalg.eigvalsh(A.toarray())[-1])
    squares = sum(len(cycle) == 4 for cycle in nx.simple_cycles(graph, 4))
    assert kernels.count_squares(A.indptr, A.indices, np.arange(n)) == squares


@quick
@given(*sizes, st.booleans())
def test_node_measures(n, m, seed, directed):
    graph = nx.gnm_random_graph(n, m, seed, directed)
    arcs = whole_network(graph).arcs
    paths = kernels.dependencies(arcs.indptr, arcs.indices, np.arange(n)) / (n - 1) / (n - 2)
    assert paths == pytest.approx([*nx.betweenness_centrality(graph).values()])
    assert pagerank(arcs) == pytest.approx([*nx.pagerank(graph).values()], abs=1e-4)


@quick
@given(*sizes)
def test_directed_transitivity(n, m, seed):
    graph = nx.gnm_random_graph(n, m, seed, directed=True)
    has = graph.has_edge
    closed = [has(i, k) for i, j, k in permutations(graph, 3) if has(i, j) and has(j, k)]
    found = statistics.directed_transitivity(whole_network(graph).arcs)
    assert found == pytest.approx(np.mean(closed or [0]))


def test_two_mode_clustering_is_that_of_robins_and_alexander():
    graph = nx.davis_southern_women_graph()
    found = statistics.two_mode_clustering(whole_network(graph).adjacency)
    assert found == pytest.approx(nx.bipartite.robins_alexander_clustering(graph))


def test_an_outbreak_on_one_edge_by_hand():
    # It reaches both nodes with chance 0.3, and otherwise one.
    A = whole_network(nx.path_graph(2)).adjacency
    found = statistics.outbreak(A, 0.3, np.random.default_rng(0), runs=2000)
    assert found == pytest.approx(0.3 + 0.7 / 2, abs=0.02)
