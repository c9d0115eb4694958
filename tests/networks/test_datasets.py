import pytest

from cgin import load_network
from cgin.labels import label
from cgin.networks import datasets
from cgin.networks.downloads import is_available

SIZES = {
    "co-author": (379, 914),
    "bio-s": (924, 3239),
    "bio-d": (636, 3959),
    "power": (1723, 2394),
    "cora": (2708, 5278),
    "les-miserables": (77, 254),
    "karate": (34, 78),
}


@pytest.mark.parametrize("name", SIZES)
def test_sizes_are_the_published_ones(name):
    if not is_available(name):
        pytest.skip(f"{name} is neither in CGIN_DATA nor in the cache")
    graph = load_network(name)
    assert (len(graph), graph.number_of_edges()) == SIZES[name]


def test_nodes_come_in_numbered_order_and_nothing_is_logged(tmp_path, monkeypatch, caplog):
    (path := tmp_path / "toy.edges").write_text("10 9\n9 10\n2 10\n")
    monkeypatch.setattr(datasets, "fetch", lambda name: path)
    graph = load_network("cora")
    assert (list(graph), sorted(graph.edges)) == ([2, 9, 10], [(2, 10), (9, 10)])
    assert not caplog.records


def test_the_seed_decides_a_generated_network():
    first, again, other = (list(load_network("ba", seed, n=50).edges) for seed in (1, 1, 2))
    assert first == again != other


@pytest.mark.parametrize(
    ("name", "parameters", "message"),
    [
        ("coauthor", {}, "Choose from: co-author"),
        ("ws", {"size": 5}, "Choose from: n, k, p"),
        ("ba", {"n": 2, "m": 5}, "Cannot generate"),
        ("karate", {"n": 5}, "no parameters"),
        ("ba", {"seed": -1}, "whole number"),
    ],
)
def test_bad_requests(name, parameters, message):
    with pytest.raises(ValueError, match=message):
        load_network(name, **parameters)


def test_a_file_gives_its_plain_network_and_is_labelled_without_its_folder(tmp_path):
    (path := tmp_path / "my_net.csv").write_text("source,target,weight\nb,a,2\na,b,1\na,c,5\n")
    for name in (path, str(path)):
        graph = load_network(name)
        assert not graph.is_directed()
        assert list(graph.edges(data=True)) == [("b", "a", {}), ("a", "c", {})]
    assert label(str(path)) == label("my_net.csv") == "my_net.csv"
    with pytest.raises(ValueError, match="a file that exists"):
        load_network(tmp_path / "other.csv")
