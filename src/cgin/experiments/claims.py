"""The paper's ten claims, each as tests on paired differences, and the verdicts on them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from cgin.experiments.evidence import RELEASED, USUAL, View, lead, network_measures, varied
from cgin.experiments.inference import (
    ALIKE,
    Test,
    slope_interval,
    stratified_interval,
    t_interval,
    verdict,
)
from cgin.experiments.results import load_results
from cgin.labels import label

ABOUT_ZERO = 0.05  # a gain that could be read as none from the paper's figure
OU = "observed-unobserved"
UU = "unobserved-unobserved"

Tests = Iterator[Test]


def synthetic_winners(view: View) -> Tests:
    winners = {"ba": "cgin", "ws": "cgin", "kronecker": "kronem", "forest-fire": "g-gcn"}
    return _winners(view.table("synthetic_networks"), winners)


def pa_on_ba(view: View) -> Tests:
    auc = view.table("synthetic_networks").loc[["ba"]]
    yield _contest("PA trails C-GIN on Barabási–Albert", "C-GIN − PA", auc.cgin - auc.pa)
    auc = view.table("latest_nodes", ["method", "mechanism"]).pa
    statement = "PA does better when only the latest nodes are hidden"
    yield _contest(statement, "latest − random", auc.latest - auc.uniform)


def among_missing_nodes(view: View) -> Tests:
    wide = view.table("real_networks", "method", UU).drop(columns="pa")  # PA says nothing there
    return _winners(wide, dict.fromkeys(wide.index.unique("network"), "cgin"))


def to_observed_nodes(view: View) -> Tests:
    winners = {"co-author": "cgin", "bio-s": "cgin", "bio-d": "cgin"}
    winners |= {"power": "g-gcn", "cora": "g-gcn"}
    return _winners(view.table("real_networks", "method", OU), winners)


def rewiring(view: View) -> Tests:
    for region in (OU, UU):
        by_run, what = _gain(view, "clustering", region)
        gain = by_run.unstack("seed")
        slopes = np.polyfit(gain.index, gain.dropna(axis="columns"), 1)[0]
        name = label(region).lower()
        yield Test(f"The {name} gain falls with p", f"slope of {what}", t_interval(slopes), below=0)
        statement = f"The {name} gain is about zero at p = 1"
        yield Test(statement, what, t_interval(gain.loc[1.0]), -ABOUT_ZERO, ABOUT_ZERO)


def reachable_cc(view: View) -> Tests:
    reach = network_measures().reachable_cc
    for region, verb, above, below in [(OU, "rises", 0, np.inf), (UU, "falls", -np.inf, 0)]:
        # The claim is about networks, so each network is one point, however many runs it has.
        by_run, what = _gain(view, "reachable_cc", region)
        gain = by_run.groupby("network").mean()
        statement = f"The {label(region).lower()} gain {verb} with Reachable CC"
        slope = slope_interval(reach[gain.index], gain)
        yield Test(statement, f"slope of {what}", slope, above, below)


def gamma(view: View) -> Tests:
    auc = view.table("gamma_ablation", "gamma")
    gap, weakest = lead(-auc, "none")
    yield _contest("Leaving γ out is worst", f"{weakest} − none", gap)
    gap = auc.adaptive - auc.static
    yield _contest("A static γ is worse than adaptive", "adaptive − static", gap)
    for mode, name in [("specified", "A specified"), ("estimated", "An estimated")]:
        found = stratified_interval(auc[mode] - auc.adaptive)
        yield Test(f"{name} γ can serve", f"{mode} − adaptive", found, above=-ALIKE)


def encoders(view: View) -> Tests:
    auc = view.table("encoder_ablation", "encoder")
    real = auc.drop("ws").dropna()
    ring = auc.loc[["ws"]]
    found = stratified_interval(real.gin - real.drop(columns="gin").mean(axis=1))
    statement = "Averaged over real networks, the others match GIN's AUC"
    yield Test(statement, "GIN − mean of the others", found, -ALIKE, ALIKE)
    for metric, name in [("ap", "balanced AP"), ("ap_all_pairs", "all-pairs AP")]:
        gap, best = lead(view.table("encoder_ablation", "encoder", metric=metric).drop("ws"), "gin")
        statement = f"Averaged over real networks, GIN has the best {name}"
        yield _contest(statement, f"GIN − {label(best)}", gap)
    gap, best = lead(ring.drop(columns="tag"), "gin")
    yield _contest("On Watts–Strogatz, GCN, GAT and SGC fall behind", f"GIN − {label(best)}", gap)
    found = t_interval(ring.gin - ring.tag)
    yield Test("On Watts–Strogatz, TAG keeps up", "GIN − TAG", found, below=ALIKE)


def interval(view: View) -> Tests:
    auc = view.table("interval_ablation", "interval")
    for epochs in auc.columns.drop([20, np.inf]).astype(int):
        statement = f"An interval of {epochs} scores like one of 20"
        found = stratified_interval(auc[epochs] - auc[20])
        yield Test(statement, f"every {epochs} − every 20", found, -ALIKE, ALIKE)


def matching(view: View) -> Tests:
    hardest = load_results("matching").query("correlation == 0.9 and n_seeds == 16")
    for density, runs in hardest.groupby("density"):
        statement = f"At density {density}, correlation 0.9 and 16 seeds, over 90% are right"
        yield Test(statement, "share right", t_interval(runs.share_right), above=0.9)


@dataclass(frozen=True)
class Claim:
    """A claim in our words, the chapter with its evidence (and its experiment), and its tests."""

    text: str
    chapter: str
    tests: Callable[[View], Tests]
    unit: str = "splits"  # what the intervals of its tests count


CLAIMS = {
    1: Claim(
        "C-GIN is best on Barabási–Albert and Watts–Strogatz, KronEM on Kronecker, "
        "G-GCN on Forest Fire",
        "synthetic_networks",
        synthetic_winners,
    ),
    2: Claim(
        "PA does badly on its own model, as hubs are hidden too", "synthetic_networks", pa_on_ba
    ),
    3: Claim(
        "Between missing nodes, C-GIN is best on every real network",
        "real_networks",
        among_missing_nodes,
    ),
    4: Claim(
        "From missing to observed nodes, C-GIN is best on three real networks and G-GCN on two",
        "real_networks",
        to_observed_nodes,
    ),
    5: Claim("C-GIN's gain fades as rewiring destroys clustering", "clustering", rewiring),
    6: Claim(
        "With Reachable CC, the gain rises to observed nodes and falls between missing ones",
        "reachable_cc",
        reachable_cc,
        "networks",
    ),
    7: Claim(
        "Leaving γ out is worst, a static γ is worse than adaptive, and simpler rules can serve",
        "gamma_ablation",
        gamma,
    ),
    8: Claim("GIN is the best encoder", "encoder_ablation", encoders),
    9: Claim("The sampling interval matters little", "interval_ablation", interval),
    10: Claim(
        "Seeded matching gets over 90% right on similar graphs", "sgm_evaluation", matching, "runs"
    ),
}


def tests_of(claim: int, view: View = USUAL) -> list[Test]:
    """Return a claim's tests on the stored results."""
    return list(CLAIMS[claim].tests(view))


def left_out(claim: int) -> list:
    """Return the networks, or values of p, that a claim has only under our training."""
    experiment = CLAIMS[claim].chapter
    if experiment not in RELEASED:
        return []
    column = varied(experiment)[0]
    ours = View("ours", paired=False).runs(experiment)[column]
    return list(ours[~ours.isin(USUAL.runs(experiment)[column])].unique())


def evidence(claim: int, view: View = USUAL) -> pd.DataFrame:
    """Return a row for each test of a claim: the interval found, the range claimed, the outcome."""
    return pd.DataFrame(
        vars(test) | vars(test.found) | {"outcome": test.outcome} for test in tests_of(claim, view)
    )


def verdicts(view: View = USUAL) -> pd.Series:
    """Return the verdict on each claim."""
    found = {number: verdict(tests_of(number, view)) for number in CLAIMS}
    return pd.Series(found, name="verdict").rename_axis("claim")


def _contest(statement: str, quantity: str, gap: pd.Series) -> Test:
    return Test(statement, quantity, stratified_interval(gap), above=0, contest=True)


def _winners(wide: pd.DataFrame, winners: dict[str, str]) -> Tests:
    for network, method in winners.items():
        gap, rival = lead(wide.loc[[network]], method)
        statement = f"{label(method)} is best on {label(network)}"
        yield _contest(statement, f"{label(method)} − {label(rival)}", gap)


def _gain(view: View, experiment: str, region: str) -> tuple[pd.Series, str]:
    """Return C-GIN's advantage in each run, and its name. A lift has its own floor taken off."""
    wide = view.table(experiment, "method", region)
    if view.score == "lift":
        return wide["cgin"], "C-GIN's lift"
    return wide["cgin"] - wide["random-de"], "C-GIN − Random-De"
