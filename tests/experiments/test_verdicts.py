"""The claims, judged on made-up results whose verdicts are known."""

import json
from dataclasses import asdict
from functools import cache
from itertools import product

import numpy as np
import pandas as pd
import pytest

from cgin.experiments import EXPERIMENTS, claims, evidence, grids, plan
from cgin.experiments.claims import OU, UU
from cgin.experiments.evidence import ABLATED, RELEASED, USUAL, View
from cgin.methods import method_settings
from cgin.publishing.verdicts import lacking, outcome_words

NETWORKS = (*grids.REAL, *grids.LATTICES)
REACH = dict(zip(NETWORKS, np.linspace(0.3, 0.9, len(NETWORKS)), strict=True))
WINNERS = {"kronecker": "kronem", "forest-fire": "g-gcn", "power": "g-gcn", "cora": "g-gcn"}


def reach(run):
    """A made-up Reachable CC, which differs between the generated networks of one family."""
    return REACH.get(run["network"]) or sum(json.loads(run["parameters"]).values()) % 7 / 7


def effect(experiment, run):
    """What a run scores above 0.6, in a world where the paper is right about everything."""
    ours = run["method"] == "cgin"
    match experiment:
        case "synthetic_networks" | "real_networks":
            winner = "cgin" if run["region"] == UU else WINNERS.get(run["network"], "cgin")
            return 0.2 * (run["method"] == winner) + 0.1 * ours
        case "latest_nodes":
            return 0.1 * (run["mechanism"] == "latest")
        case "clustering":
            return ours * 0.2 * (1 - run["p"])
        case "reachable_cc":
            return ours * 0.2 * reach(run) * (1 if run["region"] == OU else -1)
        case "gamma_ablation":
            return {"none": -0.2, "static": -0.1, "adaptive": 0}.get(run["gamma"], 0.03)
        case "encoder_ablation" if run["network"] == "ws":
            return {"gin": 0.2, "tag": 0.23}.get(run["encoder"], 0)
        case "encoder_ablation":
            return 0.1 * (run["encoder"] == "gin" and run["metric"] != "auc")
    return 0


def described(run):
    full = run.specification
    return (
        full
        | full.get("settings", {})
        | full["parameters"]
        | {"parameters": json.dumps(full["parameters"])}
    )


def made_up(experiment, sign=1, noise=0.001, declared_by=None):
    """Scores for the declared runs. As in real ones, all methods share a split's luck."""
    return _made_up(experiment, sign, noise, declared_by).copy()


@cache
def _made_up(experiment, sign, noise, declared_by):
    rows = []
    for run in map(described, EXPERIMENTS[declared_by or experiment]()):
        for region, metric in product(["all", OU, UU], ["auc", "ap", "ap_all_pairs"]):
            row = {"method": None} | run | {"region": region, "metric": metric}
            rows.append(row | {"matching": "one-step", "lift": sign * effect(experiment, row)})
    scores = pd.DataFrame(rows).drop(columns="settings")
    scores["lift"] += np.random.default_rng(0).normal(0, noise, len(scores))
    if "interval" in scores:
        scores["interval"] = scores.interval.fillna(np.inf)
    return scores.assign(value=0.6 + 0.03 * scores.seed + scores.lift)


def as_released(scores, experiment):
    """The same runs of C-GIN and G-GCN, as if the authors' training had made them."""
    usual = asdict(method_settings("cgin", preset="released"))
    usual.pop(ABLATED.get(experiment), None)
    return scores[scores.method.isin(["cgin", "g-gcn"])].assign(**usual)


@pytest.fixture
def store(monkeypatch):
    """Stored results by experiment, to be filled by the test."""
    scores = {}
    monkeypatch.setattr(evidence, "stored_scores", scores.get)
    monkeypatch.setattr(evidence, "load_results", measured)
    monkeypatch.setattr(claims, "load_results", scores.get)
    return scores


def measured(experiment):
    runs = [described(run) for run in EXPERIMENTS[experiment]() if run.task.__name__ == "measure"]
    runs = [run for run in runs if experiment != "network_table" or run["network"] in REACH]
    return pd.DataFrame(runs).assign(
        nodes=1, edges=1, clustering=0, reachable_cc=[*map(reach, runs)]
    )


def judge(store, number, sign=1, noise=0.001):
    experiment = claims.CLAIMS[number].chapter
    ours = store[experiment] = made_up(experiment, sign, noise)
    store["latest_nodes"] = made_up("latest_nodes", sign, noise)
    if experiment == "real_networks":
        ours = ours[ours.fraction == 0.2]
    store[RELEASED[experiment]] = as_released(ours, experiment)
    store[plan.PLANNED[experiment]] = store["real_ablations"] = ours[:0]


def extend(store, number, sign=1):
    """Add the planned runs, and leave the authors' training the networks that it really has."""
    experiment = claims.CLAIMS[number].chapter
    planned, released = plan.PLANNED[experiment], RELEASED[experiment]
    store[planned] = made_up(experiment, sign, declared_by=planned)
    store[released] = made_up(experiment, declared_by=released)
    if experiment in ABLATED:
        store["real_ablations"] = made_up(experiment, declared_by="real_ablations")


def sizes(number, view=USUAL):
    return claims.evidence(number, view).n.tolist()


def outcomes(number, view=USUAL):
    return "".join(test.outcome[0] for test in claims.tests_of(number, view))


@pytest.mark.parametrize("number", range(1, 10))
def test_every_claim_is_reproduced_where_the_paper_is_right(store, number):
    judge(store, number)
    assert set(outcomes(number)) == set(outcomes(number, View("ours"))) == {"s"}


# With every effect reversed, only the statements that two things are alike still hold.
REVERSED = {1: "cccc", 2: "cc", 3: "ccccc", 4: "ccccc", 5: "cscs", 6: "cc", 7: "cccc", 8: "scccc"}


@pytest.mark.parametrize("number", REVERSED)
def test_every_direction_is_contradicted_where_the_paper_is_backwards(store, number):
    judge(store, number, sign=-1)
    assert outcomes(number) == REVERSED[number]


def test_the_sizes_found_are_those_put_in(store):
    for number, put_in in {
        5: [-0.2, 0, -0.2, 0],
        6: [0.2, -0.2],
        7: [0.1, 0.1, 0.03, 0.03],
    }.items():
        judge(store, number)
        assert list(claims.evidence(number)["mean"]) == pytest.approx(put_in, abs=0.01)


def test_an_interval_that_matters_is_contradicted_in_either_direction(store):
    judge(store, 9)
    runs = store["released_ablations"]
    runs["value"] += runs.interval.map({1: 0.03, 100: -0.03}).fillna(0)
    assert outcomes(9) == "cssc" and outcomes(9, View("ours")) == "ssss"


def test_the_authors_own_interval_is_tested_too(store):
    judge(store, 9)
    runs = store["released_ablations"]
    own = runs.query("interval == 20").assign(interval=200, value=lambda own: own.value - 0.05)
    store["released_ablations"] = pd.concat([runs, own])
    assert outcomes(9) == "ssssc" and outcomes(9, View("ours")) == "ssss"


def test_noise_alone_is_inconclusive(store):
    judge(store, 9)
    runs = store["released_ablations"]
    runs["value"] += (runs.interval == 20) * (runs.seed - 2) * 0.1
    assert claims.verdict(claims.tests_of(9)) == "inconclusive"


@pytest.mark.parametrize(("share", "found"), [(0.95, "reproduced"), (0.85, "not reproduced")])
def test_matching_is_judged_on_its_hardest_case(store, share, found):
    runs = pd.DataFrame(run.arguments for run in grids.matching())
    hardest = (runs.correlation == 0.9) & (runs.n_seeds == 16)
    store["matching"] = runs.assign(share_right=np.where(hardest, share, 0.9) + runs.seed / 1000)
    assert claims.verdict(claims.tests_of(10)) == found


def test_by_lift_the_gain_is_cgins_own_lift(store):
    judge(store, 5)
    store["clustering"].loc[lambda runs: runs.method == "random-de", "lift"] = 0.3
    assert outcomes(5, View(score="lift")) == "ssss"


def test_both_trainings_are_judged_on_the_same_networks(store):
    judge(store, 7)
    store["released_ablations"] = store["released_ablations"].query("network == 'power'")
    ours = store["gamma_ablation"]
    ours["value"] += 0.2 * ((ours.network == "power") & (ours.gamma == "none"))
    assert (outcomes(7), outcomes(7, View("ours"))) == ("ssss", "csss")
    assert outcomes(7, View("ours", paired=False)) == "ssss"
    assert claims.left_out(7) == ["co-author", "bio-s", "bio-d", "cora"]


def test_the_ablations_count_each_split_of_all_five_networks_once(store):
    # Bio_D's rules for γ are in two experiments.
    for number, splits in {7: [21, 51, 21, 51], 8: [36, 36, 36, 5, 5]}.items():
        judge(store, number)
        extend(store, number)
        assert sizes(number) == splits
        assert claims.evidence(number).networks[0] == 5
        assert set(outcomes(number)) == set(outcomes(number, View("ours"))) == {"s"}
        assert lacking(number) == ""


def test_g_gcn_has_its_authors_training_too(store):
    judge(store, 3)
    theirs = store["released_tables"]
    theirs["value"] += 0.5 * ((theirs.method == "g-gcn") & (theirs.network == "bio-s"))
    assert sorted(outcomes(3)) == list("cssss") and outcomes(3, View("ours")) == "sssss"


# Read off the plan: under the authors' training, under ours, and under ours on all its networks.
SPLITS = {
    1: ([20, 5, 5, 20],) * 3,
    3: ([20, 20, 20, 5, 5],) * 3,
    4: ([20, 20, 20, 5, 5],) * 3,
    5: ([5, 20, 5, 20],) * 3,
    6: ([31, 31],) * 3,
    7: ([21, 51, 21, 51], [55] * 4, [55] * 4),
    9: ([40] * 5, [40] * 4, [80] * 4),
}


@pytest.mark.parametrize("number", SPLITS)
def test_a_test_has_all_the_splits_that_its_cells_share(store, number):
    judge(store, number)
    extend(store, number)
    views = View(), View("ours"), View("ours", paired=False)
    assert tuple(sizes(number, view) for view in views) == SPLITS[number]
    assert {outcome for view in views for outcome in outcomes(number, view)} == {"s"}
    assert set(sizes(number, View(extended=False))) == {{6: 7, 7: 21, 9: 10}.get(number, 5)}


def test_an_average_weighs_networks_alike_and_uses_all_the_splits_of_each(store):
    judge(store, 7)
    extend(store, 7, sign=-1)
    found = claims.evidence(7, View("ours"))["mean"]
    extended = (5 * 0.1 - 15 * 0.1) / 20  # on each of two networks, and 0.1 on the other three
    assert found[1] == pytest.approx((2 * extended + 3 * 0.1) / 5, abs=0.002)


def test_each_generated_network_is_one_point_at_its_own_reachable_cc(store):
    judge(store, 6)
    extend(store, 6)
    assert list(claims.evidence(6)["mean"]) == pytest.approx([0.2, -0.2], abs=0.003)
    extend(store, 6, sign=-1)
    assert (claims.evidence(6)["mean"] * [1, -1] < 0).all()
    assert outcomes(6, View(extended=False)) == "ss"


def test_an_open_test_says_how_many_splits_it_has(store):
    def words():
        for runs in store.values():
            if "interval" in runs:
                runs["value"] += (runs.interval == 20) * (-1) ** runs.seed * 0.2
        return {outcome_words(9, test) for test in claims.tests_of(9)}

    judge(store, 9)
    assert words() == {"open after 20 splits of 4 networks"}
    extend(store, 9)
    assert words() == {"open after 40 splits of 2 networks"}
