"""The whole network's statistics by algebra, where nodes went by their degrees alone."""

import numpy as np
from scipy.sparse import csr_array

from cgin.estimation.bounds import true_degrees
from cgin.networks.statistics import degrees, triangles
from cgin.problem import Observation
from cgin.problem.missingness.mechanisms import Selection
from cgin.problem.missingness.relative_degree import likely_betas, relative_degrees

MIN_KEPT = 0.65  # with less of the network, unbiased clustering is noisier than extrapolation


def hold_for(part: Observation) -> bool:
    """Say whether the formulas apply to this network and its gaps."""
    if part.two_mode or "nonrespondents" in part.facts or not len(part.ends):
        return False
    return isinstance(part.mechanism, Selection) and not part.mechanism.has_traits


def mean_degree(part: Observation) -> float:
    """Scale up each degree that is not known, and give the missing their relative degree.

    Under uniform loss, with every observed node's true degree, this is their plain mean.
    """
    ratio = relative_degrees(part, likely_betas(part, 0.5))[0, 0]
    scale = 1 + ratio * part.n_missing / (part.n_observed - 1)
    observed, missing = np.split(true_degrees(part), [part.n_observed])
    observed = np.nan_to_num(observed, nan=scale * part.observed_degrees)
    missing = np.nan_to_num(missing, nan=ratio * observed.mean())
    return np.append(observed, missing).mean()


def average_clustering(part: Observation) -> float:
    """Under uniform loss, count each triangle for those that went with either other corner."""
    if not part.mechanism.is_blind:
        return np.nan
    kept = (part.n_observed - 1) / (part.size - 1)  # the chance that a neighbour survives
    true = true_degrees(part)[: part.n_observed]
    if np.isfinite(true).all():
        closed = 2 * triangles(part.adjacency) / kept**2
        return np.mean(closed / np.maximum(true * (true - 1), 1))
    if kept < MIN_KEPT:
        return np.nan
    return unbiased_clustering(part.adjacency, kept)


def unbiased_clustering(A: csr_array, kept: float) -> float:
    """Estimate average clustering with no bias, when each node survives with probability `kept`.

    A triangle adds 2 / (k (k − 1)) = 2 ∫ u (1 − u)^(k − 2) du, from 0 to 1, to the clustering of
    a corner of degree k. If j of that corner's k − 2 other neighbours survive, (1 − u / kept)^j
    has the mean (1 − u)^(k − 2). Integrate, and divide by kept², the chance that the other two
    corners survive. With r = 1 − 1 / kept, that is 2 (f(j + 1) − f(j + 2)), f(n) = (1 − rⁿ) / n.
    """
    r = 1 - 1 / kept
    n = np.maximum(degrees(A), 2) - [[1], [0]]  # j + 1 and j + 2
    first, second = (1 - r**n) / n
    return 2 * np.mean(triangles(A) * (first - second))
