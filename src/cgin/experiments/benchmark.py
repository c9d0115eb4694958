"""The benchmark of time and memory. The runner gives each of its tasks the whole machine."""

import os
import re
import subprocess
import sys
import time
from collections.abc import Callable
from functools import cache, partial
from tempfile import TemporaryDirectory

import networkx as nx
import numpy as np

from cgin import complete, hide_nodes, load_network
from cgin.experiments.runs import Grid, Numbers, grid

SHAPES: dict[str, Callable[[int, int], nx.Graph]] = {  # all but Cora have a mean degree of 10
    "sparse": lambda n, seed: nx.powerlaw_cluster_graph(n, 5, 0.3, seed=seed),
    "spatial": lambda n, seed: nx.random_geometric_graph(n, (10 / np.pi / n) ** 0.5, seed=seed),
    "groups": lambda n, seed: nx.relaxed_caveman_graph(n // 11, 11, 0.2, seed=seed),
    "cora": lambda n, seed: load_network("cora"),
}
COUNT = "cgin complete seen.csv --method {method} --missing {fifth} -o whole.csv"
SURVEY = "cgin complete seen.csv --directed -o whole.csv --nonrespondents "
REPORT = "cgin run your_network -p path seen.csv -p n_missing {fifth} -o report.html"
IMPORT = "import networkx, pandas, scipy, numba"
COPY = """import time, networkx as nx
start = time.perf_counter()
graph = nx.read_edgelist("seen.csv", delimiter=",")
nx.write_edgelist(graph, "copy.csv", delimiter=",", data=False)
print("Seconds:", time.perf_counter() - start)"""
CASES = {  # a command, its yardstick, and its usual number of nodes
    "evaluate": ("cgin evaluate seen.csv", COUNT, 2_000),
    "nonrespondents": (SURVEY + "silent.txt", SURVEY + "none --missing {twentieth}", 20_000),
    "degrees": (COUNT + " --degrees degrees.csv", COUNT, 20_000),
    "xlsx": (COUNT.replace("whole.csv", "whole.xlsx"), COUNT, 20_000),
    "report": (REPORT, COUNT, 80),
    "sensitivity": (COUNT + " --sensitivity", COUNT, 2_000),
    "small": (COUNT, IMPORT, 80),
    "first": (COUNT, IMPORT, 80),  # with nothing compiled yet
    "large": (COUNT, COPY, 100_000),
}
# The peak memory. getrusage would give that of the process that started this one.
PEAK = 'import atexit; atexit.register(lambda: print(open("/proc/self/status").read()))\n'


def time_command(
    case: str, n: int, seed: int, shape: str = "sparse", method: str = "masked"
) -> Numbers:
    """Time one of the `CASES` and its yardstick, each as a process of its own. Linux only."""
    _compile()
    fields = {"method": method, "fifth": n // 5, "twentieth": n // 20}
    command, yardstick, _ = CASES[case]
    with _inputs(SHAPES[shape](n, seed), seed, case == "nonrespondents") as folder:
        seconds = _timed(yardstick.format(**fields), folder)["total_seconds"]
        cold = {"NUMBA_CACHE_DIR": folder} if case == "first" else {}
        return {"yardstick_seconds": seconds} | _timed(command.format(**fields), folder, **cold)


def _inputs(graph: nx.Graph, seed: int, survey: bool) -> TemporaryDirectory:
    """Save a network less a fifth of its nodes, or as a survey in which a twentieth is silent."""
    rng = np.random.default_rng(seed)
    ends = np.array(graph.edges)
    lost = rng.permutation(len(graph))[: len(graph) // (20 if survey else 5)]
    if survey:  # in which most ties are returned
        ends = rng.permutation(np.vstack([ends, ends[:, ::-1]]))[: len(ends) * 3 // 2]
    is_lost = np.isin(ends[:, :1] if survey else ends, lost).any(axis=1)
    folder = TemporaryDirectory()
    np.savetxt(
        f"{folder.name}/seen.csv", ends[~is_lost], "%d,%d", header="source,target", comments=""
    )
    np.savetxt(f"{folder.name}/silent.txt", lost, "%d")
    return folder


@cache
def _compile() -> None:
    """Run every compiled loop once, so that no timing but "first" includes compiling it."""
    with _inputs(SHAPES["sparse"](80, 0), 0, survey=True) as folder:
        _timed(SURVEY + "none --missing 4 --degrees degrees.csv", folder)


def _timed(code: str, folder: str, **variables: str) -> Numbers:
    """Run Python code or a command of ours. A time that it prints replaces that measured."""
    if code.startswith("cgin "):
        code = f"from cgin.cli import main; main({code.split()[1:]})"
    variables |= {"PYTHONDONTWRITEBYTECODE": ""}  # as when installed
    start = time.perf_counter()
    said = subprocess.check_output(
        [sys.executable, "-c", PEAK + code], cwd=folder, env=os.environ | variables
    )
    seconds = time.perf_counter() - start
    printed = dict(re.findall(rb"(Seconds|VmHWM):\s*(\S+)", said))
    return {
        "total_seconds": float(printed.get(b"Seconds", seconds)),
        "peak_mb": int(printed[b"VmHWM"]) * 1024 / 1e6,
    }


def time_epoch(
    recipe: str,
    n: int,
    seed: int,
    shape: str = "sparse",
    method: str = "cgin",
    settings: dict | None = None,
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
    for case, (_, _, n) in CASES.items():
        runs += command(case=case, n=n, shape=["sparse", "spatial", "groups"])
    for shape, n in [("sparse", 1_000), ("sparse", 5_000), ("cora", 2_708)]:
        epoch = partial(grid, time_epoch, seed=0, shape=shape, n=n)
        runs += epoch(recipe=["tuned", "stock-gae"])
        runs += epoch(recipe="released", settings={"preset": "released"})
    return runs + command(case="large", n=1_000_000)


BENCHMARKS = (time_command, time_epoch)
