"""Compiled loops over a graph, given as the `indptr` and `indices` of its adjacency matrix.

Node u's neighbours are ``columns[starts[u] : starts[u + 1]]``. The loops are plain ones, as an
array expression can take a second to compile.
"""

import numpy as np

from cgin.jit import compiled

WORDS = 4  # of 64 bits: so many times 64 breadth-first searches run side by side
SWEEPS = 5  # over all nodes, in one round of the search for communities


@compiled()
def search(starts: np.ndarray, columns: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Visit all components breadth first. Return the order, and each node's root and depth."""
    n = len(starts) - 1
    order, root, depth = np.zeros((3, n), np.int32)
    root[:] = -1
    done = found = 0
    for start in range(n):
        if root[start] < 0:
            root[start] = order[found] = start
            found += 1
        while done < found:
            u = order[done]
            done += 1
            for v in columns[starts[u] : starts[u + 1]]:
                if root[v] < 0:
                    root[v] = start
                    depth[v] = depth[u] + 1
                    order[found] = v
                    found += 1
    return order, root, depth


@compiled()
def count_transitive(
    starts: np.ndarray, columns: np.ndarray, values: np.ndarray
) -> tuple[np.ndarray, int]:
    """Count the directed paths u → v → w that have an arc u → w, and those with w = u.

    The first kind counts as the product of its three values, at each of its three nodes.
    """
    n = len(starts) - 1
    counts = np.zeros(n)
    from_u = np.zeros(n)  # the value of the arc from u to each node
    n_returning = 0
    for u in range(n):
        arcs = range(starts[u], starts[u + 1])
        for uw in arcs:
            from_u[columns[uw]] = values[uw]
        for uv in arcs:
            v = columns[uv]
            closed = 0.0
            for vw in range(starts[v], starts[v + 1]):
                w = columns[vw]
                product = values[uv] * values[vw] * from_u[w]
                counts[w] += product
                closed += product
                n_returning += w == u
            counts[u] += closed
            counts[v] += closed
        for uw in arcs:
            from_u[columns[uw]] = 0
    return counts, n_returning


@compiled()
def count_squares(starts: np.ndarray, columns: np.ndarray, rank: np.ndarray) -> int:
    """Return the number of cycles of four nodes, each found from its corner of highest `rank`."""
    # For each w, the earlier paths u → v → w, and the u for which they were counted.
    ways, counted_for = np.full((2, len(rank)), -1)
    total = 0
    for u in range(len(rank)):
        for v in columns[starts[u] : starts[u + 1]]:
            if rank[v] < rank[u]:
                for w in columns[starts[v] : starts[v + 1]]:
                    if rank[w] < rank[u]:
                        ways[w] = ways[w] + 1 if counted_for[w] == u else 0
                        counted_for[w] = u
                        total += ways[w]
    return total


@compiled()
def _bits(x: np.uint64) -> int:
    count = 0
    while x:  # the compiler turns this loop into one instruction
        x &= x - np.uint64(1)
        count += 1
    return count


@compiled()
def closeness(starts: np.ndarray, columns: np.ndarray, sources: np.ndarray) -> float:
    """Sum 1 / distance from the `sources`, at most 64 × `WORDS` of them, to all nodes."""
    n = len(starts) - 1
    # A node has a bit for each source that has reached it, or one of its neighbours.
    reached, offered = np.zeros((2, n, WORDS), np.uint64)
    active = np.zeros(n, np.int32)  # whether a node gained a bit in the last step
    for i, u in enumerate(sources):
        reached[u, i // 64] = 1 << i % 64
        active[u] = True
    total = 0.0
    for distance in range(1, n):
        touched = np.zeros(n, np.int32)
        for u in range(n):
            if active[u]:
                for v in columns[starts[u] : starts[u + 1]]:
                    touched[v] = True
                    for word in range(WORDS):
                        offered[v, word] |= reached[u, word]
        new = 0
        for v in range(n):
            if touched[v]:
                before = new
                for word in range(WORDS):
                    new += _bits(offered[v, word] & ~reached[v, word])
                    reached[v, word] |= offered[v, word]
                touched[v] = new > before
        if not new:
            break
        active = touched
        total += new / distance
    return total


@compiled()
def dependencies(starts: np.ndarray, columns: np.ndarray, sources: np.ndarray) -> np.ndarray:
    """Return each node's share of the shortest paths from `sources`, summed (Brandes 2001)."""
    n = len(starts) - 1
    total = np.zeros(n)
    # The nodes in the order reached, and the ends of the edges that lie on shortest paths.
    order, tails, heads = np.zeros((3, len(columns) + 1), np.int32)
    for source in sources:
        depth, paths, owed = np.zeros((3, n))  # depth counts from 1, so 0 is not reached
        order[0] = source
        depth[source] = paths[source] = found = 1
        done = taken = 0
        while done < found:
            u = order[done]
            done += 1
            for v in columns[starts[u] : starts[u + 1]]:
                if not depth[v]:
                    depth[v] = depth[u] + 1
                    order[found] = v
                    found += 1
                if depth[v] > depth[u]:
                    paths[v] += paths[u]
                    tails[taken] = u
                    heads[taken] = v
                    taken += 1
        while taken:
            taken -= 1
            v = heads[taken]
            owed[tails[taken]] += 1 / paths[v] + owed[v]
        for u in order[1:found]:
            total[u] += paths[u] * owed[u]
    return total


@compiled()
def move_nodes(degrees: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """Make a round of the Louvain method, and return each node's community.

    Each node starts as a community, and moves in turn to the neighbouring one that gains the most
    modularity. `columns` lists each node's neighbours in turn, with any repeats and self-loops.
    """
    n = len(degrees)
    label = np.arange(n)
    volume = degrees.copy()  # of each community
    links = np.zeros(n)  # from the moving node to each community
    touched = np.zeros(n, np.int32)  # the communities that it links to
    for _ in range(SWEEPS):
        moved = end = 0
        for u, degree in enumerate(degrees):
            start = end
            end += degree
            found = 0
            for v in columns[start:end]:
                if v != u:
                    touched[found] = label[v]
                    found += links[label[v]] == 0  # an `if` would be far slower
                    links[label[v]] += 1
            home = label[u]
            volume[home] -= degree
            most = links[home] * len(columns) - degree * volume[home]
            for other in touched[:found]:
                gain = links[other] * len(columns) - degree * volume[other]
                links[other] = 0
                if gain > most:
                    label[u] = other
                    most = gain
            volume[label[u]] += degree
            moved |= label[u] != home
        if not moved:
            break
    return label
