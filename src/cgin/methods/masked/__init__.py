"""Masked completion: learn what hiding does to a network, by hiding observed nodes again.

`rehiding` sets the practice problems, `features` and `learning` predict missing degrees d and
shared missing neighbours C, `factorising` turns those into a neighbourhood for each missing
node, and `pieces` says which components may be joined. From that `forecast`, `edges` and
`background` make the probabilities and draw from them.
"""

from dataclasses import dataclass

import numpy as np
from threadpoolctl import threadpool_limits

from cgin.methods.masked.edges import MaskedEdges, match_clustering
from cgin.methods.masked.factorising import factorise, link_missing
from cgin.methods.masked.forecast import Forecast
from cgin.methods.masked.learning import correct_low_degrees, learn_degrees, learn_sharing
from cgin.methods.masked.pieces import group_pieces, make_room
from cgin.methods.masked.rehiding import missing_edges, rehide, whole_clustering
from cgin.methods.masked.sparse import fill
from cgin.problem import MechanismName, Observation

USES = {"mechanism"}
PRACTICE_ENTRIES = 1_000_000  # of the adjacency matrix, over all re-hidings


@dataclass(frozen=True)
class Settings:
    """The settings of masked completion.

    Attributes
    ----------
    mechanism : {"uniform", "hubs", "fringe", "snowball"}
        How the nodes are thought to have gone missing, as in `hide_nodes`.
    max_rehidings : int
        The most practice problems to learn from. A large network gets fewer, down to three.
    """

    mechanism: MechanismName = "uniform"
    max_rehidings: int = 20


def fit(seen: Observation, settings: Settings, rng: np.random.Generator) -> MaskedEdges:
    """Practise on re-hidings of `A`, then apply what was learnt to `A` itself.

    Examples
    --------
    >>> import cgin
    >>> result = cgin.complete(cgin.load_network("karate"), n_missing=8, method="masked")
    >>> result.model.forecast.C.shape, result.model.forecast.B.shape
    ((34, 34), (34, 8))
    """
    A, n_missing = seen.adjacency, seen.n_missing
    rounds = min(settings.max_rehidings, max(PRACTICE_ENTRIES // A.nnz, 3))
    with threadpool_limits(1):  # sums, and so results, must not depend on the number of cores
        practice = [rehide(A, n_missing, settings.mechanism, rng) for _ in range(rounds)]
        n_across, n_among = missing_edges(A, n_missing, practice, settings.mechanism)
        degrees = learn_degrees(practice, rng)
        d = fill(degrees(A), n_across, ceiling=n_missing)
        if settings.mechanism == "uniform":
            d = correct_low_degrees(A, d, n_missing)
        C = learn_sharing(practice, degrees, rng)(A, d)
        B, anchors = factorise(C, d, n_missing, rng)
        target = whole_clustering(A, n_missing, practice)
        groups = make_room(group_pieces(A, practice, n_missing, rng), d, n_among, anchors, rng)
        forecast = Forecast(d, C, B, anchors, link_missing(B, n_among), n_among, target, groups)
        return match_clustering(A, forecast, rng)
