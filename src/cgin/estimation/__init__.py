"""Estimate a whole network's statistics from the part of it that was observed."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from cgin.checks import missing_count, one_of, whole_number
from cgin.estimation.blind_spots import widen
from cgin.estimation.custom import CustomMeasure, Functions, named
from cgin.estimation.rehiding import Statistic, View, interval, rehearse
from cgin.estimation.standard import standard_statistics
from cgin.networks.convert import adjacency, simple_graph
from cgin.problem import MECHANISMS, MechanismName


def estimate_statistics(
    graph: Any,
    n_missing: int,
    seed: int = 0,
    mechanism: MechanismName = "uniform",
    statistics: Functions | None = None,
    bounds: Mapping[str, tuple[float, float]] | None = None,
) -> pd.DataFrame:
    """Estimate the statistics that a network would have with its missing nodes.

    Nodes are hidden from `graph` again, 20 times, and the change in each statistic is undone
    from its observed value. Under uniform hiding, mean degree and clustering have unbiased
    formulas instead. The interval comes from making the same estimate on each re-hiding, where
    the right answer is known. Under "hubs" it also allows for lost hubs larger than any
    observed, and under "snowball" for missing nodes that are joined to nothing.

    Parameters
    ----------
    graph : networkx.Graph
        The observed network, in any form that `complete` takes. It is not changed.
    n_missing : int
        The number of missing nodes.
    seed : int
        Decides the re-hidings.
    mechanism : {"uniform", "hubs", "fringe", "snowball"}
        How the nodes are assumed to have gone missing; see `hide_nodes`.
    statistics : function, list of functions, or dict from name to function, optional
        Further statistics. Each takes a NetworkX graph and returns a number, and is called 121
        times, on copies, and under "snowball" once more, with isolated nodes added. One that has
        a standard row's name replaces that row. One that fails on a graph in pieces gets the
        largest component. Re-hidings on which it still fails, or gives NaN, are left out.
    bounds : dict from name to (low, high), optional
        The possible range of your own statistics, such as ``{"transitivity": (0, 1)}``. Without
        it, a statistic is only kept from crossing zero, if it never did so on a re-hiding.

    Returns
    -------
    pandas.DataFrame
        A row for each of `mean_degree`, `average_clustering`, `largest_component` (a share),
        `efficiency` and `largest_eigenvalue`, then yours. The columns are `observed`, `estimate`,
        `low` and `high` (a 90% interval), and the assumed `mechanism`. With your own statistics,
        a `note` column says where one was undefined or took the largest component.

    Notes
    -----
    The intervals take `mechanism` and `n_missing` as known. They are too narrow when most of the
    network is missing; for the largest component and efficiency of a tree, which hiding shatters;
    and for clustering when no triangle was seen. Under "hubs", the estimates of mean degree and
    the eigenvalue tend to be low if degrees are very unequal, so their intervals reach far
    upwards. Intervals are a little narrow under "fringe", and cautious under "snowball". Under
    five nodes, the interval is the whole possible range. Past 4,096 nodes, the observed
    efficiency is itself estimated, from 1,024 sampled nodes.

    Examples
    --------
    >>> import cgin
    >>> import networkx as nx
    >>> table = cgin.estimate_statistics(nx.complete_graph(16), 4, statistics={"nodes": len})
    >>> table.loc["mean_degree", ["observed", "estimate", "mechanism"]].to_dict()
    {'observed': 15.0, 'estimate': 19.0, 'mechanism': 'uniform'}
    >>> round(table.loc["nodes", "estimate"])
    20
    """
    one_of("mechanism", mechanism, MECHANISMS)
    rng = np.random.default_rng(whole_number("seed", seed, 0))
    functions = named(statistics)
    ranges = _checked_bounds(bounds or {}, functions)
    graph = simple_graph(graph)
    size = len(graph) + missing_count(n_missing, len(graph))
    observed = View(adjacency(graph), np.arange(len(graph)), size, mechanism, rng)

    measures = {name: CustomMeasure(name, function, graph) for name, function in functions.items()}
    with np.errstate(all="ignore"):  # a function may well divide by zero on some re-hiding
        chosen = standard_statistics(observed)
        chosen |= {name: m.statistic(observed, ranges.get(name)) for name, m in measures.items()}
        guesses = rehearse(observed, list(chosen.values()))
        rows = [_row(observed, *pair) for pair in zip(chosen.values(), guesses, strict=True)]

    index = pd.Index(list(chosen), name="statistic", tupleize_cols=False)
    table = pd.DataFrame(rows, index, ["observed", "estimate", "low", "high"], dtype=float)
    table["mechanism"] = mechanism
    if measures:
        table["note"] = [measures[name].note if name in measures else "" for name in chosen]
    return table


def caution(mechanism: str, share: float) -> str:
    """Return a warning where the estimates are known to be weak, and otherwise nothing."""
    if share > 0.5:
        return "With most nodes missing, these estimates are guesses and the intervals too narrow."
    if mechanism == "hubs":
        return "The largest hubs may have left no trace: trust the intervals over the estimates."
    if mechanism == "fringe":
        return "Under this mechanism the intervals are a little too narrow."
    return ""


def _row(observed: View, statistic: Statistic, guesses: np.ndarray) -> tuple[float, ...]:
    value = observed[statistic.measure]
    if not np.isfinite(value) or np.isnan(estimate := statistic.estimate(observed)):
        return value, np.nan, np.nan, np.nan
    return value, estimate, *widen(observed, statistic, *interval(observed, statistic, guesses))


def _checked_bounds(bounds: Any, names: Mapping[str, Any]) -> dict[str, tuple[float, float]]:
    try:
        ranges = {name: (float(low), float(high)) for name, (low, high) in bounds.items()}
    except (AttributeError, TypeError, ValueError) as error:
        raise ValueError(
            f"bounds must be a dict such as {{'transitivity': (0, 1)}}, not {bounds!r}."
        ) from error
    for name, (low, high) in ranges.items():
        if name not in names or not low <= high:
            raise ValueError(
                f"bounds cannot give {name!r} the range ({low:g}, {high:g}). Name one of your own "
                f"statistics, {list(names)}, and put the lower bound first."
            )
    return ranges
