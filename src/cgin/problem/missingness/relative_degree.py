"""What a value of β implies: how many ties the missing have, relative to the observed nodes.

Each respondent is a donor. It stands for missing nodes like itself, in proportion to its odds of
going missing, (degree + 1)^β. This is inverse-probability weighting (Horvitz and Thompson 1952).
A function that takes an array of `betas` returns a row for each.

Here the count is known, and the ties are sought. `counts.scaled_count` is the reverse: the ties are
known, from true degrees, and the count is sought.
"""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from cgin.problem.missingness.groups import MOST_GROUPS, categories
from cgin.problem.observed.observation import Observation

MOST_DONORS = 20_000  # enough for a relative degree within about a hundredth
TELLING = 0.1  # the share of the variance in degree that attributes must explain, to be used
RIDGE = 0.01  # lets dummies that add up to 1 be fitted together
ROUNDS = 6  # of the fixed point in `relative_degrees`, which by then moves by under a hundredth
EVEN_SHARES = (np.arange(20) + 0.5) / 20


def likely_betas(seen: Observation, shares: ArrayLike = EVEN_SHARES) -> np.ndarray:
    """Return quantiles of β: by default, equally likely ones. A mechanism with no β counts as 0."""
    return np.unique(seen.mechanism.quantiles(shares))


def relative_degrees(
    seen: Observation,
    betas: np.ndarray,
    predicted: np.ndarray | None = None,
) -> np.ndarray:
    """Return the missing nodes' mean degree over the observed ones', with a column for each side.

    The odds depend on the donors' true degrees. Those depend on how many ties lead to missing
    nodes, and so on the answer. We go round until the two agree. With one mode, the two columns
    are equal. Given the `predicted` log(degree + 1) of each node, β acts only on the rest.
    """
    ratios = np.ones((len(betas), 2))
    if not betas.any():
        return ratios
    donors = [_donors(seen, side) for side in range(1 + seen.two_mode)]
    for _ in range(ROUNDS):
        lost = lost_per_kept(seen, ratios)
        for side, nodes in enumerate(donors):
            degree = seen.observed_degrees[nodes]
            if not degree.any():
                continue
            if predicted is None:
                ratios[:, side] = _tilt_with_hub(degree, betas, lost[:, [side]])
            else:
                true = predicted_degrees(degree, lost[:, [side]], degree)
                ratios[:, side] = _tilt(degree, betas, np.log1p(true) - predicted[nodes])
        ratios[:, 1] = ratios[:, len(donors) - 1]
    return ratios


def lost_per_kept(seen: Observation, ratios: np.ndarray) -> np.ndarray:
    """Return how many missing neighbours a node has for each observed one, on each side."""
    if seen.sides is None:
        return ratios * seen.n_missing / max(seen.n_observed - 1, 1)
    observed = np.bincount(seen.sides[: seen.n_observed], minlength=2)
    missing = np.bincount(seen.sides) - observed
    return np.fliplr(ratios * missing / observed.clip(1))  # neighbours are on the other side


def silent_factors(seen: Observation, betas: np.ndarray) -> np.ndarray:
    """Return the non-respondents' unknown ties, over those of respondents named as often."""
    if len(seen.named.silent) and betas.any():
        donors = seen.respondents
        partners = seen.nonrespondents | seen.directed  # whose ties to a silent node are unknown
        unknown = seen.arcs @ partners
        if unknown[donors].any():
            unexplained = np.log1p(seen.observed_degrees) - from_ties_received(seen)
            return _tilt(unknown[donors], betas, unexplained[donors])
    return np.ones_like(betas)


def tie_factors(
    seen: Observation,
    betas: np.ndarray,
    predicted: np.ndarray | None,
) -> np.ndarray:
    """Return each named node's unknown ties, over those of a like node that was observed.

    `predicted` is the result of `from_attributes`, which a caller need find only once.
    """
    factors = np.ones((len(betas), seen.n_named))
    factors[:, seen.named.silent] = silent_factors(seen, betas)[:, None]
    if len(seen.missing):
        absent = range(seen.n_observed, seen.n_named)
        ratios = relative_degrees(seen, betas, predicted)
        factors[:, absent] = ratios[:, seen.side_of[absent]]
    return factors


def tie_growth(seen: Observation, betas: np.ndarray) -> np.ndarray:
    """Return roughly the logarithm of the whole network's ties over those observed."""
    predicted = None if seen.nameless else from_attributes(seen)
    lost = lost_per_kept(seen, relative_degrees(seen, betas, predicted))
    by_missing = np.log1p(lost).sum(axis=1)
    silent = len(seen.named.silent) / max(len(seen.respondents), 1)
    return by_missing + np.log1p(silent * silent_factors(seen, betas))


def from_ties_received(seen: Observation) -> np.ndarray:
    """Predict each observed node's log(degree + 1) from how many respondents named it."""
    received = seen.arcs.T @ ~seen.nonrespondents
    return _regressed(seen, np.log1p(received))


def from_attributes(seen: Observation) -> np.ndarray | None:
    """Predict log(degree + 1) from attributes and related networks, or None if they tell little."""
    if not len(seen.missing):
        return None
    columns = [seen.attributes.select_dtypes(float).rank(pct=True)]
    for column in categories(seen):
        if column.dtype.kind != "f" and column.nunique() <= MOST_GROUPS:
            columns.append(pd.get_dummies(column, dtype=float))
    for relation in seen.related.values():
        nodes = [relation.positions[node] for node in seen.names]
        received = pd.Series(relation.ties.sign().sum(axis=0)[nodes])
        columns.append(np.log1p(received.where(received > 0)))
    table = pd.concat(columns, axis=1, ignore_index=True)
    if table.empty:
        return None
    table = table.fillna(table.mean()).fillna(0)
    predicted = _regressed(seen, table.to_numpy())
    donors = seen.respondents
    log_degree = np.log1p(seen.observed_degrees[donors])
    residuals = log_degree - predicted[donors]
    is_telling = residuals.var() < (1 - TELLING) * log_degree.var()
    return predicted if is_telling else None


def _regressed(seen: Observation, X: np.ndarray) -> np.ndarray:
    """Fit log(degree + 1) to `X` by least squares. Each respondent is left out of its own fit."""
    design = np.column_stack([np.ones(len(X)), X])
    donors = seen.respondents
    known = design[donors]
    log_degree = np.log1p(seen.observed_degrees[donors])
    penalty = RIDGE * np.eye(known.shape[1])
    solver = np.linalg.solve(known.T @ known + penalty, known.T)
    predicted = design @ (solver @ log_degree)
    leverage = np.sum(known * solver.T, axis=1)
    residuals = log_degree - predicted[donors]
    predicted[donors] = log_degree - residuals / (1 - leverage)
    return predicted


def _donors(seen: Observation, side: int) -> np.ndarray:
    nodes = seen.respondents
    nodes = nodes[seen.side_of[nodes] == side]
    return nodes[:: len(nodes) // MOST_DONORS + 1]


def predicted_degrees(
    degree: np.ndarray,
    lost: np.ndarray,
    donors: np.ndarray,
) -> np.ndarray:
    """Add to each `degree` the ties lost, of which the `donors` have `lost` for each one kept.

    They go with degree + 1. But where degrees vary less than by chance, as in a lattice, a node
    that kept many lost few. There we take the best linear predictor.
    """
    mean = donors.mean()
    variance = donors.var() + 1e-9
    slope = mean / (mean + 1) if variance > mean else 1 - mean / variance
    per_tie_kept = np.maximum(lost * slope, -1)
    added = lost * mean + per_tie_kept * (degree - mean)
    return degree + added.clip(0)


def _tilt(
    values: np.ndarray,
    betas: np.ndarray,
    log_degree: np.ndarray,
) -> np.ndarray:
    """Return the mean of the donors' `values` under the odds, over their plain mean."""
    odds = np.exp(betas[:, None] * log_degree)
    return odds @ values / odds.sum(axis=1) / values.mean()


def _tilt_with_hub(
    donors: np.ndarray,
    betas: np.ndarray,
    lost: np.ndarray,
) -> np.ndarray:
    """The same for the donors' degrees, where those of one degree have the same odds.

    Where hubs go first, the largest leave no donor. So add one of twice the largest degree.
    """
    count = np.bincount(donors)
    (degree,) = count.nonzero()
    count = count[degree]
    true = predicted_degrees(degree, lost, donors)
    odds = (true + 1) ** betas[:, None]
    of_hub = np.maximum(betas, 0) * 2.0**betas * odds.max(axis=1)
    total = odds @ (count * degree) + of_hub * 2 * degree[-1]
    return total / (odds @ count + of_hub) / donors.mean()
