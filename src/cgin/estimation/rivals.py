"""Whole networks that the data cannot rule out, though no rehearsal or sample would show them."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import numpy as np

from cgin.estimation.intervals import rehearsed_share
from cgin.methods.samples import completed
from cgin.networks.kernels import search
from cgin.networks.statistics import largest_component, triangles
from cgin.problem import Observation, rehearse
from cgin.problem.observed.gaps import NO_PAIRS

SHATTERED = 2 / 3  # a network is shattered if its largest piece holds less of it than this
REHEARSALS = 10  # that show how many pieces a lost node makes
RARE = 3  # the rule of three: what was never seen may be as common as if seen three times


def rival_networks(
    seen: Observation,
    sample: Observation,
    rng: np.random.Generator,
) -> Iterator[tuple[str, Observation]]:
    """Yield the rivals that nameless nodes allow, each after its role in a `Record`."""
    n_ties = len(seen.ends)
    inferred = sample.ends[n_ties:]
    if seen.named or not len(inferred):
        return
    A = seen.adjacency
    if seen.mechanism.is_crawl and seen.degrees is None:  # a crawl misses what is cut off
        yield "connection", completed(seen, NO_PAIRS, rng)
    if largest_component(A) < SHATTERED and _loss_made_the_pieces(seen, rng):
        yield "connection", _with_ties(sample, *_bridges(sample, rng))
    if seen.two_mode:
        return
    # As many inferred ties as the rule of three allows are returned, or close a triangle.
    n_rare = 1 + RARE * len(inferred) // (n_ties + RARE)
    u, v = rng.permutation(inferred)[:n_rare].T
    if seen.directed and n_ties - A.nnz / 2 < RARE:
        yield "rare_ties", _with_ties(sample, v, u)
    if triangles(A).sum() / 3 < RARE:
        starts = sample.adjacency.indptr
        picks = rng.integers(starts[u], starts[u + 1])
        neighbours = sample.adjacency.indices[picks]
        yield "rare_ties", _with_ties(sample, neighbours, v)


def _pieces(part: Observation) -> np.ndarray:
    """Return for each node one that stands for its connected component."""
    A = part.adjacency
    _, roots, _ = search(A.indptr, A.indices)
    return roots


def _loss_made_the_pieces(seen: Observation, rng: np.random.Generator) -> bool:
    """Say whether the loss probably made over a quarter of the observed components.

    If some ties are impossible, the components may well be separate, and the answer is no.
    """
    pieces = _pieces(seen)
    made = 0.0  # by a lost node, in all the rehearsals together
    for split in islice(rehearse(seen, rng, rehearsed_share(seen)), REHEARSALS):
        before = np.unique(pieces[split.kept])
        after = np.unique(_pieces(split.seen))
        made += (after.size - before.size) / split.n_missing
    made *= seen.n_missing / REHEARSALS
    return not seen.impossible and made > np.unique(pieces).size / 4


def _bridges(sample: Observation, rng: np.random.Generator) -> tuple:
    """Return a node of every other piece, and for each a random partner in the largest."""
    pieces = _pieces(sample)
    largest = np.bincount(pieces).argmax()
    strays = np.setdiff1d(pieces, largest)
    in_largest = pieces[sample.ends[:, 0]] == largest
    first, second = rng.choice(sample.ends[in_largest], len(strays)).T
    sides = sample.side_of
    is_same_side = sides[second] == sides[strays]
    return strays, np.where(is_same_side, first, second)


def _with_ties(
    sample: Observation,
    u: np.ndarray,
    v: np.ndarray,
) -> Observation:
    """Add those ties from `u` to `v` that are new, and no loops. They copy others' weights."""
    added = np.column_stack([u, v])[u != v]
    ends = np.vstack([sample.ends, added], dtype=np.int32)
    _, first = np.unique(sample.pair_ids(ends), return_index=True)
    first.sort()
    return replace(
        sample,
        ends=ends[first],
        edge_data=np.resize(sample.edge_data, len(first)),
    )
