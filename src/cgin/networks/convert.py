"""Turn what users hold in memory into a simple graph, and that into a matrix."""

import logging
from os import PathLike
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd
from scipy.sparse import coo_array, csr_array, issparse

from cgin.networks.reading.cells import is_zero
from cgin.networks.reading.columns import choose_ends
from cgin.networks.simplify import (
    Listing,
    build_graph,
    check_size,
    listed_edges,
    weight_heading,
    weight_key,
)

__all__ = [
    "adjacency",
    "as_graph",
    "build_graph",
    "from_pairs",
    "listed_edges",
    "simple_graph",
    "weight_key",
]

logger = logging.getLogger(__name__)
RENAME = "Call the columns of the two ends 'source' and 'target'."


def as_graph(network: Any) -> nx.Graph:
    """Return a simple graph of the same kind. One that is simple already is not copied.

    Parameters
    ----------
    network : networkx.Graph, SciPy sparse matrix, pandas.DataFrame or torch_geometric.data.Data
        A DataFrame is read as a file's table is. A table, matrix or Data is directed if it lists
        some pairs both ways and others one way. In a matrix or a weight column, 0 is no edge and
        NaN is unknown.

    Examples
    --------
    >>> table = pd.DataFrame({"from": ["Ana", "Bo"], "to": ["Bo", "Ana"], "weight": [1, 5]})
    >>> list(as_graph(table).edges(data="weight"))
    [('Ana', 'Bo', 1), ('Bo', 'Ana', 5)]
    """
    simple = isinstance(network, nx.Graph) and not network.is_multigraph()
    if simple and not nx.is_empty(network) and not nx.number_of_selfloops(network):
        return network
    listing = _listing(network)
    graph = _simplified(listing, network)
    if listing.losses:
        logger.warning("In the network given: %s.", "; ".join(listing.losses))
    return graph


def simple_graph(network: Any) -> nx.Graph:
    """Return a simple undirected copy of what `as_graph` takes, with the nodes in order.

    Examples
    --------
    >>> calls = nx.DiGraph([("Ana", "Bo", {"weight": 1}), ("Bo", "Ana", {"weight": 5})])
    >>> list(simple_graph(calls).edges(data="weight"))
    [('Ana', 'Bo', 6)]
    """
    listing = _listing(network)
    listing.directed = False
    return _simplified(listing, network)


def _simplified(listing: Listing, network: Any) -> nx.Graph:
    graph = listing.graph()
    if isinstance(network, nx.Graph):
        graph.graph.update(network.graph)
    return graph


def _listing(network: Any) -> Listing:
    if isinstance(network, nx.Graph):
        listing = Listing(nodes=dict(network.nodes(data=True)), directed=network.is_directed())
        listing.extend(listed_edges(network))
        return listing
    if issparse(network):
        return _from_matrix(network)
    if isinstance(network, pd.DataFrame):
        return _from_table(network)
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


def _from_matrix(matrix: Any, names: Any = None) -> Listing:
    if matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1]:
        raise ValueError(
            f"An adjacency matrix must be square, and this one has the shape {matrix.shape}. "
            "Give it one row and one column for each node."
        )
    check_size(n := matrix.shape[0])
    names = names or range(n)
    entries = coo_array(matrix, copy=True)
    entries.sum_duplicates()
    entries.eliminate_zeros()
    gaps = np.isnan(entries.data) & (entries.row != entries.col)
    silent = np.bincount(entries.row[gaps], minlength=n) == max(n - 1, 1)
    listing = Listing(
        nodes={names[i]: {"nonrespondent": True} if silent[i] else {} for i in range(n)}
    )
    for i, j, weight in zip(
        entries.row.tolist(), entries.col.tolist(), entries.data.tolist(), strict=True
    ):
        if weight != weight:
            listing.unknown.append((names[i], names[j]))
        else:
            listing.extend([(names[i], names[j], {"weight": weight})])
    if silent[entries.col[~np.isnan(entries.data)]].any():
        listing.directed = True
    return listing


def _from_table(table: pd.DataFrame) -> Listing:
    if _is_adjacency(table):
        square = table.rename(columns=str)[list(map(str, table.index))]
        cells = square.to_numpy(dtype=float, na_value=np.nan)
        return _from_matrix(coo_array(cells), table.index.tolist())
    if table.shape[1] < 2:
        raise ValueError(f"An edge table needs two columns, not {table.shape[1]}. {RENAME}")
    if table.empty:
        return Listing()
    columns = [
        column.astype(object).where(column.notna(), None).tolist() for _, column in table.items()
    ]
    named = not pd.api.types.is_integer_dtype(table.columns)
    header = list(map(str, table.columns)) if named else []
    texts = [["" if value is None else str(value) for value in column] for column in columns]
    a, b = choose_ends(header, texts, RENAME)
    if gaps := [texts[end].index("") for end in (a, b) if "" in texts[end]]:
        raise ValueError(
            f"Row {table.index[min(gaps)]} of the edge table lacks an end. Fill it in or drop it; "
            "pandas.read_csv reads a name such as NA as missing, and cgin.read_graph does not."
        )
    if set(columns[a]).isdisjoint(columns[b]) and not set(texts[a]).isdisjoint(texts[b]):
        raise ValueError(
            "The edge table holds the same nodes as numbers in one column and as text in the "
            "other. Give both one type, as with table.astype(str)."
        )
    others = [(key, i) for i, key in enumerate(table.columns) if i not in (a, b)]
    edges = (
        (row[a], row[b], {key: row[i] for key, i in others if row[i] is not None})
        for row in zip(*columns, strict=True)
    )
    weight = weight_heading(tuple(key for key, _ in others))
    listing = Listing(
        nodes={name: {} for row in zip(columns[a], columns[b], strict=True) for name in row}
    )
    listing.extend(edge for edge in edges if not is_zero(edge[2].get(weight)))
    return listing


def _is_adjacency(table: pd.DataFrame) -> bool:
    # read_csv makes numbers of the names at the side, and text of those on top.
    side, top = set(map(str, table.index)), set(map(str, table.columns))
    if table.empty or side != top or table.shape != (len(side), len(top)):
        return False
    # With pandas' default numbering, a few edges can make a square too.
    small = table.index.tolist() == list(range(len(table))) and len(table) <= 4
    numeric = all(map(pd.api.types.is_numeric_dtype, table.dtypes))
    return numeric and not (small and np.diag(table).any())


def _from_data(data: Any) -> Listing:
    if hasattr(data, "edge_types") or getattr(data, "edge_index", None) is None:
        raise ValueError(
            f"This {type(data).__name__} has no single edge_index. Pass one Data: dataset[0] for a "
            "data set, or data.to_homogeneous() for a HeteroData."
        )
    pairs = np.array(data.edge_index.tolist(), dtype=int)
    n_nodes = int(data.num_nodes)
    check_size(n_nodes)
    if pairs.ndim != 2 or len(pairs) != 2 or ((pairs < 0) | (pairs >= n_nodes)).any():
        raise ValueError(f"edge_index must have two rows, of node numbers from 0 to {n_nodes - 1}.")
    x = getattr(data, "x", None)
    rows = [] if x is None else x.detach().cpu().to_dense().numpy()
    nodes = {i: {"x": rows[i]} if len(rows) else {} for i in range(n_nodes)}
    return Listing("Data", nodes, *pairs.tolist())


def from_pairs(pairs: np.ndarray, n_nodes: int) -> csr_array:
    """Return the symmetric 0/1 matrix of distinct undirected pairs, given with shape (k, 2)."""
    u, v = np.concatenate([pairs, pairs[:, ::-1]]).T.astype(np.int32)
    return csr_array((np.ones(len(u)), (u, v)), shape=(n_nodes, n_nodes))


def adjacency(graph: nx.Graph) -> csr_array:
    """Return the 0/1 adjacency matrix of a simple graph, in node order. Weights are ignored."""
    index = {node: i for i, node in enumerate(graph)}
    ends = np.fromiter((index[node] for edge in graph.edges for node in edge), dtype=np.int32)
    return from_pairs(ends.reshape(-1, 2), len(graph))
