import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import cgin
from cgin.checks import TooLargeError
from cgin.networks import downloads, statistics
from cgin.networks.convert import adjacency
from cgin.networks.statistics import describe, graph_statistics, reachable_cc

pairs = st.tuples(st.integers(0, 11), st.integers(0, 11)).filter(lambda pair: pair[0] != pair[1])
small_graphs = st.lists(pairs, min_size=1, max_size=40).map(
    lambda edges: nx.compose(nx.empty_graph(12), nx.Graph(edges))
)
quick = settings(derandomize=True, deadline=None, max_examples=40)


def by_networkx(graph):
    return [
        2 * graph.number_of_edges() / len(graph),
        nx.average_clustering(graph),
        max(map(len, nx.connected_components(graph))) / len(graph),
        nx.global_efficiency(graph),
        np.linalg.eigvalsh(nx.to_numpy_array(graph, weight=None))[-1],
    ]


def test_a_triangle_with_a_tail_and_a_lone_node_by_hand():
    graph = nx.Graph(["ab", "bc", "ca", "cd"])
    graph.add_node("e")
    assert describe(graph) == pytest.approx(
        {"nodes": 5, "edges": 4, "density": 0.4, "clustering": 7 / 15}
    )
    assert graph_statistics(graph).to_dict() == pytest.approx(
        {
            "mean_degree": 1.6,
            "average_clustering": 7 / 15,
            "largest_component": 0.8,
            "efficiency": (4 + 2 / 2) / 10,
            "largest_eigenvalue": max(np.roots([1, -1, -3, 1])),
        }
    )


@quick
@given(small_graphs)
def test_small_graphs_agree_with_networkx(graph):
    assert graph_statistics(graph).tolist() == pytest.approx(by_networkx(graph))


@pytest.mark.parametrize(
    "graph",
    [
        nx.les_miserables_graph(),
        nx.gnm_random_graph(600, 500, seed=0),
        nx.powerlaw_cluster_graph(200, 3, 0.5, seed=0),
        nx.grid_2d_graph(12, 12),
        nx.path_graph(300),
        nx.cycle_graph(150),
        nx.star_graph(150),
        nx.disjoint_union(nx.star_graph(120), nx.complete_graph(13)),
    ],
    ids=["weighted", "pieces", "hubs", "bipartite", "deep", "regular", "star", "star and clique"],
)
def test_larger_graphs_agree_with_networkx(graph):
    assert graph_statistics(graph).tolist() == pytest.approx(by_networkx(graph), rel=1e-6)


def test_directions_repeats_and_loops_are_ignored():
    messy = nx.MultiDiGraph([(0, 1), (1, 0), (0, 1), (1, 2), (2, 2)])
    assert graph_statistics(messy).equals(graph_statistics(nx.path_graph(3)))


def test_sampled_efficiency_is_close_and_follows_the_seed():
    graph = nx.gnm_random_graph(statistics.EXACT_EFFICIENCY_NODES + 1, 6000, seed=0)
    exact = statistics.efficiency(adjacency(graph), np.random.default_rng(0), len(graph))
    first, again, other = (graph_statistics(graph, seed)["efficiency"] for seed in (0, 0, 1))
    assert first == again != other
    assert [first, other] == pytest.approx([exact, exact], rel=0.003)


def test_every_node_is_as_likely_to_be_a_source():
    A, rng = adjacency(nx.lollipop_graph(4, 6)), np.random.default_rng(0)
    drawn = np.concatenate([statistics.spread_sample(A, 3, rng) for _ in range(1500)])
    assert np.bincount(drawn) / 1500 == pytest.approx(0.3, abs=0.04)


@pytest.mark.parametrize(
    ("name", "nodes", "edges", "clustering"),
    [
        ("bio-s", 924, 3239, 0.6051),
        ("bio-d", 636, 3959, 0.4712),
        ("co-author", 379, 914, 0.7412),
        ("cora", 2708, 5278, 0.2406),
        ("power", 1723, 2394, 0.0759),
    ],
)
def test_table_2(name, nodes, edges, clustering):
    if not downloads.is_available(name):
        pytest.skip(f"The network {name} is not on this machine.")
    row = describe(cgin.load_network(name))
    assert (row["nodes"], row["edges"]) == (nodes, edges)
    # The published values are cut, not rounded, at four places.
    assert clustering <= row["clustering"] < clustering + 1e-4


def test_reachable_cc_of_the_papers_lattices():
    assert reachable_cc(cgin.load_network("grid")) == pytest.approx(0.46946, abs=1e-5)
    assert reachable_cc(cgin.load_network("circulant")) == pytest.approx(0.6)


def test_reachable_cc_of_a_path_by_hand():
    # One triangle, with weights 1, 1 and 1 / 8.
    assert reachable_cc(nx.path_graph(3), decay=7 / 8) == pytest.approx(0.5)
    assert reachable_cc(nx.path_graph(3), n=10**9) == 1


@quick
@given(small_graphs, st.integers(1, 4), st.sampled_from([0, 0.3, 0.9]))
def test_reachable_cc_is_weighted_clustering_of_the_joined_graph(graph, n, decay):
    joined = nx.empty_graph(graph.nodes)
    for u, distances in nx.all_pairs_shortest_path_length(graph, cutoff=n):
        joined.add_weighted_edges_from(
            (u, v, (1 - decay) ** (d - 1)) for v, d in distances.items() if d
        )
    expected = nx.average_clustering(joined, weight="weight")
    assert reachable_cc(graph, n, decay) == pytest.approx(expected)


def test_reachable_cc_is_plain_clustering_with_no_reach():
    graph = nx.karate_club_graph()
    assert reachable_cc(graph, n=1) == pytest.approx(nx.average_clustering(graph))
    assert reachable_cc(graph, decay=1) == pytest.approx(nx.average_clustering(graph))


@pytest.mark.parametrize("bad", [{"n": 0}, {"n": 1.5}, {"decay": -0.1}, {"decay": "0"}])
def test_reachable_cc_names_a_bad_argument(bad):
    with pytest.raises(ValueError, match=f"^{next(iter(bad))} must"):
        reachable_cc(nx.path_graph(3), **bad)


def test_reachable_cc_refuses_to_join_too_many_pairs():
    with pytest.raises(TooLargeError, match="smaller n"):
        reachable_cc(nx.star_graph(10_000))
