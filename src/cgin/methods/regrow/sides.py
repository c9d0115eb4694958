"""Networks with two sides. Some, such as a grid, have them though nobody declared any."""

from dataclasses import replace

import numpy as np

from cgin.networks.kernels import search
from cgin.problem import Observation

# By chance, each independent cycle is even half the time: this many are all even once in 256.
MANY_CYCLES = 8
NOTE = "The network has many cycles and no odd one, so samples have none either."


def has_only_even_cycles(seen: Observation) -> bool:
    """Say whether a one-mode network has many cycles and no odd one."""
    if seen.two_mode:
        return False
    sides, n_components = _colours(seen)
    n_cycles = seen.adjacency.nnz // 2 - seen.n_observed + n_components
    first, second = sides[seen.ends.T]
    return n_cycles >= MANY_CYCLES and (first != second).all()


def two_coloured(seen: Observation) -> Observation:
    """Return it as a two-mode network, whose sides share the nameless nodes by their sizes.

    If no such network could meet the true degrees, return it as it is.
    """
    sides, _ = _colours(seen)
    coloured = replace(seen, node_sides=sides)
    coloured = coloured.with_count(seen.nameless.count)
    if coloured.fewest_nameless.sum() > seen.n_missing:
        return seen
    return coloured


def _colours(seen: Observation) -> tuple[np.ndarray, int]:
    """Colour the levels of a breadth-first search 0 and 1 in turn, and count the components."""
    _, root, depth = search(seen.adjacency.indptr, seen.adjacency.indices)
    colours = (root + depth) % 2  # with the root, lone nodes do not all go to one side
    return colours.astype(np.int8), int(np.sum(depth == 0))
