"""Learn how ties follow from what is left when they are hidden, by rehearsing their loss.

The regression says who is likely, pair by pair. The ties of absent nodes are then drawn by the
regrowing model, which starts from those chances and adds what they cannot hold: that a node's next
partner depends on the ones it has. On a network of co-authors, the copula leaves transitivity 29%
too low, and regrowing 1%.
"""

from itertools import islice

import numpy as np
from scipy.sparse import block_diag
from threadpoolctl import threadpool_limits

from cgin.edge_models import PairModel
from cgin.methods.named import tuning
from cgin.methods.named.copula import Candidates, fit_shares
from cgin.methods.named.covariates import Covariates
from cgin.methods.named.features import Features
from cgin.methods.named.regression import Regression
from cgin.methods.named.rehearsals import Rehearsal, first_nodes, most_nodes, rehearsals
from cgin.methods.regrow.growing import Grower
from cgin.methods.regrow.settings import CHOICES
from cgin.problem import KnownPairs, Observation, rehearse
from cgin.problem.observed.gaps import NO_PAIRS
from cgin.problem.observed.pairs import as_matrix


class Learnt:
    """What was learnt from `seen`. It applies to any rehearsal with some or all of the same nodes.

    Attributes
    ----------
    covariates : Covariates
    regression : Regression
    shares : numpy.ndarray
        Of the copula's noise: each part's share of what the earlier parts left.
    grower : Grower or None
        It draws the ties of absent nodes, unless there is a cap, to which it cannot keep. The
        copula draws all other ties.
    """

    def __init__(self, seen: Observation, rng: np.random.Generator) -> None:
        regrows = len(seen.missing) and not seen.cap
        with threadpool_limits(1):  # sums, and so results, must not depend on the number of cores
            self.covariates = Covariates(KnownPairs(seen), rng)
            rehearsed = list(rehearsals(self.covariates, rng))
            self.regression = Regression(rehearsed, rng)
            self.shares = np.zeros(3)
            if not regrows or "nonrespondents" in seen.facts:
                self._fit_copula(rehearsed, rng)
        self.grower = self._grower(seen, rng) if regrows else None

    def predict(self, known: KnownPairs) -> tuple[np.ndarray, np.ndarray]:
        """Return the unknown pairs, and the chances that the regression gives them."""
        pairs = [NO_PAIRS]
        chances = [np.zeros(0, np.float32)]
        with threadpool_limits(1):
            features = Features(known, self.covariates)
            for i, j in known.unknown_blocks():
                if len(i):
                    pairs.append(np.stack([i, j], axis=1, dtype=np.int32))
                    chances.append(self.regression(features, i, j))
        return np.vstack(pairs), np.hstack(chances)

    def _fit_copula(
        self,
        rehearsed: list[Rehearsal],
        rng: np.random.Generator,
    ) -> None:
        """Lay the first rehearsals side by side, as one graph, and fit `shares` to their ties."""
        found = []
        graphs = []
        is_open: list[bool] = []
        for rehearsal in first_nodes(rehearsed, tuning.FEWEST_NODES):
            features = rehearsal.features
            for i, j, tied in rehearsal.answers():
                pairs = len(is_open) + np.column_stack([i, j])
                chances = self.regression(features, i, j)
                found.append((pairs, chances, tied))
            graphs.append(features.known.U)
            nodes = np.arange(features.known.n)
            is_open.extend(np.isin(nodes, rehearsal.sought))
        if found:
            pairs, chances, tied = map(np.concatenate, zip(*found, strict=True))
            U = block_diag(graphs, "csr")
            candidates = Candidates(pairs, chances, U, np.array(is_open))
            self.shares = fit_shares(candidates, tied, rng)

    def _grower(self, seen: Observation, rng: np.random.Generator) -> Grower:
        """Hide each node once, or as many as can be afforded, and watch them come back."""
        to_hide = min(most_nodes(seen.size) / seen.n_observed, 1)
        share = min(to_hide, 1 / tuning.FOLDS)
        n_splits = round(to_hide / share)
        splits = list(islice(rehearse(seen, rng, share), n_splits))
        chances = []
        for split in splits:
            model = PairModel(split.seen, *self.predict(KnownPairs(split.seen)))
            chances.append(AbsentNodes(model).tied)
        # The same nodes teach more when they come back in other orders: on the school, the error in
        # transitivity is 2% with that, and 5% without.
        n_choices = to_hide * (seen.adjacency.nnz + seen.size)
        orders = int(np.clip(CHOICES / n_choices, 1, tuning.FOLDS))
        return Grower(splits * orders, rng, chances * orders)


class AbsentNodes:
    """The absent nodes' chances as regrowing needs them: a row for each, a column for every node.

    Regrowing knows no directions, so it draws from `tied`, and `with_directions` adds them.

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

    def with_directions(
        self,
        edges: np.ndarray,
        rng: np.random.Generator,
    ) -> np.ndarray:
        """Turn edges (i, j) with j absent into one arc or two, each by its own chance."""
        if not self.seen.directed:
            return edges
        cells = edges[:, 1] - self.seen.n_observed, edges[:, 0]
        tied = self.tied[cells]
        luck = rng.random(len(edges)) * tied
        is_received = luck < self.received[cells]
        is_sent = luck >= tied - self.sent[cells]
        return np.vstack([edges[is_received], edges[is_sent, ::-1]])
