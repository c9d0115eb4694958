from dataclasses import astuple
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from cgin.experiments import (
    EXPERIMENTS,
    Run,
    claims,
    load_results,
    load_scores,
    published,
    reproduce,
    tasks,
    verify,
)
from cgin.experiments.evidence import View, stored_scores
from cgin.experiments.inference import (
    Interval,
    Test,
    slope_interval,
    stratified_interval,
    t_interval,
    verdict,
)
from cgin.experiments.results import tidy_curves
from cgin.experiments.store import read_rows
from cgin.locations import results_folder


def test_intervals_against_scipy_and_by_hand():
    a, b = np.random.default_rng(0).random((2, 5))
    found = t_interval(a - b)
    assert (found.low, found.high) == pytest.approx(stats.ttest_rel(a, b).confidence_interval())
    # Slope 0.5, standard error √(1.5 / 2), and t = 12.706 for one degree of freedom.
    assert slope_interval([0, 1, 2], [0, 2, 1]).high == pytest.approx(
        0.5 + 12.706 * 0.75**0.5, 1e-4
    )


def by_network(**splits):
    own = {name: pd.Series(values) for name, values in splits.items()}
    return pd.concat(own, names=["network", "seed"])


def test_a_mean_of_two_networks_has_welchs_interval_and_of_one_students():
    a, b = np.split(np.random.default_rng(0).random(23), [20])
    welch = stats.ttest_ind(a / 2, -b / 2, equal_var=False).confidence_interval()
    found = stratified_interval(by_network(a=a, b=[*b, np.nan]))
    assert (found.low, found.high, found.n, found.networks) == pytest.approx((*welch, 23, 2))
    assert astuple(stratified_interval(by_network(a=a))) == pytest.approx(astuple(t_interval(a)))


def test_the_mean_over_unequal_networks_is_held_nineteen_times_in_twenty():
    rng, held = np.random.default_rng(0), 0
    for _ in range(300):
        splits = {"a": rng.normal(3, 1, 20), "b": rng.normal(0, 2, 5), "c": rng.normal(0, 2, 3)}
        found = stratified_interval(by_network(**splits))
        held += found.low < 1 < found.high
    assert 0.91 < held / 300 < 0.985


def test_the_rule():
    def claimed_positive(low, high):
        return Test("", "", Interval((low + high) / 2, low, high, 5), above=0)

    yes, unsure, no = claimed_positive(1, 2), claimed_positive(-1, 2), claimed_positive(-2, -1)
    assert [t.outcome for t in (yes, unsure, no)] == ["supported", "open", "contradicted"]
    assert verdict([yes, yes]) == "reproduced"
    assert verdict([yes, unsure]) == verdict([yes, no]) == "partly"
    assert verdict([unsure, no]) == "not reproduced"
    assert verdict([unsure]) == verdict([Test("", "", t_interval([1]), 0)]) == "inconclusive"
    assert Test("", "", Interval(0, -0.5, 0.1, 5), -0.02, 0.02).outcome == "open"


def test_a_tie_is_a_contest_within_the_margin_and_neither_supports_nor_contradicts():
    def contest(low, high):
        return Test("", "", Interval((low + high) / 2, low, high, 5), above=0, contest=True)

    tests = (
        contest(0.001, 0.01),
        contest(-0.019, 0.019),
        contest(-0.01, -0.001),
        contest(-0.01, 0.02),
    )
    assert [test.outcome for test in tests] == ["supported", "tied", "contradicted", "open"]
    yes, tie, no, unsure = tests
    assert Test("", "", tie.found, above=0).outcome == "open"
    assert verdict([tie, tie]) == "tied" and verdict([yes, tie]) == "partly"
    assert verdict([tie, no]) == "not reproduced" and verdict([tie, unsure]) == "inconclusive"


def test_a_claim_against_the_csv_read_directly():
    runs = pd.read_csv(results_folder() / "real_networks.csv")
    runs = runs.query("network == 'cora' and fraction == 0.2")
    auc = runs.pivot(index="seed", columns="method", values=f"{claims.UU}/one-step/auc/value")
    rival = auc[["g-gcn", "random-de"]].mean().idxmax()
    expected = stats.ttest_rel(auc.cgin, auc[rival]).confidence_interval()
    row = (
        claims.evidence(3, View("ours", paired=False))
        .set_index("statement")
        .loc["C-GIN is best on Cora"]
    )
    assert (row.low, row.high) == pytest.approx(expected)


@pytest.mark.parametrize(
    "change",
    [
        {"matching": "converged"},
        {"score": "lift"},
        {"kronem_matched": False},
        {"g_gcn_decode": "mean"},
    ],
)
def test_every_view_rests_on_other_numbers(change):
    def means(view):
        return [test.found.mean for n in (1, 4) for test in claims.tests_of(n, view)]

    found = means(View("ours", **change))
    assert np.isfinite(found).all() and found != means(View("ours"))


def test_g_gcns_means_leave_the_authors_training_as_it_is():
    assert claims.tests_of(4, View(g_gcn_decode="mean")) == claims.tests_of(4)


def test_the_released_training_is_near_the_published_score_on_bio_d():
    runs = load_results("released_tables").query("network == 'bio-d' and method == 'cgin'")
    last = runs["all/one-step/auc/value"].mean()
    assert last == pytest.approx(0.858, abs=0.04)
    curve = tidy_curves(runs).query("region == 'all'").groupby("epoch").value.mean()
    assert curve[15_000] == pytest.approx(last)
    assert curve[1000] == pytest.approx(runs["1000/all/curve_value"].mean())


def test_results_of_the_first_release_open_but_its_released_runs_are_not_used(monkeypatch):
    monkeypatch.setenv("CGIN_RESULTS", str(Path(__file__).with_name("stored")))
    assert len(load_results("latest_nodes")) == 20 and len(load_results("released_ablations")) == 6
    assert len(stored_scores("latest_nodes")) == len(load_scores("latest_nodes"))
    with pytest.raises(ValueError, match="cgin reproduce released_ablations"):
        stored_scores("released_ablations")
    (old, *_) = load_results("released_ablations").itertuples()
    same = {"network": old.network, "method": "cgin", "seed": old.seed}
    run = Run(tasks.score, same | {"settings": {"preset": "released", "gamma": old.gamma}})
    assert run.key != old.key
    monkeypatch.setattr("cgin.experiments.runs.method_revision", lambda *_: 0)
    assert Run(run.task, run.arguments).key == old.key


def test_stored_results_are_exactly_the_declared_grids():
    for name, experiment in EXPERIMENTS.items():
        stored = read_rows(results_folder() / f"{name}.csv")
        declared = [run.key for run in experiment()]
        assert list(stored) == declared, name


def test_no_verdict_rests_on_part_of_an_experiment(declare, tmp_path):
    declare("extended_clustering", seed=[5, 6])
    reproduce(jobs=1)
    assert set(stored_scores("extended_clustering").seed) == {5, 6}
    path = tmp_path / "extended_clustering.csv"
    path.write_text("".join(path.read_text().splitlines(keepends=True)[:2]))
    with pytest.raises(ValueError, match="1 runs are missing"):
        stored_scores("extended_clustering")
    declare("extended_clustering", seed=[7])
    with pytest.raises(ValueError, match="1 were made with other settings"):
        verify(1, jobs=1)


def test_every_published_cell_has_ours_and_its_control():
    ours = pd.concat(map(load_scores, ["synthetic_networks", "real_networks"]))
    ours = ours.query("matching == 'one-step' and metric == 'auc'")
    both = published().merge(ours, on=["network", "fraction", "region", "method"])
    assert len(both.dropna(subset=["value", "control"])) == 5 * len(published())
