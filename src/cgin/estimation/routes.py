"""Three routes to a whole network's statistic, weighed by their errors in rehearsal."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from cgin.estimation.trials import Record

ROUTES = ("observed", "extrapolated", "sampled")
SHARPNESS = 1.5  # a route's weight falls as this power of its mean squared error
FORMULA_TRUST = 5
LEAST_CORRECTION = 0.2  # for each share of nodes lost, when a mechanism's doubt is applied


class Loss(NamedTuple):
    """The real loss, as `steps` rehearsed ones that each keep the share `kept` of the nodes."""

    steps: float
    kept: float
    doubt: float  # the mechanism's


def estimate_entry(
    record: Record, bounds: np.ndarray, loss: Loss
) -> tuple[float, float, float, str]:
    """Return the estimate of one number, the ends of its 90% interval, and the heaviest route."""
    sign = np.sign(record.observed[0])
    if (sign * np.concatenate(record) <= 0).any():
        return _estimate(record, bounds, loss, abs(record.observed[0]))
    # A number that keeps its sign is handled by its logarithm, so that ratios become differences.
    unit = record.observed[0]
    logs = Record(*(np.log(values / unit) for values in record))
    *found, route = _estimate(logs, np.log(np.sort(bounds / unit).clip(0)), loss, 1)
    low, estimate, high = np.sort(unit * np.exp(np.array(found))).clip(*bounds)
    return estimate, low, high, route


def routes(record: Record, steps: float) -> tuple[np.ndarray, np.ndarray]:
    """Return each route's answer, and a row of its answers in the rehearsals."""
    observed = record.observed[0]
    # To extrapolate, put back what the same loss takes away once more.
    extrapolated = observed + steps * np.nanmean(record.truth - record.once)
    rehearsed = record.once + np.nanmean(record.once_truth - record.twice)
    if np.isfinite(record.formula[0]):
        extrapolated, rehearsed = record.formula[0], record.once_formula
    answers = [observed, extrapolated, np.nanmean(record.sampled)]
    sampled = np.resize(record.once_sampled, len(record.once))
    return np.array(answers), np.array([record.once, rehearsed, sampled])


def weigh(errors: np.ndarray, noise: float, by_formula: bool) -> np.ndarray:
    """Return weights that sum to 1, from each route's row of errors."""
    squares = np.nanmean(errors**2, axis=1)
    # The real answer is a mean over samples, and so lacks the noise of a single one.
    squares[2] = max(squares[2] - noise, squares[2] / 2)
    if by_formula:  # algebra cannot mislead as a rehearsal can
        squares[1] /= FORMULA_TRUST
    weights = np.nan_to_num((squares + 1e-24) ** -SHARPNESS)
    return weights / weights.sum()


def _estimate(
    record: Record, bounds: np.ndarray, loss: Loss, unit: float
) -> tuple[float, float, float, str]:
    answers, rehearsed = routes(record, loss.steps)
    errors = record.truth - np.minimum(rehearsed, bounds[1])
    errors[np.isnan(answers)] = np.nan
    noise = np.nan_to_num(pd.Series(record.sampled).var())
    weights = weigh(errors, noise, np.isfinite(record.formula[0]))
    used = weights > 0
    if not used.any():
        return answers[0], bounds[0], bounds[1], ROUTES[0]
    estimate = np.clip(weights[used] @ answers[used], *bounds)
    misses = pd.Series(weights[used] @ errors[used]).dropna().to_numpy()
    correction = estimate - answers[0]
    least = LEAST_CORRECTION * loss.steps * (1 - loss.kept) * unit
    ends = []
    for side in (-1, 1):
        # Half of this counts all errors, and half those on this side, since they are often skewed.
        square = np.mean(misses**2) / 2 + np.mean(np.maximum(side * misses, 0) ** 2)
        spreads = [
            stdtrit(len(misses), 0.95) * np.sqrt(square * loss.steps**1.5 * loss.kept),
            np.sqrt(noise),  # samples differ
            np.nanmax([0, *side * (answers[1:].clip(*bounds) - estimate)]),  # routes disagree
            loss.doubt * np.hypot(correction, least) * (1 if side * correction > 0 else 0.5),
        ]
        ends.append(estimate + side * np.linalg.norm(spreads))
    low, high = np.where(np.isnan(ends), bounds, ends).clip(*bounds)
    return estimate, low, high, ROUTES[weights.argmax()]
