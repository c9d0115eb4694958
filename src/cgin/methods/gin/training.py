"""The training loop."""

from typing import TypeVar

import numpy as np
import pandas as pd
import torch
from scipy.sparse import csr_array
from threadpoolctl import threadpool_limits

from cgin.checks import dense_size
from cgin.edge_models import EdgeModel, InnerProductEdges
from cgin.methods.gin.encoder import Encoder
from cgin.methods.gin.gamma import next_gamma
from cgin.methods.gin.linear import LinearLearner, is_linear
from cgin.methods.gin.loss import ReleasedGradient, make_loss
from cgin.methods.gin.settings import Settings
from cgin.methods.named.known import Known
from cgin.methods.named.relevance import relevant
from cgin.methods.torch_tools import progress, seeded, torch_device
from cgin.problem import Observation
from cgin.problem.attributes import encode, names_of

T = TypeVar("T", np.ndarray, float)


def fit(seen: Observation, settings: Settings, rng: np.random.Generator) -> EdgeModel:
    """Train C-GIN on the observed ties. If the missing nodes are named, X holds attributes."""
    A, n_missing = seen.adjacency, seen.n_missing
    N = A.shape[0] + n_missing
    if settings.loss != "sampled":
        dense_size(f"C-GIN with preset={settings.preset!r} and loss={settings.loss!r}", N)
    if settings.gamma == "none":
        dense_size("C-GIN with gamma='none'", N)
    if settings.gamma == "specified" and settings.specified_gamma * N * n_missing > 2e7:
        dense_size(f"C-GIN with specified_gamma={settings.specified_gamma}", N)
    if seen.attributes.shape[1] and not seen.is_named:
        raise ValueError(
            "C-GIN needs attributes for the missing nodes too. Name them with --missing-nodes "
            "(missing=), or give --attributes none (attributes=[])."
        )
    used = relevant(Known(seen), encode(seen.attributes)) if seen.is_named else []
    X = np.hstack([attribute.points for attribute in used]) if used else None
    # The released gradient's tiles are too small to share among threads.
    with seeded(rng, N), threadpool_limits(1 if settings.loss == "weighted" else None, "blas"):
        model = train(A, N, settings, rng, X)
    model.attributes = names_of(used)
    return model


def train(
    A: csr_array, N: int, settings: Settings, rng: np.random.Generator, X: np.ndarray | None = None
) -> EdgeModel:
    """Fit the observed block, and at every interval draw the inverted L of Â again."""
    No, observed = A.shape[0], np.column_stack(A.nonzero())
    learner = make_learner(A, N, settings, X)
    learner.see(observed)  # the inverted L starts empty
    gamma, density, history, snapshots = np.nan, 0.0, [], {}

    for epoch in progress(range(settings.epochs), "C-GIN"):
        H, loss = learner.step(with_loss=is_logged(epoch, settings))
        if settings.interval and epoch > 0 and epoch % settings.interval == 0:
            gamma = next_gamma(gamma, finite(H), A, settings, rng)
            drawn = draw_arcs(InnerProductEdges(H, No, gamma), settings, rng)
            learner.see(np.vstack([observed, drawn]))
            density = len(drawn) / (N**2 - No**2)
        if settings.record and epoch % (settings.interval or 10) == 0:
            snapshots[epoch] = InnerProductEdges(finite(H), No).rescale(A)
        if loss is not None:
            history.append((epoch, finite(loss), gamma, density))

    model = InnerProductEdges(finite(learner.embed()), No).rescale(A)
    model.history = pd.DataFrame(history, columns=["epoch", "loss", "gamma", "density"])
    model.snapshots.update(snapshots)
    return model


class Learner:
    """An encoder, its loss and Adam."""

    def __init__(self, encoder: Encoder, A: csr_array, settings: Settings) -> None:
        self.encoder, self.loss_of = encoder, make_loss(A, settings, encoder.table.device)
        rate, decay = settings.learning_rate, settings.weight_decay
        self.adam = torch.optim.Adam(encoder.parameters(), rate, weight_decay=decay, fused=True)
        by_hand = settings.loss == "weighted" and encoder.table.is_cpu
        self.gradient_of = ReleasedGradient(A) if by_hand else None

    def see(self, arcs: np.ndarray) -> None:
        """Make Â the matrix with ones at `arcs`."""
        self.A_hat = self.encoder.prepare(arcs)

    def embed(self) -> np.ndarray:
        """Return H."""
        return self.encoder(self.A_hat).numpy(force=True)

    def step(self, with_loss: bool) -> tuple[np.ndarray, float | None]:
        """Take one step of Adam. Return H as it was before, and its loss if asked."""
        H = self.encoder(self.A_hat)
        self.adam.zero_grad()
        if self.gradient_of:
            H.backward(self.gradient_of(H.detach()))
            loss = self.loss_of(H.detach()) if with_loss else None
        else:
            loss = self.loss_of(H)
            loss.backward()
        self.adam.step()
        return H.numpy(force=True), None if loss is None else loss.item()


def make_learner(
    A: csr_array, N: int, settings: Settings, X: np.ndarray | None = None
) -> Learner | LinearLearner:
    """Return the faster of the two learners that can do what `settings` ask."""
    encoder = Encoder(N, settings, X).to(torch_device(settings.device))
    by_hand = settings.loss == "weighted" and settings.device == "cpu"
    if by_hand and X is None and is_linear(settings):
        return LinearLearner(encoder, A, settings)
    return Learner(encoder, A, settings)


def is_logged(epoch: int, settings: Settings) -> bool:
    """The released loss costs more than its gradient, so its value is not found at every epoch."""
    return settings.loss != "weighted" or epoch % 200 == 0 or epoch == settings.epochs - 1


def draw_arcs(model: EdgeModel, settings: Settings, rng: np.random.Generator) -> np.ndarray:
    """Draw the cells of the inverted L. The authors' code draws each direction on its own."""
    above = model.draw(rng)
    below = model.draw(rng) if settings.preset == "released" else above
    return np.vstack([above, below[:, ::-1]])


def finite(values: T) -> T:
    """Return `values`, unless training has diverged."""
    if not np.isfinite(values).all():
        raise ValueError("Training diverged: its values are not finite. Lower learning_rate.")
    return values
