"""The one rule by which listed edges, from a file or from memory, become a simple graph."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import chain, repeat
from numbers import Real
from typing import Any

import networkx as nx
import numpy as np

from cgin.checks import MAX_NODES, TooLargeError
from cgin.networks.words import WEIGHTS, count, words

Record = dict[Any, Any]
Edge = tuple[Any, Any, Record]
# Kept on the graph object, not in `graph.graph`, which NetworkX's writers would try to save.
TYPED_ENDS = "_cgin_typed_ends"


def check_size(n_nodes: int) -> None:
    """Refuse a network that no method could complete."""
    if n_nodes > MAX_NODES:
        raise TooLargeError(
            f"{n_nodes:,} nodes are past the limit of {MAX_NODES:,}. Check the size that is "
            "declared, or take one part of the network at a time."
        )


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
    sources, targets = [], []

    def remembered() -> Iterator[Edge]:
        for edge in edges:
            sources.append(edge[0])
            targets.append(edge[1])
            yield edge

    graph = nx.DiGraph() if directed else nx.Graph()
    graph.add_nodes_from(nodes)
    graph.add_edges_from(remembered())
    setattr(graph, TYPED_ENDS, (sources, targets))
    return graph


def listed_edges(graph: nx.Graph) -> Iterator[Edge]:
    """Yield each edge with its attributes: as it was typed if that is known, else as stored."""
    sources, targets = getattr(graph, TYPED_ENDS, ((), ()))
    if not sources:
        yield from graph.edges(data=True)
        return
    found = 0
    for u, v in zip(sources, targets, strict=True):
        if (data := graph.get_edge_data(u, v)) is not None:
            found += 1
            yield u, v, data
    if found < graph.number_of_edges():  # some were added later
        typed = set(map(id, map(graph.get_edge_data, sources, targets)))
        yield from (edge for edge in graph.edges(data=True) if id(edge[2]) not in typed)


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
    if graph.is_multigraph():
        return weight_of([data for _, _, data in graph.edges(data=True)])
    return weight_of([data for _, row in graph.adjacency() for data in row.values() if data])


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

    def extend(self, edges: Iterable[Edge]) -> None:
        """Append edges."""
        for u, v, data in edges:
            self.sources.append(u)
            self.targets.append(v)
            self.data.append(data)

    def graph(self) -> nx.Graph:
        """Return the simple graph, and add to `losses` what that merges or leaves out.

        The weights of a repeated edge add up; for any other attribute the first value stands.
        If every edge is listed both ways with one weight, it is one undirected edge, listed twice.
        """
        ends = list(chain.from_iterable(zip(self.sources, self.targets, strict=True)))
        names = list(dict.fromkeys(chain(self.nodes, ends, *self.unknown)))
        check_size(n := len(names))
        place = dict(zip(names, range(n), strict=True))
        u, v = np.fromiter(map(place.__getitem__, ends), np.int64, len(ends)).reshape(-1, 2).T
        del ends, place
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
        mirrored = 2 * len(back) == len(rows) and (
            weight is None
            or all(
                data[i].get(weight) == data[j].get(weight) for i, j in zip(there, back, strict=True)
            )
        )
        directed = len(back) > 0 and not mirrored if self.directed is None else self.directed
        if not directed:
            rows = self._merge(rows, pair, data, None if mirrored else weight, "reversed edge")

        sources, targets = (map(names.__getitem__, end[rows].tolist()) for end in (u, v))
        records = map(data.__getitem__, rows.tolist()) if data else repeat({})
        nodes = ((name, self.nodes.get(name, {})) for name in names)
        graph = build_graph(nodes, zip(sources, targets, records, strict=False), directed)
        self._mark_unknown(graph)
        return graph

    def _merge(
        self, rows: np.ndarray, keys: np.ndarray, data: list[Record], weight: Any, noun: str
    ) -> np.ndarray:
        """Return the first of the rows that share a key, and fold the others' data into it."""
        firsts, later = _repeats(rows, keys)
        if not len(later):
            return rows
        differing = {}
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
