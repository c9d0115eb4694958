"""Preferential attachment: missing nodes link to observed ones in proportion to their degree."""

import numpy as np

from cgin.edge_models import EdgeModel, ScoredEdges
from cgin.methods.interface import Method, NoSettings
from cgin.problem import Observation


class DegreeEdges(ScoredEdges):
    """An observed node scores its degree over the largest; two missing nodes score 0."""

    def __init__(self, degrees: np.ndarray, n_missing: int) -> None:
        super().__init__(len(degrees), n_missing)
        self.score = np.pad(degrees / degrees.max(), (0, n_missing))

    def scores(self, nodes: np.ndarray) -> np.ndarray:
        return np.repeat(self.score[nodes, None], self.n_missing, axis=1)


def fit(seen: Observation, settings: NoSettings, rng: np.random.Generator) -> EdgeModel:
    """Score by degree, and rescale to the observed density."""
    A = seen.adjacency
    return DegreeEdges(A.sum(axis=1), seen.n_missing).rescale(A)


METHOD = Method("pa", fit)
