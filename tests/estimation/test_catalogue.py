import networkx as nx
import pandas as pd
import pytest

import cgin
from cgin.estimation.catalogue import catalogue_for
from cgin.experiments.beyond.named import lose
from cgin.networks.surveys import simulated_survey
from cgin.problem.observed.from_graph import whole_network

KARATE, SCHOOL = nx.karate_club_graph(), simulated_survey(60)


def measured(graph, by=None):
    seen = whole_network(graph)
    return {name: entry.measure(seen) for name, entry in catalogue_for(seen, by).items()}


def test_centralisation_runs_from_a_ring_to_a_star():
    inward = nx.DiGraph((leaf, 0) for leaf in range(1, 6))
    graphs = [nx.cycle_graph(6), nx.path_graph(5), nx.star_graph(5), inward]
    assert [measured(g)["centralisation"] for g in graphs] == pytest.approx([0, 2 / 12, 1, 1])


@pytest.mark.parametrize("graph", [KARATE, nx.les_miserables_graph(), nx.ring_of_cliques(8, 5)])
def test_modularity_is_as_high_as_networkx_finds(graph):
    parts = nx.community.louvain_communities(graph, weight=None, seed=0)
    theirs = nx.community.modularity(graph, parts, weight=None)
    assert measured(graph)["modularity"] == pytest.approx(theirs, abs=0.01)


def test_only_a_weighted_network_has_a_strength():
    assert measured(KARATE)["mean_strength"] == pytest.approx(2 * 231 / 34)
    assert "mean_strength" not in measured(SCHOOL)


@pytest.mark.parametrize(("graph", "by"), [(KARATE, "club"), (SCHOOL, "form")])
def test_homophily_is_the_assortativity_of_networkx(graph, by):
    theirs = nx.attribute_assortativity_coefficient(graph, by)
    assert measured(graph, by)["homophily"] == pytest.approx(theirs)


def test_the_mixing_matrix_by_hand():
    graph = nx.DiGraph()
    graph.add_weighted_edges_from([("a", "b", 1), ("a", "c", 2), ("d", "b", 5), ("e", "a", 9)])
    nx.set_node_attributes(graph, dict(zip("abcde", [1, 1.0, "2", 2, "NA"], strict=True)), "team")

    def matrix(graph, stem):
        found = measured(graph, "team").items()
        return {name.removeprefix(stem): x for name, x in found if name.startswith(stem)}

    by_weight = {"[1, 1]": 1 / 8, "[1, 2]": 2 / 8, "[2, 1]": 5 / 8, "[2, 2]": 0}
    assert matrix(graph, "weight_mixing") == pytest.approx(by_weight)
    by_ties = {"[1, 1]": 1 / 3, "[1, 2]": 2 / 3, "[2, 2]": 0}
    assert matrix(nx.Graph(graph), "mixing") == pytest.approx(by_ties)


def test_the_ties_of_a_silent_group_are_put_back():
    silent = [pupil for pupil, gender in SCHOOL.nodes(data="gender") if gender == "boy"][::2]
    survey = nx.restricted_view(SCHOOL, [], list(SCHOOL.out_edges(silent))).copy()
    table = cgin.estimate_statistics(cgin.observe(survey, nonrespondents=silent), by="gender")
    row, truth = table.loc["mixing[boy, boy]"], measured(SCHOOL, "gender")["mixing[boy, boy]"]
    assert abs(row.estimate - truth) < abs(row.observed - truth) / 2


def test_nameless_nodes_belong_to_no_group():
    table = cgin.estimate_statistics(KARATE, 8, by="club")
    assert table.estimate.homophily == pytest.approx(table.observed.homophily, abs=0.03)
    assert table.low.homophily < table.observed.homophily < table.high.homophily


def test_groups_may_come_from_a_table_and_must_be_groups():
    people = pd.DataFrame({"half": [pupil // 30 for pupil in SCHOOL]})
    seen = lose(SCHOOL, "missing")
    seen = cgin.observe(seen.graph, missing=list(seen.missing), attributes=people)
    assert "mixing[0, 1]" in catalogue_for(seen, "half")
    with pytest.raises(ValueError, match="No node has the attribute 'age'"):
        catalogue_for(seen, "age")
    with pytest.raises(ValueError, match="does not divide the nodes into groups"):
        catalogue_for(seen, "mark")


def test_a_statistics_own_labels_name_its_rows():
    own = {
        "count": lambda g: {"nodes": len(g)},
        "mix": lambda g: nx.attribute_mixing_dict(g, "club"),
        "table": lambda g: pd.DataFrame({"x": {"a": 1}}),
    }
    observed = cgin.estimate_statistics(KARATE, 8, statistics=own).observed
    assert observed[["count[nodes]", "mix[Mr. Hi, Officer]", "table[a, x]"]].tolist() == [34, 11, 1]
