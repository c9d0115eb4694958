"""Synthetic networks. Defaults are the paper's; nodes are numbered in order of arrival."""

from collections.abc import Callable, Sequence
from functools import reduce

import networkx as nx
import numpy as np

from cgin.checks import MAX_DENSE_NODES, TooLargeError


def barabasi_albert(n: int = 1024, m: int = 2, seed: int = 0) -> nx.Graph:
    """Each new node links to `m` earlier ones, chosen in proportion to their degree."""
    return nx.barabasi_albert_graph(n, m, seed=seed)


def watts_strogatz(n: int = 1024, k: int = 4, p: float = 0.2, seed: int = 0) -> nx.Graph:
    """A ring with `k` neighbours a node, each edge rewired with probability `p`."""
    return nx.watts_strogatz_graph(n, k, p, seed=seed)


def erdos_renyi(n: int = 1000, mean_degree: float = 6, seed: int = 0) -> nx.Graph:
    """Independent edges: a network in which nothing can be predicted."""
    return nx.fast_gnp_random_graph(n, mean_degree / max(n - 1, 1), seed=seed)


def grid(side: int = 33, seed: int = 0) -> nx.Graph:
    """A square lattice. It is the same for every seed."""
    return nx.convert_node_labels_to_integers(nx.grid_2d_graph(side, side))


def triangular(side: int = 33, seed: int = 0) -> nx.Graph:
    """A square lattice with one diagonal in every cell. It is the same for every seed."""
    graph = grid(side)
    graph.add_edges_from((u, u + side + 1) for u in range(side**2 - side) if (u + 1) % side)
    return graph


def tree(n: int = 1000, seed: int = 0) -> nx.Graph:
    """One of all the trees on `n` nodes, each as likely as any other."""
    return nx.random_labeled_tree(n, seed=seed)


def circulant(n: int = 1000, offsets: Sequence[int] = (1, 3), seed: int = 0) -> nx.Graph:
    """A ring whose nodes link to those `offsets` ahead. It is the same for every seed."""
    return nx.circulant_graph(n, offsets)


def cliques(n: int = 300, size: int = 10, p: float = 0.1, seed: int = 0) -> nx.Graph:
    """Separate cliques of `size` nodes, each edge then rewired with probability `p`."""
    return nx.relaxed_caveman_graph(n // size, size, p, seed=seed)


def geometric(n: int = 1000, mean_degree: float = 6, seed: int = 0) -> nx.Graph:
    """Random points in a square, joined when near. Those at its border have fewer neighbours."""
    radius = np.sqrt(mean_degree / max(n - 1, 1) / np.pi)
    return nx.Graph(nx.to_dict_of_lists(nx.random_geometric_graph(n, radius, seed=seed)))


def forest_fire(
    n: int = 1024, forward: float = 0.33, backward: float = 0.33, seed: int = 0
) -> nx.Graph:
    """Each new node links to all that a fire from a random node burns (Leskovec et al. 2005)."""
    if not (0 <= forward < 1 and 0 <= backward < 1):
        raise ValueError("Burning probabilities must be at least 0 and less than 1.")
    rng = np.random.default_rng(seed)
    graph = nx.empty_graph(1, nx.DiGraph)
    for new in range(1, n):
        burning = [int(rng.integers(new))]  # the new node's ambassador
        burnt = set(burning)
        for node in burning:  # which grows as the fire spreads
            for links, p in (graph.succ[node], forward), (graph.pred[node], backward):
                fuel = [other for other in links if other not in burnt]
                caught = rng.permutation(fuel)[: rng.geometric(1 - p) - 1].tolist()
                burnt.update(caught)
                burning.extend(caught)
        graph.add_edges_from((new, other) for other in sorted(burnt))
    return graph.to_undirected()


def kronecker(
    power: int = 10,
    kernel: Sequence[Sequence[float]] = ((0.9, 0.7), (0.5, 0.2)),
    ordered_pairs: bool = True,
    seed: int = 0,
) -> nx.Graph:
    """Draw edges from a Kronecker power of `kernel`.

    By default each ordered pair is drawn and directions are dropped, as in the paper. With
    ``ordered_pairs=False`` each pair is drawn once, which is the model that KronEM fits.
    """
    if len(kernel) ** min(power, 64) > MAX_DENSE_NODES:
        raise TooLargeError(f"A Kronecker graph has at most {MAX_DENSE_NODES:,} nodes here.")
    P = reduce(np.kron, [np.array(kernel)] * power)
    drawn = np.random.default_rng(seed).random(P.shape) < P
    if ordered_pairs:
        drawn |= drawn.T
    return nx.from_numpy_array(np.triu(drawn, 1), edge_attr=None)


GENERATORS: dict[str, Callable[..., nx.Graph]] = {
    "ba": barabasi_albert,
    "ws": watts_strogatz,
    "forest-fire": forest_fire,
    "kronecker": kronecker,
    "grid": grid,
    "triangular": triangular,
    "tree": tree,
    "circulant": circulant,
    "erdos-renyi": erdos_renyi,
    "cliques": cliques,
    "geometric": geometric,
}
