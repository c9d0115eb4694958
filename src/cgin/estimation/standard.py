"""The standard statistics of each kind of network, their ranges, and formulas for a few."""

from collections.abc import Callable

import numpy as np
from scipy.sparse import csr_array

from cgin.estimation.trials import Statistic
from cgin.networks import statistics as network
from cgin.problem import Observation

QUICK_SOURCES = 256  # for the efficiency of any graph but the observed one
ORDERINGS = (("mean_degree", "largest_eigenvalue"), ("efficiency", "largest_component"))
MIN_KEPT = 0.65  # with less of the network, unbiased clustering is noisier than extrapolation


def standard_statistics(seen: Observation) -> Statistic:
    """Return the standard statistics of this kind of network, as one vector."""
    names = list(network.STATISTICS)
    if seen.two_mode:
        names[1:2] = ["mean_degree_side_0", "mean_degree_side_1", "two_mode_clustering"]
    elif seen.directed:
        names += ["density", "reciprocity", "transitivity", "in_degree_spread"]

    def measure(part: Observation, rng: np.random.Generator) -> np.ndarray:
        return np.array([_measure(name, part, part is seen, rng) for name in names])

    def formula(part: Observation) -> np.ndarray:
        return np.array([_formula(name, part) for name in names])

    def bounds(part: Observation, values: np.ndarray) -> np.ndarray:
        return np.transpose([_bounds(*pair, part) for pair in zip(names, values, strict=True)])

    return Statistic(names, measure, bounds, formula, orderings=ORDERINGS)


def unbiased_clustering(A: csr_array, kept: float) -> float:
    """Estimate average clustering with no bias, when each node survives with probability `kept`.

    A triangle adds 2 / (k (k − 1)) = 2 ∫ u (1 − u)^(k − 2) du, from 0 to 1, to the clustering of
    a corner of degree k. If j of that corner's k − 2 other neighbours survive, (1 − u / kept)^j
    has the mean (1 − u)^(k − 2). Integrate, and divide by kept², the chance that the other two
    corners survive.
    """
    j, r = np.maximum(network.degrees(A) - 2, 0), 1 - 1 / kept
    weights = 2 * ((1 - r ** (j + 1)) / (j + 1) - (1 - r ** (j + 2)) / (j + 2))
    return float(np.mean(network.triangles(A) * weights))


def _side_degree(part: Observation, side: int) -> float:
    assert part.sides is not None
    return part.adjacency.nnz / 2 / max(np.sum(part.sides[: part.n_observed] == side), 1)


MEASURES: dict[str, Callable[[Observation], float]] = {
    "mean_degree": lambda part: part.adjacency.nnz / part.n_observed,
    "average_clustering": lambda part: network.clustering(part.adjacency).mean(),
    "largest_component": lambda part: network.largest_component(part.adjacency),
    "mean_degree_side_0": lambda part: _side_degree(part, 0),
    "mean_degree_side_1": lambda part: _side_degree(part, 1),
    "two_mode_clustering": lambda part: network.two_mode_clustering(part.adjacency),
    "density": lambda part: len(part.ends) / max(_pairs(part.n_observed), 1),
    # A mutual pair is two arcs, and a one-way pair is one.
    "reciprocity": lambda part: (2 * len(part.ends) - part.adjacency.nnz) / max(len(part.ends), 1),
    "transitivity": lambda part: network.directed_transitivity(part.arcs),
    "in_degree_spread": lambda part: np.bincount(part.ends[:, 1], None, part.n_observed).std(),
}


def _measure(name: str, part: Observation, exact: bool, rng: np.random.Generator) -> float:
    A = part.adjacency
    if name == "efficiency":
        if exact:
            return network.efficiency(A, network.default_sources(A, rng))
        return network.efficiency(A, network.spread_sample(A, QUICK_SOURCES, rng))
    if name == "largest_eigenvalue":
        return network.largest_eigenvalue(A, 1e-8 if exact else 1e-3)
    return MEASURES[name](part)


def _formula(name: str, part: Observation) -> float:
    """Return the whole network's value where algebra gives it with no bias, and otherwise NaN."""
    if not part.mechanism.is_blind or part.lacks_ties or part.two_mode:
        return np.nan
    kept = (part.n_observed - 1) / (part.size - 1)  # the chance that a given neighbour survives
    if name == "mean_degree" and kept:
        return MEASURES[name](part) / kept
    if name == "average_clustering" and kept >= MIN_KEPT:
        return unbiased_clustering(part.adjacency, kept)
    return np.nan


def _bounds(name: str, value: float, part: Observation) -> tuple[float, float]:
    """Return the range that is left, given that nodes and ties can only be added."""
    n, N = part.n_observed, part.size
    unseen = _pairs(N) - _pairs(n) if not part.lacks_ties else _pairs(N) - part.adjacency.nnz
    match name:
        case "mean_degree":
            return value * n / N, (part.adjacency.nnz + unseen) / N
        case "largest_component":
            return value * n / N, 1
        case "efficiency" | "density":
            return value * _pairs(n) / _pairs(N), 1
        case "largest_eigenvalue":
            return value, N - 1
        case "mean_degree_side_0" | "mean_degree_side_1" | "in_degree_spread":
            return 0, N - 1
    return 0, 1


def _pairs(n: int) -> int:
    return n * (n - 1)
