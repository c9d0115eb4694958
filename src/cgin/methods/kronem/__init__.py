"""KronEM (Kim and Leskovec 2011): fit a Kronecker graph of which only some nodes were seen.

The E-step samples the nodes' addresses σ and the latent edges; the M-step refits the kernel θ.
If the number of nodes is no power of two, further unobserved nodes pad it, and are dropped at
the end.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.sparse import triu
from tqdm import trange

from cgin.checks import TooLargeError, dense_size
from cgin.methods.interface import Method
from cgin.methods.kronem.chain import count_pairs, draw_latent_edges, kinds, swap_addresses
from cgin.methods.kronem.model import (
    BOUNDS,
    KroneckerEdges,
    best_kernel,
    log_likelihood,
    probabilities,
)
from cgin.networks.convert import from_pairs
from cgin.problem import Observation

# EM seldom crosses between kernels that link like with like and those that link opposites.
STARTS = ((2.0, 1.0, 1.5), (1.5, 2.0, 0.5))
MAX_EDGES = 300_000  # observed and latent: every sweep visits them all


@dataclass(frozen=True)
class Settings:
    """Settings of KronEM.

    Attributes
    ----------
    rounds : int
        EM rounds from each of the two starts.
    samples : int
        Draws of the latent edges and the addresses in each E-step.
    sweeps : int
        Proposed swaps of addresses per node, in each of those draws.
    """

    rounds: int = 150
    samples: int = 2
    sweeps: int = 25


def fit(seen: Observation, settings: Settings, rng: np.random.Generator) -> KroneckerEdges:
    """Run EM from each start, keep the likelier fit, and rescale to the observed density.

    Examples
    --------
    >>> import cgin
    >>> result = cgin.complete(cgin.load_network("karate"), 5, method="kronem", rounds=20)
    >>> result.model.kernel.shape, list(result.history)
    ((2, 2), ['round', 'theta00', 'theta01', 'theta11', 'log_likelihood'])
    """
    A = seen.adjacency
    N = seen.size
    dense_size("KronEM", N)
    k = (N - 1).bit_length()
    density = A.nnz / seen.n_observed**2
    n_edges = density * 4**k / 2
    if n_edges > MAX_EDGES:
        raise TooLargeError(
            f"KronEM is limited to {MAX_EDGES:,} edges; at the observed density, its {2**k:,} "
            f"nodes would have {n_edges:,.0f}. Check the number of missing nodes, or use the "
            "method 'masked' or 'cgin'."
        )
    models = []
    for start in np.array(STARTS):
        theta = start / np.average(start, weights=[1, 2, 1]) * density ** (1 / k)
        models.append(expectation_maximisation(seen, theta.clip(*BOUNDS), k, settings, rng))
    best = max(models, key=lambda model: model.history.log_likelihood.tail(10).mean())
    return best.rescale(A)


def expectation_maximisation(
    seen: Observation, theta: np.ndarray, k: int, settings: Settings, rng: np.random.Generator
) -> KroneckerEdges:
    """Return the last θ and σ. Its history has each round's θ, and the observed log-likelihood."""
    No = seen.n_observed
    observed = np.column_stack(triu(seen.adjacency).nonzero())
    sigma = first_addresses(seen.observed_degrees, k, rng)
    p = probabilities(theta, k)
    history = []

    def count_edges(edges: np.ndarray) -> np.ndarray:
        return np.bincount(kinds(*sigma[edges.T], k), minlength=len(p))

    for step in trange(settings.rounds, desc="KronEM", delay=5, leave=False, disable=None):
        linked = np.zeros(len(p))
        for _ in range(settings.samples):
            edges = np.concatenate([observed, draw_latent_edges(sigma, No, p, k, rng)])
            whole = from_pairs(edges, 2**k)
            moves = settings.sweeps * 2**k
            swap_addresses(sigma, edges, whole.indptr, whole.indices, p, k, moves, rng)
            linked += count_edges(edges) / settings.samples
        theta = best_kernel(theta, linked, k)
        p = probabilities(theta, k)
        fitness = log_likelihood(p, count_edges(observed), count_pairs(sigma[:No], k))
        history.append((step + 1, *theta, fitness))
    columns = ["round", "theta00", "theta01", "theta11", "log_likelihood"]
    model = KroneckerEdges(theta, k, sigma[: seen.size], No)
    model.history = pd.DataFrame(history, columns=columns)
    return model


def first_addresses(degrees: np.ndarray, k: int, rng: np.random.Generator) -> np.ndarray:
    """Deal addresses at random, then give the observed hubs those with the fewest ones."""
    sigma = rng.permutation(2**k)
    No = len(degrees)
    hubs_first = np.lexsort([rng.random(No), -degrees])
    sigma[hubs_first] = sigma[np.argsort(np.bitwise_count(sigma[:No]), kind="stable")]
    return sigma


METHOD = Method("kronem", fit, Settings)
