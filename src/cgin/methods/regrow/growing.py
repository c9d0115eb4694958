"""Learn to put hidden nodes back, and then add the missing nodes in the same way."""

from collections.abc import Sequence
from itertools import islice, zip_longest
from math import ceil

import numpy as np

from cgin.methods.regrow import settings, steps
from cgin.methods.regrow.arrivals import Arrivals
from cgin.methods.regrow.features import N_FEATURES
from cgin.methods.regrow.growing_graph import STOP
from cgin.methods.regrow.scorer import train
from cgin.methods.regrow.totals import AMONG_MISSING, TO_OBSERVED
from cgin.networks.statistics import clustering
from cgin.problem import Observation, Split, rehearse

# A node that was hidden in a rehearsal.
DONOR = [
    ("relative_degree", float),  # its degree over its usual degree
    ("clustering", float),
    ("side", float),
    ("usual", float),
]


def rehearsals_of(
    seen: Observation,
    most: int,
    rng: np.random.Generator,
) -> list[Split]:
    """Return up to `most` rehearsals, which lose nodes as the missing are thought to have gone."""
    # Under uniform hiding any share teaches the same. Otherwise it matters how many nodes go.
    share = settings.LEAST_SHARE
    if not seen.mechanism.is_blind or seen.degrees is not None:
        share = np.clip(seen.lost_share, share, settings.MOST_SHARE)
    size = seen.n_observed + seen.adjacency.nnz
    count = min(ceil(settings.REHEARSED_SIZE / size), most)
    return list(islice(rehearse(seen, rng, share), count))


class Grower:
    """How new nodes choose their neighbours, as learnt by watching hidden nodes come back.

    For nodes with names, give each rehearsal's `chances`, as in `draw_absent`.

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

    def __init__(
        self,
        rehearsals: list[Split],
        rng: np.random.Generator,
        chances: Sequence[np.ndarray] = (),
    ) -> None:
        n_ends = rehearsals[0].whole.adjacency.nnz + 1
        affordable = 2 * settings.EFFORT // n_ends
        self.breadth = np.clip(affordable, settings.MIN_OFFERS, settings.MAX_OFFERS)
        n_choices = settings.CHOICES / len(rehearsals)
        watched = [
            watch(rehearsal, own, n_choices, self.breadth, rng)
            for rehearsal, own in zip_longest(rehearsals, chances)
        ]
        columns = zip(*watched, strict=True)
        X, divisors, self.donors = map(np.concatenate, columns)
        if not len(self.donors):  # the network is too small to spare a node
            self.donors = np.array([(1, 0, 0, 1)], DONOR)
        self.layers = train(X, divisors, rng, n_ends)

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
        expected = to_earlier.sum(axis=1, dtype=float)
        return self._grow(arrivals, expected, rng)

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
        n_edges = expected.sum()
        donors = self._donors_for(arrivals, rng)
        wanted = expected * donors["relative_degree"]
        wanted *= n_edges / max(wanted.sum(), 1e-9)

        n_stubs = np.nansum(arrivals.seen.stubs)
        # The edges that true degrees call for are certain to come, and so are not paced.
        pace = np.append(0, wanted.cumsum())
        pace *= 1 - n_stubs / max(n_edges, 1e-9)
        most_edges = int(3 * n_edges) + len(arrivals.order)
        growth = arrivals.lay_out(wanted, donors["clustering"], most_edges, self.breadth)
        steps.regrow(growth, pace, self.layers, rng)
        if n_stubs:
            steps.settle(growth, rng)
        edges = growth.edges[: growth.n["edges"]]
        return np.sort(arrivals.order[edges])

    def _donors_for(
        self,
        arrivals: Arrivals,
        rng: np.random.Generator,
    ) -> np.ndarray:
        """Draw a donor for each of the `arrivals`, from its own side if there is one."""
        sides = arrivals.sides
        donors = rng.choice(self.donors, len(sides))
        for side in np.unique(self.donors["side"]):
            alike = self.donors[self.donors["side"] == side]
            on_side = sides == side
            donors[on_side] = rng.choice(alike, on_side.sum())
        # Deal them in order of usual degree, so that a likely hub takes after a hub. Giving each
        # the donor of the nearest usual degree leaves the degrees 1 to 2% too even.
        givers = np.lexsort([donors["usual"], sides])
        takers = np.lexsort([arrivals.usual, sides])
        donors[takers] = donors[givers]
        return donors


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
    order = rehearsal.order[arrivals.order]  # as positions in `whole`
    No = rehearsal.seen.n_observed
    hidden = order[No:]

    # List each hidden node's earlier neighbours in a random order, and then STOP.
    arrival_of = np.argsort(order)
    chooser = arrival_of.repeat(whole.observed_degrees)
    chosen = arrival_of[whole.adjacency.indices]
    is_choice = (chooser >= No) & (chosen < chooser)
    chooser = chooser[is_choice] - No
    chosen = chosen[is_choice]
    shuffle = np.argsort(chooser + rng.random(len(chooser)))
    n_chosen = np.bincount(chooser, minlength=len(hidden))
    answers = np.insert(chosen[shuffle], n_chosen.cumsum(), STOP)

    # This noise has a mean of 1. With any more, the scorer would learn to fall short of its plan.
    spread = settings.DEGREE_NOISE
    noise = rng.lognormal(
        mean=-(spread**2) / 2,
        sigma=spread,
        size=len(hidden),
    )
    true_clustering = clustering(whole.adjacency)[hidden]
    planned_clustering = rng.normal(true_clustering, settings.CLUSTERING_NOISE)

    is_watched = rng.random(len(answers)) * len(answers) < n_choices
    shape = is_watched.sum(), settings.TRAINING_WIDTH
    X = np.zeros((*shape, N_FEATURES), np.float32)
    divisors = np.zeros(shape)
    growth = arrivals.lay_out(n_chosen * noise, planned_clustering, n_chosen.sum(), breadth)
    steps.replay(growth, answers, is_watched, X, divisors, rng)

    degree = whole.observed_degrees[hidden] + 0.1  # so that no node's share is 0
    columns = [
        degree * noise / arrivals.usual,
        planned_clustering,
        arrivals.sides,
        arrivals.usual,
    ]
    return X, divisors, np.rec.fromarrays(columns, DONOR)
