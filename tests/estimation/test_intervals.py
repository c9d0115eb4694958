import networkx as nx
import numpy as np
import pandas as pd
import pytest

import cgin
from cgin.estimation.records import Record
from cgin.estimation.whole import Line
from cgin.networks.statistics import graph_statistics
from cgin.networks.surveys import simulated_survey

T = 2.131847  # Student's 95% point for four errors, from a table
SEEN = cgin.observe(nx.cycle_graph(40), 10, mechanism="uniform")  # a fifth is lost, so κ = 0.8


def ends(seen=SEEN, **changed):
    """A statistic is 0, and falls by 10 with each loss. Unchanged, both routes say 10 exactly."""
    by_role = {"observed": [0], "sampled": [10, 10], "once_sampled": [0] * 4}
    by_role |= {"once": [-10] * 4, "truth_of_twice": [-10] * 4, "twice": [-20] * 4} | changed
    values = pd.Series(by_role).explode().astype(float)
    zeros = np.zeros(len(values))
    unbounded = np.array([[-np.inf], [np.inf]])
    roles = values.index.to_numpy()
    column = values.to_numpy()[:, None]
    record = Record(seen, roles, zeros, zeros, ["x"], column, unbounded, [""], set())
    return Line(record).table().loc["x", ["low", "estimate", "high"]].tolist()


@pytest.mark.parametrize(
    ("changed", "below", "above"),
    [
        ({}, 0, 0),
        (
            {"once": [-9, -11] * 2, "once_sampled": [1, -1] * 2, "sampled": [10] * 4},
            T * 0.8**0.5,
            T * 0.8**0.5,
        ),
        ({"sampled": [9, 11]}, T * 2**0.5, T * 2**0.5),
        ({"sampled": [13, 13], "once_sampled": [1] * 4}, 0, 3),
        # With one sample, the variance between the four rehearsals, 4/3, stands in for B.
        ({"once": [-9, -11] * 2, "sampled": [10]}, T * (4 / 3) ** 0.5, T * (4 / 3) ** 0.5),
        ({"connection": [6, 12]}, 4, 2),
        ({"rare_ties": [17]}, 0, 7),
        ({"sampled": [9, 11], "rare_ties": [17]}, T * 2**0.5, (2 * T**2 + 49) ** 0.5),
    ],
    ids=["none", "rehearsals", "samples", "routes", "one sample", "connection", "rare", "two"],
)
def test_each_term_of_the_rule_by_hand(changed, below, above):
    assert ends(**changed) == pytest.approx([10 - below, 10, 10 + above], abs=1e-5)


def test_two_samples_that_agree_by_luck_do_not_narrow_the_interval():
    assert ends(once=[-9, -11] * 2)[2] == pytest.approx(10 + T * (4 / 3) ** 0.5)


def test_routes_are_weighed_inversely_to_their_squared_errors():
    # Extrapolation misses by 1. A sample misses by 2, of whose square a mean of two keeps 3/4.
    estimate = ends(once=[-9, -11] * 2, once_sampled=[2, -2] * 2, sampled=[14, 14])[1]
    assert estimate == pytest.approx(10 * 3 / 4 + 14 / 4)


def test_ties_that_were_never_seen_are_not_ruled_out():
    graph = nx.DiGraph((i, i + 1) for i in range(0, 24, 2))
    table = cgin.estimate_statistics(
        cgin.observe(graph, 56, missing=[], nonrespondents=[], mechanism="uniform")
    )
    assert table.observed.reciprocity == table.observed.average_clustering == 0
    assert table.high.reciprocity > 0.18 and table.high.average_clustering > 0.03


def test_separate_cliques_are_not_taken_for_one_shattered_piece():
    split = cgin.hide_nodes(cgin.load_network("cliques", n=200, p=0), 0.6)
    assert cgin.estimate_statistics(split.seen).high.largest_component < 0.5


def test_a_shattered_network_with_a_range_of_counts_may_be_whole():
    split = cgin.hide_nodes(nx.random_labeled_tree(150, seed=0), 0.4)
    seen = cgin.observe(split.observed, (30, 90), missing=[], mechanism="uniform")
    assert cgin.estimate_statistics(seen).high.largest_component == 1


def absent(graph, nodes, **facts):
    left = graph.copy()
    left.remove_edges_from(graph.edges(nodes))
    return cgin.observe(left, missing=nodes, **facts)


def test_all_true_degrees_fix_the_mean_degree_and_centralisation():
    karate = nx.karate_club_graph()
    table = cgin.estimate_statistics(absent(karate, [0, 32, 33], degrees=dict(karate.degree)))
    assert table.loc["mean_degree", ["low", "high"]].tolist() == pytest.approx([156 / 34] * 2)
    by_hand = (34 * 17 - 156) / (33 * 32)
    assert table.loc["centralisation", ["low", "high"]].tolist() == pytest.approx([by_hand] * 2)


@pytest.mark.parametrize("has_name", [True, False])
def test_a_network_that_the_degrees_fix_is_estimated_exactly(has_name):
    wheel = nx.wheel_graph(20)
    seen = absent(wheel, [0], degrees=dict(wheel.degree))
    if not has_name:
        seen = cgin.observe(wheel.subgraph(range(1, 20)), 1, degrees=dict.fromkeys(range(1, 20), 3))
    truth = graph_statistics(wheel)
    for end in ("low", "estimate", "high"):
        found = cgin.estimate_statistics(seen)[end][truth.index]
        assert found.tolist() == pytest.approx(truth.tolist(), rel=1e-3)


def test_four_respondents_in_a_hundred_are_enough_for_an_estimate():
    whole, silent = simulated_survey(100, cap=4), range(4, 100)
    left = whole.copy()
    left.remove_edges_from(whole.out_edges(silent))
    density = cgin.estimate_statistics(cgin.observe(left, nonrespondents=silent, cap=4)).loc[
        "density"
    ]
    assert density.estimate == pytest.approx(nx.density(whole), rel=0.3)
    assert density.high <= 4 / 99


def test_a_large_sample_with_true_degrees_matches_the_textbook():
    whole = nx.barabasi_albert_graph(5000, 4, seed=0)
    split = cgin.hide_nodes(whole, 0.7)
    true = pd.Series(dict(whole.degree(split.observed)))
    seen = cgin.observe(split.observed, 3500, degrees=true.to_dict(), mechanism="uniform")
    row = cgin.estimate_statistics(seen).loc["mean_degree"]
    assert row.estimate == pytest.approx(true.mean(), abs=2 * true.sem())
    assert row.low < 2 * whole.size() / 5000 < row.high
    assert row.high - row.low > 1.645 * true.sem()
