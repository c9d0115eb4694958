"""One rule for every estimate and its 90% interval, of a whole network's statistic or a node's."""

from math import log

import numpy as np
from scipy.special import stdtrit

from cgin.problem import Observation

MOST_REHEARSED = 0.3  # hiding more would break networks apart, and say little about the real loss


def mean(rows: np.ndarray) -> np.ndarray:
    """Return the mean over the networks on which each statistic is defined."""
    return np.nanmean(rows, axis=0)


def rehearsed_loss(seen: Observation) -> tuple[float, float]:
    """Return the share of nodes that a rehearsal loses, and the `steps` that make the real loss.

    They satisfy (1 − share)^steps = 1 − the share really lost.
    """
    if seen.lost_share <= MOST_REHEARSED:
        return seen.lost_share, 1.0
    return MOST_REHEARSED, log(1 - seen.lost_share, 1 - MOST_REHEARSED)


def weight_of_samples(extrapolated: np.ndarray, sampled: np.ndarray) -> np.ndarray:
    """Weigh the two routes inversely to their mean squared errors. One with none has no weight."""
    first = np.nan_to_num(1 / (extrapolated + 1e-24))
    second = np.nan_to_num(1 / (sampled + 1e-24))
    return second / (first + second)


def margins(
    estimate: np.ndarray,
    variance: np.ndarray | float,
    rivals: np.ndarray,
    n_errors: np.ndarray | int,
) -> np.ndarray:
    """Return √(t² variance + d²) below and above, where d reaches the farthest rival there."""
    margin = stdtrit(n_errors, 0.95) * np.sqrt(variance)
    answers = [estimate, *rivals]
    below = estimate - np.nanmin(answers, axis=0)
    above = np.nanmax(answers, axis=0) - estimate
    return np.hypot(margin, [below, above])
