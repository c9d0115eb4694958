"""The one rule by which listed edges, from a file or from memory, become a simple graph."""

import gc
import itertools
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import chain, compress, islice, repeat
from numbers import Real
from typing import Any

import networkx as nx
import numpy as np

from cgin.checks import MAX_NODES, TooLargeError
from cgin.networks.words import WEIGHTS, count, words

Record = dict[Any, Any]
Edge = tuple[Any, Any, Record]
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


@collector_paused()
def build_graph(
    nodes: Iterable[tuple[Any, Record]], edges: Iterable[Edge], directed: bool
) -> nx.Graph:
    """Return a graph that remembers the order of its edges and their ends, for `listed_edges`.

    The edges must hold no repeat or self-loop. Attribute dictionaries are copied.

    Examples
    --------
    >>> graph = build_graph([("a", {}), ("d", {})], [("d", "a", {"weight": 3})], directed=False)
    >>> list(graph.edges), list(listed_edges(graph))
    ([('a', 'd')], [('d', 'a', {'weight': 3})])
    """
    given = dict(nodes)
    listing = Listing(nodes=given)
    listing.extend(edges)
    names, u, v = listing.numbered()
    return _assemble(names, given, u, v, listing.data, directed)


def _assemble(
    names: list[Any],
    nodes: dict[Any, Record],
    u: np.ndarray,
    v: np.ndarray,
    data: Iterable[Record],
    directed: bool,
) -> nx.Graph:
    """Build the graph that `add_edges_from` would, a node at a time, which is thrice as fast."""
    graph = nx.DiGraph() if directed else nx.Graph()
    graph.add_nodes_from(names)
    for name, details in nodes.items():
        if details:
            graph.nodes[name].update(details)
    labels = np.fromiter(names, object, len(names))
    records = np.fromiter(map(dict, data), object, len(u))
    ends = np.column_stack([u, v])
    sides = [(graph._adj, ends.ravel(), ends[:, ::-1].ravel(), records.repeat(2))]
    if directed:
        sides = [(graph._succ, u, v, records), (graph._pred, v, u, records)]
    for adjacency, near, far, held in sides:
        order = np.argsort(near, kind="stable")
        pairs = zip(labels[far[order]].tolist(), held[order].tolist(), strict=True)
        sizes = np.bincount(near, minlength=len(names)).tolist()
        for row, size in zip(adjacency.values(), sizes, strict=True):
            row.update(islice(pairs, size))
    setattr(graph, TYPED_EDGES, (labels[u], labels[v], records))
    graph.__networkx_cache__[TYPED_EDGES] = True  # NetworkX clears this at any change
    return graph


def listed_edges(graph: nx.Graph) -> Iterator[Edge]:
    """Yield each edge with its attributes: as it was typed if that is known, else as stored."""
    if not hasattr(graph, TYPED_EDGES):
        return iter(graph.edges(data=True))
    typed = zip(*getattr(graph, TYPED_EDGES), strict=True)
    if TYPED_EDGES in (graph.__networkx_cache__ or ()):
        return typed
    kept = [(u, v, data) for u, v, data in typed if graph.get_edge_data(u, v) is data]
    known = {id(data) for _, _, data in kept}
    return chain(kept, (edge for edge in graph.edges(data=True) if id(edge[2]) not in known))


@lru_cache(maxsize=1024)
def weight_heading(headings: tuple[Hashable, ...]) -> Any:
    """Return the heading of an edge's weight, or None. "weight" goes before "count" or the like."""
    rests = {h: set(words(str(h))) - {"edge", "link", "tie"} for h in headings}
    found = [h for h, rest in rests.items() if len(rest) == 1 and rest <= WEIGHTS]
    return min(found, key=lambda h: (h != "weight", rests[h] != {"weight"}), default=None)


def weight_key(graph: nx.Graph) -> str | None:
    """Return the edge attribute that is the weight: numbers called "weight", "count" or the like.

    Examples
    --------
    >>> weight_key(nx.Graph([("a", "b", {"year": 2020, "Value": 2})]))
    'Value'
    """
    return weight_of([data for _, _, data in listed_edges(graph) if data])


def weight_of(records: Sequence[Record]) -> Any:
    """Return the key under which some edges hold their weight, or None."""
    key = weight_heading(tuple(dict.fromkeys(chain.from_iterable(records))))
    if key is None:
        return None
    kinds = {type(data.get(key)) for data in records} - {type(None)}
    return key if kinds and all(issubclass(k, Real) and k is not bool for k in kinds) else None


@dataclass
class Listing:
    """Nodes and edges as they are listed, with any repeats and self-loops."""

    kind: str = ""
    nodes: dict[Any, Record] = field(default_factory=dict)  # those of the edges may be left out
    sources: list[Any] = field(default_factory=list)
    targets: list[Any] = field(default_factory=list)
    data: list[Record] = field(default_factory=list)  # empty if no edge has attributes
    directed: bool | None = None  # None leaves it to the edges
    unknown: list[tuple[Any, Any]] = field(default_factory=list)  # pairs that may be edges
    notes: list[str] = field(default_factory=list)  # how it was read
    losses: list[str] = field(default_factory=list)  # what was merged, left out or is in doubt

    def add_nodes(self, names: Iterable[Any]) -> None:
        """Append the nodes that are not there yet."""
        self.nodes |= {name: {} for name in names if name not in self.nodes}

    def extend(self, edges: Iterable[Edge]) -> None:
        """Append edges."""
        for u, v, data in edges:
            self.sources.append(u)
            self.targets.append(v)
            self.data.append(data)

    def declare(self, arcs: Sequence[bool]) -> None:
        """Take the file's word for which edges are directed. Among arcs, others go both ways."""
        if arcs:
            self.directed = any(arcs)
        for i in (i for i, arc in enumerate(arcs) if not arc) if self.directed else ():
            self.sources.append(self.targets[i])
            self.targets.append(self.sources[i])
            self.data += self.data[i : i + 1]

    def drop_zeros(self) -> None:
        """Leave out the edges of weight 0, and take those of weight NaN as unknown."""
        if (key := weight_of(self.data)) is None:
            return
        weights = [data.get(key) for data in self.data]
        keep = [weight != 0 and weight == weight for weight in weights]
        if not all(keep):
            pairs = list(zip(self.sources, self.targets, strict=True))
            self.add_nodes(chain.from_iterable(pairs))
            self.unknown += compress(pairs, (weight != weight for weight in weights))
            if zeros := weights.count(0):
                self.losses.append(f"left out {count(zeros, 'edge')} of weight 0")
            for column in (self.sources, self.targets, self.data):
                column[:] = list(compress(column, keep))

    def numbered(self) -> tuple[list[Any], np.ndarray, np.ndarray]:
        """Return all names in the order met, and the positions among them of the edges' ends."""
        place: dict[Any, int] = defaultdict(itertools.count().__next__)
        ends = chain.from_iterable(zip(self.sources, self.targets, strict=True))
        codes = np.fromiter(map(place.__getitem__, chain(self.nodes, ends)), np.int64)
        u, v = codes[len(self.nodes) :].reshape(-1, 2).T
        return list(place), u, v

    @collector_paused()
    def graph(self) -> nx.Graph:
        """Return the simple graph, and add to `losses` what that merges or leaves out.

        The weights of a repeated edge add up; for any other attribute the first value stands.
        Without directions, so do those of its two ways, unless the two always agree.
        """
        names, u, v = self.numbered()
        check_size(n := len(names))
        data = list(self.data) if any(self.data) else []
        weight = weight_of(data)
        if loops := int((u == v).sum()):
            self.losses.append(f"left out {count(loops, 'self-loop')}")
        rows = self._merge(np.flatnonzero(u != v), u * n + v, data, weight, "repeated edge")
        if not len(rows):
            raise ValueError(
                f"The network has no edges{''.join(f'; {loss}' for loss in self.losses)}. It needs "
                "at least one edge between two nodes, such as the row Ana,Bo."
            )

        pair = np.minimum(u, v) * n + np.maximum(u, v)
        there, back = _repeats(rows, pair)
        returned = zip(there.tolist(), back.tolist(), strict=True) if weight is not None else ()
        agree = all(data[i].get(weight) == data[j].get(weight) for i, j in returned)
        mirrored = agree and 2 * len(back) == len(rows)
        directed = len(back) > 0 and not mirrored if self.directed is None else self.directed
        if not directed:
            rows = self._merge(rows, pair, data, None if agree else weight, "reversed edge")
            if mirrored and "keeping" not in self.losses[-1]:  # as in any symmetric matrix
                self.notes.append(self.losses.pop())

        records = map(data.__getitem__, rows.tolist()) if data else repeat({})
        graph = _assemble(names, self.nodes, u[rows], v[rows], records, directed)
        self._mark_unknown(graph)
        return graph

    def _merge(
        self, rows: np.ndarray, keys: np.ndarray, data: list[Record], weight: Any, noun: str
    ) -> np.ndarray:
        """Return the first of the rows that share a key, and fold the others' data into it."""
        firsts, later = _repeats(rows, keys)
        if not len(later):
            return rows
        differing: dict[Any, Any] = {}
        for i, j in zip(firsts.tolist(), later.tolist(), strict=True) if data else ():
            kept = data[i] = dict(data[i])
            for key, value in data[j].items():
                if kept.get(key) is None:
                    kept[key] = value
                elif key == weight:
                    kept[key] = kept[key] + (value or 0)
                elif kept[key] is not value and str(kept[key]) != str(value):
                    differing[key] = None
        loss = f"merged {count(len(later), noun)}"
        loss += f", adding up their {weight!r}" if weight is not None else ""
        loss += f", keeping the first {', '.join(map(repr, differing))}" if differing else ""
        self.losses.append(loss)
        return np.setdiff1d(rows, later, assume_unique=True)

    def _mark_unknown(self, graph: nx.Graph) -> None:
        silent = {name for name, data in self.nodes.items() if data.get("nonrespondent") is True}
        stray: dict[Any, tuple[Any, Any]] = {}
        for u, v in self.unknown:
            if u != v and u not in silent and not graph.has_edge(u, v):
                stray.setdefault((u, v) if graph.is_directed() else frozenset((u, v)), (u, v))
        if silent:
            self.notes.append(f"{count(len(silent), 'non-respondent')}, whose own ties are unknown")
        if stray:
            graph.graph["unknown"] = list(stray.values())
            self.losses.append(f"took {count(len(stray), 'pair')} with a missing value as unknown")


def _repeats(rows: np.ndarray, keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return, for each row whose key came before, the first row with that key and the row."""
    _, first, group = np.unique(keys[rows], return_index=True, return_inverse=True)
    firsts = rows[first[group]]
    return firsts[firsts != rows], rows[firsts != rows]
