"""Tasks that measure time and memory. The runner gives each the whole machine."""

import re
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import networkx as nx
import pandas as pd

from cgin.methods import complete
from cgin.networks.datasets import load_network
from cgin.problem import Split, hide_nodes

SHAPES: dict[str, Callable[[int, int], nx.Graph]] = {
    "sparse": lambda n, seed: nx.powerlaw_cluster_graph(n, 5, 0.3, seed=seed),  # mean degree 10
    "dense": lambda n, seed: nx.gnp_random_graph(n, 0.3, seed=seed),
    "grid": lambda n, seed: load_network("grid", side=round(n**0.5)),
    "cora": lambda n, seed: load_network("cora"),
}
# The command, and then its peak memory. getrusage would give that of the process that started it.
COMMAND = """
import atexit, sys
from cgin.cli import main
atexit.register(lambda: print(open("/proc/self/status").read()))
main(sys.argv[1:])
"""
COPY = """
import sys, time, networkx as nx
start = time.perf_counter()
graph = nx.read_edgelist(sys.argv[1], delimiter=",")
nx.write_edgelist(graph, sys.argv[2], delimiter=",", data=False)
print(time.perf_counter() - start)
"""


def benchmark_split(n: int, seed: int, shape: str = "sparse") -> Split:
    """Hide 20% of a network of `n` nodes: by default a clustered, heavy-tailed one."""
    return hide_nodes(SHAPES[shape](n, seed), 0.2, seed)


def time_command(
    method: str, n: int, seed: int, shape: str = "sparse", settings: dict[str, object] | None = None
) -> dict[str, float]:
    """Time the whole of `cgin complete`, and NetworkX reading and writing its input. Linux only."""
    seen = benchmark_split(n, seed, shape).seen
    with TemporaryDirectory() as folder:
        path, found = Path(folder, "observed.csv"), {"edges": len(seen.ends)}
        pd.DataFrame(seen.nodes[seen.ends], columns=["source", "target"]).to_csv(path, index=False)
        options = ["--missing", str(seen.n_missing), "--method", method, "--seed", str(seed)]
        del seen
        copying = _python(COPY, str(path), str(path.with_name("copy.csv")))
        start = time.perf_counter()
        said = _python(COMMAND, "complete", str(path), "-o", f"{folder}/whole.csv", *options)
        return found | {
            "networkx_seconds": float(copying),
            "total_seconds": time.perf_counter() - start,
            "peak_mb": int(re.findall(r"VmHWM:\s*(\d+) kB", said)[0]) * 1024 / 1e6,
        }


def time_epoch(
    recipe: str,
    n: int,
    seed: int,
    shape: str = "sparse",
    method: str = "cgin",
    settings: dict[str, Any] | None = None,
) -> dict[str, float]:
    """Time an epoch of C-GIN, sampling included, or else of the recipe "stock-gae"."""
    from cgin.experiments.stock_gae import train_stock_gae  # the other tasks do without torch

    split = benchmark_split(n, seed, shape)

    def seconds(epochs: int) -> float:
        start = time.perf_counter()
        if recipe == "stock-gae":
            train_stock_gae(split.observed, split.n_missing, epochs, seed)
        else:
            complete(split.seen, None, method, seed, **settings or {}, epochs=epochs)
        return time.perf_counter() - start

    # The difference of two lengths leaves out setting up; the first call also warms the caches.
    epochs = max(200_000 // n, 20)
    setting_up = min(seconds(1), seconds(1))
    return {"epoch_seconds": (seconds(1 + epochs) - setting_up) / epochs}


def _python(code: str, *arguments: str) -> str:
    """Run code in a new process, and return what it prints."""
    return subprocess.check_output([sys.executable, "-c", code, *arguments], text=True)


BENCHMARKS = (time_command, time_epoch)
