"""The benchmark of time and memory."""

from functools import partial

from cgin.experiments.benchmark import time_command, time_epoch
from cgin.experiments.runs import Run, grid


def speed_and_scale() -> list[Run]:
    """The benchmark: the whole of `cgin complete`, and one epoch of each way to train C-GIN."""
    command, epoch = partial(grid, time_command, seed=[0]), partial(grid, time_epoch, seed=[0])
    released = partial(epoch, recipe=["released"], settings=[{"preset": "released"}])
    return (
        command(method=["masked"], n=[100, 1_000, 10_000, 100_000, 1_000_000])
        + command(method=["masked"], n=[2_000], shape=["dense"])
        + command(method=["masked"], n=[19_600], shape=["grid"])
        + command(method=["cgin"], n=[100, 1_000, 10_000])
        + epoch(recipe=["tuned", "stock-gae"], n=[1_000, 5_000, 10_000])
        + released(n=[1_000, 5_000])
        + epoch(recipe=["tuned", "stock-gae"], n=[2_708], shape=["cora"])
        + released(n=[2_708], shape=["cora"])
    )


EXPERIMENTS = (speed_and_scale,)
