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
        examples = _examples(rehearsed, rng)
        tied = examples.pop("tied").to_numpy()
        offsets = examples.pop("offset").to_numpy()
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
        self.coefficients = pd.DataFrame(
            {
                "coefficient": slopes,
                "standardised": slopes * spread,
            },
            names,
        )

    def __call__(
        self,
        features: Features,
        i: np.ndarray,
        j: np.ndarray,
    ) -> np.ndarray:
        """Return the chance of a tie from each of `i` to each of `j`."""
        columns = features(i, j)
        baseline = self.intercept + columns["offset"]
        log_odds = baseline.astype(np.float32)
        for name, slope in self.coefficients.coefficient.items():
            log_odds += np.float32(slope) * columns[name]
        return expit(log_odds.clip(max=tuning.MOST_LOG_ODDS))


def _examples(
    rehearsed: list[Rehearsal],
    rng: np.random.Generator,
) -> pd.DataFrame:
    """Return a stratified case-control sample of pairs: features, `offset` and whether `tied`.

    It has every tie, and about as many near pairs without one as far pairs (see `are_near`). That
    adds up to 8% to all-pairs AP on large networks. An offset of −log(sampling rate) undoes the
    bias (Breslow and Cain 1988).
    """
    n_pairs = sum(len(i) for each in rehearsed for i, _ in each.blocks())
    tables = []
    for rehearsal in rehearsed:
        features = rehearsal.features
        for i, j, tied in rehearsal.answers():
            near = features.are_near(i, j).astype(int)
            wanted = tuning.NON_TIES * len(i) / n_pairs
            rates = np.minimum(wanted / np.bincount(near)[near], 1)
            kept = tied | (rng.random(len(i)) < rates)
            if kept.any():
                table = features(i[kept], j[kept])
                table["offset"] -= np.log(rates[kept])
                table["tied"] = tied[kept]
                tables.append(pd.DataFrame(table))
    if tables:
        return pd.concat(tables)
    # The loss leaves no pair unknown, as when only one of two modes is silent. Go by the density.
    whole = rehearsed[0].whole
    density = (whole.A.nnz + 1) / whole.n**2
    return pd.DataFrame({"tied": [0, 1], "offset": -logit(density)})
