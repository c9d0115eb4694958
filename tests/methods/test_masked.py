import itertools
import subprocess
import sys

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse import csr_array
from threadpoolctl import threadpool_limits

import cgin
from cgin.methods.masked import sparse
from cgin.methods.masked.edges import MaskedEdges
from cgin.methods.masked.factorising import factorise
from cgin.methods.masked.features import MAX_PARTNERS, nearby_pairs
from cgin.methods.masked.learning import learn_rate
from cgin.methods.masked.pieces import fragment_sizes, make_room
from cgin.methods.masked.rehiding import Rehiding, missing_edges, rehide
from cgin.networks.convert import adjacency
from cgin.problem import MECHANISMS

AWKWARD = {
    "edge": nx.path_graph(2),
    "triangle": nx.complete_graph(3),
    "twenty": nx.gnm_random_graph(20, 40, seed=1),
    "star": nx.star_graph(30),
    "tree": nx.balanced_tree(2, 4),
    "complete": nx.complete_graph(12),
    "pieces": nx.disjoint_union_all([nx.path_graph(2), nx.complete_graph(3)] * 8),
    "isolated": nx.disjoint_union(nx.path_graph(2), nx.empty_graph(25)),
}


def masked(graph, n_missing, **keywords):
    return cgin.complete(graph, n_missing, method="masked", **keywords)


def scores(result, split):
    table = cgin.evaluate(result, split, matchings=["one-step"])
    return table[table.region == "all"].set_index("metric")


def check_probabilities(result):
    model, No = result.model, len(result.graph)
    P = model.rows(np.arange(No + result.n_missing))
    assert ((P >= 0) & (P <= 1)).all()
    np.testing.assert_allclose(P[No:], P[No:].T, atol=1e-12)
    assert not P[No:].diagonal().any()
    np.testing.assert_allclose(P.sum(axis=1), model.missing_degrees(), atol=1e-9)
    i, j = model.draw(np.random.default_rng(0)).T
    assert (i < j).all() and (P[i, j - No] > 0).all()
    assert len(set(zip(i, j, strict=True))) == len(i)


@pytest.fixture(scope="module")
def fire():
    graph = cgin.load_network("forest-fire")
    splits = [cgin.hide_nodes(graph, seed=seed) for seed in (100, 101, 102)]
    return [(masked(split.observed, split.n_missing), split) for split in splits]


def test_strongest_keeps_the_largest_of_each_row():
    M = csr_array([[1.0, 5, 3], [0, 0, 0], [9, 0.1, 0.2]])
    kept = sparse.strongest(M, np.array([2, 2, 1])).toarray()
    np.testing.assert_array_equal(kept, [[0, 5, 3], [0, 0, 0], [9, 0, 0]])


def test_fill_passes_on_what_the_ceiling_takes():
    values = np.array([1.0, 10, 3])
    np.testing.assert_allclose(sparse.fill(values, 2), [0.25, 1, 0.75])
    np.testing.assert_allclose(sparse.fill(values, 7), [1, 1, 1])


def test_clustering_is_exact_on_small_degrees_and_close_on_large():
    small, dense = nx.les_miserables_graph(), nx.gnp_random_graph(200, 0.5, seed=0)
    found = sparse.clustering(adjacency(small))
    np.testing.assert_allclose(found, list(nx.clustering(small).values()))
    found = sparse.clustering(adjacency(dense)).mean()
    assert found == pytest.approx(nx.average_clustering(dense), rel=0.02)


def test_a_hub_does_not_make_every_pair_a_candidate():
    A = adjacency(nx.star_graph(3000))
    u = np.concatenate([u for u, _, _ in nearby_pairs(A, np.ones(3001), np.arange(3001))])
    assert np.bincount(u).max() <= MAX_PARTNERS + 1
    assert len(u) < 20 * 3001


def test_the_regression_finds_a_known_rate_and_does_not_extrapolate():
    rng = np.random.default_rng(0)
    x, exposure = rng.uniform(-1, 1, 20_000), rng.uniform(1, 5, 20_000)
    rate = learn_rate([(x[:, None], rng.poisson(exposure * np.exp(x - 1)), exposure)])
    np.testing.assert_allclose(rate(np.array([[0], [1], [50]])), [np.exp(-1), 1, 1], rtol=0.04)


def test_a_rehiding_accounts_for_every_edge():
    A = adjacency(nx.les_miserables_graph())
    for mechanism in MECHANISMS:
        p = rehide(A, 20, mechanism, np.random.default_rng(0))
        assert p.kept.nnz // 2 + p.lost.nnz + p.n_among == 254


def test_the_edge_count_is_unbiased_over_all_uniform_hidings():
    A = adjacency(nx.lollipop_graph(4, 4))
    estimates, truths = [], []
    for hidden in map(list, itertools.combinations(range(8), 3)):
        kept = np.delete(np.arange(8), hidden)
        estimates.append(missing_edges(A[kept][:, kept], 3, [], "uniform"))
        truths.append([A[kept][:, hidden].nnz, A[hidden][:, hidden].nnz / 2])
    np.testing.assert_allclose(np.mean(estimates, axis=0), np.mean(truths, axis=0))


@pytest.mark.parametrize("mechanism", ["fringe", "snowball"])
def test_the_right_mechanism_gives_a_better_edge_count(mechanism):
    split = cgin.hide_nodes(cgin.load_network("forest-fire", n=500), seed=100, mechanism=mechanism)
    truth = split.graph.number_of_edges() - split.observed.number_of_edges()
    right, wrong = (
        abs(masked(split.observed, split.n_missing, mechanism=m).expected_missing_edges - truth)
        for m in (mechanism, "uniform")
    )
    assert right < wrong / 2


def test_assuming_that_hubs_went_raises_the_edge_count():
    graph = cgin.load_network("ba", n=200)
    hubs, uniform = (masked(graph, 40, mechanism=m) for m in ("hubs", "uniform"))
    assert hubs.expected_missing_edges > 1.3 * uniform.expected_missing_edges


def test_factorising_recovers_separate_neighbourhoods():
    truth = np.repeat(np.eye(3), [3, 4, 5], axis=0)
    C = csr_array(truth @ truth.T - np.eye(12))
    B, anchors = factorise(C, np.ones(12), 3, np.random.default_rng(0))
    np.testing.assert_allclose(B[:, np.argsort(anchors)].toarray(), truth)


@pytest.mark.parametrize("name", AWKWARD)
@pytest.mark.filterwarnings("error", "ignore::ResourceWarning")
def test_awkward_graphs_get_the_right_number_of_edges(name):
    graph = AWKWARD[name]
    for n_missing in (1, 4 * len(graph)):
        result = masked(graph, n_missing, max_rehidings=4)
        check_probabilities(result)
        pairs = n_missing * len(graph) + n_missing * (n_missing - 1) / 2
        assert result.expected_missing_edges == pytest.approx(nx.density(graph) * pairs, rel=0.02)


def test_millions_of_missing_edges_are_fitted_without_drawing_them(monkeypatch):
    monkeypatch.setattr(MaskedEdges, "draw", lambda *_: pytest.fail("drew the edges"))
    result = masked(nx.karate_club_graph(), 5000, max_rehidings=3)
    pairs = 5000 * 34 + 5000 * 4999 / 2
    assert result.expected_missing_edges == pytest.approx(78 / 561 * pairs, rel=0.01)


@given(
    edges=st.lists(st.tuples(st.integers(0, 11), st.integers(0, 11)), max_size=30),
    n_missing=st.integers(1, 30),
    mechanism=st.sampled_from(list(MECHANISMS)),
)
@settings(max_examples=25, derandomize=True, deadline=None)
def test_any_small_graph_gets_valid_probabilities(edges, n_missing, mechanism):
    graph = nx.Graph([(0, 1), *edges])
    check_probabilities(masked(graph, n_missing, mechanism=mechanism, max_rehidings=3))


@pytest.mark.parametrize(
    ("graph", "locality", "cohesion", "groups"),
    [
        (nx.karate_club_graph(), 0.95, 0.8, 1),
        (
            nx.disjoint_union(nx.complete_graph(12), nx.circulant_graph(22, [1, 2, 3, 4, 5])),
            0.5,
            0,
            2,
        ),
    ],
)
def test_draws_have_the_stated_probabilities(graph, locality, cohesion, groups):
    forecast, draws = masked(graph, 8).model.forecast, 3000
    assert len(set(forecast.groups)) == groups
    model = MaskedEdges(adjacency(graph), forecast, locality, cohesion)
    rng, counts = np.random.default_rng(0), np.zeros((42, 42))
    for _ in range(draws):
        counts[tuple(model.draw(rng).T)] += 1
    P, found = model.rows(np.arange(42)), (counts + counts.T)[:, 34:] / draws
    assert (abs(found - P) <= 4.5 * np.sqrt(P * (1 - P) / draws) + 1 / draws).all()
    assert found.sum() == pytest.approx(P.sum(), rel=0.02)


def test_it_beats_copying_and_degree_alone(fire):
    for result, split in fire:
        ours = scores(result, split)
        copy, pa = (
            scores(cgin.complete(split.observed, split.n_missing, method=method), split)
            for method in ("copy", "pa")
        )
        assert ours.lift["ap_all_pairs"] > 1.3 * copy.lift["ap_all_pairs"]
        assert ours.value["touch_auc"] > pa.value["touch_auc"] + 0.03


def test_expected_missing_degree_is_calibrated(fire):
    expected = np.concatenate([result.expected_missing_degree for result, _ in fire])
    true = np.array([s.graph.degree[v] - k for _, s in fire for v, k in s.observed.degree])
    for quarter in np.array_split(np.argsort(expected), 4):
        assert expected[quarter].mean() == pytest.approx(true[quarter].mean(), rel=0.2)


def test_samples_keep_the_clustering(fire):
    found = np.mean([nx.average_clustering(result.sample()) for result, _ in fire])
    assert found == pytest.approx(nx.average_clustering(fire[0][1].graph), rel=0.1)


def test_missing_nodes_are_not_left_isolated_in_a_clustered_network():
    split = cgin.hide_nodes(nx.powerlaw_cluster_graph(300, 3, 0.9, seed=0), seed=100)
    result = masked(split.observed, split.n_missing)
    degrees = np.array(
        [k for s in range(10) for _, k in result.sample(s).degree(result.missing_nodes)]
    )
    assert (degrees == 0).mean() < 0.01 and (degrees == 1).mean() < 0.15


def test_pieces_that_are_really_apart_stay_apart():
    classes = nx.disjoint_union_all(nx.gnp_random_graph(25, 0.4, seed=i) for i in range(8))
    split = cgin.hide_nodes(classes, seed=100)
    whole = masked(split.observed, split.n_missing).sample()
    members = (part & set(classes) for part in nx.connected_components(whole))
    assert all(len({node // 25 for node in part}) <= 1 for part in members)


def test_pieces_that_hiding_broke_off_are_joined_again():
    graph = nx.gnm_random_graph(200, 1000, seed=0)
    graph.add_edges_from((node, 200 + node) for node in range(200))
    expected, joined = [], []
    for seed in range(100, 108):
        split = cgin.hide_nodes(graph, seed=seed)
        result, cut_off = masked(split.observed, split.n_missing), list(nx.isolates(split.observed))
        largest = max(nx.connected_components(result.sample()), key=len)
        expected += list(result.expected_missing_degree[cut_off])
        joined += [node in largest for node in cut_off]
    assert np.mean(expected) == pytest.approx(1, abs=0.15)  # each lost its only neighbour
    assert np.mean(joined) > 0.5


def test_fragments_are_all_but_the_largest_part_of_each_piece():
    # Hiding nodes 2, 6 and 9 cuts a path of nine into 2, 3 and 2, and a path of three down to 2.
    A = adjacency(nx.disjoint_union(nx.path_graph(9), nx.path_graph(3)))
    kept = np.delete(np.arange(12), [2, 6, 9])
    practice = Rehiding(kept, A[kept][:, kept], A[kept][:, [2, 6, 9]], 0)
    assert fragment_sizes(practice, np.repeat([0, 1], [9, 3])).tolist() == [2, 2]


def test_groups_are_merged_only_for_want_of_room():
    groups, anchors, rng = np.array([0, 0, 1, 1]), np.array([0, 1, 2]), np.random.default_rng(0)
    assert make_room(groups, np.array([2, 2, 1, 1]), 1, anchors, rng).tolist() == [0, 0, 1, 1]
    assert not make_room(groups, np.array([2, 2, 1, 1.5]), 1, anchors, rng).any()
    assert not make_room(groups, np.array([2, 2, 1, 1]), 2, anchors, rng).any()


def test_nothing_is_found_in_a_random_graph():
    split = cgin.hide_nodes(cgin.load_network("erdos-renyi"), seed=100)
    result = masked(split.observed, split.n_missing)
    assert abs(scores(result, split).lift["ap_all_pairs"]) < 0.02
    assert nx.average_clustering(result.sample()) < 0.015


def test_node_order_changes_only_the_noise(fire):
    result, split = fire[0]
    shuffled = nx.empty_graph(np.random.default_rng(0).permutation(split.observed).tolist())
    shuffled.add_edges_from(split.observed.edges)
    other = masked(shuffled, split.n_missing)
    assert other.expected_missing_degree.corr(result.expected_missing_degree) > 0.97


def test_the_thread_count_changes_nothing(fire):
    result, split = fire[0]
    with threadpool_limits(3):
        again = masked(split.observed, split.n_missing)
    np.testing.assert_array_equal(again.probabilities(), result.probabilities())


def test_torch_is_not_imported():
    code = "import sys, cgin.methods.masked; sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
