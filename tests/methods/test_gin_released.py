"""The authors' training: their loss, and the shortcuts that must not change it."""

from itertools import combinations

import networkx as nx
import numpy as np
import pytest
import torch

import cgin
from cgin.edge_models import InnerProductEdges
from cgin.methods import method_settings
from cgin.methods.gin.encoder import Encoder, make_layer
from cgin.methods.gin.linear import LinearLearner
from cgin.methods.gin.loss import ReleasedGradient, make_loss
from cgin.methods.gin.training import Learner, draw_arcs, make_learner
from cgin.networks.convert import adjacency

A = adjacency(nx.karate_club_graph())
RELEASED = method_settings("cgin", preset="released")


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
    monkeypatch.setattr("cgin.methods.gin.loss.TILE", tile)
    # Halves multiply exactly, so both sides see the same logits, and saturate at the same pairs.
    halves = np.random.default_rng(0).integers(-spread, spread + 1, size=(40, 8)) / 2
    H = torch.tensor(halves, dtype=torch.float32, requires_grad=True)
    logits = halves[:34] @ halves[:34].T
    if spread > 1:
        assert (logits[A.toarray() == 0] > 20).sum() > 60 and logits[A.nonzero()].min() < -20
    expected = pair_by_pair(H)
    assert make_loss(A, RELEASED, H.device)(H).item() == pytest.approx(expected.item(), rel=1e-5)
    gradient = torch.autograd.grad(expected, H)[0]
    torch.testing.assert_close(ReleasedGradient(A)(H.detach()), gradient, rtol=1e-4, atol=1e-7)


def test_a_saturated_pair_gives_no_gradient_however_wrong_it_is():
    H = torch.full((34, 1), 5.0)  # every pair has probability 1, and most are not edges
    assert not ReleasedGradient(A)(H).any()
    assert ReleasedGradient(A)(H / 2).all()


@pytest.mark.parametrize("encoder", ["gin", "gcn", "tag", "sgc"])
def test_steps_by_hand_are_the_steps_of_autograd(encoder):
    settings = method_settings(
        "cgin", preset="released", encoder=encoder, learning_rate=1e-3, weight_decay=0.01
    )
    with torch.random.fork_rng():
        torch.manual_seed(0)
        model = Encoder(38, settings)
    by_hand, plain = LinearLearner(model, A, settings), Learner(model, A, settings)
    plain.gradient_of = None  # autograd on the dense loss
    one_way = [[34, 0], [1, 34], [35, 34], [34, 35], [5, 36]]
    for learner in (by_hand, plain):
        learner.see(np.vstack([np.column_stack(A.nonzero()), one_way]))
    first = plain.embed()
    for _ in range(10):
        assert by_hand.step(True)[1] == pytest.approx(plain.step(True)[1], rel=1e-3)
    moved = np.abs(plain.embed() - first).max()
    assert np.abs(by_hand.embed() - plain.embed()).max() < 0.002 * moved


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


@pytest.mark.parametrize(
    "change", [{"encoder": "gat"}, {"update": "mlp"}, {"layer_norm": True}, {"learn_epsilon": True}]
)
def test_an_encoder_that_is_no_fixed_filter_is_left_to_autograd(change):
    assert isinstance(make_learner(A, 38, RELEASED), LinearLearner)
    settings = method_settings("cgin", preset="released", **change)
    assert isinstance(make_learner(A, 38, settings), Learner)


@pytest.mark.parametrize(("preset", "mutual"), [("released", 0.25), ("paper", 1), ("tuned", 1)])
def test_only_the_released_code_draws_each_direction_on_its_own(preset, mutual):
    model = InnerProductEdges(np.zeros((100, 2)), 60, gamma=0.5)  # every probability is 0.25
    drawn = draw_arcs(model, method_settings("cgin", preset=preset), np.random.default_rng(0))
    arcs = set(map(tuple, drawn.tolist()))
    assert len(arcs) == pytest.approx(0.25 * (100 * 99 - 60 * 59), rel=0.1)
    assert np.mean([(v, u) in arcs for u, v in arcs]) == pytest.approx(mutual, abs=0.04)


def test_the_history_has_every_200th_epoch_and_the_last():
    result = cgin.complete(nx.karate_club_graph(), 4, "cgin", preset="released", epochs=250)
    assert result.history.epoch.tolist() == [0, 200, 249]
    assert result.history.loss.iloc[-1] < result.history.loss[0]
