"""Samples in which those whose ties are unknown have more of them, or fewer, than was learnt."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain, pairwise

import numpy as np
import pandas as pd

from cgin.estimation.effort import affordable
from cgin.estimation.trials import Sampler, Statistic
from cgin.problem import Observation

FACTORS = {"more": 1.25, "fewer": 0.8}


def shifts(
    seen: Observation, statistics: Sequence[Statistic], sampler: Sampler, rng: np.random.Generator
) -> pd.DataFrame:
    """Return how far each of the `FACTORS` moves the statistics of a sample, on average."""

    def measured(whole: Observation) -> dict[str, float]:
        with np.errstate(all="ignore"):
            found = [zip(each.names, each.measure(whole, rng), strict=True) for each in statistics]
        return dict(chain(*found))

    samples = (sampler(seen, rng) for _ in range(np.clip(affordable(seen).samples, 1, 20) + 1))
    moves = []
    for sample, other in pairwise(samples):
        after = {word: measured(tilted(seen, sample, other, f, rng)) for word, f in FACTORS.items()}
        moves.append(pd.DataFrame(after).sub(measured(sample), axis=0))
    return pd.concat(moves).groupby(level=0).mean()


def tilted(
    seen: Observation,
    sample: Observation,
    other: Observation,
    factor: float,
    rng: np.random.Generator,
) -> Observation:
    """Return `sample` with `factor` times as many inferred ties among the nodes that have names.

    As under a change of odds, the ties in doubt come and go: those that only one of two samples
    has. Nobody passes a cap.
    """

    def among_named(whole: Observation) -> tuple[np.ndarray, np.ndarray]:
        rows = np.flatnonzero(whole.ends.max(axis=1) < seen.n_named)[len(seen.ends) :]
        rows = rng.permutation(rows)
        return rows, seen.cells(whole.ends[rows])

    (own, own_cells), (offered, offered_cells) = among_named(sample), among_named(other)
    change = round((factor - 1) * len(own))
    dropped = own[np.argsort(np.isin(own_cells, offered_cells), kind="stable")][: max(-change, 0)]
    added = offered[~np.isin(offered_cells, own_cells)][: max(change, 0)]
    ends = np.vstack([np.delete(sample.ends, dropped, axis=0), other.ends[added]])
    data = np.append(np.delete(sample.edge_data, dropped), other.edge_data[added])
    allowed = seen.within_cap(ends)
    return replace(sample, ends=ends[allowed], edge_data=data[allowed])
