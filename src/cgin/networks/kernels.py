"""Compiled loops over a graph, given as the `indptr` and `indices` of its adjacency matrix.

Those that every run needs use plain loops: an array expression can take a second to compile.
"""

import numpy as np

from cgin.jit import compiled

WORDS = 4  # of 64 bits: so many times 64 breadth-first searches run side by side
SWEEPS = 5  # over all blocks, in one round of the search for communities


@compiled()
def search(starts: np.ndarray, columns: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Visit all components breadth first. Return the order, and each node's root and depth."""
    n = len(starts) - 1
    order, root, depth = np.zeros(n, np.int32), np.zeros(n, np.int32), np.zeros(n, np.int32)
    root[:], done, found = -1, 0, 0
    for start in range(n):
        if root[start] < 0:
            root[start], order[found] = start, start
            found += 1
        while done < found:
            u = order[done]
            done += 1
            for v in columns[starts[u] : starts[u + 1]]:
                if root[v] < 0:
                    root[v], depth[v], order[found] = start, depth[u] + 1, v
                    found += 1
    return order, root, depth


@compiled()
def count_triangles(starts: np.ndarray, columns: np.ndarray, values: np.ndarray) -> np.ndarray:
    """Return the triangles at each node, each counted as the product of its three values."""
    n, m = len(starts) - 1, len(columns)
    # With edges pointing to the end of higher degree, a hub's pairs of neighbours are never listed.
    first, up, weight = np.zeros(n + 1, np.int32), np.zeros(m, np.int32), np.zeros(m)
    for u in range(n):
        first[u + 1] = first[u]
        for entry in range(starts[u], starts[u + 1]):
            v = columns[entry]
            more = (starts[v + 1] - starts[v]) - (starts[u + 1] - starts[u])
            if more > 0 or (more == 0 and v > u):
                up[first[u + 1]], weight[first[u + 1]] = v, values[entry]
                first[u + 1] += 1
    counts, from_u = np.zeros(n), np.zeros(n)
    for u in range(n):
        for uv in range(first[u], first[u + 1]):
            from_u[up[uv]] = weight[uv]
        for uv in range(first[u], first[u + 1]):
            v, closed = up[uv], 0.0
            for vw in range(first[v], first[v + 1]):
                product = weight[uv] * weight[vw] * from_u[up[vw]]
                counts[up[vw]] += product
                closed += product
            counts[u] += closed
            counts[v] += closed
        for uv in range(first[u], first[u + 1]):
            from_u[up[uv]] = 0
    return counts


@compiled()
def _bits(x: np.uint64) -> int:
    count = 0
    while x:  # the compiler turns this loop into one instruction
        x &= x - np.uint64(1)
        count += 1
    return count


@compiled()
def closeness(starts: np.ndarray, columns: np.ndarray, bits: np.ndarray) -> float:
    """Sum 1 / distance from some sources to all nodes.

    `bits` is 3 × nodes × `WORDS`, with a bit for each source: it has reached the node, did so in
    the last step, or is offered to it. The first two start at the sources themselves.
    """
    n, reached, fresh, offered = len(starts) - 1, bits[0], bits[1], bits[2]
    active, total, distance, new = np.zeros(n, np.int32), 0.0, 0, 1
    while new:
        distance, new = distance + 1, 0
        touched = np.zeros(n, np.int32)
        for u in range(n):
            if active[u] or distance == 1:
                words = fresh[u, 0], fresh[u, 1], fresh[u, 2], fresh[u, 3]  # kept in registers
                for v in columns[starts[u] : starts[u + 1]]:
                    touched[v] = True
                    for word in range(WORDS):
                        offered[v, word] |= words[word]
        for v in range(n):
            if touched[v]:
                before = new
                for word in range(WORDS):
                    fresh[v, word] = offered[v, word] & ~reached[v, word]
                    reached[v, word] |= fresh[v, word]
                    new += _bits(fresh[v, word])
                touched[v] = new > before
        active = touched
        total += new / distance
    return total


@compiled()
def dependencies(starts: np.ndarray, columns: np.ndarray, sources: np.ndarray) -> np.ndarray:
    """Return each node's share of the shortest paths from `sources`, summed (Brandes 2001)."""
    n = len(starts) - 1
    total, order = np.zeros(n), np.empty(n, np.int32)
    depth, paths, owed = np.full(n, -1, np.int32), np.zeros(n), np.zeros(n)
    steps = np.empty((len(columns), 2), np.int32)  # the edges that lie on shortest paths
    for source in sources:
        depth[source], paths[source], order[0], done, found, taken = 0, 1.0, source, 0, 1, 0
        while done < found:
            u = order[done]
            done += 1
            for entry in range(starts[u], starts[u + 1]):
                v = columns[entry]
                if depth[v] < 0:
                    depth[v], paths[v], owed[v], order[found] = depth[u] + 1, 0.0, 0.0, v
                    found += 1
                if depth[v] == depth[u] + 1:
                    paths[v] += paths[u]
                    steps[taken, 0], steps[taken, 1] = u, v
                    taken += 1
        for step in range(taken - 1, -1, -1):
            u, v = steps[step, 0], steps[step, 1]
            owed[u] += 1 / paths[v] + owed[v]
        for u in order[1:found]:
            total[u] += paths[u] * owed[u]
        depth[order[:found]] = -1
    return total


@compiled()
def count_squares(starts: np.ndarray, columns: np.ndarray) -> float:
    """Return the number of cycles of four nodes, each found from its corner of most degree."""
    n = len(starts) - 1
    rank = np.argsort(np.argsort(starts[1:] - starts[:-1]))
    ways, counted_for, total = np.zeros(n, np.int64), np.full(n, -1), 0.0
    for u in range(n):
        for v in columns[starts[u] : starts[u + 1]]:
            if rank[v] < rank[u]:
                for w in columns[starts[v] : starts[v + 1]]:
                    if rank[w] < rank[u]:
                        ways[w] = ways[w] + 1 if counted_for[w] == u else 0
                        counted_for[w] = u
                        total += float(ways[w])
    return total


@compiled()
def count_transitive(starts: np.ndarray, columns: np.ndarray) -> tuple[int, int]:
    """Count the directed paths i → j → k that have an arc i → k, and those with k = i."""
    named_by, closed, mutual = np.full(len(starts) - 1, -1), 0, 0
    for i in range(len(starts) - 1):
        named_by[columns[starts[i] : starts[i + 1]]] = i
        for j in columns[starts[i] : starts[i + 1]]:
            for k in columns[starts[j] : starts[j + 1]]:
                closed += named_by[k] == i
                mutual += k == i
    return closed, mutual


@compiled()
def move_blocks(
    starts: np.ndarray, columns: np.ndarray, block: np.ndarray, order: np.ndarray
) -> np.ndarray:
    """Make a round of the Louvain method, and return each node's community.

    Each `block` of nodes starts as a community, and moves in turn to the neighbouring one that
    gains the most modularity. `order` lists the nodes block by block.
    """
    n = len(starts) - 1
    label, touched = np.zeros(n, np.int32), np.zeros(n, np.int32)
    volume, links = np.zeros(n), np.zeros(n)
    for u in range(n):
        label[u] = block[u]
        volume[block[u]] += starts[u + 1] - starts[u]
    for _ in range(SWEEPS):
        moved, end = False, 0
        while end < n:
            first, b, size, found = end, block[order[end]], 0.0, 0
            while end < n and block[order[end]] == b:
                u, end = order[end], end + 1
                size += starts[u + 1] - starts[u]
                for v in columns[starts[u] : starts[u + 1]]:
                    if block[v] != b:
                        touched[found] = label[v]
                        found += links[label[v]] == 0
                        links[label[v]] += 1
            best = home = label[order[first]]
            volume[home] -= size
            most = links[home] * len(columns) - size * volume[home]
            for other in touched[:found]:
                gain, links[other] = links[other] * len(columns) - size * volume[other], 0
                if gain > most:
                    best, most = other, gain
            volume[best] += size
            moved |= best != home
            for u in order[first:end]:
                label[u] = best
        if not moved:
            break
    return label
