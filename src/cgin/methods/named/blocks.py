"""Read matrices at a block of pairs, without ever holding a row for every node."""

import numpy as np
from scipy.sparse import csr_array


class Block:
    """The pairs from the nodes `i` to the nodes `j`.

    Attributes
    ----------
    rows, columns : numpy.ndarray
        The distinct nodes of `i` and of `j`. One of the two must be short.
    cells : numpy.ndarray
        The place of each pair in a flattened matrix with those rows and columns.
    """

    def __init__(self, i: np.ndarray, j: np.ndarray) -> None:
        self.rows, row = _distinct(i)
        self.columns, column = _distinct(j)
        self.cells = row * len(self.columns) + column

    def read(self, M: csr_array) -> np.ndarray:
        """Return the entries (i, j) of a matrix that has a row for each of `rows`."""
        dense = M[:, self.columns].toarray()
        return dense.take(self.cells)

    def entries(self, M: csr_array) -> np.ndarray:
        """Return the entries (i, j) of a square matrix."""
        return self.read(M[self.rows])


def _distinct(nodes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return what `numpy.unique` does with `return_inverse`, but without sorting."""
    is_used = np.bincount(nodes) > 0
    places = is_used.cumsum() - 1
    return np.flatnonzero(is_used), places[nodes]
