"""Draw ties that go together as real ones do, while each keeps its own chance.

This is a Gaussian copula (Nelsen 2006): a tie is drawn if its standard normal noise falls below
Φ⁻¹(chance). Ties that share a part of their noise come together. There are three such parts,
each with the relative error that it leaves in samples of four surveys.

- A node's: it has many ties, or few. Spread of out-degrees: 13% with it, 17% without.
- A clique's: a node's partners know each other. Transitivity: 3.0% with it, 4.5% without.
- A dyad's: the two directions of a pair. Reciprocity: 3.0% with it, 3.8% without.

Their `shares` of the variance are taken in turn, each from what is left, as in breaking a stick. So
they need not add up to 1: (0.5, 0.5, 0) gives a half, a quarter and nothing. The rest is each
pair's own noise. Fitting them, in place of fixing them, lowers the first two errors by a fifth.
"""

from bisect import bisect_left
from collections.abc import Iterator
from functools import partial
from itertools import permutations
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.special import log_ndtr, logit, ndtri

from cgin.edge_models import sent_and_received
from cgin.methods.named import tuning
from cgin.problem.observed.pairs import as_matrix

NODE, CLIQUE, DYAD = range(3)


class Candidates(NamedTuple):
    """Unknown pairs with their chances, in the known undirected graph `U`.

    `is_open` marks the silent and the absent nodes. These are not `Completion.candidates`, which
    are only the likeliest of them.
    """

    pairs: np.ndarray
    chances: np.ndarray
    U: csr_array
    is_open: np.ndarray


class Noise:
    """The random numbers of one draw, from which any `shares` make a set of ties."""

    def __init__(self, candidates: Candidates, rng: np.random.Generator) -> None:
        # To save time, keep a pair of chance p < FLOOR only with probability p / FLOOR, and then
        # give it the chance FLOOR. That leaves it p overall.
        chances = candidates.chances
        luck = rng.random(len(chances), np.float32)
        kept = np.flatnonzero(tuning.FLOOR * luck < chances)
        pairs = candidates.pairs[kept]
        self.pairs = pairs
        self.chances = chances[kept].clip(tuning.FLOOR)
        self.thresholds = ndtri(self.chances)

        # The noise comes from the open ends of a pair, or else from its source.
        has_say = candidates.is_open[pairs]
        has_say[:, 0] |= ~has_say[:, 1]
        weights = _unit_rows(has_say)
        n = len(candidates.is_open)
        activity = rng.standard_normal(n)
        leanings = list(self._leanings(candidates.U, rng))
        either_way = np.sort(pairs) @ [n, 1]
        _, dyad = np.unique(either_way, return_inverse=True)
        self.parts = [
            np.vecdot(weights, activity[pairs]),
            np.vecdot(weights, np.transpose(leanings)),
            rng.standard_normal(len(pairs))[dyad],
            rng.standard_normal(len(pairs)),
        ]

    def _leanings(
        self,
        U: csr_array,
        rng: np.random.Generator,
    ) -> Iterator[np.ndarray]:
        """Yield how far each pair's source leans to its target, and then the other way round.

        Nodes lie on a sphere, close if their neighbours overlap, and each leans in a random
        direction. That is at right angles to the centre of its likely partners, so that it decides
        which of them it has, and not how many. Otherwise degrees would vary too much, which weakens
        every slope on them: by 8%, where a correlation is 0.8.
        """
        n = U.shape[0]
        shape = 2, n, tuning.SKETCH
        place, leaning = rng.standard_normal(shape, np.float32)
        place = _unit_rows(place + U @ place)
        likely = as_matrix(self.pairs, n, self.chances)
        likely += likely.T
        centre = _unit_rows(likely @ place + place / 10)
        leaning -= np.vecdot(leaning, centre)[:, None] * centre
        for own, other in permutations(self.pairs.T):
            noise = np.vecdot(leaning[own], place[other])
            cosine = np.vecdot(centre[own], place[other])
            variance = 1 - cosine**2
            yield noise / variance.clip(1e-6) ** 0.5

    def mixed(self, shares: np.ndarray) -> np.ndarray:
        """Return standard normal noise. Each part takes its share of what those before it left."""
        left = np.append(1, np.cumprod(1 - shares))
        variances = np.append(shares, 1) * left
        return np.sqrt(variances) @ self.parts

    def ties(self, shares: np.ndarray) -> np.ndarray:
        """Return the pairs that get a tie."""
        return self.pairs[self.mixed(shares) < self.thresholds]

    def first_choices(
        self,
        shares: np.ndarray,
        counts: np.ndarray,
    ) -> np.ndarray:
        """Return exactly `counts` ties from each source, by Pareto sampling (Rosén 1997)."""
        noise = self.mixed(shares)
        priority = log_ndtr(noise) - log_ndtr(-noise) - logit(self.chances)
        order = np.lexsort([priority, self.pairs[:, 0]])
        ranked = self.pairs[order]
        sources = ranked[:, 0]
        rank = np.arange(len(ranked)) - sources.searchsorted(sources)
        return ranked[rank < counts[sources]]


def fit_shares(
    rehearsed: Candidates,
    tied: np.ndarray,
    rng: np.random.Generator,
) -> np.ndarray:
    """Return the shares of the noise with which rehearsed draws are as clumped as the true ties.

    This is the method of simulated moments (McFadden 1989), with a bisection for each share.
    """
    is_open = rehearsed.is_open
    n = len(is_open)
    expected = sent_and_received(rehearsed.pairs, rehearsed.chances, n)
    expected = expected.sum(axis=0)[is_open]
    n_draws = 1 if tied.sum() > tuning.ENOUGH_TIES else 3
    noises = [Noise(rehearsed, rng) for _ in range(n_draws)]
    shares = np.zeros(3)

    def moment(part: int, ties: np.ndarray) -> float:
        """The share of ties returned, the spread of degrees, or the share of paths closed."""
        Y = as_matrix(ties, n)
        if part == DYAD:
            return np.sum(Y * Y.T) / max(len(ties), 1)
        partners = (Y + Y.T)[is_open]
        if part == NODE:
            errors = partners.sum(axis=1) ** 0.5 - expected**0.5
            return errors @ errors
        partners = partners.sign()
        degree = partners.sum(axis=1)
        closed = np.sum(partners @ rehearsed.U * partners)
        return closed / max(degree @ (degree - 1), 1)

    def simulated(part: int, share: float) -> float:
        shares[part] = share
        drawn = [moment(part, noise.ties(shares)) for noise in noises]
        return sum(drawn) / n_draws

    for part in (CLIQUE, NODE, CLIQUE, NODE, DYAD):  # each also moves the others' moments a little
        target = moment(part, rehearsed.pairs[tied])
        step = tuning.MOST_SHARES[part] / 32
        tried = step * np.arange(1, 32)
        n_too_small = bisect_left(tried, target, key=partial(simulated, part))
        # If even the smallest share tried was too much, the ties do not go together at all.
        shares[part] = step * (n_too_small + 0.5) if n_too_small else 0
    return shares


def _unit_rows(X: np.ndarray) -> np.ndarray:
    return X / np.linalg.norm(X, axis=1, keepdims=True)
