"""Make a completion problem with a known answer, by hiding nodes.

`hide_nodes` does so to a whole network. `rehearse` loses more of an incomplete one, in the way that
its missing part was lost.
"""

from collections.abc import Hashable, Iterable, Iterator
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
    lost: np.ndarray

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
        split.lost = NOBODY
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


def rehearse(
    seen: Observation,
    rng: np.random.Generator,
    share: float | None = None,
    respondents_only: bool = False,
) -> Iterator[Split]:
    """Yield splits without end, each of which stands to `seen` as `seen` stands to the truth.

    The loss is of the user's own kind: nameless nodes vanish, named ones keep their attributes,
    non-respondents keep what others said of them, and true degrees are known where they were.
    If β is in doubt, each split draws its own, and its observation knows that β.

    Parameters
    ----------
    seen : Observation
        Its observed part is the whole network of every split.
    rng : numpy.random.Generator
        Decides who goes.
    share : float, optional
        The share of nodes to lose. By default, that which was really lost.
    respondents_only : bool
        Whether to leave the real non-respondents out, so that the whole network is fully known.

    Examples
    --------
    >>> import cgin
    >>> seen = cgin.observe(cgin.load_network("grid", side=4), n_missing=16, mechanism="uniform")
    >>> next(rehearse(seen, np.random.default_rng(0)))
    Split(8 observed, 8 hidden, uniform)
    """
    kept = seen.respondents if respondents_only else np.arange(seen.n_observed)
    whole = seen.among(kept)
    if respondents_only:
        whole = replace(whole, named=replace(whole.named, blank=NO_PAIRS))
    share_kept = len(kept) / seen.n_observed
    n_blank = ceil(len(seen.blank_pairs) * share_kept**2)
    named = replace(seen.named, blank=seen.blank_pairs[:n_blank])

    for mechanism, lost in _losses(seen, whole, share, rng):
        split = Split.of(whole)
        nameless = lost
        if named:
            nameless, with_names = _dealt(lost, seen, whole, rng)
            split = split.reopen(named, with_names, rng)
        if not seen.is_named:
            split = split.hide(nameless)
            if seen.degrees is not None:
                true = np.where(np.isnan(seen.degrees[kept]), np.nan, whole.observed_degrees)
                with_names = split.order[: split.seen.n_named]
                split.seen = replace(split.seen, degrees=true[with_names])
        split.seen = split.seen.with_mechanism(mechanism)
        yield split


def _dealt(
    lost: np.ndarray,
    seen: Observation,
    whole: Observation,
    rng: np.random.Generator,
) -> tuple[np.ndarray, np.ndarray]:
    """Return those of the lost nodes that lose their names too, as they go first, and the rest."""
    count = seen.nameless.count
    if not count:
        return NOBODY, lost
    share = count / (count + seen.named.count)
    n_nameless = max(round(len(lost) * share), 1)
    rest = lost[n_nameless:]
    if whole.mechanism.has_traits:  # the traits of those with names say nothing of the nameless
        order = whole.mechanism.without_traits().order(whole, rng)
        lost = order[~np.isin(order, [*rest, *whole.named.silent])]
    return lost[:n_nameless], rest


def _losses(
    seen: Observation,
    whole: Observation,
    share: float | None,
    rng: np.random.Generator,
) -> Iterator[tuple[Mechanism, np.ndarray]]:
    """Yield without end the mechanism with a β drawn, and the nodes of `whole` that it takes."""
    quotas = []  # for each side, who can go and how many are to
    for side in range(1 + seen.two_mode):
        can_go = ~whole.nonrespondents & (whole.side_of == side)
        n = can_go.sum()
        to_lose = seen.is_lost[seen.side_of == side].mean()
        if share is not None:
            to_lose = to_lose * share / seen.lost_share if seen.lost_share else share
        if to_lose and n > 1:
            count = np.clip(round(to_lose * n), 1, n - 1)
            quotas.append((can_go, count))

    # Blind hiding deals the nodes into folds. Each then goes equally often, so noise cancels.
    folds = 1
    if whole.mechanism.is_blind and quotas:
        folds = round(min(can_go.sum() / count for can_go, count in quotas))
    for mechanism in whole.mechanism.draws(rng):
        order = mechanism.order(whole, rng)
        dealt = np.empty((folds, 0), int)  # a row for each fold
        for can_go, count in quotas:
            hands = np.resize(order[can_go[order]], (folds, count))
            dealt = np.hstack([dealt, hands])
        for lost in dealt:
            yield mechanism, lost
