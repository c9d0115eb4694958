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
`consensus`       Probabilities from many draws
`sides`           Networks with two sides, declared or not
`settings`        The constants that shape a result, and what each buys
================  ===========================================================================
"""

import numpy as np

from cgin.methods.interface import Method
from cgin.methods.regrow.consensus import RegrownEdges
from cgin.methods.regrow.degrees import missing_degrees
from cgin.methods.regrow.growing import Grower, rehearsals_of
from cgin.methods.regrow.settings import Settings
from cgin.methods.regrow.sides import NOTE, has_only_even_cycles, two_coloured
from cgin.methods.regrow.totals import EdgeTotals
from cgin.problem import Observation


def fit(
    seen: Observation,
    settings: Settings,
    rng: np.random.Generator,
) -> RegrownEdges:
    """Learn from rehearsals, and return a model that regrows the network.

    Examples
    --------
    >>> import cgin
    >>> result = cgin.complete(cgin.load_network("karate"), n_missing=8, method="masked")
    >>> len(result.sample(seed=1))
    42
    """
    given = seen
    if has_only_even_cycles(seen):  # as a grid has, whose samples are to keep its two sides
        seen = two_coloured(seen)
    notes = () if seen is given else (NOTE,)
    rehearsals = rehearsals_of(seen, settings.max_rehidings, rng)
    grower = Grower(rehearsals, rng)
    totals_for = EdgeTotals(rehearsals)
    lost = missing_degrees(seen, rehearsals, totals_for(seen), rng)
    return RegrownEdges(seen, grower, totals_for, lost, notes, rng)


USES = frozenset({"nameless", "degrees", "within", "mechanism"})
METHOD = Method("regrow", fit, Settings, USES)
