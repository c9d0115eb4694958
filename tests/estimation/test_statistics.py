import copy
from collections import Counter
from functools import partial

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import cgin
from cgin import estimate_statistics
from cgin.checks import TooLargeError
from cgin.estimation.catalogue import whole_mean_degree
from cgin.networks.statistics import STATISTICS, graph_statistics
from cgin.networks.surveys import load_survey
from cgin.problem import MECHANISMS

# A ResourceWarning comes whenever garbage is collected, and so may be any earlier test's.
pytestmark = pytest.mark.filterwarnings("error", "ignore::ResourceWarning")

NUMBERS = ["observed", "estimate", "low", "high"]
SHARES = ["average_clustering", "largest_component", "efficiency"]
ROWS = [*STATISTICS, "centralisation", "modularity", "mean_strength"]
KARATE = nx.karate_club_graph()
FOREST_FIRE = cgin.load_network("forest-fire", n=300)


def assert_possible(table, graph, n_missing):
    size = len(graph) + n_missing
    assert np.isfinite(table[NUMBERS]).all(axis=None)
    assert (table.low <= table.estimate).all() and (table.estimate <= table.high).all()
    assert (table.low >= 0).all() and (table.high[SHARES] <= 1).all()
    assert (table.high <= size - 1 + 1e-9).all()
    assert table.low.mean_degree >= 2 * graph.number_of_edges() / size
    assert table.low.largest_eigenvalue >= table.observed.largest_eigenvalue
    assert table.estimate.largest_eigenvalue >= table.estimate.mean_degree - 1e-9
    assert table.estimate.efficiency <= table.estimate.largest_component + 1e-9


def giant(graph):
    return max(map(len, nx.connected_components(graph))) / len(graph)


def own_row(function, graph=KARATE, n_missing=8, **options):
    return estimate_statistics(graph, n_missing, statistics={"own": function}, **options).loc["own"]


def test_the_table_has_the_stated_shape():
    table = estimate_statistics(KARATE, 8, mechanism="fringe")
    assert list(table.index) == ROWS
    assert list(table.columns) == [*NUMBERS, "mechanism", "route"]
    assert (table.dtypes[NUMBERS] == np.float64).all()
    assert (table.mechanism == "fringe").all()
    assert table.observed.tolist()[:5] == pytest.approx(graph_statistics(KARATE).tolist())


def test_only_the_seed_decides_the_result():
    table = estimate_statistics(KARATE, 8, seed=1)
    renamed = nx.relabel_nodes(KARATE, str)
    longer = estimate_statistics(renamed, 8, seed=1, statistics=nx.density)
    pd.testing.assert_frame_equal(longer.iloc[:-1, :6], table)
    assert not estimate_statistics(KARATE, 8, seed=2).equals(table)


@pytest.mark.parametrize("n_missing", [1, 5, 60])
def test_part_of_a_complete_graph_gives_the_whole(n_missing):
    table = estimate_statistics(nx.complete_graph(20), n_missing)
    degree = 19 + n_missing
    assert table.estimate.tolist() == pytest.approx([degree, 1, 1, 1, degree, 0, 0], 5e-3, 5e-3)


def trials(mechanism, assumed, count, graph=FOREST_FIRE):
    truth = graph_statistics(graph)
    splits = [cgin.hide_nodes(graph, 0.2, seed, mechanism) for seed in range(count)]
    tables = [estimate_statistics(s.observed, s.n_missing, mechanism=assumed) for s in splits]
    return pd.concat(table.loc[truth.index, NUMBERS].div(truth, axis=0) for table in tables)


def held(ratios):
    return (ratios.low <= 1 + 1e-9) & (ratios.high >= 1 - 1e-9)


def test_estimates_beat_the_observed_values_and_intervals_hold_the_truth():
    ratios = trials("uniform", "uniform", 24)
    errors = (ratios - 1).abs().mean()
    assert errors.estimate < errors.observed / 2
    assert 0.8 <= held(ratios).mean() < 1
    assert (ratios.high - ratios.low).mean() < 0.5


@pytest.mark.parametrize("mechanism", ["hubs", "fringe", "snowball"])
def test_the_right_mechanism_beats_assuming_uniform(mechanism):
    right, wrong = ((trials(mechanism, m, 3) - 1).abs().mean() for m in (mechanism, "uniform"))
    assert right.estimate < min(wrong.estimate, right.observed)


def test_intervals_allow_for_hubs_that_left_no_trace():
    ratios = trials("hubs", "hubs", 10).loc[["mean_degree", "largest_eigenvalue"]]
    assert held(ratios).mean() >= 0.8
    assert (ratios.high - ratios.low).mean() < 1.2


def test_a_crawl_may_have_missed_nodes_that_are_joined_to_nothing():
    whole = nx.disjoint_union(KARATE, nx.empty_graph(8))
    table = estimate_statistics(KARATE, 8, mechanism="snowball", statistics=nx.number_of_isolates)
    truth = graph_statistics(whole)
    assert (table.low[truth.index] <= truth + 1e-9).all()
    assert (table.low.largest_component, table.high.largest_component) == (34 / 42, 1)
    assert table.high.number_of_isolates == pytest.approx(8, abs=0.5)


@pytest.mark.parametrize("n_missing", [1, 100_000])
@pytest.mark.parametrize(
    "graph",
    [
        nx.path_graph(2),
        nx.star_graph(12),
        nx.balanced_tree(2, 4),
        nx.Graph((2 * i, 2 * i + 1) for i in range(15)),
        nx.compose(nx.empty_graph(30), nx.path_graph(2)),
    ],
    ids=["edge", "star", "tree", "pieces", "nearly empty"],
)
def test_odd_graphs_get_possible_values(graph, n_missing):
    assert_possible(estimate_statistics(graph, n_missing), graph, n_missing)


@settings(derandomize=True, deadline=None, max_examples=15)
@given(
    st.integers(2, 14), st.integers(1, 40), st.integers(1, 30), st.sampled_from(list(MECHANISMS))
)
def test_any_small_graph_gets_possible_values(n, m, n_missing, mechanism):
    graph = nx.gnm_random_graph(n, m, seed=0)
    assert_possible(estimate_statistics(graph, n_missing, mechanism=mechanism), graph, n_missing)


def test_a_graph_too_small_to_learn_from_gets_the_whole_possible_range():
    table = estimate_statistics(nx.path_graph(2), 1)
    assert table.low.tolist() == pytest.approx([2 / 3, 0, 2 / 3, 1 / 3, 1, 0, 0])
    assert table.high.tolist() == pytest.approx([2, 1, 1, 1, 2, 1, 1])


def test_own_statistics_are_named_after_their_functions():
    functions = [nx.density, partial(nx.density), lambda g: 1, lambda g: 2]
    table = estimate_statistics(KARATE, 8, statistics=functions)
    assert list(table.index[-4:]) == ["density", "density_2", "statistic", "statistic_2"]
    assert table.estimate.iloc[-2:].tolist() == [1, 2]


def test_an_own_statistic_replaces_the_standard_one_of_its_name():
    table = estimate_statistics(KARATE, 8, statistics={"efficiency": len})
    assert list(table.index) == ROWS
    assert table.observed.efficiency == 34


def test_an_own_statistic_of_a_standard_name_is_not_held_to_the_standard_ones_order():
    own = {"efficiency": len, "largest_eigenvalue": lambda graph: 1}
    table = estimate_statistics(KARATE, 8, statistics=own)
    assert table.high.largest_component <= 1
    assert table.estimate.largest_eigenvalue == 1 < table.estimate.mean_degree


@pytest.mark.parametrize(
    ("function", "whole"),
    [(len, 50), (lambda g: -(len(g) ** 2), -2500), (lambda g: 0, 0), (lambda g: len(g) - 36, 14)],
    ids=["count", "negative", "zero", "crosses zero"],
)
def test_own_statistics_of_any_sign_by_hand(function, whole):
    row = own_row(function, nx.cycle_graph(40), 10)
    assert row.estimate == pytest.approx(whole)
    assert row.low <= row.estimate <= row.high


def test_a_count_that_is_zero_does_not_go_below_it():
    row = own_row(nx.number_of_isolates)
    assert (row.observed, row.low) == (0, 0) and row.estimate < 0.5


def test_own_statistics_keep_to_their_bounds():
    assert own_row(giant, bounds={"own": (0, 1)}).high == 1
    assert own_row(nx.is_connected).high == 1
    with pytest.raises(ValueError, match="outside its bounds"):
        own_row(len, bounds={"own": (0, 1)})


def test_a_function_that_needs_a_connected_graph_gets_the_largest_component():
    graph = nx.disjoint_union(nx.complete_graph(12), nx.path_graph(4))
    row = own_row(nx.diameter, graph, 4)
    assert (row.observed, round(row.estimate)) == (1, 1)
    assert "largest component" in row.note


@pytest.mark.parametrize("failure", [lambda: np.nan, lambda: np.inf, lambda: None, lambda: 1 / 0])
def test_rehidings_with_no_value_are_left_out(failure):
    row = own_row(lambda g: len(g) if 0 in g else failure(), nx.complete_graph(40), 10)
    assert row.estimate == pytest.approx(50)
    assert row.low <= 50 <= row.high + 1e-9 < 55
    assert row.note.startswith("undefined on")


def test_a_statistic_with_no_observed_value_leaves_the_other_rows_whole():
    table = estimate_statistics(
        nx.cycle_graph(9), 2, statistics=nx.degree_assortativity_coefficient
    )
    assert table[NUMBERS].isna().sum(axis=1).tolist() == [0] * 7 + [4]
    assert "undefined" in table.note.iloc[-1]


def test_a_function_sees_attributes_and_may_destroy_its_graph():
    def strength(graph):
        return graph.size(weight="weight")

    def destructive(graph):
        value = strength(graph)
        nx.set_edge_attributes(graph, 0, "weight")
        graph.clear()
        return value

    graph = copy.deepcopy(KARATE)
    table = estimate_statistics(graph, 8, statistics=[destructive, strength])
    assert table.observed.strength == 231
    assert table.loc["destructive"].tolist() == table.loc["strength"].tolist()
    assert nx.utils.graphs_equal(graph, KARATE)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"n_missing": 0}, "n_missing must be"),
        ({"n_missing": 0.2}, "n_missing must be"),
        ({"seed": -1}, "seed must be"),
        ({"mechanism": "random"}, "Choose from: unknown, uniform"),
        ({"graph": nx.empty_graph(3)}, "no edges"),
        ({"statistics": "density"}, "'density' is not a function"),
        ({"statistics": nx.clustering}, "use estimate_nodes"),
        ({"statistics": nx.has_path}, "'has_path' failed on the observed graph"),
        ({"statistics": len, "bounds": (0, 1)}, "bounds must be a dict"),
        ({"statistics": len, "bounds": {"len": (99, 0)}}, "put the lower one first"),
        ({"statistics": len, "bounds": {"size": (0, 1)}}, "Name one of your own"),
    ],
)
def test_bad_input_names_its_cause(options, message):
    with pytest.raises(ValueError, match=message):
        estimate_statistics(**{"graph": KARATE, "n_missing": 8} | options)


def test_too_many_missing_nodes_are_refused():
    with pytest.raises(TooLargeError):
        estimate_statistics(KARATE, 10**9)


def test_the_formula_for_mean_degree_is_unbiased_over_every_way_to_hide_a_node():
    graph = nx.lollipop_graph(4, 2)
    parts = [cgin.Split(graph, [hidden]).seen for hidden in graph]
    found = [whole_mean_degree(part) for part in parts]
    assert np.mean(found) == pytest.approx(2 * 8 / 6)


def test_a_shattered_tree_may_be_whole():
    tree = nx.random_labeled_tree(150, seed=0)
    splits = [cgin.hide_nodes(tree, 0.2, seed) for seed in range(5)]
    assert sum(estimate_statistics(s.seen).high.largest_component == 1 for s in splits) >= 4


def test_each_statistic_takes_the_route_that_suits_it():
    own = {
        "constant": lambda graph: 7,
        "is_whole": lambda graph: 1 + (len(graph) in (40, 50)),
    }
    table = estimate_statistics(nx.cycle_graph(40), 10, statistics=own)
    assert table.loc["constant", ["low", "high"]].tolist() == [7, 7]
    assert table.route.is_whole == "sampled" and table.estimate.is_whole == pytest.approx(2)


def test_a_vector_has_a_row_for_each_entry():
    own = {"sizes": lambda g: [len(g), 2 * len(g)], "by": lambda g: pd.Series({"nodes": len(g)})}
    table = estimate_statistics(KARATE, 8, statistics=own).iloc[-3:]
    assert table.estimate.round().to_dict() == {"sizes[0]": 42, "sizes[1]": 84, "by[nodes]": 42}
    with pytest.raises(ValueError, match="Pad or cut it to one length"):
        estimate_statistics(KARATE, 8, statistics=nx.degree_histogram)


def degree_counts(graph):
    return Counter(degree for _, degree in graph.degree)


def test_a_count_that_a_graph_lacks_is_zero_there():
    """So a dict of counts gives what the same counts do as a vector, with its zeros written out."""
    own = {
        "dict": lambda g: dict(degree_counts(g)),
        "series": lambda g: pd.Series(dict(g.degree)).value_counts(),
        "vector": lambda g: np.bincount([d for _, d in g.degree], minlength=42),
    }
    table = estimate_statistics(KARATE, 8, statistics=own)
    assert (table.note == "").all()
    rows = {name: table[table.index.str.startswith(name)] for name in own}
    rows = {name: each.rename(lambda row: row.split("[")[1]) for name, each in rows.items()}
    for name in ("dict", "series"):
        pd.testing.assert_frame_equal(rows[name], rows["vector"].loc[rows[name].index])
        assert set(rows["vector"].query("high > 0").index) <= set(rows[name].index)
    assert (table.observed["dict[16]"], table.low["dict[16]"]) == (1, 0)
    assert table.observed["dict[7]"] == 0 < table.high["dict[7]"]  # no observed node has 7


def test_a_share_that_a_graph_lacks_is_zero_but_a_mean_is_unknown():
    graph = nx.complete_graph(20)
    nx.set_node_attributes(graph, {v: "pupil" if v else "teacher" for v in graph}, "role")

    def roles(graph):
        return pd.Series(nx.get_node_attributes(graph, "role"))

    own = {
        "share": lambda g: roles(g).value_counts(normalize=True),
        "age": lambda g: {role: {"pupil": 11.5, "teacher": 40.5}[role] for role in roles(g)},
    }
    table = estimate_statistics(graph, 8, statistics=own)
    assert table.low["share[teacher]"] < 0.02 and not table.note["share[teacher]"]
    assert table.loc["age[teacher]", NUMBERS].tolist() == pytest.approx([40.5] * 4)
    assert table.note["age[teacher]"].startswith("undefined on") and not table.note["age[pupil]"]


def test_a_range_of_counts_widens_what_depends_on_the_count():
    exact, rough = (estimate_statistics(KARATE, n, 0, "uniform", len) for n in (10, (0, 20)))
    assert rough.low.mean_degree < exact.low.mean_degree < exact.high.mean_degree
    assert exact.loc["len", ["low", "high"]].tolist() == pytest.approx([44, 44], abs=0.5)
    assert rough.loc["len", ["low", "high"]].tolist() == pytest.approx([35, 54], abs=3)
    assert rough.high.mean_degree > KARATE.size() * 2 / 34 * 53 / 33


def test_a_directed_network_keeps_its_reciprocity():
    graph = load_survey("school")
    split = cgin.hide_nodes(graph)
    table = estimate_statistics(split.seen, statistics={"own": nx.reciprocity})
    assert table.observed.reciprocity == table.observed.own == nx.reciprocity(split.observed)
    assert table.estimate.own == pytest.approx(nx.reciprocity(graph), abs=0.04)


def test_a_survey_with_nonrespondents_is_corrected():
    graph = load_survey("school")
    answered = graph.copy()
    answered.remove_edges_from(graph.out_edges(range(0, 120, 5)))
    table = estimate_statistics(cgin.observe(answered, nonrespondents=range(0, 120, 5)))
    for name, truth in {"density": nx.density(graph), "reciprocity": nx.reciprocity(graph)}.items():
        assert abs(table.estimate[name] - truth) < abs(table.observed[name] - truth) / 3


def test_a_two_mode_network_has_statistics_for_its_sides():
    table = estimate_statistics(nx.davis_southern_women_graph(), {0: 6, 1: 0}, mechanism="uniform")
    assert "average_clustering" not in table.index
    assert table.observed.iloc[1:3].tolist() == pytest.approx([89 / 18, 89 / 14])
    # More women at the same events: a woman goes to no more, and an event has a third more guests.
    assert table.estimate.iloc[1:3].tolist() == pytest.approx(
        [89 / 18, 89 / 14 * 24 / 18], rel=0.05
    )


def test_a_completion_gives_the_same_table_as_its_observation():
    result = cgin.complete(KARATE, 8, seed=3)
    pd.testing.assert_frame_equal(
        estimate_statistics(result, seed=3), estimate_statistics(KARATE, 8, 3)
    )
