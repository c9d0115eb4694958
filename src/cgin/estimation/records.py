"""Measure statistics on the observed network, on samples, and in rehearsals of the loss.

Each network has a role. A rehearsal hides nodes once; hiding twice lets it try extrapolation too.

=====================  =====================================================================
Role                   The network
=====================  =====================================================================
observed               What was observed
sampled                Its completions
truth                  What the rehearsals start from: the part whose ties are all known
once                   What each rehearsal leaves of that
once_sampled           Completions of the first few of those
truth_of_twice         What each second rehearsal starts from
twice                  What that leaves
formula, once_formula  The same as observed and once, but with a formula in place of a measure
connection, rare_ties  The two kinds of `rival_networks`
=====================  =====================================================================
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

import numpy as np
from tqdm import trange

from cgin.estimation.bounds import Limits
from cgin.estimation.catalogue import Entry
from cgin.estimation.custom import OwnStatistic
from cgin.estimation.effort import affordable
from cgin.estimation.intervals import rehearsed_loss
from cgin.estimation.rivals import rival_networks
from cgin.estimation.sampler import Sampler
from cgin.jit import in_threads
from cgin.problem import Observation, rehearse

FEWEST_NODES = 5  # a smaller graph has too little left after two rehearsals
THREADED_TIES = 10_000  # a smaller graph is measured too quickly to share among threads
MOST_OWN = 30  # rehearsals on which a user's function is measured, as it may be slow
# Where everyone answered, a rehearsal starts from all that is observed.
STAND_INS = {"truth": "observed", "truth_of_twice": "once"}


@dataclass(frozen=True)
class Record:
    """Statistics, as measured on many networks. ``record[role]`` has the rows of one role.

    Attributes
    ----------
    seen : Observation
        What was observed.
    roles, betas, ties : numpy.ndarray
        Each network's role, the β that it drew, and its number of ties.
    names : list of str
        The statistics.
    values : numpy.ndarray
        A row for each network, the observed one first, and a column for each statistic.
    bounds : numpy.ndarray
        Two rows, with the least and the most that the whole network can have.
    notes : numpy.ndarray or None
        With a user's own statistics: for each statistic, what a reader should know of it.
    """

    seen: Observation
    roles: np.ndarray
    betas: np.ndarray
    ties: np.ndarray
    names: list[str]
    values: np.ndarray
    bounds: np.ndarray
    notes: np.ndarray | None = None

    def __getitem__(self, role: str) -> np.ndarray:
        """A role with no network has one row of NaN."""
        if role in self.roles:
            return self.values[self.roles == role]
        if role in STAND_INS:
            return self[STAND_INS[role]]
        return np.full_like(self.values[:1], np.nan)


class Job(NamedTuple):
    """A network to measure, its role, and the number of the rehearsal that made it."""

    role: str
    seen: Observation
    rehearsal: int = 0


def record(
    sampler: Sampler,
    entries: dict[str, Entry],
    own: Sequence[OwnStatistic] = (),
    share: float = 1,
) -> Record:
    """Measure the standard statistics and a user's `own`, for a `share` of the usual effort."""
    seen = sampler.seen

    def measured(job: Job) -> tuple:
        part = job.seen
        is_skipped = job.rehearsal >= MOST_OWN or "formula" in job.role
        return (
            job.role,
            part.mechanism.beta,
            len(part.ends),
            [_value(entry, job) for entry in entries.values()],
            [{} if is_skipped else statistic(part) for statistic in own],
        )

    # A user's own functions may not be safe to call side by side.
    is_threaded = not own and len(seen.ends) > THREADED_TIES
    by_network = in_threads(measured, _networks(sampler, share), is_threaded)
    roles, betas, ties, standard, of_own = _columns(by_network)
    found = {
        name: (values, _bounds(seen, entries[name], values[0]), "")
        for name, values in zip(entries, standard.T, strict=True)
    }
    for statistic, results in zip(own, of_own.T, strict=True):
        found.update(statistic.rows(results))
    values, bounds, notes = _columns(found.values())
    return Record(
        seen,
        roles,
        betas,
        ties,
        list(found),
        values.T,
        bounds.T,
        notes if own else None,
    )


def _columns(rows: Iterable) -> Iterator[np.ndarray]:
    return map(np.array, zip(*rows, strict=True))


def _value(entry: Entry, job: Job) -> float:
    role, part, _ = job
    if "formula" in role:
        return entry.formula(part)
    if role == "observed" and entry.precise:
        return entry.precise(part)
    return entry.measure(part)


def _bounds(seen: Observation, entry: Entry, value: float) -> Limits:
    """Return the least and the most that a statistic can be, at any count in a range."""
    cases = map(seen.with_count, seen.count_range) if seen.count_range else [seen]
    least, most = _columns(entry.bounds(case, value) for case in cases)
    return least.min(), most.max()


def _networks(sampler: Sampler, share: float) -> Iterator[Job]:
    """Yield the observed network, rehearsals that are each followed by one more, and samples."""
    seen = sampler.seen
    effort = affordable(seen, share)
    hiding, sampling = sampler.generator().spawn(1)[0].spawn(2)
    yield Job("observed", seen)
    yield Job("formula", seen)

    n_respondents = len(seen.respondents)
    n_rehearsals = effort.rehearsals if n_respondents >= FEWEST_NODES else 0
    lost, _ = rehearsed_loss(seen)
    splits = rehearse(seen, hiding, lost, respondents_only=True)
    for row in trange(n_rehearsals, desc="Rehearsing", leave=False, disable=None, delay=2):
        once = next(splits)
        twice = next(rehearse(once.seen, hiding, lost, respondents_only=True))
        yield Job("once", once.seen, row)
        yield Job("once_formula", once.seen, row)
        yield Job("twice", twice.seen, row)
        if row < effort.sampled_rehearsals:
            sample = next(sampler.samples(once.seen, sampling))
            yield Job("once_sampled", sample, row)
        if "nonrespondents" in seen.facts:  # the known truth is the network of those who answered
            yield Job("truth_of_twice", twice.whole, row)
            if row == 0:
                yield Job("truth", once.whole)

    if effort.samples and n_respondents > 2:  # no model is fitted to two nodes
        for sample in islice(sampler.samples(seen, sampling), effort.samples):
            yield Job("sampled", sample)
        for role, rival in rival_networks(seen, sample, sampling):
            yield Job(role, rival)
