"""γ during training: the factor that makes each drawn inverted L as dense as the observed block.

The final answer's γ is the same ratio, with an exact sum: see `ScoredEdges.rescale`.
"""

import numpy as np
from scipy.sparse import csr_array

from cgin.edge_models import edges_to_expect, sigmoid
from cgin.methods.gin.settings import Settings


def next_gamma(
    gamma: float, H: np.ndarray, A: csr_array, settings: Settings, rng: np.random.Generator
) -> float:
    """Return γ for the next draw. `gamma` is the last one, or NaN before the first."""
    N = len(H)
    No = A.shape[0]
    wanted = edges_to_expect(A, N - No)
    match settings.gamma:
        case "none":
            return 1.0
        case "specified":
            return settings.specified_gamma
        case "estimated":  # uniform random scores average one half
            n_pairs = (N**2 - No**2) / 2
            return wanted / (n_pairs / 2)
        case "static" if not np.isnan(gamma):
            return gamma
        case _:
            return wanted / sum_of_scores(H, No, rng)


def sum_of_scores(H: np.ndarray, No: int, rng: np.random.Generator, most: int = 512) -> float:
    """Σ P over the unknown pairs, from at most `most` observed and `most` missing nodes."""
    Nm = len(H) - No
    observed = H[rng.permutation(No)[:most]]
    missing = H[No + rng.permutation(Nm)[:most]]
    between = sigmoid(observed @ missing.T).mean()
    among = sigmoid(missing @ missing.T)[~np.eye(len(missing), dtype=bool)].mean() if Nm > 1 else 0
    return max(float(No * Nm * between + Nm * (Nm - 1) / 2 * among), 1e-9)
