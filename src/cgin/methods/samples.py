"""Turn the pairs that a method drew into a whole network of the kind that was observed."""

import json
from dataclasses import replace

import numpy as np
import pandas as pd

from cgin.methods.tie_values import imputed, nearest
from cgin.problem import KnownPairs, Observation
from cgin.problem.observed.gaps import NamelessNodes, UnknownPairs
from cgin.problem.observed.network import objects

INFERRED = {"inferred": True}


def missing_names(seen: Observation) -> list:
    """Return the missing nodes' names. Nameless ones get names that no observed node has."""
    names = [f"missing-{i + 1}" for i in range(seen.nameless.count)]
    while not set(names).isdisjoint(seen.names):
        names = [f"_{name}" for name in names]
    return [*seen.missing, *names]


def completed(
    seen: Observation,
    pairs: np.ndarray,
    rng: np.random.Generator,
    are_arcs: bool = False,
) -> Observation:
    """Return the whole network that has the observed ties and the drawn `pairs`.

    A drawn pair takes its directions from a like observed pair, unless the pairs `are_arcs`
    already. Its weight and sign come from `tie_values`.
    """
    pairs = pairs.astype(np.int32).reshape(-1, 2)
    if seen.directed and not are_arcs and len(seen.ends) and len(pairs):
        u, v = _like_pairs(seen, pairs, rng).T
        forward = pairs[seen.arcs[u, v] > 0]
        backward = pairs[seen.arcs[v, u] > 0, ::-1]
        pairs = np.vstack([forward, backward])
    if seen.sides is not None and not seen.directed:
        # A two-mode table keeps each side in its own column.
        first = seen.sides[seen.ends[0, 0]] if len(seen.ends) else 0
        is_in_order = seen.sides[pairs[:, :1]] == first
        pairs = np.where(is_in_order, pairs, pairs[:, ::-1])
    return replace(
        seen,
        nodes=np.append(seen.nodes, objects(missing_names(seen))),
        ends=np.vstack([seen.ends, pairs]),
        node_data=_node_data(seen),
        edge_data=np.append(seen.edge_data, _tie_data(seen, pairs, rng)),
        node_sides=seen.sides,
        attributes=pd.DataFrame(),
        degrees=None,
        named=UnknownPairs(),
        nameless=NamelessNodes(),
        groups=None if seen.groups is None else seen.group_of,
    )


def _node_data(seen: Observation) -> np.ndarray:
    """Return the attributes of all nodes, with marks on those that are added.

    A node with unknown ties also lists whom it cannot have one with, so that files keep that.
    """
    data = np.append(seen.node_data, [{}] * seen.nameless.count)
    for node in range(seen.n_observed, seen.size):
        side = {} if seen.sides is None else {"bipartite": int(seen.sides[node])}
        data[node] = data[node] | side | INFERRED
    if len(seen.ruled_out):
        names = seen.names
        ruled_out = KnownPairs(seen).ruled_out.tolil().rows
        for node in seen.open_nodes:
            others = list(map(str, names[ruled_out[node]]))
            if others:
                data[node] = data[node] | {"impossible": json.dumps(others, ensure_ascii=False)}
    return data


def _like_pairs(seen: Observation, pairs: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Return, for each drawn pair, an observed pair that it should resemble: a hot deck.

    A tie that a node lost is, for all we know, like one of those that it kept, so one of these is
    picked at random. A node that kept none borrows from a donor of its side and of like degree.
    """
    A = seen.adjacency
    kept = np.pad(seen.observed_degrees, (0, seen.n_missing))
    degree = kept + np.bincount(pairs.ravel(), minlength=seen.size)
    degree = degree + rng.random(seen.size)  # which breaks ties
    degree += 3.0 * seen.size * seen.side_of  # which keeps the sides far apart
    donors = np.flatnonzero(kept)
    donor_of = donors[nearest(degree[donors], degree)]
    donor_of[donors] = donors

    first, second = pairs.T
    by_second = (kept[first] == 0) & (kept[second] > 0)
    donor = donor_of[np.where(by_second, second, first)]
    neighbour = A.indices[A.indptr[donor] + rng.integers(kept[donor])]
    return np.where(by_second, [neighbour, donor], [donor, neighbour]).T


def _tie_data(seen: Observation, ties: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    keys = [key for key in seen.tie_values if any(key in data for data in seen.edge_data)]
    if not keys or not len(ties):
        return np.full(len(ties), INFERRED)
    columns = [imputed(seen, ties, key, rng) for key in keys]
    rows = zip(*columns, strict=True)
    return objects(dict(zip(keys, row, strict=True)) | INFERRED for row in rows)
