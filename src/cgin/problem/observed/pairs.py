"""What is known of each pair of nodes, and a walk over the pairs that are not known."""

from collections.abc import Iterator

import numpy as np
from scipy.sparse import csr_array

from cgin.problem.observed.gaps import ImpossiblePairs

ANSWERED, SILENT, MISSING = range(3)
BLOCK = 200_000  # pairs

Pairs = tuple[np.ndarray, np.ndarray]


class PairStates:
    """Which pairs have a tie, have none, or are unknown, among all nodes: observed and missing.

    Attributes
    ----------
    state : numpy.ndarray
        For each node: it answered, or is silent (a non-respondent), or is missing altogether.
    A : scipy.sparse.csr_array
        The ties that are known to exist, from row to column.
    U : scipy.sparse.csr_array
        The same without directions.
    """

    def __init__(
        self,
        state: np.ndarray,
        directed: bool,
        ties: np.ndarray,
        blank: np.ndarray,
        impossible: ImpossiblePairs,
        sides: np.ndarray | None,
    ) -> None:
        self.n = len(state)
        self.state = state
        self.answered = state == ANSWERED
        self.directed = directed
        self.A = self._matrix(ties)
        self.U = self.A.maximum(self.A.T)
        self.blank = self._matrix(blank)
        self.ruled_out = self._matrix(impossible.listed)
        self.groups = impossible.groups
        self.two_mode = sides is not None
        self.sides = np.zeros(self.n, int) if sides is None else sides

    def _matrix(self, pairs: np.ndarray) -> csr_array:
        M = as_matrix(pairs, self.n, np.ones(len(pairs), np.float32))
        if not self.directed:
            M += M.T
        return M.sign()

    def possible(self, i: np.ndarray, j: np.ndarray) -> np.ndarray:
        """Say which pairs could have a tie at all. A node of no known group may be in any."""
        possible = i != j
        if self.two_mode:
            possible = self.sides[i] != self.sides[j]
        if self.groups is not None:
            n_nameless = self.n - len(self.groups)
            groups = np.pad(self.groups, (0, n_nameless), constant_values=-1)
            first = groups[i]
            second = groups[j]
            possible &= (first == second) | (first < 0) | (second < 0)
        if self.ruled_out.nnz:
            possible &= entries(self.ruled_out, i, j) == 0
        return possible

    def unreported(self, i: np.ndarray, j: np.ndarray) -> np.ndarray:
        """Say which pairs nobody was in a position to report."""
        reported = self.answered[i]
        if not self.directed:
            reported = reported | self.answered[j]
        is_missing = self.state == MISSING
        return ~reported | is_missing[i] | is_missing[j]

    def unknown(self, i: np.ndarray, j: np.ndarray) -> np.ndarray:
        """Say which pairs may or may not have a tie."""
        blank = self.unreported(i, j) | (entries(self.blank, i, j) > 0)
        return blank & self.possible(i, j) & (entries(self.A, i, j) == 0)

    def pairs_of(self, nodes: np.ndarray) -> Iterator[Pairs]:
        """Yield, in blocks, the pairs that are unknown because `nodes` are silent or missing."""
        j = np.arange(self.n)
        is_other = ~np.isin(j, nodes)
        for block in self._blocks(nodes):
            i = block[:, None]  # so each mask has a row for one of them, and a column for any node
            keep = self.unreported(i, j) & self.possible(i, j)
            if self.directed:
                yield _marked(block, keep)
                received = (self.state[i] == MISSING) & is_other & self.possible(j, i)
                yield _marked(block, received)[::-1]
            else:
                # Each pair once, from the end of which less is known.
                lead = self.state[i] - self.state
                is_first = (lead == 0) & (i < j)
                keep &= is_other | (lead > 0) | is_first
                keep[self.A[block].nonzero()] = False
                yield _marked(block, keep)

    def blank_pairs(self) -> Iterator[Pairs]:
        """Yield, in blocks, the pairs that a respondent left blank."""
        with_blanks = np.flatnonzero(np.diff(self.blank.indptr))
        for block in self._blocks(with_blanks):
            rows, j = self.blank[block].nonzero()
            i = block[rows]
            keep = self.unknown(i, j) & ~self.unreported(i, j)
            keep &= self.directed | (i < j)
            yield i[keep], j[keep]

    def unknown_blocks(self) -> Iterator[Pairs]:
        """Yield every unknown pair once, in blocks."""
        yield from self.pairs_of(np.flatnonzero(~self.answered))
        yield from self.blank_pairs()

    def _blocks(self, nodes: np.ndarray) -> Iterator[np.ndarray]:
        return blocks(nodes, BLOCK // self.n + 1)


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


def _marked(rows: np.ndarray, mask: np.ndarray) -> Pairs:
    """Return the pairs that `mask` marks, where its rows stand for the nodes `rows`."""
    row, column = mask.nonzero()
    return rows[row], column
