"""Carry out runs, on this machine's cores or on a Dask cluster, and yield each as it ends."""

import io
import os
import platform
import re
import time
import warnings
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor
from contextlib import redirect_stderr, suppress
from dataclasses import dataclass, field
from functools import cache
from importlib.metadata import version
from pathlib import Path

from joblib import Parallel, delayed, parallel_config
from threadpoolctl import threadpool_limits

from cgin.experiments.benchmark import BENCHMARKS
from cgin.experiments.runs import Grid, Numbers, Run

LIBRARIES = ("torch", "torch-geometric", "numpy", "scipy", "scikit-learn", "networkx", "numba")


@dataclass(frozen=True)
class Outcome:
    """A run's numbers and what it was computed with, or else why it failed."""

    run: Run
    numbers: Numbers = field(default_factory=dict)
    provenance: dict[str, str] = field(default_factory=dict)
    error: str = ""


def attempt(run: Run) -> Outcome:
    """Do one run. A failure is returned, so that it cannot take the other runs with it."""
    timed = run.task in BENCHMARKS
    # A process does one run at a time, so its time is the run's, in whatever threads.
    clock = time.perf_counter if timed else time.process_time
    start = clock()
    try:
        # A run's own progress bar would write over the runner's.
        with threadpool_limits(None if timed else 1), redirect_stderr(io.StringIO()):
            numbers = run.task(**run.arguments)
        cost = {"seconds": clock() - start}
        return Outcome(run, cost | numbers, provenance(run.settings.get("device", "cpu")))
    except Exception as error:
        return Outcome(run, error=f"{type(error).__name__}: {error}")


@cache
def provenance(device: str = "cpu") -> dict[str, str]:
    """Return the `versions` that a result's digits depend on, and the `hardware`."""
    libraries = "; ".join(f"{name} {version(name)}" for name in ("cgin", *LIBRARIES))
    name = platform.processor() or platform.machine()
    with suppress(OSError, KeyError):  # Linux also tells the processor's generation
        facts = dict(re.findall(r"(.+?)\s*: (.*)", Path("/proc/cpuinfo").read_text()))
        name = f"{facts['model name']} (family {facts['cpu family']} model {facts['model']})"
    if "cuda" in str(device):
        import torch

        name = f"{torch.cuda.get_device_name(device)} with {name}"
    return {
        "versions": f"python {platform.python_version()}; {libraries}",
        "hardware": f"{name}; {os.cpu_count()} cores; {platform.system()}",
    }


def execute(runs: Grid, jobs: int = -1, scheduler: str | None = None) -> Iterator[Outcome]:
    """Yield the outcome of every run. Benchmarks come last, here, and one at a time."""
    ordinary = [run for run in runs if run.task not in BENCHMARKS]
    yield from _on_cluster(ordinary, scheduler) if scheduler else _on_cores(ordinary, jobs)
    yield from (attempt(run) for run in runs if run.task in BENCHMARKS)


def _on_cores(runs: Grid, jobs: int) -> Iterator[Outcome]:
    with parallel_config("loky", inner_max_num_threads=1), warnings.catch_warnings():
        # joblib takes the import of torch for a leak, and restarts the worker. No run is lost.
        warnings.filterwarnings("ignore", "A worker stopped while some jobs")
        parallel = Parallel(jobs, batch_size=1, return_as="generator_unordered")
        try:
            yield from parallel(delayed(attempt)(run) for run in runs)
        except BrokenExecutor as error:
            raise ValueError(
                "A worker was killed, perhaps for lack of memory. Finished runs are kept: run the "
                "command again to resume, with fewer --jobs."
            ) from error


def _on_cluster(runs: Grid, scheduler: str) -> Iterator[Outcome]:
    try:
        from distributed import Client, KilledWorker, as_completed

        client = Client(scheduler, timeout=10)
    except ImportError as error:
        raise ValueError(
            'A scheduler needs Dask. In a checkout, run: pip install ".[cluster]"'
        ) from error
    except OSError as error:
        raise ValueError(
            f"No Dask scheduler answers at {scheduler}. Start one, or correct the address."
        ) from error
    with client:
        rounds = [runs]
        for batch in rounds:
            futures = {client.submit(attempt, run, pure=False): run for run in batch}
            for future in as_completed(futures):
                run = futures.pop(future)
                try:
                    yield future.result()
                except KilledWorker:
                    if len(batch) > 1:  # Dask also blames the runs that shared its worker
                        rounds.append([run])
                    else:
                        cause = "It kept killing its worker, perhaps for lack of memory."
                        yield Outcome(run, error=f"KilledWorker: {cause}")
                except Exception as error:
                    yield Outcome(run, error=f"{type(error).__name__}: {error}")
