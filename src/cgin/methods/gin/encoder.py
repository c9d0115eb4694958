"""The encoder: from a graph to one vector a node."""

from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch_geometric.nn import GATConv, GCNConv, GINConv, SGConv, TAGConv

from cgin.methods.gin.settings import Settings
from cgin.methods.sparse_matmul import Sparse

Adjacency = Sparse | Tensor  # a sparse matrix for our GIN layer, and an `edge_index` for the rest


class Encoder(nn.Module):
    """H = GIN(Â, X): the states after 0, 1, ... layers, joined by a linear map.

    X is one-hot, as in the paper, unless the nodes' attributes are given as `X`.
    """

    X: Tensor | None

    def __init__(self, N: int, settings: Settings, X: np.ndarray | None = None) -> None:
        super().__init__()
        self.N = N
        self.kind = settings.encoder
        self.register_buffer("X", None if X is None else torch.as_tensor(X))
        width = settings.width
        layers = range(settings.layers)
        # A linear map of one-hot rows is a table, so a one-hot X is never built.
        n = N if X is None else X.shape[1]
        bound = n**-0.5
        self.table = nn.Parameter(torch.empty(n, width).uniform_(-bound, bound))
        self.bias = nn.Parameter(torch.empty(width).uniform_(-bound, bound))
        if settings.spread is not None:
            nn.init.normal_(self.table, std=settings.spread)
            nn.init.zeros_(self.bias)
        norm = nn.LayerNorm if settings.layer_norm else nn.Identity
        self.layers = nn.ModuleList(make_layer(settings) for _ in layers)
        self.norms = nn.ModuleList(norm(width) for _ in layers)
        self.join = nn.Linear((settings.layers + 1) * width, width)

    def prepare(self, arcs: np.ndarray) -> Adjacency:
        """Return Â, given as the cells (v, u) in which v hears u, as the layers take it."""
        if self.kind == "gin":
            return Sparse(arcs, np.ones(len(arcs)), self.N, self.table.device)
        by_sender = arcs[np.lexsort(arcs.T)]
        return torch.as_tensor(by_sender.T[[1, 0]], dtype=torch.long, device=self.table.device)

    def forward(self, A_hat: Adjacency) -> Tensor:
        states = [(self.table if self.X is None else self.X @ self.table) + self.bias]
        for layer, norm in zip(self.layers, self.norms, strict=True):
            states.append(norm(layer(states[-1], A_hat)))
        return self.join(torch.cat(states, dim=1))


class SparseGINConv(GINConv):
    """`GINConv` that sums over neighbours by one sparse product, with no message for each edge."""

    def propagate(self, A_hat: Sparse, x: tuple[Tensor, Tensor], **_: Any) -> Tensor:
        return A_hat @ x[0]


def make_layer(settings: Settings) -> nn.Module:
    """Return one layer. GIN's is h'(v) = MLP((1 + ε) h(v) + Σ h(u) over neighbours u)."""
    width = settings.width
    tuned = settings.preset == "tuned"
    match settings.encoder:
        case "gin":
            mlp = nn.Sequential(nn.Linear(width, width))
            if settings.update == "mlp":
                mlp.extend([nn.ReLU(), nn.Linear(width, width)])
            return SparseGINConv(mlp, train_eps=settings.learn_epsilon)
        case "gcn":
            return GCNConv(width, width)
        case "gat":
            return GATConv(width, width)
        case "tag":
            return TAGConv(width, width, K=2 if tuned else 3)
        case "sgc":  # with one step, as in the authors' code, this is the GCN layer again
            return SGConv(width, width, K=2 if tuned else 1)
        case layer:
            check_layer(layer, width)
            return layer(width, width)


def check_layer(layer: Callable[[int, int], nn.Module], width: int) -> None:
    """Try a user's layer on two joined nodes, so that a misfit is explained before training."""
    h = torch.ones(2, width)
    edge_index = torch.tensor([[0, 1], [1, 0]])
    try:
        shape = layer(width, width)(h, edge_index).shape
    except Exception as error:
        raise ValueError(
            f"The encoder is made as encoder({width}, {width}) and run on (x, edge_index), which "
            f"raised {type(error).__name__}: {error}. Give a class such as SAGEConv, or wrap one "
            "that takes other arguments: lambda m, n: GINConv(torch.nn.Linear(m, n))."
        ) from error
    if shape != h.shape:
        raise ValueError(
            f"The encoder's layer must return {width} numbers for each node, but two nodes gave "
            f"the shape {tuple(shape)}. With several attention heads, pass concat=False."
        )
