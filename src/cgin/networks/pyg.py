"""Read a torch-geometric `Data`, and make one. This imports torch, so import it only at need."""

from collections.abc import Iterable
from itertools import islice, repeat
from numbers import Integral
from typing import Any

import numpy as np
import torch
from torch_geometric.data import Data, HeteroData
from torch_geometric.utils import is_sparse, is_undirected, to_edge_index

from cgin.networks.reading.ties import take_ties
from cgin.networks.simplify import Listing, Network, check_size

DTYPES = "dtypes"  # a graph attribute: a Data's node attributes, each with the type to give back


def from_data(data: Any) -> Listing:
    """Return the nodes and edges of a Data, or of a HeteroData that has one or two node types."""
    if isinstance(data, HeteroData) and data.edge_types:
        data = data.to_homogeneous()
    fields = data.to_dict() if isinstance(data, Data) else {}
    index = fields.get("edge_index", fields.pop("adj_t", None))
    if index is None:
        raise ValueError(
            f"This {type(data).__name__} has no edge_index or adj_t. Pass one, as dataset[0]."
        )
    if is_sparse(index):
        n = index.size(0)
        index, fields["edge_weight"] = to_edge_index(index.clone())
    else:
        n = int(data.num_nodes)
    check_size(n)
    pairs = np.array(index.tolist(), dtype=int)
    if pairs.shape[:-1] != (2,) or ((pairs < 0) | (pairs >= n)).any():
        raise ValueError(f"edge_index must have two rows, of node numbers from 0 to {n - 1}.")
    u, v = pairs if "edge_index" in fields else pairs[::-1]  # adj_t has the targets as its rows

    listing = Listing("Data", {i: {} for i in range(n)}, u.tolist(), v.tolist())
    if not is_undirected(index.long(), num_nodes=n):
        listing.directed = True
    if "edge_type" in fields and "node_type" in fields and data.node_type.any():
        types = fields["bipartite"] = data.node_type
        if types.max() > 1 or (types[u] == types[v]).any():
            raise ValueError(
                "Several node types can be completed only as a two-mode network: two types, with "
                "no ties within either. Take one relation of the HeteroData at a time, with "
                "data.edge_type_subgraph([edge_type])."
            )
    _take_fields(listing, fields)
    return listing


def _take_fields(listing: Listing, fields: dict) -> None:
    """Give the edges their weights and marks, and the nodes each field with a row for each."""
    # The weights are the first field that has one number for each edge, and not all 1.
    for key in "edge_weight", "weight", "edge_attr":
        if torch.is_tensor(fields.get(key)) and fields[key].numel() == len(listing.sources):
            weights = fields.pop(key).flatten()
            if (weights != 1).any():
                listing.data = [{"weight": weight} for weight in weights.tolist()]
                break
    if "edge_inferred" in fields:
        marks = zip(listing.data or repeat({}), fields["edge_inferred"].tolist(), strict=False)
        listing.data = [record | {"inferred": mark} for record, mark in marks]
    if key == "edge_weight":  # elsewhere 0 may be a code for a kind of edge, so that edge stays
        take_ties(listing)

    dtypes = listing.about[DTYPES] = {}
    for key, tensor in fields.items():
        if (
            "edge" not in key
            and torch.is_tensor(tensor)
            and tensor.shape[:1] == (len(listing.nodes),)
        ):
            dtypes[key] = tensor.dtype
            if tensor.dtype == torch.bfloat16:  # which NumPy lacks
                tensor = tensor.float()
            values = tensor.to_dense().numpy(force=True)
            for node, value in enumerate(values.tolist() if key == "inferred" else values):
                listing.nodes[node][key] = value


def to_data(network: Network, weights: np.ndarray | None, first: Iterable) -> Data:
    """Return a network as a Data, with the nodes `first` in that order: see `Completion.to_pyg`."""
    numbered = range(sum(isinstance(name, Integral) for name in network.nodes))
    if numbered and set(islice(network.nodes, len(numbered))) == set(numbered):
        first = numbered  # so that node i has row i
    names = [name for name in dict.fromkeys([*first, *network.nodes]) if name in network.nodes]
    data = Data(num_nodes=len(names), name=names)

    nodes = [network.nodes[name] for name in names]
    dtypes = {"x": None, "y": None} | network.about.get(DTYPES, {})
    for key, dtype in dtypes.items():
        values = np.array([node[key] for node in nodes if key in node])
        if len(values) and values.dtype.kind in "biuf":
            blank = -1 if key == "y" and values.dtype != bool else 0
            column = np.full((len(nodes), *values.shape[1:]), blank).astype(values.dtype)
            column[[key in node for node in nodes]] = values
            # Layers expect single precision, where NetworkX's numbers have double.
            usual = torch.float if values.dtype == float else None
            data[key] = torch.tensor(column, dtype=dtype or usual)
    if "bipartite" in data:
        data.node_type = data.bipartite  # which added nodes have too
    data.inferred = torch.tensor([node.get("inferred") is True for node in nodes])

    row = {name: i for i, name in enumerate(names)}
    ends = network.at_ends(map(row.get, network.nodes))
    ways = [ends] if network.directed else [ends, ends[::-1]]
    data.edge_index = torch.tensor(np.hstack(ways).astype(int, order="C"))
    marks = [tie.get("inferred") is True for tie in network.data]
    data.edge_inferred = torch.tensor(marks * len(ways))
    if weights is not None:
        data.edge_weight = torch.tensor(weights).float().tile(len(ways))
    return data
