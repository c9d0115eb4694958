"""The benchmark of time and memory. The runner gives each of its tasks the whole machine."""

import os
import re
import subprocess
import sys
import time
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd

from cgin.experiments.runs import Grid, Numbers, grid
from cgin.methods import complete
from cgin.networks.datasets import load_network
from cgin.problem import hide_nodes

SHAPES: dict[str, Callable[[int, int], nx.Graph]] = {  # all but Cora have a mean degree of 10
    "sparse": lambda n, seed: nx.powerlaw_cluster_graph(n, 5, 0.3, seed=seed),
    "spatial": lambda n, seed: nx.random_geometric_graph(n, (10 / np.pi / n) ** 0.5, seed=seed),
    "groups": lambda n, seed: nx.relaxed_caveman_graph(n // 11, 11, 0.2, seed=seed),
    "cora": lambda n, seed: load_network("cora"),
}
COUNT = "cgin complete seen.csv --method {method} --missing {fifth} -o whole.csv"
SURVEY = "cgin complete seen.csv --directed -o whole.csv --nonrespondents "
IMPORT = "import networkx, pandas, scipy, numba"
COPY = """import time, networkx as nx
start = time.perf_counter()
graph = nx.read_edgelist("seen.csv", delimiter=",")
nx.write_edgelist(graph, "copy.csv", delimiter=",", data=False)
print("Seconds:", time.perf_counter() - start)"""
CASES = {  # a command, and its yardstick
    "evaluate": ("cgin evaluate seen.csv", COUNT),
    "nonrespondents": (SURVEY + "silent.txt", SURVEY + "none --missing {twentieth}"),
    "report": ("cgin run your_network -p path seen.csv -p n_missing {fifth} -o report.html", COUNT),
    "sensitivity": (COUNT + " --sensitivity", COUNT),
    "degrees": (COUNT + " --degrees degrees.csv", COUNT),
    "xlsx": (COUNT.replace("whole.csv", "whole.xlsx"), COUNT),
    "small": (COUNT, IMPORT),
    "first": (COUNT, IMPORT),  # with nothing compiled yet
    "large": (COUNT, COPY),
}
SIZES = {"evaluate": 2_000, "nonrespondents": 20_000, "degrees": 20_000, "xlsx": 20_000}
SIZES |= {"report": 80, "sensitivity": 2_000, "small": 80, "first": 80, "large": 100_000}
# The peak memory. getrusage would give that of the process that started this one.
PEAK = 'import atexit; atexit.register(lambda: print(open("/proc/self/status").read()))\n'


def time_command(
    case: str, n: int, seed: int, shape: str = "sparse", method: str = "masked"
) -> Numbers:
    """Time one of the `CASES` and its yardstick, each as a process of its own. Linux only."""
    _compile()
    with TemporaryDirectory() as folder:
        _write_inputs(Path(folder), SHAPES[shape](n, seed), seed, case == "nonrespondents")
        fields = {"method": method, "fifth": n // 5, "twentieth": n // 20}
        command, yardstick = (code.format(**fields) for code in CASES[case])
        cold = {"NUMBA_CACHE_DIR": folder} if case == "first" else {}
        found = {"yardstick_seconds": _timed(yardstick, folder)["total_seconds"]}
        return found | _timed(command, folder, **cold)


def _write_inputs(folder: Path, graph: nx.Graph, seed: int, survey: bool) -> None:
    """Save a network less a fifth of its nodes, or as a survey in which a twentieth is silent."""
    ends, rng = np.array(list(graph.edges)), np.random.default_rng(seed)
    lost = rng.permutation(len(graph))[: len(graph) // (20 if survey else 5)]
    if survey:  # in which most ties are returned
        ends = rng.permutation(np.vstack([ends, ends[:, ::-1]]))[: len(ends) * 3 // 2]
    ends = ends[~np.isin(ends[:, :1] if survey else ends, lost).any(axis=1)]
    pd.DataFrame(ends, columns=["source", "target"]).to_csv(folder / "seen.csv", index=False)
    np.savetxt(folder / "silent.txt", lost, "%d")


@cache
def _compile() -> None:
    """Run every compiled loop once, so that no timing but "first" includes compiling it."""
    with TemporaryDirectory() as folder:
        _write_inputs(Path(folder), SHAPES["sparse"](80, 0), 0, survey=True)
        _timed(SURVEY + "none --missing 4 --degrees degrees.csv", folder)


def _timed(code: str, folder: str, **variables: str) -> Numbers:
    """Run Python code or a command of ours. A time that it prints replaces that measured."""
    if code.startswith("cgin "):
        code = f"from cgin.cli import main; main({code.split()[1:]})"
    variables = os.environ | {"PYTHONDONTWRITEBYTECODE": ""} | variables  # as when installed
    start = time.perf_counter()
    said = subprocess.check_output([sys.executable, "-c", PEAK + code], cwd=folder, env=variables)
    seconds = [*re.findall(rb"Seconds: (\S+)", said), time.perf_counter() - start][0]
    peak = int(re.findall(rb"VmHWM:\s*(\d+) kB", said)[0])
    return {"total_seconds": float(seconds), "peak_mb": peak * 1024 / 1e6}


def time_epoch(
    recipe: str,
    n: int,
    seed: int,
    shape: str = "sparse",
    method: str = "cgin",
    settings: dict[str, Any] | None = None,
) -> Numbers:
    """Time an epoch of C-GIN, sampling included, or else of the recipe "stock-gae"."""
    from cgin.experiments.stock_gae import train_stock_gae  # the other tasks do without torch

    seen = hide_nodes(SHAPES[shape](n, seed), 0.2, seed).seen

    def seconds(epochs: int) -> float:
        start = time.perf_counter()
        if recipe == "stock-gae":
            train_stock_gae(seen, epochs, seed)
        else:
            complete(seen, None, method, seed, **settings or {}, epochs=epochs)
        return time.perf_counter() - start

    # The difference of two lengths leaves out setting up; the first call also warms the caches.
    epochs = max(200_000 // n, 20)
    setting_up = min(seconds(1), seconds(1))
    return {"epoch_seconds": (seconds(1 + epochs) - setting_up) / epochs}


def speed_and_scale() -> Grid:
    """The benchmark: whole commands against their yardsticks, and an epoch of C-GIN."""
    command = partial(grid, time_command, seed=0)
    runs = command(case="large", method=["masked", "cgin"], n=[1_000, 10_000])
    for case, n in SIZES.items():
        runs += command(case=case, n=n, shape=["sparse", "spatial", "groups"])
    for shape, n in [("sparse", 1_000), ("sparse", 5_000), ("cora", 2_708)]:
        epoch = partial(grid, time_epoch, seed=0, shape=shape, n=n)
        runs += epoch(recipe=["tuned", "stock-gae"])
        runs += epoch(recipe="released", settings={"preset": "released"})
    return runs + command(case="large", n=1_000_000)


BENCHMARKS = (time_command, time_epoch)
