"""The stored scores that claims are tested on, and other ways to look at the same runs."""

from dataclasses import dataclass
from functools import cache

import pandas as pd

from cgin.experiments.plan import PLANNED
from cgin.experiments.results import as_frame, load_results, tidy_scores
from cgin.experiments.store import ResultsFile, results_file
from cgin.labels import label
from cgin.methods import method_settings

TRAININGS = {"authors": label("released"), "ours": label("tuned")}
TABLES = ("synthetic_networks", "real_networks")
ABLATED = {f"{setting}_ablation": setting for setting in ("gamma", "encoder", "interval")}
# For each experiment under our training, the one that repeats its runs under the authors'.
RELEASED = {
    **dict.fromkeys(TABLES, "released_tables"),
    "clustering": "released_clustering",
    "reachable_cc": "released_reachable_cc",
    **dict.fromkeys(ABLATED, "released_ablations"),
}


@dataclass(frozen=True)
class View:
    """The choices that a verdict might hinge on. The defaults give the verdicts on the paper.

    Attributes
    ----------
    training : {"authors", "ours"}
        Whose training C-GIN and G-GCN have.
    paired : bool
        Whether our training keeps to the networks and variants that the authors' was run on.
    g_gcn_decode : {"draw", "mean"}
        What G-GCN predicts from. Its means were run only under our training.
    extended : bool
        Whether the further splits and the generated networks of `plan` count.
    """

    training: str = "authors"
    paired: bool = True
    matching: str = "one-step"
    score: str = "value"
    kronem_matched: bool = True
    g_gcn_decode: str = "draw"
    extended: bool = True

    def table(
        self,
        experiment: str,
        by: str | list[str] = "method",
        region: str = "all",
        metric: str = "auc",
    ) -> pd.DataFrame:
        """Return an experiment's scores, with a column for each value of `by`.

        Rows are by `network` and `seed`, so that the difference of two columns is paired, and NaN
        where either lacks the split. For a rewired ring, `network` is its p.
        """
        runs = self.runs(experiment)
        unmatched = (runs.method == "kronem") & (not self.kronem_matched)
        matching = unmatched.map({True: "none", False: self.matching})
        runs = runs[(runs.region == region) & (runs.metric == metric) & (runs.matching == matching)]
        if experiment == "clustering":
            runs = runs.assign(network=runs.p)
        return runs.pivot(index=["network", "seed"], columns=by, values=self.score)

    def runs(self, experiment: str) -> pd.DataFrame:
        """Return an experiment's scores, as `load_scores` does, with Table 3 at 20% hidden."""
        runs = stored_scores(experiment)
        if experiment not in RELEASED:
            return runs
        if experiment == "real_networks":
            runs = runs[runs.fraction == 0.2]
        parts = [runs, _released(experiment, runs)]
        if self.extended:
            planned = stored_scores(PLANNED[experiment])
            if experiment == "reachable_cc":  # some of whose runs only measure a network
                planned = _told_apart(planned.dropna(subset="method"))
            parts.append(planned)
        runs = pd.concat(parts, ignore_index=True)
        if self.g_gcn_decode == "mean" and experiment in TABLES:
            means = stored_scores("g_gcn_decoding").query("decode == 'mean'")
            kept = runs.query("method != 'g-gcn' or preset == 'released'")
            runs = pd.concat([kept, means[means.network.isin(runs.network)]])
        if self.paired or self.training == "authors":
            cells = pd.MultiIndex.from_frame(runs[varied(experiment)])
            runs = runs[cells.isin(cells[runs.preset == "released"])]
        return runs[runs.preset != ("tuned" if self.training == "authors" else "released")]


USUAL = View()


def both_trainings(experiment: str, paired: bool = False) -> pd.DataFrame:
    """Return the scores of one of the paper's experiments on its first five splits.

    The column `training` says whether a row has the authors' training or ours. A baseline that
    needs none stands under both. With `paired`, ours keeps to the networks that theirs was run on.
    The ablations of γ and the encoder have three splits of Power and Cora under the authors'.
    """
    views = {words: View(name, paired, extended=False) for name, words in TRAININGS.items()}
    parts = [view.runs(experiment).assign(training=words) for words, view in views.items()]
    return pd.concat(parts, ignore_index=True)


def entry_names(scores: pd.DataFrame) -> pd.Series:
    """Name each row's method and, if it has two, its training."""
    whose = scores.preset.map({"released": ", authors' training", "tuned": ", our training"})
    return scores.method.map(label) + whose.fillna("")


def varied(experiment: str) -> list[str]:
    """Name the columns that an experiment varies, apart from the method and the seed."""
    if experiment in ABLATED:
        return ["network", ABLATED[experiment]]
    return ["p" if experiment == "clustering" else "network"]


def stored_scores(experiment: str) -> pd.DataFrame:
    """Return the scores of all of an experiment's runs, none of which may be out of date."""
    file = results_file(experiment)
    changed = file.path.stat().st_mtime_ns if file.path.exists() else 0
    return _read(file, changed)


@cache
def _read(file: ResultsFile, changed: int) -> pd.DataFrame:
    return tidy_scores(as_frame(file.current_rows().values()))


def network_measures() -> pd.DataFrame:
    """Return the mean size, clustering and Reachable CC of each network that claim 6 may use."""
    generated = _told_apart(load_results(PLANNED["reachable_cc"]))
    runs = pd.concat([load_results("network_table"), generated])
    return runs.groupby("network")[["nodes", "edges", "clustering", "reachable_cc"]].mean()


def lead(wide: pd.DataFrame, first: str) -> tuple[pd.Series, str]:
    """Return by how much the column `first` passes its best rival in each run, and who that is.

    Only the splits that all columns share count. The best rival has the highest mean over networks.
    """
    shared = wide.dropna()
    best = shared.drop(columns=first).groupby("network").mean().mean().idxmax()
    return shared[first] - shared[best], best


def _released(experiment: str, ours: pd.DataFrame) -> pd.DataFrame:
    """Return the first runs under the authors' training that belong to an experiment."""
    runs = stored_scores(RELEASED[experiment])
    if setting := ABLATED.get(experiment):
        runs = pd.concat([runs, stored_scores("real_ablations")])
        usual = method_settings("cgin", preset="released")
        for other in set(ABLATED.values()) - {setting}:
            runs = runs[runs[other] == getattr(usual, other)]
        # Two experiments may hold the same run.
        runs = runs.drop_duplicates(["network", setting, "seed", "region", "matching", "metric"])
        runs = runs[runs.groupby("network")[setting].transform("nunique") > 1]
    return runs[runs.network.isin(ours.network)]


def _told_apart(generated: pd.DataFrame) -> pd.DataFrame:
    """Name each generated network by its family and its parameters."""
    return generated.assign(network=generated.network + " " + generated.parameters)
