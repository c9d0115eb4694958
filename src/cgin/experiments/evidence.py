"""The stored scores that claims are tested on, and other ways to look at the same runs."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import pandas as pd

from cgin.experiments.grids import EXPERIMENTS
from cgin.experiments.results import as_frame, tidy_scores
from cgin.experiments.store import read_rows
from cgin.locations import results_folder
from cgin.methods import method_settings

TRAININGS = {"authors": "Authors' training", "ours": "Our training"}
TABLES = ("synthetic_networks", "real_networks")
ABLATED = {f"{setting}_ablation": setting for setting in ("gamma", "encoder", "interval")}
# For each experiment under our training, the one that repeats its runs under the authors'.
RELEASED = {
    "synthetic_networks": "released_tables",
    "real_networks": "released_tables",
    "clustering": "released_clustering",
    "reachable_cc": "released_reachable_cc",
    **dict.fromkeys(ABLATED, "released_ablations"),
}


class NotRunError(LookupError):
    """No stored run answers the question."""


@dataclass(frozen=True)
class View:
    """The choices that a verdict might hinge on. The defaults give the verdicts on the paper.

    Attributes
    ----------
    training : {"authors", "ours"}
        Whose training C-GIN has. G-GCN has that of its own authors too, wherever that was run.
    paired : bool
        Whether ours keeps to the networks and splits that the authors' has, if it has any.
    """

    training: str = "authors"
    paired: bool = True
    matching: str = "one-step"
    score: str = "value"
    kronem_matched: bool = True
    g_gcn_decode: str = "draw"

    def table(
        self, experiment: str, by: str = "method", region: str = "all", metric: str = "auc"
    ) -> pd.DataFrame:
        """Return an experiment's scores, with a column for each value of `by`.

        Rows are by `network` and `seed`, so that the difference of two columns is paired. For a
        rewired ring, `network` is its p.
        """
        runs = self.runs(experiment)
        unmatched = (runs.method == "kronem") & (not self.kronem_matched)
        matching = unmatched.map({True: "none", False: self.matching})
        runs = runs[(runs.region == region) & (runs.metric == metric) & (runs.matching == matching)]
        wide = runs.assign(network=_places(runs, experiment))
        return wide.pivot(index=["network", "seed"], columns=by, values=self.score).dropna()

    def runs(self, experiment: str) -> pd.DataFrame:
        """Return an experiment's scores, as `load_scores` does, with Table 3 at 20% hidden."""
        ours = stored_scores(experiment)
        if ours.empty:
            raise NotRunError(experiment)
        if experiment == "real_networks":
            ours = ours[ours.fraction == 0.2]
        if experiment not in RELEASED:
            return ours
        theirs = _released(experiment, ours)
        from_means = self.g_gcn_decode == "mean" and experiment in TABLES
        if self.training == "authors" and (theirs.empty or from_means):
            raise NotRunError(experiment)
        if not theirs.empty and (self.paired or self.training == "authors"):
            ours = ours[_among(ours, theirs[theirs.method == "cgin"], experiment)]
        if self.training == "authors":
            return _swapped(ours, theirs, experiment)
        if from_means:
            means = stored_scores("g_gcn_decoding").query("decode == 'mean'")
            return _swapped(ours, means, experiment)
        return ours

    def under(self, training: str) -> "View":
        """Return the same view under a given training."""
        return replace(self, training=training)


def stored_scores(experiment: str) -> pd.DataFrame:
    """Return an experiment's stored scores, less any that were made by earlier code."""
    path = results_folder() / f"{experiment}.csv"
    return _current(experiment, path, path.exists() and path.stat().st_mtime_ns)


@cache
def _current(experiment: str, path: Path, changed: int) -> pd.DataFrame:
    stored = read_rows(path)
    rows = [stored[run.key] for run in EXPERIMENTS[experiment]() if run.key in stored]
    return tidy_scores(as_frame(rows)) if rows else pd.DataFrame()


def lead(wide: pd.DataFrame, first: str, rivals: Sequence[str] = ()) -> tuple[pd.Series, str]:
    """Return by how much `first` passes its best rival at each seed, and that rival's name."""
    by_seed = wide.groupby("seed").mean()
    best = by_seed[list(rivals) or by_seed.columns.drop(first)].mean().idxmax()
    return by_seed[first] - by_seed[best], best


def _released(experiment: str, ours: pd.DataFrame) -> pd.DataFrame:
    """Return the runs under the authors' training that belong to an experiment."""
    runs = stored_scores(RELEASED[experiment])
    if runs.empty:
        return runs
    runs = runs[runs.network.isin(ours.network) & runs.method.isin(ours.method)]
    if setting := ABLATED.get(experiment):
        usual = method_settings("cgin", preset="released")
        for other in set(ABLATED.values()) - {setting}:
            runs = runs[runs[other] == getattr(usual, other)]
        runs = runs[runs.groupby("network")[setting].transform("nunique") > 1]
    return runs


def _places(runs: pd.DataFrame, experiment: str) -> pd.Series:
    return runs.p if experiment == "clustering" else runs.network


def _among(runs: pd.DataFrame, others: pd.DataFrame, experiment: str, *more: str) -> pd.Series:
    """Mark the runs for which `others` has one on the same split, with the same ablated part."""
    names = ["seed", *more, *([ABLATED[experiment]] if experiment in ABLATED else [])]
    own, theirs = (
        pd.MultiIndex.from_frame(frame[names].assign(place=_places(frame, experiment)))
        for frame in (runs, others)
    )
    return pd.Series(own.isin(theirs), runs.index)


def _swapped(runs: pd.DataFrame, others: pd.DataFrame, experiment: str) -> pd.DataFrame:
    """Put `others` in the place of the same methods' runs on the same splits."""
    kept = runs[~_among(runs, others, experiment, "method")]
    return pd.concat([kept, others[others.network.isin(runs.network)]], ignore_index=True)
