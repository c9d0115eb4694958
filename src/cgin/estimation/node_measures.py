"""What can be measured at each node: degree, strength, PageRank and betweenness."""

from collections.abc import Callable

import numpy as np
from scipy.sparse import csr_array

from cgin.estimation.bounds import ordered_pairs
from cgin.estimation.catalogue import tie_weights
from cgin.networks import kernels
from cgin.problem import Observation

NodeMeasure = Callable[[Observation], np.ndarray]
PATH_STEPS = 10_000_000  # for one betweenness; past them, paths start from a sample of the nodes
CARE = 15  # the observed network may take so many times those steps
FEWEST_SOURCES = 16
DAMPING = 0.85  # as in NetworkX


def standard_measures(seen: Observation, rng: np.random.Generator) -> dict[str, NodeMeasure]:
    """Return degree, PageRank and betweenness, and what directions and weights add."""

    def betweenness(part: Observation) -> np.ndarray:
        n = part.n_observed
        steps = PATH_STEPS * CARE if part is seen else PATH_STEPS
        sources = rng.permutation(n)[: n_sources(part, steps)]
        paths = kernels.dependencies(part.arcs.indptr, part.arcs.indices, sources)
        return paths * n / len(sources) / ordered_pairs(n - 1)

    measures: dict[str, NodeMeasure] = {"degree": lambda part: part.observed_degrees}
    if seen.directed:
        measures["in_degree"] = lambda part: part.arcs.sum(axis=0)
        measures["out_degree"] = lambda part: part.arcs.sum(axis=1)
    if seen.weight:
        measures["strength"] = _strength
    measures["pagerank"] = lambda part: pagerank(part.arcs)
    measures["betweenness"] = betweenness
    return measures


def _strength(part: Observation) -> np.ndarray:
    weights = tie_weights(part).repeat(2)  # for each end
    return np.bincount(part.ends.ravel(), weights, part.n_observed)


def n_sources(part: Observation, steps: int = PATH_STEPS) -> int:
    """Return how many nodes the shortest paths can start from, within so many steps."""
    return max(steps // (part.arcs.nnz + part.n_observed), FEWEST_SOURCES)


def pagerank(arcs: csr_array) -> np.ndarray:
    """Return the share of time at each node of a walker who sometimes jumps anywhere."""
    leaving = arcs.sum(axis=1).clip(1)
    entering = arcs.T.tocsr()
    n = len(leaving)
    rank = np.full(n, 1 / n)
    while True:
        walked = DAMPING * (entering @ (rank / leaving))
        walked += (1 - walked.sum()) / n
        if abs(walked - rank).sum() <= 1e-6:
            return walked
        rank = walked
