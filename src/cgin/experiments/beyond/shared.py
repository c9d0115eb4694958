"""The steps that many tasks share: to say what is known of a split, and to sum up a result."""

from collections.abc import Callable, Iterable
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd

from cgin import Observation, Split, observe
from cgin.experiments.runs import Numbers, cells

BIASED = ("hubs", "fringe", "snowball")
NAMED = ("nonrespondents", "missing")


def tell(split: Split, gap: str, **given: Any) -> Observation:
    """Return what a user would know of a split, who is told its mechanism and one of these `gap`s.

    - "count": how many nodes are hidden.
    - "degrees": that, and the true degrees of the others.
    - "frontier": also the hidden neighbours of those others, each with its name and true degree.
    - "missing": the names and attributes of the hidden nodes.
    - "nonrespondents": those, and the ties to them that the others report.

    Any `given` arguments of `observe` add to these facts, or replace them.
    """
    graph = split.graph
    known = split.observed
    facts: dict = {"mechanism": split.mechanism}
    if gap == "frontier":
        facts["nonrespondents"] = nx.node_boundary(graph, known)
        known = nx.Graph(graph.edges(known))
        known.add_nodes_from(split.observed)
    if gap in ("degrees", "frontier"):
        facts["degrees"] = dict(graph.degree(known))
    if gap in NAMED:
        facts[gap] = split.hidden
        can_be_named = known if gap == "missing" else graph
        known = nx.create_empty_copy(graph)
        known.add_edges_from(can_be_named.edges(split.observed, data=True))
    else:
        facts["n_missing"] = len(graph) - len(known)
    return observe(known, **facts | given)


def mean_measures(measure: Callable, **groups: Iterable) -> Numbers:
    """Average what `measure` finds over each group of networks. Name it `statistic/group`."""
    return cells({name: pd.DataFrame(map(measure, group)).mean() for name, group in groups.items()})


def reliability(expected: pd.Series, true: Any, bins: list[float]) -> Numbers:
    """Group some cases by their `expected` values. Total those and the `true` ones in each bin."""
    cases = pd.DataFrame({"bin_size": 1, "bin_expected": expected, "bin_true": true})
    return cells(cases.groupby(np.digitize(expected, bins)).sum())
