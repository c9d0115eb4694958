"""Every experiment, as a function that lists its runs."""

from collections.abc import Callable
from dataclasses import asdict
from typing import Any

from cgin.experiments import plan
from cgin.experiments.benchmark import speed_and_scale
from cgin.experiments.beyond import estimates, masked, named, real_gaps
from cgin.experiments.plan import AUTHORS, ENCODERS, GAMMAS, INTERVALS, OURS, RECORDED, each
from cgin.experiments.runs import Grid, grid
from cgin.experiments.tasks import match, measure, score
from cgin.methods import method_settings
from cgin.networks.datasets import REAL_NETWORKS as REAL

FIVE = range(5)
SYNTHETIC = ("ba", "ws", "forest-fire", "kronecker")
HIDDEN = dict.fromkeys(REAL, 0.2) | dict.fromkeys(SYNTHETIC, 0.25)  # in Tables 3 and 1
LATTICES = ("grid", "circulant")
TABLE_1_METHODS = ("pa", "random-de", "g-gcn", "kronem", "cgin")
ALL_METHODS = (*TABLE_1_METHODS, "copy", "masked")
RINGS = [{"k": 6, "p": p} for p in (0.0, 0.1, 0.2, 0.3, 0.4, 0.6, 0.8, 1.0)]


def network_table() -> Grid:
    """Table 2, and the clustering and Reachable CC of every other network."""
    return (
        grid(measure, network=[*REAL, *LATTICES], seed=0)
        + grid(measure, network=SYNTHETIC, seed=FIVE)
        + grid(measure, network="ws", parameters=RINGS, seed=FIVE)
    )


def synthetic_networks() -> Grid:
    """Table 1."""
    return _five(method=TABLE_1_METHODS, fraction=0.25, network=SYNTHETIC)


def latest_nodes() -> Grid:
    """Claim 2: PA on its own kind of network, with random nodes hidden and with the latest."""
    mechanisms = ["uniform", "latest"]
    return _five(method=["pa", "random-de"], mechanism=mechanisms, network="ba", fraction=0.25)


def real_networks() -> Grid:
    """Table 3, and its supplement with 10% and 30% hidden."""
    methods = ("pa", "random-de", "g-gcn", "cgin")
    return _five(network=REAL, method=methods, fraction=(0.1, 0.2, 0.3))


def g_gcn_decoding() -> Grid:
    """Tables 1 and 3 for G-GCN, decoding its means as well as a draw."""
    axes = {"method": "g-gcn", "settings": [{"decode": "draw"}, {"decode": "mean"}]}
    return _synthetic(**axes) + _five(network=REAL, **axes)


def clustering() -> Grid:
    """Figure 3: the gain over Random-De as a ring is rewired."""
    return _five(network="ws", parameters=RINGS, method=["cgin", "random-de"])


def reachable_cc() -> Grid:
    """Figure 4: that gain on networks of differing Reachable CC."""
    return _five(network=[*REAL, *LATTICES], method=["cgin", "random-de"])


def gamma_ablation() -> Grid:
    """Figure 5."""
    return _cgin(REAL, each(OURS, "gamma", GAMMAS))


def encoder_ablation() -> Grid:
    """Figure 6."""
    return _cgin([*REAL, "ws"], each(OURS, "encoder", ENCODERS))


def untuned_encoders() -> Grid:
    """Figure 6's rivals under our training, with GIN's defaults in place of their own."""
    gin = asdict(method_settings("cgin"))
    return _cgin([*REAL, "ws"], each(gin, "encoder", ENCODERS[1:]))


def interval_ablation() -> Grid:
    """Claim 9."""
    return _cgin(["co-author", "bio-s", "bio-d", "ws"], each(OURS, "interval", INTERVALS))


def presets() -> Grid:
    """Co-Author under our training, under the authors', and with the model of their text."""
    return _cgin("co-author", [OURS, RECORDED, {"preset": "paper"}])


def released_tables() -> Grid:
    """Tables 1 and 3, with C-GIN and G-GCN each trained as its authors train it."""
    runs = []
    for method, settings in {"cgin": RECORDED, "g-gcn": AUTHORS}.items():
        runs += _five(network=REAL, method=method, settings=settings)
        runs += _synthetic(method=method, settings=settings)
    return runs


def released_clustering() -> Grid:
    """Figure 3 under the authors' training."""
    rings = [{"k": 6, "p": p} for p in (0.0, 0.3, 0.6, 1.0)]
    return _cgin("ws", RECORDED, parameters=rings)


def released_reachable_cc() -> Grid:
    """Figure 4 under the authors' training."""
    return _cgin([*REAL, *LATTICES], RECORDED)


def released_ablations() -> Grid:
    """Figures 5 and 6 and claim 9 under the authors' training, on two networks each."""
    intervals = each(AUTHORS, "interval", INTERVALS)
    return (
        _cgin("co-author", [RECORDED, *plan.OTHER_GAMMAS, *plan.OTHER_ENCODERS, *intervals])
        + _cgin("bio-d", [RECORDED, *plan.OTHER_GAMMAS, *intervals])
        + _cgin("ws", [RECORDED, *plan.OTHER_ENCODERS])
    )


def matching() -> Grid:
    """Claim 10, on dense graphs and on graphs as sparse as the paper's."""
    return grid(
        match,
        correlation=[0.3, 0.5, 0.7, 0.9, 0.95],
        n_seeds=[0, 2, 5, 10, 16, 30],
        density=[0.5, 0.02],
        seed=FIVE,
    )


def what_the_score_measures() -> Grid:
    """Every method beside its controls, on every kind of network."""
    real = _five(network=[*REAL, "erdos-renyi"], method=ALL_METHODS)
    return real + _synthetic(method=ALL_METHODS)


def _five(**axes: Any) -> Grid:
    """Score every combination on the first five splits."""
    return grid(score, **axes, seed=FIVE)


def _synthetic(**axes: Any) -> Grid:
    return _five(network=SYNTHETIC, fraction=0.25, **axes)


def _cgin(networks: Any, settings: Any, **axes: Any) -> Grid:
    return _five(network=networks, **axes, method="cgin", settings=settings)


EXPERIMENTS: dict[str, Callable[[], Grid]] = {
    experiment.__name__: experiment
    for experiment in (
        network_table,
        synthetic_networks,
        latest_nodes,
        real_networks,
        g_gcn_decoding,
        clustering,
        reachable_cc,
        gamma_ablation,
        encoder_ablation,
        untuned_encoders,
        interval_ablation,
        presets,
        released_tables,
        released_clustering,
        released_reachable_cc,
        released_ablations,
        *plan.EXPERIMENTS.values(),
        plan.real_ablations,
        matching,
        what_the_score_measures,
        *masked.EXPERIMENTS,
        *estimates.EXPERIMENTS,
        *named.EXPERIMENTS,
        *real_gaps.EXPERIMENTS,
        speed_and_scale,
    )
}
