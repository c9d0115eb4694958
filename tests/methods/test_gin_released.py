"""The authors' training: their loss, and the shortcuts that must not change it."""

from functools import partial
from itertools import combinations

import networkx as nx
import numpy as np
import pytest
import torch

import cgin
from cgin.edge_models import InnerProductEdges
from cgin.methods import method_settings
from cgin.methods.gin.encoder import make_layer
from cgin.methods.gin.loss import released_loss
from cgin.methods.gin.tiled_loss import TiledLoss
from cgin.methods.gin.training import draw_arcs
from cgin.networks.convert import adjacency

A = adjacency(nx.karate_club_graph())
DENSE = torch.tensor(A.toarray(), dtype=torch.float32)


def pair_by_pair(H):
    """The authors' loss as it is described, with no shortcut."""
    u, v = np.array(list(combinations(range(34), 2))).T
    p, a = torch.sigmoid((H[u] * H[v]).sum(dim=1)), torch.tensor(A.toarray()[u, v])
    rho = 78 / 561
    terms = -a / rho * torch.log(p + 1e-6) - (1 - a) * rho * torch.log(1 - p + 1e-6)
    return terms.sum() / (a / rho + (1 - a) * rho).sum()


@pytest.mark.parametrize("tile", [16, 320])
@pytest.mark.parametrize("spread", [1, 8])
def test_the_loss_and_its_gradient_are_the_plain_ones(spread, tile, monkeypatch):
    monkeypatch.setattr("cgin.methods.gin.tiled_loss.TILE", tile)
    # Halves multiply exactly, so both sides see the same logits, and saturate at the same pairs.
    halves = np.random.default_rng(0).integers(-spread, spread + 1, size=(40, 8)) / 2
    H = torch.tensor(halves, dtype=torch.float32, requires_grad=True)
    logits = halves[:34] @ halves[:34].T
    if spread > 1:
        assert (logits[A.toarray() == 0] > 20).sum() > 60 and logits[A.nonzero()].min() < -20
    expected = pair_by_pair(H)
    gradient = torch.autograd.grad(3 * expected, H)[0]
    for found in (released_loss(H, DENSE), TiledLoss(A)(H)):
        assert found.item() == pytest.approx(expected.item(), rel=1e-5)
        found_gradient = torch.autograd.grad(3 * found, H)[0]
        torch.testing.assert_close(found_gradient, gradient, rtol=1e-4, atol=3e-7)


def test_a_saturated_pair_gives_no_gradient_however_wrong_it_is():
    def gradient(value):
        H = torch.full((34, 1), value, requires_grad=True)
        return torch.autograd.grad(TiledLoss(A)(H), H)[0]

    assert not gradient(5.0).any()  # every pair has probability 1, and most are not edges
    assert gradient(2.5).all()


def test_training_takes_the_steps_of_the_printed_loss(monkeypatch):
    def losses():
        settings = {"preset": "released", "epochs": 20, "learning_rate": 1e-3}
        return cgin.complete(nx.karate_club_graph(), 4, "cgin", **settings).history.loss

    tiled = losses()
    monkeypatch.setattr(
        "cgin.methods.gin.loss.TiledLoss", lambda A: partial(released_loss, A=DENSE)
    )
    np.testing.assert_allclose(tiled, losses(), rtol=1e-3)
    assert tiled[19] < 0.9 * tiled[0]


@pytest.mark.parametrize(
    ("preset", "encoder", "steps"),
    [("released", "tag", 3), ("released", "sgc", 1), ("tuned", "tag", 2), ("tuned", "sgc", 2)],
)
def test_how_far_one_layer_carries_a_message_along_a_path(preset, encoder, steps):
    layer = make_layer(method_settings("cgin", preset=preset, encoder=encoder))
    path = torch.as_tensor(list(nx.path_graph(6).to_directed().edges)).T
    first = torch.zeros(6, 64).index_fill(0, torch.tensor(0), 1)
    heard = (layer(first, path) != layer(0 * first, path)).any(dim=1)
    assert heard.tolist() == [node <= steps for node in range(6)]


@pytest.mark.parametrize(("preset", "mutual"), [("released", 0.25), ("paper", 1), ("tuned", 1)])
def test_only_the_released_code_draws_each_direction_on_its_own(preset, mutual):
    model = InnerProductEdges(np.zeros((100, 2)), 60, gamma=0.5)  # every probability is 0.25
    drawn = draw_arcs(model, method_settings("cgin", preset=preset), np.random.default_rng(0))
    arcs = set(map(tuple, drawn.tolist()))
    assert len(arcs) == pytest.approx(0.25 * (100 * 99 - 60 * 59), rel=0.1)
    assert np.mean([(v, u) in arcs for u, v in arcs]) == pytest.approx(mutual, abs=0.04)
