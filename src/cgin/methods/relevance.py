"""Keep the attributes and the related networks that bear on the ties, by permutation tests."""

from collections.abc import Callable

import numpy as np

from cgin.problem import KnownPairs, Observation
from cgin.problem.observed.attributes import Attribute
from cgin.problem.observed.network import Relation
from cgin.problem.observed.pairs import MISSING, entries
from cgin.problem.observed.related import RelatedPairs

MOST = 10  # attributes
SHUFFLES = 100
THRESHOLD = 3.0  # standard deviations above the shuffles. About 2% of useless attributes reach it
SAMPLE = 4_000  # the most ties, and the most nodes, that a test looks at
GROUPS = 10  # in a table of mixing, whose last one takes all the smaller ones


def relevant(seen: Observation, attributes: list[Attribute]) -> list[Attribute]:
    """Return the attributes that say more about the ties than when shuffled, strongest first.

    Useless attributes thus never reach the regression, which would fit their noise. Those that an
    analysis will use always do, or its samples would weaken the very effect that it looks for.
    """
    known = KnownPairs(seen.without_nameless())  # as the nameless have no attributes
    strength = np.array([_strength(known, each) for each in attributes])
    is_analysed = [each.name in seen.analysed for each in attributes]
    strength[is_analysed] += 1e6
    strongest = np.argsort(-strength, kind="stable")[:MOST]
    return [attributes[k] for k in strongest if strength[k] > THRESHOLD]


def bears_on(known: KnownPairs, relation: Relation) -> bool:
    """Say whether a related network shares more or fewer ties with this one than if shuffled."""
    ties = _some_ties(known)
    other = RelatedPairs(relation, known)

    def statistics(node: np.ndarray) -> list:
        shared = entries(other.U, *node[ties]).sum()
        return [shared, -shared]

    return _excess(known, statistics, True) > THRESHOLD


def log_degrees(known: KnownPairs) -> dict[str, np.ndarray]:
    """Return the log of each node's known ties, less its mean. Where none can be seen, it is 0."""
    columns = {}
    for name, count, is_counted in [
        ("ties received", known.answered @ known.A, known.state != MISSING),
        ("ties sent", known.A.sum(axis=1), known.answered),
    ]:
        values = np.log1p(count)
        values -= values[is_counted].mean()
        columns[name] = values * is_counted
    return columns


def _some_ties(known: KnownPairs) -> np.ndarray:
    """Return a row of sources and a row of targets. An undirected tie may be there both ways."""
    rng = np.random.default_rng(0)
    ties = rng.permutation(known.A.nonzero(), axis=1)
    return ties[:, :SAMPLE]


def _strength(known: KnownPairs, attribute: Attribute) -> float:
    """Test for ties between like nodes, for groups that favour others, and for unequal degrees."""
    ties = _some_ties(known)
    bins = attribute.bins
    words = attribute.words
    some = slice(0, None, known.n // SAMPLE + 1)
    degrees = [values[some] for values in log_degrees(known).values()]

    def statistics(node: np.ndarray) -> list:
        ends = node[ties]
        u, v = ends
        if words is None:
            by_chance = np.bincount(bins[u], minlength=known.n + 1)[bins[v]]
            alike = np.sum(bins[u] == bins[v]) - by_chance.mean()
        else:  # clusters of texts miss the rare words that ties share
            alike = np.sum(words[u] * words[v])
        covariances = degrees @ attribute.points[node[some]]
        with_degrees = np.linalg.norm(covariances, axis=1)
        return [alike, _mixing(bins[ends]), *with_degrees]

    # Blanks stay in place. Moved to nodes that gave a value, they would add noise to the shuffles.
    is_flag = bins.max() == 1  # whose blank is its other value
    return _excess(known, statistics, is_flag | (bins > 0))


def _mixing(groups: np.ndarray) -> np.floating:
    """Return the root of χ², for the table of ties by the groups of their two ends."""
    first, second = groups.clip(max=GROUPS - 1)
    table = np.bincount(first * GROUPS + second, minlength=GROUPS**2)
    table = table.reshape(GROUPS, -1)
    expected = np.outer(table.sum(axis=1), table.sum(axis=0)) / len(first)
    return np.linalg.norm((table - expected) / np.sqrt(expected + 1))


def _excess(
    known: KnownPairs,
    statistics: Callable,
    movable: np.ndarray | bool,
) -> float:
    """Return by how many standard deviations the best of some statistics beats its shuffles.

    `statistics` is given, for each node, the node whose value it is to have. A shuffle moves only
    observed nodes, each within its side.
    """
    movable &= known.state != MISSING
    strata = [
        np.flatnonzero(movable & (known.sides == side))  # with one mode, all are on side 0
        for side in (0, 1)
    ]
    rng = np.random.default_rng(0)  # so that the verdict depends on nothing but the data
    node = np.arange(known.n)
    observed = statistics(node)
    shuffled = []
    for _ in range(SHUFFLES):
        for stratum in strata:
            node[stratum] = rng.permutation(stratum)
        shuffled.append(statistics(node))
    excess = observed - np.mean(shuffled, axis=0)
    spread = np.std(shuffled, axis=0) + 1e-6
    return max(excess / spread)
