"""Does completion work on this network? Hide some of its own nodes, and find out."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd
from scipy import stats
from tqdm import tqdm

from cgin.checks import TooLargeError, one_of, whole_number
from cgin.evaluation import can_match, evaluate
from cgin.methods import DEFAULT_METHOD, METHODS, complete
from cgin.networks.convert import simple_graph
from cgin.problem import MechanismName, Split, hide_nodes

LEAST_RATIO = 1.2  # a score must pass its control by a fifth to be of any use


@dataclass(frozen=True, repr=False)
class Assessment:
    """How well each method found nodes hidden from a network.

    Attributes
    ----------
    scores : pandas.DataFrame
        The table of `evaluate` over all regions, for each `method` and `repeat`.
    metric : str
        The score that `verdict` rests on: `ap_all_pairs`, or `co_neighbour_ap` where the network
        is too large to match.
    notes : list of str
        What was left out, and why.
    """

    scores: pd.DataFrame
    metric: str
    notes: list[str]

    def summary(self) -> pd.DataFrame:
        """Return each method's mean score and control, and its touch AUC."""
        means = self.scores.groupby(["metric", "method"], sort=False)[["value", "control"]].mean()
        table = means.loc[self.metric].rename(columns={"value": self.metric})
        touch = means.loc["touch_auc"]
        return table.assign(touch_auc=touch.value, touch_control=touch.control)

    def verdict(self) -> str:
        """Say in a sentence whether the first method works here.

        It must beat its control by a fifth, and by a one-sided t-test at 5% over the repeats.
        The best of several methods is not picked, since that would flatter it.
        """
        method = self.scores.method.iloc[0]
        runs = self.scores[(self.scores.method == method) & (self.scores.metric == self.metric)]
        runs = runs.dropna(subset=["value", "control"])
        if len(runs) < 2:
            return "We cannot tell whether completion works here: there were too few pairs to rank."
        figures = f"{method} scores {runs.value.mean():.3f} against {runs.control.mean():.3f}"
        if not _beats(runs.value, runs.control):
            return (
                f"Completion cannot be shown to work on this network: {figures} for its control, "
                "so treat the inferred edges as guesses."
            )
        if not _beats(runs.value, runs.degree_control):
            return (
                f"Completion works only in part on this network: {figures} for its control, but "
                "shows little beyond the fact that well-connected nodes lose more neighbours."
            )
        return f"Completion works on this network: {figures} for its control."

    def __repr__(self) -> str:
        return self.verdict()


def assess(
    graph: Any,
    methods: Sequence[str] = (),
    fraction: float = 0.2,
    mechanism: MechanismName = "uniform",
    seed: int = 0,
    repeats: int | None = None,
) -> Assessment:
    """Hide some of a network's nodes several times, and score methods on finding them.

    Parameters
    ----------
    graph : networkx.Graph
        Your network, in any form that `complete` takes.
    methods : sequence of str
        The verdict is on the first. By default, the default method and then all others.
    fraction, mechanism, seed
        As in `hide_nodes`.
    repeats : int, optional
        How many times to hide nodes: by default 8 under 200 nodes, 5 under 1,000, and else 3.

    Examples
    --------
    >>> import cgin
    >>> cgin.assess(cgin.load_network("erdos-renyi", n=300), ["pa"]).verdict()[:34]
    'Completion cannot be shown to work'
    """
    methods = [methods] if isinstance(methods, str) else methods
    methods = list(dict.fromkeys(methods or [DEFAULT_METHOD, *METHODS]))
    for method in methods:
        one_of("method", method, METHODS)
    graph, seed = simple_graph(graph), whole_number("seed", seed, 0)
    if repeats is None:
        repeats = 8 if len(graph) < 200 else 5 if len(graph) < 1000 else 3
    repeats = whole_number("repeats", repeats, 2)
    tables, notes = [], {}
    for repeat in tqdm(range(repeats), unit="split", delay=3, leave=False, disable=None):
        split = hide_nodes(graph, fraction, seed * repeats + repeat, mechanism)
        if split.observed.number_of_edges() == 0:
            notes["empty"] = "A split that left no edge to learn from was skipped."
            continue
        for method in methods:
            try:
                scores = _score(split, method, mechanism, seed * repeats + repeat)
            except TooLargeError:
                if method == methods[0]:
                    raise
                notes[method] = f"The network is too large for {method}, which was skipped."
            else:
                tables.append(scores.assign(method=method, repeat=repeat))
    if not tables:
        raise ValueError(
            "Hiding nodes left no edge to learn from. "
            "The network is too small, or the share hidden too large."
        )
    if not can_match(split):
        notes["size"] = "The network is too large to match, so these scores need no matching."
    metric = "ap_all_pairs" if can_match(split) else "co_neighbour_ap"
    return Assessment(pd.concat(tables, ignore_index=True), metric, list(notes.values()))


def _score(split: Split, method: str, mechanism: MechanismName, seed: int) -> pd.DataFrame:
    result = complete(split.seen, None, method, seed)
    scores = evaluate(result, split, seed, ["one-step"] if can_match(split) else [])
    return scores[scores.region == "all"]


def _beats(values: pd.Series, controls: pd.Series) -> bool:
    lifts = values - controls
    margin = stats.t.ppf(0.95, len(lifts) - 1) * lifts.sem()
    return bool(lifts.mean() > margin and values.mean() > LEAST_RATIO * controls.mean())
