"""The method for nameless nodes: hide observed ones, learn to put them back, and regrow the rest.

It is an autoregressive model of node addition, as GraphRNN is (You et al. 2018). A new node takes
neighbours one at a time, until it stops. Each step is a discrete choice (Overgoor, Benson and
Ugander 2019) among all earlier nodes and STOP:

    P(next is v) = exp f(x(v)) / Σ_u exp f(x(u)).

The features x(v) describe v, its closeness to the neighbours chosen so far, and the new node's
plan: a number of neighbours and a clustering, which it takes from an observed donor.

A draw's number of edges is settled apart, and the chance of stopping is nudged to follow it, which
we call pacing. The method `named` uses the same code for absent nodes, through `draw_absent`.

Read the files in this order. The chapter "Regrowing from scratch" has a dense version of the same.

================  ===========================================================================
`totals`          How many edges a draw should have
`growing`         Learning from rehearsals, and drawing a whole network
`arrivals`        The order of the new nodes, and the graph that they find
`steps`           The compiled loops that add them
`candidates`      Which few nodes a step is offered, in place of all
`features`        x(v)
`scorer`          f, and its training by sampled softmax
`growing_graph`   The graph as the compiled code holds it
`degrees`         How many neighbours each observed node lacks, by a Poisson regression
`consensus`       Lining up many draws, so that they give probabilities
`sides`           Networks with two sides, declared or not
`settings`        The constants that shape a result, and what each buys
================  ===========================================================================
"""

from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from cgin.edge_models import LearntEdges
from cgin.jit import in_threads
from cgin.methods.interface import Method
from cgin.methods.regrow.consensus import FEW_NODES, edge_shares
from cgin.methods.regrow.degrees import fill, missing_degrees
from cgin.methods.regrow.growing import Grower, rehearsals_of
from cgin.methods.regrow.settings import DRAWN_EDGES, DRAWS, UNSEEN, Settings
from cgin.methods.regrow.sides import has_only_even_cycles, two_coloured
from cgin.methods.regrow.totals import AMONG_MISSING, EdgeTotals, open_pairs
from cgin.problem import Observation

NO_ODD_CYCLE = "The network has many cycles and no odd one, so samples have none either."


class RegrownEdges(LearntEdges):
    """Draws come from `grower`, and probabilities from many draws once they are asked for.

    `lost` is each observed node's expected missing degree, which its probabilities sum to.

    Examples
    --------
    >>> import cgin
    >>> result = cgin.complete(cgin.load_network("karate"), n_missing=8, method="masked")
    >>> len(result.sample(seed=1))
    42
    """

    def __init__(
        self,
        seen: Observation,
        settings: Settings,
        rng: np.random.Generator,
    ) -> None:
        """Learn from rehearsals how to regrow the network."""
        super().__init__(seen.n_observed, seen.n_missing)
        if has_only_even_cycles(seen):  # as a grid has, whose samples are to keep its two sides
            seen = two_coloured(seen)
            if seen.two_mode:
                self.notes = (NO_ODD_CYCLE,)
        self.seen = seen
        rehearsals = rehearsals_of(seen, settings.max_rehidings, rng)
        self.grower = Grower(rehearsals, rng)
        self.totals_for = EdgeTotals(rehearsals)
        self.totals = self.totals_for(seen)
        self.lost = missing_degrees(seen, rehearsals, self.totals, rng)
        self.seed = rng.integers(2**63)

    def draw(self, rng: np.random.Generator) -> np.ndarray:
        return self.grower.draw_nameless(self.seen, rng, self.totals)

    def draw_for(
        self,
        part: Observation,
        rng: np.random.Generator,
    ) -> np.ndarray:
        if self.seen.two_mode and not part.two_mode:
            part = two_coloured(part)
        totals = self.totals_for(part)
        return self.grower.draw_nameless(part, rng, totals)

    def missing_degrees(self) -> np.ndarray:
        """Return each node's expected ties to missing nodes. Missing nodes all get their mean."""
        mean = 2 * self.totals[AMONG_MISSING] / self.n_missing
        return np.append(self.lost, np.full(self.n_missing, mean))

    def rows(self, nodes: np.ndarray) -> np.ndarray:
        No = self.n_observed
        # Without two modes, each node is a side of its own.
        sides = self.seen.sides
        if sides is None:
            sides = np.arange(self.seen.size)
        is_possible = sides[nodes, None] != sides[No:]
        P = np.zeros(is_possible.shape)
        across, among = self.shares

        # An observed node's shares are scaled to its missing degree.
        old = np.flatnonzero(nodes < No)
        popularity = across.sum(axis=0) + 0.5
        popularity /= popularity.sum()
        of_old = across[nodes[old]].toarray()
        for i, shares in zip(old, of_old, strict=True):
            shares += UNSEEN * (shares.sum() + 1) * popularity
            partners = is_possible[i]
            P[i, partners] = fill(shares[partners], self.lost[nodes[i]])

        # Among the missing nodes, what the shares leave of the total is spread evenly.
        new = nodes >= No
        n_ends = 2 * self.totals[AMONG_MISSING]
        scale = n_ends / max(among.sum(), 1e-9)
        among = among * (1 - UNSEEN) * min(scale, 1)
        taken = among.sum()
        room = 2 * open_pairs(self.seen)[AMONG_MISSING] - taken
        even = (n_ends - taken) / max(room, 1e-9)
        drawn = among[nodes[new] - No]
        P[new] = even + (1 - even) * drawn.toarray()
        return P.clip(0, is_possible)

    @cached_property
    def shares(self) -> tuple[csr_array, csr_array]:
        """The share of lined-up draws with each edge: observed × missing, and among the missing."""
        affordable = DRAWN_EDGES // (self.totals.sum() + 1)
        count = int(np.clip(affordable, *DRAWS))
        streams = np.random.default_rng(self.seed).spawn(count)
        draws = in_threads(self.draw, streams, self.n_missing > FEW_NODES)
        return edge_shares(self.seen, self.lost, draws)


fit = RegrownEdges  # to make the model is to fit it
USES = frozenset({"nameless", "degrees", "within", "mechanism"})
METHOD = Method("regrow", fit, Settings, USES)
