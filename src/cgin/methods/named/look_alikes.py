"""A node's look-alikes, from whom it can borrow ties: its k nearest neighbours by attributes."""

import numpy as np
from scipy.sparse import csr_array, diags_array

from cgin.edge_models import BLOCK_ENTRIES
from cgin.methods.named import tuning
from cgin.problem import KnownPairs
from cgin.problem.observed.attributes import Attribute
from cgin.problem.observed.pairs import blocks


def look_alike_weights(known: KnownPairs, attributes: list[Attribute]) -> csr_array:
    """Return an (n, n) matrix of weights, from each silent or absent node to like respondents.

    Likeness is the mean cosine over the attributes, and a weight is in proportion to its square.
    A row adds up to 1, or is empty.
    """
    nearest = csr_array(known.A.shape, dtype=np.float32)
    if not attributes:
        return nearest
    # Among equals, the order of the file must not decide.
    rng = np.random.default_rng(0)
    donors = rng.permutation(known.seen.respondents)
    k = min(tuning.LOOK_ALIKES, len(donors) // 3 + 1)
    lost = np.flatnonzero(~known.answered)
    for rows in blocks(lost, BLOCK_ENTRIES // known.n):
        likeness = sum(each.cosines(rows, donors) for each in attributes)
        best = np.argpartition(-likeness, k - 1)[:, :k]
        weights = np.take_along_axis(likeness, best, axis=1)
        weights = weights.clip(0) ** 2
        weights /= weights.sum(axis=1, keepdims=True) + 1e-3
        places = rows.repeat(k), donors[best].ravel()
        nearest += csr_array((weights.ravel(), places), nearest.shape)
    return nearest


def borrowed_ties(known: KnownPairs, nearest: csr_array) -> csr_array:
    """Return, for each pair, the weighted share of ties among the stand-ins for its two ends.

    A respondent stands for itself, and any other node has its `nearest` look-alikes.
    """
    stand_ins = nearest + diags_array(known.answered, dtype=np.float32)
    return stand_ins @ known.A @ stand_ins.T
