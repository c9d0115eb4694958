"""Estimate each named node's standing in the whole network."""

from functools import partial
from itertools import islice
from typing import NamedTuple

import numpy as np
import pandas as pd

from cgin.estimation import bounds, intervals, node_measures
from cgin.estimation.catalogue import tie_weights
from cgin.estimation.custom import Function
from cgin.estimation.effort import affordable
from cgin.estimation.intervals import mean
from cgin.estimation.sampler import Sampler
from cgin.estimation.whole import ENDS
from cgin.problem import Observation, rehearse
from cgin.problem.observed.pairs import ANSWERED, MISSING

MOST_REHEARSALS = 6  # each has an error for every node, so a few are enough
SAMPLES_EACH = 3  # the fewest whose median means anything


class Readings(NamedTuple):
    """One measure at the named nodes of a network."""

    observed: np.ndarray  # NaN for an absent node
    extrapolated: np.ndarray
    sampled: np.ndarray
    spread: np.ndarray  # the variance between samples, of the square root
    state: np.ndarray  # whether the node answered, is silent or is absent


def estimate(sampler: Sampler, own: dict[str, Function]) -> pd.DataFrame:
    """Return the table of `estimate_nodes`."""
    seen = sampler.seen
    hiding, sampling, measuring = sampler.generator().spawn(3)
    measures = node_measures.standard_measures(seen, measuring)
    for name, function in own.items():
        measures[name] = partial(node_measures.own_measure, name, function)

    def read(part: Observation, n_samples: int) -> dict[str, Readings]:
        wholes = list(islice(sampler.samples(part, sampling), n_samples))
        return {name: _readings(measure, part, wholes) for name, measure in measures.items()}

    _, n_samples, n_sampled = affordable(seen)
    n_rehearsals = np.clip(n_sampled // SAMPLES_EACH, 1, MOST_REHEARSALS)
    samples_each = np.clip(n_sampled, 1, SAMPLES_EACH)
    share, _ = intervals.rehearsed_loss(seen)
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
            truth = measures[name](split.whole)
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
    absent = np.ones(len(part.missing))
    observed = np.append(measure(part), absent * np.nan)
    state = np.append(part.nonrespondents, absent * MISSING)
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
    share, steps = intervals.rehearsed_loss(seen)
    answers = np.array([real.extrapolated, real.sampled])
    tried = np.array([rehearsed.extrapolated, rehearsed.sampled])
    errors = truth - _root(tried)
    answered = rehearsed.state == ANSWERED
    of_extrapolation, of_samples = mean(errors.T[answered] ** 2)
    weight = 0 if is_rough else intervals.weight_of_samples(steps * of_extrapolation, of_samples)
    weights = np.array([1 - weight, weight])
    estimate = np.average(answers, 0, weights)
    guesses = np.average(tried, 0, weights)

    # What a node's own samples show of its error is not to be counted twice.
    unexplained = (truth - _root(guesses)) ** 2 - rehearsed.spread
    unexplained *= mean(abs(estimate)) / (mean(abs(guesses)) or np.inf)
    variance = np.zeros_like(estimate)
    for state in np.intersect1d(real.state, rehearsed.state):
        alike = rehearsed.state == state
        variance[real.state == state] = mean(unexplained[alike])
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
    if name.endswith("degree"):
        least, most = _degree_limits(table.observed.fillna(0), name, seen)
        table.estimate = estimate = table.estimate.clip(least, most)
        # Only whole numbers can be held, and the nearest one always is.
        nearest = estimate.round()
        table.low = np.ceil(table.low).clip(least, nearest).clip(upper=estimate)
        table.high = np.floor(table.high).clip(nearest, most).clip(estimate)
    elif name != "strength":  # PageRank and betweenness are shares
        table[ENDS] = table[ENDS].clip(upper=1)
    elif tie_weights(seen).min() >= 0:
        table[ENDS] = table[ENDS].clip(table.observed, axis=0)


def _degree_limits(
    observed: pd.Series,
    name: str,
    seen: Observation,
) -> tuple[pd.Series, ...]:
    """A degree cannot fall, or rise past its room at the largest count. It may be known."""
    if seen.count_range:
        seen = seen.with_count(max(seen.count_range))
    fewest, most = bounds.degrees(seen)[:, : seen.n_named]
    if name == "degree":
        return fewest, most
    room = bounds.room_to_send if name == "out_degree" else bounds.room_to_receive
    return observed, np.minimum(most, observed + room(seen)[: seen.n_named])


def _root(values: np.ndarray) -> np.ndarray:
    return np.sign(values) * abs(values) ** 0.5


def _square(roots: np.ndarray) -> np.ndarray:
    return roots * abs(roots)
