"""The rule that turns paired differences into a verdict."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import stats

LEVEL = 0.95
ALIKE = 0.02  # a difference in AUC or AP that does not matter
OUTCOMES = ("supported", "tied", "contradicted", "open")


@dataclass(frozen=True)
class Interval:
    """An estimate with its 95% confidence interval, from `n` values on so many `networks`."""

    mean: float
    low: float
    high: float
    n: int
    networks: int = 1


def t_interval(values: ArrayLike) -> Interval:
    """Return Student's interval for the mean. With fewer than two values its ends are NaN.

    Examples
    --------
    >>> found = t_interval([1, 2, 3, 4, 5])
    >>> round(found.low, 2), found.mean, round(found.high, 2)
    (1.04, 3.0, 4.96)
    """
    sample = pd.Series(values, dtype=float).dropna()
    return _around(sample.mean(), sample.sem(), len(sample) - 1, len(sample))


def stratified_interval(values: pd.Series) -> Interval:
    """Return the interval for a mean over networks, each of which has its own number of splits.

    Every network weighs the same, and only the splits are taken as random. Let v be the squared
    standard error of a network's mean, from its n splits. The mean of K networks has the variance
    Σ v / K², on (Σ v)² / Σ (v² / (n − 1)) degrees of freedom (Welch and Satterthwaite). For one
    network this is `t_interval`.

    Parameters
    ----------
    values : pandas.Series
        Indexed by `network` and `seed`. NaN stands for a split that was not run.
    """
    networks = values.dropna().groupby("network")
    splits = networks.size()
    variances = networks.sem() ** 2 + 1e-30  # equal values must not make the freedom 0 / 0
    freedom = variances.sum() ** 2 / (variances**2 / (splits - 1)).sum()
    error = variances.sum() ** 0.5 / len(splits)
    return _around(networks.mean().mean(), error, freedom, splits.sum(), len(splits))


def slope_interval(x: pd.Series, y: pd.Series) -> Interval:
    """Return the interval for the slope of a least-squares line."""
    fit = stats.linregress(x, y)
    return _around(fit.slope, fit.stderr, len(x) - 2, len(x))


def _around(mean: float, error: float, freedom: float, *sizes: int) -> Interval:
    margin = stats.t.ppf((1 + LEVEL) / 2, freedom) * error
    return Interval(float(mean), float(mean - margin), float(mean + margin), *sizes)


@dataclass(frozen=True)
class Test:
    """One testable part of a claim: that a `quantity` lies between `above` and `below`.

    A `contest` is a test that one method or setting scores higher than another.
    """

    __test__ = False  # not for pytest to collect

    statement: str
    quantity: str
    found: Interval
    above: float = -np.inf
    below: float = np.inf
    contest: bool = False

    @property
    def outcome(self) -> str:
        """Whether the interval lies wholly inside the claimed range, wholly outside, or neither.

        A contest that is neither is tied if its whole interval lies within `ALIKE` of zero.
        """
        low = self.found.low
        high = self.found.high
        if self.above < low and high < self.below:
            return "supported"
        if high <= self.above or low >= self.below:
            return "contradicted"
        if self.contest and low > -ALIKE and high < ALIKE:
            return "tied"
        return "open"


def verdict(tests: Sequence[Test]) -> str:
    """Return the verdict on a claim, from the outcomes of its tests."""
    outcomes = {test.outcome for test in tests}
    if "supported" in outcomes:
        return "reproduced" if outcomes == {"supported"} else "partly"
    if "contradicted" in outcomes:
        return "not reproduced"
    return "tied" if outcomes == {"tied"} else "inconclusive"
