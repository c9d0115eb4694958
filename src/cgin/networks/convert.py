"""Turn what users hold in memory into a simple graph, and that into a matrix or a Data."""

import logging
from itertools import repeat
from numbers import Integral
from os import PathLike
from typing import TYPE_CHECKING, Any

import networkx as nx
import numpy as np
import pandas as pd
from scipy.sparse import coo_array, csr_array, issparse

from cgin.networks.reading.frames import read_frame
from cgin.networks.reading.ties import take_ties
from cgin.networks.simplify import Listing, Network, check_size, listed_edges

if TYPE_CHECKING:
    from torch_geometric.data import Data

logger = logging.getLogger(__name__)
# A graph attribute that names a Data's node attributes other than `x`. No model may see labels.
HELD_OUT = "held_out"


def as_network(network: Any) -> Network:
    """Return a simple graph of the same kind, as arrays.

    Parameters
    ----------
    network : networkx.Graph, SciPy sparse matrix, pandas.DataFrame or torch_geometric.data.Data
        A DataFrame is read as a file's table is. A table, matrix or Data is directed if it lists
        some pairs both ways and others one way. In a matrix or a weight column, 0 is no edge and
        NaN is unknown.

    Examples
    --------
    >>> table = pd.DataFrame({"from": ["Ana", "Bo"], "to": ["Bo", "Ana"], "weight": [1, 5]})
    >>> list(as_network(table).graph().edges(data="weight"))
    [('Ana', 'Bo', 1), ('Bo', 'Ana', 5)]
    """
    if isinstance(network, Network):
        return network
    simple = isinstance(network, nx.Graph) and not network.is_multigraph()
    if simple and not nx.is_empty(network) and not nx.number_of_selfloops(network):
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
        listing = Listing(nodes=dict(network.nodes(data=True)), directed=network.is_directed())
        listing.extend(listed_edges(network))
        listing.about = network.graph
        return listing
    if issparse(network):
        return _from_matrix(network)
    if isinstance(network, pd.DataFrame | pd.Series):
        return read_frame(network)
    if any(kind.__module__.startswith("torch_geometric.") for kind in type(network).__mro__):
        return _from_data(network)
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
    if matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1]:
        raise ValueError(
            f"An adjacency matrix must be square, and this one has the shape {matrix.shape}. "
            "Give it one row and one column for each node."
        )
    check_size(n := matrix.shape[0])
    entries = coo_array(matrix, copy=True)
    entries.sum_duplicates()
    entries.eliminate_zeros()
    data = [{"weight": weight} for weight in entries.data.tolist()]
    nodes: dict[int, Any] = {i: {} for i in range(n)}
    take_ties(listing := Listing("matrix", nodes, entries.row.tolist(), entries.col.tolist(), data))
    return listing


def _from_data(data: Any) -> Listing:
    if hasattr(data, "edge_types") or getattr(data, "edge_index", None) is None:
        raise ValueError(
            f"This {type(data).__name__} has no single edge_index. Pass one Data: dataset[0] for a "
            "data set, or data.to_homogeneous() for a HeteroData."
        )
    index, weights = data.edge_index, data.edge_weight
    if "sparse" in str(index.layout):
        index = index.to_sparse_coo().coalesce()
        index, weights, n = index.indices(), index.values(), len(index)
    else:
        n = int(data.num_nodes)
    check_size(n)
    pairs = np.array(index.tolist(), dtype=int)
    if pairs.ndim != 2 or len(pairs) != 2 or ((pairs < 0) | (pairs >= n)).any():
        raise ValueError(f"edge_index must have two rows, of node numbers from 0 to {n - 1}.")
    listing = Listing("Data", {i: {} for i in range(n)}, *pairs.tolist())
    if weights is not None and weights.numel() == pairs.shape[1] and (weights != 1).any():
        listing.data = [{"weight": weight} for weight in weights.flatten().tolist()]
    if "edge_inferred" in data:
        marks = zip(listing.data or repeat({}), data.edge_inferred.tolist(), strict=False)
        listing.data = [record | {"inferred": mark} for record, mark in marks]
    for key, tensor in data:
        if hasattr(tensor, "to_dense") and tensor.shape[:1] == (n,) and "edge" not in key:
            values = tensor.detach().cpu().to_dense().numpy()
            for i, value in enumerate(values.tolist() if key == "inferred" else values):
                listing.nodes[i][key] = value
    listing.about[HELD_OUT] = [key for key in listing.nodes.get(0, ()) if key != "x"]
    if listing.data:
        take_ties(listing)
    return listing


def to_data(network: Network, weights: np.ndarray | None, first: np.ndarray) -> "Data":
    """Return a network as a Data, with the nodes `first` in that order: see `Completion.to_pyg`."""
    import torch  # slow to import, and seldom needed
    from torch_geometric.data import Data

    names, nodes = list(network.nodes), list(network.nodes.values())
    n_named = sum(isinstance(name, Integral) for name in names)
    if n_named and set(names[:n_named]) == set(range(n_named)):  # node i goes to row i
        first = np.arange(n_named)
    row = {name: i for i, name in enumerate(first)}
    order = np.argsort([row.get(name, len(row)) for name in names], kind="stable")
    data = Data(num_nodes=len(names), name=[names[i] for i in order])
    for key in {"x", "y", *network.about.get(HELD_OUT, ())}:
        values = np.array([node[key] for node in nodes if key in node])
        if len(values) and values.dtype.kind in "biuf":
            column = np.full((len(nodes), *values.shape[1:]), -(key == "y")).astype(values.dtype)
            column[[key in node for node in nodes]] = values
            data[key] = torch.from_numpy(column[order])
    data.inferred = torch.tensor([nodes[i].get("inferred") is True for i in order])
    ends, ways = np.argsort(order)[network.ends], 2 - network.directed
    data.edge_index = torch.from_numpy(np.vstack([ends, ends[:, ::-1]][:ways]).T.copy())
    data.edge_inferred = torch.tensor([tie.get("inferred") is True for tie in network.data] * ways)
    if weights is not None:
        data.edge_weight = torch.tensor(np.tile(weights, ways), dtype=torch.float)
    return data


def from_pairs(pairs: np.ndarray, n_nodes: int) -> csr_array:
    """Return the symmetric 0/1 matrix of pairs, given with shape (k, 2)."""
    u, v = pairs.T.astype(np.int32)
    A = csr_array((np.ones(2 * len(u)), (np.append(u, v), np.append(v, u))), (n_nodes, n_nodes))
    A.data[:] = 1  # where a pair is listed both ways
    return A


def adjacency(graph: nx.Graph) -> csr_array:
    """Return the 0/1 adjacency matrix of a simple graph, in node order. Weights are ignored."""
    return from_pairs(Network.of(graph).ends, len(graph))
