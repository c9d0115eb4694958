"""Pairs of nodes: which of them have an answer, and how they go into and out of a matrix."""

from collections.abc import Iterator

import numpy as np
from scipy.sparse import csr_array

ANSWERED, SILENT, MISSING = range(3)

Pairs = tuple[np.ndarray, np.ndarray]


class PairStates:
    """Which pairs have an answer, among all nodes: observed and missing.

    Attributes
    ----------
    state : numpy.ndarray
        For each node: it answered, or is silent (a non-respondent), or is missing altogether.
    blank : scipy.sparse.csr_array
        The single pairs that were left blank.
    """

    def __init__(self, state: np.ndarray, directed: bool, blank: csr_array) -> None:
        self.n = len(state)
        self.state = state
        self.answered = state == ANSWERED
        self.directed = directed
        self.blank = blank

    def unreported(self, i: np.ndarray, j: np.ndarray) -> np.ndarray:
        """Say which pairs nobody was in a position to report."""
        reported = self.answered[i]
        if not self.directed:
            reported = reported | self.answered[j]
        is_missing = self.state == MISSING
        return ~reported | is_missing[i] | is_missing[j]

    def unknown(self, i: np.ndarray, j: np.ndarray) -> np.ndarray:
        """Say which pairs have no answer."""
        return self.unreported(i, j) | (entries(self.blank, i, j) > 0)


def blocks(items: np.ndarray, size: int) -> Iterator[np.ndarray]:
    """Yield the `items`, so many at a time."""
    for start in range(0, len(items), size):
        yield items[start : start + size]


def as_matrix(
    pairs: np.ndarray,
    n: int,
    values: np.ndarray | None = None,
) -> csr_array:
    """Return the (n, n) matrix with these `values`, or ones, at the `pairs` of row and column."""
    if values is None:
        values = np.ones(len(pairs))
    return csr_array((values, tuple(pairs.T)), (n, n))


def entries(M: csr_array, i: np.ndarray, j: np.ndarray) -> np.ndarray:
    """Return the entries of `M` in the rows `i` and columns `j`."""
    i, j = np.broadcast_arrays(i, j)
    if not i.size or not M.nnz:
        return np.zeros(i.shape, M.dtype)
    return M[i.flatten(), j.flatten()].reshape(i.shape)
