"""Pick the likeliest unknown ties of each node whose ties are inferred."""

import numpy as np
import pandas as pd

from cgin.checks import whole_number
from cgin.problem import Observation

STRIDE = 31  # one pair in so many is sorted first, to find which of the rest need be


def likeliest(
    seen: Observation,
    pairs: np.ndarray,
    chances: np.ndarray,
    top: int | None,
) -> tuple[np.ndarray, np.ndarray]:
    """Return each open node's `top` pairs, or all, with their chances. The likeliest come first."""
    if top is None:
        order = np.argsort(-chances, kind="stable")
        return pairs[order], chances[order]

    # Sorting millions of pairs is slow. A node's `top` best among a few of them set it a bar.
    few, their_chances = likeliest(seen, pairs[::STRIDE], chances[::STRIDE], None)
    row, end = np.nonzero(_ranks(seen, few) == whole_number("top", top))
    bar = np.full(seen.size, np.inf, chances.dtype)
    bar[seen.open_nodes] = 0
    bar[few[row, end]] = their_chances[row]
    clears = chances >= np.minimum(*bar[pairs.T])

    pairs, chances = likeliest(seen, pairs[clears], chances[clears], None)
    wanted = _ranks(seen, pairs).min(axis=1) <= top
    return pairs[wanted], chances[wanted]


def _ranks(seen: Observation, pairs: np.ndarray) -> np.ndarray:
    """Return each pair's place in the list of each of its ends, from 1, or inf if it is not in it.

    Only open nodes have lists. With directions, a non-respondent's has only the ties it sends.
    """
    is_listed = np.isin(pairs, seen.open_nodes)
    if seen.directed:
        is_listed[:, 1] &= pairs[:, 1] >= seen.n_observed
    owners = pd.Series(pairs[is_listed])
    ranks = np.full(pairs.shape, np.inf)
    ranks[is_listed] = owners.groupby(owners).cumcount() + 1
    return ranks
