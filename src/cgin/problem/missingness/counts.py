"""What true degrees say about the number of missing nodes.

A node's stubs are the neighbours that it is known to lack: its true degree, less its observed one.
A donor is an observed node that stands for missing ones like it. Counts are arrays, with one
number for each side of the network.
"""

from dataclasses import replace
from math import ceil

import numpy as np

from cgin.checks import missing_count
from cgin.options import option
from cgin.problem.missingness import crawls
from cgin.problem.missingness.mechanisms import MECHANISMS
from cgin.problem.missingness.relative_degree import predicted_degrees
from cgin.problem.observed.gaps import EstimatedNodes, Frontier
from cgin.problem.observed.observation import Observation

POWERS = (0, 0.5, 1)  # of the true degree, by which a node's stubs may be divided
WELL_CONNECTED = 1.5  # the named may have so many times the others' ties, before more are added
MISFIT = 0.25  # a stated β acts within this share of itself, as the likeliest to go leave no donor
MOST_HAZARD = 3  # so that no donor, however likely to go, gets all the weight
ROUNDS = 6  # of the search in `_odds`, whose last step then makes the stubs add up
Z = 1.8  # standard errors to each end of a 90% interval: over 1.645, as a lost hub skews the error


def with_degree_evidence(seen: Observation) -> Observation:
    """Estimate the count from the true degrees, or fit it to them, and recognise a crawl."""
    if seen.nameless:
        return _with_mechanism_checked(_with_given_count(seen))
    if _named_gap_suffices(seen):
        return seen.with_note("The true degrees show no further missing node.")
    if not np.nansum(seen.stubs):
        raise ValueError(
            "No node has fewer observed neighbours than its true degree, so the degrees show no "
            f"missing node. If some are missing all the same, give {option('n_missing')}."
        )
    missing_count(max(seen.fewest_nameless.sum(), 1), seen.n_observed)
    mechanism = seen.mechanism
    if mechanism.is_selection and seen.respondents_lack_ties:
        seen = _with_estimate(seen)
        # Patches of stubs mean that a region is missing, unless a stated β may have left them.
        is_by_degree = mechanism.beta and not mechanism.spread
        if not crawls.looks_like_crawl(seen) and (is_by_degree or not crawls.is_patchy(seen)):
            return seen.with_note(
                "The number of missing nodes is estimated from the true degrees, with a 90% "
                "interval."
            )
    return _with_frontier(_with_mechanism_checked(seen))


def scaled_count(
    seen: Observation,
    beta: float = 0,
    power: float = 0,
) -> tuple[np.ndarray, float]:
    """Estimate how many nodes are missing, named or not, and that estimate's variance over mean.

        missing nodes = stubs / stubs that one missing node leaves

    The divisor is a mean over donors: what each observed node would leave, were it missing,
    weighted by its odds of that. So this is a ratio estimator with inverse-probability weights
    (Horvitz and Thompson 1952). A stub counts 1 / degree^`power`, by the degree of the node that
    has it, which steadies the ratio and leaves its mean as it is.
    """
    true = _likely_degrees(seen)
    weights = seen.has_true_degree / np.maximum(true, 1) ** power
    stubs = _by_side(seen, weights * np.nan_to_num(seen.stubs)) + 1e-9
    would_leave = seen.adjacency @ weights
    counts = np.zeros_like(stubs)
    variance = 0.0
    for side, to_explain in enumerate(stubs):
        donors = (seen.partner_sides != side) | (not seen.two_mode)  # the nodes on this side
        leaves = would_leave[donors]
        if leaves.any():
            odds = _odds((true[donors] + 1) ** beta, leaves, to_explain)
            counts[side] = odds.sum()
            residuals = leaves * odds.sum() / to_explain - 1
            variance += odds * (1 + odds) @ residuals**2
    variance += counts.sum() ** 2 / (seen.adjacency.nnz + 1)  # from ties between two missing nodes
    dispersion = variance / counts.sum() if counts.any() else 1
    if not seen.two_mode:
        counts *= 1 - 1 / seen.n_observed  # a donor leaves no stub on itself
    return counts, dispersion


def _odds(rates: np.ndarray, leaves: np.ndarray, stubs: float) -> np.ndarray:
    """Return how many missing nodes each donor stands for, if together they leave these `stubs`.

    Nodes that go at these relative `rates` for a time t have the odds exp(t · rate) − 1.
    """
    time = stubs / (rates @ leaves)
    for _ in range(ROUNDS):
        odds = np.expm1(np.minimum(time * rates, MOST_HAZARD))
        shortfall = stubs / (odds @ leaves)
        time *= shortfall**0.5
    return odds * shortfall


def _likely_degrees(seen: Observation) -> np.ndarray:
    """Return each observed node's true degree or, where that is not known, a prediction of it."""
    known = seen.has_true_degree
    kept = seen.observed_degrees
    lost_per_kept = seen.stubs[known].sum() / max(kept[known].sum(), 1)
    predicted = predicted_degrees(kept, lost_per_kept, kept)
    return np.where(known, kept + seen.stubs, predicted)


def _with_estimate(seen: Observation) -> Observation:
    """Return `seen` with the count that the stubs call for, and its 90% interval.

    The same stubs are left by a few hubs or by many nodes with few ties, so the interval reaches
    over the doubt about β as well as over chance.
    """
    beta = seen.mechanism.beta
    power = min(POWERS, key=lambda power: scaled_count(seen, beta, power)[1])
    counts, dispersion = scaled_count(seen, beta, power)
    middle = max(counts.sum(), 1)

    signs = np.array([-1, 1])  # for the lower end, and the upper
    doubt = Z * max(seen.mechanism.spread, MISFIT * abs(beta))
    extremes = [scaled_count(seen, other, power)[0].sum() for other in beta - signs * doubt]
    by_beta = np.log(np.maximum(extremes, 1) / middle)
    by_chance = Z * np.sqrt(dispersion / middle)
    ends = middle * np.exp(signs * np.hypot(by_beta, by_chance))

    # The named gap explains a part of the stubs.
    absent = seen.side_of[seen.n_observed : seen.n_named]
    explained = _unanswered(seen, counts) + np.bincount(absent, minlength=len(counts))
    low, high = ends - explained.sum()
    seen = replace(seen, nameless=EstimatedNodes())
    seen = _with_counts(seen, counts - explained)
    count = seen.nameless.count
    low = max(low, seen.fewest_nameless.sum(), 1)
    return seen.with_count(count, (int(low), max(ceil(high), count)))


def _named_gap_suffices(seen: Observation) -> bool:
    """Say whether the stubs are no more than the named gap could leave, with no nameless node.

    Both are measured in missing nodes, and we allow three standard errors.
    """
    if not seen.named or seen.fewest_nameless.any():
        return False
    if not seen.respondents_lack_ties:
        is_crawl = seen.mechanism.is_crawl or crawls.lists_frontier(seen)
        return not (is_crawl and np.nansum(seen.stubs))
    assert seen.degrees is not None
    counts, dispersion = scaled_count(seen, max(seen.mechanism.beta, 0))
    theirs = seen.degrees[seen.is_lost[: seen.n_named]]
    relative = np.fmax(theirs / _likely_degrees(seen).mean(), WELL_CONNECTED)
    room = len(seen.missing) + _unanswered(seen, counts).sum()
    room *= relative.mean() if len(theirs) else WELL_CONNECTED
    return counts.sum() <= room + 3 * np.sqrt(dispersion * room)


def _unanswered(seen: Observation, counts: np.ndarray) -> np.ndarray:
    """Return the part of the scaled `counts` that stands only for blanks and non-respondents.

    With directions, a non-respondent hides those of its ties that were not returned.
    """
    hidden = 2 * len(seen.blank_pairs) / seen.n_observed
    if seen.directed:
        respondents = seen.among(seen.respondents)
        hidden += len(seen.named.silent) * (1 - respondents.ties_per_pair / 2)
    return hidden * (1 + counts / seen.n_observed)


def _with_given_count(seen: Observation) -> Observation:
    """Start a range where the degrees allow, and share one count as the stubs suggest."""
    gap = seen.nameless
    if gap.count_range:
        least, most = gap.count_range
        least = min(max(least, int(seen.fewest_nameless.sum())), most)
        seen = seen.with_count((least + most + 1) // 2, (least, most))
    if not seen.two_mode or gap.sides_known:
        return seen
    counts = np.maximum(scaled_count(seen)[0], seen.fewest_nameless)
    untold = _by_side(seen, np.isfinite(seen.stubs)) == 0
    counts[untold] = max(seen.nameless.count - counts.sum(), 0)
    share = counts[1] / counts.sum() if counts.any() else None
    return seen.with_count(seen.nameless.count, seen.count_range, share)


def _with_mechanism_checked(seen: Observation) -> Observation:
    """Take the network for a crawl if its degrees say so. A stated mechanism stays, with a note."""
    mechanism = seen.mechanism
    if not mechanism.is_selection:
        return seen
    stated = option("mechanism", mechanism.name)
    if crawls.looks_like_crawl(seen):
        sign = (
            "The true degrees look like those of a crawl: some nodes have all their neighbours, "
            "and nearly every other node is next to one of these."
        )
        if mechanism.spread:
            return seen.with_mechanism(MECHANISMS["snowball"]).with_warning(
                f"{sign} So we treat it as one. Otherwise, give {option('mechanism', 'uniform')} "
                "or a β."
            )
        return seen.with_warning(
            f"{sign} That contradicts {stated}, so the results may be far off. After a crawl, give "
            f"{option('mechanism', 'snowball')}."
        )
    if mechanism.spread or seen.named or seen.count_range or not seen.nameless:
        return seen

    # The mechanism and the count were both given. Is the count surely off by a factor of 2?
    counts, dispersion = scaled_count(seen, mechanism.beta)
    less, more = sorted([counts.sum(), seen.n_missing])
    if counts.all() and more - less > max(less, 4 * np.sqrt(dispersion * more)):
        return seen.with_warning(
            f"With {stated}, the true degrees call for about {counts.sum():,.0f} missing nodes, "
            f"not {seen.n_missing:,}, so the results may be far off. Check the count, or leave out "
            "the mechanism."
        )
    return seen


def _with_frontier(seen: Observation) -> Observation:
    """Count only the missing nodes that touch the observed ones, as nothing tells of the rest."""
    least = int(seen.fewest_nameless.sum())
    stubs = _by_side(seen, np.nan_to_num(seen.stubs))
    rehearsed = _with_counts(seen, scaled_count(seen)[0])
    opening = "The true degrees cannot tell"
    if seen.mechanism.is_selection:
        rehearsed = rehearsed.with_mechanism(MECHANISMS["snowball"])
        opening = (
            "The missing neighbours are too unevenly spread for nodes that went one by one; after "
            f"a crawl, give {option('mechanism', 'snowball')}. So the true degrees cannot tell"
        )
    gap = _with_counts(seen, stubs * crawls.frontier_per_stub(rehearsed)).nameless
    most = int(stubs.sum())
    frontier = Frontier(gap.count, (least, most), gap.sides)
    return replace(seen, nameless=frontier).with_note(
        f"{opening} how many nodes are missing in all: at least {least:,}, with no upper "
        "limit. The count and its range are only of those next to an observed node. If you know "
        f"the whole number, give {option('n_missing')}."
    )


def _with_counts(seen: Observation, counts: np.ndarray) -> Observation:
    """Return `seen` with so many nameless nodes on each side, or as many as the degrees need."""
    counts = np.maximum(np.round(counts), seen.fewest_nameless)
    total = max(int(counts.sum()), 1)
    return seen.with_count(total, share=counts[-1] / total)


def _by_side(seen: Observation, values: np.ndarray) -> np.ndarray:
    """Sum the observed nodes' `values` by the side that their neighbours are on."""
    return np.bincount(seen.partner_sides, values, minlength=1 + seen.two_mode)
