"""Estimate each named node's standing in the whole network."""

from functools import partial
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from cgin.estimation import bounds, intervals, node_measures
from cgin.estimation.catalogue import tie_weights
from cgin.estimation.custom import Functions, by_name, own_measure
from cgin.estimation.intervals import mean
from cgin.estimation.sampler import Sampler
from cgin.estimation.whole import ENDS
from cgin.problem import Observation, rehearse
from cgin.problem.intake.observing import Count
from cgin.problem.observed.pairs import ANSWERED, MISSING, SILENT

MOST_REHEARSALS = 6  # each has an error for every node, so a few are enough
SAMPLES_EACH = 3  # the fewest whose median means anything


class Readings(NamedTuple):
    """One measure at the named nodes of a network."""

    observed: np.ndarray  # NaN for an absent node
    extrapolated: np.ndarray
    sampled: np.ndarray
    spread: np.ndarray  # the variance between samples, of the square root
    state: np.ndarray  # whether the node answered, is silent or is absent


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
    own = by_name(measures)
    sampler = Sampler(graph, seed, n_missing, mechanism)
    seen = sampler.seen
    hiding, sampling, measuring = sampler.rng.spawn(3)
    functions = node_measures.standard_measures(seen, measuring)
    for name in own:
        functions[name] = partial(own_measure, name, own[name])

    def read(part: Observation, n_samples: int) -> dict[str, Readings]:
        wholes = list(islice(sampler.samples(part, sampling), n_samples))
        return {name: _readings(measure, part, wholes) for name, measure in functions.items()}

    _, n_samples, n_sampled = sampler.effort
    n_rehearsals = np.clip(n_sampled // SAMPLES_EACH, 1, MOST_REHEARSALS)
    samples_each = np.clip(n_sampled, 1, SAMPLES_EACH)
    share = intervals.rehearsed_share(seen)
    splits = rehearse(seen, hiding, share, respondents_only=True)
    readings = read(seen, max(n_samples, SAMPLES_EACH))
    by_rehearsal = []
    order: list[int] = []
    for split in islice(splits, n_rehearsals):
        by_rehearsal.append(read(split.seen, samples_each))
        order.extend(split.order[: split.seen.n_named])

    tables = []
    for name, real in readings.items():
        truth = real.observed
        if "nonrespondents" in seen.facts:  # the known truth is the network of those who answered
            truth = functions[name](split.whole)
        rehearsed = Readings(*np.hstack([each[name] for each in by_rehearsal]))
        is_rough = name == "betweenness" and node_measures.n_sources(seen) < seen.n_observed / 2
        table = _estimates(seen, real, rehearsed, _root(truth[order]), is_rough)
        if name not in own:
            _keep_possible(table, name, seen)
        tables.append(table.assign(node=seen.names, measure=name))
    table = pd.concat(tables).sort_index(kind="stable")
    return table.set_index(["node", "measure"])


def _readings(
    measure: node_measures.NodeMeasure,
    part: Observation,
    wholes: list[Observation],
) -> Readings:
    """Scale the observed values to the samples' total, and take the median of the samples.

    In a mean, one invented short cut would outweigh all the samples that lack it.
    """
    n_absent = len(part.missing)
    observed = np.append(measure(part), np.full(n_absent, np.nan))
    state = np.where(part.nonrespondents, SILENT, ANSWERED)
    state = np.append(state, np.full(n_absent, MISSING))
    samples = np.array([measure(whole)[: part.n_named] for whole in wholes])
    median = np.median(samples, axis=0)
    spread = _root(samples).var(axis=0, ddof=len(samples) > 1)
    # A node that did not answer shows too little of itself to be scaled.
    answered = state == ANSWERED
    totals = np.abs([observed, samples.mean(axis=0)])
    total, whole_total = np.nansum(totals[:, answered], axis=1)
    scale = whole_total / total if total else 1
    extrapolated = np.where(answered, scale * observed, median)
    return Readings(observed, extrapolated, median, spread, state)


def _estimates(
    seen: Observation,
    real: Readings,
    rehearsed: Readings,
    truth: np.ndarray,
    is_rough: bool,
) -> pd.DataFrame:
    """Apply the rule of `intervals` to square roots, with the errors of nodes in the same state.

    `truth` has the roots of the rehearsed nodes' true values. A measure that `is_rough` on samples
    is mostly noise there, so they get no weight.
    """
    share = intervals.rehearsed_share(seen)
    steps = intervals.steps_to_real_loss(seen)
    answers = np.array([real.extrapolated, real.sampled])
    tried = np.array([rehearsed.extrapolated, rehearsed.sampled])
    errors = truth - _root(tried)
    answered = rehearsed.state == ANSWERED
    of_extrapolation, of_samples = mean(errors.T[answered] ** 2)
    weight = 0 if is_rough else intervals.weight_of_samples(steps * of_extrapolation, of_samples)
    weights = np.array([1 - weight, weight])
    estimate = np.average(answers, axis=0, weights=weights)
    guesses = np.average(tried, axis=0, weights=weights)

    # What a node's own samples show of its error is not to be counted twice.
    unexplained = (truth - _root(guesses)) ** 2 - rehearsed.spread
    unexplained *= mean(abs(estimate)) / (mean(abs(guesses)) or np.inf)
    by_state = pd.Series(unexplained).groupby(rehearsed.state).agg(mean)
    variance = by_state.reindex(real.state).to_numpy()
    variance = steps * (1 - share) * np.fmax(variance, 0) + real.spread

    root = _root(estimate)
    below, above = intervals.margins(root, variance, _root(answers), len(truth))
    can_be_negative = np.nanmin(np.append(truth, estimate)) < 0
    lowest = -np.inf if can_be_negative else 0
    is_sampled = (real.state != ANSWERED) | (weight > 0.5)
    return pd.DataFrame(
        {
            "observed": real.observed,
            "estimate": estimate,
            "low": _square(root - below).clip(lowest, estimate),
            "high": _square(root + above).clip(estimate),
            "route": np.where(is_sampled, "sampled", "extrapolated"),
        }
    )


def _keep_possible(table: pd.DataFrame, name: str, seen: Observation) -> None:
    """Cut the rows of a standard measure, in place, to what the facts allow."""
    if name.endswith("degree"):  # it cannot fall, or rise past its room at the largest count
        if seen.count_range:
            seen = seen.with_count(max(seen.count_range))
        least, most = bounds.degrees(seen)[:, : seen.n_named]
        if name != "degree":
            room = bounds.room_to_send if name == "out_degree" else bounds.room_to_receive
            least = table.observed.fillna(0)
            most = np.minimum(most, least + room(seen)[: seen.n_named])
        table.estimate = estimate = table.estimate.clip(least, most)
        # Only whole numbers can be held, and the nearest one always is.
        nearest = estimate.round()
        table.low = np.ceil(table.low).clip(least, nearest).clip(upper=estimate)
        table.high = np.floor(table.high).clip(nearest, most).clip(estimate)
    elif name != "strength":  # PageRank and betweenness are shares
        table[ENDS] = table[ENDS].clip(upper=1)
    elif tie_weights(seen).min() >= 0:
        table[ENDS] = table[ENDS].clip(table.observed, axis=0)


def _root(values: np.ndarray) -> np.ndarray:
    return np.sign(values) * abs(values) ** 0.5


def _square(roots: np.ndarray) -> np.ndarray:
    return roots * abs(roots)
