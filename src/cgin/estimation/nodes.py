"""Estimate each observed node's standing in the whole network."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import islice

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from cgin.estimation.blind_spots import extremes, stretch
from cgin.estimation.custom import Function
from cgin.estimation.trials import Sampler, rehearsed_share
from cgin.networks import kernels
from cgin.problem import Observation, rehearse

NodeMeasure = Callable[[Observation, np.random.Generator], np.ndarray]
BLENDS = (0, 0.125, 0.25, 0.5, 1)  # the weights of the samples that are tried
PATH_STEPS = 10_000_000  # for one betweenness; past them, paths start from a sample of the nodes
RANKS = np.array([0.2, 0.4, 0.6, 0.8, 0.9, 0.97])  # nodes between two share their errors,
FEWEST_ERRORS = 40  # if they have so many


def standard_measures(seen: Observation) -> dict[str, NodeMeasure]:
    """Return degree, PageRank and betweenness and, with directions, in- and out-degree."""

    def betweenness(part: Observation, rng: np.random.Generator) -> np.ndarray:
        n, arcs = part.n_observed, part.arcs
        steps = PATH_STEPS * (100 if part is seen else 1)
        sources = rng.permutation(n)[: max(steps // (arcs.nnz + n), 16)]
        paths = kernels.dependencies(arcs.indptr, arcs.indices, sources)
        return paths * n / len(sources) / max((n - 1) * (n - 2), 1)

    measures: dict[str, NodeMeasure] = {"degree": lambda part, rng: part.adjacency.sum(axis=1)}
    if seen.directed:
        measures["in_degree"] = lambda part, rng: part.arcs.sum(axis=0)
        measures["out_degree"] = lambda part, rng: part.arcs.sum(axis=1)
    return measures | {
        "pagerank": lambda part, rng: pagerank(part.arcs),
        "betweenness": betweenness,
    }


def pagerank(arcs: csr_array, damping: float = 0.85) -> np.ndarray:
    """Return the share of time at each node of a walker who sometimes jumps anywhere."""
    n, leaving, entering = arcs.shape[0], np.maximum(arcs.sum(axis=1), 1), arcs.T.tocsr()
    rank, change = np.full(n, 1 / n), 1.0
    while change > 1e-6:
        walked = damping * (entering @ (rank / leaving))
        walked += (1 - walked.sum()) / n
        rank, change = walked, np.abs(walked - rank).sum()
    return rank


def own_measure(name: str, function: Function) -> NodeMeasure:
    """Return a user's function, from a graph to a number for each node, as a measure."""

    def measure(part: Observation, rng: np.random.Generator) -> np.ndarray:
        try:
            values = dict(function(part.to_graph()))
            return np.array([values[node] for node in part.nodes], dtype=float)
        except Exception as error:
            raise ValueError(
                f"The measure {name!r} failed, with {error!r}. It must take any NetworkX graph, "
                "even one in pieces, and return a dict with a number for every node."
            ) from error

    return measure


@dataclass(frozen=True)
class Readings:
    """One measure at the observed nodes of one or more networks, end to end."""

    observed: np.ndarray
    sampled: np.ndarray
    silent: np.ndarray  # whether the node is a non-respondent
    truth: np.ndarray


def estimate(
    seen: Observation,
    own: dict[str, NodeMeasure],
    sampler: Sampler,
    effort: int,
    rng: np.random.Generator,
) -> pd.DataFrame:
    """Return the table of `estimate_nodes`, from about `effort` samples in all."""
    measures = standard_measures(seen) | own
    hiding, sampling, *streams = rng.spawn(2 + len(measures))

    def read(part: Observation, count: int) -> list[tuple[np.ndarray, np.ndarray]]:
        totals = np.zeros((len(measures), part.n_observed))
        for _ in range(count):
            sample = sampler(part, sampling)
            totals += [values[: part.n_observed] for values in measured(sample)]
        return list(zip(measured(part), totals / count, strict=True))

    def measured(part: Observation) -> list[np.ndarray]:
        return [f(part, stream) for f, stream in zip(measures.values(), streams, strict=True)]

    n_trials = max(round(np.sqrt(2 * effort)), 2)
    share, steps = rehearsed_share(seen)
    splits = list(islice(rehearse(seen, hiding, share, respondents_only=True), n_trials))
    truths = measured(splits[0].whole)
    practice = [read(split.seen, max(n_trials // 4, 1)) for split in splits]
    unforeseen = [measured(whole) for whole in extremes(seen, sampler, sampling, n_trials)]
    tables = []
    for i, (name, real) in enumerate(zip(measures, read(seen, max(effort // 2, 2)), strict=True)):
        trials = [
            Readings(*readings[i], split.seen.nonrespondents, truths[i][split.kept])
            for split, readings in zip(splits, practice, strict=True)
        ]
        table = _estimates(Readings(*real, seen.nonrespondents, real[0]), trials, steps)
        for values in unforeseen:
            stretch(table, values[i][: seen.n_observed], values[i][: seen.n_observed])
        if name.endswith("degree") and name not in own:
            table = _as_counts(table, name, seen)
        tables.append(table.assign(node=seen.nodes, measure=name))
    return pd.concat(tables).sort_index(kind="stable").set_index(["node", "measure"])


def _estimates(real: Readings, trials: list[Readings], steps: float) -> pd.DataFrame:
    """Blend the observed and sampled values, and put the rehearsal's errors around the result."""
    blend = _best_blend(trials)
    truth, silent = (
        np.concatenate([getattr(t, key) for t in trials]) for key in ("truth", "silent")
    )
    guesses = np.concatenate([_guess(trial, blend, trials, 1) for trial in trials])
    guess = _guess(real, blend, trials, steps)
    # Errors are compared between nodes of like rank, in units of the mean, after a square root.
    unit, real_unit = (np.nanmean(np.abs(values)) or 1 for values in (guesses, guess))
    errors = (_root(truth / unit) - _root(guesses / unit)) * np.sqrt(steps)
    ends = np.zeros((2, len(guess)))
    for kind in np.unique(real.silent):
        alike = (silent == kind) & np.isfinite(errors)
        if alike.any():
            wanted = real.silent == kind
            ends[:, wanted] = _error_range(guesses[alike], errors[alike], guess[wanted])
    low, high = (end * np.abs(end) * real_unit for end in _root(guess / real_unit) + ends)
    lowest = 0 if min(np.nanmin(truth), np.nanmin(real.observed)) >= 0 else -np.inf
    route = np.where(real.silent | (blend >= 0.5), "sampled", "extrapolated")
    return pd.DataFrame(
        {"observed": real.observed, "estimate": guess}
        | {"low": np.clip(low, lowest, guess), "high": np.maximum(high, guess), "route": route}
    )


def _best_blend(trials: list[Readings]) -> float:
    """Return the samples' weight that most surely ranks the nodes better than no samples do."""

    def agreement(trial: Readings, blend: float) -> float:
        guess = _guess(trial, blend, trials, 1)
        ranks = pd.DataFrame({"guess": guess, "truth": trial.truth}).rank()
        return ranks.corr().iloc[0, 1]

    scores = pd.DataFrame({b: [agreement(trial, b) for trial in trials] for b in BLENDS})
    gains = scores.sub(scores[0], axis=0)
    return float((gains.mean() - 2 * gains.sem()).fillna(0).idxmax())


def _guess(readings: Readings, blend: float, trials: list[Readings], steps: float) -> np.ndarray:
    """Scale the observed values as the rehearsal says, and mix in the sampled ones.

    A non-respondent's observed value says little, so it gets the sampled one alone.
    """
    truth, observed = (
        sum(np.nansum(np.abs(getattr(trial, key)[~trial.silent])) for trial in trials)
        for key in ("truth", "observed")
    )
    scaled = readings.observed * ((truth / observed) ** steps if observed else 1)
    weight = np.where(readings.silent, 1, blend)
    return (1 - weight) * scaled + weight * readings.sampled


def _error_range(guesses: np.ndarray, errors: np.ndarray, real: np.ndarray) -> list[np.ndarray]:
    """Return the 5% and 95% points of the errors, for each of the `real` guesses by its rank."""
    rank, real_rank = (pd.Series(x).rank(pct=True).to_numpy() for x in (guesses, real))
    cuts = RANKS[np.diff(RANKS, prepend=0) * len(rank) >= FEWEST_ERRORS]
    cuts = cuts[(1 - cuts) * len(rank) >= FEWEST_ERRORS]
    bins = pd.DataFrame({"rank": rank, "error": errors}).groupby(np.digitize(rank, cuts))
    return [np.interp(real_rank, bins["rank"].mean(), bins.error.quantile(q)) for q in (0.05, 0.95)]


def _as_counts(table: pd.DataFrame, name: str, seen: Observation) -> pd.DataFrame:
    """Keep to what is certain of a degree: it is whole, it cannot fall, and it may be known."""
    least, most = table.observed.to_numpy(), table.observed.to_numpy() + len(seen.open_nodes)
    most = np.where(seen.nonrespondents, seen.size - 1, most)
    if name == "out_degree":
        most = np.where(seen.nonrespondents, most, least + seen.n_missing + len(seen.unknown))
        most = np.minimum(most, seen.cap or np.inf)
    if name == "degree" and seen.degrees is not None:
        least, most = np.fmax(least, seen.degrees), np.fmin(most, seen.degrees)
    estimate = table.estimate.clip(least, most)
    low, high = (table[end].round().clip(least, most) for end in ("low", "high"))
    return table.assign(estimate=estimate, low=low.clip(upper=estimate), high=high.clip(estimate))


def _root(values: np.ndarray) -> np.ndarray:
    return np.sign(values) * np.sqrt(np.abs(values))
