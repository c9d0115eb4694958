"""The estimates at other values of β, and the β at which a finding would change."""

import numpy as np
import pandas as pd

from cgin.problem import Observation
from cgin.problem.missingness import selection

SHOWN = np.arange(-2.0, 2)
SEARCHED = np.arange(-15, 11) / 5
RULED_OUT = 3.3  # below the best log-likelihood; a 99% interval ends there


def possible_betas(seen: Observation) -> np.ndarray:
    """Return the values of β that any true degrees allow, or none if they leave it no part."""
    follow_a_crawl = seen.mechanism.is_crawl and seen.degrees is not None
    if follow_a_crawl or selection.degrees_tell_the_ties(seen):
        return SEARCHED[:0]
    likelihood = selection.degree_likelihood(seen, SEARCHED)
    return SEARCHED[likelihood > likelihood.max() - RULED_OUT]


def stacked(
    table: pd.DataFrame,
    by_beta: dict[float, pd.DataFrame],
    seen: Observation,
) -> pd.DataFrame:
    """Return `table`, which is as assumed for `seen`, above some of the tables at other β."""
    mechanism = seen.mechanism
    assumed = mechanism.beta if mechanism.is_selection else np.nan
    rows = {"as assumed": table.assign(beta=assumed)}
    for beta, other in by_beta.items():
        is_new = mechanism.spread or beta != assumed
        if is_new and beta in SHOWN.clip(min(by_beta), max(by_beta)):
            words = selection.in_words(seen, np.array([beta]))
            rows[f"{words} (β = {beta:g})"] = other.assign(beta=beta)

    found = finding(table)
    tipping = pd.Series(np.nan, table.index, name="tipping_beta")
    for beta in sorted(by_beta, key=lambda beta: -abs(beta - mechanism.beta)):
        fails = finding(by_beta[beta]) != found
        tipping[fails & (found != 0)] = beta  # the nearest is last
    return pd.concat(rows, names=["assumption"]).join(tipping)


def finding(table: pd.DataFrame) -> pd.Series:
    """Return 1 where a statistic is clearly above the observed value, −1 below, and otherwise 0.

    Homophily is set against 0, which is chance.
    """
    reference = table.observed.mask(table.index == "homophily", 0)
    is_above = table.low > reference + 1e-9
    is_below = table.high < reference - 1e-9
    return is_above.astype(int) - is_below
