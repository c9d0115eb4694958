"""Rehearsals for unknown pairs: pairs like the real ones, whose ties are known."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from cgin.methods.named import tuning
from cgin.methods.named.covariates import Covariates
from cgin.methods.named.features import Features
from cgin.problem import KnownPairs, Observation, Split, rehearse
from cgin.problem.observed.gaps import NO_PAIRS, NOBODY
from cgin.problem.observed.pairs import Pairs, entries


@dataclass(frozen=True)
class Rehearsal:
    """The observation `whole` with more of it hidden, and the `features` of what is left.

    It is a `Split`, seen pair by pair. `sought` has the positions, in what is left, of the lost
    nodes whose ties are to be found. If there are none, then single pairs were hidden.
    """

    whole: KnownPairs
    features: Features
    sought: np.ndarray

    def blocks(self) -> Iterator[Pairs]:
        """Yield the unknown pairs of the nodes sought, or else the blank pairs."""
        known = self.features.known
        if len(self.sought):
            return known.pairs_of(self.sought)
        return known.blank_pairs()

    def answers(self) -> Iterator[tuple[np.ndarray, ...]]:
        """Yield in blocks those of the pairs that `whole` knows: i, j, and which have a tie."""
        whole = self.whole
        for i, j in self.blocks():
            u = self.features.nodes[i]
            v = self.features.nodes[j]
            is_blank = entries(whole.blank, u, v) > 0
            is_known = ~(whole.unreported(u, v) | is_blank)
            if is_known.any():
                tied = entries(whole.A, u, v) > 0
                yield i[is_known], j[is_known], tied[is_known]


def rehearsals(covariates: Covariates, rng: np.random.Generator) -> Iterator[Rehearsal]:
    """Hide each respondent once: with its group if groups are away, and among scattered nodes.

    If some single pairs are blank, hide each such pair of a respondent once too.
    """
    whole = covariates.whole
    seen = whole.seen
    groups = covariates.away_grouping
    most = most_nodes(whole.n)

    def rehearsal(split: Split) -> Rehearsal:
        features = Features(KnownPairs(split.seen), covariates)
        is_lost = np.isin(split.order, split.lost)
        sought = rng.permutation(np.flatnonzero(is_lost))
        return Rehearsal(whole, features, sought)

    if groups.any():
        splits = _by_groups(seen, groups, rng)
        yield from first_nodes(map(rehearsal, splits), most)
    if seen.named.count:
        least = 2 / len(seen.respondents)  # two, for ties among the lost
        share = max(1 / tuning.FOLDS, least)
        splits = islice(rehearse(seen, rng, share), round(1 / share))
        yield from first_nodes(map(rehearsal, splits), most)
    if whole.blank.nnz:
        sources = rng.permutation(seen.respondents)[:most]
        shuffled = rng.permutation(len(sources) * seen.n_observed)
        for fold in np.array_split(shuffled, tuning.FOLDS):
            target, source = np.divmod(fold, len(sources))
            blank = np.column_stack([sources[source], target])
            yield rehearsal(Split.of(seen).silence(NOBODY, blank))


def most_nodes(n: int) -> int:
    """Return how many nodes a network of `n` can afford to hide."""
    return max(tuning.MOST_PAIRS // n, tuning.FEWEST_NODES)


def first_nodes(rehearsed: Iterable[Rehearsal], count: int) -> Iterator[Rehearsal]:
    """Yield the rehearsals that seek nodes, up to so many nodes in all."""
    for rehearsal in rehearsed:
        sought = rehearsal.sought[:count]
        if len(sought):
            yield replace(rehearsal, sought=sought)
        count -= len(sought)
        if not count:
            return


def _by_groups(
    seen: Observation,
    groups: np.ndarray,
    rng: np.random.Generator,
) -> Iterator[Split]:
    """Lose each other group whole, a fold of them at a time. Two respondents always stay."""
    observed = np.arange(seen.n_observed)
    unsplit = Split.of(seen.among(observed))
    gap = replace(seen.named, blank=NO_PAIRS)
    respondents = rng.permutation(seen.respondents)
    of_groups = rng.permutation(groups.max() + 1) % tuning.FOLDS
    folds = of_groups[groups[respondents]]
    most = len(respondents) - 2
    for fold in np.unique(folds):
        members = respondents[folds == fold]
        yield unsplit.reopen(gap, members[:most], rng)
