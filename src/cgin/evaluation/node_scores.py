"""Scores that need no matching, because they ask only about observed nodes."""

import numpy as np
from scipy.sparse import csr_array

from cgin.evaluation.metrics import auc, average_precision


def touch_auc(expected_degree: np.ndarray, true_degree: np.ndarray) -> float:
    """Does expected missing degree rank the nodes that have a hidden neighbour above the rest?"""
    expected = expected_degree.astype(np.float32)  # rounding error must not break a tie
    return auc(expected[true_degree > 0], expected[true_degree == 0])


def co_neighbour_ap(P_ou: np.ndarray, T_ou: csr_array, A: csr_array) -> float:
    """How well does P Pᵀ rank the non-adjacent observed pairs that share a hidden neighbour?"""
    candidates = np.triu(~A.astype(bool).toarray(), k=1)
    share = (T_ou @ T_ou.T).astype(bool).toarray()
    expected = (P_ou @ P_ou.T).astype(np.float32)
    return average_precision(expected[candidates & share], expected[candidates & ~share])
