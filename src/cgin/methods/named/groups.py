"""Groups that are away whole, such as a class on a school trip.

Most of their members' ties stay within the group, so hardly anyone is left who would name them.
That says nothing about the members themselves.
"""

import numpy as np

from cgin.problem import KnownPairs
from cgin.problem.observed.pairs import MISSING


class BlockModel:
    """A planted partition: ties have one density within the `groups`, and another between them.

    `homophily` is 0 if ties pay no heed to the groups, and 1 if none leaves its group.
    """

    def __init__(self, known: KnownPairs, groups: np.ndarray) -> None:
        self.groups = groups
        sources, targets = known.A.nonzero()
        n_within = np.sum(groups[sources] == groups[targets])
        insiders, outsiders = self._partners(known.state != MISSING)
        self.within = (n_within + 1) / (insiders[known.answered].sum() + 1)
        # Until pairs between groups are seen, they count as like those within.
        n_between = len(sources) - n_within + self.within
        self.between = n_between / (outsiders[known.answered].sum() + 1)

    def expected_ties(self, partners: np.ndarray) -> np.ndarray:
        """Return how many ties each node should have with the nodes that `partners` marks."""
        insiders, outsiders = self._partners(partners)
        return self.within * insiders + self.between * outsiders

    def _partners(self, marked: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Count the other marked nodes in each node's own group, and those outside it."""
        in_group = np.bincount(self.groups, marked)[self.groups]
        return in_group - marked, marked.sum() - in_group
