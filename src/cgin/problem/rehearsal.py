"""Rehearsal: lose more of a network in the way that it was lost, so that the answer is known."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from cgin.problem.observation import Observation
from cgin.problem.split import Split

NOBODY = np.arange(0)


def rehearse(
    seen: Observation,
    rng: np.random.Generator,
    share: float | None = None,
    respondents_only: bool = False,
) -> Iterator[Split]:
    """Yield splits without end, each of which stands to `seen` as `seen` stands to the truth.

    The loss is of the user's own kind: nameless nodes vanish, named ones keep their attributes,
    non-respondents keep what others said of them, and true degrees are known where they were.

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
    >>> seen = cgin.observe(cgin.load_network("grid", side=4), n_missing=16)
    >>> next(rehearse(seen, np.random.default_rng(0)))
    Split(8 observed, 8 hidden, uniform)
    """
    kept = np.flatnonzero(~seen.nonrespondents | (not respondents_only))
    whole = seen.among(kept, NOBODY)
    if respondents_only:
        whole = replace(whole, unknown=whole.unknown[:0])
    n, groups = whole.n_observed, _groups(seen, whole, share)
    n_cells = len(seen.unknown) * n**2 // seen.n_observed**2 or min(len(seen.unknown), 1)
    for lost in _losses(whole, groups, rng):
        if not seen.lacks_ties:
            split = Split.of(whole, lost, named=seen.is_named)
            if seen.degrees is not None:
                known = np.isfinite(seen.degrees[split.kept])
                true = np.diff(whole.adjacency.indptr)[split.kept]
                split.seen = replace(split.seen, degrees=np.where(known, true, np.nan))
        else:
            # Any named missing nodes take their part of the loss, and the rest fall silent.
            gone = math.ceil(len(lost) * seen.n_missing / (seen.size * lost_share(seen) or 1))
            gone = min(gone, max(len(lost) - int(seen.nonrespondents.any()), 0))
            split = Split.of(whole, lost[:gone], named=True)
            m = split.seen.n_observed
            first = rng.integers(m, size=n_cells)
            cells = np.column_stack([first, (first + rng.integers(1, max(m, 2), n_cells)) % m])
            split.seen = split.seen.forgetting(np.searchsorted(split.kept, lost[gone:]), cells)
            split.lost = lost
        yield split


def lost_share(seen: Observation) -> float:
    """Return the share of the whole network's nodes that are missing or did not respond."""
    return float((seen.n_missing + seen.nonrespondents.sum()) / seen.size)


def _groups(
    seen: Observation, whole: Observation, share: float | None
) -> list[tuple[np.ndarray, int]]:
    """Return who can be lost on each side, as a mask, and how many of them are to go."""
    real, can_go = lost_share(seen), ~whole.nonrespondents
    shares, masks = [real], [can_go]
    if seen.two_mode and seen.sides is not None:
        lost = np.append(seen.nonrespondents, np.ones(seen.n_missing, dtype=bool))
        shares = [lost[seen.sides == side].mean() for side in (0, 1)]
        masks = [can_go & (whole.sides == side) for side in (0, 1)]
    if share is not None:
        shares = [each * share / real if real else share for each in shares]
    return [
        (mask, min(max(round(each * mask.sum()), 1), mask.sum() - 1))
        for mask, each in zip(masks, shares, strict=True)
        if each and mask.sum() > 1
    ]


def _losses(
    whole: Observation, groups: list[tuple[np.ndarray, int]], rng: np.random.Generator
) -> Iterator[np.ndarray]:
    # Blind hiding deals the nodes into folds. Each then goes equally often, so noise cancels.
    folds = min((round(mask.sum() / count) for mask, count in groups), default=1)
    while True:
        order = whole.mechanism.order(whole.adjacency, rng)
        dealt = [np.resize(order[mask[order]], (folds, count)) for mask, count in groups]
        for fold in range(folds if whole.mechanism.is_blind else 1):
            yield np.concatenate([NOBODY, *(hand[fold] for hand in dealt)])
