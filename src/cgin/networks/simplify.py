"""The one rule by which listed edges, from a file or from memory, become a simple graph."""

import gc
import itertools
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import chain, compress
from numbers import Real
from typing import Any

import networkx as nx
import numpy as np

from cgin.checks import MAX_NODES, TooLargeError
from cgin.networks.words import WEIGHTS, count, words

Record = dict[Any, Any]
NO_DATA: Record = {}  # shared by all nodes and edges that have no attributes, to save memory
# Kept on the graph object, not in `graph.graph`, which NetworkX's writers would try to save.
TYPED_EDGES = "_cgin_typed_edges"


def check_size(n_nodes: int) -> None:
    """Refuse a network that no method could complete."""
    if n_nodes > MAX_NODES:
        raise TooLargeError(
            f"{n_nodes:,} nodes are past the limit of {MAX_NODES:,}. Check the size that is "
            "declared, or take one part of the network at a time."
        )


@contextmanager
def collector_paused() -> Iterator[None]:
    """Pause the garbage collector, which would keep scanning millions of small containers."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


@dataclass
class Network:
    """A simple graph as arrays. A large one is many times quicker to make than NetworkX's.

    Examples
    --------
    >>> graph = Network({"a": {}, "d": {}}, np.array([[1, 0]]), [{"weight": 3}], False, {}).graph()
    >>> list(graph.edges), listed_edges(graph)
    ([('a', 'd')], [('d', 'a', {'weight': 3})])
    """

    nodes: dict[Any, Record]
    ends: np.ndarray  # a row for each edge, with the positions of its ends among the nodes
    data: list[Record]  # for each edge
    directed: bool
    about: Record  # the attributes of the graph itself

    @classmethod
    def of(cls, graph: nx.Graph) -> "Network":
        """Return a graph's nodes and edges as they are. Their attributes are not copied."""
        place = {node: i for i, node in enumerate(graph)}
        edges = listed_edges(graph)
        ends = np.array([[place[edge[end]] for edge in edges] for end in (0, 1)], np.int32).T
        data = [edge[2] for edge in edges]
        return cls(dict(graph.nodes), ends, data, graph.is_directed(), graph.graph)

    def at_ends(self, values: Iterable) -> np.ndarray:
        """Given a value for each node, return a row with each source's, and one of targets'."""
        return np.fromiter(values, object)[self.ends.T]

    @collector_paused()
    def graph(self, **defaults: Any) -> nx.Graph:
        """Return a copy in NetworkX, with `defaults` on every node and edge that lacks them."""
        graph = nx.DiGraph() if self.directed else nx.Graph()
        ends = self.at_ends(self.nodes)
        graph.add_nodes_from(self.nodes.items(), **defaults)
        graph.add_edges_from(zip(*ends, self.data, strict=True), **defaults)
        graph.graph.update(self.about)
        setattr(graph, TYPED_EDGES, ends)
        return graph


@collector_paused()
def listed_edges(graph: nx.Graph) -> list[tuple]:
    """Return each edge with its attributes: as it was typed if that is known, else as stored."""
    neighbours = dict(graph.adjacency())
    typed = zip(*getattr(graph, TYPED_EDGES, ()), strict=True)
    edges = [(u, v, neighbours[u][v]) for u, v in typed if v in neighbours.get(u, ())]
    if len(edges) < graph.number_of_edges():
        known = {id(data) for _, _, data in edges}
        edges += (edge for edge in graph.edges(data=True) if id(edge[2]) not in known)
    return edges


def columns_of(records: Collection[Record]) -> dict[Any, list]:
    """Return each attribute's values, with None for a record that lacks it."""
    keys = dict.fromkeys(chain.from_iterable(records))
    return {key: [data.get(key) for data in records] for key in keys}


def kinds(values: Iterable) -> set[type]:
    """Return the types of the values that are not None."""
    return set(map(type, values)) - {type(None)}


def weight_heading(headings: Iterable) -> Any:
    """Return the heading of an edge's weight, or None. "weight" goes before "count" or the like."""
    rests = {h: set(words(str(h))) - {"edge", "link", "tie"} for h in headings}
    found = [h for h, rest in rests.items() if len(rest) == 1 and rest <= WEIGHTS]
    return min(found, key=lambda h: (h != "weight", rests[h] != {"weight"}), default=None)


def weight_of(records: Sequence[Record]) -> Any:
    """Return the key of some edges' weight: numbers called "weight", "count" or the like.

    Examples
    --------
    >>> weight_of([{"year": 2020, "Value": 2}])
    'Value'
    """
    key = weight_heading(dict.fromkeys(chain.from_iterable(records)))
    if key is None:
        return None
    types = kinds(data.get(key) for data in records)
    return key if types and all(issubclass(t, Real) and t is not bool for t in types) else None


@dataclass
class Listing:
    """Nodes and edges as they are listed, with any repeats and self-loops."""

    kind: str = ""
    nodes: dict[Any, Record] = field(default_factory=dict)  # those of the edges may be left out
    sources: list = field(default_factory=list)
    targets: list = field(default_factory=list)
    data: list[Record] = field(default_factory=list)  # empty if no edge has attributes
    directed: bool | None = None  # None leaves it to the edges
    may_be_log: bool = False  # if pairs come often, their number of rows is their weight
    unknown: list[tuple] = field(default_factory=list)  # pairs that may be edges
    impossible: list[tuple] = field(default_factory=list)  # pairs that cannot be
    about: Record = field(default_factory=dict)  # the attributes of the graph itself
    notes: list[str] = field(default_factory=list)  # how it was read
    losses: list[str] = field(default_factory=list)  # what was merged, left out or is in doubt

    def add_nodes(self, names: Iterable) -> None:
        """Append the nodes that are not there yet."""
        self.nodes |= {name: {} for name in names if name not in self.nodes}

    def add_edge(self, source: Any, target: Any, data: Record) -> None:
        """Append an edge."""
        self.sources.append(source)
        self.targets.append(target)
        self.data.append(data)

    def declare(self, arcs: Sequence[bool]) -> None:
        """Take the file's word for which edges are directed. Among arcs, others go both ways."""
        if arcs:
            self.directed = any(arcs)
        for i, arc in enumerate(arcs):
            if self.directed and not arc:
                self.sources.append(self.targets[i])
                self.targets.append(self.sources[i])
                self.data += self.data[i : i + 1]

    def keep(self, kept: Sequence[bool]) -> None:
        """Leave out the edges that are not marked, but not their nodes."""
        if not all(kept):
            self.add_nodes(self.numbered()[0])
            self.nodes.pop(None, None)
            for column in self.sources, self.targets, self.data:
                column[:] = compress(column, kept)

    def numbered(self) -> tuple[list, np.ndarray, np.ndarray]:
        """Return all names in the order met, and the positions among them of the edges' ends."""
        place: dict[Any, int] = defaultdict(itertools.count().__next__)
        ends = chain.from_iterable(zip(self.sources, self.targets, strict=True))
        codes = np.fromiter(map(place.__getitem__, chain(self.nodes, ends)), int)
        u, v = codes[len(self.nodes) :].reshape(-1, 2).T
        return list(place), u, v

    @collector_paused()
    def simplified(self) -> Network:
        """Return the simple graph, and add to `losses` what that merges or leaves out.

        The weights of a repeated edge add up; for any other attribute the first value stands.
        Without directions, so do those of its two ways, unless the two always agree.
        """
        names, u, v = self.numbered()
        n = len(names)
        check_size(n)
        data = list(self.data) or [NO_DATA] * len(u)
        weight = weight_of(self.data)
        rows = np.flatnonzero(u != v)
        if len(rows) < len(u):
            self.losses.append(f"left out {count(len(u) - len(rows), 'self-loop')}")

        arc = u * n + v
        repeats = _repeats(rows, arc)
        rows = self._merge(rows, repeats, data, weight, "repeated edge")
        times = np.bincount(repeats[0], minlength=len(u))[rows] + 1
        # In a log, pairs come too often for slips, and too unevenly for a file joined to itself.
        if (
            self.may_be_log
            and len(rows)
            and times.max() > max(2, times.min())
            and times.mean() > 1.2
        ):
            weight = "weight"
            for row, number in zip(rows, times.tolist(), strict=True):
                data[row] = data[row] | {weight: number}
            self.losses.append("took it for a log, so an edge's weight is its number of rows")

        returns = _repeats(rows, np.minimum(arc, v * n + u))
        agree = weight is None or all(
            data[i].get(weight) == data[j].get(weight) for i, j in zip(*returns, strict=True)
        )
        mirrored = agree and 0 < returns.size == len(rows)
        about = dict(self.about)
        directed = self.directed
        if directed is None:
            directed = returns.size > 0 and not mirrored
            if not returns.size:
                about["direction"] = "not stated"  # and no pair is listed both ways to show it
        if not directed:
            rows = self._merge(rows, returns, data, None if agree else weight, "reversed edge")
            if mirrored and "keeping" not in self.losses[-1]:  # as in any symmetric matrix
                self.notes.append(self.losses.pop())
        if not len(rows):
            raise ValueError(
                f"The network has no edges{''.join(f'; {loss}' for loss in self.losses)}. It needs "
                "at least one edge between two nodes, such as the row Ana,Bo."
            )

        nodes = dict.fromkeys(names, NO_DATA) | self.nodes
        ends = np.array([u, v], np.int32).T[rows]
        network = Network(nodes, ends, [data[row] for row in rows.tolist()], directed, about)
        self._mark_gaps(network)
        return network

    def _merge(
        self, rows: np.ndarray, repeats: np.ndarray, data: list[Record], weight: Any, noun: str
    ) -> np.ndarray:
        """Return the rows less the `_repeats`, whose data is folded into the first of each."""
        firsts, later = repeats
        if not len(later):
            return rows
        differing: Record = {}  # as an ordered set of keys
        for i, j in zip(firsts, later, strict=True) if any(data) else ():
            kept = data[i] = dict(data[i])
            for key, value in data[j].items():
                if kept.get(key) is None:
                    kept[key] = value
                elif key == weight:
                    kept[key] = kept[key] + (value or 0)
                elif kept[key] is not value and str(kept[key]) != str(value):
                    differing[key] = None
        loss = f"merged {count(len(later), noun)}"
        cancelled = set()
        if weight is not None:
            loss += f", adding up their {weight!r}"
            cancelled = {i for i in firsts if data[i].get(weight) == 0}
        if differing:
            loss += f", keeping the first {', '.join(map(repr, differing))}"
        self.losses.append(loss)
        if cancelled:
            self.losses.append(f"left out {count(len(cancelled), 'edge')} whose weights add to 0")
        return rows[~np.isin(rows, later) & ~np.isin(rows, list(cancelled))]

    def _mark_gaps(self, network: Network) -> None:
        """Note who gave no answer, and record each impossible or unknown pair that is no edge."""
        n_silent = sum(data.get("nonrespondent") is True for data in self.nodes.values())
        if n_silent:
            self.notes.append(f"{count(n_silent, 'non-respondent')}, whose own ties are unknown")
        if not self.impossible and not self.unknown:
            return
        key = tuple if network.directed else frozenset
        met = set(map(key, network.at_ends(network.nodes).T))
        for kind, pairs in ("impossible", self.impossible), ("unknown", self.unknown):
            for pair in pairs:
                if key(pair) not in met:
                    met.add(key(pair))
                    network.about.setdefault(kind, []).append(pair)
        if stray := network.about.get("unknown"):
            self.losses.append(f"took {count(len(stray), 'pair')} with a missing value as unknown")


def _repeats(rows: np.ndarray, keys: np.ndarray) -> np.ndarray:
    """Return a column for each row whose key came before: the first with that key, and the row."""
    _, first, group = np.unique(keys[rows], return_index=True, return_inverse=True)
    firsts = rows[first[group]]
    return np.array([firsts, rows])[:, firsts != rows]
