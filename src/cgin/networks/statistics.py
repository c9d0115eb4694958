"""Statistics of a whole network, computed on its sparse adjacency matrix."""

from numbers import Real
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd
from scipy.sparse import csr_array, eye_array, triu

from cgin.checks import MAX_DENSE_NODES, TooLargeError, whole_number
from cgin.networks import kernels
from cgin.networks.convert import adjacency, from_pairs, simple_graph

STATISTICS = (
    "mean_degree",
    "average_clustering",
    "largest_component",
    "efficiency",
    "largest_eigenvalue",
)
EXACT_EFFICIENCY_NODES = 4_096
SAMPLED_SOURCES = 1_024
LANCZOS_STEPS = 120


def describe(graph: Any) -> dict[str, float]:
    """Return a network's row of Table 2: nodes, edges, density and average clustering.

    Examples
    --------
    >>> import networkx as nx
    >>> describe(nx.complete_graph(4))
    {'nodes': 4, 'edges': 6, 'density': 1.0, 'clustering': 1.0}
    """
    graph = simple_graph(graph)
    return {
        "nodes": len(graph),
        "edges": graph.size(),
        "density": nx.density(graph),
        "clustering": float(clustering(adjacency(graph)).mean()),
    }


def graph_statistics(graph: Any, seed: int = 0) -> pd.Series:
    """Return the five statistics that `estimate_statistics` corrects.

    Parameters
    ----------
    graph : networkx.Graph
        The network. Weights and directions are ignored.
    seed : int
        Matters only past 4,096 nodes, where efficiency is estimated from the distances of 1,024
        sampled nodes to all others. Every other value is exact.

    Returns
    -------
    pandas.Series
        ``mean_degree``; ``average_clustering``, to which a node with under two neighbours adds 0;
        ``largest_component``, as a share of the nodes; ``efficiency``, the mean of 1 / distance
        over all pairs; and the adjacency matrix's ``largest_eigenvalue``.

    Examples
    --------
    >>> import networkx as nx
    >>> from cgin.networks.statistics import graph_statistics
    >>> graph_statistics(nx.star_graph(4))
    mean_degree           1.6
    average_clustering    0.0
    largest_component     1.0
    efficiency            0.7
    largest_eigenvalue    2.0
    dtype: float64
    """
    rng = np.random.default_rng(whole_number("seed", seed, 0))
    A = adjacency(simple_graph(graph))
    values = [
        A.nnz / A.shape[0],
        clustering(A).mean(),
        largest_component(A),
        efficiency(A, rng),
        largest_eigenvalue(A),
    ]
    return pd.Series(values, STATISTICS)


def reachable_cc(graph: Any, n: int = 2, decay: float = 0.0) -> float:
    """Return the Reachable CC: average clustering once nodes within `n` steps are joined.

    The paper's equations for it are not available, so this is our reading. A pair at distance
    d ≤ n gets the weight (1 − decay)^(d − 1). A triangle counts the geometric mean of its three
    weights, as in NetworkX's weighted clustering.

    Parameters
    ----------
    graph : networkx.Graph
        The network. Its own weights and directions are ignored.
    n : int
        The reach, in steps. With 1 the result is the plain average clustering.
    decay : float
        The paper's λ, from 0 to 1. The paper uses 0.

    Examples
    --------
    >>> import networkx as nx
    >>> from cgin.networks.statistics import reachable_cc
    >>> round(reachable_cc(nx.cycle_graph(20)), 3)
    0.5
    """
    steps = whole_number("n", n)
    if not isinstance(decay, Real) or not 0 <= float(decay) <= 1:
        raise ValueError(f"decay must lie between 0 and 1, not {decay!r}.")
    A = adjacency(simple_graph(graph))
    W = ring = A
    reached = A + eye_array(A.shape[0])
    for distance in range(2, steps + 1):
        if ring.nnz == 0 or decay == 1:
            break
        if np.minimum(ring @ degrees(A), A.shape[0]).sum() + W.nnz > MAX_DENSE_NODES**2:
            raise TooLargeError(
                f"Too many pairs lie within {distance} steps of each other: the limit is "
                f"{MAX_DENSE_NODES**2 // 2:,}. Use a smaller n, or a part of the network."
            )
        ring = (ring @ A > 0) > (reached > 0)
        reached += ring
        W = W + (1 - decay) ** ((distance - 1) / 3) * ring
    return float(clustering(W).mean())


def degrees(A: csr_array) -> np.ndarray:
    """Return each node's number of neighbours."""
    return np.diff(A.indptr).astype(float)


def _rank(A: csr_array) -> np.ndarray:
    """Return a number for each node that orders the nodes by degree, with no ties."""
    return degrees(A) + np.linspace(0, 0.5, A.shape[0])


def triangles(A: csr_array) -> np.ndarray:
    """Return the triangles at each node, each counted as the product of its three entries."""
    # With edges pointing to the end of higher degree, a hub's pairs of neighbours are never listed.
    rank = _rank(A)
    up = np.flatnonzero(rank.repeat(np.diff(A.indptr)) < rank[A.indices])
    return kernels.count_transitive(up.searchsorted(A.indptr), A.indices[up], A.data[up])[0]


def clustering(A: csr_array) -> np.ndarray:
    """Return the share of each node's pairs of neighbours that are joined."""
    k = degrees(A)
    return 2 * triangles(A) / np.maximum(k * (k - 1), 1)


def transitivity(A: csr_array) -> float:
    """Return the share of all paths of two steps whose ends are joined."""
    k = degrees(A)
    return 2 * triangles(A).sum() / max(k @ (k - 1), 1)


def two_mode_clustering(A: csr_array) -> float:
    """Return the share of all paths of three steps whose ends are joined, in a two-mode graph."""
    onward = degrees(A) - 1
    paths = onward @ (A @ onward) / 2
    return 4 * kernels.count_squares(A.indptr, A.indices, _rank(A)) / max(paths, 1)


def directed_transitivity(arcs: csr_array) -> float:
    """Return the share of all paths i → j → k, with i ≠ k, for which there is an arc i → k."""
    closed, n_returning = kernels.count_transitive(arcs.indptr, arcs.indices, arcs.data)
    paths = degrees(arcs)[arcs.indices].sum() - n_returning
    return closed.sum() / 3 / max(paths, 1)


def centralisation(arcs: csr_array, directed: bool) -> float:
    """Return Freeman's centralisation of the ties received: 0 if all are equal, 1 for a star."""
    n = arcs.shape[0]
    most = np.bincount(arcs.indices, minlength=n).max()
    in_a_star = (n - 1) * (n - 1 if directed else n - 2)
    return (n * most - arcs.nnz) / max(in_a_star, 1)


def modularity(A: csr_array) -> float:
    """Return the modularity of the communities found by Louvain's method (Blondel et al. 2008)."""
    label = np.arange(A.shape[0])
    while True:  # each community becomes one node of a smaller graph, until none moves
        volume = np.bincount(label, degrees(A))
        neighbours = label[A[np.argsort(label, kind="stable")].indices]
        merged = kernels.move_nodes(volume.astype(int), neighbours)[label]
        if np.array_equal(merged, label):
            break
        label = merged
    inside = np.sum(label.repeat(np.diff(A.indptr)) == label[A.indices])
    ends = max(A.nnz, 1)
    return inside / ends - np.sum((volume / ends) ** 2)


def assortativity(groups: np.ndarray) -> float:
    """Return Newman's assortativity, given the groups at the start and the end of each tie."""
    if not len(groups) or np.ptp(groups) == 0:
        return np.nan
    starts, ends = groups.T
    by_chance = np.bincount(starts, minlength=groups.max() + 1)[ends].mean() / len(ends)
    return (np.mean(starts == ends) - by_chance) / (1 - by_chance)


def component_sizes(A: csr_array) -> np.ndarray:
    """Return the size of each node's connected component."""
    root = kernels.search(A.indptr, A.indices)[1]
    return np.bincount(root)[root]


def largest_component(A: csr_array) -> float:
    """Return the share of nodes in the largest connected component."""
    return component_sizes(A).max() / A.shape[0]


def largest_eigenvalue(A: csr_array, tolerance: float = 1e-8) -> float:
    """Return an adjacency matrix's largest eigenvalue, once Lanczos steps hardly raise it."""
    T = np.zeros((LANCZOS_STEPS + 1, LANCZOS_STEPS + 1))  # tridiagonal; its lower half is enough
    # The leading eigenvector has no negative entry, so this start cannot be orthogonal to it.
    k = degrees(A)
    now = before = k / max(np.sqrt((k * k).sum()), 1)
    beta = found = 0.0
    for step in range(LANCZOS_STEPS):
        after = A @ now - beta * before
        T[step, step] = alpha = (after * now).sum()
        after -= alpha * now
        T[step + 1, step] = beta = np.sqrt((after * after).sum())
        if beta < 1e-9 or step % 5 == 4:
            last = found
            found = np.linalg.eigvalsh(T[: step + 1, : step + 1])[-1]
            if beta < 1e-9 or found - last < tolerance * found:
                break
        before = now
        now = after / beta
    return found


def neighbour_degree(A: csr_array) -> float:
    """Return ⟨k²⟩ / ⟨k⟩: the mean degree of the node at the end of a random edge."""
    return (degrees(A) ** 2).sum() / max(A.nnz, 1)


def mean_core(A: csr_array) -> float:
    """Return the mean core number."""
    return sum(nx.core_number(nx.Graph(A)).values()) / A.shape[0]


def epidemic_threshold(A: csr_array) -> float:
    """Return ⟨k⟩ / (⟨k²⟩ − ⟨k⟩): the chance of passing on an infection at which outbreaks begin."""
    return 1 / max(neighbour_degree(A) - 1, 1e-9)


def outbreak(A: csr_array, chance: float, rng: np.random.Generator, runs: int = 20) -> float:
    """Return the mean share of nodes reached from a random one, if each edge passes by `chance`."""
    n = A.shape[0]
    ends = np.column_stack(triu(A).nonzero())
    passing = (from_pairs(ends[rng.random(len(ends)) < chance], n) for _ in range(runs))
    return np.mean([component_sizes(each).mean() for each in passing]) / n


def spread_sample(A: csr_array, count: int, rng: np.random.Generator) -> np.ndarray:
    """Return `count` nodes, each as likely as any other, spread from the fringe to the core."""
    n = A.shape[0]
    if count >= n:
        return np.arange(n)
    order = np.lexsort([rng.random(n), A @ (A @ degrees(A)), component_sizes(A)])
    return order[np.arange(rng.integers(n), count * n, n) // count]


def efficiency(A: csr_array, rng: np.random.Generator, n_sources: int | None = None) -> float:
    """Return the mean of 1 / distance from `n_sources` nodes to all others. No path counts 0.

    By default it is measured from all nodes, unless there are many.
    """
    n = A.shape[0]
    if n_sources is None:
        n_sources = n if n <= EXACT_EFFICIENCY_NODES else SAMPLED_SOURCES
    sources = spread_sample(A, n_sources, rng)
    batches = np.array_split(sources, np.ceil(len(sources) / 64 / kernels.WORDS))
    columns = A.indices.astype(np.uint32)  # which the kernel need not check for being negative
    total = sum(kernels.closeness(A.indptr, columns, batch) for batch in batches)
    return total / max(len(sources) * (n - 1), 1)
