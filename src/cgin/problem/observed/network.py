"""The nodes and ties that were observed, as arrays."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from cgin.networks.convert import from_pairs
from cgin.networks.simplify import Network
from cgin.problem.observed.pairs import as_matrix


def objects(items: Iterable[Any] = ()) -> np.ndarray:
    """Return a flat array of Python objects, even if they are tuples."""
    return np.fromiter(items, dtype=object)


@dataclass(frozen=True, eq=False)
class Relation:
    """Another network of the same nodes, such as an earlier wave: see `related.lay_over`.

    Its arrays have a place for each node that has a name, and a last one for any that has none.
    """

    positions: dict[Hashable, int]
    directed: bool
    ties: csr_array  # their weights, as ranks between 0 and 1
    blank: csr_array  # the pairs that it leaves unknown
    # states[s, v] is the state of v in the other network, supposing that its state in this one is
    # s. A state is ANSWERED, SILENT or MISSING, and a rehearsal may change a node's state here.
    states: np.ndarray


@dataclass(frozen=True, repr=False, eq=False)
class ObservedNetwork:
    """An `Observation` less its gaps. That class explains the fields."""

    nodes: np.ndarray
    ends: np.ndarray
    node_data: np.ndarray  # a dict for each node that has a name
    edge_data: np.ndarray  # a dict for each row of `ends`
    graph_data: dict[str, Any] = field(default_factory=dict)
    input_order: np.ndarray = field(default_factory=objects)  # the names, as they were listed
    directed: bool = False
    weight: str | None = None
    signs: tuple[str, ...] = ()
    node_sides: np.ndarray | None = None  # of the nodes that have names, if there are two modes
    attributes: pd.DataFrame = field(default_factory=pd.DataFrame)
    analysed: tuple[str, ...] = ()
    related: dict[str, Relation] = field(default_factory=dict)

    @property
    def n_observed(self) -> int:
        """The number of observed nodes."""
        return len(self.nodes)

    @property
    def tie_values(self) -> tuple[str, ...]:
        """The edge attributes that an inferred tie gets too."""
        if self.weight:
            return self.weight, *self.signs
        return self.signs

    @property
    def two_mode(self) -> bool:
        """Whether ties only ever join two kinds of node."""
        return self.node_sides is not None

    @cached_property
    def adjacency(self) -> csr_array:
        """The symmetric 0/1 matrix of the observed nodes, without directions or weights."""
        return from_pairs(self.ends, self.n_observed)

    @property
    def observed_degrees(self) -> np.ndarray:
        """Each observed node's number of neighbours in `adjacency`."""
        return np.diff(self.adjacency.indptr)

    @cached_property
    def arcs(self) -> csr_array:
        """The 0/1 matrix with a 1 in row i and column j if there is a tie from i to j."""
        if not self.directed:
            return self.adjacency
        return as_matrix(self.ends, self.n_observed)

    @property
    def ties_per_pair(self) -> float:
        """How many ties a joined pair has on average. Only with directions can it pass 1."""
        return 2 * len(self.ends) / max(self.adjacency.nnz, 1)

    @cached_property
    def graph(self) -> nx.Graph:
        """The observed nodes and ties as a NetworkX graph, with their attributes."""
        return self.to_graph()

    def to_graph(self) -> nx.Graph:
        """Return a new copy of `graph`."""
        return self.to_network().graph()

    def to_network(self) -> Network:
        """Return the observed nodes and ties as arrays."""
        nodes = dict(zip(self.nodes, self.node_data, strict=False))
        return Network(nodes, self.ends, self.edge_data.tolist(), self.directed, self.graph_data)
