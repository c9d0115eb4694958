"""Estimates and methods on gaps that nobody made on purpose."""

from functools import cache

import networkx as nx
import numpy as np
import pandas as pd

from cgin import Split, complete, estimate_statistics, hide_nodes
from cgin.experiments.beyond.masked import ranking_scores
from cgin.experiments.beyond.shared import tell
from cgin.experiments.runs import Grid, Numbers, cells, grid
from cgin.networks.real_gaps import REAL_GAPS, load_real_gap
from cgin.networks.statistics import graph_statistics
from cgin.problem.missingness.mechanisms import Selection

CASES = list(REAL_GAPS)
# Whose true degrees are known, and of how many.
ASKED = {"ten observed": (10, 0), "twenty observed": (20, 0), "ten missing": (0, 10)}


def fitted_beta(graph: nx.Graph, missing: list) -> float:
    """Return the slope of a logistic regression of being missing on log(degree + 1)."""
    from sklearn.linear_model import LogisticRegression  # whose import is slow

    log_degree = np.log1p([[degree] for _, degree in graph.degree])
    is_missing = pd.Index(graph).isin(missing)
    return LogisticRegression(C=np.inf).fit(log_degree, is_missing).coef_.item()


def fitted_prior(betas: pd.Series) -> tuple[float, float]:
    """Return the mean and the standard deviation of a new data set's β, from some cases' own."""
    by_data_set = betas.groupby(REAL_GAPS).mean()
    return by_data_set.mean(), by_data_set.std() * np.sqrt(1 + 1 / len(by_data_set))


@cache
def _betas() -> pd.Series:
    return pd.Series({case: fitted_beta(*load_real_gap(case)) for case in REAL_GAPS})


def estimate_gap(case: str, told: str, seed: int) -> Numbers:
    """Estimate five statistics, with a prior that has not seen this case's data set.

    We are `told` a "count", the "names", or one of those with some true degrees. Or we are told
    wrongly that the loss was "uniform". With "random", as many nodes go at random, and nobody says.
    """
    graph, missing = load_real_gap(case)
    share = len(missing) / len(graph)
    split = hide_nodes(graph, share, seed) if told == "random" else Split(graph, missing)
    others = [name for name, source in REAL_GAPS.items() if source != REAL_GAPS[case]]
    prior = Selection("unknown", "", *fitted_prior(_betas()[others]))
    rng = np.random.default_rng([seed, 2])
    n_observed, n_missing = ASKED.get(told, (0, 0))
    asked = [*rng.permutation(split.observed)[:n_observed], *rng.permutation(missing)[:n_missing]]
    seen = tell(
        split,
        "missing" if told in ("names", "ten missing") else "count",
        degrees=dict(graph.degree(asked)) or None,
        mechanism="uniform" if told == "uniform" else prior,
    )
    table = estimate_statistics(seen, seed=seed).select_dtypes("number")
    table = table.assign(truth=graph_statistics(graph)).dropna(subset="truth")
    return {"nodes": len(graph), "share": share, "beta": _betas()[case]} | cells(table)


def score_gap(case: str, method: str, seed: int) -> Numbers:
    """Score a method's ties, and set the number that it expects beside the truth."""
    split = Split(*load_real_gap(case), "unknown")
    return ranking_scores(complete(split.seen, None, method, seed), split, seed)


def real_gap_estimates() -> Grid:
    """The error and coverage of `estimate_statistics` on the real gaps, by what is known."""
    once = grid(estimate_gap, case=CASES, told=["count", "names", "uniform"], seed=0)
    return once + grid(estimate_gap, case=CASES, told=["random", *ASKED], seed=range(5))


def real_gap_methods() -> Grid:
    """The paper's methods and ours on the real gaps. Only a method's own seed varies."""
    methods = ["masked", "cgin", "g-gcn", "copy", "pa", "random-de"]
    return grid(score_gap, case=CASES, method=methods, seed=range(3))


EXPERIMENTS = (real_gap_estimates, real_gap_methods)
