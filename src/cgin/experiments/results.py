"""Stored results as tables to plot."""

import json
from collections.abc import Iterable
from contextlib import suppress

import numpy as np
import pandas as pd

from cgin.experiments.store import Row, read_rows, results_file
from cgin.locations import book_root

PROVENANCE = ["key", "task", "versions", "hardware", "command"]


def load_results(experiment: str) -> pd.DataFrame:
    """Return an experiment's stored results, one row a run.

    A generator's parameters and a method's settings each get a column. A method's own
    `mechanism` setting becomes `assumed`, and an interval of None becomes infinity.

    Examples
    --------
    >>> from cgin.experiments import load_results
    >>> load_results("network_table").set_index("network").loc["cora", "edges"].item()
    5278
    """
    rows = read_rows(results_file(experiment).path)
    if not rows:
        raise ValueError(f"{experiment} has no stored results. Run: cgin reproduce {experiment}")
    return as_frame(rows.values())


def load_scores(experiment: str) -> pd.DataFrame:
    """Return an experiment's stored scores: the table of `cgin.evaluate`, for every run."""
    return tidy_scores(load_results(experiment))


def tidy_scores(results: pd.DataFrame) -> pd.DataFrame:
    """Return a row for each run, `region`, `matching` and `metric`, as `cgin.evaluate` does."""
    scores = unfold(
        results, ["region", "matching", "metric"], ["value", "control", "degree_control"]
    )
    return scores.assign(lift=scores.value - scores.control)


def tidy_curves(results: pd.DataFrame) -> pd.DataFrame:
    """Return the one-step AUC along training: a row for each recorded run, `epoch` and `region`."""
    recorded = results[results.record.eq(True)]
    along = unfold(recorded, ["epoch", "region"], ["curve_value", "curve_control"])
    along = along.rename(columns=lambda name: name.removeprefix("curve_"))
    last = tidy_scores(recorded).query("matching == 'one-step' and metric == 'auc'")
    curves = pd.concat([along, last.assign(epoch=last.epochs)], join="inner", ignore_index=True)
    return curves.astype({"epoch": int})


def unfold(results: pd.DataFrame, levels: list[str], values: list[str]) -> pd.DataFrame:
    """Turn the columns named `level/.../value` into rows, each with its run's description."""
    results = results.reset_index(drop=True)
    names = results.filter(like="/").columns
    cells = results[[name for name in names if name.split("/")[-1] in values]]
    cells.columns = cells.columns.str.split("/", expand=True).set_names([*levels, None])
    stacked = cells.stack(levels, future_stack=True).reset_index(levels)
    described = results.drop(columns=[*names, *PROVENANCE], errors="ignore")
    return described.join(stacked).reset_index(drop=True)


def published() -> pd.DataFrame:
    """Return the AUCs of Tables 1 and 3 in the paper's first version (arXiv 2204.11852v1)."""
    return pd.read_csv(book_root() / "book/results/published.csv")


def as_frame(rows: Iterable[Row]) -> pd.DataFrame:
    """Return stored rows as a table of numbers and names."""
    frame = pd.DataFrame(map(_expanded, rows)).replace("", np.nan)
    for name in frame.columns.difference(PROVENANCE):
        with suppress(ValueError, TypeError):
            frame[name] = pd.to_numeric(frame[name])
    return frame.copy()  # in one block of memory again


def _expanded(stored: Row) -> dict:
    row = dict(stored)
    for name, value in json.loads(row.get("parameters") or "{}").items():
        row[name] = str(value) if isinstance(value, list) else value
    settings = json.loads(row.pop("settings", "") or "{}")
    if "mechanism" in settings:
        settings["assumed"] = settings.pop("mechanism")
    if "interval" in settings:
        settings["interval"] = settings["interval"] or np.inf
    return row | settings
