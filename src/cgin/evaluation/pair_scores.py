"""The paper's scores: match the missing nodes, then rank the pairs of each region."""

import numpy as np

from cgin.evaluation.matching import match_converged, match_one_step, reorder
from cgin.evaluation.metrics import auc, average_precision

MATCHINGS = ("one-step", "converged", "none")


def pairs_to_rank(T: np.ndarray, rng: np.random.Generator) -> dict[str, tuple]:
    """Return each region's edges in `T`, as many of its non-edges, and all of them, by position."""
    N, Nm = T.shape
    row = np.arange(N)[:, None]
    each_pair_once = row < np.arange(N - Nm, N)
    is_observed = row < N - Nm
    regions = {
        "all": each_pair_once,
        "observed-unobserved": is_observed,
        "unobserved-unobserved": each_pair_once & ~is_observed,
    }
    pairs = {}
    for region, mask in regions.items():
        edges = np.flatnonzero(mask & (T > 0))
        gaps = np.flatnonzero(mask & (T == 0))
        balanced = rng.choice(gaps, min(len(edges), len(gaps)), replace=False)
        pairs[region] = edges, balanced, gaps
    return pairs


def pair_scores(T: np.ndarray, P: np.ndarray, pairs: dict, matching: str, seed: int) -> dict:
    """Match the prediction `P` to the truth `T`, and score it by region, matching and metric."""
    rng = np.random.default_rng([seed, 3])
    P = reorder(P, rng.permutation(P.shape[1]))  # or ties would let the input order through
    if matching == "one-step":
        P = reorder(P, match_one_step(T, P))
    elif matching == "converged":
        P = reorder(P, match_converged(T, P, rng))
    found = {}
    for region, positions in pairs.items():
        edges, balanced, gaps = map(P.take, positions)
        found[region, matching, "auc"] = auc(edges, balanced)
        found[region, matching, "ap"] = average_precision(edges, balanced)
        found[region, matching, "ap_all_pairs"] = average_precision(edges, gaps)
    return found
