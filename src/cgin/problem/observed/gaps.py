"""The two ways in which an observed network falls short of the whole.

Nodes are given by their positions in the `Observation`. A gap that holds nothing is false.
"""

from dataclasses import dataclass, field

import numpy as np

NOBODY = np.arange(0)
NO_PAIRS = np.empty((0, 2), dtype=np.int32)
BOTH_SIDES = np.arange(2, dtype=np.int8)


@dataclass(frozen=True, eq=False)
class UnknownPairs:
    """Pairs of named nodes that may or may not have a tie. `KnownPairs` lists them.

    Attributes
    ----------
    silent : numpy.ndarray
        The non-respondents, in order: their own accounts of their ties are lacking.
    absent : numpy.ndarray
        The names of the nodes none of whose ties is known.
    blank : numpy.ndarray
        A row for each further pair that was left blank.
    cap : int or None
        The most ties that a respondent could name.
    """

    silent: np.ndarray = field(default_factory=NOBODY.copy)
    absent: np.ndarray = field(default_factory=lambda: NOBODY.astype(object))
    blank: np.ndarray = field(default_factory=NO_PAIRS.copy)
    cap: int | None = None

    def __bool__(self) -> bool:
        return bool(self.count or len(self.blank))

    @property
    def count(self) -> int:
        """How many nodes it affects."""
        return len(self.silent) + len(self.absent)


@dataclass(frozen=True, eq=False)
class NamelessNodes:
    """Nodes of which only the number is known. They come last.

    Attributes
    ----------
    count : int
        How many there are, given or estimated.
    count_range : tuple of int, or None
        The least and the most that `count` may be, if it is not known exactly.
    sides : numpy.ndarray
        In a two-mode network, the side of each.
    sides_known : bool
        Whether `sides` was given, or only shares out one count.
    """

    count: int = 0
    count_range: tuple[int, int] | None = None
    sides: np.ndarray = field(default_factory=BOTH_SIDES[:0].copy)
    sides_known: bool = False

    def __bool__(self) -> bool:
        return self.count > 0


class EstimatedNodes(NamelessNodes):
    """Nameless nodes whose count was not given, but follows from the true degrees."""


class Frontier(EstimatedNodes):
    """Only those nameless nodes that touch an observed one. An unknown number lie beyond them.

    Its range holds every count that is possible, so samples do not draw theirs from it.
    """
