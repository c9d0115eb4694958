"""torch-geometric's own recipe for a graph auto-encoder, as the benchmark's rival."""

import numpy as np
import torch
from torch_geometric.nn import GAE, GINConv

from cgin.methods.gin import Settings
from cgin.methods.gin.encoder import Encoder
from cgin.methods.torch_tools import seeded
from cgin.problem import Observation


def train_stock_gae(seen: Observation, epochs: int, seed: int) -> float:
    """Train C-GIN's encoder with the stock `GINConv` and `GAE.recon_loss`; give the last loss."""
    settings = Settings()
    edge_index = torch.as_tensor(np.array(seen.adjacency.nonzero()), dtype=torch.long)
    with seeded(np.random.default_rng(seed), seen.size):
        encoder = Encoder(seen.size, settings)
        encoder.layers = torch.nn.ModuleList(
            GINConv(ours.nn, train_eps=True) for ours in encoder.layers
        )
        model = GAE(encoder)
        adam = torch.optim.Adam(model.parameters(), settings.learning_rate)
        for _ in range(epochs):
            adam.zero_grad()
            loss = model.recon_loss(model.encode(edge_index), edge_index)
            loss.backward()
            adam.step()
    return loss.item()
