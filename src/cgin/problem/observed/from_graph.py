"""Turn a graph into the arrays of an `Observation`."""

import json
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from cgin.networks.convert import as_network
from cgin.networks.simplify import NO_DATA, columns_of, weight_of
from cgin.networks.words import count
from cgin.problem.observed.gaps import UnknownPairs
from cgin.problem.observed.network import objects
from cgin.problem.observed.observation import Observation

# A graph attribute which says that its nodes' ties with each other are all there, as in a split.
ALL_TIES_KNOWN = "all_ties_known"
SIDES = {"0": 0, "1": 1, "0.0": 0, "1.0": 1, "False": 0, "True": 1}


def whole_network(network: Any) -> Observation:
    """Return a graph as an observation from which no node is missing."""
    graph = as_network(network)
    position = {node: i for i, node in enumerate(graph.nodes)}
    node_data = objects(map(dict, graph.nodes.values()))
    about = dict(graph.about)
    about.pop(ALL_TIES_KNOWN, None)
    about.pop("direction", None)

    def positions(pairs: Iterable) -> np.ndarray:
        held = [
            (position[u], position[v])
            for u, v in pairs
            if u in position and v in position  # a node may have been removed since
        ]
        return np.array(held, np.int32).reshape(-1, 2)

    silent = np.flatnonzero(_marked(node_data, "nonrespondent"))
    blank = positions(about.pop("unknown", ()))
    impossible = positions(
        [
            *about.pop("impossible", ()),
            *_ruled_out(position, node_data),
        ]
    )
    weight = weight_of(graph.data)
    seen = Observation(
        nodes=objects(graph.nodes),
        ends=np.ascontiguousarray(graph.ends),
        node_data=node_data,
        edge_data=objects(dict(data) if data else NO_DATA for data in graph.data),
        graph_data=about,
        directed=graph.directed,
        weight=weight,
        signs=_signs(graph.data, weight),
        named=UnknownPairs(silent, blank=blank),
        ruled_out=impossible,
    )
    seen = _without_inferred(seen)
    return replace(seen, node_sides=_declared_sides(seen))


def _ruled_out(nodes: Collection, node_data: np.ndarray) -> Iterator[tuple]:
    """Take the impossible pairs that a sample keeps on its nodes, as lists of names in JSON."""
    by_text: dict = {}
    for node, data in zip(nodes, node_data, strict=True):
        if str(data.get("impossible")).startswith('["'):
            by_text = by_text or {str(name): name for name in nodes}
            for other in json.loads(data.pop("impossible")):
                yield node, by_text.get(other)


def _signs(edge_data: list[dict], weight: str | None) -> tuple[str, ...]:
    """Return the edge attributes that most ties have, with only two or three values in all."""

    def is_sign(key: str, ties: list[dict]) -> bool:
        values = [str(data[key]) for data in ties if key in data]
        return len(set(values)) <= 3 and 2 * len(values) > len(ties)

    if len(edge_data) <= 3:  # then any column has few values
        return ()
    first = edge_data[:1000]  # which rule out most columns quickly
    return tuple(
        key
        for key in columns_of(first)
        if key not in (weight, "inferred") and is_sign(key, first) and is_sign(key, edge_data)
    )


def _declared_sides(seen: Observation) -> np.ndarray | None:
    """Return the nodes' attribute `bipartite`, if they have it."""
    marks = [data.get("bipartite") for data in seen.node_data]
    if all(mark is None for mark in marks):
        return None
    coded = [SIDES.get(str(mark), -1) for mark in marks]
    sides = np.array(coded, np.int8)
    if sides.min() < 0:
        raise ValueError(
            f"The side of {seen.nodes[sides.argmin()]!r} is not known. In a two-mode network, "
            "every node needs the attribute 'bipartite', set to 0 or 1."
        )
    within = seen.ends[np.equal(*sides[seen.ends.T])]
    if len(within):
        u, v = seen.nodes[within[0]]
        raise ValueError(
            f"{u!r} and {v!r} have a tie, but the same value of 'bipartite'. Mend their sides, or "
            "drop that attribute if the network is not two-mode."
        )
    return sides


def _marked(data: np.ndarray, mark: str) -> np.ndarray:
    return np.array([item.get(mark) is True for item in data], bool)


def _without_inferred(seen: Observation) -> Observation:
    nodes = _marked(seen.node_data, "inferred")
    ties = _marked(seen.edge_data, "inferred")
    if not nodes.any() and not ties.any():
        return seen
    # An edge table marks only the ties, so there an added node is one with no other kind.
    for node in np.setdiff1d(seen.ends[ties], seen.ends[~ties]):
        nodes[node] |= "inferred" not in seen.node_data[node]
    seen = replace(
        seen,
        ends=seen.ends[~ties],
        edge_data=seen.edge_data[~ties],
    )
    seen = seen.among(np.flatnonzero(~nodes))
    if not len(seen.ends):
        raise ValueError("Every tie is marked 'inferred'. Give the network as it was observed.")
    return seen.with_warning(
        f"This network was completed before: left out its {count(nodes.sum(), 'node')} and "
        f"{count(ties.sum(), 'tie')} marked 'inferred'."
    )
