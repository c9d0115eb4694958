"""Logistic and Poisson regression with a ridge penalty and offsets, by Newton's method.

scikit-learn's logistic regression takes no offsets, and its import would add 0.6 s to a command.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.special import expit


class Family(NamedTuple):
    """An exponential family, in which log P(y) = y · x − cumulant(x), up to a constant."""

    cumulant: Callable
    mean: Callable  # of y, given x
    variance: Callable  # of y, given its mean


LOGISTIC = Family(
    cumulant=lambda x: np.logaddexp(0, x),
    mean=expit,
    variance=lambda p: p * (1 - p),
)
POISSON = Family(
    cumulant=np.exp,
    mean=np.exp,
    variance=lambda mean: mean,
)


@np.errstate(over="ignore")  # in a step that is too long, and will be halved
def regress(
    family: Family,
    X: np.ndarray,
    y: np.ndarray,
    offsets: np.ndarray,
    penalties: np.ndarray,
) -> tuple[float, np.ndarray]:
    """Fit y by x = constant + X · slopes + offsets, and return the constant and the slopes.

    Each slope adds its penalty times half its square to the loss.
    """
    Z = np.insert(X, 0, 1, axis=1)
    ridge = np.append(0.01, penalties)  # which keeps the constant finite if all of y is 0

    def linear(weights: np.ndarray) -> np.ndarray:
        return Z @ weights.astype(Z.dtype) + offsets

    def loss(weights: np.ndarray) -> float:
        x = linear(weights)
        log_likelihood = y @ x - family.cumulant(x).sum()
        return ridge @ weights**2 / 2 - log_likelihood

    weights = np.zeros_like(ridge)
    base_rate = (y.sum() + 0.5) / np.exp(offsets).sum()
    weights[0] = np.log(base_rate)
    for _ in range(50):
        mean = family.mean(linear(weights)).astype(Z.dtype)
        gradient = (mean - y) @ Z + ridge * weights
        root = Z * family.variance(mean)[:, None] ** 0.5
        hessian = root.T @ root + np.diag(ridge)
        step = np.linalg.solve(hessian, gradient)
        if gradient @ step < 0.01:  # twice the gain that the step promises
            break
        before = loss(weights)
        while loss(weights - step) > before:
            step /= 2
        weights -= step
    return weights[0], weights[1:]
