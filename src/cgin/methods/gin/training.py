"""The training loop."""

import numpy as np
import pandas as pd
import torch
from scipy.sparse import csr_array, triu
from torch import Tensor

from cgin.checks import dense_size
from cgin.edge_models import EdgeModel, InnerProductEdges
from cgin.methods.gin.encoder import Encoder
from cgin.methods.gin.gamma import next_gamma
from cgin.methods.gin.loss import make_loss
from cgin.methods.gin.propagation import as_tensor
from cgin.methods.gin.settings import Settings
from cgin.methods.torch_tools import progress, seeded, torch_device
from cgin.problem import Observation


def fit(seen: Observation, settings: Settings, rng: np.random.Generator) -> EdgeModel:
    """Train C-GIN on the observed adjacency `A`."""
    A, n_missing = seen.adjacency, seen.n_missing
    N = A.shape[0] + n_missing
    if settings.loss != "sampled":
        dense_size(f"C-GIN with preset={settings.preset!r} and loss={settings.loss!r}", N)
    if settings.gamma == "none":
        dense_size("C-GIN with gamma='none'", N)
    if settings.gamma == "specified" and settings.specified_gamma * N * n_missing > 2e7:
        dense_size(f"C-GIN with specified_gamma={settings.specified_gamma}", N)
    with seeded(rng, N):
        return train(A, N, settings, rng)


def train(A: csr_array, N: int, settings: Settings, rng: np.random.Generator) -> EdgeModel:
    """Fit the observed block, and at every interval draw the inverted L of Â again."""
    No, device = A.shape[0], torch_device(settings.device)
    encoder, loss_of = Encoder(N, settings).to(device), make_loss(A, settings, device)
    adam = torch.optim.Adam(
        encoder.parameters(), settings.learning_rate, weight_decay=settings.weight_decay, fused=True
    )
    observed = np.column_stack(triu(A).nonzero())
    A_hat = as_tensor(observed, N, settings.encoder, device)  # the inverted L starts empty
    gamma, density, history, snapshots = np.nan, 0.0, [], {}

    for epoch in progress(range(settings.epochs), "C-GIN"):
        H = encoder(A_hat)
        loss = loss_of(H)
        adam.zero_grad()
        loss.backward()
        adam.step()
        if settings.interval and epoch > 0 and epoch % settings.interval == 0:
            gamma = next_gamma(gamma, finite(H), A, settings, rng)
            drawn = InnerProductEdges(finite(H), No, gamma).draw(rng)
            A_hat = as_tensor(np.vstack([observed, drawn]), N, settings.encoder, device)
            density = 2 * len(drawn) / (N**2 - No**2)
        if settings.record and epoch % (settings.interval or 10) == 0:
            snapshots[epoch] = InnerProductEdges(finite(H), No).rescale(A)
        history.append((epoch, finite(loss).item(), gamma, density))

    model = InnerProductEdges(finite(encoder(A_hat)), No).rescale(A)
    model.history = pd.DataFrame(history, columns=["epoch", "loss", "gamma", "density"])
    model.snapshots.update(snapshots)
    return model


def finite(values: Tensor) -> np.ndarray:
    """Return `values` as an array, unless training has diverged."""
    array = values.detach().cpu().numpy()
    if not np.isfinite(array).all():
        raise ValueError("Training diverged: its values are not finite. Lower learning_rate.")
    return array
