"""The benchmark of time and memory."""

from typing import Any

from cgin.experiments.benchmark import time_command, time_epoch
from cgin.experiments.runs import Run, grid


def speed_and_scale() -> list[Run]:
    """The benchmark: from file to written sample, and one epoch of each way to train."""
    released: dict[str, Any] = {"recipe": ["released"], "settings": [{"preset": "released"}]}
    return (
        grid(time_command, method=["masked", "cgin"], n=[1_000, 10_000, 100_000], seed=[0])
        + grid(
            time_epoch, recipe=["tuned", "stock-gae"], n=[1_000, 5_000, 10_000, 100_000], seed=[0]
        )
        + grid(time_epoch, n=[1_000, 5_000], seed=[0], **released)
    )


EXPERIMENTS = (speed_and_scale,)
