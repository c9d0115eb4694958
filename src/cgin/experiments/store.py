"""Results on disk: one CSV file an experiment, one row a run, found again by the run's key."""

import csv
import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd
from filelock import FileLock

from cgin.checks import one_of
from cgin.experiments.grids import EXPERIMENTS
from cgin.experiments.runs import Run
from cgin.files import atomic_path
from cgin.locations import results_folder

Row = dict[str, str]


@dataclass(frozen=True)
class ResultsFile:
    """The file of an experiment. It need not exist."""

    experiment: str
    path: Path

    @cached_property
    def runs(self) -> dict[str, Run]:
        """The runs that it should hold, by key."""
        return {run.key: run for run in EXPERIMENTS[self.experiment]()}

    def current_rows(self) -> dict[str, Row]:
        """Return its rows, if they are those of its `runs`, so that nothing rests on a part."""
        rows = read_rows(self.path)
        if rows.keys() != self.runs.keys():
            raise ValueError(
                f"The stored results of {self.experiment} are out of date: "
                f"{len(self.runs.keys() - rows)} runs are missing, and "
                f"{len(rows.keys() - self.runs)} were made with other settings. "
                f"Run: cgin reproduce {self.experiment}"
            )
        return rows

    def update(self, new: dict[str, Row]) -> None:
        """Make it hold its `runs`, as far as it or `new` has them, and no others."""
        with FileLock(self.path.with_name(".lock")):  # two runners may share a folder
            held = read_rows(self.path)
            known = held | new
            rows = [known[key] for key in self.runs if key in known]
            if rows == list(held.values()):
                return
            # The file is replaced in one step, so that a kill never leaves half a row.
            with atomic_path(self.path) as scratch:
                pd.DataFrame(rows or {"key": []}).to_csv(scratch, index=False, lineterminator="\n")


def results_file(experiment: str, folder: Path | None = None) -> ResultsFile:
    """Return an experiment's file in `folder`, which is by default the book's."""
    one_of("experiment", experiment, EXPERIMENTS)
    return ResultsFile(experiment, (folder or results_folder()) / f"{experiment}.csv")


def results_files(experiments: Sequence[str], folder: Path | None) -> list[ResultsFile]:
    """Return the files of some experiments or, if none is named, of all."""
    return [results_file(name, folder) for name in experiments or EXPERIMENTS]


def read_rows(path: Path) -> dict[str, Row]:
    """Return an experiment's stored rows by key. A file that is not there holds none."""
    if not path.exists():
        return {}
    with path.open(encoding="utf-8", newline="") as file:
        reader = csv.DictReader(file)
        rows = list(reader)
    # A row that is too long has None for a name, and one that is too short has it for a value.
    is_ragged = any(None in (*row, *row.values()) for row in rows)
    if is_ragged or "key" not in (reader.fieldnames or []):
        raise ValueError(f"{path} is not a whole file of results. Restore it, or move it away.")
    return {row["key"]: row for row in rows}


def as_text(value: Any) -> str:
    """Return a value as it is stored: a number to five figures, settings as JSON, NaN as empty."""
    if isinstance(value, dict):
        return json.dumps(value, separators=(",", ":"))
    if isinstance(value, float):
        return "" if pd.isna(value) else f"{round(value, 6):.5g}"
    return str(value)
