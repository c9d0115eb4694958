"""Stop when the missing nodes seem to be ones that the input already holds."""

import numpy as np

from cgin.networks.words import some
from cgin.options import option
from cgin.problem.observed.observation import Observation

ABOUT = (0.75, 1.5)  # a number of nodes is about the count if it lies between these multiples
FEW = 3  # fewer nodes than this are about any small count by chance


def refuse_double_counting(seen: Observation) -> None:
    """Refuse if about as many nodes as were counted are marked, have no ties, or name nobody."""
    n_missing = seen.nameless.count
    marked = len(seen.named.silent)
    if n_missing / 2 <= marked <= 2 * n_missing:
        raise ValueError(
            f"The input already says what is missing: {marked:,} non-respondents. A count would "
            f"add {n_missing:,} further nodes. To infer the non-respondents' ties, leave out "
            f"{option('n_missing')}. To add the nodes as well, give "
            f"{option('nonrespondents', 'nonrespondent')}. To read blanks as no tie, give "
            f"{option('nonrespondents', [])}."
        )
    answered = ~seen.nonrespondents
    degree = seen.observed_degrees[answered]
    # Nodes do lose their last neighbour, but no more often than this for each that has one left.
    stranded = (degree == 1).sum() * n_missing / seen.n_observed
    _refuse_if_as_many(n_missing, (degree == 0).sum(), 1.5 * stranded, "have no ties", "missing")
    if seen.directed and not seen.two_mode:
        named = np.diff(seen.arcs.indptr)[answered]
        reserved = (named == 1).sum() / 2  # some do answer, and name nobody
        _refuse_if_as_many(n_missing, (named == 0).sum(), reserved, "name nobody", "nonrespondents")


def refuse_unvisited_nodes(seen: Observation) -> None:
    """Refuse true degrees if far more nodes have no ties than would have lost them all."""
    degree = seen.observed_degrees
    true = degree + seen.stubs
    tied = (degree > 0) & (true >= degree)
    lost = 1 - degree[tied].sum() / max(true[tied].sum(), 1)  # the share of a node's ties
    # How many should have lost all their ties: of those whose true degree is known, and the rest.
    stranded = np.sum(lost ** true[true > 0])
    stranded += lost * np.isnan(true[degree == 1]).sum()
    alone = seen.nodes[(degree == 0) & (true != 0) & ~seen.nonrespondents]
    if len(alone) > 2 * stranded + FEW:
        raise ValueError(
            f"{len(alone):,} nodes of this network have no ties ({some(list(alone))}), too many to "
            "have lost them all, so they may be the very neighbours that the true degrees call "
            f"for. If their ties were never collected, list them with {option('missing')}. If "
            f"they were, add {option('missing', [])}."
        )


def _refuse_if_as_many(
    n_missing: int,
    found: int,
    by_chance: float,
    what: str,
    cure: str,
) -> None:
    is_about = ABOUT[0] <= found / n_missing <= ABOUT[1]
    if is_about and found >= FEW and found > by_chance:
        raise ValueError(
            f"{found:,} nodes of this network {what}, about as many as the {n_missing:,} said to "
            "be missing, so they may be counted twice. If they are the missing ones, list them "
            f"with {option(cure)} and give no count. If {n_missing:,} further nodes are missing, "
            f"add {option(cure, [])}."
        )
