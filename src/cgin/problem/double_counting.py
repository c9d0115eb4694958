"""Stop when a bare count seems to be of nodes that the input already holds."""

import numpy as np

from cgin.problem.observation import Observation

ABOUT = (0.75, 1.5)  # a number of nodes is about the count if it lies between these multiples
FEW = 3  # fewer nodes than this are about any small count by chance


def refuse_double_counting(seen: Observation) -> None:
    """Refuse if about `n_missing` nodes have no ties, or name nobody, for no other clear reason."""
    degree = np.diff(seen.adjacency.indptr)
    # Nodes do lose their last neighbour, but no more often than this for each that has one left.
    stranded = (degree == 1).sum() * seen.n_missing / seen.n_observed
    if _suspect(count := (degree == 0).sum(), 1.5 * stranded, seen.n_missing):
        _stop(seen, f"{count:,} nodes of this network have no ties", "--missing-nodes", "missing")
    if seen.directed and not seen.two_mode:
        named = np.diff(seen.arcs.indptr)
        if _suspect(count := (named == 0).sum(), (named == 1).sum() / 2, seen.n_missing):
            finding = f"{count:,} nodes of this network name nobody"
            _stop(seen, finding, "--nonrespondents", "nonrespondents")


def _suspect(count: int, explained: float, n_missing: int) -> bool:
    about = ABOUT[0] * n_missing <= count <= ABOUT[1] * n_missing
    return about and count >= FEW and count > explained


def _stop(seen: Observation, finding: str, option: str, keyword: str) -> None:
    raise ValueError(
        f"{finding}, about as many as the {seen.n_missing:,} said to be missing, so they may be "
        f"counted twice. If they are the missing ones, list them with {option} FILE "
        f"({keyword}=[...]) and give no count. If {seen.n_missing:,} further nodes are missing, "
        f"add {option} none ({keyword}=[] in cgin.observe)."
    )
