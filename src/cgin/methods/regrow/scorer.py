"""The small neural network f that scores a candidate, and its training by sampled softmax.

It is in NumPy because importing torch would take longer than completing a small network.
"""

import numpy as np
from threadpoolctl import threadpool_limits

from cgin.methods.regrow.settings import BATCH, HIDDEN, LEARNING_RATE, PASSES, UPDATES, WEIGHT_DECAY

# f(x) = relu(x W) v, where W is features × hidden units, and v weighs those units. The last feature
# is always 1.
Layers = tuple[np.ndarray, np.ndarray]


@threadpool_limits.wrap(1)  # sums, and so results, must not depend on the number of cores
def train(
    X: np.ndarray,
    divisors: np.ndarray,
    rng: np.random.Generator,
    n_distinct: int,
) -> Layers:
    """Fit f by sampled softmax (McFadden 1978; Bengio and Senécal 2008).

    A choice lists only a few candidates, the true one first. They stand for all the nodes once each
    score has its log-proposal correction:

        loss = −log softmax(f(X) − log divisors)[0].

    Parameters
    ----------
    X : numpy.ndarray
        Choices × candidates × features.
    divisors : numpy.ndarray
        Choices × candidates, as `propose` gives them: in the main, each one's chance of being
        listed, had it not been the true one. An empty place has 0.
    n_distinct : int
        How many different choices there can be. Those of a small network repeat.
    """
    n, _, n_features = X.shape
    weights = np.zeros((n_features + 1, HIDDEN), np.float32)  # W, and then a row for v
    W = weights[:-1]
    v = weights[-1]
    rng.standard_normal(dtype=np.float32, out=W)
    W /= n_features**0.5
    if not n:
        return W, v

    listed = X[:2000][divisors[:2000] > 0]
    mean = listed.mean(axis=0)
    spread = listed.std(axis=0)
    W[spread < 1e-6] = 0  # what never varies here must not count later
    spread += 0.1
    mean[-1] = 0
    spread[-1] = 1
    order = np.resize(rng.permutation(n), n + BATCH)  # so that a batch can start anywhere
    X = (X[order] - mean) / spread
    divisors = np.where(divisors > 0, divisors, np.inf)
    correction = -np.log(divisors[order], dtype=np.float32)

    # Adam (Kingma and Ba 2015), with running means of each gradient and of its square.
    first = np.zeros_like(weights)
    second = np.zeros_like(weights)
    n_updates = int(np.clip(PASSES * n // BATCH, *UPDATES))
    for t in range(1, n_updates + 1):
        start = t * BATCH % n
        batch = slice(start, start + BATCH)
        slopes = gradients(W, v, X[batch], correction[batch])
        slope = np.vstack(slopes)
        slope += WEIGHT_DECAY / min(n, n_distinct) * weights
        first += 0.1 * (slope - first)
        second += 0.01 * (slope**2 - second)
        rate = LEARNING_RATE * (1 - t / n_updates)
        rate *= (1 - 0.99**t) ** 0.5 / (1 - 0.9**t)  # as the means start from 0
        weights -= rate * first / (second**0.5 + 1e-6)

    # Fold the standardisation into W, so that it applies to raw features.
    W /= spread[:, None]
    W[-1] -= mean @ W
    return W, v


def gradients(
    W: np.ndarray,
    v: np.ndarray,
    X: np.ndarray,
    correction: np.ndarray,
) -> Layers:
    """Return the gradients of the mean loss with respect to W and v."""
    x = X.reshape(-1, len(W))
    hidden = np.maximum(x @ W, 0)
    logits = correction + (hidden @ v).reshape(correction.shape)
    logits -= logits.max(axis=1, keepdims=True)
    # With respect to the logits, it is the softmax less 1 for the true candidate.
    error = np.exp(logits)
    error /= error.sum(axis=1, keepdims=True)
    error[:, 0] -= 1
    error = error.ravel() / len(X)
    is_active = (hidden > 0).astype(x.dtype)
    return (x.T * error) @ is_active * v, error @ hidden
