"""The two routes to a statistic of the whole network: extrapolation, and samples.

Both read a `Record` that is on the scale of `Line`, so a difference here is often a ratio.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from cgin.estimation.intervals import mean, steps_to_real_loss
from cgin.estimation.records import Record
from cgin.problem import Observation
from cgin.problem.missingness.relative_degree import tie_growth

FEWEST_FOR_A_LINE = 3
UNLIKE = 2  # a rehearsal that loses this many times too few ties, or too many, is no guide


class Route(NamedTuple):
    """One way to estimate the statistics. Every array has a column for each of them."""

    answer: np.ndarray  # at the central β
    slope: np.ndarray  # its change with `further_growth`, or NaN if β did not vary
    errors: np.ndarray  # of the same procedure, with a row for each rehearsal
    variance: np.ndarray  # between rehearsals if it extrapolates, and otherwise between samples
    penalty: float  # how many times a rehearsal's squared error the answer's is taken to be

    @property
    def mean_square(self) -> np.ndarray:
        """The squared error to expect of the answer, or NaN where there is no answer."""
        return np.where(np.isnan(self.answer), np.nan, self.penalty * mean(self.errors**2))


def further_growth(seen: Observation, betas: np.ndarray) -> np.ndarray:
    """Return the line's x at each β: log(ties of the whole), less that at the central β.

    The central β is the mechanism's own, the mean of its draws.
    """
    growth = tie_growth(seen, np.append(betas, seen.mechanism.beta))
    return growth[:-1] - growth[-1]


def by_extrapolation(record: Record) -> Route:
    """Put back what the same loss takes away once more, unless a formula gives the answer."""
    steps = steps_to_real_loss(record.seen)
    truth = record["truth"]
    first_loss = truth - record["once"]
    second_loss = record["truth_of_twice"] - record["twice"]
    first_loss, slope = _at_central_beta(record, "once", first_loss)
    second_loss, _ = _at_central_beta(record, "twice", second_loss)
    answer = record.values[0] + steps * mean(first_loss)
    if _is_unlike_the_loss(record, steps):
        answer[:] = np.nan
    # A rehearsal does the same: to what is left, it adds what a second loss takes away.
    rehearsed = truth - first_loss + mean(second_loss)

    (formula,) = record["formula"]
    has_formula = np.isfinite(formula)
    answer = np.where(has_formula, formula, answer)
    rehearsed = np.where(has_formula, record["once_formula"], rehearsed)
    errors = _errors(record, rehearsed)
    variance = np.nanvar(errors, axis=0, ddof=1)
    return Route(answer, steps * slope, errors, variance, steps)


def by_samples(record: Record) -> Route:
    """Take the mean over samples. Only the first rehearsals have one, so theirs are repeated."""
    samples, slope = _at_central_beta(record, "sampled", record["sampled"])
    rehearsed = np.resize(record["once_sampled"], record["once"].shape)
    errors = _errors(record, rehearsed)
    variance = np.nanvar(samples, axis=0, ddof=1)
    # A rehearsal has one sample, whose own noise doubles its squared error. A mean has less.
    penalty = (1 + 1 / len(samples)) / 2
    return Route(mean(samples), slope, errors, variance, penalty)


def _errors(record: Record, rehearsed: np.ndarray) -> np.ndarray:
    """Cut a rehearsal's answer at the upper bound only: its truth may lie below the lower one."""
    _, most = record.bounds
    return record["truth"] - rehearsed.clip(max=most)


def _at_central_beta(
    record: Record,
    role: str,
    y: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    """Fit y = a + slope · x by least squares, where x follows from the β of each network of `role`.

    Return each row of y as it would have been at x = 0, and the slopes.
    """
    betas = record.betas[record.roles == role]
    if len(set(betas)) < FEWEST_FOR_A_LINE:
        return y, np.full_like(y[0], np.nan)
    growth = further_growth(record.seen, betas)
    x = np.where(np.isnan(y), np.nan, growth[:, None])
    centred = x - mean(x)
    slope = mean(centred * y) / (mean(centred**2) + 1e-11)
    return y - slope * x, slope


def _is_unlike_the_loss(record: Record, steps: float) -> bool:
    """Say whether rehearsals lose far more or fewer ties than true degrees show to be missing."""
    if record.seen.degrees is None:
        return False
    ties = replace(record, values=np.log1p(record.ties))
    missing = ties["sampled"].mean() - ties["observed"]
    rehearsed = steps * (ties["truth"] - ties["once"].mean())
    return max(missing / rehearsed, rehearsed / missing) >= UNLIKE
