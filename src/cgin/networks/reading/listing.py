"""What a file lists, and how that becomes a simple graph and a summary."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any
from unicodedata import normalize

import networkx as nx

from cgin.checks import MAX_NODES, TooLargeError
from cgin.networks import simplify
from cgin.networks.reading.cells import is_zero, weight_heading

Edge = tuple[Any, Any, dict[str, Any]]


def count(number: int, noun: str) -> str:
    """Return "1 edge" or "2 edges"."""
    return f"{number:,} {noun}{'s' * (number != 1)}"


def check_size(n_nodes: int) -> None:
    """Refuse a network that no method could complete."""
    if n_nodes > MAX_NODES:
        raise TooLargeError(
            f"{n_nodes:,} nodes are past the limit of {MAX_NODES:,}. Check the size that is "
            "declared, or take one part of the network at a time."
        )


@dataclass
class Listing:
    """Nodes and edges as they are listed, with repeats, self-loops and zero weights."""

    kind: str
    edges: Iterable[Edge] = ()
    nodes: dict[Any, dict[str, Any]] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)  # how it was read
    losses: list[str] = field(default_factory=list)  # what was merged, left out or is in doubt

    def graph(self) -> nx.Graph:
        """Return the simple graph, and record what that loses."""
        edges = list(self.edges)
        nodes = {n: {} for edge in edges for n in edge[:2]}
        simple = simplify.Listing(nodes=self.nodes | {n: {} for n in nodes if n not in self.nodes})
        simple.directed, simple.losses = False, self.losses
        simple.extend(e for e in edges if not is_zero(e[2].get(weight_heading(tuple(e[2])))))
        if zeros := len(edges) - len(simple.sources):
            self.losses.append(f"left out {count(zeros, 'edge')} of weight 0")
        return simple.graph()

    def summary(self, graph: nx.Graph, name: str) -> str:
        """Say in one line what was read, merged and left out."""
        size = f"{count(len(graph), 'node')} and {count(graph.number_of_edges(), 'edge')}"
        line = "; ".join([f"Read {size} from {name} ({self.kind})", *self.notes, *self.losses])
        return " ".join(line.split()) + "."


def note_look_alikes(graph: nx.Graph, losses: list[str]) -> None:
    """Point out names such as Ana and ANA, or 7 and 007. They stay as typed, so they stay apart."""
    seen: dict[str, str] = {}
    pairs = []
    for name in graph:
        bare = normalize("NFKC", name).casefold().removesuffix(".0").rstrip(". ").lstrip("0 ")
        if (first := seen.setdefault(bare, name)) != name:
            pairs.append(f"{first!r} and {name!r}")
    if pairs:
        losses.append(f"kept apart {count(len(pairs), 'pair')} of like names, such as {pairs[0]}")


def label_nodes(listing: Listing, labels: dict[Any, str]) -> None:
    """Name nodes by their labels. Nodes that share a label keep apart, as "label (id)"."""
    holders: dict[str, list[Any]] = {}
    for node in listing.nodes:
        holders.setdefault(labels.get(node, str(node)), []).append(node)
    names, taken = {}, set(holders)
    for label, nodes in holders.items():
        for node in nodes:
            name = label
            while len(nodes) > 1 and name in taken:
                name = f"{name} ({node})"
            names[node] = name
            taken.add(name)
    if shared := sum(len(nodes) for nodes in holders.values() if len(nodes) > 1):
        listing.notes.append(f"{shared:,} nodes that share a label have their id added to it")
    listing.nodes = {names[node]: data for node, data in listing.nodes.items()}
    listing.edges = [(names[u], names[v], data) for u, v, data in listing.edges]
