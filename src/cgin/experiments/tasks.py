"""What one run does. A task takes plain values, and returns numbers by name.

A run's seed decides its generated network and its split, so all methods meet the same problems.
Names that end in `seconds` are costs, which `verify` does not compare.
"""

import time
from typing import Any

import numpy as np
import pandas as pd

from cgin.evaluation import evaluate
from cgin.evaluation.matching import match_converged, reorder
from cgin.experiments.runs import Numbers
from cgin.methods import complete, method_settings
from cgin.methods.completion import Completion
from cgin.methods.registry import MethodLike
from cgin.networks.datasets import load_network
from cgin.networks.statistics import describe, reachable_cc
from cgin.problem import Split, hide_nodes

Keywords = dict[str, Any] | None
CURVE = (0, 200, 600, 1000, 2000, 4000, 8000)  # epochs at which a recorded training is scored


def measure(network: str, seed: int, parameters: Keywords = None) -> Numbers:
    """Describe a network, as in Table 2 and along the axes of Figures 3 and 4."""
    graph = load_network(network, seed, **parameters or {})
    return describe(graph) | {"reachable_cc": reachable_cc(graph)}


def score(
    network: str,
    method: MethodLike,
    seed: int,
    parameters: Keywords = None,
    fraction: float = 0.2,
    mechanism: str = "uniform",
    settings: Keywords = None,
) -> Numbers:
    """Hide nodes, complete, and score in every way; with ``record=True``, along training too."""
    split = make_split(network, parameters, fraction, mechanism, seed)
    method_settings(method)  # imports are no part of a method's time
    start = time.process_time()
    result = complete(split.seen, None, method, seed, **settings or {})
    cost = {"fit_seconds": time.process_time() - start}
    return cost | flat(evaluate(result, split, seed)) | curve(result, split, seed)


def curve(result: Completion, split: Split, seed: int) -> Numbers:
    """Score the snapshots of training. Name each AUC `epoch/region/column`."""
    found = {}
    snapshots = result.snapshots
    for epoch in sorted(snapshots.keys() & CURVE):
        scores = evaluate(snapshots[epoch], split, seed, ["one-step"]).query("metric == 'auc'")
        auc = scores.set_index(f"{epoch}/" + scores.region)[["value", "control"]]
        found |= cells(auc.add_prefix("curve_"))
    return found


def match(
    correlation: float, n_seeds: int, seed: int, density: float = 0.5, n: int = 300
) -> Numbers:
    """Match two correlated Erdős–Rényi graphs, of whose nodes `n_seeds` are already paired."""
    rng = np.random.default_rng(seed)
    first, fresh = rng.random((2, n, n)) < density
    second = np.where(rng.random((n, n)) < correlation, first, fresh)
    T, P = ((np.triu(A, 1) + np.triu(A, 1).T)[:, n_seeds:].astype(float) for A in (first, second))
    disguise = rng.permutation(n - n_seeds)
    order = match_converged(T, reorder(P, disguise), rng)
    return {"share_right": float(np.mean(disguise[order] == np.arange(n - n_seeds)))}


def make_split(
    network: str, parameters: Keywords, fraction: float, mechanism: Any, seed: int
) -> Split:
    """Return a run's problem."""
    graph = load_network(network, seed, **parameters or {})
    return hide_nodes(graph, fraction, seed, mechanism)


def flat(scores: pd.DataFrame) -> Numbers:
    """Name each score `region/matching/metric/column`."""
    names = scores.region + "/" + scores.matching + "/" + scores.metric
    return cells(scores.set_index(names)[["value", "control", "degree_control"]])


def cells(table: pd.DataFrame) -> Numbers:
    """Name each cell `row/column`."""
    return {f"{row}/{name}": float(x) for row, line in table.iterrows() for name, x in line.items()}
