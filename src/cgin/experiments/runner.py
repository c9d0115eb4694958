"""The runner: compute what an experiment lacks, and store each run as soon as it ends."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd
from tqdm import tqdm

from cgin.experiments.execution import Outcome, execute
from cgin.experiments.results import as_frame
from cgin.experiments.runs import Grid
from cgin.experiments.store import Row, as_text, read_rows, results_files
from cgin.locations import results_folder


@dataclass(frozen=True)
class Summary:
    """How many runs were computed and how many found stored, and a line for each that failed."""

    computed: int
    reused: int
    failures: list[str]


def reproduce(
    experiments: Sequence[str] = (),
    folder: Path | None = None,
    jobs: int = -1,
    scheduler: str | None = None,
    fresh: bool = False,
    device: str = "cpu",
) -> Summary:
    """Compute the runs of `experiments` that `folder` lacks. Stop it at any time; it resumes.

    Parameters
    ----------
    experiments : sequence of str
        Names from `EXPERIMENTS`. By default, all.
    folder : Path, optional
        Where results are kept. By default, with the book.
    jobs : int
        How many runs go at once, on one thread each. By default, one for each core.
    scheduler : str, optional
        The address of a Dask cluster to send the runs to.
    fresh : bool
        Whether to recompute stored runs too, as after a change of code. Each is kept until its
        replacement arrives, and any later call goes on replacing those that are left.
    device : str
        "cuda" trains C-GIN and G-GCN on a GPU. Such a run takes the place of the CPU's, from which
        it differs by rounding, and its row names the GPU.
    """
    folder = folder or results_folder()
    asked = results_files(experiments, folder)
    # An experiment that was not asked for keeps its copy of a shared run up to date.
    others = [file for file in results_files((), folder) if file.path.exists()]
    files = dict.fromkeys(asked + others)
    rows: dict = {}
    for file in reversed(files):
        rows |= read_rows(file.path)
    folder.mkdir(parents=True, exist_ok=True)
    wanted: dict = {}
    for file in asked:
        wanted |= file.runs
        file.update(rows)

    # An empty file marks a run as due again, and outlives a kill.
    marks = folder / ".stale"
    if fresh:
        marks.mkdir(exist_ok=True)
        for key in wanted:
            (marks / key).touch()

    due = {
        key: run.on(device)
        for key, run in wanted.items()
        if key not in rows or (marks / key).exists()
    }
    planned_keys = {run.key: key for key, run in due.items()}  # which a device does not change
    outcomes = execute(list(due.values()), jobs, scheduler)
    failures = []
    for outcome in tqdm(
        outcomes, total=len(due), unit="run", delay=1, smoothing=0.02, disable=None
    ):
        if outcome.error:
            failures.append(f"{outcome.run}: {outcome.error}")
            continue
        key = planned_keys[outcome.run.key]
        owners = [file for file in files if key in file.runs]
        row = _row(outcome) | {"key": key, "command": f"cgin reproduce {owners[0].experiment}"}
        for file in owners:
            file.update({key: row})
        (marks / key).unlink(missing_ok=True)
    return Summary(len(due) - len(failures), len(wanted) - len(due), failures)


def compute(runs: Grid, jobs: int = 1) -> pd.DataFrame:
    """Do `runs` now, store nothing, and return a table like that of `load_results`.

    Examples
    --------
    >>> from cgin.experiments import compute, grid, tasks
    >>> compute(grid(tasks.measure, network=["karate"], seed=[0])).edges.tolist()
    [78]
    """
    keys = [run.key for run in runs]  # named here, as a worker gets only a copy
    rows = {}
    for outcome in execute(runs, jobs):
        if outcome.error:
            raise ValueError(f"{outcome.error.partition(': ')[2]} (in {outcome.run})")
        rows[outcome.run.key] = _row(outcome)
    return as_frame(rows[key] for key in keys)


def _row(outcome: Outcome) -> Row:
    run = outcome.run
    row = {"key": run.key} | run.specification | outcome.numbers | outcome.provenance
    return {name: as_text(value) for name, value in row.items()}
