"""Learn what hiding nodes does to a statistic, by hiding some of the observed nodes again."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from cgin.problem import MECHANISMS, MechanismName

MAX_STEP = 0.2  # a larger share would break networks apart, and say little about the slope
REHIDINGS = (20, 5)  # of the observed graph, and then of each of those
MIN_NODES = 5  # a smaller graph has too little left after two re-hidings

Measure = Callable[["View"], float]


@dataclass
class View:
    """What is seen of a network of `size` nodes: the observed graph, or a re-hiding of it."""

    A: csr_array
    nodes: np.ndarray  # positions in the observed graph
    size: int
    mechanism: MechanismName
    rng: np.random.Generator
    depth: int = 0
    _known: dict[Measure, float] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.nodes)

    def __getitem__(self, measure: Measure) -> float:
        if measure not in self._known:
            self._known[measure] = measure(self)
        return self._known[measure]

    @cached_property
    def rehidden(self) -> list["View"]:
        """Views that stand to this one as it stands to the whole network."""
        hiding, *streams = self.rng.spawn(REHIDINGS[self.depth] + 1)
        n, depth = len(self), self.depth + 1
        return [
            View(self.A[kept][:, kept], self.nodes[kept], n, self.mechanism, rng, depth)
            for rng, kept in zip(streams, self._survivors(hiding), strict=False)
        ]

    @cached_property
    def padded(self) -> "View":
        """The whole network as it would be if no missing node had an edge."""
        A = self.A.copy()
        A.resize((self.size, self.size))
        return View(A, np.arange(self.size), self.size, self.mechanism, self.rng, depth=1)

    @property
    def steps(self) -> float:
        """How many re-hidings, one after another, lose the share of nodes that is missing."""
        return float(np.log(self.size / len(self)) / np.log(len(self) / len(self.rehidden[0])))

    def _survivors(self, rng: np.random.Generator) -> Iterator[np.ndarray]:
        n = len(self)
        count = max(round(n * min(1 - n / self.size, MAX_STEP)), 1)
        # Uniform hiding deals the nodes into folds. Each goes equally often, so noise cancels.
        folds = round(n / count) if self.mechanism == "uniform" else 1
        while True:
            drawn = MECHANISMS[self.mechanism].choose(self.A, min(folds * count, n), rng)
            for hidden in np.resize(drawn, (folds, count)):
                yield np.delete(np.arange(n), hidden)


@dataclass(frozen=True)
class Statistic:
    """How to measure a statistic, how to correct it, and the range that it cannot leave."""

    measure: Measure
    correct: Measure
    bounds: Callable[[View], tuple[float, float]]
    hub_power: int = 0  # how strongly it hangs on the largest hubs: see `blind_spots.widen`

    def estimate(self, view: View) -> float:
        """Return the whole network's value, as judged from `view`."""
        return float(np.clip(view[self.correct], *self.bounds(view)))


def extrapolate(view: View, measure: Measure, average: Callable = np.mean) -> float:
    """Undo the hiding: if hiding again takes a statistic from o to s, it came from o · o / s."""
    o = view[measure]
    values = _defined(view.rehidden, measure)
    if not values.size:
        return np.nan
    s = average(values)
    if s != 0 and keeps_its_sign(view, measure):
        return float(o * (o / s) ** view.steps)
    return float(o + (o - s) * view.steps)


def rehearse(view: View, statistics: Sequence[Statistic]) -> np.ndarray:
    """Estimate `view`'s own statistics (rows) from each of its re-hidings (columns)."""
    if len(view) < MIN_NODES:
        return np.empty((len(statistics), 0))
    guesses = []
    for part in view.rehidden:
        guesses.append([statistic.estimate(part) for statistic in statistics])
        vars(part).pop("rehidden", None)  # or a hundred graphs would be held at once
    return np.transpose(guesses)


def interval(view: View, statistic: Statistic, guesses: np.ndarray) -> tuple[float, float]:
    """Return a 90% interval, from the errors of the rehearsal, where the answer is known."""
    observed, estimate = view[statistic.measure], statistic.estimate(view)
    guesses = guesses[np.isfinite(guesses)]
    if not guesses.size:
        return statistic.bounds(view)
    # Errors grow with the distance to go, and shrink as 1 / √nodes: a re-hiding has fewer nodes.
    errors = (observed - guesses) * np.sqrt(view.steps * len(view.rehidden[0]) / len(view))
    if observed != 0 and keeps_its_sign(view, statistic.measure):
        errors *= estimate / observed
    # The rehearsal's bias may carry over to the real estimate, or may not: allow for half of it.
    errors -= np.median(errors) / 2
    # Weibull's rule places quantiles so that one more error falls between them 90% of the time.
    below, above = np.quantile(errors, [0.05, 0.95], method="weibull")
    low, high = np.clip(
        estimate + np.array([min(below, 0), max(above, 0)]), *statistic.bounds(view)
    )
    return low, high


def keeps_its_sign(view: View, measure: Measure) -> bool:
    """Say whether a statistic stays on one side of zero, so that its ratios mean something."""
    values = _defined([view, *view.rehidden], measure)
    return bool((values >= 0).all() or (values <= 0).all())


def _defined(views: Sequence[View], measure: Measure) -> np.ndarray:
    values = np.array([view[measure] for view in views])
    return values[np.isfinite(values)]
