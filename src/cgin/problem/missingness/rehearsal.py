"""Rehearsal: lose more of a network in the way that it was lost, so that the answer is known."""

from collections.abc import Iterator
from dataclasses import replace
from math import ceil

import numpy as np

from cgin.problem.missingness.mechanisms import Mechanism
from cgin.problem.missingness.split import Split
from cgin.problem.observed.gaps import NO_PAIRS, NOBODY
from cgin.problem.observed.observation import Observation


def rehearse(
    seen: Observation,
    rng: np.random.Generator,
    share: float | None = None,
    respondents_only: bool = False,
) -> Iterator[Split]:
    """Yield splits without end, each of which stands to `seen` as `seen` stands to the truth.

    The loss is of the user's own kind: nameless nodes vanish, named ones keep their attributes,
    non-respondents keep what others said of them, and true degrees are known where they were.
    If β is in doubt, each split draws its own, and its observation knows that β.

    Parameters
    ----------
    seen : Observation
        Its observed part is the whole network of every split.
    rng : numpy.random.Generator
        Decides who goes.
    share : float, optional
        The share of nodes to lose. By default, that which was really lost.
    respondents_only : bool
        Whether to leave the real non-respondents out, so that the whole network is fully known.

    Examples
    --------
    >>> import cgin
    >>> seen = cgin.observe(cgin.load_network("grid", side=4), n_missing=16, mechanism="uniform")
    >>> next(rehearse(seen, np.random.default_rng(0)))
    Split(8 observed, 8 hidden, uniform)
    """
    kept = seen.respondents if respondents_only else np.arange(seen.n_observed)
    whole = seen.among(kept)
    if respondents_only:
        whole = replace(whole, named=replace(whole.named, blank=NO_PAIRS))
    share_kept = len(kept) / seen.n_observed
    n_blank = ceil(len(seen.blank_pairs) * share_kept**2)
    named = replace(seen.named, blank=seen.blank_pairs[:n_blank])

    for mechanism, lost in _losses(seen, whole, share, rng):
        split = Split.of(whole)
        nameless = lost
        if named:
            nameless, with_names = _dealt(lost, seen, whole, rng)
            split = split.reopen(named, with_names, rng)
        if not seen.is_named:
            split = split.hide(nameless)
            if seen.degrees is not None:
                true = np.where(np.isnan(seen.degrees[kept]), np.nan, whole.observed_degrees)
                with_names = split.order[: split.seen.n_named]
                split.seen = replace(split.seen, degrees=true[with_names])
        split.seen = split.seen.with_mechanism(mechanism)
        yield split


def _dealt(
    lost: np.ndarray,
    seen: Observation,
    whole: Observation,
    rng: np.random.Generator,
) -> tuple[np.ndarray, np.ndarray]:
    """Return those of the lost nodes that lose their names too, as they go first, and the rest."""
    count = seen.nameless.count
    if not count:
        return NOBODY, lost
    share = count / (count + seen.named.count)
    n_nameless = max(round(len(lost) * share), 1)
    rest = lost[n_nameless:]
    if whole.mechanism.has_traits:  # the traits of those with names say nothing of the nameless
        order = whole.mechanism.without_traits().order(whole, rng)
        lost = order[~np.isin(order, [*rest, *whole.named.silent])]
    return lost[:n_nameless], rest


def _losses(
    seen: Observation,
    whole: Observation,
    share: float | None,
    rng: np.random.Generator,
) -> Iterator[tuple[Mechanism, np.ndarray]]:
    """Yield without end the mechanism with a β drawn, and the nodes of `whole` that it takes."""
    quotas = []  # for each side, who can go and how many are to
    for side in range(1 + seen.two_mode):
        can_go = ~whole.nonrespondents & (whole.side_of == side)
        n = can_go.sum()
        to_lose = seen.is_lost[seen.side_of == side].mean()
        if share is not None:
            to_lose = to_lose * share / seen.lost_share if seen.lost_share else share
        if to_lose and n > 1:
            count = np.clip(round(to_lose * n), 1, n - 1)
            quotas.append((can_go, count))

    # Blind hiding deals the nodes into folds. Each then goes equally often, so noise cancels.
    folds = 1
    if whole.mechanism.is_blind and quotas:
        folds = round(min(can_go.sum() / count for can_go, count in quotas))
    for mechanism in whole.mechanism.draws(rng):
        order = mechanism.order(whole, rng)
        dealt = np.empty((folds, 0), int)  # a row for each fold
        for can_go, count in quotas:
            hands = np.resize(order[can_go[order]], (folds, count))
            dealt = np.hstack([dealt, hands])
        for lost in dealt:
            yield mechanism, lost
