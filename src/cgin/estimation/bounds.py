"""The least and the most that the facts allow the whole network to have.

Completing only adds ties, so each limit is what was observed, plus what is needed or has room.
The reasoning runs from nodes to statistics:

1. `room_to_send` and `room_to_receive` count each node's ties that may have gone unrecorded.
2. `degrees` gives each node's fewest and most neighbours. A true degree is both.
3. `new_pairs` adds these up, into the fewest and the most pairs that gain a tie.
4. The rest are named after the statistic that they bound. They are an `Entry`'s `bounds`, so all
   take its observed `value`, whether they need it or not.

A pair of limits is always the least and then the most: two numbers, or two rows.
"""

import numpy as np

from cgin.problem import Observation

Limits = tuple[float, float] | np.ndarray


def ordered_pairs(n: int) -> int:
    """Return n (n − 1), or 1 where that is nothing to divide by."""
    return max(n * (n - 1), 1)


def true_degrees(seen: Observation) -> np.ndarray:
    """Return the true degree at every position, named or nameless, or NaN if it is not known."""
    true = np.full(seen.size, np.nan)
    if seen.degrees is not None:
        true[: seen.n_named] = seen.degrees
    return true


def _count(seen: Observation, ends: np.ndarray) -> np.ndarray:
    """Return how often each position, named or nameless, occurs among `ends`."""
    return np.bincount(ends.ravel(), minlength=seen.size)


def room_to_send(seen: Observation) -> np.ndarray:
    """A respondent can have named only missing nodes, or those of a blank pair; others, anyone."""
    room = seen.n_missing + _count(seen, seen.blank_pairs[:, 0])
    room[seen.is_lost] = seen.size - 1
    if seen.cap is None:
        return room
    n_sent = _count(seen, seen.ends[:, 0])
    return room.clip(max=seen.cap - n_sent)


def room_to_receive(seen: Observation) -> np.ndarray:
    """An observed node lacks only the ties from lost nodes, or of a blank pair; others, any."""
    room = seen.is_lost.sum() + _count(seen, seen.blank_pairs[:, 1])
    room[seen.n_observed :] = seen.size - 1
    return room


def degrees(seen: Observation) -> np.ndarray:
    """Return the fewest and the most neighbours that each node can have, named or nameless."""
    silent = seen.named.silent
    room = seen.n_missing + _count(seen, seen.blank_pairs)
    if seen.directed:  # a silent node may have named anyone
        room += len(silent)
        room[silent] = seen.size
    else:  # either end would have reported a tie
        room[silent] += len(silent) - 1
    room[seen.n_observed :] = seen.size
    fewest = _count(seen, seen.adjacency.indices)  # those observed
    most = np.minimum(fewest + room, seen.size - 1)
    true = true_degrees(seen)
    return np.where(np.isnan(true), [fewest, most], true)


def new_pairs(seen: Observation) -> np.ndarray:
    """Return the fewest and the most pairs that have a tie, though none was observed."""
    observed = _count(seen, seen.adjacency.indices)
    needed, room = degrees(seen) - observed
    fewest = needed.sum() / 2  # a pair has two ends
    most = room.sum() / 2
    if seen.cap:
        most = min(most, room_to_send(seen).sum())
    if "nonrespondents" not in seen.facts:  # then every new tie has a missing end
        n = seen.n_observed
        among_missing = seen.n_missing * (seen.n_missing - 1) / 2
        fewest = max(fewest, needed[:n].sum())
        most = min(
            most,
            room[:n].sum() + among_missing,
            room[n:].sum(),
        )
    return np.maximum([fewest, most], fewest)


def _sum_of_degrees(seen: Observation) -> np.ndarray:
    return seen.adjacency.nnz + 2 * new_pairs(seen)


def mean_degree(seen: Observation, value: float) -> Limits:
    return _sum_of_degrees(seen) / seen.size


def side_degree(side: int, seen: Observation, value: float) -> Limits:
    """Unless their sides are known, all of the nameless may be on this side, or none."""
    n_ties = _sum_of_degrees(seen) / 2
    if seen.nameless.sides_known:
        return n_ties / np.sum(seen.sides == side)
    n_named = np.sum(seen.node_sides == side)
    return n_ties / [n_named + seen.nameless.count, n_named]


def density(seen: Observation, value: float) -> Limits:
    """A new pair has one tie or two. A tie that only returns a known one joins no new pair."""
    fewest, most = new_pairs(seen)
    targets = seen.ends[:, 1]
    returned = seen.nonrespondents[targets].sum() + len(seen.blank_pairs)
    most = min(2 * most + returned, room_to_send(seen).sum())
    n_ties = len(seen.ends) + np.maximum([fewest, most], fewest)
    return n_ties / ordered_pairs(seen.size)


def largest_component(seen: Observation, value: float) -> Limits:
    """It keeps its nodes. Where ties stay within groups, it holds one group at most."""
    least = value * seen.n_observed / seen.size
    groups = seen.groups
    if groups is None or groups.min() < 0:  # a node with no group can join two
        return least, 1
    most_nodes = np.bincount(groups).max() + seen.nameless.count
    return least, most_nodes / seen.size


def efficiency(seen: Observation, value: float) -> Limits:
    """No observed pair moves farther apart, and only pairs in one component count."""
    total = value * ordered_pairs(seen.n_observed)
    _, most = largest_component(seen, value)
    return total / ordered_pairs(seen.size), most


def largest_eigenvalue(seen: Observation, value: float) -> Limits:
    """It cannot fall. It is at least that of the largest star, and at most the largest degree."""
    fewest, most = degrees(seen).max(axis=1)
    return np.maximum([fewest**0.5, most], value)


def centralisation(seen: Observation, value: float) -> Limits:
    """With no directions, it rises with the largest degree and falls with the sum of degrees."""
    if seen.directed or seen.size < 3:
        return 0, 1
    largest = degrees(seen).max(axis=1)
    lead = seen.size * largest - _sum_of_degrees(seen)[::-1]
    return np.clip(lead / ordered_pairs(seen.size - 1), 0, 1)
