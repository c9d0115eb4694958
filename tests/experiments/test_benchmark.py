"""The benchmark's tasks run. How fast they are is for the benchmark to say."""

import sys

import pytest

import cgin
from cgin.experiments.benchmark import SHAPES, time_command
from cgin.experiments.stock_gae import train_stock_gae


@pytest.mark.skipif(sys.platform != "linux", reason="the benchmark reads memory from /proc")
def test_a_command_is_timed_beside_its_yardstick():
    found = time_command("large", 60, seed=0, method="pa")
    assert set(found) == {"yardstick_seconds", "total_seconds", "peak_mb"}


def test_the_stock_recipe_learns():
    seen = cgin.observe(SHAPES["sparse"](48, 0), 12)
    assert train_stock_gae(seen, epochs=30, seed=0) < train_stock_gae(seen, epochs=1, seed=0) / 2
