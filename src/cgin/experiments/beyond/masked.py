"""How well masked completion ranks pairs, and how faithful its samples are."""

from collections.abc import Sequence
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd

from cgin.evaluation import evaluate
from cgin.experiments.runs import Run, grid
from cgin.experiments.tasks import Keywords, cells, flat, make_split, timed_completion, told_count
from cgin.networks.datasets import REAL_NETWORKS as REAL
from cgin.networks.statistics import graph_statistics
from cgin.problem import MECHANISMS, Completion, MechanismName, Split, observe

DEGREE_BINS = (0, 0.25, 0.5, 1, 2, 4, 8, np.inf)  # of expected missing degree


def diagnose(
    network: str,
    method: str,
    seed: int,
    parameters: Keywords = None,
    fraction: float = 0.2,
    mechanism: MechanismName = "uniform",
    settings: Keywords = None,
    miscount: float = 1.0,
) -> dict[str, float]:
    """Score under one-step matching, and test the probabilities and a sample against the truth.

    The method is told that `miscount` times the true number of nodes are missing.
    """
    split = make_split(network, parameters, fraction, mechanism, seed)
    told = told_count(split, miscount)
    seen = observe(split.observed, told, missing=[])
    result, seconds = timed_completion(seen, method, seed, settings)
    found = {
        "fit_seconds": seconds,
        "expected_edges": result.expected_missing_edges,
        "true_edges": split.graph.number_of_edges() - split.observed.number_of_edges(),
    }
    scores = evaluate(*_equal_counts(result, split), seed, matchings=["one-step"])
    graphs = {"truth": split.graph, "sampled": result.sample(seed)}
    statistics = pd.DataFrame({name: graph_statistics(graph) for name, graph in graphs.items()})
    return found | flat(scores) | cells(statistics) | cells(_reliability(result, split))


def _equal_counts(result: Completion, split: Split) -> tuple[np.ndarray, Split]:
    """Give the side with fewer missing nodes some with no edges, so that the two can be matched."""
    surplus = result.n_missing - split.n_missing
    spare = [("spare", i) for i in range(surplus)]
    padded = Split(nx.compose(split.graph, nx.empty_graph(spare)), split.hidden + spare)
    return np.pad(result.probabilities(), (0, max(-surplus, 0))), padded


def _reliability(result: Completion, split: Split) -> pd.DataFrame:
    """Bin observed nodes by expected missing degree; total their expected and true degrees."""
    expected = result.expected_missing_degree.to_numpy()
    true = [split.graph.degree(node) - degree for node, degree in split.observed.degree]
    weights = {"bin_nodes": None, "bin_expected": expected, "bin_true": true}
    return pd.DataFrame(
        {name: np.histogram(expected, DEGREE_BINS, weights=w)[0] for name, w in weights.items()}
    )


def masked_completion(
    networks: Sequence[str] = REAL, seeds: Sequence[int] = range(20)
) -> list[Run]:
    """The headline figures, over twenty splits. PA's touch AUC is that of degree alone."""
    methods = ["masked", "cgin", "copy", "pa", "random-de"]
    return grid(diagnose, network=networks, method=methods, seed=seeds)


def masked_assumptions(
    networks: Sequence[str] = REAL, seeds: Sequence[int] = range(3)
) -> list[Run]:
    """What a wrong mechanism, or a count that is off by half, costs masked completion."""
    axes: dict[str, Any] = {"network": networks, "method": ["masked"], "seed": seeds}
    assumed = [{"mechanism": mechanism} for mechanism in list(MECHANISMS)[:4]]
    return grid(diagnose, mechanism=list(MECHANISMS)[:4], settings=assumed, **axes) + grid(
        diagnose, miscount=[0.5, 1.5], **axes
    )


EXPERIMENTS = (
    masked_completion,
    masked_assumptions,
)
