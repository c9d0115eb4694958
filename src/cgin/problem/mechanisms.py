"""The ways in which nodes go missing."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

import numpy as np
import pandas as pd

from cgin.checks import one_of
from cgin.networks.kernels import search

if TYPE_CHECKING:
    from cgin.problem.observation import Observation

MechanismName = Literal["uniform", "hubs", "fringe", "snowball", "latest"]


@dataclass(frozen=True)
class Mechanism(ABC):
    """A rule for which nodes go missing first.

    Attributes
    ----------
    name : str
        The word that selects it.
    meaning : str
        The rule in plain words, to follow "assuming that".
    """

    name: str
    meaning: str

    @abstractmethod
    def order(self, whole: "Observation", rng: np.random.Generator) -> np.ndarray:
        """Return the positions of all observed nodes, those that go first at the front."""

    def choose(self, whole: "Observation", count: int, rng: np.random.Generator) -> np.ndarray:
        """Return the positions of `count` nodes to hide."""
        return self.order(whole, rng)[:count]

    @property
    def is_blind(self) -> bool:
        """Whether all nodes are as likely to go, so that any stretch of an order is a fair draw."""
        return False


@dataclass(frozen=True)
class ByDegree(Mechanism):
    """Nodes go one by one, each with a chance in proportion to (degree + 1) ** `power`."""

    power: int

    def order(self, whole: "Observation", rng: np.random.Generator) -> np.ndarray:
        return _drawn_by((whole.observed_degrees + 1.0) ** self.power, rng)

    @property
    def is_blind(self) -> bool:
        return self.power == 0


@dataclass(frozen=True)
class Learnt(Mechanism):
    """Nodes go in proportion to their fitted `odds`, and so are like the named ones that went."""

    odds: pd.Series = field(compare=False, repr=False)  # by name

    def order(self, whole: "Observation", rng: np.random.Generator) -> np.ndarray:
        odds = self.odds.reindex(pd.Index(whole.nodes, object, tupleize_cols=False))
        return _drawn_by(odds.fillna(self.odds.median()).to_numpy(), rng)


class Snowball(Mechanism):
    """A breadth-first crawl starts at a random node, and again whenever a component runs out."""

    def order(self, whole: "Observation", rng: np.random.Generator) -> np.ndarray:
        shuffled = rng.permutation(whole.n_observed)
        B = whole.adjacency[shuffled][:, shuffled].sorted_indices()
        return shuffled[search(B.indptr, B.indices)[0]][::-1]


class Latest(Mechanism):
    """The nodes go that are listed last. Generators list nodes in order of arrival."""

    def order(self, whole: "Observation", rng: np.random.Generator) -> np.ndarray:
        # The true order could be rehearsed only once, so near neighbours in it may trade places.
        n = whole.n_observed
        return np.argsort(rng.normal(-np.arange(n), n / 20))

    def choose(self, whole: "Observation", count: int, rng: np.random.Generator) -> np.ndarray:
        return np.arange(whole.n_observed - count, whole.n_observed)


MECHANISMS = {
    mechanism.name: mechanism
    for mechanism in (
        ByDegree("uniform", "every node was as likely to go missing as any other", 0),
        ByDegree("hubs", "well-connected nodes were likelier to go missing", 1),
        ByDegree("fringe", "nodes with few ties were likelier to go missing", -1),
        Snowball("snowball", "the missing nodes are those that a crawl had not yet reached"),
        Latest("latest", "the missing nodes are the newest, and the rest are listed oldest first"),
    )
}


def _drawn_by(weights: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Exponential clocks ring in the order of successive weighted draws without replacement."""
    return np.argsort(rng.exponential(size=len(weights)) / weights)


def as_mechanism(mechanism: str | Mechanism) -> Mechanism:
    """Return the mechanism of that name, or the mechanism itself."""
    if isinstance(mechanism, Mechanism):
        return mechanism
    one_of("mechanism", mechanism, MECHANISMS)
    return MECHANISMS[mechanism]
