"""The error of the estimates, and the calibration of their intervals."""

from functools import partial
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd

from cgin import Observation, Split, estimate_nodes, hide_nodes, load_network, sensitivity
from cgin.estimation.catalogue import Entry, catalogue_for, measure
from cgin.estimation.node_measures import standard_measures
from cgin.estimation.records import record
from cgin.estimation.sampler import Sampler
from cgin.estimation.whole import ENDS, TERMS, Line
from cgin.experiments.beyond.shared import BIASED, NAMED, tell
from cgin.experiments.runs import Grid, Numbers, Run, Task, cells, grid
from cgin.networks.statistics import epidemic_threshold, outbreak
from cgin.networks.surveys import SURVEYS, load_survey
from cgin.problem.missingness.mechanisms import MECHANISMS, Selection

SIZES: dict = dict.fromkeys(["ba", "ws", "forest-fire", "geometric", "tree"], {"n": 300})
SIZES |= {"triangular": {"side": 17}, "cliques": {"n": 200, "p": 0}}
PLAIN = (*SIZES, "co-author", "bio-s", "les-miserables")
ASKED = ("school", "lazega-friends", "lazega-advice", "high-school")
LARGE = ("ca-grqc", "large-forest-fire", "large-ba")
SHARES = (0.1, 0.2, 0.3, 0.5, 0.7)
MULTIPLES = (1.5, 2, 3)  # of the epidemic threshold


def _split(seed: int, network: str, mechanism: str, fraction: float) -> Split:
    if network == "two-mode":
        graph = nx.bipartite.random_graph(200, 30, 0.12, seed)
    elif network in SURVEYS:
        graph = load_survey(network, seed)
    elif network.startswith("large-"):
        graph = load_network(network.removeprefix("large-"), seed, n=7_500)
    else:
        graph = load_network(network, seed, **SIZES.get(network, {}))
    return hide_nodes(
        graph, fraction, seed, MECHANISMS.get(mechanism) or _leaning(graph, mechanism)
    )


def _leaning(survey: nx.Graph, who: str) -> Selection:
    """Return the mechanism by which the popular, the unpopular, the active or a group go first.

    Its name is "unknown", since a survey's leaning is never told.
    """
    if who == "group":  # the most common value of a node's first attribute
        group = pd.DataFrame(survey.nodes.values()).iloc[:, 0]
        odds = (group == group.mode()[0]).map({True: 4, False: 1})
    else:
        ties = pd.Series(dict(survey.degree if who == "active" else survey.in_degree))
        odds = 20 ** ties.rank(pct=True, ascending=who != "unpopular")
    return Selection("unknown", "", log_odds=np.log(odds))


def scored(table: pd.DataFrame) -> pd.DataFrame:
    """Add whether each interval `held`, and its `width` and interval `score` over the truth."""
    size = table.truth.where(table.truth > 0)  # a clustering of 0 has no relative error
    miss = (table.truth - table.truth.clip(table.low, table.high)).abs()
    width = (table.high - table.low) / size
    return table.assign(held=miss < 1e-9, width=width, score=width + 20 * miss / size)


def calibrate(network: str, gap: str, mechanism: str, fraction: float, seed: int) -> Numbers:
    """Estimate the statistics, and score the intervals again without each of their terms.

    Besides those of `tell`, the `gap` may be a "range" of counts, which holds the true one.
    """
    split = _split(seed, network, mechanism, fraction)
    whole = split.whole
    facts = {}
    if gap == "range":
        least = round(split.n_missing * np.random.default_rng(seed).uniform(0.2, 1))
        facts["n_missing"] = (least, least + round(0.8 * split.n_missing))
    seen = tell(split, gap, **facts)
    threshold = epidemic_threshold(whole.adjacency)

    def outbreaks(chance: float, part: Observation) -> float:
        rng = np.random.default_rng([seed, len(part.ends)])
        return outbreak(part.adjacency, chance, rng, 200 if part is whole else 8)

    entries = catalogue_for(seen)
    if (gap, mechanism, fraction) == ("count", "uniform", 0.3) and threshold < 1 / 3:
        for m in MULTIPLES:
            entries[f"outbreak[{m}]"] = Entry("", "", partial(outbreaks, m * threshold))
    found = record(Sampler(seen, seed), entries)
    truth = [entry.measure(whole) for entry in entries.values()]

    def without(term: str) -> pd.DataFrame:
        return Line(found, term).table().assign(truth=truth).select_dtypes("number")

    worth = {term: scored(without(term))[["held", "score"]].mean() for term in ("nothing", *TERMS)}
    table = without("nothing")
    if (gap, mechanism) == ("degrees", "uniform"):  # their mean ± 1.645 standard errors
        degrees = pd.Series(seen.degrees)
        table.loc["textbook"] = table.loc["mean_degree"]
        table.loc["textbook", ENDS] = degrees.mean() + degrees.sem() * np.array([0, -1.645, 1.645])
    leans = {"leans": float(seen.mechanism.log_odds is not None)}
    return leans | cells(table) | cells(pd.DataFrame(worth).T)


def vary(gap: str, seed: int, **loss: Any) -> Numbers:
    """Set the interval beside the range of `sensitivity`, when the mechanism is not told."""
    split = _split(seed, **loss)
    seen = tell(split, gap, mechanism="unknown")
    table = sensitivity(seen, seed)
    by_statistic = table.groupby("statistic")
    found = table.loc["as assumed", ENDS].assign(
        lowest=by_statistic.low.min(),
        highest=by_statistic.high.max(),
        truth=measure(split.whole, catalogue_for(seen)),
    )
    return cells(found)


def rank_nodes(gap: str, seed: int, **loss: Any) -> Numbers:
    """Score `estimate_nodes`: its error, its rank correlation, and its intervals' coverage."""
    split = _split(seed, **loss)
    whole = split.whole
    # Rounding error must not break a tie between ranks.
    table = estimate_nodes(tell(split, gap), seed=seed).fillna(0).round(12)
    found = {}
    for name, function in standard_measures(whole, np.random.default_rng(seed)).items():
        rows = table.xs(name, level="measure")
        values = function(whole).round(12)
        truth = pd.Series(values, whole.nodes)[rows.index]
        guesses = rows[["observed", "estimate"]]
        ranks = guesses.corrwith(truth, method="spearman").add_prefix("rank_")
        errors = guesses.sub(truth, axis=0).abs().mean().add_prefix("error_") / truth.mean()
        found[name] = {**ranks, **errors, "coverage": truth.between(rows.low, rows.high).mean()}
    return cells(pd.DataFrame(found).T)


def _runs(task: Task, *blocks: tuple) -> Grid:
    """Give every combination within each block a seed, and so a split, of its own."""
    runs = []
    for network, gap, mechanism, fraction in blocks:
        runs += grid(task, network=network, gap=gap, mechanism=mechanism, fraction=fraction)
    return [Run(task, run.arguments | {"seed": seed}) for seed, run in enumerate(runs)]


def calibration() -> Grid:
    """The error and coverage of `estimate_statistics`, and the worth of each term of its rule."""
    runs = _runs(
        calibrate,
        ((*PLAIN, "school", "hospital") * 2, "count", "uniform", SHARES),
        (PLAIN, "count", BIASED, SHARES),
        (PLAIN, "range", "uniform", SHARES),
        (PLAIN, "degrees", "snowball", SHARES[1:]),
        (["two-mode"] * 8, "count", "uniform", SHARES),
        ((*ASKED, "hospital") * 2, "nonrespondents", "uniform", SHARES),
        (ASKED * 8, "nonrespondents", ["popular", "unpopular", "group"], 0.25),
        ((*ASKED, "hospital", "co-author"), "missing", "uniform", SHARES),
        (LARGE * 7, "degrees", "uniform", 0.7),
        (LARGE * 2, "count", "uniform", [0.3, 0.7]),
    )
    no_edge_left = {"network": "les-miserables", "mechanism": "hubs", "fraction": 0.7}
    return [run for run in runs if not no_edge_left.items() <= run.arguments.items()]


def sensitivity_ranges() -> Grid:
    """How often the range of `sensitivity` holds the truth, under a leaning that no data shows."""
    return _runs(
        vary,
        (ASKED * 8, "nonrespondents", "active", 0.25),
        (PLAIN, "count", ["hubs", "fringe"], 0.2),
    )


def node_estimates() -> Grid:
    """The error of `estimate_nodes`, how well it ranks, and how often its intervals hold."""
    return _runs(
        rank_nodes,
        (PLAIN, "count", "uniform", [0.1, 0.2, 0.5]),
        ((*ASKED, "hospital"), NAMED, "uniform", [0.2, 0.5]),
    )


EXPERIMENTS = (calibration, sensitivity_ranges, node_estimates)
