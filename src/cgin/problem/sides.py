"""The two sides of a network whose ties only ever join unlike nodes."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array

from cgin.checks import missing_count, whole_number
from cgin.networks.kernels import search
from cgin.problem.observation import Observation

# By chance, each independent cycle is even half the time: this many are all even once in 256.
MANY_CYCLES = 8


def declared_sides(seen: Observation) -> np.ndarray | None:
    """Return the nodes' attribute `bipartite`, if they have it."""
    marks = [data.get("bipartite") for data in seen.node_data]
    if all(mark is None for mark in marks):
        return None
    codes = {"0": 0, "1": 1, "0.0": 0, "1.0": 1, "False": 0, "True": 1}
    sides = np.array([codes.get(str(mark), -1) for mark in marks], dtype=np.int8)
    if sides.min() < 0:
        raise ValueError(
            f"The side of {seen.nodes[sides.argmin()]!r} is not known. In a two-mode network, "
            "every node needs the attribute 'bipartite', set to 0 or 1."
        )
    if len(within := seen.ends[np.equal(*sides[seen.ends.T])]):
        u, v = seen.nodes[within[0]]
        raise ValueError(
            f"{u!r} and {v!r} have a tie, but the same value of 'bipartite'. Mend their sides, or "
            "drop that attribute if the network is not two-mode."
        )
    return sides


def deduced_sides(A: csr_array) -> np.ndarray | None:
    """Return two sides for a graph that has many cycles and no odd one."""
    _, root, depth = search(A.indptr, A.indices)
    sides = ((root + depth) % 2).astype(np.int8)
    cycles = A.nnz // 2 - np.count_nonzero(depth)
    odd = (np.repeat(sides, np.diff(A.indptr)) == sides[A.indices]).any()
    return sides if cycles >= MANY_CYCLES and not odd else None


def missing_by_side(seen: Observation, counts: Mapping[int, int]) -> Observation:
    """Return a two-mode observation with so many nodes missing from each side."""
    if not seen.two_mode or seen.sides is None:
        raise ValueError(
            "A count for each side needs a two-mode network. Read it with --format two-mode "
            "(format=), or give every node the attribute 'bipartite', set to 0 or 1."
        )
    if not set(counts) <= {0, 1}:
        raise ValueError(f"The sides are 0 and 1, as in {{0: 4, 1: 0}}, not {dict(counts)}.")
    each = [whole_number(f"n_missing on side {side}", counts.get(side, 0), 0) for side in (0, 1)]
    total = missing_count(sum(each), seen.n_observed)
    sides = np.concatenate([seen.sides, np.arange(2, dtype=np.int8).repeat(each)])
    return replace(seen, n_missing=total, sides=sides)
