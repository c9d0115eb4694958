"""Give each inferred tie a weight and a sign, by predictive mean matching (Little 1988).

A ridge regression predicts a tie's value from its two ends, their attributes and the tie in return.
An inferred tie then takes the value of an observed tie with nearly the same prediction, its donor.
So it only ever gets a value that does occur, and values vary as much as they really do.
"""

from collections.abc import Iterator
from itertools import compress, product
from typing import Any

import numpy as np
import pandas as pd

from cgin.problem.observed.attributes import encode
from cgin.problem.observed.observation import Observation

MOST_DONORS = 5_000
MOST_ATTRIBUTES = 10
FOLDS = 10
PENALTY = 3.0  # on the squared slopes, as a number of ties
BLUR = 0.05  # noise on predictions, in standard deviations, so that like ties get different donors
NEEDS = ("ties of source", "ties of target", "tie in return")  # the first three predictors


def imputed(
    seen: Observation,
    ties: np.ndarray,
    key: str,
    rng: np.random.Generator,
) -> list[Any]:
    """Return a value of the edge attribute `key` for each of the inferred `ties`."""
    given = [data.get(key) for data in seen.edge_data]
    values = pd.Series(given, dtype=object).dropna()
    values = values.sample(frac=1, random_state=rng)  # the first are the donors
    if key == seen.weight:
        numbers = values.to_numpy(float)
    else:
        numbers, _ = values.map(str).factorize(sort=True)
    # The root, so that a few heavy ties do not decide the fit.
    y = _standardised(np.copysign(abs(numbers) ** 0.5, numbers))
    known = seen.ends[values.index]
    donors = known[:MOST_DONORS]
    n_donors = len(donors)
    predictors = _predictors(seen, known, y, np.vstack([donors, ties]))
    needs, columns = zip(*predictors, strict=True)
    X = np.column_stack(columns)
    has = np.isfinite(X[n_donors:, : len(NEEDS)])
    X = _standardised(np.nan_to_num(X))

    # One ridge regression for each case of what is known, with only the predictors that it allows.
    chosen = np.empty(len(ties), int)
    for case in product([False, True], repeat=len(NEEDS)):
        rows = (has == case).all(axis=1)
        if rows.any():
            met = ["nothing", *compress(NEEDS, case)]
            usable = X[:, np.isin(needs, met)]
            train = usable[:n_donors]
            train = train - train.mean(axis=0)
            hessian = train.T @ train + PENALTY * np.eye(train.shape[1])
            slopes = np.linalg.solve(hessian, train.T @ y[:n_donors])
            predicted = rng.normal(usable @ slopes, BLUR)
            offered, wanted = np.split(predicted, [n_donors])
            chosen[rows] = nearest(offered, wanted[rows])
    return values.iloc[chosen].tolist()


def _standardised(X: np.ndarray) -> np.ndarray:
    spread = X.std(axis=0) + 1e-9
    return (X - X.mean(axis=0)) / spread


def _predictors(
    seen: Observation,
    known: np.ndarray,
    y: np.ndarray,
    rows: np.ndarray,
) -> Iterator[tuple[str, np.ndarray]]:
    """Yield what each predictor needs, and its value for the ties `rows`, donors first.

    Each is the mean of the values `y` over like `known` ties, or NaN if there are none: a target
    encoding, cross-fitted. It leaves out one fold, which for a donor is its own, so that a donor's
    value has as little part in its prediction as an inferred tie's.
    """
    fold = np.arange(len(y)) % FOLDS
    left_out = np.arange(len(rows)) % FOLDS
    if not seen.directed:
        known = np.vstack([known, known[:, ::-1]])
        y = np.tile(y, 2)
        fold = np.tile(fold, 2)

    def mean_over_like(
        of_source: np.ndarray,
        of_target: np.ndarray,
        ties: np.ndarray = known,
    ) -> np.ndarray:
        """Two ties are alike if their sources have the same label, and so have their targets."""
        of_rows, of_ties = (
            of_source[u] * (seen.size + 1) + of_target[v]  # a code for the two labels
            for u, v in (rows.T, ties.T)
        )
        kind, codes = pd.factorize(of_rows)
        shape = len(codes) + 1, FOLDS  # the last row is for ties that are like no row
        cells = pd.Index(codes).get_indexer(of_ties), fold
        counts = np.zeros(shape)
        sums = np.zeros(shape)
        np.add.at(counts, cells, 1)
        np.add.at(sums, cells, y)
        n_like = counts.sum(axis=1)[kind]
        total = sums.sum(axis=1)[kind] - sums[kind, left_out]
        mean = total / (n_like - counts[kind, left_out] + 1)
        return np.where(n_like, mean, np.nan)

    node = np.arange(seen.size)
    anyone = np.zeros_like(node)
    yield "ties of source", mean_over_like(node, anyone)
    yield "ties of target", mean_over_like(anyone, node)
    yield "tie in return", mean_over_like(node, node, known[:, ::-1])
    for attribute in encode(seen.attributes)[:MOST_ATTRIBUTES]:
        group = np.pad(attribute.bins, (0, seen.nameless.count))
        yield "nothing", mean_over_like(group, group)
        yield "ties of source", mean_over_like(node, group)
        yield "ties of target", mean_over_like(group, node)


def nearest(options: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """Return, for each `wanted` number, the place of the nearest of the `options`."""
    order = np.argsort(options)
    ranked = options[order]
    midpoints = (ranked[1:] + ranked[:-1]) / 2
    return order[np.searchsorted(midpoints, wanted)]
