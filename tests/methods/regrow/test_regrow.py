import subprocess
import sys

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from threadpoolctl import threadpool_limits

import cgin
from cgin.problem import MECHANISMS, rehearse

AWKWARD = {
    "edge": nx.path_graph(2),
    "triangle": nx.complete_graph(3),
    "star": nx.star_graph(30),
    "tree": nx.balanced_tree(2, 4),
    "complete": nx.complete_graph(12),
    "pieces": nx.disjoint_union_all([nx.path_graph(2), nx.complete_graph(3)] * 8),
    "isolated": nx.disjoint_union(nx.path_graph(2), nx.empty_graph(25)),
}
EDGES = st.lists(st.tuples(st.integers(0, 11), st.integers(0, 11)), max_size=30)


def scores(result, split):
    table = cgin.evaluate(result, split, matchings=["one-step"])
    return table[table.region == "all"].set_index("metric")


def check(result):
    """Probabilities are valid and sum to what is expected, and a draw is a simple graph."""
    model, No = result.model, len(result.graph)
    P = model.rows(np.arange(No + result.n_missing))
    assert ((P >= 0) & (P <= 1)).all() and not P[No:].diagonal().any()
    np.testing.assert_allclose(P[No:], P[No:].T, atol=1e-12)
    np.testing.assert_allclose(P[:No].sum(axis=1), result.expected_missing_degree, atol=1e-6)
    assert P[:No].sum() + P[No:].sum() / 2 == pytest.approx(result.expected_missing_edges)
    i, j = model.draw(np.random.default_rng(0)).T
    assert (i < j).all() and (j >= No).all() and (P[i, j - No] > 0).all()
    assert len(set(zip(i, j, strict=True))) == len(i)
    return P


@pytest.fixture(scope="module")
def fire():
    graph = cgin.load_network("forest-fire", n=600)
    splits = [cgin.hide_nodes(graph, seed=seed) for seed in (100, 101, 102)]
    return [(cgin.complete(split.seen), split) for split in splits]


@pytest.mark.parametrize("name", AWKWARD)
@pytest.mark.filterwarnings("error", "ignore::ResourceWarning")
def test_awkward_graphs_get_the_right_number_of_edges(name):
    graph = AWKWARD[name]
    for n_missing in (1, 2 * len(graph) + 1):
        result = cgin.complete(graph, n_missing, mechanism="uniform", max_rehidings=4)
        check(result)
        pairs = n_missing * len(graph) + n_missing * (n_missing - 1) / 2
        assert result.expected_missing_edges == pytest.approx(nx.density(graph) * pairs)


@given(edges=EDGES, n_missing=st.integers(1, 30), mechanism=st.sampled_from(list(MECHANISMS)))
@settings(max_examples=20, derandomize=True, deadline=None)
def test_any_small_graph_gets_valid_probabilities(edges, n_missing, mechanism):
    graph = nx.Graph([(0, 1), *edges])
    check(cgin.complete(graph, n_missing, mechanism=mechanism, max_rehidings=3))


@pytest.mark.parametrize("mechanism", ["fringe", "snowball"])
def test_the_right_mechanism_gives_a_better_edge_count(mechanism):
    split = cgin.hide_nodes(cgin.load_network("forest-fire", n=500), seed=100, mechanism=mechanism)
    truth = split.graph.size() - split.observed.size()
    right, wrong = (
        cgin.complete(split.observed, split.n_missing, mechanism=m) for m in (mechanism, "uniform")
    )
    assert abs(right.expected_missing_edges - truth) < abs(wrong.expected_missing_edges - truth) / 2
    drawn = right.sample().size() - split.observed.size()
    assert drawn == pytest.approx(right.expected_missing_edges, rel=0.15)


def test_it_beats_copying_and_degree_alone(fire):
    for result, split in fire:
        ours = scores(result, split)
        copy, pa = (scores(cgin.complete(split.seen, method=m), split) for m in ("copy", "pa"))
        assert ours.lift["ap_all_pairs"] > 1.3 * copy.lift["ap_all_pairs"]
        assert ours.value["touch_auc"] > pa.value["touch_auc"] + 0.02


def test_expected_missing_degree_is_calibrated_and_agrees_with_draws(fire):
    expected = np.concatenate([result.expected_missing_degree for result, _ in fire])
    true = np.array([s.graph.degree[v] - k for _, s in fire for v, k in s.observed.degree])
    rng, drawn = np.random.default_rng(0), []
    for result, _ in fire:
        ends = np.concatenate([result.model.draw(rng)[:, 0] for _ in range(20)])
        drawn += list(np.bincount(ends, minlength=600)[:480] / 20)
    for quarter in np.array_split(np.argsort(expected), 4):
        assert expected[quarter].mean() == pytest.approx(true[quarter].mean(), rel=0.25)
        assert expected[quarter].mean() == pytest.approx(np.array(drawn)[quarter].mean(), rel=0.25)


def test_samples_keep_the_clustering(fire):
    samples = [result.sample(seed) for result, _ in fire for seed in range(20)]
    found = np.mean([nx.average_clustering(sample) for sample in samples])
    assert found == pytest.approx(nx.average_clustering(fire[0][1].graph), rel=0.1)


def test_pieces_that_are_really_apart_stay_apart():
    classes = nx.disjoint_union_all(nx.gnp_random_graph(25, 0.4, seed=i) for i in range(8))
    result = cgin.complete(cgin.hide_nodes(classes, seed=100).seen)
    counts = [nx.number_connected_components(result.sample(seed)) for seed in range(5)]
    assert np.mean(counts) > 7


def test_a_tree_grows_back_together_with_few_cycles():
    split = cgin.hide_nodes(cgin.load_network("tree", n=500), seed=100)
    whole = cgin.complete(split.seen).sample()
    assert (
        nx.number_connected_components(whole) < nx.number_connected_components(split.observed) / 3
    )
    assert len(nx.cycle_basis(whole)) < 10


def test_nothing_is_found_in_a_random_graph():
    split = cgin.hide_nodes(cgin.load_network("erdos-renyi", n=600), seed=100)
    result = cgin.complete(split.seen)
    assert abs(scores(result, split).lift["ap_all_pairs"]) < 0.02
    assert nx.average_clustering(result.sample()) < 0.025


def test_another_seed_and_order_keep_the_top_ten():
    graph, tops = cgin.load_network("les-miserables"), []
    for seed in range(4):
        shuffled = nx.empty_graph(np.random.default_rng(seed).permutation(graph).tolist())
        shuffled.add_edges_from(graph.edges)
        tops.append(set(cgin.complete(shuffled, 15, seed=seed).ranking().node[:10]))
    assert all(len(tops[0] & top) >= 9 for top in tops)


@pytest.mark.parametrize("counts", [{0: 4, 1: 0}, {0: 0, 1: 3}, {0: 5, 1: 4}])
def test_two_modes_stay_apart(counts):
    seen = cgin.observe(nx.davis_southern_women_graph(), counts, mechanism="uniform")
    result = cgin.complete(seen)
    assert not check(result)[seen.sides[:, None] == seen.sides[32:]].any()
    expected = 89 * ((18 + counts[0]) * (14 + counts[1]) / (18 * 14) - 1)
    assert result.expected_missing_edges == pytest.approx(expected)
    drawn = [result.sample(seed).size() - 89 for seed in range(30)]
    # A handful of new nodes gives a draw little time to catch up with its pace.
    assert np.mean(drawn) == pytest.approx(expected, rel=0.2)


@given(
    edges=EDGES,
    mechanism=st.sampled_from(list(MECHANISMS)),
    every=st.integers(1, 3),
    counted=st.booleans(),
)
@settings(max_examples=20, derandomize=True, deadline=None)
def test_samples_meet_the_degrees_that_are_known(edges, mechanism, every, counted):
    graph = nx.Graph([*nx.cycle_graph(12).edges, *((u, v) for u, v in edges if u != v)])
    split = cgin.hide_nodes(graph, 0.3, mechanism=mechanism)
    known = dict(graph.degree(list(split.observed)[::every]))
    count = split.n_missing if counted else None
    if count or any(split.observed.degree[v] < k for v, k in known.items()):
        seen = cgin.observe(split.observed, count, degrees=known, mechanism=mechanism)
        result = cgin.complete(seen, max_rehidings=3)
        check(result)
        assert all(dict(result.sample(seed).degree(known)) == known for seed in range(5))


@pytest.mark.parametrize("factor", [0.5, 2])
def test_a_draw_follows_the_total_that_it_is_given(fire, factor):
    model, rng = fire[0][0].model, np.random.default_rng(0)
    edges = model.grower.draw_nameless(model.seen, rng, factor * model.totals)
    assert len(edges) == pytest.approx(factor * model.totals.sum(), rel=0.03)


@pytest.mark.parametrize("n_groups", [2, 12])
def test_every_group_gets_the_nameless_nodes_that_its_degrees_need(n_groups):
    # Each group lost two nodes, and has a member who knew both. So no nameless node is to spare.
    graph = nx.disjoint_union_all(nx.gnp_random_graph(10, 0.4, seed=i) for i in range(n_groups))
    graph.add_edges_from((v, v + k) for v in range(0, len(graph), 10) for k in (8, 9))
    nx.set_node_attributes(graph, {v: f"form {v // 10}" for v in graph}, "form")
    left = graph.subgraph(v for v in graph if v % 10 < 8)
    true = dict(graph.degree(left))
    seen = cgin.observe(left, 2 * n_groups, missing=[], degrees=true, within="form")
    result = cgin.complete(seen, max_rehidings=20)
    for seed in range(5):
        sample = result.sample(seed)
        assert dict(sample.degree(left)) == true
        assert min(degree for _, degree in sample.degree) > 0
        pieces = nx.connected_components(sample)
        assert all(len({v // 10 for v in piece if v in left}) == 1 for piece in pieces)


@pytest.mark.parametrize("seed", range(3))
def test_true_degrees_are_met_when_everyone_names_as_many_as_the_cap(seed):
    graph = nx.DiGraph(nx.random_k_out_graph(60, 3, 2, self_loops=False, seed=seed))
    left = nx.DiGraph(graph.subgraph(range(50)))
    unsaid = list(left.out_edges(range(5)))
    left.remove_edges_from(unsaid)
    true = dict(nx.Graph(graph).degree(left))
    seen = cgin.observe(left, 10, nonrespondents=range(5), degrees=true, cap=3)
    model, rng = cgin.complete(seen, max_rehidings=20).model, np.random.default_rng(0)
    # Given the true ties among the named, the nameless nodes have hardly a place to spare.
    answers = np.array([(seen.positions[u], seen.positions[v]) for u, v in unsaid])
    model.first.draw_for = lambda part, rng: answers
    for _ in range(10):
        sample = nx.DiGraph([*seen.ends.tolist(), *model.draw(rng).tolist()])
        assert {v: nx.Graph(sample).degree[seen.positions[v]] for v in left} == true
        assert max(dict(sample.out_degree).values()) <= 3


def test_true_degrees_raise_the_lift(fire):
    result, split = fire[0]
    told = cgin.complete(cgin.observe(split.observed, 120, degrees=dict(split.graph.degree)))
    lifts = [scores(each, split).lift["ap_all_pairs"] for each in (result, told)]
    assert lifts[1] > 1.4 * lifts[0]


def test_one_grower_serves_any_rehearsal(fire):
    (result, split), rng = fire[0], np.random.default_rng(0)
    again = next(rehearse(split.seen, rng))
    expected = again.seen.adjacency.nnz / 2 * ((480 / 384) ** 2 - 1)
    assert len(result.model.draw_for(again.seen, rng)) == pytest.approx(expected, rel=0.1)


def test_the_thread_count_changes_nothing(fire):
    result, split = fire[0]
    with threadpool_limits(3):
        again = cgin.complete(split.seen).probabilities()
    np.testing.assert_array_equal(again, result.probabilities())


def test_torch_is_not_imported():
    code = "import sys, cgin.methods.masked; sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
