import networkx as nx
import pytest

import cgin
from cgin.experiments import compute, grid, tasks
from cgin.experiments.beyond.masked import diagnose
from cgin.experiments.results import unfold


def test_latest_hides_the_last_arrivals():
    graph = cgin.load_network("ba", n=20)
    assert cgin.hide_nodes(graph, 0.25, 0, "latest").hidden == [15, 16, 17, 18, 19]


def test_a_single_value_is_an_axis_of_one():
    single = grid(tasks.score, network="karate", method="pa", settings={}, fraction=0.5, seed=1)
    listed = {"network": ["karate"], "method": ["pa"], "settings": [{}], "fraction": [0.5]}
    assert single == grid(tasks.score, **listed, seed=[1]) and len(single) == 1


def test_identical_graphs_match_and_unrelated_ones_do_not():
    assert tasks.match(1.0, 10, 0, n=60) == {"share_right": 1}
    assert tasks.match(0.0, 10, 0, n=60)["share_right"] < 0.15


def test_a_diagnosis_adds_up():
    runs = grid(diagnose, network=["karate"], method=["pa"], seed=[0])
    results, graph = compute(runs), nx.karate_club_graph()
    split = cgin.hide_nodes(graph, 0.2, 0)
    bins = unfold(results, ["bin"], ["bin_size", "bin_expected", "bin_true"])
    assert bins.bin_size.sum() == 27
    assert bins.bin_true.sum() == nx.cut_size(graph, split.hidden)
    expected = (34**2 / 27**2 - 1) * split.observed.size()
    assert bins.bin_expected.sum() == pytest.approx(expected, rel=0.005)
    assert results.true_edges.item() == 78 - split.observed.size()
