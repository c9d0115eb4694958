import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import expit
from scipy.stats import bernoulli, poisson

from cgin.methods.glm import LOGISTIC, POISSON, regress


@pytest.mark.parametrize(
    ("family", "distribution", "mean"),
    [(LOGISTIC, bernoulli, expit), (POISSON, poisson, np.exp)],
    ids=["logistic", "poisson"],
)
def test_the_regression_finds_the_optimum(family, distribution, mean):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(200, 2))
    offsets = rng.normal(size=200)
    y = distribution.rvs(mean(X @ [2, 0] - 1 + offsets), random_state=rng)

    def loss(w):
        log_likelihood = distribution.logpmf(y, mean(w[0] + X @ w[1:] + offsets)).sum()
        return [2.5, 10] @ w[1:] ** 2 - log_likelihood

    found = np.hstack(regress(family, X, y, offsets, np.array([5, 20])))
    assert found == pytest.approx(minimize(loss, np.zeros(3)).x, abs=0.02)
