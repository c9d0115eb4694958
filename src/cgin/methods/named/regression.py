"""A ridge logistic regression for the chance of a tie, fitted to the pairs of rehearsals."""

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from cgin.methods.glm import LOGISTIC, regress
from cgin.methods.named import tuning
from cgin.methods.named.features import Features
from cgin.methods.named.rehearsals import Rehearsal


class Regression:
    """log-odds of a tie from i to j = intercept + Σ coefficient · feature(i, j) + offset(i, j).

    Attributes
    ----------
    coefficients : pandas.DataFrame
        A row for each feature: its `coefficient`, and that times its standard deviation among the
        examples, `standardised`.
    """

    def __init__(self, rehearsed: list[Rehearsal], rng: np.random.Generator) -> None:
        examples, tied, offsets = _examples(rehearsed, rng)
        names = examples.columns.rename("feature")
        X = examples.to_numpy(np.float32)
        mean = X.mean(axis=0)
        spread = X.std(axis=0)
        is_analysed = names.isin(rehearsed[0].features.analysed)
        penalties = np.where(
            is_analysed | (examples.dtypes == "bool"),
            tuning.LIGHT_PENALTY,
            tuning.PENALTY * (spread + 0.01) ** 2,
        )
        constant, slopes = regress(LOGISTIC, X - mean, tied, offsets, penalties)
        self.intercept = constant - slopes @ mean
        self.coefficients = pd.DataFrame({"coefficient": slopes}, names)
        self.coefficients["standardised"] = slopes * spread

    def __call__(
        self,
        features: Features,
        i: np.ndarray,
        j: np.ndarray,
    ) -> np.ndarray:
        """Return the chance of a tie from each of `i` to each of `j`."""
        baseline = self.intercept + features.offsets(i, j)
        log_odds = np.full(len(i), baseline, np.float32)
        columns = features(i, j)
        for name, slope in self.coefficients.coefficient.items():
            log_odds += np.float32(slope) * columns[name]
        return expit(log_odds.clip(max=tuning.MOST_LOG_ODDS))


def _examples(
    rehearsed: list[Rehearsal],
    rng: np.random.Generator,
) -> tuple[pd.DataFrame, np.ndarray, np.ndarray]:
    """Return the features, answers and offsets of a stratified case-control sample.

    It has every tie, and about as many near pairs without one as far pairs. That adds up to 8% to
    all-pairs AP on large networks. An offset of −log(sampling rate) undoes the bias (Breslow and
    Cain 1988).
    """
    n_pairs = sum(len(i) for each in rehearsed for i, _ in each.blocks())
    tables = []
    answers = []
    offsets = []
    for rehearsal in rehearsed:
        features = rehearsal.features
        for i, j, tied in rehearsal.answers():
            near = features.are_near(i, j).astype(int)
            wanted = tuning.NON_TIES * len(i) / n_pairs
            rates = np.minimum(wanted / np.bincount(near)[near], 1)
            kept = tied | (rng.random(len(i)) < rates)
            if kept.any():
                pairs = i[kept], j[kept]
                tables.append(pd.DataFrame(features(*pairs)))
                answers.append(tied[kept])
                offsets.append(features.offsets(*pairs) - np.log(rates[kept]))
    if tables:
        return pd.concat(tables), np.hstack(answers), np.hstack(offsets)
    # The loss leaves no pair unknown, as when only one of two modes is silent. Go by the density.
    whole = rehearsed[0].whole
    density = (whole.A.nnz + 1) / whole.n**2
    no_features = pd.DataFrame(index=[0, 1])
    one_of_each = np.arange(2)
    return no_features, one_of_each, np.full(2, -logit(density))
