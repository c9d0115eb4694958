"""The fitted model: a chance for each unknown pair, and draws of their ties."""

from dataclasses import replace

import numpy as np

from cgin.edge_models import LearntEdges, PairModel
from cgin.methods.named.copula import Candidates, Noise
from cgin.methods.named.learning import AbsentNodes, Learnt
from cgin.methods.named.stubs import (
    ALMOST_CERTAIN,
    Options,
    StubMatching,
    room_of,
    scale_to_stubs,
    scaled_to_room,
)
from cgin.problem import KnownPairs, Observation
from cgin.problem.missingness.relative_degree import from_attributes, likely_betas, tie_factors
from cgin.problem.observed.attributes import names_of
from cgin.problem.observed.observation import check_size
from cgin.problem.observed.pairs import as_matrix


def fit(
    seen: Observation,
    settings: object,
    rng: np.random.Generator,
) -> "NamedTies":
    """Learn from rehearsals of `seen`, then give each of its unknown pairs a chance of a tie.

    There are no settings of its own.

    Examples
    --------
    >>> import cgin
    >>> from cgin.networks.surveys import load_survey
    >>> school = load_survey("school")
    >>> school.remove_edges_from(list(school.out_edges([0, 1, 2])))
    >>> seen = cgin.observe(school, nonrespondents=[0, 1, 2])
    >>> model = fit(seen, None, np.random.default_rng(0))
    >>> model.pairs.shape, sorted(model.attributes)
    ((357, 2), ['form', 'gender', 'mark'])
    """
    # It learns the ties of nodes like the observed ones. `NamedTies` then allows for β.
    mechanism = seen.mechanism.at(0)
    if mechanism.groups is not None:  # `rehearsals` adds the whole groups
        mechanism = mechanism.without_traits()
    named = seen.without_nameless().with_mechanism(mechanism)
    check_size(named)
    if len(seen.respondents) < 2:
        raise ValueError("Too few nodes have answered to learn from. At least two are needed.")
    return NamedTies(seen, Learnt(named, rng))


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
        known = KnownPairs(seen.without_nameless())
        pairs, chances = learnt.predict(known)
        super().__init__(known.seen, pairs, chances)
        self.known = known
        self.learnt = learnt
        self.given = seen  # with any nameless nodes, which `self.seen` lacks
        self.log_degrees = from_attributes(seen)  # as the attributes predict them, or None
        self.factors = self._factors(seen)
        chances = self._scaled(self.factors)
        if seen.degrees is not None:
            scale_to_stubs(known, pairs, chances, seen.nameless.count)
            self.options = Options(known, as_matrix(pairs, known.n, chances))
        if seen.cap:
            sources = pairs[:, 0]
            has_answered = known.answered[sources]
            for rows in (has_answered, ~has_answered):
                chances[rows] = scaled_to_room(room_of(known), sources[rows], chances[rows])
        self.chances = chances
        self.attributes = names_of(learnt.covariates.attributes)
        self.related = tuple(learnt.covariates.related)
        self.coefficients = learnt.regression.coefficients
        self.notes = learnt.covariates.notes

    def draw(self, rng: np.random.Generator) -> np.ndarray:
        return self.draw_for(self.given, rng)

    def draw_for(self, part: Observation, rng: np.random.Generator) -> np.ndarray:
        # `with_mechanism` and `with_count` keep this very array, so any other is another network.
        if part.ends is not self.seen.ends:
            return NamedTies(part, self.learnt).draw(rng)
        # These are the same pairs, at a drawn β. It changes nothing for a node of known degree.
        ratios = self._factors(part) / self.factors
        if part.degrees is not None:
            ratios[np.isfinite(part.degrees)] = 1
        ties = self._ties(self._scaled(ratios), rng)
        if part.degrees is None:
            return ties
        matching = StubMatching(self.options, rng)
        return matching.repaired(ties, part.nameless)

    def _factors(self, seen: Observation) -> np.ndarray:
        """Return each node's unknown ties over those of a like observed node, averaged over β."""
        by_beta = tie_factors(seen, likely_betas(seen), self.log_degrees)
        return by_beta.mean(axis=0, dtype=np.float32)

    def _scaled(self, factors: np.ndarray) -> np.ndarray:
        """Multiply each chance by its ends' `factors`. A silent node's is for whom it names."""
        if (factors == 1).all():
            return self.chances
        seen = self.seen
        sources, targets = self.pairs.T
        scaled = self.chances * factors[sources]
        if not seen.directed:
            scaled *= factors[targets]
        elif len(seen.missing):
            as_target = factors.copy()
            as_target[: seen.n_observed] = 1
            scaled *= as_target[targets]
        return np.minimum(scaled, ALMOST_CERTAIN, out=scaled)

    def _ties(
        self,
        chances: np.ndarray,
        rng: np.random.Generator,
    ) -> np.ndarray:
        """Draw ties by the copula. If there is a grower, it draws those of the absent nodes."""
        seen = self.seen
        known = self.known
        grower = self.learnt.grower
        rows = slice(None)
        if grower:
            rows = self.pairs.max(axis=1) < seen.n_observed
        candidates = Candidates(
            self.pairs[rows],
            chances[rows],
            known.U,
            ~known.answered,
        )
        noise = Noise(candidates, rng)
        if seen.cap:
            # Cutting long lists would lose ties on average. So draw how many places each one fills.
            room = room_of(known)
            expected = np.bincount(self.pairs[:, 0], chances, known.n)
            share_filled = expected / room.clip(1)
            counts = rng.binomial(room, share_filled.clip(max=1))
            return noise.first_choices(self.learnt.shares, counts)
        ties = noise.ties(self.learnt.shares)
        if not grower:
            return ties
        absent = AbsentNodes(PairModel(seen, self.pairs, chances))
        filled = replace(
            seen,
            ends=np.vstack([seen.ends, ties]),
            degrees=None,
        )
        edges = grower.draw_absent(filled, rng, absent.tied)
        return np.vstack([ties, absent.with_directions(edges, rng)])
