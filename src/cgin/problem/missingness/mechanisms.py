"""The ways in which nodes go missing."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import count, repeat

import numpy as np
import pandas as pd
from numpy.random import Generator
from numpy.typing import ArrayLike
from scipy.special import ndtri

from cgin.networks.kernels import search
from cgin.problem.observed.network import ObservedNetwork

# The mean and the standard deviation of β, as the chapter "Real gaps" fits them.
PRIOR = (-1.10, 0.77)
STEEPEST = 5  # past this β, the nodes go all but strictly in order of degree
GOLDEN_RATIO = (1 + 5**0.5) / 2


@dataclass(frozen=True, eq=False)
class Mechanism(ABC):
    """A rule for which nodes go missing first. Only a `Selection` sets β and the traits.

    Attributes
    ----------
    name : str
        The word that selects it.
    meaning : str
        The rule in plain words, to follow "assuming that".
    beta, spread : float
        The mean and the standard deviation of β. If β is stated, the spread is 0.
    findings : tuple of str
        What the data showed of who is missing, in sentences.
    log_odds : pandas.Series, optional
        By name, what the nodes' known traits add to their log-odds of going missing.
    predicted : pandas.Series, optional
        By name, the log(degree + 1) that those traits predict. β acts on the rest.
    groups : pandas.Series, optional
        By name, the group of each node, if groups go whole.
    is_selection : bool
        Whether it is a `Selection`.
    is_crawl : bool
        Whether the observed nodes are those that a crawl reached.
    """

    name: str
    meaning: str
    beta: float = 0
    spread: float = 0
    findings: tuple[str, ...] = ()
    log_odds: pd.Series | None = field(default=None, repr=False)
    predicted: pd.Series | None = field(default=None, repr=False)
    groups: pd.Series | None = field(default=None, repr=False)
    is_selection = False
    is_crawl = False

    @abstractmethod
    def order(self, whole: ObservedNetwork, rng: Generator) -> np.ndarray:
        """Return the positions of a network's nodes, those that go first at the front."""

    def draws(self, rng: Generator) -> Iterator["Mechanism"]:
        """Yield without end this mechanism, with a fair draw of β if that is in doubt.

        Steps of the golden ratio spread even a few draws evenly.
        """
        if not self.spread:
            return repeat(self)
        steps = count(rng.random(), GOLDEN_RATIO)
        return (self.at(self.quantiles(step % 1)) for step in steps)

    def quantiles(self, shares: ArrayLike) -> np.ndarray:
        """Return the values below which β lies with these probabilities."""
        return self.beta + self.spread * ndtri(shares)

    def at(self, beta: np.ndarray | float) -> "Mechanism":
        """Return this mechanism with β known."""
        return replace(self, beta=float(beta), spread=0)

    def without_traits(self) -> "Mechanism":
        """Return the mechanism for nodes of which nothing is known, not even their names."""
        return replace(self, log_odds=None, predicted=None, groups=None)

    @property
    def has_traits(self) -> bool:
        """Whether anything but their ties was learnt of those who go."""
        return self.log_odds is not None or self.predicted is not None

    @property
    def is_blind(self) -> bool:
        """Whether all nodes are as likely to go, so that any stretch of an order is a fair draw."""
        by_degree = self.beta or self.spread
        return self.is_selection and not by_degree and self.log_odds is None


class Selection(Mechanism):
    """A selection model (Little and Rubin 2019, chapter 15): going missing depends on the degree.

        log-odds of going missing = a + β · log(degree + 1),    β ~ Normal(beta, spread²)

    To hide a given number, we let nodes go at rates in proportion to these odds. For a small loss
    that is the same model.
    """

    is_selection = True

    def order(self, whole: ObservedNetwork, rng: Generator) -> np.ndarray:
        names = whole.nodes
        beta = next(self.draws(rng)).beta
        log_degree = np.log1p(whole.observed_degrees)
        log_degree -= _look_up(self.predicted, names)
        rates = np.exp(_look_up(self.log_odds, names) + beta * log_degree)
        # Exponential clocks ring in the order of successive weighted draws without replacement.
        clocks = rng.exponential(1 / rates)
        if self.groups is None:
            return np.argsort(clocks)
        groups, _ = pd.factorize(_look_up(self.groups, names))
        turns = rng.permutation(len(names))
        return np.lexsort([clocks, turns[groups]])


class Snowball(Mechanism):
    """A breadth-first crawl starts at a random node, and again whenever a component runs out."""

    is_crawl = True

    def order(self, whole: ObservedNetwork, rng: Generator) -> np.ndarray:
        shuffled = rng.permutation(whole.n_observed)
        A = whole.adjacency[shuffled][:, shuffled].sorted_indices()
        reached, _, _ = search(A.indptr, A.indices)
        return shuffled[reached][::-1]


class Latest(Mechanism):
    """The nodes go that are listed last. Generators list nodes in order of arrival."""

    def order(self, whole: ObservedNetwork, rng: Generator) -> np.ndarray:
        # The true order could be rehearsed only once, so near neighbours in it may trade places.
        n = whole.n_observed
        return np.argsort(rng.normal(-np.arange(n), n / 20))


MECHANISMS = {
    mechanism.name: mechanism
    for mechanism in (
        Selection("unknown", "the missing tend to have fewer ties, as in real data sets", *PRIOR),
        Selection("uniform", "every node was as likely to go missing as any other", 0),
        Selection("hubs", "well-connected nodes were likelier to go missing", 1),
        Selection("fringe", "nodes with few ties were likelier to go missing", -1),
        Snowball("snowball", "the missing nodes are those that a crawl had not yet reached"),
        Latest("latest", "the missing nodes are the newest, and the rest are listed oldest first"),
    )
}


def as_mechanism(mechanism: str | float | Mechanism | None) -> Mechanism:
    """Return the mechanism of that name or that β, or the mechanism itself. None is "unknown"."""
    if isinstance(mechanism, Mechanism):
        return mechanism
    word = "unknown" if mechanism is None else str(mechanism)
    if word in MECHANISMS:
        return MECHANISMS[word]
    beta = float(pd.to_numeric(word.replace("−", "-"), errors="coerce"))
    if not abs(beta) <= STEEPEST:
        raise ValueError(
            f"Unknown mechanism {mechanism!r}. Choose from: {', '.join(MECHANISMS)}; or give β, "
            f"a number from -{STEEPEST} to {STEEPEST}, such as -0.5."
        )
    meaning = f"twice the ties make a node's odds of going missing {2**beta:.2g} times as high"
    return Selection(f"{beta:g}", meaning, beta)


def _look_up(values: pd.Series | None, names: np.ndarray) -> np.ndarray | float:
    if values is None:
        return 0
    return values.reindex(names).fillna(values.median()).to_numpy()
