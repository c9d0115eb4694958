"""The benchmark's tasks run. How fast they are is for the benchmark to say."""

import sys

import pytest

from cgin.experiments.benchmark import benchmark_split, time_command
from cgin.experiments.stock_gae import train_stock_gae


@pytest.mark.skipif(sys.platform != "linux", reason="the benchmark reads memory from /proc")
def test_the_command_is_timed_on_the_observed_edges():
    found = time_command("pa", 60, seed=0)
    assert found["edges"] == benchmark_split(60, 0).observed.number_of_edges()
    assert set(found) == {"edges", "networkx_seconds", "total_seconds", "peak_mb"}


def test_the_stock_recipe_learns():
    losses = train_stock_gae(benchmark_split(60, 0).observed, 12, epochs=30, seed=0)
    assert losses[-1] < losses[0] / 2
