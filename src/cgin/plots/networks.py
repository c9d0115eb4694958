"""Draw networks: lay one out, place inferred nodes on that layout, and mark what is missing."""

from collections.abc import Hashable, Iterable, Mapping

import networkx as nx
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from scipy.sparse import csr_array
from scipy.sparse.csgraph import shortest_path

from cgin.networks.convert import adjacency
from cgin.plots import theme
from cgin.problem import Split

Places = dict[Hashable, tuple[float, float]]
_MAX_DISTANCES = 200_000  # past this many pairs, distances to a sample of nodes stand in for all
_GOLDEN_ANGLE = 2.4  # in radians; successive turns by it seldom point the same way
_GAP = 0.8  # between components


def layout(graph: nx.Graph) -> Places:
    """Place the nodes so that an edge is about 1 long, with the components in rows by size.

    The same graph always gets the same places. Time is linear in nodes and edges.

    Examples
    --------
    >>> import math
    >>> places = layout(nx.path_graph("abc"))
    >>> round(math.dist(places["a"], places["c"]), 1)
    2.0
    """
    A = adjacency(graph)
    rng = np.random.default_rng(0)
    parts = sorted(map(sorted, nx.connected_components(nx.Graph(A))), key=len, reverse=True)
    shapes = [_stress(A[part][:, part], rng) if len(part) > 1 else np.zeros(1) for part in parts]
    boxes = [(np.ptp(z.real) + _GAP, np.ptp(z.imag) + _GAP) for z in shapes]
    row_width = max(boxes[0][0], np.prod(boxes, axis=1).sum() ** 0.5)  # to fill a rough square
    points = np.empty(len(graph), complex)
    left = top = bottom = 0.0
    for part, z, (width, height) in zip(parts, shapes, boxes, strict=True):
        if left + width > row_width:
            left = 0
            top = bottom
        points[part] = z + complex(left - z.real.min(), top - z.imag.max())
        left += width
        bottom = min(bottom, top - height)
    return {node: (z.real, z.imag) for node, z in zip(graph, points, strict=True)}


def place_inferred(completed: nx.Graph, places: Places) -> Places:
    """Place the nodes of `completed` that `places` lacks among their neighbours; move no other.

    Those with no path to a placed node go in a row underneath.

    Examples
    --------
    >>> x, y = place_inferred(nx.path_graph("a?b"), {"a": (0, 0), "b": (4, 0)})["?"]
    >>> round(x), round(y)
    (2, 0)
    """
    placed = {node: places[node] for node in completed if node in places}
    xs, ys = zip(*placed.values(), strict=True)
    for node in nx.multi_source_dijkstra_path_length(completed, placed, weight=None):
        if node not in placed:  # the nearest come first, so a neighbour has a place
            x, y = np.mean([placed[v] for v in completed[node] if v in placed], axis=0)
            # A small step aside, or a node with one neighbour would hide it.
            turn = _GOLDEN_ANGLE * len(placed)
            placed[node] = x + 0.3 * np.cos(turn), y + 0.3 * np.sin(turn)
    stray = [node for node in completed if node not in placed]
    spacing = max(np.ptp(xs), 1) / (len(stray) + 1)
    left = min(xs)
    below = min(ys) - 0.6
    return placed | {node: (left + i * spacing, below) for i, node in enumerate(stray, 1)}


def draw(
    ax: Axes,
    graph: nx.Graph,
    places: Places,
    missing: Iterable[Hashable] = (),
    title: str = "",
    size: float | None = None,
    observed: nx.Graph | None = None,
    colours: Mapping[Hashable, str] | None = None,
) -> None:
    """Draw a network, with its `missing` nodes as pink squares and their edges in pink.

    A node that `places` lacks, such as one that a sample added, is missing too, and goes among its
    neighbours. Missing nodes with no edge get a note that says so, or they would look like a fault.
    `size` is a node's area in square points; by default it shrinks as `places` grows. Pass a
    title that holds a user's text through `theme.literal`. Given the `observed` graph, only the
    edges that it lacks are pink. `colours` gives every node a colour of its own.

    Examples
    --------
    >>> star = nx.star_graph(5)
    >>> fig, ax = theme.figure()
    >>> draw(ax, star, layout(star), missing=[0], title="A lost hub")
    """
    added = graph.nodes - places.keys()
    if added:
        places = place_inferred(graph, places)
    lost = added.union(missing)
    if observed is None:
        observed = graph.subgraph(graph.nodes - lost)
    size = size or 200 / len(places) ** 0.5
    for is_lost, edge_colour, colour, shape in (
        (False, theme.CONTROL, theme.OBSERVED, "o"),
        (True, theme.MISSING, theme.MISSING, "s"),
    ):
        nodes = [node for node in graph if (node in lost) == is_lost]
        nx.draw(
            graph,
            places,
            ax,
            nodelist=nodes,
            node_size=size,
            node_color=[colours[node] for node in nodes] if colours else colour,
            node_shape=shape,
            linewidths=0,
            edgelist=[edge for edge in graph.edges() if observed.has_edge(*edge) != is_lost],
            edge_color=edge_colour,
            width=size**0.3 / 4,
            arrows=False,
        )
    alone = set(nx.isolates(graph)).difference(observed)
    if alone:  # which stand at the bottom
        note = f"{len(alone)} missing, with no tie"
        ax.annotate(
            note, (0.5, -0.03), xycoords=ax, color=theme.MISSING, size=9, ha="center", va="top"
        )
    ax.margins(0.02)  # NetworkX has added its own
    ax.set_title(title)


def beside_truth(split: Split, completed: nx.Graph, places: Places | None = None) -> Figure:
    """Return a figure of the true network and a completed one, with the observed nodes alike.

    `places` lays out the whole of `split.graph`; by default `layout` does.

    Examples
    --------
    >>> import cgin
    >>> split = cgin.hide_nodes(cgin.load_network("karate"))
    >>> completed = cgin.complete(split.observed, split.n_missing, method="pa").sample()
    >>> [ax.get_title() for ax in beside_truth(split, completed).axes]
    ['The true network', 'A completed network']
    """
    places = places or layout(split.graph)
    fig, (left, right) = theme.figure(1, 2, sharex=True, sharey=True)
    draw(left, split.graph, places, split.hidden, "The true network")
    seen = {node: places[node] for node in split.observed}
    draw(right, completed, seen, title="A completed network")
    return fig


def _stress(A: csr_array, rng: np.random.Generator) -> np.ndarray:
    """Return points x + iy for a connected graph, as far apart on the page as in the graph."""
    n = A.shape[0]
    pivots = rng.permutation(n)[: max(_MAX_DISTANCES // n, 50)]
    D = shortest_path(A, unweighted=True, indices=pivots).T
    # Classical scaling finds the overall shape. The noise parts nodes with the same neighbours.
    squares = D**2 - np.mean(D**2, axis=0)
    U, S, _ = np.linalg.svd(squares - squares.mean(axis=1, keepdims=True), full_matrices=False)
    z = U[:, :2] * S[:2] ** 0.5 @ (1, 1j)
    z = z * D.max() / np.ptp(z.real) + 0.01 * np.exp(2j * np.pi * rng.random(n))
    # Then each node moves to where its neighbours and the pivots would have it, the near ones most.
    weight = (n / len(pivots)) ** 0.5 / np.where(D > 1, D**2, np.inf)
    total = weight.sum(axis=1) + A.sum(axis=1)
    u, v = A.nonzero()
    for _ in range(min(10 * n, 100)):
        apart = z[:, None] - z[pivots]
        wanted = (weight * (z[pivots] + D / (abs(apart) + 1e-9) * apart)).sum(axis=1)
        np.add.at(wanted, u, z[v] + np.sign(z[u] - z[v]))  # a complex sign is a direction
        z += 0.9 * (wanted / total - z)  # all move at once, so a full step could swing for ever
    return z
