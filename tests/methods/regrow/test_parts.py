import networkx as nx
import numpy as np
import pytest
from scipy.sparse import csr_array

import cgin
from cgin.methods.regrow import steps
from cgin.methods.regrow.arrivals import Arrivals
from cgin.methods.regrow.consensus import line_up
from cgin.methods.regrow.degrees import fill, node_features
from cgin.methods.regrow.features import FEATURES, N_FEATURES
from cgin.methods.regrow.growing import DONOR, Grower, rehearsals_of, watch
from cgin.methods.regrow.growing_graph import STOP
from cgin.methods.regrow.scorer import gradients, train


def test_fill_passes_on_what_the_ceiling_takes():
    values = np.array([1.0, 10, 3])
    np.testing.assert_allclose(fill(values, 2), [0.25, 1, 0.75])
    np.testing.assert_allclose(fill(values, 7), [1, 1, 1])


def test_the_scorer_finds_known_odds_from_unevenly_offered_candidates():
    # Of 200 candidates half are marked, and three times as likely; they are also offered more.
    rng, n = np.random.default_rng(0), 6000
    marked = np.column_stack([rng.random(n) < 0.75, np.tile([1] * 8 + [0] * 2, (n, 1))])
    offered = rng.random(marked.shape) < 0.5
    offered[:, 0] = True
    X = np.stack([marked, np.ones_like(marked)], axis=-1).astype(np.float32)
    W, v = train(X, np.float32(np.where(marked, 0.04, 0.01) * offered), rng, n)
    plain, likelier = np.maximum([[0, 1], [1, 1]] @ W, 0) @ v
    assert np.exp(likelier - plain) == pytest.approx(3, rel=0.2)


def test_the_growing_graph_keeps_true_counts():
    seen, rng = cgin.observe(nx.gnm_random_graph(40, 50, seed=0), 25), np.random.default_rng(0)
    growth = Arrivals(seen, rng).lay_out(3, 3, 400, 32)
    layers = np.zeros((N_FEATURES, 32), np.float32), np.zeros(32, np.float32)
    steps.regrow(growth, np.linspace(0, 80, 26), layers, rng)
    count = growth.n["edges"]
    whole = nx.empty_graph(65)
    whole.add_edges_from([*seen.ends.tolist(), *growth.edges[:count].tolist()])
    assert whole.size() == 50 + count > 100
    for v, node in enumerate(growth.nodes):
        assert set(growth.neighbours[node["start"] :][: node["degree"]]) == set(whole[v])
        assert node["triangles"] == nx.triangles(whole, v)
        assert node["neighbour_degrees"] == sum(degree for _, degree in whole.degree(whole[v]))
    sizes = growth.nodes["size"][growth.nodes["parent"] == np.arange(65)]
    assert sorted(sizes) == sorted(map(len, nx.connected_components(whole)))


def plans_of(arrivals, expected, donors, monkeypatch):
    """Return what the `arrivals` plan, given these donors."""
    rng = np.random.default_rng(0)
    grower = Grower(rehearsals_of(cgin.observe(nx.path_graph(5), 1), 1, rng), rng)
    grower.donors = np.array(donors, DONOR)
    grown = []
    monkeypatch.setattr(steps, "regrow", lambda growth, *_: grown.append(growth))
    grower._grow(arrivals, expected, rng)
    new = grown[0].nodes[arrivals.seen.n_observed :]
    return new["plan"], new["planned_clustering"]


def test_new_nodes_share_the_expected_edges_by_the_relative_degrees_of_their_donors(monkeypatch):
    # Side 0 has only a busy and clustered donor, and side 1 only a shy one.
    seen = cgin.observe(nx.davis_southern_women_graph(), {0: 1, 1: 2})
    arrivals = Arrivals(seen, np.random.default_rng(0))
    sides = arrivals.sides
    donors = [(3, 0.9, 0, 1), (1, 0.1, 1, 1)]
    plan, clustering = plans_of(arrivals, 2.0 + 2 * sides, donors, monkeypatch)
    assert plan == pytest.approx(np.where(sides, 40 / 14, 60 / 14))
    assert clustering == pytest.approx(np.where(sides, 0.1, 0.9))


def test_nodes_expected_to_be_hubs_take_after_the_hidden_hubs(monkeypatch):
    # The hidden leaves had no clustering, and the hidden hubs were in cliques.
    seen = cgin.observe(nx.path_graph(100), 400)
    chances = np.outer(np.tile([1, 50], 200), np.full(500, 1 / 500))
    arrivals = Arrivals(seen, np.random.default_rng(0), chances)
    donors = [(1, 0, 0, 1), (1, 1, 0, 50)]
    _, clustering = plans_of(arrivals, arrivals.usual, donors, monkeypatch)
    is_hub = arrivals.usual > 25
    assert clustering[is_hub].mean() > 0.9 and clustering[~is_hub].mean() < 0.1


def test_new_nodes_are_of_both_kinds_where_the_observed_are():
    # Nodes in cliques of six have a clustering of 1, and those in a cubic graph nearly none.
    graph = nx.disjoint_union(nx.caveman_graph(40, 6), nx.random_regular_graph(3, 240, seed=0))
    split = cgin.hide_nodes(graph, 0.2)
    result = cgin.complete(split.seen)
    closure = [nx.clustering(result.sample(i), result.missing_nodes).values() for i in range(3)]
    closure = np.concatenate([list(values) for values in closure])
    assert min(np.mean(closure > 0.8), np.mean(closure < 0.2)) > 0.3


def test_the_features_of_a_candidate_by_hand():
    # The triangle 0, 1, 2 with a tail 2, 3, 4. A new node has chosen 0, and is offered 2 and 4.
    seen = cgin.observe(nx.Graph([(0, 1), (0, 2), (1, 2), (2, 3), (3, 4)]), 1)
    rng = np.random.default_rng(0)
    X, chances = np.zeros((2, 24, N_FEATURES), np.float32), np.zeros((2, 24))
    for row, candidate in enumerate([2, 4]):
        answers, watched = np.array([0, candidate, STOP]), np.array([False, True, False])
        growth = Arrivals(seen, rng).lay_out(2, 0.5, 2, 32)
        steps.replay(growth, answers, watched, X[row:], chances[row:], rng)
    found = dict(zip(FEATURES, X[:, 0].T, strict=True))
    expected = {
        "is_first_step": [0, 0],
        "chosen_log_degree": np.log([3, 3]),
        "log_degree": np.log([4, 2]),
        "clustering": [1 / 3, 0],
        "inverse_component_size": [1 / 5, 1 / 5],
        "log_neighbour_degree": np.log([7 / 4, 3 / 2]),
        "ties_per_chosen": [1, 0],
        "paths_per_degree": [1 / 4, 0],
        # A walk from 0 keeps 0.7 at each step, and forks at nodes 0 and 2.
        "log_closeness": np.log1p([1e4 * 0.35, 1e4 * 0.35 * 0.35 * 0.7]),
        "inverse_distance": [1, 1 / 3],
        "at_distance_1": [1, 0],
        "at_distance_3": [0, 1],
        "progress": np.log([2 / 3, 2 / 3]),
        "planned_degree_gap": np.log([4 / 3, 3 / 2]),
        "clustering_gap": [1 / 6, 1 / 2],
        "is_stop": [0, 0],
        "intercept": [1, 1],
    }
    for name, values in expected.items():
        assert found[name] == pytest.approx(values), name


@pytest.mark.parametrize("limit", [0, 100])
def test_lining_up_undoes_a_renaming(limit, monkeypatch):
    monkeypatch.setattr("cgin.methods.regrow.consensus.MAX_MATCHED_NODES", limit)
    seen = cgin.observe(nx.complete_graph(4), 3)
    template = csr_array([[0.9, 0, 0], [0.8, 0.3, 0], [0, 0.9, 0], [0, 0, 0]])
    drawn = np.array([[0, 6], [1, 6], [2, 4], [3, 5], [4, 6]])
    assert line_up(drawn, template, seen).tolist() == [[0, 4], [1, 4], [2, 5], [3, 6], [5, 4]]


def test_the_features_of_a_node_by_hand():
    # The triangle 0, 1, 2 with a tail 2, 3, 4, and a lone node.
    graph = nx.Graph([(0, 1), (0, 2), (1, 2), (2, 3), (3, 4)])
    graph.add_node(5)
    clues = np.sinh(node_features(cgin.observe(graph, 1, missing=[])))
    assert clues[:, 5] == pytest.approx([3, 3, 2, 3, 2, 0])  # the neighbours' highest degree
    assert clues[:, 7] == pytest.approx([1 / 2, 1 / 2, 1 / 2, 1, 1 / 2, 0])  # 1 over the lowest


def test_the_scorers_gradients_are_those_of_torch():
    import torch

    rng = np.random.default_rng(0)
    W, v, X = rng.normal(size=(5, 8)), rng.normal(size=8), rng.normal(size=(30, 6, 5))
    correction = -np.log(rng.random((30, 6)))
    correction[:10, 4:] = -np.inf  # empty places
    layers = [torch.tensor(w, requires_grad=True) for w in (W, v)]
    logits = (torch.tensor(X) @ layers[0]).relu() @ layers[1] + torch.tensor(correction)
    torch.nn.functional.cross_entropy(logits, torch.zeros(30, dtype=int)).backward()
    for ours, theirs in zip(gradients(W, v, X, correction), layers, strict=True):
        np.testing.assert_allclose(ours, theirs.grad, atol=1e-12)


def test_plans_in_training_are_right_on_average():
    # If they ran high, the scorer would learn to stop short of a plan.
    split = cgin.hide_nodes(nx.random_regular_graph(3, 4000, seed=0), 0.5)
    X, *_ = watch(split, None, np.inf, 32, np.random.default_rng(0))
    truth = dict(zip(FEATURES, X[:, 0].T, strict=True))
    planned = np.expm1(truth["log_plan"][truth["is_stop"] == 1])
    assert len(planned) == 2000
    assert planned.sum() == pytest.approx(6000 - split.observed.size(), rel=0.02)


def test_a_candidates_chance_of_being_offered_is_as_stated():
    # A new node has chosen 0.
    graph = nx.barabasi_albert_graph(300, 2, seed=0)
    seen, rng = cgin.observe(graph, 1), np.random.default_rng(0)
    answers, watched = np.array([0, STOP]), np.array([False, True])
    X, divisors = np.zeros((400, 24, N_FEATURES), np.float32), np.zeros((400, 24))
    for row in range(400):
        growth = Arrivals(seen, rng).lay_out(2, 0.5, 2, 32)
        steps.replay(growth, answers, watched, X[row:], divisors[row:], rng)
    # So weighted, the offers stand for all the other 299 nodes, and for the sum of their degrees.
    is_node = (divisors > 0) & (X[:, :, FEATURES.index("is_stop")] == 0)
    weight = 1 / divisors[is_node] / 400
    degree = np.expm1(X[is_node, FEATURES.index("log_degree")])
    assert weight.sum() == pytest.approx(299, rel=0.1)
    assert weight @ degree == pytest.approx(2 * graph.size() - graph.degree[0], rel=0.1)
