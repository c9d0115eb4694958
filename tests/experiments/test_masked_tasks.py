import networkx as nx
import pytest

import cgin
from cgin.experiments.beyond.masked import count, diagnose, nine_statistics, resemble
from cgin.experiments.beyond.shared import tell
from cgin.problem.observed.from_graph import whole_network


def test_the_nine_statistics_of_a_triangle_beside_a_lone_node():
    whole = whole_network(nx.compose(nx.cycle_graph(3), nx.empty_graph(4)))
    found = nine_statistics(whole, 0, truth=[whole])  # an outbreak is sure to pass along each edge
    by_hand = [1.5, 0.75, 0.75, 0.5, 2, 1, 2, 1.5, (9 + 1) / 16]
    assert list(found.values()) == pytest.approx(by_hand)


def test_resemblance_is_measured_on_the_right_graphs():
    found, split = resemble("karate", "pa", 0), cgin.hide_nodes(nx.karate_club_graph(), 0.2, 0)
    assert found["transitivity/truth"] == pytest.approx(nx.transitivity(split.graph))
    assert found["transitivity/observed"] == pytest.approx(nx.transitivity(split.observed))
    assert found["mean_degree/sampled"] > found["mean_degree/observed"]


def test_what_is_told_of_a_path_whose_last_three_nodes_are_hidden():
    split = cgin.Split(nx.path_graph("ABCDEFG"), "EFG")
    count, degrees, frontier, missing, silent = (
        tell(split, gap) for gap in ("count", "degrees", "frontier", "missing", "nonrespondents")
    )
    assert (count.n_missing, count.degrees, count.mechanism.name) == (3, None, "uniform")
    assert (degrees.n_missing, degrees.degrees.tolist()) == (3, [1, 2, 2, 2])
    assert (frontier.n_missing, frontier.nodes[frontier.nonrespondents].tolist()) == (2, ["E"])
    assert (missing.missing.tolist(), len(missing.ends)) == (["E", "F", "G"], 3)
    assert (silent.nodes[silent.nonrespondents].tolist(), len(silent.ends)) == (["E", "F", "G"], 4)


def test_the_tasks_on_true_degrees():
    found = diagnose("karate", "masked", 0, "degrees")
    assert found["all/none/touch_auc/value"] == 1
    split = cgin.hide_nodes(nx.karate_club_graph(), 0.2, 0)
    sample = cgin.complete(tell(split, "degrees")).sample()
    assert dict(sample.degree(split.observed)) == dict(split.graph.degree(split.observed))
    found = count("triangular", 0)
    assert found["low"] < found["true_count"] < found["high"]
