"""Estimate the statistics of a whole network, and of its nodes, from the part that was observed.

`estimate_statistics` takes three steps.

1. A `Sampler` holds the observation and its model, and says how many samples they can afford.
2. `records.record` measures the statistics on the observed network, on samples of the whole, on
   rehearsals of the loss, and on a few `rivals`. The statistics are those of `catalogue`, with
   their `bounds`, and a user's own, in `custom`. No network is drawn or measured after this step.
3. `whole.Line` gets two answers from that record, by the two `routes`, and mixes them by the rule
   of `intervals`. It is a straight line, as the answers depend on β, which says who went missing.

`sensitivity` reads the same line at other values of β. `nodes` applies the same rule to each of the
`node_measures`, with no record and no line. `pooling` stands apart: it applies Rubin's rules.
"""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from cgin.estimation.catalogue import catalogue_for
from cgin.estimation.custom import Bounds, Functions
from cgin.estimation.records import record
from cgin.estimation.sampler import Sampler
from cgin.estimation.whole import Line
from cgin.problem import Observation
from cgin.problem.intake.observing import Count
from cgin.problem.missingness import selection
from cgin.problem.missingness.mechanisms import Selection

# Where β is stated, `sensitivity` finds its effect under this prior, which reaches from −2 to 1.
WIDE_BETA = -0.5
WIDE_SPREAD = 0.9
SHOWN = np.arange(-2.0, 2)  # the values of β that get rows
SEARCHED = np.arange(-15, 11) / 5  # and those among which a finding's tipping point is sought
RULED_OUT = 3.3  # below the best log-likelihood; a 99% interval ends there


def estimate_statistics(
    graph: Any,
    n_missing: Count | None = None,
    seed: int = 0,
    mechanism: str | float | None = None,
    statistics: Functions | None = None,
    bounds: Bounds | None = None,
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
    entries = catalogue_for(sampler.seen, by)
    return Line(record(sampler, entries, statistics, bounds)).table()


def sensitivity(
    graph: Any,
    seed: int = 0,
    statistics: Functions | None = None,
    bounds: Bounds | None = None,
    by: str | None = None,
) -> pd.DataFrame:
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
    statistics, bounds, by
        As in `estimate_statistics`.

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
    sampler = Sampler(graph, seed)
    seen = sampler.seen
    entries = catalogue_for(seen, by)
    line = Line(record(sampler, entries, statistics, bounds))
    table = line.table()
    betas = _possible_betas(seen)
    if len(betas) and not seen.mechanism.spread:  # no sample drew a β, so the line has no slope
        has_beta = seen.mechanism.is_selection
        stated = seen.mechanism if has_beta else Selection("", "")
        wide = replace(stated, beta=WIDE_BETA, spread=WIDE_SPREAD)
        varied = Sampler(seen.with_mechanism(wide), seed, budget=0.5)
        _, n_samples, _ = varied.effort
        if has_beta and n_samples:  # the same model serves
            varied.fitted = sampler.fitted
        other = Line(record(varied, entries, statistics, bounds))
        if has_beta:
            line.take_slope(other)
        else:  # a crawl, say, is no point on that line
            line = other
    return _stacked(table, line.tables_at(betas), seen)


def _possible_betas(seen: Observation) -> np.ndarray:
    """Return the values of β that any true degrees allow, or none if they leave it no part."""
    follow_a_crawl = seen.mechanism.is_crawl and seen.degrees is not None
    if follow_a_crawl or selection.degrees_tell_the_ties(seen):
        return SEARCHED[:0]
    likelihood = selection.degree_likelihood(seen, SEARCHED)
    return SEARCHED[likelihood > likelihood.max() - RULED_OUT]


def _stacked(
    table: pd.DataFrame,
    by_beta: dict[float, pd.DataFrame],
    seen: Observation,
) -> pd.DataFrame:
    """Stack `table`, which is as assumed, on the tables at the `SHOWN` β. Add the tipping β."""
    mechanism = seen.mechanism
    assumed = mechanism.beta if mechanism.is_selection else np.nan
    rows = {"as assumed": table.assign(beta=assumed)}
    for beta, other in by_beta.items():
        is_new = mechanism.spread or beta != assumed
        if is_new and beta in SHOWN.clip(min(by_beta), max(by_beta)):
            words = selection.in_words(seen, np.array([beta]))
            rows[f"{words} (β = {beta:g})"] = other.assign(beta=beta)

    found = finding(table)
    tipping = pd.Series(np.nan, table.index, name="tipping_beta")
    for beta in sorted(by_beta, key=lambda beta: -abs(beta - mechanism.beta)):
        fails = finding(by_beta[beta]) != found
        tipping[fails & (found != 0)] = beta  # the nearest is last
    return pd.concat(rows, names=["assumption"]).join(tipping)


def finding(table: pd.DataFrame) -> pd.Series:
    """Return 1 where a statistic is clearly above the observed value, −1 below, and otherwise 0.

    Homophily is set against 0, which is chance.
    """
    reference = table.observed.mask(table.index == "homophily", 0)
    is_above = table.low > reference + 1e-9
    is_below = table.high < reference - 1e-9
    return is_above.astype(int) - is_below
