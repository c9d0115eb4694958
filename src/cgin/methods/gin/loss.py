"""Cross-entropy between the decoded probabilities and the observed block."""

from collections.abc import Callable
from functools import partial

import numpy as np
import torch
from scipy.sparse import csr_array, triu
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, softplus
from torch_geometric.nn import InnerProductDecoder

from cgin.methods.gin.settings import Settings
from cgin.methods.gin.tiled_loss import TINY, TiledLoss

# Larger arrays are fetched anew from the operating system at every epoch, which is slow.
BLOCK_EDGES = 100_000
BLOCK_NODES = 20_000

Loss = Callable[[Tensor], Tensor]  # from the embeddings to one number
decoder = InnerProductDecoder()


def all_pairs_loss(H: Tensor, A: Tensor) -> Tensor:
    """The paper's loss: cross-entropy of P = sigmoid(H Hᵀ) against A, on observed pairs only."""
    logits = decoder.forward_all(H[: len(A)], sigmoid=False)
    return binary_cross_entropy_with_logits(logits, A)


def released_loss(H: Tensor, A: Tensor) -> Tensor:
    """The loss in the authors' code: a weighted mean over each observed pair."""
    No = len(A)
    P = torch.sigmoid(H[:No] @ H[:No].T)
    density = A.sum() / (No * (No - 1))
    weight = torch.where(A > 0, 1 / density, density).triu(1)
    # In single precision P is exactly 1 above a logit of 17, and then
    # no gradient passes: a non-edge that is badly wrong is left alone.
    surprise = -torch.log(torch.where(A > 0, P, 1 - P) + TINY)
    return (weight * surprise).sum() / weight.sum()


def sampled_loss(H: Tensor, edges: Tensor, No: int, negatives: int, weight: float) -> Tensor:
    """A loss linear in the edges: all of them, and every observed node against a few others."""
    blocks = edges.split(BLOCK_EDGES, dim=1)  # a small network is one block
    linked = [(H.index_select(0, u) * H.index_select(0, v)).sum(dim=1) for u, v in blocks]
    # A random pair is seldom an edge, so all count as non-edges.
    observed = H[:No]
    others = H.index_select(0, torch.randint(No, (negatives,)).to(H.device))
    # For P = sigmoid(x), −log P is softplus(−x) and −log(1 − P) is softplus(x).
    unlinked = [len(h) / No * softplus(h @ others.T).mean() for h in observed.split(BLOCK_NODES)]
    return softplus(-torch.cat(linked)).mean() + weight * sum(unlinked)


def make_loss(A: csr_array, settings: Settings, device: torch.device) -> Loss:
    """Return the loss that `settings` name, as a function of the embeddings."""
    No = A.shape[0]
    if settings.loss == "sampled":
        edges = torch.as_tensor(np.array(triu(A).nonzero()), dtype=torch.long, device=device)
        return lambda H: sampled_loss(H, edges, No, settings.negatives, settings.negative_weight)
    if settings.loss == "weighted" and device.type == "cpu":
        return TiledLoss(A)  # `released_loss`, several times as fast
    dense = torch.as_tensor(A.toarray(), dtype=torch.float32, device=device)
    return partial(released_loss if settings.loss == "weighted" else all_pairs_loss, A=dense)
