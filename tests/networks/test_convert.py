from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from cgin.checks import TooLargeError
from cgin.networks.convert import adjacency, simple_graph


def test_a_multigraph_becomes_an_independent_simple_copy():
    given = nx.MultiDiGraph([("b", "a"), ("a", "b"), ("a", "a")])
    given.add_node("c", age=30)
    graph = simple_graph(given)
    assert (list(graph), list(graph.edges)) == (["b", "a", "c"], [("b", "a")])
    assert adjacency(graph).toarray().tolist() == [[0, 1, 0], [1, 0, 0], [0, 0, 0]]
    graph.nodes["c"]["age"] += 1
    assert (given.nodes["c"]["age"], len(given.edges)) == (30, 3)


@pytest.mark.parametrize("kind", [sparse.coo_array, sparse.csr_matrix, sparse.csc_array])
def test_a_stored_zero_is_no_edge(kind):
    matrix = kind(([2.0, 0.0, 1.0], ([2, 1, 3], [0, 2, 3])), shape=(4, 4))
    graph = simple_graph(matrix)
    assert (list(graph), list(graph.edges(data="weight"))) == ([0, 1, 2, 3], [(0, 2, 2.0)])
    assert matrix.nnz == 3


def test_an_edge_table_keeps_its_types():
    table = pd.DataFrame({"weight": [0.5, None, 0], "Source": [3, 1, 1], "Target": [1, "1", 9]})
    before = table.copy()
    graph = simple_graph(table)
    assert list(graph) == [3, 1, "1", 9]
    assert list(graph.edges(data=True)) == [(3, 1, {"weight": 0.5}), (1, "1", {})]
    assert table.equals(before)


@pytest.mark.parametrize("rows", [[(0, 1), (1, 2)], [(0, 1, 5), (1, 2, 5), (0, 1, 7)]])
def test_a_square_table_of_edges_is_not_a_matrix(rows):
    assert list(simple_graph(pd.DataFrame(rows)).edges) == [(0, 1), (1, 2)]


@pytest.mark.parametrize("nodes", ["abc", range(3), range(6)])
def test_an_adjacency_table_is_not_a_list_of_edges(nodes):
    path = nx.path_graph(nodes)
    table = nx.to_pandas_adjacency(path)
    for saved in (table, table.rename(columns=str), table.iloc[:, ::-1]):
        assert list(simple_graph(saved).edges) == list(path.edges)


def test_torch_geometric_data_keeps_isolated_nodes():
    import torch
    from torch_geometric.data import Data, HeteroData

    pairs = torch.tensor([[2, 0], [0, 2]])
    graph = simple_graph(Data(edge_index=pairs, num_nodes=4))
    assert (list(graph), list(graph.edges)) == ([0, 1, 2, 3], [(0, 2)])
    for bad in (HeteroData(), Data(num_nodes=2), Data(edge_index=pairs, num_nodes=2)):
        with pytest.raises(ValueError, match="edge_index"):
            simple_graph(bad)


@pytest.mark.parametrize(
    ("network", "message"),
    [
        ("contacts.csv", "read_graph"),
        (Path("contacts.csv"), "read_graph"),
        (np.ones((2, 2)), "csr_array"),
        (None, "not NoneType"),
        (nx.Graph([(1, 1)]), "no edges"),
        (sparse.csr_array(np.ones((2, 3))), "square"),
        (sparse.csr_array([[0, np.nan], [0, 0]]), "no edges"),
        (pd.DataFrame({"name": ["Ana"]}), "two columns"),
        (pd.DataFrame({"source": [1, 2], "target": ["2", "3"]}), "one type"),
        (pd.DataFrame(2 * np.eye(6)[::-1]).reset_index(), "rows may not be edges"),
        (pd.DataFrame(columns=["source", "target"]), "no edges"),
        (pd.DataFrame({"source": ["a", "b"], "target": ["b", None]}), "Row 1"),
        (pd.DataFrame([("a", "knows", "b"), ("b", "knows", "c")]), "'source' and 'target'"),
    ],
)
def test_bad_input(network, message):
    with pytest.raises(ValueError, match=message):
        simple_graph(network)


def test_a_billion_nodes_are_refused():
    with pytest.raises(TooLargeError):
        simple_graph(sparse.coo_array(([1], ([0], [1])), shape=(10**9, 10**9)))
