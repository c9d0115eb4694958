"""The error and coverage of the estimates."""

from collections.abc import Sequence
from typing import Any

from cgin.estimation import estimate_statistics
from cgin.experiments.runs import Run, grid
from cgin.experiments.tasks import Keywords, cells, make_split, told_count
from cgin.networks.datasets import REAL_NETWORKS as REAL
from cgin.networks.statistics import graph_statistics
from cgin.problem import MECHANISMS, MechanismName


def estimate(
    network: str,
    seed: int,
    parameters: Keywords = None,
    fraction: float = 0.2,
    mechanism: MechanismName = "uniform",
    assumed: MechanismName = "uniform",
    miscount: float = 1.0,
) -> dict[str, float]:
    """Hide nodes by `mechanism`, and estimate the statistics as if it had been `assumed`."""
    split = make_split(network, parameters, fraction, mechanism, seed)
    table = estimate_statistics(split.observed, told_count(split, miscount), seed, assumed)
    table["truth"] = graph_statistics(split.graph)
    return cells(table[["truth", "observed", "estimate", "low", "high"]])


def correcting_statistics(
    networks: Sequence[str] = REAL, seeds: Sequence[int] = range(40)
) -> list[Run]:
    """The error and coverage of `estimate_statistics`."""
    return grid(estimate, network=networks, seed=seeds)


def statistics_assumptions(
    networks: Sequence[str] = REAL, seeds: Sequence[int] = range(5)
) -> list[Run]:
    """What the same mistakes cost `estimate_statistics`."""
    axes: dict[str, Any] = {"network": networks, "seed": seeds}
    return grid(
        estimate, mechanism=list(MECHANISMS)[:4], assumed=list(MECHANISMS)[:4], **axes
    ) + grid(estimate, miscount=[0.5, 1.5], **axes)


EXPERIMENTS = (
    correcting_statistics,
    statistics_assumptions,
)
