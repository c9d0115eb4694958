"""Recompute stored runs, so that results cannot go stale unseen."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from cgin.checks import whole_number
from cgin.experiments.benchmark import BENCHMARKS
from cgin.experiments.execution import Outcome, execute, provenance
from cgin.experiments.runs import Run
from cgin.experiments.store import Row, results_files
from cgin.experiments.tasks import match
from cgin.networks.downloads import is_available
from cgin.networks.real_gaps import REAL_GAPS, has_real_gaps

# With the same processor and libraries a run repeats exactly, so only the file's rounding is left.
SAME_MACHINE = 0.001
# Elsewhere, rounding can flip one sampled edge, and training then goes its own way. But the split
# is the same, so the run should stay nearer to the stored one than the runs on other splits do.
OTHER_MACHINE_AT_MOST = 0.05


@dataclass(frozen=True)
class Check:
    """One recomputed run: how far it is from the stored one, and how far it may be."""

    run: Run
    gap: float
    tolerance: float
    error: str = ""

    @property
    def passed(self) -> bool:
        return self.gap <= self.tolerance


def verify(
    count: int,
    experiments: Sequence[str] = (),
    folder: Path | None = None,
    max_seconds: float = np.inf,
    jobs: int = -1,
    scheduler: str | None = None,
) -> list[Check]:
    """Recompute `count` stored runs, picked at random, and compare them.

    Only runs are picked that took at most `max_seconds` and whose network is on this machine.
    It is an error if an experiment's stored runs are not those that its grid now declares.
    """
    count = whole_number("The number of runs to verify", count)
    runs: dict = {}
    rows: dict = {}
    for file in results_files(experiments, folder):
        runs |= file.runs
        rows |= file.current_rows()
    eligible = [
        runs[key]
        for key, row in rows.items()
        if float(row["seconds"]) <= max_seconds and _repeats_here(runs[key], row)
    ]
    if not eligible:
        raise ValueError(
            "No stored run can be verified: each is a benchmark, took too long, repeats only on "
            "the machine that made it, or needs a network that is not on this machine. Choose "
            "other experiments, or set CGIN_DATA."
        )
    np.random.default_rng().shuffle(eligible)  # type: ignore[arg-type]
    checks = []
    for outcome in execute(eligible[:count], jobs, scheduler):
        cell = _cell(outcome.run)
        by_seed = {key: row for key, row in rows.items() if _cell(runs[key]) == cell}
        own = by_seed.pop(outcome.run.key)
        checks.append(compare(outcome, own, by_seed.values()))
    return checks


def compare(outcome: Outcome, row: Row, other_seeds: Iterable[Row]) -> Check:
    """Compare a run's numbers with its stored row: absolutely up to 1, and relatively above."""
    run = outcome.run
    if outcome.error:
        return Check(run, np.inf, SAME_MACHINE, outcome.error)
    names = [name for name in outcome.numbers if not name.endswith("seconds")]
    numbers = pd.DataFrame([row, outcome.numbers, *other_seeds], columns=names).apply(pd.to_numeric)
    stored = numbers.loc[0]
    gaps = abs(numbers - stored) / abs(stored).clip(lower=1)
    gaps = gaps.fillna((numbers.isna() != stored.isna()).astype(float))  # only two blanks agree
    new = gaps.loc[1]

    if _machine(row) == _machine(outcome.provenance):
        return Check(run, new.max(), SAME_MACHINE)
    between_seeds = max(gaps[2:].mean(axis=1), default=np.inf)
    tolerance = np.clip(between_seeds, SAME_MACHINE, OTHER_MACHINE_AT_MOST)
    return Check(run, new.mean(), tolerance)


def _machine(row: Row) -> tuple[str, str]:
    """Return the libraries and the processor. The number of cores changes no result."""
    return row["versions"], row["hardware"].partition(";")[0]


def _cell(run: Run) -> dict:
    return run.specification | {"seed": None}


def _repeats_here(run: Run, row: Row) -> bool:
    # Matching random graphs turns on exact ties. Other rounding gives what is in effect a new run.
    if run.task is match:
        return _machine(row) == _machine(provenance())
    if row.get("case") in REAL_GAPS:
        return has_real_gaps()
    return run.task not in BENCHMARKS and is_available(row.get("network", ""))
