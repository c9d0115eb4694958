"""Everything that is known about a network, as arrays."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from cgin.checks import MAX_UNKNOWN_PAIRS, TooLargeError
from cgin.networks.convert import build_graph
from cgin.networks.kernels import symmetric
from cgin.problem.mechanisms import MECHANISMS, Mechanism


def objects(items: Iterable[Any] = ()) -> np.ndarray:
    """Return a flat array of Python objects, even if they are tuples."""
    return np.fromiter(items, dtype=object)


@dataclass(frozen=True, repr=False, eq=False)
class Observation:
    """Everything that is known about a network, and all that a method is given.

    Make one with `observe`. Nodes have positions: the observed ones first, then the missing.

    Attributes
    ----------
    nodes : numpy.ndarray
        The names of the observed nodes. Non-respondents are among them.
    ends : numpy.ndarray
        A row for each observed tie, with the positions of its two ends in the order listed.
    n_missing : int
        How many nodes are missing, given or estimated.
    count_range : tuple of int, or None
        The least and the most that `n_missing` may be, if it is not known exactly.
    directed : bool
        Whether a tie points from its first end to its second.
    weight : str or None
        The edge attribute that holds the weights.
    mechanism : Mechanism
        How nodes are thought to have gone missing. Its `name` is the word that was given.
    sides : numpy.ndarray or None
        If ties only ever join two kinds of node, 0 or 1 for every position.
    two_mode : bool
        Whether those kinds were declared, rather than deduced from the lack of odd cycles.
    degrees : numpy.ndarray or None
        The observed nodes' true numbers of neighbours, with NaN where that is not known.
    missing : numpy.ndarray
        The names of the missing nodes. It is empty if they are nameless.
    nonrespondents : numpy.ndarray
        For each observed node, whether its own account of its ties is lacking.
    unknown : numpy.ndarray
        A row for each further pair of observed nodes whose tie is not known.
    cap : int or None
        The most ties that a respondent could name.
    attributes : pandas.DataFrame
        The attributes to predict from, a row for each observed and each named missing node.
    notes : tuple of str
        What was assumed or left out in making the observation.
    """

    nodes: np.ndarray
    ends: np.ndarray
    node_data: np.ndarray  # a dict for each observed node, then for each named missing one
    edge_data: np.ndarray  # a dict for each row of `ends`
    nonrespondents: np.ndarray
    graph_data: dict[str, Any] = field(default_factory=dict)
    n_missing: int = 0
    count_range: tuple[int, int] | None = None
    directed: bool = False
    weight: str | None = None
    mechanism: Mechanism = MECHANISMS["uniform"]
    sides: np.ndarray | None = None
    two_mode: bool = False
    degrees: np.ndarray | None = None
    missing: np.ndarray = field(default_factory=objects)
    unknown: np.ndarray = field(default_factory=lambda: np.empty((0, 2), dtype=np.int32))
    cap: int | None = None
    attributes: pd.DataFrame = field(default_factory=pd.DataFrame)
    notes: tuple[str, ...] = ()

    @property
    def n_observed(self) -> int:
        """The number of observed nodes."""
        return len(self.nodes)

    @property
    def size(self) -> int:
        """The number of nodes in the whole network."""
        return self.n_observed + self.n_missing

    @property
    def lacks_ties(self) -> bool:
        """Whether some ties between observed nodes are unknown."""
        return bool(self.nonrespondents.any() or len(self.unknown))

    @property
    def is_named(self) -> bool:
        """Whether all that is unknown are ties between nodes that have names."""
        return bool(len(self.missing)) or self.lacks_ties

    @cached_property
    def adjacency(self) -> csr_array:
        """The symmetric 0/1 matrix of the observed nodes, without directions or weights."""
        starts, columns = symmetric(self.ends, self.n_observed)
        return csr_array((np.ones(len(columns)), columns, starts), (self.n_observed,) * 2)

    @cached_property
    def arcs(self) -> csr_array:
        """The 0/1 matrix with a 1 in row i and column j if there is a tie from i to j."""
        if not self.directed:
            return self.adjacency
        return csr_array((np.ones(len(self.ends)), tuple(self.ends.T)), (self.n_observed,) * 2)

    @cached_property
    def graph(self) -> nx.Graph:
        """The observed nodes and ties as a NetworkX graph, with their attributes."""
        return self.to_graph()

    def to_graph(self) -> nx.Graph:
        """Return a new copy of `graph`."""
        sources, targets = self.nodes[self.ends.T]
        edges = zip(sources, targets, self.edge_data, strict=True)
        graph = build_graph(zip(self.nodes, self.node_data, strict=False), edges, self.directed)
        graph.graph.update(self.graph_data)
        return graph

    @cached_property
    def open_nodes(self) -> np.ndarray:
        """The positions of the nodes whose ties are to be inferred: a column each in a result."""
        silent = np.union1d(np.flatnonzero(self.nonrespondents), self.unknown[:, 0])
        return np.concatenate([silent, np.arange(self.n_observed, self.size)])

    def unknown_pairs(self) -> np.ndarray:
        """Return the positions of all pairs that may have a tie that was not observed.

        A directed network has a row for each direction that is unknown.
        """
        n, No = self.size, self.n_observed
        if n * len(self.open_nodes) > MAX_UNKNOWN_PAIRS:
            raise TooLargeError(
                f"{len(self.open_nodes):,} of {n:,} nodes have unknown ties, which is past the "
                f"limit of {MAX_UNKNOWN_PAIRS:,} pairs. Take one part of the network at a time."
            )
        everyone, silent = np.arange(n), np.flatnonzero(self.nonrespondents)
        missing = everyone[No:]
        blocks = [(silent, everyone if self.directed else silent), (missing, everyone)]
        blocks += [(everyone, missing)] * self.directed
        u, v = np.hstack([np.reshape(np.meshgrid(*block), (2, -1)) for block in blocks])
        possible = u != v if self.sides is None else self.sides[u] != self.sides[v]
        pairs = np.vstack([np.column_stack([u, v])[possible], self.unknown])
        first = np.unique(self.cells(pairs), return_index=True)[1]
        return pairs[first[~np.isin(self.cells(pairs[first]), self.cells(self.ends))]]

    def cells(self, pairs: np.ndarray) -> np.ndarray:
        """Return a number for each pair, which two pairs share only if they are the same tie."""
        u, v = (pairs if self.directed else np.sort(pairs, axis=1)).astype(np.int64).T
        return u * self.size + v

    def among(self, kept: np.ndarray, lost: np.ndarray, named: bool = False) -> "Observation":
        """Return the network of the nodes `kept`, with those `lost` as its only missing nodes.

        Only the lost nodes' sides stay known and, if `named`, their names and attributes.
        """
        position = np.full(self.n_observed, -1, dtype=np.int32)
        position[kept] = np.arange(len(kept))
        ends, unknown = position[self.ends], position[self.unknown]
        stays = (ends[:, 0] >= 0) & (ends[:, 1] >= 0)
        everyone = np.concatenate([kept, lost])
        known, attributes = everyone if named else kept, self.attributes
        return replace(
            self,
            nodes=self.nodes[kept],
            ends=ends.compress(stays, axis=0),
            node_data=self.node_data[known],
            edge_data=self.edge_data[stays],
            nonrespondents=self.nonrespondents[kept],
            n_missing=len(lost),
            count_range=None,
            sides=None if self.sides is None else self.sides[everyone],
            degrees=None,
            missing=self.nodes[known[len(kept) :]],
            unknown=unknown[(unknown >= 0).all(axis=1)],
            attributes=attributes.iloc[known].reset_index(drop=True)
            if attributes.shape[1]
            else attributes,
        )

    def forgetting(self, silent: np.ndarray, pairs: np.ndarray) -> "Observation":
        """Return this network with the nodes `silent` as non-respondents, and `pairs` unknown."""
        nonrespondents = self.nonrespondents.copy()
        nonrespondents[silent] = True
        source, target = nonrespondents[self.ends.T]
        gone = source if self.directed else source & target
        gone &= ~self.nonrespondents[self.ends].all(axis=1) | self.directed
        gone |= np.isin(self.cells(self.ends), self.cells(pairs))
        return replace(
            self,
            ends=self.ends[~gone],
            edge_data=self.edge_data[~gone],
            nonrespondents=nonrespondents,
            unknown=np.vstack([self.unknown, pairs]).astype(np.int32),
        )

    def with_count(self, n_missing: int) -> "Observation":
        """Return this observation with another number of nameless missing nodes."""
        sides = self.sides
        if sides is not None:
            absent = sides[self.n_observed :] if self.n_missing else sides
            picks = ((np.arange(n_missing) + 0.5) * len(absent) / max(n_missing, 1)).astype(int)
            sides = np.concatenate([sides[: self.n_observed], np.sort(absent)[picks]])
        return replace(self, n_missing=n_missing, count_range=None, sides=sides)

    def __repr__(self) -> str:
        kinds = {"directed": self.directed, "weighted": self.weight, "two-mode": self.two_mode}
        parts = [f"{self.n_observed} observed nodes", f"{self.n_missing} missing"]
        parts += [f"{self.nonrespondents.sum()} non-respondents"] * bool(self.nonrespondents.any())
        parts += [kind for kind, holds in kinds.items() if holds]
        return f"Observation({', '.join(parts)}, mechanism {self.mechanism.name})"
