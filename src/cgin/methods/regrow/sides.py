"""Networks with two sides. Some, such as a grid, have them though nobody declared any."""

from dataclasses import replace

import numpy as np

from cgin.networks.kernels import search
from cgin.problem import Observation

# By chance, each independent cycle is even half the time: this many are all even once in 256.
MANY_CYCLES = 8


def has_only_even_cycles(seen: Observation) -> bool:
    """Say whether a one-mode network has many cycles and no odd one."""
    if seen.two_mode:
        return False
    A = seen.adjacency
    _, _, depth = search(A.indptr, A.indices)
    # The search takes one edge to each node but the roots. Every other edge closes a cycle, which
    # is odd if its ends are at the same depth.
    n_cycles = A.nnz // 2 - np.count_nonzero(depth)
    first, second = depth[seen.ends.T]
    return n_cycles >= MANY_CYCLES and (first != second).all()


def two_coloured(seen: Observation) -> Observation:
    """Return it as a two-mode network, whose sides share the nameless nodes by their sizes.

    If no such network could meet the true degrees, return it as it is.
    """
    _, root, depth = search(seen.adjacency.indptr, seen.adjacency.indices)
    sides = (root + depth) % 2  # with the root, lone nodes do not all go to one side
    coloured = replace(seen, node_sides=sides.astype(np.int8))
    coloured = coloured.with_count(seen.nameless.count)
    if coloured.fewest_nameless.sum() > seen.n_missing:
        return seen
    return coloured
