"""The graph that `steps` grows, as flat arrays, and the compiled code that keeps it up to date.

Here nodes are numbered by when they arrive, and `new` is the one that is choosing its neighbours.
A mark such as `chosen_by` holds the last node that made it, so it never has to be wiped.
"""

from pathlib import Path
from typing import Any, NamedTuple
from zlib import crc32

import numpy as np
from numba.extending import register_jitable

STOP = -1  # the candidate that ends a node's turn
MAX_BRANCHES = 1024  # of a hub's neighbours, how many one step looks at
NO_APPEAL = 2.0**-14  # stands for a chance of 0, which has no logarithm

# What is held of each node. "i4" is an integer of 4 bytes, and "f4" a float.
NODE = {
    "start": "i8",  # where its neighbours are in `Growth.neighbours`
    "capacity": "i4",  # how many would fit there
    "degree": "i4",
    "gained": "i4",  # the neighbours that growth has added
    "stubs": "i4",  # the neighbours that it is known to lack, or -1
    "room": "i4",  # how many more it may name, under a cap
    "plan": "f4",  # for a new node, about how many it will choose
    "planned_clustering": "f4",
    "triangles": "f4",
    "neighbour_degrees": "f4",  # their sum
    "parent": "i4",  # following parents leads to the root of its component (union-find)
    "size": "i4",  # of the component, at a root
    "side": "i4",
    "group": "i4",  # that it must keep within; -1 until a neighbour tells
    # Its weight when candidates are drawn from far away. For a nameless chooser that is all it is.
    # For an absent one it is also the relative chance of a tie, which the scorer builds on. A node
    # with NO_APPEAL or less cannot be chosen.
    "appeal": "f4",
    "chosen_by": "i4",
    "joined_by": "i4",  # at a root, the last node that chose from its component
    "reached_by": "i4",  # in a search from one of the neighbours that it chose
    # How it stands to those chosen neighbours:
    "row": "i4",  # its place in `Growth.near`
    "distance": "i4",  # to the nearest of them
    "ties": "f4",  # to them
    "paths": "f4",  # of two steps from them
    "closeness": "f4",  # how much of a fading random walk from them arrives
    "source": "i4",  # where the latest search to reach it started,
    "level": "i4",  # its distance from there,
    "flow": "f4",  # and the closeness that it got from there
    "offered_at": "i8",  # the last step that offered it
}
# numba's cache misses an edit to another file than the function's, but not a change in a type.
FILES = sorted(Path(__file__).parent.glob("*.py"))
SOURCES = b"".join(map(Path.read_bytes, FILES))
COUNTS = (
    "neighbours",  # these five are the places used in the arrays of `Growth` of the same names
    "edges",
    "chosen",
    "near",
    "offers",
    "explored",  # the chosen neighbours that have been searched from
    "steps",
    f"source_{crc32(SOURCES)}",
)

# These allocate nothing, and without reference counts they compile and run much faster.
inner = register_jitable(_nrt=False, fastmath=True, error_model="numpy")


class Growth(NamedTuple):
    """A growing graph, and the surroundings of the neighbours that its newest node has chosen."""

    n: Any  # a record of the COUNTS
    nodes: np.ndarray  # a record of NODE for each
    neighbours: np.ndarray  # every node's, with room to spare
    edges: np.ndarray  # that growth has added
    appeals: np.ndarray  # for each new node with a name, its chances of a tie over the mean chance
    total_appeal: np.ndarray  # the running total over the nodes
    urn: np.ndarray  # for nameless nodes, every node as many times as its appeal: quick to draw
    chosen: np.ndarray  # by `new`, in order
    near: np.ndarray  # the nodes that searches from those have reached
    weight: np.ndarray  # for each of `near`, its closeness if it may be chosen
    queue: np.ndarray  # of a search
    offers: np.ndarray  # the candidates of a step
    n_observed: int
    two_mode: bool
    is_blind: bool  # whether missing nodes are like the observed, so that being new is no clue
    breadth: int  # of a search, and of a draw's list of candidates


@inner
def arrive(g: Growth, new: int) -> None:
    """Start the turn of `new`. If it has a name, its chances of a tie become the others' appeal."""
    g.n.chosen = g.n.explored = g.n.near = 0
    if len(g.appeals):
        total = 0.0
        for v in range(new):
            node = g.nodes[v]
            node.appeal = max(g.appeals[new - g.n_observed, v], NO_APPEAL)
            total += node.appeal
            g.total_appeal[v] = total


@inner
def allowed(g: Growth, new: int, v: int) -> bool:
    """Say whether `new` may still choose `v`."""
    node = g.nodes[v]
    chooser = g.nodes[new]
    if node.chosen_by == new or node.appeal <= NO_APPEAL or node.stubs == 0:
        return False
    if node.room + chooser.room == 0:  # neither could name the other
        return False
    if g.two_mode and node.side == chooser.side:
        return False
    if min(node.group, chooser.group) < 0:
        return True
    return node.group == chooser.group


@inner
def choose(g: Growth, new: int, v: int) -> None:
    """Note that `new` has chosen `v`. The edge itself waits for `join`."""
    node = g.nodes[v]
    chooser = g.nodes[new]
    g.chosen[g.n.chosen] = v
    g.n.chosen += 1
    node.chosen_by = new
    root(g, v).joined_by = new
    chooser.group = max(chooser.group, node.group)


@inner
def join(g: Growth, new: int) -> None:
    """Add `new` with the neighbours that it chose, and bring every node's counts up to date."""
    newcomer = g.nodes[new]
    if newcomer.group < 0:  # a group of its own, or two others could meet through it
        newcomer.group = len(g.nodes) + new
    for v in g.chosen[: g.n.chosen]:
        node = g.nodes[v]
        looked_at = g.neighbours[window(node, MAX_BRANCHES, new)]
        scale = node.degree / max(len(looked_at), 1)  # 1, but for the largest hubs
        shared = 0.0
        for w in looked_at:
            g.nodes[w].neighbour_degrees += scale
            if g.nodes[w].chosen_by == new:
                shared += scale
        node.triangles += shared
        node.neighbour_degrees += g.n.chosen
        node.gained += 1
        newcomer.triangles += shared / 2
        newcomer.neighbour_degrees += node.degree + 1
        link(g, v, new)


@inner
def link(g: Growth, old: int, new: int) -> None:
    """Add an edge, and merge the components at its ends."""
    g.edges[g.n.edges, 0] = old
    g.edges[g.n.edges, 1] = new
    g.n.edges += 1
    for end, other in (old, new), (new, old):
        node = g.nodes[end]
        if node.degree == node.capacity:  # move its neighbours to where there is room for more
            held = g.neighbours[node.start :]
            node.start = g.n.neighbours
            for j in range(node.degree):
                g.neighbours[node.start + j] = held[j]
            node.capacity = 2 * node.degree + 2
            g.n.neighbours += node.capacity
        g.neighbours[node.start + node.degree] = other
        node.degree += 1
        if node.stubs > 0:
            node.stubs -= 1

    small = root(g, old)
    large = root(g, new)
    if small.size > large.size:
        small, large = large, small
    if small.parent != large.parent:  # a root is its own parent
        small.parent = large.parent
        large.size += small.size


@inner
def root(g: Growth, v: int) -> np.record:
    """Return the node that stands for the component of `v`."""
    while g.nodes[v].parent != v:
        v = g.nodes[v].parent
    return g.nodes[v]


@inner
def window(
    node: np.record,
    most: int,
    turn: int,
) -> slice:
    """Return where a node's neighbours are, or a run of `most` that differs from turn to turn."""
    count = min(node.degree, most)
    skipped = turn * 7919 % (node.degree - count + 1)
    start = node.start + skipped
    return slice(start, start + count)
