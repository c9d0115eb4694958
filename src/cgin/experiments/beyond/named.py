"""Completion when it is known who is missing: non-respondents, and named nodes with attributes."""

from dataclasses import replace
from itertools import repeat
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd
from scipy.stats import linregress

from cgin import Completion, Observation, complete, hide_nodes, pool
from cgin.estimation.catalogue import measure
from cgin.evaluation.metrics import average_precision
from cgin.experiments.beyond.shared import NAMED, mean_measures, reliability, tell
from cgin.experiments.runs import Grid, Numbers, Task, grid
from cgin.methods.named.rules import simple_rule
from cgin.networks.surveys import REAL_SURVEYS, load_survey
from cgin.problem.observed.from_graph import whole_network

SMALL_SURVEYS = REAL_SURVEYS[:3]  # all but Email
BINS = [0.01, 0.03, 0.1, 0.3, 0.5, 0.7]  # of probability
N_SAMPLES = 10
RELATED = {
    "classroom-2": "classroom-1",
    "lazega-advice": "lazega-friends",
    "lazega-friends": "lazega-advice",
}


def lose(
    survey: nx.Graph, case: str, fraction: float = 0.2, seed: int = 0, **facts: Any
) -> Observation:
    """Observe a whole survey as if a random share of its people were `NAMED` in one of two ways."""
    return tell(hide_nodes(survey, fraction, seed), case, **facts)


def graded(result: Completion, survey: nx.Graph) -> pd.DataFrame:
    """Return a result's candidates, with a column `tied` that says which of them are true."""
    table = result.candidates()
    return table.assign(tied=list(map(survey.has_edge, table.source, table.target)))


def precision(table: pd.DataFrame) -> float:
    """Return the average precision of graded candidates."""
    return average_precision(table.probability[table.tied], table.probability[~table.tied])


def _precisions(survey: nx.Graph, **results: Completion) -> Numbers:
    return {name: precision(graded(result, survey)) for name, result in results.items()}


def survey_statistics(network: Observation) -> Numbers:
    """Measure the four statistics that surveys are mostly judged by."""
    return measure(network, ["density", "reciprocity", "transitivity", "in_degree_spread"])


def infer_ties(network: str, case: str, seed: int, useless: int = 0) -> Numbers:
    """Score the learnt model and the simple rule, with so many `useless` attributes added."""
    survey = load_survey(network)
    noise = np.random.default_rng([seed, 2])
    for k in range(useless):  # by turns a number, and a category of a few or of many values
        categories = noise.integers(2 + 2 * k, size=len(survey)).astype(str)
        values = categories if k % 2 else noise.random(len(survey))
        nx.set_node_attributes(survey, dict(enumerate(values)), f"useless {k}")
    seen = lose(survey, case, seed=seed)
    learnt = complete(seen, seed=seed)
    rule = complete(seen, method=simple_rule)
    rng = np.random.default_rng(seed)
    statistics = mean_measures(
        survey_statistics,
        truth=[whole_network(survey)],
        dropped=[seen.among(seen.respondents)],
        rule=[rule.draw(rng)],
        sampled=map(learnt.draw, repeat(rng, N_SAMPLES)),
    )
    table = graded(learnt, survey)
    bins = reliability(table.probability, table.tied, BINS)
    return _precisions(survey, ap=learnt, rule_ap=rule) | statistics | bins


def gin_with_attributes(network: str, seed: int) -> Numbers:
    """Score C-GIN on named nodes with each input. It has no directions, so none has any here."""
    survey = load_survey(network).to_undirected()
    seen = lose(survey, "missing", seed=seed)
    return _precisions(
        survey,
        one_hot_ap=complete(replace(seen, attributes=pd.DataFrame()), None, "cgin", seed),
        attributes_ap=complete(seen, None, "cgin", seed),
        rule_ap=complete(seen, method=simple_rule),
        ap=complete(seen, seed=seed),
    )


def use_related(network: str, seed: int) -> Numbers:
    """Score the silent's ties with a related network, without it, and with its names shuffled."""
    survey = load_survey(network)
    other = load_survey(RELATED[network])
    names = np.random.default_rng([seed, 2]).permutation(other).tolist()
    shuffled = nx.relabel_nodes(other, dict(zip(other, names, strict=True)))
    results = {}
    for name, related in {"alone_ap": None, "useless_ap": shuffled, "ap": other}.items():
        seen = lose(survey, "nonrespondents", seed=seed, related=related)
        results[name] = complete(seen, seed=seed)
    rule = complete(results["ap"].seen, method=simple_rule)
    carried = graded(rule, survey).assign(probability=graded(rule, other).tied)
    return _precisions(survey, **results, rule_ap=rule) | {"carried_ap": precision(carried)}


def pool_slope(network: str, seed: int, correlation: float) -> Numbers:
    """Regress a simulated outcome on out-degree, when a quarter did not answer."""
    survey = load_survey(network)
    degree = pd.Series(dict(survey.out_degree))
    truth = correlation / degree.std()
    rng = np.random.default_rng([seed, 2])
    noise = rng.normal(0, np.sqrt(1 - correlation**2), len(survey))
    nx.set_node_attributes(survey, dict(truth * degree + noise), "outcome")

    def slope(graph: nx.DiGraph) -> pd.DataFrame:
        points = [(graph.out_degree(v), y) for v, y in graph.nodes(data="outcome")]
        fit = linregress(*np.transpose(points))
        return pd.DataFrame({"estimate": [fit.slope], "se": fit.stderr, "df": len(graph) - 2})

    seen = lose(survey, "nonrespondents", 0.25, seed)
    blind = complete(replace(seen, attributes=seen.attributes.drop(columns="outcome")), seed=seed)
    groups: dict = {
        "complete": [survey],
        "ignored": [seen.graph],
        "without_outcome": map(blind.sample, range(N_SAMPLES)),
    }
    found = {name: pd.concat(map(slope, group)).estimate.mean() for name, group in groups.items()}
    pooled = pool(seen, slope, seed=seed).iloc[0].add_prefix("pooled_")
    return {"truth": truth, **found, **pooled}


def _on_surveys(task: Task, splits: int, **axes: Any) -> Grid:
    """Email is ten times the size of the others, so its splits cost more and vary less."""
    small = grid(task, network=SMALL_SURVEYS, **axes, seed=range(splits))
    return small + grid(task, network="email", **axes, seed=range(splits // 4))


def named_nodes() -> Grid:
    """The ties of non-respondents and of named nodes, and what useless attributes cost."""
    return (
        _on_surveys(infer_ties, 20, case="nonrespondents")
        + _on_surveys(infer_ties, 12, case="missing")
        + _on_surveys(infer_ties, 4, case=NAMED, useless=6)
    )


def named_gin() -> Grid:
    """What C-GIN gains from attributes in place of its one-hot input."""
    return _on_surveys(gin_with_attributes, 8)


def related_networks() -> Grid:
    """What an earlier wave or another relation adds, and what a useless one costs."""
    return grid(use_related, network=list(RELATED), seed=range(12))


def pooled_slopes() -> Grid:
    """The bias and coverage of a regression slope that is pooled over samples."""
    weak = grid(pool_slope, network=SMALL_SURVEYS, correlation=0.4, seed=range(12))
    return weak + grid(pool_slope, network=SMALL_SURVEYS, correlation=0.8, seed=range(12, 24))


EXPERIMENTS = (named_nodes, named_gin, related_networks, pooled_slopes)
