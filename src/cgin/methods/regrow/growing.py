"""Learn to put hidden nodes back, and then add the missing nodes in the same way."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice, zip_longest
from math import ceil

import numpy as np

from cgin.methods.regrow import settings, steps
from cgin.methods.regrow.arrivals import Arrivals
from cgin.methods.regrow.features import N_FEATURES
from cgin.methods.regrow.growing_graph import STOP
from cgin.methods.regrow.scorer import Layers, train
from cgin.methods.regrow.totals import AMONG_MISSING, TO_OBSERVED
from cgin.networks.statistics import clustering
from cgin.problem import Observation, Split, rehearse

# A node that was hidden in a rehearsal. Its relative degree is its degree over its usual degree.
DONOR = np.dtype([(name, "f8") for name in ("relative_degree", "clustering", "side", "usual")])


def rehearsals_of(seen: Observation, most: int, rng: np.random.Generator) -> list[Split]:
    """Return up to `most` rehearsals, which lose nodes as the missing are thought to have gone."""
    # Under uniform hiding any share teaches the same. Otherwise it matters how many nodes go.
    share = settings.LEAST_SHARE
    if not seen.mechanism.is_blind or seen.degrees is not None:
        share = np.clip(seen.lost_share, share, settings.MOST_SHARE)
    affordable = ceil(settings.REHEARSED_SIZE / (seen.n_observed + seen.adjacency.nnz))
    return list(islice(rehearse(seen, rng, share), min(affordable, most)))


@dataclass(frozen=True)
class Grower:
    """How new nodes choose their neighbours.

    Attributes
    ----------
    layers : tuple of numpy.ndarray
        The weights of the scorer.
    donors : numpy.ndarray
        A `DONOR` for each node that was hidden. Each new node takes its plan from one, as in
        hot-deck imputation, since a hub and a member of a clique differ from their first step.
    breadth : int
        How many candidates a step is offered.
    """

    layers: Layers
    donors: np.ndarray
    breadth: int

    @classmethod
    def trained_on(
        cls,
        rehearsals: list[Split],
        rng: np.random.Generator,
        chances: Sequence[np.ndarray] = (),
    ) -> "Grower":
        """Watch the hidden nodes of each rehearsal come back, and learn to choose as they did.

        For nodes with names, give each rehearsal's `chances`, as in `draw_absent`.
        """
        n_ends = rehearsals[0].whole.adjacency.nnz + 1
        breadth = int(np.clip(2 * settings.EFFORT // n_ends, *settings.BREADTH))
        n_choices = settings.CHOICES / len(rehearsals)
        watched = [
            watch(rehearsal, own, n_choices, breadth, rng)
            for rehearsal, own in zip_longest(rehearsals, chances)
        ]
        X, divisors, donors = map(np.concatenate, zip(*watched, strict=True))
        if not len(donors):  # the network is too small to spare a node
            donors = np.array([(1, 0, 0, 1)], DONOR)
        return cls(train(X, divisors, rng, n_ends), donors, breadth)

    def draw_absent(
        self,
        seen: Observation,
        rng: np.random.Generator,
        chances: np.ndarray,
    ) -> np.ndarray:
        """Regrow missing nodes that have names. Return their edges as pairs (i, j), with i < j.

        `chances` has a row for each of them, with its chance of a tie to every node.
        """
        arrivals = Arrivals(seen, rng, chances)
        to_earlier = np.tril(arrivals.chances, seen.n_observed - 1)
        return self._grow(arrivals, to_earlier.sum(axis=1, dtype=float), rng)

    def draw_nameless(
        self,
        seen: Observation,
        rng: np.random.Generator,
        totals: np.ndarray,
    ) -> np.ndarray:
        """Regrow nameless nodes, with about as many edges as the `totals` of `EdgeTotals`."""
        # Edges to observed nodes come at a steady rate. Those among new nodes go with the square.
        arrived = np.linspace(0, 1, seen.n_missing + 1)
        to_observed = totals[TO_OBSERVED].sum() * arrived
        among_new = totals[AMONG_MISSING] * arrived**2
        expected = np.diff(to_observed + among_new)
        return self._grow(Arrivals(seen, rng), expected, rng)

    def _grow(
        self,
        arrivals: Arrivals,
        expected: np.ndarray,
        rng: np.random.Generator,
    ) -> np.ndarray:
        """Add the `arrivals`, each of which is `expected` to choose so many earlier nodes."""
        plans = self.plans(expected, arrivals.sides, arrivals.usual, rng)
        n_edges = expected.sum()
        n_stubs = np.nansum(arrivals.seen.stubs)
        # The edges that true degrees call for are certain to come, and so are not paced.
        pace = np.append(0, plans[:, 0].cumsum())
        pace *= 1 - n_stubs / max(n_edges, 1e-9)
        most_edges = int(3 * n_edges) + len(arrivals.order)
        growth = arrivals.lay_out(plans, most_edges, self.breadth)
        steps.regrow(growth, pace, self.layers, rng)
        if n_stubs:
            steps.settle(growth, rng)
        edges = growth.edges[: growth.n["edges"]]
        return np.sort(arrivals.order[edges])

    def plans(
        self,
        expected: np.ndarray,
        sides: np.ndarray,
        usual: np.ndarray,
        rng: np.random.Generator,
    ) -> np.ndarray:
        """Return a row for each new node: about how many it is to choose, and its clustering.

        The numbers are those `expected`, shared out again by the donors' relative degrees.
        """
        donors = rng.choice(self.donors, len(expected))
        for side in np.unique(self.donors["side"]):
            alike = self.donors[self.donors["side"] == side]
            donors[sides == side] = rng.choice(alike, np.sum(sides == side))
        # Deal them in order of usual degree, so that a likely hub takes after a hub.
        ranked = donors[np.lexsort([donors["usual"], sides])]
        donors[np.lexsort([usual, sides])] = ranked
        wanted = expected * donors["relative_degree"]
        wanted *= expected.sum() / max(wanted.sum(), 1e-9)
        return np.column_stack([wanted, donors["clustering"]])


def watch(
    rehearsal: Split,
    chances: np.ndarray | None,
    n_choices: float,
    breadth: int,
    rng: np.random.Generator,
) -> tuple[np.ndarray, ...]:
    """Put the hidden nodes back in a random order, and record about `n_choices` of their steps.

    Return `X` and `divisors`, as `train` takes them, and the hidden nodes as donors.
    """
    arrivals = Arrivals(rehearsal.seen, rng, chances)
    whole = rehearsal.whole
    hidden = rehearsal.order[arrivals.nodes]  # their positions in `whole`

    # List each hidden node's earlier neighbours in a random order, and then STOP.
    No = rehearsal.seen.n_observed
    arrival_of = np.argsort(rehearsal.order[arrivals.order])
    chooser = arrival_of.repeat(whole.observed_degrees)
    chosen = arrival_of[whole.adjacency.indices]
    is_choice = (chooser >= No) & (chosen < chooser)
    chooser = chooser[is_choice] - No
    shuffle = np.argsort(chooser + rng.random(len(chooser)))
    n_chosen = np.bincount(chooser, minlength=len(hidden))
    answers = np.insert(chosen[is_choice][shuffle], n_chosen.cumsum(), STOP)

    # This noise has a mean of 1. With any more, the scorer would learn to fall short of its plan.
    spread = settings.DEGREE_NOISE
    noise = rng.lognormal(-(spread**2) / 2, spread, len(hidden))
    true_clustering = clustering(whole.adjacency)[hidden]
    planned_clustering = rng.normal(true_clustering, settings.CLUSTERING_NOISE)
    plans = np.column_stack([n_chosen * noise, planned_clustering])

    is_watched = rng.random(len(answers)) * len(answers) < n_choices
    X = np.zeros((is_watched.sum(), settings.TRAINING_WIDTH, N_FEATURES), np.float32)
    divisors = np.zeros(X.shape[:2], np.float32)
    growth = arrivals.lay_out(plans, n_chosen.sum(), breadth)
    steps.replay(growth, answers, is_watched, X, divisors, rng)

    degree = whole.observed_degrees[hidden] + 0.1  # so that no node's share is 0
    relative_degree = degree * noise / arrivals.usual
    columns = [relative_degree, planned_clustering, arrivals.sides, arrivals.usual]
    return X, divisors, np.column_stack(columns).view(DONOR).ravel()
