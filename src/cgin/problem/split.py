"""Make a completion problem with a known answer, by hiding nodes of a whole network."""

from collections.abc import Hashable, Iterable
from dataclasses import replace
from functools import cached_property
from typing import Any

import networkx as nx
import numpy as np
from scipy.sparse import csr_array

from cgin.checks import share_of_nodes, whole_number
from cgin.problem.intake import whole_network
from cgin.problem.mechanisms import Mechanism, as_mechanism
from cgin.problem.observation import Observation


class Split:
    """A network and the nodes hidden from it. Scorers see this; methods never do.

    Parameters
    ----------
    graph : networkx.Graph
        The whole network.
    hidden : list
        The nodes to hide.
    mechanism : str
        How they were chosen.

    Attributes
    ----------
    whole : Observation
        The whole network.
    seen : Observation
        What is left of it, for a method to complete.
    kept, lost : numpy.ndarray
        The positions in `whole` of the observed nodes of `seen`, and of the hidden nodes.
    """

    def __init__(
        self, graph: Any, hidden: Iterable[Hashable], mechanism: str | Mechanism = "uniform"
    ) -> None:
        whole = replace(whole_network(graph), mechanism=as_mechanism(mechanism))
        position = {node: i for i, node in enumerate(whole.nodes)}
        try:
            self._hide(whole, np.array([position[node] for node in hidden], dtype=int), False)
        except KeyError as error:
            raise ValueError(f"Cannot hide {error}, as the network has no such node.") from None

    @classmethod
    def of(cls, whole: Observation, lost: np.ndarray, named: bool = False) -> "Split":
        """Hide the nodes at the positions `lost`. If `named`, it stays known who they are."""
        split = cls.__new__(cls)
        split._hide(whole, lost, named)
        return split

    def _hide(self, whole: Observation, lost: np.ndarray, named: bool) -> None:
        self.whole, self.lost = whole, lost
        self.kept = np.delete(np.arange(whole.n_observed), lost)
        self.seen = whole.among(self.kept, lost, named)

    @property
    def graph(self) -> nx.Graph:
        """The whole network, as a NetworkX graph."""
        return self.whole.graph

    @cached_property
    def observed(self) -> nx.Graph:
        """The network without its hidden nodes, as a copy with no trace of them."""
        graph = self.seen.to_graph()
        graph.n_missing = self.n_missing  # so that `observe` does not doubt this count
        return graph

    @property
    def hidden(self) -> list[Hashable]:
        """The hidden nodes."""
        return self.whole.nodes[self.lost].tolist()

    @property
    def n_missing(self) -> int:
        """The number of hidden nodes."""
        return len(self.lost)

    @property
    def mechanism(self) -> str:
        """The name of the mechanism that chose them."""
        return self.whole.mechanism.name

    @property
    def order(self) -> np.ndarray:
        """For each position in `seen`, observed or missing, the same node's position in `whole`."""
        return np.concatenate([self.kept, self.lost[: self.seen.n_missing]])

    def adjacency(self) -> csr_array:
        """Return the true adjacency matrix, observed nodes first and hidden nodes last."""
        return self.whole.adjacency[self.order][:, self.order]

    def __repr__(self) -> str:
        return f"Split({len(self.kept)} observed, {self.n_missing} hidden, {self.mechanism})"


def hide_nodes(
    graph: Any, fraction: float = 0.2, seed: int = 0, mechanism: str | Mechanism = "uniform"
) -> Split:
    """Hide a share of a network's nodes, with all their edges.

    Parameters
    ----------
    graph : networkx.Graph
        The whole network, in any form that `complete` takes. It is not changed.
    fraction : float
        The share to hide, between 0 and 1. At least one node is hidden, and one kept.
    seed : int
        Decides which nodes go.
    mechanism : {"uniform", "hubs", "fringe", "snowball", "latest"}
        Every node is as likely to go; or nodes are drawn in proportion to degree + 1; or to
        1 / (degree + 1); or those go that a breadth-first crawl from a random node reaches last;
        or those that are listed last.

    Returns
    -------
    Split
        The whole network, and what is left of it.

    Examples
    --------
    >>> import cgin
    >>> split = cgin.hide_nodes(cgin.load_network("karate"), fraction=0.2, seed=0)
    >>> len(split.observed), split.n_missing
    (27, 7)
    """
    fraction = share_of_nodes(fraction)
    # A stream of its own, so that a method given the same seed cannot echo these draws.
    rng = np.random.default_rng([whole_number("seed", seed, 0), 1])
    whole = replace(whole_network(graph), mechanism=as_mechanism(mechanism))
    count = min(max(round(fraction * whole.size), 1), whole.size - 1)
    return Split.of(whole, whole.mechanism.choose(whole.adjacency, count, rng))
