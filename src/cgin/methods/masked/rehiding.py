"""The observed graph is its own training set: hide some of it again, and the answers are known."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from cgin.methods.masked.sparse import clustering
from cgin.problem import MECHANISMS, MechanismName

GENTLE_SHARE = 0.1


@dataclass(frozen=True)
class Rehiding:
    """A practice problem: the graph that is kept, and the edges that it lost."""

    nodes: np.ndarray  # the kept nodes' positions in the observed graph
    kept: csr_array
    lost: csr_array  # kept nodes × hidden nodes
    n_among: int  # edges between two hidden nodes


def rehide(
    A: csr_array, n_missing: int, mechanism: MechanismName, rng: np.random.Generator
) -> Rehiding:
    """Hide more nodes, in the way that the missing ones are thought to have gone."""
    No = A.shape[0]
    # Under uniform hiding any share teaches the same lesson, and a small one keeps the practice
    # graph close to the real one. Under other mechanisms, who goes depends on how many go.
    share = GENTLE_SHARE
    if mechanism != "uniform":
        share = np.clip(n_missing / (No + n_missing), GENTLE_SHARE, 0.5)
    hidden = MECHANISMS[mechanism].choose(A, max(round(share * No), 1), rng)
    kept = np.delete(np.arange(No), hidden)
    return Rehiding(kept, A[kept][:, kept], A[kept][:, hidden], A[hidden][:, hidden].nnz // 2)


def missing_edges(
    A: csr_array, n_missing: int, practice: list[Rehiding], mechanism: MechanismName
) -> np.ndarray:
    """Estimate how many edges have one missing end, and how many have two."""
    # Uniform hiding leaves every block equally dense on average, so this is exactly unbiased.
    edges = _as_dense_as(A, n_missing)
    if mechanism != "uniform":
        lost = np.sum([(p.lost.nnz, p.n_among) for p in practice], axis=0)
        assumed = np.sum([_as_dense_as(p.kept, p.lost.shape[1]) for p in practice], axis=0)
        edges *= (lost + 1) / (assumed + 1)
    return np.minimum(edges, [A.shape[0] * n_missing, n_missing * (n_missing - 1) / 2])


def _as_dense_as(A: csr_array, n_hidden: int) -> np.ndarray:
    n = A.shape[0]
    return A.nnz / max(n * (n - 1), 1) * np.array([n * n_hidden, n_hidden * (n_hidden - 1) / 2])


def whole_clustering(A: csr_array, n_missing: int, practice: list[Rehiding]) -> float:
    """Estimate the whole network's average clustering, by undoing what hiding does to it."""
    now, after = clustering(A).mean(), np.mean([clustering(p.kept).mean() for p in practice])
    if not after:
        return float(now)
    No, kept = A.shape[0], practice[0].kept.shape[0]
    # The missing nodes amount to this many re-hidings. Each does less as a graph fills up.
    hidings = (n_missing / (No + n_missing)) / (No / kept - 1)
    return float(np.clip(now + hidings * (now - after), 0, 1))
