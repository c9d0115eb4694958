"""The Kronecker model on 2^k nodes, with a symmetric kernel θ = (θ00, θ01, θ11).

Node u has a k-bit address σ(u), and p(u, v) is the product of θ[bit of σ(u), bit of σ(v)] over
the bits. So p depends only on the pair's *kind*: how many bits differ, and how many are both 1.
"""

from functools import cache

import numpy as np
from scipy.optimize import minimize

from cgin.edge_models import ScoredEdges
from cgin.methods.kronem.chain import count_pairs, kinds

BOUNDS = (1e-4, 0.9999)


def exponents(k: int) -> np.ndarray:
    """Return, for each kind, the powers of θ00, θ01 and θ11 in its probability."""
    differ, both = np.divmod(np.arange((k + 1) ** 2), k + 1)
    return np.column_stack([np.maximum(k - differ - both, 0), differ, both])


@cache
def pair_counts(k: int) -> np.ndarray:
    """Return how many unordered pairs of different nodes there are of each kind."""
    return count_pairs(np.arange(2**k), k)


def probabilities(theta: np.ndarray, k: int) -> np.ndarray:
    """Return the edge probability of each kind."""
    return np.prod(theta ** exponents(k), axis=1)


def log_likelihood(p: np.ndarray, linked: np.ndarray, pairs: np.ndarray) -> float:
    """Return the log-probability that, of so many `pairs` of each kind, these are `linked`."""
    return float(linked @ np.log(p) + (pairs - linked) @ np.log1p(-p))


def best_kernel(theta: np.ndarray, linked: np.ndarray, k: int) -> np.ndarray:
    """The M-step: climb from `theta` to the kernel that makes these edge counts most likely."""
    powers = exponents(k)
    pairs = pair_counts(k)

    # The likelihood is concave in log θ, so the climb ends at the maximum.
    def cost(log_theta: np.ndarray) -> tuple[float, np.ndarray]:
        p = np.exp(powers @ log_theta)
        return -log_likelihood(p, linked, pairs), powers.T @ ((pairs * p - linked) / (1 - p))

    return np.exp(minimize(cost, np.log(theta), jac=True, bounds=[np.log(BOUNDS)] * 3).x)


class KroneckerEdges(ScoredEdges):
    """Scores pairs by the 2 × 2 `kernel` and the nodes' addresses `sigma`, each of `k` bits."""

    def __init__(self, theta: np.ndarray, k: int, sigma: np.ndarray, n_observed: int) -> None:
        super().__init__(n_observed, len(sigma) - n_observed)
        self.kernel = theta[[[0, 1], [1, 2]]]
        self.k = k
        self.sigma = sigma
        self._p = probabilities(theta, k)

    def scores(self, nodes: np.ndarray) -> np.ndarray:
        return self._p[kinds(self.sigma[nodes, None], self.sigma[self.n_observed :], self.k)]
