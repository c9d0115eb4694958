"""Estimate statistics of the whole network from their record, at any β.

1. Put each statistic on a scale: that of logarithms if it keeps its sign.
2. Each sample and each rehearsal drew its own β, which implies a growth in ties, x. Regress the
   statistic on x. That gives each of the two `routes` an answer at the central β, and a slope.
3. Weigh the routes by their errors in rehearsal, and mix them. The result is a `Line`.
4. The scatter about the line gives the interval's margins if β were known.
5. Read the line off: at one β for `sensitivity`, or over all that are likely.
"""

import warnings
from dataclasses import replace

import numpy as np
import pandas as pd

from cgin.estimation.intervals import (
    margins,
    mean,
    rehearsed_share,
    steps_to_real_loss,
    weight_of_samples,
)
from cgin.estimation.records import Record
from cgin.estimation.routes import by_extrapolation, by_samples, further_growth
from cgin.estimation.sampler import FEWEST_REHEARSALS
from cgin.problem.missingness.relative_degree import likely_betas, tie_growth

ENDS = ["estimate", "low", "high"]
TERMS = ("rehearsals", "bias", "samples", "routes", "connection", "rare_ties")
# In every network, the statistic on the right is at least that on the left. A user's own, of the
# same name, need not be.
ORDERINGS = {"mean_degree": "largest_eigenvalue", "efficiency": "largest_component"}
FEWEST_ALIKE = 5  # samples that must agree on a statistic, before true degrees count as fixing it


class Line:
    """The estimates as functions of β. Every array has a column for each statistic.

    `without` leaves one of the `TERMS` out of the interval. Only the calibration experiment does.

    Attributes
    ----------
    in_logs : numpy.ndarray
        Whether a statistic keeps its sign. The rest is then on the scale of log(value / observed).
    weight : numpy.ndarray
        That of the samples, against extrapolation. It is NaN if neither route has an answer.
    estimate, margins : numpy.ndarray
        At the central β: the estimate, and two rows with the interval's reach below and above it.
    slope : numpy.ndarray
        How the estimate changes with x, which `further_growth` gives for any β.
    """

    def __init__(self, record: Record, without: str = "") -> None:
        self.record = record
        self.observed = record.values[0]
        changes_sign = np.sign(self.observed) * record.values <= 0  # NaN does not count
        self.in_logs = ~changes_sign.any(axis=0)
        with warnings.catch_warnings(action="ignore"):  # of blank routes, and logarithms of 0
            scaled = replace(
                record,
                values=self._scaled(record.values),
                bounds=np.sort(self._scaled(record.bounds), axis=0),
            )
            self._fit(scaled, without)

    def _fit(self, record: Record, without: str) -> None:
        """Mix the routes, and apply the rule of `intervals`. The `record` is on the scale."""
        extrapolated = by_extrapolation(record)
        sampled = by_samples(record)
        is_fixed = _fixed_by_degrees(record)
        self.weight = weight_of_samples(extrapolated.mean_square, sampled.mean_square)
        # With too few nodes to rehearse on, samples show no error, and are all that there is.
        is_alone = np.isnan(self.weight) & np.isfinite(sampled.answer)
        self.weight[is_alone | is_fixed] = 1
        self.estimate = self._mixed(extrapolated.answer, sampled.answer).clip(*record.bounds)
        # A route that saw too few values of β borrows the other's slope.
        slope = self._mixed(
            _filled(extrapolated.slope, sampled.slope),
            _filled(sampled.slope, extrapolated.slope),
        )
        self.slope = np.nan_to_num(slope)

        # The margins: variances that add up, and rival answers that must be reached.
        share = rehearsed_share(record.seen)
        steps = steps_to_real_loss(record.seen)
        errors = self._mixed(extrapolated.errors, sampled.errors)
        # Few samples may agree by luck, so the variance between rehearsals is a floor for theirs.
        between = sampled.variance
        if len(record["sampled"]) < FEWEST_REHEARSALS:
            between = np.fmax(between, extrapolated.variance)
        variances = {
            "rehearsals": steps * (1 - share) * mean(errors**2),  # κ R
            "bias": steps * (steps - 1) * mean(errors) ** 2,
            "samples": np.nan_to_num(between),  # B
        }
        rivals = {
            "routes": np.clip([extrapolated.answer, sampled.answer], *record.bounds),
            "connection": record["connection"],
            "rare_ties": record["rare_ties"],
        }
        variances.pop(without, None)
        rivals.pop(without, None)
        # Only some rehearsals are sampled, so the more weight samples have, the fewer errors count.
        n_errors = np.isfinite(errors).sum(axis=0)
        n_sampled = max(len(record["once_sampled"]), FEWEST_REHEARSALS)
        self.margins = margins(
            self.estimate,
            sum(variances.values()),
            np.vstack([*rivals.values()]),
            1 / self._mixed(1 / n_errors, 1 / n_errors.clip(max=n_sampled)),
        )
        self.margins[:, is_fixed] = 0

    def table(self) -> pd.DataFrame:
        """Return a row for each statistic. The estimate is the mean over β, whose doubt is b."""
        seen = self.record.seen
        x = further_growth(seen, likely_betas(seen)).mean()
        outer = further_growth(seen, likely_betas(seen, [0.05, 0.95]))
        b = np.sort(np.outer(outer - x, self.slope), axis=0)  # downwards, and upwards
        table = self._table_at(x, np.hypot(self.margins, b))
        table["mechanism"] = seen.mechanism.name
        table["route"] = np.select(
            [self.weight > 0.5, self.weight <= 0.5],
            ["sampled", "extrapolated"],
            "observed",
        )
        if self.record.own:
            table["note"] = self.record.notes
        return table

    def tables_at(self, betas: np.ndarray) -> dict[float, pd.DataFrame]:
        """Return the rows if β were each of these. Twice the ties to add bring twice the error."""
        seen = self.record.seen
        (usual,) = tie_growth(seen, likely_betas(seen, 0.5)) + 1e-9
        return {
            beta: self._table_at(x, self.margins * max(1 + x / usual, 1))
            for beta, x in zip(betas, further_growth(seen, betas), strict=True)
        }

    def take_slope(self, other: "Line") -> None:
        """Take the slopes of another line, on which other statistics may be in logs."""
        # A slope in logs is the plain slope over the value.
        value = self._plain(self.estimate)
        slope = other.slope * np.where(other.in_logs, value, 1)
        self.slope = np.nan_to_num(slope / np.where(self.in_logs, value, 1))

    def _table_at(self, x: float, margins: np.ndarray) -> pd.DataFrame:
        """Read off the estimates and their intervals, and keep them possible."""
        names = self.record.names
        bounds = self.record.bounds
        estimate = self.estimate + x * self.slope
        interval = self._plain(estimate + [[-1], [1]] * margins)
        # With nothing to go by, the estimate is the observed value, and any value is possible.
        estimate = _filled(self._plain(estimate), self.observed)
        interval = _filled(np.sort(interval, axis=0), bounds)
        ends = np.clip([estimate, *interval], *bounds).T
        ends[np.isnan(self.observed)] = np.nan
        rows = dict(zip(names, ends, strict=True))
        for lesser, greater in ORDERINGS.items():
            if greater in rows and self.record.own.isdisjoint([lesser, greater]):
                rows[greater] = np.maximum(rows[lesser], rows[greater])
        table = pd.DataFrame(rows.values(), pd.Index(names, name="statistic"), ENDS)
        table.insert(0, "observed", self.observed)
        return table

    def _mixed(self, extrapolated: np.ndarray, sampled: np.ndarray) -> np.ndarray:
        """Return the weighted mean. A route with no weight may have NaN."""
        weight = self.weight
        first = np.where(weight < 1, extrapolated, 0)
        second = np.where(weight > 0, sampled, 0)
        return (1 - weight) * first + weight * second

    def _scaled(self, values: np.ndarray) -> np.ndarray:
        ratios = np.maximum(values / self.observed, 0)
        return np.where(self.in_logs, np.log(ratios), values)

    @np.errstate(all="ignore")
    def _plain(self, scaled: np.ndarray) -> np.ndarray:
        return np.where(self.in_logs, self.observed * np.exp(scaled), scaled)


def _filled(values: np.ndarray, otherwise: np.ndarray) -> np.ndarray:
    return np.where(np.isnan(values), otherwise, values)


def _fixed_by_degrees(record: Record) -> np.ndarray:
    """Mark the statistics that are the same in all samples, when every true degree is given.

    Nameless nodes could be placed in ways that no sample shows, unless all samples are the same.
    """
    seen = record.seen
    sampled = record["sampled"]
    is_constant = np.ptp(sampled, axis=0) < 1e-9
    has_all = seen.degrees is not None and np.isfinite(seen.degrees).all()
    is_telling = is_constant.all() or not seen.nameless
    return is_constant & (has_all and is_telling and len(sampled) >= FEWEST_ALIKE)
