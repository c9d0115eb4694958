"""Seeded graph matching (Fishkind et al. 2019): which predicted node is which hidden node?

`T` is the truth and `P` the prediction, each of shape (N, Nm) with the observed rows first. A
matching is an array `order`: hidden node k is predicted node `order[k]`.
"""

import numpy as np
from scipy.optimize import linear_sum_assignment, quadratic_assignment
from scipy.sparse import csr_array


def match_one_step(T: np.ndarray, P: np.ndarray) -> np.ndarray:
    """Take the first Frank–Wolfe step from the barycentre: one linear assignment."""
    Nm = T.shape[1]
    T_ou, T_uu = np.split(T, [-Nm])
    P_ou, P_uu = np.split(P, [-Nm])
    overlap = csr_array(T_ou).T @ P_ou + np.outer(T_uu.sum(axis=1), P_uu.sum(axis=1)) / Nm
    return linear_sum_assignment(overlap, maximize=True)[1]


def match_converged(T: np.ndarray, P: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Repeat Frank–Wolfe steps until they settle, or 30 times. Observed nodes are the seeds."""
    Nm = T.shape[1]
    T_ou, T_uu = np.split(T, [-Nm])
    P_ou, P_uu = np.split(P, [-Nm])
    # The seeds count only through this product, so Nm stand-ins pose the same, smaller problem.
    overlap = csr_array(T_ou).T @ P_ou
    identity = np.eye(Nm)
    zero = np.zeros((Nm, Nm))
    true = np.block([[zero, identity], [identity, T_uu]])
    predicted = np.block([[zero, overlap], [overlap.T, P_uu]])
    seeds = np.argwhere(identity)  # each stand-in is paired with itself
    options = {"maximize": True, "partial_match": seeds, "shuffle_input": True, "rng": rng}
    return quadratic_assignment(true, predicted, method="faq", options=options).col_ind[Nm:] - Nm


def reorder(P: np.ndarray, order: np.ndarray) -> np.ndarray:
    """Return `P` with its missing nodes, as rows and as columns, in the given order."""
    No = len(P) - len(order)
    matched = P.take(order, axis=1)
    matched[No:] = matched[No + order]
    return matched
