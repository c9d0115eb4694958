"""Estimate the statistics of a whole network, and of its nodes, from the part that was observed.

`catalogue` lists the statistics, and `bounds` what the facts allow them to be. `records` measures
them on rehearsals and on the samples of `sampler`, as often as `effort` permits. `routes` gets two
answers from that record, and `whole` mixes them by the rule of `intervals`. `assumptions` reads the
result off at other values of β. `nodes` does the like for each node. `pooling` stands apart: it
applies Rubin's rules.
"""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from cgin.checks import one_of
from cgin.estimation import assumptions, custom, nodes
from cgin.estimation.catalogue import catalogue_for
from cgin.estimation.custom import Functions
from cgin.estimation.records import record
from cgin.estimation.sampler import Sampler
from cgin.estimation.whole import Line
from cgin.problem.intake.observing import Count
from cgin.problem.missingness.mechanisms import Selection

# Where β is stated, `sensitivity` finds its effect under this model, which reaches from −2 to 1.
WIDE = Selection("", "", -0.5, 0.9)


def estimate_statistics(
    graph: Any,
    n_missing: Count | None = None,
    seed: int = 0,
    mechanism: str | float | None = None,
    statistics: Functions | None = None,
    bounds: custom.Bounds | None = None,
    by: str | None = None,
) -> pd.DataFrame:
    """Estimate the statistics that a network would have if nothing were missing.

    There are two routes to each: extrapolate, by undoing what a further loss does to it, or measure
    it on samples. Both are tried on rehearsals of the loss (cross-validation by hiding nodes), and
    weighed inversely to their mean squared errors there. The 90% interval is

        estimate ± √(t² (κ R + B) + d² + b²),

    on the scale of logarithms if the statistic keeps its sign. R is the estimate's mean squared
    error in rehearsal, κ scales it and its bias to the real loss, B is the variance between
    samples, t is Student's, and d is the distance to the farthest rival answer on that side. Each
    sample and each rehearsal draws its own β. R and B are at a given β, and b is how far the
    estimate moves over the middle 90% of β. The chapter "Correcting statistics" measures what each
    term is worth.

    Parameters
    ----------
    graph : Observation, or a network in any form that `observe` takes
        What is known. A `Completion` by "masked" will do too, and saves learning again. One by
        another method is refused, as it cannot sample the rehearsals too.
    n_missing : int, optional
        With a network: how many nodes are missing, as in `observe`.
    seed : int
        Decides the rehearsals and the samples.
    mechanism : str or float, optional
        How the nodes went missing, as in `observe`. Give "uniform" for a true random sample.
    statistics : function, list of functions, or dict from name to function, optional
        Further statistics. Each takes a NetworkX graph of the observed kind, and returns a number,
        a vector of fixed length, a Series or a dict. It gets up to 150 graphs, as copies. One
        that has a standard row's name replaces that row. One that fails on a graph in pieces gets
        the largest component. Graphs on which it still fails, or gives NaN, are left out.
        A dict or a Series may have other keys on other graphs. If it holds counts (integers) or
        shares (that sum to 1), a key that a graph lacks counts as 0, and every key that is met
        gets a row. Otherwise, as for a mean in each group, the rows are the observed graph's keys,
        and each leaves out the graphs that lack it.
    bounds : dict from name to (low, high), optional
        The possible range of your own statistics, such as ``{"transitivity": (0, 1)}``. Without
        it, a statistic is only kept from crossing zero, if it never did so on any graph.
    by : str, optional
        A node attribute whose values are groups. It adds `homophily` (Newman's assortativity)
        and, for up to ten groups, ``mixing[a, b]``: the share of all ties that run from a to b or,
        with no directions, between them. A weighted network adds ``weight_mixing[a, b]``, the
        share of all weight. Only ties whose ends both have a group count; nameless nodes have none.

    Returns
    -------
    pandas.DataFrame
        A row for each of `mean_degree`, `average_clustering`, `largest_component` (a share),
        `efficiency` and `largest_eigenvalue`, which ignore directions and weights. A directed
        network adds `density`, `reciprocity`, `transitivity` and `in_degree_spread` (a standard
        deviation). A two-mode network has each side's mean degree and `two_mode_clustering` in
        place of `average_clustering`. The others add Freeman's `centralisation` of the ties
        received and, up to 50,000 ties, the `modularity` of the Louvain method's communities. A
        weighted network adds `mean_strength`. Yours follow: a Series or a dict has the rows
        ``name[label]``, and a vector ``name[0]``, ``name[1]`` and so on.

        The columns are `observed`, `estimate`, `low` and `high` (a 90% interval), the assumed
        `mechanism`, and the `route` that weighed most: "extrapolated", "sampled" or, with nothing
        to go by, "observed". With your own statistics, a `note` column
        says where one was undefined or took the largest component.

    Notes
    -----
    What true degrees fix is exact, and what the facts bound stays in bounds. Under five
    respondents, an interval is the whole possible range. Past 4,096 nodes, the observed efficiency
    is itself estimated, from 1,024 sampled nodes.

    Examples
    --------
    >>> import cgin
    >>> import networkx as nx
    >>> table = cgin.estimate_statistics(nx.complete_graph(16), 4, statistics={"nodes": len})
    >>> table.estimate[["mean_degree", "nodes"]].round().to_dict()
    {'mean_degree': 19.0, 'nodes': 20.0}
    """
    sampler = Sampler(graph, seed, n_missing, mechanism)
    return _line(sampler, statistics, bounds, by).table()


def sensitivity(graph: Any, seed: int = 0, **options: Any) -> pd.DataFrame:
    """Estimate the statistics at several values of β, and find where a finding would change.

    β says who went missing: log-odds of going missing = a + β · log(degree + 1). At 0 anyone was as
    likely to, below 0 those with few ties, and above 0 hubs. The rows are for −2, −1, 0 and 1, or
    the nearest values that any true degrees allow. Where those settle the number of ties, or follow
    a crawl, there are no such rows.

    Parameters
    ----------
    graph : Observation, or a Completion by "masked"
        What is known.
    seed : int
        Decides the rehearsals and the samples.
    **options
        The arguments of `estimate_statistics` that add rows, such as `statistics` and `by`.

    Returns
    -------
    pandas.DataFrame
        A row for each `assumption` and `statistic`. The first assumption, "as assumed", is the
        table of `estimate_statistics`. The others have `observed`, `estimate`, `low` and `high` if
        β were known to be `beta`. A finding is an interval that lies wholly above the observed
        value, or wholly below; for homophily, above or below 0. `tipping_beta` is the nearest β,
        from −3 to 2 in steps of 0.2, at which it fails. With no such β, or no finding, it is NaN.

    Examples
    --------
    >>> import cgin
    >>> table = cgin.sensitivity(cgin.observe(cgin.load_network("karate"), n_missing=6))
    >>> table.index.unique("assumption")[3]
    'the missing have 100% as many ties as the rest (β = 0)'
    """
    for name in options:
        one_of("argument of sensitivity", name, ("statistics", "bounds", "by"))
    sampler = Sampler(graph, seed)
    seen = sampler.seen
    line = _line(sampler, **options)
    table = line.table()
    betas = assumptions.possible_betas(seen)
    if len(betas) and not seen.mechanism.spread:  # then no sample shows what β does
        if seen.mechanism.is_selection:
            wide = replace(seen.mechanism, beta=WIDE.beta, spread=WIDE.spread)
            varied = Sampler(seen.with_mechanism(wide), seed)
            varied.fitted = sampler.fitted
            line.take_slope(_line(varied, **options, share=0.5))
        else:
            varied = Sampler(seen.with_mechanism(WIDE), seed)
            line = _line(varied, **options, share=0.5)
    return assumptions.stacked(table, line.tables_at(betas), seen)


def estimate_nodes(
    graph: Any,
    n_missing: Count | None = None,
    seed: int = 0,
    mechanism: str | float | None = None,
    measures: Functions | None = None,
) -> pd.DataFrame:
    """Estimate each named node's degree, PageRank and betweenness in the whole network.

    The rule is that of `estimate_statistics`, on the scale of square roots. The two routes are the
    observed values, scaled to the samples' total, and the median over samples. An absent or silent
    node has only the samples, and takes its errors in rehearsal from nodes that were lost likewise.

    Parameters
    ----------
    graph, n_missing, seed, mechanism
        As in `estimate_statistics`.
    measures : function, list of functions, or dict from name to function, optional
        Further measures, such as ``networkx.closeness_centrality``. Each takes a NetworkX graph,
        which may be in pieces, and returns a dict with a number for every node.

    Returns
    -------
    pandas.DataFrame
        A row for each `node` and `measure`, with the columns `observed`, `estimate`, `low` and
        `high` (a 90% interval), and `route`. PageRank and betweenness are normalised as in
        NetworkX; they follow directions and ignore weights. `degree` counts neighbours, a directed
        network adds `in_degree` and `out_degree`, and a weighted one `strength`. A named missing
        node has no `observed` value. On a large network, betweenness is estimated from the paths
        that start at a sample of the nodes, which widens its intervals.

    Examples
    --------
    >>> import cgin
    >>> table = cgin.estimate_nodes(cgin.load_network("karate"), n_missing=8)
    >>> table.loc[33].observed.round(2).to_dict()
    {'degree': 17.0, 'strength': 48.0, 'pagerank': 0.1, 'betweenness': 0.3}
    """
    own = custom.by_name(measures)
    sampler = Sampler(graph, seed, n_missing, mechanism)
    return nodes.estimate(sampler, own)


@np.errstate(all="ignore")  # a function may well divide by zero on some graph
def _line(
    sampler: Sampler,
    statistics: Functions | None = None,
    bounds: custom.Bounds | None = None,
    by: str | None = None,
    share: float = 1,
) -> Line:
    """Measure the statistics and fit their line, for a `share` of the usual effort."""
    seen = sampler.seen
    functions = custom.by_name(statistics)
    ranges = custom.checked_bounds(bounds or {}, functions)
    own = [
        custom.OwnStatistic(name, function, ranges.get(name), seen)
        for name, function in functions.items()
    ]
    return Line(record(sampler, catalogue_for(seen, by), own, share))
