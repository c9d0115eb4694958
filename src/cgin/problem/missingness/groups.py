"""The groups that attributes put nodes in, and the test for a group that is away whole.

A grouping has a number for each node, and 0 for none. `answered` marks the respondents.
"""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy.special import bdtr

from cgin.problem.observed.observation import Observation

MOST_GROUPS = 50  # of one attribute
AWAY = 1 / 3  # with no larger share of respondents, a group's own answers say little
FALSE_ALARMS = 0.01  # how often a loss at random may pass for the loss of a group


def categories(seen: Observation) -> Iterator[pd.Series]:
    """Yield the attributes that are text, or numbers with so few values that they may be codes."""
    for _, column in seen.attributes.items():
        given = column.dropna()
        if column.dtype.kind == "f":
            if given.nunique() <= min(len(given) / 4, MOST_GROUPS):
                yield column
        elif given.map(np.isscalar).all():  # and not vectors
            yield column


def traits(seen: Observation) -> dict[str, np.ndarray]:
    """Return each group of each category, and the upper half of each number, by their words.

    Each named node has a 1, a 0, or NaN for a blank.
    """
    found = {}
    for column in categories(seen):
        values = column.value_counts().index
        for value in values[: 1 if len(values) == 2 else MOST_GROUPS]:
            word = f"{value:g}" if isinstance(value, float) else value
            found[f"{column.name} is {word}"] = np.where(column.isna(), np.nan, column == value)
    for name, column in seen.attributes.select_dtypes(float).items():
        if column.nunique() > 2:
            middle = column.median()
            found[f"{name} is over {middle:g}"] = np.where(column.isna(), np.nan, column > middle)
    return found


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
