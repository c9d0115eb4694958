"""Measure statistics on the observed network, on samples, and in rehearsals of the loss."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

import numpy as np
from tqdm import tqdm

from cgin.estimation.effort import affordable
from cgin.estimation.intervals import rehearsed_loss
from cgin.estimation.rivals import rival_networks
from cgin.jit import in_threads
from cgin.problem import Observation, rehearse

Sampler = Callable[[Observation, np.random.Generator], Observation]
MIN_NODES = 5  # a smaller graph has too little left after two rehearsals
FORMULAS = {"observed": "formula", "once": "once_formula"}  # the fields of a `Record` that have one


@dataclass(frozen=True)
class Statistic:
    """A vector of numbers that can be measured on any network.

    Attributes
    ----------
    names : list of str
        One for each entry.
    measure : function of an observation and a generator
        The values on the observed part.
    bounds : function of an observation and those values, optional
        The least and the most that the whole network can have, as two rows.
    formula : function of an observation, optional
        The whole network's values where algebra gives them, and NaN elsewhere.
    most_trials : int, optional
        How many rehearsals it can afford.
    orderings : pairs of names
        Entries of which the second is at least the first, in every network.
    """

    names: list[str]
    measure: Callable[[Observation, np.random.Generator], np.ndarray]
    bounds: Callable[[Observation, np.ndarray], np.ndarray] | None = None
    formula: Callable[[Observation], np.ndarray] | None = None
    most_trials: int | None = None
    orderings: tuple[tuple[str, str], ...] = ()


class Record(NamedTuple):
    """A statistic's values. Every array has a row for each graph and a column for each entry."""

    observed: np.ndarray  # on the observed network
    formula: np.ndarray
    sampled: np.ndarray  # on its completions
    truth: np.ndarray  # on the network that the rehearsals start from
    once: np.ndarray  # on what each rehearsal leaves of that
    once_formula: np.ndarray
    once_sampled: np.ndarray  # on completions of the first few of those
    once_truth: np.ndarray  # on the networks that second rehearsals start from
    twice: np.ndarray  # on what those leave
    connection: np.ndarray  # on the two kinds of `rival_networks`
    rare_ties: np.ndarray


def run_trials(
    seen: Observation, statistics: Sequence[Statistic], sampler: Sampler, rng: np.random.Generator
) -> list[Record]:
    """Measure each statistic on each of `_networks`."""
    drawing, seed = rng.spawn(1)[0], int(rng.integers(2**63))

    def measured(job: tuple[int, tuple[str, int, Observation]]) -> list[tuple]:
        number, (name, turn, part) = job
        found = []
        for i, statistic in enumerate(statistics):
            if turn < (statistic.most_trials or np.inf):
                found += [(i, name, statistic.measure(part, np.random.default_rng([seed, number])))]
                if statistic.formula and name in FORMULAS:
                    found += [(i, FORMULAS[name], statistic.formula(part))]
        return found

    # A user's own functions may not be safe to call side by side.
    is_large = len(statistics) == 1 and len(seen.ends) > 10_000
    rows: list[dict[str, list]] = [{name: [] for name in Record._fields} for _ in statistics]
    for values in in_threads(measured, enumerate(_networks(seen, sampler, drawing)), is_large):
        for i, name, value in values:
            rows[i][name].append(value)
    if "nonrespondents" not in seen.facts:  # then a rehearsal starts from all that is observed
        for found in rows:
            found["truth"], found["once_truth"] = found["observed"], found["once"]
    blank = [[np.full(len(statistic.names), np.nan)] for statistic in statistics]
    return [
        Record(**{name: np.array(values or none, dtype=float) for name, values in found.items()})
        for found, none in zip(rows, blank, strict=True)
    ]


def _networks(
    seen: Observation, sampler: Sampler, rng: np.random.Generator
) -> Iterator[tuple[str, int, Observation]]:
    """Yield rehearsals, each followed by one more, and samples, after their field and turn."""
    hiding, sampling = rng.spawn(2)
    yield "observed", 0, seen
    if seen.n_observed - seen.nonrespondents.sum() < MIN_NODES:
        return
    n_trials, n_samples, n_sampled = affordable(seen)
    share = rehearsed_loss(seen)[0]
    splits = islice(rehearse(seen, hiding, share, respondents_only=True), n_trials)
    bar = tqdm(splits, "Rehearsing", n_trials, leave=False, disable=None, delay=2)
    for turn, once in enumerate(bar):
        twice = next(rehearse(once.seen, hiding, share, respondents_only=True))
        yield "once", turn, once.seen
        yield "twice", turn, twice.seen
        if turn < n_sampled:
            yield "once_sampled", turn, sampler(once.seen, sampling)
        if "nonrespondents" in seen.facts:  # the known truth is the network of those who answered
            yield "once_truth", turn, twice.whole
            if turn == 0:
                yield "truth", turn, once.whole
    for turn in range(n_samples):
        yield "sampled", turn, (sample := sampler(seen, sampling))
    for term, rival in rival_networks(seen, sample, sampling) if n_samples else ():
        yield term, 0, rival
