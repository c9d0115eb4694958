"""Turn what users hold in memory into a simple graph, and that into a matrix."""

import logging
from os import PathLike
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd
from scipy.sparse import csr_array, find, issparse

from cgin.networks.reading.frames import read_frame
from cgin.networks.reading.ties import take_ties
from cgin.networks.simplify import Listing, Network, check_size, listed_edges

logger = logging.getLogger(__name__)
# A graph attribute that names a Data's node attributes other than `x`. No model may see labels.
HELD_OUT = "held_out"


def as_network(network: Any) -> Network:
    """Return a simple graph of the same kind, as arrays.

    Parameters
    ----------
    network : networkx.Graph, SciPy sparse matrix, pandas.DataFrame or torch_geometric.data.Data
        A DataFrame is read as a file's table is. A table or matrix is directed if it lists some
        pairs both ways and others one way, and a Data unless it lists every pair both ways. In a
        matrix or a weight column, 0 is no edge and NaN is unknown.

    Examples
    --------
    >>> table = pd.DataFrame({"from": ["Ana", "Bo"], "to": ["Bo", "Ana"], "weight": [1, 5]})
    >>> list(as_network(table).graph().edges(data="weight"))
    [('Ana', 'Bo', 1), ('Bo', 'Ana', 5)]
    """
    if isinstance(network, Network):
        return network
    simple = isinstance(network, nx.Graph) and not network.is_multigraph()
    if simple and network.size() and not nx.number_of_selfloops(network):
        return Network.of(network)
    listing = _listing(network)
    network = listing.simplified()
    if listing.losses:
        logger.warning("In the network given: %s.", "; ".join(listing.losses))
    return network


def simple_graph(network: Any) -> nx.Graph:
    """Return a simple undirected copy of what `as_network` takes, with the nodes in order.

    Examples
    --------
    >>> calls = nx.DiGraph([("Ana", "Bo", {"weight": 1}), ("Bo", "Ana", {"weight": 5})])
    >>> list(simple_graph(calls).edges(data="weight"))
    [('Ana', 'Bo', 6)]
    """
    listing = _listing(network)
    listing.directed = False
    return listing.simplified().graph()


def _listing(network: Any) -> Listing:
    if isinstance(network, nx.Graph):
        listing = Listing(
            nodes=dict(network.nodes), directed=network.is_directed(), about=network.graph
        )
        for edge in listed_edges(network):
            listing.add_edge(*edge)
        return listing
    if issparse(network):
        return _from_matrix(network)
    if isinstance(network, pd.DataFrame | pd.Series):
        return read_frame(network)
    if any(kind.__module__.startswith("torch_geometric.") for kind in type(network).__mro__):
        from cgin.networks.pyg import from_data  # which imports torch

        listing = from_data(network)
        listing.about[HELD_OUT] = [key for key in listing.nodes.get(0, ()) if key != "x"]
        return listing
    if isinstance(network, str | PathLike):
        raise ValueError(
            f"Expected a graph, not the text or path {str(network)!r}. Read a file with "
            "cgin.read_graph(path), or a data set with cgin.load_network(name)."
        )
    raise ValueError(
        "Expected a NetworkX graph, a SciPy sparse matrix, a pandas edge table or a "
        f"torch-geometric Data, not {type(network).__name__}. Wrap a dense matrix in "
        "scipy.sparse.csr_array(), or a list of edges in networkx.Graph()."
    )


def _from_matrix(matrix: Any) -> Listing:
    n = matrix.shape[0]
    if matrix.shape != (n, n):
        raise ValueError(
            f"An adjacency matrix must be square, and this one has the shape {matrix.shape}. "
            "Give it one row and one column for each node."
        )
    check_size(n)
    sources, targets, weights = (part.tolist() for part in find(matrix))
    listing = Listing("matrix", {}, sources, targets, [{"weight": weight} for weight in weights])
    listing.add_nodes(range(n))
    take_ties(listing)
    return listing


def from_pairs(pairs: np.ndarray, n_nodes: int) -> csr_array:
    """Return the symmetric 0/1 matrix of pairs, given with shape (k, 2)."""
    ends = pairs.T.astype(np.int32)
    A = csr_array((np.ones(ends.size), (ends.ravel(), ends[::-1].ravel())), (n_nodes, n_nodes))
    A.data[:] = 1  # where a pair is listed both ways
    return A


def adjacency(graph: nx.Graph) -> csr_array:
    """Return the 0/1 adjacency matrix of a simple graph, in node order. Weights are ignored."""
    return from_pairs(Network.of(graph).ends, len(graph))
