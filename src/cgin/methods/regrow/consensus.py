"""Probabilities from draws: line up the nameless nodes of many draws, and count their edges.

The first new node of one draw has nothing to do with the first of the next. This is the label
switching of mixture models, and is undone in the same way (Stephens 2000).
"""

from functools import partial

import numpy as np
import scipy  # which loads `optimize` only when it is used
from scipy.sparse import csr_array, diags_array

from cgin.checks import MAX_MATCHED_NODES
from cgin.jit import in_threads
from cgin.methods.regrow.settings import ROUNDS, UNSEEN
from cgin.problem import Observation
from cgin.problem.observed.pairs import as_matrix

MAX_LENT = 64  # a node with more neighbours than this does not lend them its shares
FEW_NODES = 100  # missing ones, whose draws are too quick to share among threads


def edge_shares(
    seen: Observation,
    lost: np.ndarray,
    draws: list[np.ndarray],
) -> tuple[csr_array, csr_array]:
    """Match each draw to a template, and take their mean as the next template, as k-means does."""
    No = seen.n_observed

    def mean_of(some: list[np.ndarray]) -> csr_array:
        """Return the share of these draws with each edge, with a column for each missing node."""
        counts = as_matrix(np.vstack(some), seen.size)
        return counts[:, No:] / len(some)

    mean = mean_of(draws[-1:])
    for share in ROUNDS:
        template = smoothed(mean[:No], seen)
        # Scaling its rows to the missing degrees buys 1% of the lift, and 5% on sparse networks.
        scales = lost / (template.sum(axis=1) + UNSEEN)
        template = diags_array(scales) @ template
        to_template = partial(line_up, template=template, seen=seen)
        count = max(int(share * len(draws)), 1)
        lined_up = in_threads(to_template, draws[:count], seen.n_missing > FEW_NODES)
        mean = mean_of(lined_up)
    among = mean[No:]
    return smoothed(mean[:No], seen), among + among.T


def smoothed(
    shares: csr_array,
    seen: Observation,
) -> csr_array:
    """Add half of the mean over each node's neighbours.

    That buys only 1% of the lift in all-pairs AP on average. But on the power grid it buys 7% of
    that, and 3% of the AUC.
    """
    if seen.two_mode:  # its neighbours are on the other side
        return shares
    degree = seen.observed_degrees
    lenders = diags_array(degree <= MAX_LENT, dtype=float)
    borrowed = seen.adjacency @ (lenders @ shares)
    return shares + diags_array(0.5 / degree.clip(1)) @ borrowed


def line_up(
    edges: np.ndarray,
    template: csr_array,
    seen: Observation,
) -> np.ndarray:
    """Renumber a draw's missing nodes so that it overlaps `template` as much as it can."""
    No = seen.n_observed
    drawn = as_matrix(edges[:, ::-1], seen.size)
    overlap = drawn[No:, :No] @ template
    sides = seen.side_of[No:]
    place = np.arange(seen.size)
    for side in np.unique(sides):
        alike = np.flatnonzero(sides == side)
        block = overlap[alike][:, alike]
        columns = match(block)
        place[No + alike] = No + alike[columns]
    return place[edges]


def match(overlap: csr_array) -> np.ndarray:
    """Give each row a column of its own, so that their overlaps add up to much."""
    n = overlap.shape[0]
    if n <= MAX_MATCHED_NODES:
        _, place = scipy.optimize.linear_sum_assignment(overlap.toarray(), maximize=True)
        return place
    # The best matching takes cubic time. So here each row asks only for its best column, and of
    # the rows that ask for one column, that with the most overlap gets it.
    best = overlap.max(axis=1).toarray()
    by_overlap = np.argsort(-best)
    wishes = overlap.argmax(axis=1)[by_overlap]
    columns, first = np.unique(wishes, return_index=True)
    place = np.full(n, -1)
    place[by_overlap[first]] = columns
    place[place < 0] = np.setdiff1d(np.arange(n), columns)
    return place
