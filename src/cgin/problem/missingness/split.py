"""Make a completion problem with a known answer, by hiding nodes of a whole network."""

from collections.abc import Hashable, Iterable
from dataclasses import replace
from functools import cached_property
from math import ceil
from typing import Any

import networkx as nx
import numpy as np
from scipy.sparse import csr_array

from cgin.checks import share_of_nodes, whole_number
from cgin.problem.missingness.mechanisms import Latest, Mechanism, as_mechanism
from cgin.problem.observed.from_graph import ALL_TIES_KNOWN, whole_network
from cgin.problem.observed.gaps import NO_PAIRS, NOBODY, NamelessNodes, UnknownPairs
from cgin.problem.observed.observation import Observation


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
    order : numpy.ndarray
        For each position in `seen`, observed or missing, the same node's position in `whole`.
    """

    whole: Observation
    seen: Observation
    order: np.ndarray
    lost: np.ndarray = NOBODY

    def __init__(
        self,
        graph: Any,
        hidden: Iterable[Hashable],
        mechanism: str | float | Mechanism = "uniform",
    ) -> None:
        self.whole = whole_network(graph).with_mechanism(as_mechanism(mechanism))
        try:
            self.lost = self.whole.positions_of(dict.fromkeys(hidden))
        except KeyError as error:
            raise ValueError(f"Cannot hide {error}, as the network has no such node.") from None
        split = Split.of(self.whole).hide(self.lost)
        self.seen = split.seen
        self.order = split.order

    @classmethod
    def of(cls, whole: Observation) -> "Split":
        """Return the split that hides nothing yet. Its steps take positions in `whole`."""
        split = cls.__new__(cls)
        split.whole = split.seen = whole
        split.order = np.arange(whole.size)
        return split

    def hide(self, nodes: np.ndarray) -> "Split":
        """Take `nodes` away, and leave only their number and their sides."""
        seen = self.seen
        observed, gone = self._parted(nodes)
        absent = np.arange(seen.n_observed, seen.n_named)
        nameless = NamelessNodes(len(gone))
        if seen.sides is not None:
            nameless = replace(nameless, sides=seen.sides[gone], sides_known=True)
        left = replace(seen.among(observed, absent), nameless=nameless)
        return self._then(left, nodes, np.r_[observed, absent, gone])

    def hide_named(self, nodes: np.ndarray) -> "Split":
        """Take away all ties of `nodes`, and leave their names and attributes."""
        observed, gone = self._parted(nodes)
        left = self.seen.among(observed, gone)
        return self._then(left, nodes, np.r_[observed, gone])

    def silence(self, nodes: np.ndarray, blank: np.ndarray = NO_PAIRS) -> "Split":
        """Take away the answers of `nodes`, and those on the `blank` pairs of `seen`."""
        seen = self.seen
        silent = np.union1d(seen.named.silent, self.kept.searchsorted(nodes))
        gone, to_silent = np.isin(seen.ends, silent).T
        if not seen.directed:
            # Either end reports a tie, and one between two real non-respondents stays known.
            gone &= to_silent & ~seen.nonrespondents[seen.ends].all(axis=1)
        gone |= np.isin(seen.pair_ids(seen.ends), seen.pair_ids(blank))
        blank = np.vstack([seen.blank_pairs, blank], dtype=np.int32)
        seen = replace(
            seen,
            ends=seen.ends[~gone],
            edge_data=seen.edge_data[~gone],
            named=replace(seen.named, silent=silent, blank=blank),
        )
        return self._then(seen, nodes)

    def reopen(
        self,
        gap: UnknownPairs,
        nodes: np.ndarray,
        rng: np.random.Generator,
    ) -> "Split":
        """Lose `nodes` as those of `gap` were lost, and leave as many pairs blank as it does."""
        n_absent = ceil(len(nodes) * len(gap.absent) / max(gap.count, 1))
        if len(gap.silent):  # then one at least is silent here too
            n_absent = min(n_absent, len(nodes[1:]))
        split = self.hide_named(nodes[:n_absent])
        n = split.seen.n_observed
        first = rng.integers(n, size=len(gap.blank))
        step = rng.integers(1, max(n, 2), len(first))  # to any other node
        blank = np.column_stack([first, (first + step) % n])
        return split.silence(nodes[n_absent:], blank)

    def _parted(self, nodes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return the positions in `seen` of the other observed nodes, and of `nodes`."""
        gone = self.kept.searchsorted(nodes)
        return np.delete(np.arange(self.seen.n_observed), gone), gone

    def _then(
        self,
        seen: Observation,
        lost: np.ndarray,
        order: np.ndarray | slice = slice(None),
    ) -> "Split":
        """Return the next split, whose `seen` may have this one's positions in a new `order`."""
        split = Split.of(self.whole)
        split.seen = seen
        split.order = self.order[order]
        split.lost = np.append(self.lost, lost)
        return split

    @property
    def kept(self) -> np.ndarray:
        return self.order[: self.seen.n_observed]

    @property
    def graph(self) -> nx.Graph:
        """The whole network, as a NetworkX graph."""
        return self.whole.graph

    @cached_property
    def observed(self) -> nx.Graph:
        """The network without its hidden nodes, as a copy with no trace of them."""
        graph = self.seen.to_graph()
        graph.graph[ALL_TIES_KNOWN] = True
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

    def adjacency(self) -> csr_array:
        """Return the true adjacency matrix, observed nodes first and hidden nodes last."""
        return self.whole.adjacency[self.order][:, self.order]

    def __repr__(self) -> str:
        return f"Split({len(self.kept)} observed, {self.n_missing} hidden, {self.mechanism})"


def hide_nodes(
    graph: Any,
    fraction: float = 0.2,
    seed: int = 0,
    mechanism: str | float | Mechanism = "uniform",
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
    mechanism : {"uniform", "hubs", "fringe", "snowball", "latest", "unknown"} or float
        Every node is as likely to go; or nodes are drawn in proportion to degree + 1; or to
        1 / (degree + 1); or those go that a breadth-first crawl from a random node reaches last;
        or those that are listed last. A number β draws them in proportion to (degree + 1)^β, and
        "unknown" draws β from its prior.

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
    whole = whole_network(graph).with_mechanism(as_mechanism(mechanism))
    count = np.clip(round(fraction * whole.size), 1, whole.size - 1)
    if isinstance(whole.mechanism, Latest):  # whose `order` is blurred, for rehearsals
        hidden = np.arange(whole.size)[-count:]
    else:
        hidden = whole.mechanism.order(whole, rng)[:count]
    return Split.of(whole).hide(hidden)
