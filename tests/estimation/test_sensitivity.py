import networkx as nx
import numpy as np
import pandas as pd
import pytest

import cgin
from cgin.networks.surveys import simulated_survey

FOREST_FIRE = cgin.load_network("forest-fire", n=300)


def by_beta(table, statistic="mean_degree"):
    return table.xs(statistic, level="statistic").iloc[1:].set_index("beta")


@pytest.fixture(scope="module")
def varied():
    return cgin.sensitivity(cgin.observe(FOREST_FIRE, 100))


def test_the_first_rows_are_the_estimates(varied):
    assert varied.index.names == ["assumption", "statistic"]
    plain = cgin.estimate_statistics(FOREST_FIRE, 100)
    pd.testing.assert_frame_equal(varied.loc["as assumed", plain.columns], plain)


def test_both_ends_of_the_interval_move_with_beta(varied):
    rows = by_beta(varied)
    assert rows.index.tolist() == [-2, -1, 0, 1]
    assert (rows[["estimate", "low", "high"]].diff().dropna() > 0).all(axis=None)


def test_a_row_is_the_estimate_under_that_stated_beta(varied):
    # At β = 0, each of a node's neighbours was observed with the chance 299 / 399.
    by_hand = 2 * FOREST_FIRE.size() / 300 * 399 / 299
    assert by_beta(varied).estimate[0] == pytest.approx(by_hand, rel=0.03)
    stated = cgin.sensitivity(cgin.observe(FOREST_FIRE, 100, mechanism="uniform"))
    assert by_beta(stated).index.tolist() == [-2, -1, 1]
    fringe = cgin.estimate_statistics(FOREST_FIRE, 100, mechanism="fringe").estimate.mean_degree
    assert by_beta(stated).estimate[-1] == pytest.approx(fringe, rel=0.03)


def test_a_finding_fails_at_the_tipping_beta_and_no_sooner():
    table = cgin.sensitivity(cgin.observe(FOREST_FIRE, 100, mechanism="hubs"))
    rows, assumed = by_beta(table), table.loc["as assumed", "mean_degree"]
    assert assumed.low > assumed.observed and -2 < assumed.tipping_beta < 0
    holds = rows.low > assumed.observed
    assert holds.tolist() == (rows.index > assumed.tipping_beta).tolist()


def test_the_silent_name_fewer_at_a_lower_beta():
    left, silent = simulated_survey(60), list(range(0, 60, 4))
    left.remove_edges_from(list(left.out_edges(silent)))
    table = cgin.sensitivity(cgin.observe(left, nonrespondents=silent))
    assert "non-respondents have 100% as many" in table.index.unique("assumption")[3]
    assert np.all(np.diff(by_beta(table, "density").estimate) > 0)


@pytest.mark.parametrize("mechanism", ["uniform", "snowball"])
def test_all_true_degrees_leave_no_other_assumption(mechanism):
    split = cgin.hide_nodes(FOREST_FIRE, 0.5, mechanism=mechanism)
    seen = cgin.observe(split.observed, 150, degrees=dict(FOREST_FIRE.degree(split.observed)))
    assert cgin.sensitivity(seen).index.unique("assumption").tolist() == ["as assumed"]


def test_a_few_true_degrees_rule_out_hubs():
    split = cgin.hide_nodes(nx.barabasi_albert_graph(400, 8, seed=0), 0.3, mechanism=-2)
    asked = dict(split.graph.degree(list(split.observed)[:40]))
    table = cgin.sensitivity(cgin.observe(split.observed, split.n_missing, degrees=asked))
    assert by_beta(table).index.max() < 0


def test_a_slope_in_logarithms_is_not_added_to_a_plain_value():
    seen = cgin.observe(nx.gnm_random_graph(50, 115, seed=3), 8, mechanism="uniform", missing=[])
    rows = cgin.sensitivity(seen).xs("average_clustering", level="statistic")
    # Eight nodes of a few ties more or less cannot double a random graph's clustering.
    assert (rows.estimate / rows.estimate.iloc[0]).between(0.5, 2).all()


def test_a_network_that_lacks_too_much_to_sample_is_still_extrapolated():
    seen = cgin.observe(nx.star_graph(12), 100_000, mechanism="uniform")
    rows = by_beta(cgin.sensitivity(seen))
    assert rows.index.tolist() == [-2, -1, 1]
    assert (rows.estimate > rows.observed).all()
