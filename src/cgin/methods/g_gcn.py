"""G-GCN (Xu et al. 2019): a variational graph auto-encoder trained as if the graph were growing."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import pandas as pd
import torch
from scipy.sparse import triu
from torch import Tensor, nn
from torch.nn.functional import softplus

from cgin.checks import dense_size, whole_number
from cgin.edge_models import EdgeModel, InnerProductEdges
from cgin.methods.interface import Method
from cgin.methods.sparse_matmul import Sparse
from cgin.methods.torch_tools import finite, progress, seeded, torch_device
from cgin.problem import Observation

GROUP_SIZE = 64  # nodes whose pairs the sampled loss scores together


@dataclass(frozen=True)
class Settings:
    """Settings of G-GCN.

    Attributes
    ----------
    preset : {"tuned", "released"}
        "released" takes the training of Xu et al.'s code: the exact loss, its sizes of batches,
        and 400 iterations at a rate of 0.001. The defaults take a fraction of the time.
    hidden : int
        The length of the hidden state H.
    width : int
        The length of an embedding z.
    iterations : int
        Steps of Adam. Each has its own order of arrival.
    learning_rate : float
        Adam's rate.
    batches : int
        How many equal batches the observed nodes arrive in; at least 2. Under "released" they
        hold 99% of the nodes, and the rest arrive as one more.
    wiring : {"self-loops", "random"}
        What the encoder is told of new nodes' edges: nothing, as in Xu et al.'s code, or a random
        guess at the known density. Their paper makes that guess in training only; this setting
        makes it for the missing nodes too.
    new_kl : {"mean", "sum"}
        Whether the new nodes' KL terms are averaged, as in Xu et al.'s code, or added up, as in
        a variational bound. The sum keeps the embeddings noisier.
    decode : {"draw", "mean"}
        Whether to predict from one draw of z, or from μ.
    loss : {"sampled", "exact"}
        "exact" scores all pairs at every step of growth. "sampled" is an unbiased estimate of
        that, from one step's edges and some of its non-edges.
    device : str
        "cpu", "cuda" or "cuda:N". A GPU adds in no fixed order, so there a seed's results vary.
    """

    preset: Literal["tuned", "released"] = "tuned"
    hidden: int = 400
    width: int = 200
    iterations: int = 200
    learning_rate: float = 5e-3
    batches: int = 3
    wiring: Literal["self-loops", "random"] = "self-loops"
    new_kl: Literal["mean", "sum"] = "mean"
    decode: Literal["draw", "mean"] = "draw"
    loss: Literal["sampled", "exact"] = "sampled"
    device: str = "cpu"

    def __post_init__(self) -> None:
        whole_number("batches", self.batches, 2)


def preset(settings: Settings) -> dict[str, Any]:
    """Return the defaults that the preset implies."""
    released = {"learning_rate": 1e-3, "iterations": 400, "loss": "exact"}
    return released if settings.preset == "released" else {}


def normalised(edges: np.ndarray, n: int, device: torch.device) -> Sparse:
    """Return Â = D^(-1/2) (A + I) D^(-1/2)."""
    cells = np.vstack([edges, edges[:, ::-1], np.arange(n).repeat(2).reshape(n, 2)])
    degrees = np.bincount(cells[:, 0])
    return Sparse(cells, degrees[cells].prod(axis=1) ** -0.5, n, device)


class Encoder(nn.Module):
    """H = ReLU(Â X W0), then μ = Â H W1 and log σ = Â H W2."""

    def __init__(self, n_nodes: int, hidden: int, width: int) -> None:
        super().__init__()
        self.W0 = _weights(n_nodes, hidden)
        self.W1 = _weights(hidden, width)
        self.W2 = _weights(hidden, width)

    def forward(self, nodes: np.ndarray, edges: np.ndarray) -> tuple[Tensor, Tensor]:
        """Return μ and log σ of `nodes`. The ends of `edges` are positions in `nodes`."""
        A_hat = normalised(edges, len(nodes), self.W0.device)
        # X is one-hot, so X W0 is a choice of rows.
        XW0 = self.W0.index_select(0, torch.as_tensor(nodes, device=self.W0.device))
        AH = A_hat @ (A_hat @ XW0).relu_()
        return AH @ self.W1, AH @ self.W2


def draw(mu: Tensor, log_sigma: Tensor) -> Tensor:
    """Return z = μ + σ ε. The noise comes from the CPU's generator, which is the one seeded."""
    return torch.addcmul(mu, log_sigma.exp(), torch.randn(mu.shape).to(mu.device))


def random_wiring(n_edges: int, n_old: int, n: int, rng: np.random.Generator) -> np.ndarray:
    """Return random edges that have a new end, about as dense as `n_edges` among the old nodes."""
    density = 2 * n_edges / n_old**2
    cells = n * (n - n_old)
    drawn = rng.choice(cells, rng.binomial(cells, density), replace=False)
    u, v = np.divmod(drawn, n - n_old)
    v += n_old
    return np.column_stack([u, v])[u < v]


def cross_entropy(z: Tensor, edges: np.ndarray, exact: bool, rng: np.random.Generator) -> Tensor:
    """Return the cross-entropy of A + I, weighted so that its ones and its zeros count equally."""
    n = len(z)
    n_ones = 2 * len(edges) + n
    u, v = torch.as_tensor(edges.T, device=z.device)
    linked = (z.index_select(0, u) * z.index_select(0, v)).sum(dim=1)
    loops = (z * z).sum(dim=1)
    ones = 2 * _surprise(linked).sum() + _surprise(loops).sum()
    if exact:  # all pairs, less the ones
        zeros = softplus(z @ z.T).sum() - 2 * softplus(linked).sum() - softplus(loops).sum()
    else:
        zeros = sampled_zeros(z, edges, rng)
    return (ones / n_ones + zeros / max(n**2 - n_ones, 1)) / 2


def sampled_zeros(z: Tensor, edges: np.ndarray, rng: np.random.Generator) -> Tensor:
    """Estimate the zeros' summed cross-entropy from those within random groups, without bias."""
    n = len(z)
    # The nodes left over after the last full group sit this iteration out.
    n_groups = max(n // GROUP_SIZE, 1)
    size = n // n_groups
    places = rng.permutation(n)
    members = torch.as_tensor(np.argsort(places)[: n_groups * size], device=z.device)
    grouped = z.index_select(0, members).view(n_groups, size, -1)
    group, seat = np.divmod(places[edges], size)
    inside = (group[:, 0] == group[:, 1]) & (group[:, 0] < n_groups)
    unlinked = np.tile(1 - np.eye(size, dtype=np.float32), (n_groups, 1, 1))
    unlinked[group[inside], seat[inside], seat[inside, ::-1]] = 0
    terms = _surprise(-(grouped @ grouped.mT))
    share = n_groups * size * (size - 1) / (n * (n - 1))
    return (terms * torch.as_tensor(unlinked, device=z.device)).sum() / share


def kl_divergence(mu: Tensor, log_sigma: Tensor, *prior: Tensor) -> Tensor:
    """Return the summed KL of N(μ, σ²) from a `prior` (μ0, log σ0), by default N(0, 1)."""
    if prior:
        mu0, log_sigma0 = prior
        mu = (mu - mu0) * torch.exp(-log_sigma0)
        log_sigma = log_sigma - log_sigma0
    return (mu * mu + torch.exp(2 * log_sigma) - 1).sum() / 2 - log_sigma.sum()


def step_loss(
    encoder: Encoder,
    order: np.ndarray,
    edges: np.ndarray,
    n_old: int,
    settings: Settings,
    rng: np.random.Generator,
) -> Tensor:
    """Return the loss per pair when the first `n_old` nodes of `order` are joined by the rest."""
    n = len(order)
    known = edges[edges.max(axis=1) < n_old]
    if settings.wiring == "random":
        guessed = random_wiring(len(known), n_old, n, rng)
        mu, log_sigma = encoder(order, np.concatenate([known, guessed]))
        kl_old = kl_divergence(mu[:n_old], log_sigma[:n_old], *encoder(order[:n_old], known))
    else:
        # Unlinked newcomers leave the old nodes' posterior equal to their prior.
        mu, log_sigma = encoder(order, known)
        kl_old = mu.new_zeros(())
    kl_new = kl_divergence(mu[n_old:], log_sigma[n_old:])
    if settings.new_kl == "mean":
        kl_new = kl_new / (n - n_old)
    z = draw(mu, log_sigma)
    return cross_entropy(z, edges, settings.loss == "exact", rng) + (kl_old + kl_new) / n**2


def growth_sizes(No: int, settings: Settings) -> np.ndarray:
    """Return how many nodes have arrived after each batch."""
    if settings.preset == "released":
        # The small last batch matters: in its step, the encoder sees nearly the whole graph.
        batch = max(99 * No // (100 * settings.batches), 1)
        return np.append(np.arange(1, min(settings.batches + 1, No)) * batch, No)
    return np.unique(np.ceil(np.linspace(0, No, min(settings.batches, No) + 1)[1:]).astype(int))


def growth_loss(
    encoder: Encoder, edges: np.ndarray, No: int, settings: Settings, rng: np.random.Generator
) -> Tensor:
    """Let the observed nodes arrive in random batches. Each step counts by its number of pairs."""
    order = rng.permutation(No)
    edges = np.argsort(order)[edges]  # numbered by arrival
    sizes = growth_sizes(No, settings)
    n_pairs = sizes[1:] ** 2
    weights = n_pairs / n_pairs.sum()
    if settings.loss == "sampled":
        weights = rng.multinomial(1, weights)
    losses = [
        weight * step_loss(encoder, order[:n], edges[edges.max(axis=1) < n], n_old, settings, rng)
        for weight, n_old, n in zip(weights.tolist(), sizes, sizes[1:], strict=False)
        if weight
    ]
    return torch.stack(losses).sum()


def fit(seen: Observation, settings: Settings, rng: np.random.Generator) -> EdgeModel:
    """Train on the observed graph, then let the missing nodes arrive as one more batch.

    Examples
    --------
    >>> import cgin
    >>> result = cgin.complete(cgin.load_network("karate"), 5, method="g-gcn", iterations=20)
    >>> result.model.H.shape, list(result.history)
    ((39, 200), ['iteration', 'loss'])
    """
    A = seen.adjacency
    No = seen.n_observed
    N = seen.size
    dense_size("G-GCN", N)
    device = torch_device(settings.device)
    edges = np.column_stack(triu(A).nonzero())
    losses = []
    with seeded(rng, N):
        encoder = Encoder(N, settings.hidden, settings.width).to(device)
        optimiser = torch.optim.Adam(encoder.parameters(), settings.learning_rate, fused=True)
        for _ in progress(settings.iterations, "G-GCN"):
            optimiser.zero_grad()
            loss = growth_loss(encoder, edges, No, settings, rng)
            losses.append(finite(loss.item()))
            loss.backward()
            optimiser.step()
        if settings.wiring == "random":
            edges = np.concatenate([edges, random_wiring(len(edges), No, N, rng)])
        mu, log_sigma = encoder(np.arange(N), edges)
        z = draw(mu, log_sigma) if settings.decode == "draw" else mu
    model = InnerProductEdges(finite(z.numpy(force=True)), No).rescale(A)
    model.history = pd.DataFrame(enumerate(losses, 1), columns=["iteration", "loss"])
    return model


def _weights(*shape: int) -> nn.Parameter:
    return nn.Parameter(nn.init.xavier_uniform_(torch.empty(shape)))


def _surprise(logits: Tensor) -> Tensor:
    """Return -log sigmoid. Below e^-30 it is nothing, and would breed slow denormal numbers."""
    return softplus(-logits.clamp(max=30))


METHOD = Method("g-gcn", fit, Settings, preset=preset)
