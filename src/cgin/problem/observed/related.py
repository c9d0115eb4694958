"""Other networks of the same nodes, such as an earlier wave. They have gaps of their own."""

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from cgin.problem.observed.network import Relation
from cgin.problem.observed.observation import KnownPairs, Observation
from cgin.problem.observed.pairs import ANSWERED, MISSING, SILENT, PairStates, as_matrix


def lay_over(seen: Observation, other: Observation, places: np.ndarray) -> Relation:
    """Lay `other` over `seen`, in which its nodes have these `places`, or −1.

    Those who skipped one survey often skipped the other, and a list of ties does not say so. So a
    node with no ties there counts as absent from it, and one that names nobody as silent. Nor may a
    rehearsal know more than that: a node that it loses gets the gap of one that was really lost.
    """
    n = seen.n_named

    def matrix(pairs: np.ndarray, values: np.ndarray) -> csr_array:
        pairs = places[pairs]
        inside = (pairs >= 0).all(axis=1)
        M = as_matrix(pairs[inside], n + 1, values[inside])
        if not other.directed:
            M += M.T
        return M.astype(np.float32)

    weights = [tie.get(other.weight) for tie in other.edge_data]
    ranks = pd.Series(weights, dtype=float).rank(pct=True).fillna(0.5)
    ties = matrix(other.ends, ranks.to_numpy())
    blank = matrix(other.blank_pairs, np.ones(len(other.blank_pairs)))

    # Each node's state there, in `other`.
    sent = ties.sum(axis=1)
    there = np.where(sent > 0, ANSWERED, SILENT)
    there[places[other.nonrespondents]] = SILENT
    silent = seen.named.silent
    among_silent = ties[silent][:, silent]
    if not other.directed and not among_silent.nnz:
        there[silent] = SILENT
    there[sent + ties.sum(axis=0) == 0] = MISSING

    # Should a rehearsal lose a respondent here, it is also as lost there as a really lost node is.
    here = KnownPairs(seen).state[:n]
    can_be_lost = np.append(here == ANSWERED, False)
    states = np.tile(there, (3, 1))
    for lost in (SILENT, MISSING):
        of_the_lost = there[:n][here == lost]
        if len(of_the_lost):
            borrowed = np.resize(of_the_lost, n + 1)
            np.maximum(there, borrowed, out=states[lost], where=can_be_lost)
    return Relation(seen.positions, other.directed, ties, blank, states)


class RelatedPairs(PairStates):
    """What a relation says of the pairs in `known`, which may be a rehearsal.

    `A` and `U` are as in `KnownPairs`. `W` has the weights of its ties, as ranks between 0 and 1.
    """

    def __init__(self, relation: Relation, known: KnownPairs) -> None:
        nodes = [relation.positions[name] for name in known.seen.names]
        nodes += [-1] * known.seen.nameless.count
        state = relation.states[known.state, nodes]
        super().__init__(state, relation.directed, relation.blank[nodes][:, nodes])
        ties = relation.ties[nodes][:, nodes].tocoo()
        ties.data[self.unreported(*ties.coords)] = 0
        self.W = ties.tocsr()
        self.W.eliminate_zeros()
        self.A = self.W.sign()
        self.U = self.A.maximum(self.A.T)
