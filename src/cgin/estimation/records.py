"""Measure statistics on the observed network, on samples, and in rehearsals of the loss.

Each network has a role. A rehearsal hides nodes once; hiding twice lets it try extrapolation too.

=====================  =====================================================================
Role                   The network
=====================  =====================================================================
observed               What was observed
sampled                Samples of the whole network
truth                  What the rehearsals start from, and try to estimate: the respondents
once                   What each rehearsal leaves of that
once_sampled           One sample from each of the first few of those
truth_of_twice         What each second rehearsal starts from
twice                  What that leaves
formula, once_formula  The same as observed and once, but with a formula in place of a measure
connection, rare_ties  The two kinds of `rival_networks`
=====================  =====================================================================
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np
from tqdm import trange

from cgin.estimation.bounds import Limits
from cgin.estimation.catalogue import Entry
from cgin.estimation.custom import Bounds, Functions, own_statistics
from cgin.estimation.intervals import rehearsed_share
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
    notes : numpy.ndarray
        For each statistic, what a reader should know of it.
    own : set of str
        The names of the user's own functions.
    """

    seen: Observation
    roles: np.ndarray
    betas: np.ndarray
    ties: np.ndarray
    names: list[str]
    values: np.ndarray
    bounds: np.ndarray
    notes: np.ndarray
    own: set[str]

    def __getitem__(self, role: str) -> np.ndarray:
        """A role with no network, and none to stand in for it, has one row of NaN."""
        if role in self.roles:
            return self.values[self.roles == role]
        if role in STAND_INS:
            return self[STAND_INS[role]]
        return np.full_like(self.values[:1], np.nan)


@np.errstate(all="ignore")  # a function may well divide by zero on some graph
def record(
    sampler: Sampler,
    entries: dict[str, Entry],
    statistics: Functions | None = None,
    bounds: Bounds | None = None,
) -> Record:
    """Measure the catalogue's `entries`, and a user's own `statistics`, on every network."""
    seen = sampler.seen
    own = own_statistics(seen, statistics, bounds or {})

    def measured(job: tuple) -> tuple:
        role, part, rehearsal = job
        is_skipped = rehearsal >= MOST_OWN or "formula" in role
        return (
            role,
            part.mechanism.beta,
            len(part.ends),
            [entry.value(role, part) for entry in entries.values()],
            [{} if is_skipped else statistic(part) for statistic in own],
        )

    # A user's own functions may not be safe to call side by side.
    is_threaded = not own and len(seen.ends) > THREADED_TIES
    by_network = in_threads(measured, _networks(sampler), is_threaded)
    roles, betas, ties, standard, of_own = _columns(by_network)
    found = {
        name: (values, _bounds(seen, entries[name], values[0]), "")
        for name, values in zip(entries, standard.T, strict=True)
    }
    for statistic, results in zip(own, of_own.T, strict=True):
        found.update(statistic.rows(results))
    values, limits, notes = _columns(found.values())
    return Record(
        seen,
        roles,
        betas,
        ties,
        list(found),
        values.T,
        limits.T,
        notes,
        {statistic.name for statistic in own},
    )


def _columns(rows: Iterable) -> Iterator[np.ndarray]:
    return map(np.array, zip(*rows, strict=True))


def _bounds(seen: Observation, entry: Entry, value: float) -> Limits:
    """Return the least and the most that a statistic can be, at any count in a range."""
    cases = map(seen.with_count, seen.count_range) if seen.count_range else [seen]
    least, most = _columns(entry.bounds(case, value) for case in cases)
    return least.min(), most.max()


def _networks(sampler: Sampler) -> Iterator[tuple[str, Observation, int]]:
    """Yield a role, its network, and the number of the rehearsal that made it, or else 0."""
    seen = sampler.seen
    n_rehearsals, n_samples, n_sampled = sampler.effort
    hiding, sampling = sampler.rng.spawn(1)[0].spawn(2)
    yield "observed", seen, 0
    yield "formula", seen, 0

    n_respondents = len(seen.respondents)
    if n_respondents < FEWEST_NODES:
        n_rehearsals = 0
    share = rehearsed_share(seen)
    splits = rehearse(seen, hiding, share, respondents_only=True)
    for row in trange(n_rehearsals, desc="Rehearsing", leave=False, disable=None, delay=2):
        once = next(splits)
        twice = next(rehearse(once.seen, hiding, share, respondents_only=True))
        yield "once", once.seen, row
        yield "once_formula", once.seen, row
        yield "twice", twice.seen, row
        if row < n_sampled:
            yield "once_sampled", next(sampler.samples(once.seen, sampling)), row
        if "nonrespondents" in seen.facts:  # the known truth is the network of those who answered
            yield "truth_of_twice", twice.whole, row
            if row == 0:
                yield "truth", once.whole, row

    if n_samples and n_respondents > 2:  # no model is fitted to two nodes
        for sample in islice(sampler.samples(seen, sampling), n_samples):
            yield "sampled", sample, 0
        for role, rival in rival_networks(seen, sample, sampling):
            yield role, rival, 0
