"""The fitted model: a chance for each unknown pair, and draws of their ties."""

from dataclasses import dataclass, replace

import numpy as np
from threadpoolctl import threadpool_limits

from cgin.edge_models import LearntEdges, PairModel
from cgin.methods.named.copula import Candidates, Noise
from cgin.methods.named.covariates import Covariates
from cgin.methods.named.features import Features
from cgin.methods.named.matching import Options, StubMatching
from cgin.methods.named.regression import Regression
from cgin.methods.named.regrowing import AbsentNodes
from cgin.methods.named.stubs import ALMOST_CERTAIN, room_of, scaled_to_room, scaled_to_stubs
from cgin.methods.regrow.growing import Grower
from cgin.problem import KnownPairs, Observation
from cgin.problem.missingness.relative_degree import from_attributes, likely_betas, tie_factors
from cgin.problem.observed.attributes import names_of
from cgin.problem.observed.gaps import NamelessNodes
from cgin.problem.observed.pairs import as_matrix


@dataclass
class Learnt:
    """What was learnt from one observation. It applies to any rehearsal with the same nodes."""

    covariates: Covariates
    regression: Regression
    shares: np.ndarray  # of the copula's noise: each part's share of what the earlier parts left
    grower: Grower | None = None  # of the absent nodes, if they are regrown


class NamedTies(PairModel, LearntEdges):
    """The chances of the unknown pairs of `seen`, and draws in which their ties go together.

    The regression gives the chances for nodes like the observed ones. They are then scaled to the
    mechanism's β, to any true degrees, and to any cap.

    Attributes
    ----------
    attributes, related : tuple of str
        The attributes and related networks that were found to bear on the ties, and so were used.
    coefficients : pandas.DataFrame
        What each feature of a pair adds to the log-odds of a tie: see `Regression`.
    """

    def __init__(self, seen: Observation, learnt: Learnt) -> None:
        self.learnt = learnt
        self.known = known = KnownPairs(seen.without_nameless())
        self.nameless = seen.nameless
        self.predicted = from_attributes(seen)
        self.factors = _factors(seen, self.predicted)
        pairs, chances = _predicted(known, learnt)
        chances = _scaled(seen, pairs, chances, self.factors)
        if seen.degrees is not None:
            chances = scaled_to_stubs(known, pairs, chances, seen.nameless.count)
            self.options = Options(known, as_matrix(pairs, known.n, chances))
        if seen.cap:
            sources = pairs[:, 0]
            for rows in (known.answered[sources], ~known.answered[sources]):
                chances[rows] = scaled_to_room(room_of(known), sources[rows], chances[rows])
        super().__init__(known.seen, pairs, chances)
        self.attributes = names_of(learnt.covariates.attributes)
        self.related = tuple(learnt.covariates.related)
        self.coefficients = learnt.regression.coefficients
        self.notes = learnt.covariates.notes

    def draw(self, rng: np.random.Generator) -> np.ndarray:
        return self._draw(self.chances, self.nameless, rng)

    def draw_for(self, part: Observation, rng: np.random.Generator) -> np.ndarray:
        # `with_mechanism` and `with_count` keep this very array, so any other is another network.
        if part.ends is not self.seen.ends:
            return NamedTies(part, self.learnt).draw(rng)
        # These are the same pairs, at a drawn β. It changes nothing for a node of known degree.
        ratios = _factors(part, self.predicted) / self.factors
        if part.degrees is not None:
            ratios[np.isfinite(part.degrees)] = 1
        chances = _scaled(part, self.pairs, self.chances, ratios)
        return self._draw(chances, part.nameless, rng)

    def _draw(
        self,
        chances: np.ndarray,
        nameless: NamelessNodes,
        rng: np.random.Generator,
    ) -> np.ndarray:
        seen = self.seen
        if self.learnt.grower:
            is_observed = self.pairs.max(axis=1) < seen.n_observed
            ties = self._by_copula(self.pairs[is_observed], chances[is_observed], rng)
            absent = AbsentNodes(PairModel(seen, self.pairs, chances))
            filled = replace(seen, ends=np.vstack([seen.ends, ties]), degrees=None)
            edges = self.learnt.grower.draw_absent(filled, rng, absent.tied)
            ties = np.vstack([ties, absent.with_directions(edges, rng)])
        else:
            ties = self._by_copula(self.pairs, chances, rng)
        if seen.degrees is None:
            return ties
        return StubMatching(self.options, rng).repaired(ties, nameless)

    def _by_copula(
        self,
        pairs: np.ndarray,
        chances: np.ndarray,
        rng: np.random.Generator,
    ) -> np.ndarray:
        known = self.known
        noise = Noise(Candidates(pairs, chances, known.U, ~known.answered), rng)
        if not self.seen.cap:
            return noise.ties(self.learnt.shares)
        # Cutting long lists would lose ties on average. So draw how many places each one fills.
        room = room_of(known)
        expected = np.bincount(pairs[:, 0], chances, known.n)
        share_filled = expected / room.clip(1)
        counts = rng.binomial(room, share_filled.clip(max=1))
        return noise.first_choices(self.learnt.shares, counts)


def _predicted(known: KnownPairs, learnt: Learnt) -> tuple[np.ndarray, np.ndarray]:
    """Return the unknown pairs, and the chances that the regression gives them."""
    n_pairs = sum(len(i) for i, _ in known.unknown_blocks())
    pairs = np.empty((n_pairs, 2), np.int32)
    chances = np.empty(n_pairs, np.float32)
    start = 0
    with threadpool_limits(1):
        features = Features(known, learnt.covariates)
        for i, j in known.unknown_blocks():
            if len(i):
                rows = slice(start, start + len(i))
                pairs[rows, 0] = i
                pairs[rows, 1] = j
                chances[rows] = learnt.regression(features, i, j)
                start = rows.stop
    return pairs, chances


def _factors(seen: Observation, predicted: np.ndarray | None) -> np.ndarray:
    """Return each node's unknown ties over those of a like observed node, averaged over β."""
    by_beta = tie_factors(seen, likely_betas(seen), predicted)
    return by_beta.mean(axis=0, dtype=np.float32)


def _scaled(
    seen: Observation,
    pairs: np.ndarray,
    chances: np.ndarray,
    factors: np.ndarray,
) -> np.ndarray:
    """Multiply each chance by its ends' `factors`. That of a silent node is for whom it names."""
    if (factors == 1).all():
        return chances
    scaled = chances * factors[pairs[:, 0]]
    if not seen.directed or len(seen.missing):
        as_target = factors.copy()
        if seen.directed:
            as_target[: seen.n_observed] = 1
        scaled *= as_target[pairs[:, 1]]
    return np.minimum(scaled, ALMOST_CERTAIN, out=scaled)
