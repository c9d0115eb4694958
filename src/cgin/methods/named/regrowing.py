"""Draw the ties of absent nodes with the regrowing model, so that their partners know each other.

The regression says who is likely, pair by pair. Regrowing starts from those chances, and adds what
they cannot hold: that a node's next partner depends on the ones it has. On a network of co-authors,
the copula leaves transitivity 29% too low, and regrowing 1%.
"""

from collections.abc import Callable
from itertools import islice

import numpy as np

from cgin.edge_models import PairModel
from cgin.methods.named.rehearsals import most_nodes
from cgin.methods.named.tuning import FOLDS
from cgin.methods.regrow.growing import Grower
from cgin.methods.regrow.settings import CHOICES
from cgin.problem import Observation, rehearse
from cgin.problem.observed.pairs import as_matrix


def learn_to_regrow(
    seen: Observation,
    predict: Callable[[Observation], PairModel],
    rng: np.random.Generator,
) -> Grower:
    """Hide each node once, or as many as can be afforded, and watch them come back."""
    to_hide = min(most_nodes(seen.size) / seen.n_observed, 1)
    share = min(to_hide, 1 / FOLDS)
    splits = list(islice(rehearse(seen, rng, share), round(to_hide / share)))
    chances = [AbsentNodes(predict(split.seen)).tied for split in splits]
    # The same nodes teach more when they come back in other orders: on the school, the error in
    # transitivity is 2% with that, and 5% without.
    n_choices = to_hide * (seen.adjacency.nnz + seen.size)
    orders = int(np.clip(CHOICES / n_choices, 1, FOLDS))
    return Grower(splits * orders, rng, chances * orders)


class AbsentNodes:
    """The chances of the absent nodes' ties, with a row for each and a column for every node.

    Attributes
    ----------
    sent, received : numpy.ndarray
        Of a tie in each direction.
    tied : numpy.ndarray
        Of a tie in either.
    """

    def __init__(self, model: PairModel) -> None:
        seen = model.seen
        self.seen = seen
        chances = as_matrix(model.pairs, seen.size, model.chances)
        self.sent = chances[seen.n_observed :].toarray()
        self.received = chances.T[seen.n_observed :].toarray()
        # As many ties are to be returned as among the respondents, as far as that can be.
        respondents = seen.among(seen.respondents)
        arcs = self.sent + self.received
        tied = arcs / max(respondents.ties_per_pair, 1)
        least = np.maximum(self.sent, self.received)
        self.tied = tied.clip(least, 1)

    def with_directions(self, edges: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        """Turn edges (i, j) with j absent into one arc or two, each by its own chance."""
        if not self.seen.directed:
            return edges
        cells = edges[:, 1] - self.seen.n_observed, edges[:, 0]
        tied = self.tied[cells]
        luck = rng.random(len(edges)) * tied
        is_received = luck < self.received[cells]
        is_sent = luck >= tied - self.sent[cells]
        return np.vstack([edges[is_received], edges[is_sent, ::-1]])
