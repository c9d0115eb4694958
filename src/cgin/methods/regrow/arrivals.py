"""The missing nodes in the order in which they arrive, and the graph that they find."""

import numpy as np

from cgin.methods.regrow.growing_graph import COUNTS, NODE, Growth
from cgin.methods.regrow.settings import MAX_OFFERS
from cgin.networks.kernels import search
from cgin.networks.statistics import triangles
from cgin.problem import Observation


class Arrivals:
    """The missing nodes of `seen`, shuffled. Those with names come with their `chances` of ties.

    Attributes
    ----------
    order : numpy.ndarray
        The positions in `seen` of the observed nodes, and then of the missing ones as they arrive.
    sides : numpy.ndarray
        The side of each missing node.
    chances : numpy.ndarray
        A row for each of them, and a column for each of `order`. The nameless have no rows.
    usual : numpy.ndarray
        The degree to expect of each. The nameless are all alike, and have 1.
    """

    def __init__(
        self,
        seen: Observation,
        rng: np.random.Generator,
        chances: np.ndarray | None = None,
    ) -> None:
        rows = rng.permutation(seen.n_missing)
        self.seen = seen
        missing = seen.n_observed + rows
        self.order = np.append(np.arange(seen.n_observed), missing)
        self.sides = seen.side_of[missing]
        self.chances = np.empty((0, 0))
        self.usual = np.ones(len(rows))
        if chances is not None:
            self.chances = chances[np.ix_(rows, self.order)]
            self.usual = self.chances.sum(axis=1).clip(1)

    def lay_out(
        self,
        plan: np.ndarray,
        planned_clustering: np.ndarray,
        n_edges: int,
        breadth: int,
    ) -> Growth:
        """Return the observed graph, with room for the new nodes and `n_edges` more edges."""
        seen = self.seen
        A = seen.adjacency
        N = seen.size
        nodes = self._nodes()
        new = nodes[seen.n_observed :]
        new["plan"] = plan
        new["planned_clustering"] = planned_clustering
        copies = nodes["appeal"].astype(int)
        appeals = self.chances.astype(np.float32, order="C")
        if len(appeals):
            appeals /= max(appeals.mean(), 1e-12)
        # A list doubles its capacity when it moves, so it uses under four places a neighbour.
        n_places = 5 * A.nnz + 8 * n_edges + 4 * N
        neighbours = np.empty(n_places, np.int32)
        neighbours[: A.nnz] = A.indices
        counts = np.zeros((), [(name, int) for name in COUNTS])
        counts["neighbours"] = A.nnz
        return Growth(
            counts[()],
            nodes,
            neighbours,
            edges=np.empty((n_edges, 2), int),
            appeals=appeals,
            total_appeal=copies.cumsum(dtype=float),
            urn=np.arange(N, dtype=np.int32).repeat(copies),
            chosen=np.empty(N, int),
            near=np.empty(N, int),
            weight=np.empty(N, np.float32),
            queue=np.empty(N, int),
            offers=np.empty(MAX_OFFERS, int),
            n_observed=seen.n_observed,
            two_mode=seen.two_mode,
            is_blind=seen.mechanism.is_blind,
            breadth=breadth,
        )

    def _nodes(self) -> np.ndarray:
        seen = self.seen
        A = seen.adjacency
        No = seen.n_observed
        nodes = np.zeros(seen.size, list(NODE.items()))
        nodes[["stubs", "chosen_by", "joined_by", "reached_by"]] = -1
        nodes["parent"] = np.arange(seen.size)
        nodes["size"] = 1
        nodes["side"] = seen.side_of[self.order]
        nodes["appeal"] = 3
        nodes["room"] = seen.cap or seen.size

        old = nodes[:No]
        degree = seen.observed_degrees
        _, component, _ = search(A.indptr, A.indices)
        size = np.bincount(component)[component]
        old["start"] = A.indptr[:-1]
        old["degree"] = old["capacity"] = degree
        old["triangles"] = triangles(A)
        old["neighbour_degrees"] = A @ degree
        old["parent"] = component
        old["size"] = size
        # Any appeal would do, as the scores are corrected for it. This one makes sure that hubs and
        # small components are often offered.
        mean_size = No / np.sum(1 / size)
        as_hub = degree // max(degree.mean(), 1)
        as_small = min(mean_size, 16) // size
        stubs = np.nan_to_num(seen.stubs, nan=-1)
        old["stubs"] = stubs
        appeal = 1 + as_hub + as_small
        old["appeal"] = np.where(stubs < 0, appeal, 3 * stubs)
        n_sent = np.bincount(seen.ends[:, 0], minlength=No)
        old["room"] -= np.where(stubs < 0, 0, n_sent)
        if seen.groups is not None:
            nodes["group"] = seen.group_of
            _reserve_groups(old, nodes[No:], seen.two_mode)
        return nodes


def _reserve_groups(
    old: np.ndarray,
    new: np.ndarray,
    two_mode: bool,
) -> None:
    """Give each group as many new nodes as its stubs need. The rest choose a group as they grow."""
    old = old[old["stubs"] > 0]
    old = old[old["group"] >= 0]
    for side in np.unique(new["side"]):
        lacking = old[old["side"] == side ^ two_mode]
        # Under a cap, a node with too little room of its own needs new nodes to name it.
        unnamed = lacking["stubs"] - lacking["room"]
        by_group = np.bincount(lacking["group"], unnamed.clip(0))
        needed = np.ceil(by_group / new["room"][0]).astype(int)
        np.maximum.at(needed, lacking["group"], lacking["stubs"])
        groups = np.arange(len(needed)).repeat(needed)
        free = np.flatnonzero(new["side"] == side)[: len(groups)]
        new["group"][free] = groups[: len(free)]
