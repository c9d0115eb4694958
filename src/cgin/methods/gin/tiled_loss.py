"""A shortcut for `released_loss`: the same value and gradient, with no matrix of all pairs."""

from itertools import combinations_with_replacement

import numpy as np
import torch
from scipy.sparse import csr_array
from torch import Tensor

from cgin.jit import compiled

TILE = 320  # the side of a square of pairs that fits in a processor's cache
TINY = 1e-6  # what the authors' code adds inside its logarithms


class TiledLoss:
    """`released_loss` for the observed block `A`, over square tiles of its upper triangle."""

    def __init__(self, A: csr_array) -> None:
        No = A.shape[0]
        n_edges = A.nnz / 2
        n_pairs = No * (No - 1) / 2
        self.edge_weight = (n_pairs / n_edges) ** 2  # against 1 for any other pair
        self.total_weight = n_edges * self.edge_weight + n_pairs - n_edges
        side = 16 * int(np.ceil(No / np.ceil(No / TILE) / 16))  # whole vectors, nearly even
        spans = [slice(start, min(start + side, No)) for start in range(0, No, side)]
        self.tiles = [
            (u, v, np.flatnonzero(A[u, v].toarray()))
            for u, v in combinations_with_replacement(spans, 2)
        ]

    def __call__(self, embeddings: Tensor) -> Tensor:
        H = embeddings.numpy(force=True)
        value = 0.0
        gradient = np.zeros_like(H)
        for u, v, edges in self.tiles:
            tile = H[u] @ H[v].T
            torch.from_numpy(tile).sigmoid_()
            if u == v:
                np.fill_diagonal(tile, 0)
            likelihoods = _to_slopes(tile.ravel(), edges, self.edge_weight)
            logs = torch.from_numpy(np.log(likelihoods, out=likelihoods))
            surprise = -float(logs.sum() + (self.edge_weight - 1) * logs.numpy()[edges].sum())
            gradient[u] += tile @ H[v]
            if u == v:  # it holds each of its pairs twice
                value += surprise / 2
            else:
                value += surprise
                gradient[v] += tile.T @ H[u]
        slopes = torch.from_numpy(gradient / self.total_weight)
        # Autograd is handed the loss's tangent at H, which has the same value and gradient there.
        change = embeddings - embeddings.detach()
        return value / self.total_weight + (change * slopes).sum()


@compiled(error_model="numpy")
def _to_slopes(P: np.ndarray, edges: np.ndarray, edge_weight: float) -> np.ndarray:
    """Overwrite each pair's probability with the slope of its weighted surprise in its logit.

    Return the probability that each pair gave to the truth, plus `TINY`.
    """
    one = np.float32(1)
    tiny = np.float32(TINY)
    p = P[edges]
    likelihoods = np.empty_like(P)
    for i in range(len(P)):
        likelihoods[i] = one - P[i] + tiny
        P[i] *= (one - P[i]) / likelihoods[i]
    likelihoods[edges] = p + tiny
    P[edges] = -edge_weight * p * (one - p) / (p + tiny)
    return likelihoods
