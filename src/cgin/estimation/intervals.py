"""One rule for every estimate and its 90% interval, of a whole network's statistic or a node's."""

from math import log

import numpy as np
from scipy.special import stdtrit

from cgin.problem import Observation

MOST_REHEARSED = 0.3  # hiding more would break networks apart, and say little about the real loss


def mean(rows: np.ndarray) -> np.ndarray:
    """Return the mean over the networks on which each statistic is defined."""
    return np.nanmean(rows, axis=0)


def rehearsed_share(seen: Observation) -> float:
    """Return the share of nodes that a rehearsal loses."""
    return min(seen.lost_share, MOST_REHEARSED)


def steps_to_real_loss(seen: Observation) -> float:
    """Return how many rehearsed losses in a row make the real one. It need not be a whole number.

    It satisfies (1 − `rehearsed_share`)^steps = 1 − the share really lost.
    """
    return max(log(1 - seen.lost_share, 1 - MOST_REHEARSED), 1)


def weight_of_samples(extrapolated: np.ndarray, sampled: np.ndarray) -> np.ndarray:
    """Weigh the two routes inversely to their mean squared errors. One with NaN has no weight."""
    first = np.nan_to_num(1 / (extrapolated + 1e-24))
    second = np.nan_to_num(1 / (sampled + 1e-24))
    return second / (first + second)


def margins(
    estimate: np.ndarray,
    variance: np.ndarray | float,
    rivals: np.ndarray,
    n_errors: np.ndarray | int,
) -> np.ndarray:
    """Return √(t² variance + d²) below and above, where d reaches the farthest rival there.

    Student's t has `n_errors` degrees of freedom: the errors in rehearsal behind the variance.
    """
    margin = stdtrit(n_errors, 0.95) * np.sqrt(variance)
    answers = [estimate, *rivals]
    below = estimate - np.nanmin(answers, axis=0)
    above = np.nanmax(answers, axis=0) - estimate
    return np.hypot(margin, [below, above])
