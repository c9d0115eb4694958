"""The E-step's two moves, compiled: redraw the latent edges, and swap nodes' addresses."""

from typing import Any

import numpy as np
from numba.extending import register_jitable

from cgin.jit import compiled

# The set bits of every address. It is compiled in, so its size follows no setting.
ONES = np.bitwise_count(np.arange(2**14))


@register_jitable
def kinds(a: Any, b: Any, k: int) -> Any:
    """Return the kind of a pair of addresses, or of arrays of them: a number below (k + 1)²."""
    return ONES[a ^ b] * (k + 1) + ONES[a & b]


@compiled()
def draw_latent_edges(
    sigma: np.ndarray, No: int, p: np.ndarray, k: int, rng: np.random.Generator
) -> np.ndarray:
    """Link every pair that has an unobserved end with the probability `p` of its kind."""
    ends = []
    for v in range(No, len(sigma)):
        # Skip ahead as if all of v's pairs were as likely as its best, then thin what is hit.
        ones = ONES[sigma[v]]
        best = 0.0
        for both in range(ones + 1):
            for differ in range(ones - both, k - both + 1):
                best = max(best, p[differ * (k + 1) + both])
        rate = -np.log1p(-best)
        position = rng.standard_exponential() / rate
        while position < v:
            u = int(position)
            if rng.random() * best < p[kinds(sigma[u], sigma[v], k)]:
                ends.extend([u, v])
            position = u + 1 + rng.standard_exponential() / rate
    return np.array(ends).reshape(-1, 2)


@compiled()
def swap_addresses(
    sigma: np.ndarray,
    edges: np.ndarray,
    starts: np.ndarray,
    neighbours: np.ndarray,
    p: np.ndarray,
    k: int,
    moves: int,
    rng: np.random.Generator,
) -> None:
    """Make Metropolis moves on `sigma`, in place. The graph comes as `edges` and as CSR rows."""
    log_odds = np.log(p / (1 - p))
    node_at = np.argsort(sigma)
    for _ in range(moves):
        choice = rng.random()
        u = int(rng.random() * len(sigma))
        if choice < 0.2:  # any two nodes
            v = int(rng.random() * len(sigma))
        elif choice < 0.4:  # the ends of an edge
            edge = int(rng.random() * len(edges))
            u = edges[edge, 0]
            v = edges[edge, 1]
        else:  # addresses one or two bits apart: a small change, so it is often accepted
            bits = 1 << int(rng.random() * k)
            bits |= 1 << int(rng.random() * k)
            v = node_at[sigma[u] ^ bits]
        # The sum of log(1 - p) over all pairs is the same for every σ, so only edges count.
        gain = 0.0
        for node, other in (u, v), (v, u):
            before = sigma[node]
            after = sigma[other]
            for i in range(starts[node], starts[node + 1]):
                if neighbours[i] != other:
                    end = sigma[neighbours[i]]
                    gain += log_odds[kinds(after, end, k)] - log_odds[kinds(before, end, k)]
        if gain > -rng.standard_exponential():
            sigma[u], sigma[v] = sigma[v], sigma[u]
            node_at[sigma[u]] = u
            node_at[sigma[v]] = v


@compiled()
def count_pairs(addresses: np.ndarray, k: int) -> np.ndarray:
    """Return how many pairs of these addresses there are of each kind."""
    counts = np.zeros((k + 1) ** 2)
    for v in range(len(addresses)):
        for u in range(v):
            counts[kinds(addresses[u], addresses[v], k)] += 1
    return counts
