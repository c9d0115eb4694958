"""The runner: compute what an experiment lacks, and store each run as soon as it ends."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd
from tqdm import tqdm

from cgin.checks import one_of
from cgin.experiments.execution import Outcome, execute
from cgin.experiments.grids import EXPERIMENTS
from cgin.experiments.results import as_frame
from cgin.experiments.runs import Run
from cgin.experiments.store import Row, as_text, read_rows, update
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
    names, folder = chosen(experiments), folder or results_folder()
    folder.mkdir(parents=True, exist_ok=True)
    # An experiment that was not asked for keeps its copy of a shared run up to date.
    kept = [name for name in EXPERIMENTS if name in names or (folder / f"{name}.csv").exists()]
    grids = {name: {run.key: run for run in EXPERIMENTS[name]()} for name in kept}
    wanted = {key: run for name in names for key, run in grids[name].items()}
    paths = {name: folder / f"{name}.csv" for name in kept}
    rows = {key: row for path in paths.values() for key, row in read_rows(path).items()}
    for name in names:
        update(paths[name], grids[name], rows)

    # An empty file marks a run as due again, and outlives a kill.
    marks = folder / ".stale"
    if fresh:
        marks.mkdir(exist_ok=True)
        for key in wanted:
            (marks / key).touch()

    # A seed at a time, so that an unfinished grid already covers every cell.
    pending = sorted(
        (run for key, run in wanted.items() if key not in rows or (marks / key).exists()),
        key=lambda r: r.arguments.get("seed", 0),
    )
    failures = []
    outcomes = execute([run.on(device) for run in pending], jobs, scheduler)
    for outcome in tqdm(
        outcomes, total=len(pending), unit="run", delay=1, smoothing=0.02, disable=None
    ):
        if outcome.error:
            failures.append(f"{outcome.run}: {outcome.error}")
            continue
        owners = [name for name in kept if outcome.run.key in grids[name]]
        command = f"cgin reproduce {next(name for name in owners if name in names)}"
        row = _row(outcome) | {"command": command}
        for name in owners:
            update(paths[name], grids[name], {outcome.run.key: row})
        (marks / outcome.run.key).unlink(missing_ok=True)
    return Summary(len(pending) - len(failures), len(wanted) - len(pending), failures)


def compute(runs: Sequence[Run], jobs: int = 1) -> pd.DataFrame:
    """Do `runs` now, store nothing, and return a table like that of `load_results`.

    Examples
    --------
    >>> from cgin.experiments import compute, grid, tasks
    >>> compute(grid(tasks.measure, network=["karate"], seed=[0])).edges.tolist()
    [78]
    """
    keys, rows = [run.key for run in runs], {}  # named here, as a worker gets only a copy
    for outcome in execute(runs, jobs):
        if outcome.error:
            raise ValueError(f"{outcome.error.partition(': ')[2]} (in {outcome.run})")
        rows[outcome.run.key] = _row(outcome)
    return as_frame(rows[key] for key in keys)


def chosen(experiments: Sequence[str]) -> list[str]:
    """Return the checked names of `experiments`, or all names if it is empty."""
    for name in experiments:
        one_of("experiment", name, EXPERIMENTS)
    return list(experiments or EXPERIMENTS)


def _row(outcome: Outcome) -> Row:
    row = {"key": outcome.run.key} | outcome.run.as_done().specification | outcome.numbers
    return {name: as_text(value) for name, value in (row | outcome.provenance).items()}
