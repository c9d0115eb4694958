"""The test for groups that are away whole, such as a class on a school trip.

A grouping has a number for each node, and 0 for none. `answered` marks the respondents.
"""

import numpy as np
from scipy.special import bdtr

AWAY = 1 / 3  # with no larger share of respondents, a group's own answers say little
FALSE_ALARMS = 0.01  # how often a loss at random may pass for the loss of a group


def away_grouping(answered: np.ndarray, groupings: list[np.ndarray]) -> np.ndarray:
    """Return the grouping in which a group is most clearly away, or else all zeros.

    It is a binomial test, with Bonferroni's correction for the groups and the groupings.
    """
    best = np.zeros_like(answered, int)
    lowest = FALSE_ALARMS / max(len(groupings), 1)
    for groups in groupings:
        sizes = np.bincount(groups)
        answers = np.bincount(groups, answered)
        p_values = bdtr(answers, sizes, answered.mean()) * len(sizes)
        away = groups[is_away(answered, groups)]
        p_value = p_values[away].min(initial=1)
        if p_value < lowest:
            best = groups
            lowest = p_value
    return best


def is_away(answered: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """Say for each node whether its group is away."""
    few = np.bincount(groups, answered) <= AWAY * np.bincount(groups)
    return few[groups] & (groups > 0)
