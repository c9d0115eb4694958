"""The training loop."""

import numpy as np
import pandas as pd
from scipy.sparse import csr_array
from threadpoolctl import threadpool_limits
from torch.optim import Adam

from cgin.checks import dense_size
from cgin.edge_models import EdgeModel, InnerProductEdges
from cgin.methods.gin.encoder import Adjacency, Encoder
from cgin.methods.gin.gamma import next_gamma
from cgin.methods.gin.loss import Loss, make_loss
from cgin.methods.gin.settings import Settings
from cgin.methods.relevance import relevant
from cgin.methods.torch_tools import finite, progress, seeded, torch_device
from cgin.problem import Observation
from cgin.problem.observed.attributes import encode, names_of


def fit(seen: Observation, settings: Settings, rng: np.random.Generator) -> EdgeModel:
    """Train C-GIN on the observed ties. If the missing nodes are named, X holds attributes."""
    N = seen.size
    if settings.loss != "sampled":
        dense_size(f"C-GIN with preset={settings.preset!r} and loss={settings.loss!r}", N)
    if settings.gamma == "none":
        dense_size("C-GIN with gamma='none'", N)
    if settings.gamma == "specified" and settings.specified_gamma * N * seen.n_missing > 2e7:
        dense_size(f"C-GIN with specified_gamma={settings.specified_gamma}", N)
    used = relevant(seen, encode(seen.attributes)) if seen.named else []
    X = None
    if used:  # nameless nodes have no attributes
        X = np.pad(np.hstack([each.points for each in used]), ((0, N - seen.n_named), (0, 0)))
    # The released loss's tiles are too small to share among threads.
    with seeded(rng, N), threadpool_limits(1 if settings.loss == "weighted" else None, "blas"):
        model = train(seen.adjacency, N, settings, rng, X)
    model.attributes = names_of(used)
    return model


def train(
    A: csr_array, N: int, settings: Settings, rng: np.random.Generator, X: np.ndarray | None = None
) -> EdgeModel:
    """Fit the observed block, and at every interval draw the inverted L of Â again."""
    No = A.shape[0]
    observed = np.column_stack(A.nonzero())
    device = torch_device(settings.device)
    encoder = Encoder(N, settings, X).to(device)
    loss_of = make_loss(A, settings, device)
    rate = settings.learning_rate
    decay = settings.weight_decay
    adam = Adam(encoder.parameters(), rate, weight_decay=decay, fused=True)
    A_hat = encoder.prepare(observed)  # the inverted L starts empty
    gamma = np.nan
    density = 0.0
    history = []
    snapshots = {}

    for epoch in progress(settings.epochs, "C-GIN"):
        H, loss = step(encoder, A_hat, loss_of, adam)
        if settings.interval and epoch > 0 and epoch % settings.interval == 0:
            gamma = next_gamma(gamma, finite(H), A, settings, rng)
            drawn = draw_arcs(InnerProductEdges(H, No, gamma), settings, rng)
            A_hat = encoder.prepare(np.vstack([observed, drawn]))
            density = len(drawn) / (N**2 - No**2)
        if settings.record and epoch % (settings.interval or 10) == 0:
            snapshots[epoch] = InnerProductEdges(finite(H), No).rescale(A)
        history.append((epoch, finite(loss), gamma, density))

    H = encoder.eval()(A_hat).numpy(force=True)
    model = InnerProductEdges(finite(H), No).rescale(A)
    model.history = pd.DataFrame(history, columns=["epoch", "loss", "gamma", "density"])
    model.snapshots.update(snapshots)
    return model


def step(encoder: Encoder, A_hat: Adjacency, loss_of: Loss, adam: Adam) -> tuple[np.ndarray, float]:
    """Take one step of Adam. Return the embeddings and their loss, as they were before it."""
    adam.zero_grad()
    H = encoder(A_hat)
    loss = loss_of(H)
    loss.backward()
    adam.step()
    return H.numpy(force=True), loss.item()


def draw_arcs(model: EdgeModel, settings: Settings, rng: np.random.Generator) -> np.ndarray:
    """Draw the cells of the inverted L. The authors' code draws each direction on its own."""
    above = model.draw(rng)
    below = model.draw(rng) if settings.preset == "released" else above
    return np.vstack([above, below[:, ::-1]])
