"""Crawls: how true degrees give one away, and what they then say of the nodes not reached.

A breadth-first crawl lists all neighbours of each node that it expands. So these nodes have no
stubs, and every other node that it finds is next to one of them.
"""

from collections.abc import Iterator
from itertools import islice

import numpy as np
import scipy  # which loads `optimize` only when it is used
from scipy.special import bdtrc, stdtrit

from cgin.problem.missingness.split import Split, rehearse
from cgin.problem.observed.observation import Observation

SLACK = 0.1  # of an expanded node's true degree, which may count closed or private accounts
STRAYS = 0.05  # a crawl has at most this share of the stray nodes that chance would leave
EVIDENCE = 10  # so many strays or stubs must be expected before their absence means anything
PATCHY = 1.25  # a dispersion below this is never taken for more than chance
REHEARSALS = (6, 60)  # the fewest and the most
REHEARSED_ENTRIES = 3_000_000  # of the adjacency matrix, over all rehearsals


def looks_like_crawl(seen: Observation) -> bool:
    """Say whether the true degrees are those of a crawl, and not of nodes lost one by one.

    A stray is a node with stubs and with no expanded neighbour. Were each tie lost by the same
    chance, there would be many, unless few ties are lost. Then we ask if the stubs are patchy.
    """
    A = seen.adjacency
    known = seen.has_true_degree
    if not seen.respondents_lack_ties:
        return lists_frontier(seen)
    true = seen.observed_degrees + seen.stubs
    lost_share = seen.stubs[known].sum() / true[known].sum()
    allowed = np.floor(SLACK * true)
    is_open = known & (seen.stubs > allowed)
    is_stray = is_open & (A @ ~is_open == 0)
    # The crawl may have stopped halfway through one node's neighbours.
    n_strays = is_stray.sum() - np.max(A @ is_stray)

    chance_open = np.full(len(true), 1e-9)
    chance_open[known] += bdtrc(allowed[known], true[known].astype(int), lost_share)
    expected = chance_open @ np.exp(A @ np.log(chance_open))
    return n_strays <= STRAYS * expected and (expected > EVIDENCE or is_patchy(seen))


def lists_frontier(seen: Observation) -> bool:
    """Say whether the respondents, who lack no neighbour, are a crawl and the rest its frontier.

    Then all have a tie to a respondent, though by chance some would have none. Given a count of
    nameless nodes, it is enough that some of these should have left stubs.
    """
    to_respondents = seen.adjacency @ ~seen.nonrespondents
    if not len(seen.named.silent) or np.mean(to_respondents == 0) > 0.002:
        return False
    if seen.nameless:
        ends = seen.observed_degrees[seen.has_true_degree].sum()
        return ends * seen.nameless.count / seen.size > 3 * EVIDENCE  # they may have few ties
    stubs, true = _listed_frontier(seen)
    lost_share = stubs.sum() / max(true.sum(), 1)
    expected = np.sum(lost_share**true)  # with no tie to a respondent
    return expected > EVIDENCE and any(seen.has_true_degree)


def is_patchy(seen: Observation) -> bool:
    """Say whether the stubs are spread more unevenly than in rehearsals, as when a region went."""
    dispersion = _dispersion(seen)
    if dispersion < PATCHY:
        return False
    rehearsed = np.log([_dispersion(split.seen) + 0.1 for split in _rehearsals(seen)])
    margin = stdtrit(len(rehearsed) - 1, 0.9999) * rehearsed.std()
    return np.log(dispersion + 0.1) > max(rehearsed.mean(), 0) + margin


def _dispersion(seen: Observation) -> float:
    """Return Pearson's χ² for each node. It is about 1 if all ties are as likely to be lost."""
    true = seen.observed_degrees + seen.stubs
    usable = seen.has_true_degree & (true > 0)
    chi_squared = 0
    for side in np.unique(seen.partner_sides[usable]):
        here = usable & (seen.partner_sides == side)
        stubs = seen.stubs[here]
        share = stubs.sum() / true[here].sum()
        expected = share * true[here]
        variance = expected * (1 - share) + 1e-9
        chi_squared += np.sum((stubs - expected) ** 2 / variance)
    return chi_squared / max(usable.sum(), 1)


def frontier_per_stub(seen: Observation) -> float:
    """Estimate how many different nameless nodes the stubs lead to, for each stub."""
    if not seen.respondents_lack_ties:
        return min(_beyond_listed_frontier(seen) / np.nansum(seen.stubs), 1)
    n_touched = n_stubs = 1.0
    for split in _rehearsals(seen):
        stubs = split.seen.stubs
        nameless = split.order[split.seen.n_named :]
        with_degree = split.kept[np.isfinite(stubs)]
        ties = split.whole.adjacency[nameless][:, with_degree]
        n_touched += np.count_nonzero(ties.sum(axis=1))
        n_stubs += np.nansum(stubs)
    return n_touched / n_stubs


def _beyond_listed_frontier(seen: Observation) -> float:
    """Estimate, by capture and recapture, how many unseen nodes touch a listed frontier.

    Each tie of an uncrawled node leads to the crawl with the chance p, so one of degree k escapes
    the list with the chance (1 − p)^k. How often the listed ones were hit gives p.
    """
    stubs, k = _listed_frontier(seen)
    if stubs.sum() <= 1:
        return 0
    hits = np.sum(k - stubs) + 1  # one more keeps p above 0

    def excess_hits(p: float) -> float:
        return np.sum(k * p / _reached(p, k)) - hits

    p = scipy.optimize.brentq(excess_hits, 1e-9, 1)
    unseen = 1 / _reached(p, k) - 1  # for each listed node, with the same degree
    to_frontier = stubs.sum() / (stubs.sum() + unseen @ k)
    return unseen @ _reached(to_frontier, k) * len(seen.named.silent) / len(k)


def _listed_frontier(seen: Observation) -> tuple[np.ndarray, np.ndarray]:
    """Return the stubs and the true degrees of the non-respondents that have both, and a tie."""
    known = seen.nonrespondents & np.isfinite(seen.stubs) & (seen.observed_degrees > 0)
    stubs = seen.stubs[known]
    return stubs, stubs + seen.observed_degrees[known]


def is_weighable_crawl(seen: Observation) -> bool:
    """Say whether it is a crawl with the facts that `crawled_mean_degree` needs."""
    return seen.mechanism.is_crawl and seen.fills_to_whole and np.isfinite(seen.stubs).any()


def crawled_mean_degree(seen: Observation) -> float:
    """Estimate the whole network's mean degree from a crawl's true degrees and the total count.

    A crawl that has followed a share t of all ties has found a node of degree k with the chance
    1 − (1 − t)^k. Each node stands for the inverse of that, and t makes these add up to the total.
    The idea is from Kurant, Markopoulou and Thiran, "Towards Unbiased BFS Sampling" (2011).
    """
    true = seen.observed_degrees + seen.stubs
    k = true[np.isfinite(true)]
    # If no node of known degree lacks anything, those are the crawl and the others its frontier.
    n_found = seen.n_observed if np.nansum(seen.stubs) else len(k)

    def weights(t: float) -> np.ndarray:
        return n_found / len(k) / _reached(t, np.maximum(k, 1))

    def excess_nodes(t: float) -> float:
        return weights(t).sum() - seen.size - 1e-6

    t = scipy.optimize.brentq(excess_nodes, 1e-12, 1)
    return np.average(k, weights=weights(t))


def _reached(chance: float, degree: np.ndarray) -> np.ndarray:
    """Return the chance that any of a node's ties is followed, if each has that `chance`."""
    return 1 - (1 - chance) ** degree


def _rehearsals(seen: Observation) -> Iterator[Split]:
    number = np.clip(REHEARSED_ENTRIES // (seen.adjacency.nnz + 1), *REHEARSALS)
    rng = np.random.default_rng(0)
    share = min(seen.lost_share, 0.5)
    return islice(rehearse(seen, rng, share), number)
