"""Every network that the book uses, by name, or a reader's own from a file."""

from inspect import signature
from pathlib import Path
from typing import Any

import networkx as nx

from cgin.checks import one_of, whole_number
from cgin.networks.convert import simple_graph
from cgin.networks.downloads import GROUPS, fetch
from cgin.networks.generators import GENERATORS
from cgin.networks.reading import read_graph

BUILT_IN = {"les-miserables": nx.les_miserables_graph, "karate": nx.karate_club_graph}
REAL_NETWORKS = tuple(GROUPS["paper"])
NETWORKS = (*REAL_NETWORKS, *GROUPS["further"], *BUILT_IN, *GENERATORS)


def load_network(name: str | Path, seed: int = 0, **parameters: Any) -> nx.Graph:
    """Return a data set, a generated network or a file's, as a simple undirected graph.

    Parameters
    ----------
    name : str or Path
        One of the paper's real networks ("co-author", "bio-s", "bio-d", "power", "cora") or a
        further one ("sfhh", "ca-grqc"), which are read from the folder in ``CGIN_DATA`` or else
        downloaded once; a network that ships with NetworkX ("les-miserables", "karate"); or a
        generator ("ba", "ws", "forest-fire", "kronecker", "grid", "circulant", "erdos-renyi",
        "triangular", "tree", "cliques", "geometric"), by default at the paper's size. Anything
        else is the path of a file for `read_graph`. Of a file, as in the paper, only who is joined
        to whom is kept.
    seed : int
        Decides a generator's draw.
    **parameters
        A generator's own parameters, such as ``n=200, p=0.1`` for "ws".

    Examples
    --------
    >>> import cgin
    >>> graph = cgin.load_network("ws", n=200)
    >>> len(graph), graph.number_of_edges()
    (200, 400)
    """
    seed = whole_number("seed", seed, 0)
    if name in GENERATORS:
        *known, _ = signature(GENERATORS[name]).parameters  # the last is the seed
        for parameter in parameters:
            one_of(f"parameter of {name}", parameter, known)
        try:
            return simple_graph(GENERATORS[name](seed=seed, **parameters))
        except (nx.NetworkXError, TypeError) as error:
            raise ValueError(f"Cannot generate {name!r} from {parameters}: {error}") from error
    if name not in NETWORKS and not Path(str(name)).expanduser().is_file():
        raise ValueError(
            f"Unknown network {str(name)!r}. Choose from: {', '.join(NETWORKS)}; or give the path "
            "of a file that exists."
        )
    if parameters:
        raise ValueError(f"{str(name)!r} is a fixed data set, so it takes no parameters.")
    if name in BUILT_IN:
        return simple_graph(BUILT_IN[name]())
    if name not in NETWORKS:
        return nx.from_dict_of_lists(nx.to_dict_of_lists(read_graph(name, quiet=True)))
    # Numbered order, so that a seed's split does not depend on how the file lists its edges.
    listed = read_graph(fetch(str(name)), directed=False, quiet=True)
    graph = nx.empty_graph(sorted(map(int, listed)))
    graph.add_edges_from((int(u), int(v)) for u, v in listed.edges)
    return graph
