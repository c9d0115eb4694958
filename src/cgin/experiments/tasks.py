"""What one run does. A task takes plain values, and returns numbers by name.

A run's seed decides its generated network and its split, so all methods meet the same problems.
Names that end in `seconds` are costs, which `verify` does not compare.
"""

import time

import numpy as np

from cgin import complete, evaluate, hide_nodes, load_network
from cgin.evaluation.matching import match_converged, reorder
from cgin.experiments.runs import Numbers, cells, flat
from cgin.methods import MethodLike, method_settings
from cgin.networks.statistics import describe, reachable_cc

CURVE = (0, 200, 600, 1000, 2000, 4000, 8000)  # epochs at which a recorded training is scored


def measure(network: str, seed: int, parameters: dict | None = None) -> Numbers:
    """Describe a network, as in Table 2 and along the axes of Figures 3 and 4."""
    graph = load_network(network, seed, **parameters or {})
    return describe(graph) | {"reachable_cc": reachable_cc(graph)}


def score(
    network: str,
    method: MethodLike,
    seed: int,
    parameters: dict | None = None,
    fraction: float = 0.2,
    mechanism: str = "uniform",
    settings: dict | None = None,
) -> Numbers:
    """Hide nodes, complete, and score in every way.

    With ``record=True`` among the settings, the AUC along training is named `epoch/region/column`.
    """
    graph = load_network(network, seed, **parameters or {})
    split = hide_nodes(graph, fraction, seed, mechanism)
    method_settings(method)  # imports are no part of a method's time
    start = time.process_time()
    result = complete(split.seen, None, method, seed, **settings or {})
    found = {"fit_seconds": time.process_time() - start}
    found |= flat(evaluate(result, split, seed))
    for epoch, snapshot in result.snapshots.items():
        if epoch in CURVE:
            aucs = evaluate(snapshot, split, seed, "one-step").query("metric == 'auc'")
            aucs.index = f"{epoch}/" + aucs.region
            found |= cells(aucs[["value", "control"]].add_prefix("curve_"))
    return found


def match(
    correlation: float, n_seeds: int, seed: int, density: float = 0.5, n: int = 300
) -> Numbers:
    """Match two correlated Erdős–Rényi graphs, of whose nodes `n_seeds` are already paired."""
    rng = np.random.default_rng(seed)
    first, fresh = rng.random((2, n, n)) < density
    second = np.where(rng.random((n, n)) < correlation, first, fresh)
    upper = np.triu([first, second], 1).astype(float)
    T, P = (upper + upper.swapaxes(1, 2))[..., n_seeds:]
    disguise = rng.permutation(n - n_seeds)
    order = match_converged(T, reorder(P, disguise), rng)
    return {"share_right": np.mean(disguise[order] == np.sort(disguise))}
