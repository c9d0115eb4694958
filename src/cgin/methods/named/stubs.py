"""Hold the chances of unknown pairs to the nodes' true degrees, and to a cap.

A node's stubs are the neighbours that it is known to lack. Nameless nodes that a later step adds
may take some of them. An arc that only returns a known one takes none.
"""

import numpy as np
from scipy.special import expit, logit

from cgin.methods.named import tuning
from cgin.problem import KnownPairs
from cgin.problem.observed.pairs import entries

ALMOST_CERTAIN = 1 - 1e-6


def stubs_of(known: KnownPairs) -> np.ndarray:
    """Return each node's stubs, which are without limit where its degree is not known."""
    seen = known.seen
    degrees = np.full(known.n, np.inf)
    if seen.degrees is not None:
        degrees[: seen.n_named] = np.nan_to_num(seen.degrees, nan=np.inf)
    return degrees - known.U.sum(axis=1)


def room_of(known: KnownPairs) -> np.ndarray:
    """Return how many more each node may name, which is without limit if there is no cap."""
    cap = known.seen.cap or np.inf
    return cap - np.diff(known.A.indptr)


def scaled_to_stubs(
    known: KnownPairs,
    pairs: np.ndarray,
    chances: np.ndarray,
    n_nameless: int,
) -> np.ndarray:
    """Scale each node's odds until its expected new neighbours are as many as its stubs.

    This is iterative proportional fitting (Deming and Stephan 1940), on the odds.
    """
    stubs = stubs_of(known)
    is_new = entries(known.U, *pairs.T) == 0
    i, j = pairs[is_new].T
    log_odds = logit(chances[is_new].clip(0, ALMOST_CERTAIN))
    # Where both directions are unknown, two arcs may make one neighbour.
    worth = np.where(known.unknown(j, i), 1 / known.seen.ties_per_pair, 1)
    degree = known.U.sum(axis=1)
    to_nameless = (degree + 1) * n_nameless / known.n
    shift = np.where(stubs, 0, -np.inf)
    has_stubs = np.isfinite(stubs) & (stubs > 0)
    for _ in range(tuning.SCALING_STEPS):
        p = worth * expit(log_odds + shift[i] + shift[j])
        expected = to_nameless * np.exp(shift) + 1e-9
        expected += np.bincount(i, p, known.n)
        expected += np.bincount(j, p, known.n)
        step = np.log(stubs[has_stubs] / expected[has_stubs])
        # Half a step, as the other end of each pair moves too.
        shift[has_stubs] += step.clip(-4, 4) / 2
    scaled = chances.copy()
    scaled[is_new] = expit(log_odds + shift[i] + shift[j])
    return scaled


def scaled_to_room(
    room: np.ndarray,
    sources: np.ndarray,
    chances: np.ndarray,
) -> np.ndarray:
    """Return chances that add up to at most each source's `room`, and in all to as much as before.

    The regression has the total right. What one source has no room for thus goes to the others.
    """

    def most_growth(p: np.ndarray) -> np.ndarray:
        totals = np.bincount(sources, p, len(room))
        return room / (totals + 1e-9)

    p = chances.astype(float)
    for _ in range(tuning.SCALING_STEPS):
        wanted = chances.sum() / (p.sum() + 1e-9)
        scaled = p * most_growth(p).clip(max=wanted)[sources]
        p = scaled / (1 - p + scaled)  # it scales the odds, so that no chance passes 1
    p *= most_growth(p).clip(max=1)[sources]
    return p.clip(max=ALMOST_CERTAIN)
