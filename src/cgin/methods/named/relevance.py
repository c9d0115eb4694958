"""Keep the attributes that have to do with the ties, and find who is alike in them."""

import numpy as np
from scipy.sparse import csr_array

from cgin.methods.named.known import BLOCK, MISSING, Known
from cgin.problem.attributes import Attribute

MOST = 10  # attributes
SHUFFLES, THRESHOLD = 100, 3.0  # an attribute must beat its shuffles by three standard deviations
TIES, NODES, GROUPS = 4_000, 4_000, 10  # the most of each that the test looks at
PEERS, POOL = 30, 5_000  # so many peers, from at most so many nodes


def relevant(known: Known, attributes: list[Attribute]) -> list[Attribute]:
    """Return the attributes that say more about the ties than when shuffled, strongest first.

    Useless attributes thus never reach the regression, which would fit their noise.
    """
    z = np.array([_strength(known, attribute.groups) for attribute in attributes])
    return [attributes[k] for k in np.argsort(-z, kind="stable")[:MOST] if z[k] > THRESHOLD]


def _strength(known: Known, groups: np.ndarray) -> float:
    """Test for ties within groups, for groups that favour others, and for unequal degrees."""
    rng = np.random.default_rng(0)  # so that the verdict depends on nothing but the attribute
    u, v = known.seen.ends[rng.permutation(len(known.seen.ends))[:TIES]].T
    if not known.directed:
        u, v = np.append(u, v), np.append(v, u)
    nodes = rng.permutation(np.flatnonzero(known.answered))[:NODES]
    degrees = np.log1p([known.A.sum(axis=0)[nodes], known.A.sum(axis=1)[nodes]])
    degrees -= degrees.mean(axis=1, keepdims=True)

    def statistics(label: np.ndarray) -> list[float]:
        sent, got = (np.bincount(label[end], minlength=groups.max() + 1) for end in (u, v))
        few = np.minimum(label, GROUPS - 1)
        mixing = np.bincount(few[u] * GROUPS + few[v], minlength=GROUPS**2).reshape(GROUPS, -1)
        expected = np.outer(mixing.sum(axis=1), mixing.sum(axis=0)) / len(u)
        sizes = np.bincount(label[nodes]) + 1
        return [
            np.sum(label[u] == label[v]) - sent @ got / len(u),
            np.sum((mixing - expected) ** 2 / (expected + 1)) ** 0.5,
            *(np.sum(np.bincount(label[nodes], d) ** 2 / sizes) ** 0.5 for d in degrees),
        ]

    strata = [np.flatnonzero((known.sides == side) & (known.state != MISSING)) for side in (0, 1)]
    label, shuffled = groups.copy(), []
    for _ in range(SHUFFLES):
        for stratum in strata:
            label[stratum] = rng.permutation(label[stratum])
        shuffled.append(statistics(label))
    excess = statistics(groups) - np.mean(shuffled, axis=0)
    return float(np.max(excess / (np.std(shuffled, axis=0) + 1e-6)))


def peers(attributes: list[Attribute], n: int, rng: np.random.Generator) -> csr_array:
    """Return, for each node, falling weights on the others most like it in all attributes."""
    if not attributes:
        return csr_array((n, n), dtype=np.float32)
    X = np.hstack([attribute.points for attribute in attributes])
    pool = rng.permutation(n)[:POOL]
    k, chosen = min(PEERS, len(pool) // 3 + 1), []
    for rows in np.array_split(np.arange(n), n * len(pool) // (10 * BLOCK) + 1):
        # Noise breaks ties, so that nodes with equal attributes do not all share the same peers.
        distance = 1e-3 * rng.random((len(rows), len(pool)), np.float32) - X[rows] @ X[pool].T
        distance[rows[:, None] == pool] = np.inf
        best = np.argpartition(distance, k - 1)[:, :k]
        order = np.argsort(np.take_along_axis(distance, best, 1))
        chosen.append(pool[np.take_along_axis(best, order, 1)])
    weights = np.tile(np.linspace(1, 0, k, endpoint=False, dtype=np.float32) ** 2, n)
    return csr_array((weights, np.vstack(chosen).ravel(), np.arange(n + 1) * k), (n, n))
