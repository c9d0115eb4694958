"""The standard statistics. Each has one entry: its words, its measure, its range, any formula."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import product

import numpy as np
import pandas as pd

from cgin.estimation import bounds
from cgin.estimation.bounds import Limits
from cgin.networks import statistics as network
from cgin.options import option
from cgin.problem import Observation
from cgin.problem.intake.node_facts import groups_of
from cgin.problem.missingness.relative_degree import likely_betas, relative_degrees

QUICK_SOURCES = 256  # for the efficiency of any graph but the observed one
MOST_TIES = 50_000  # in which communities are sought, since every rehearsal seeks them again
MOST_GROUPS = 10  # that have a mixing matrix

Measure = Callable[[Observation], float]


@dataclass(frozen=True)
class Entry:
    """One standard statistic.

    Attributes
    ----------
    label, meaning : str
        Its name in a report, and what it measures.
    measure : function of an observation
        Its value on the observed part, as precisely as a rehearsal or a sample needs it.
    bounds : function of an observation and that value
        The least and the most that the whole network can have, as ties can only be added. By
        default they are 0 and 1, and estimates are cut to them.
    kind : str
        The kind of network that has it, as named in `catalogue_for`.
    formula : function of an observation
        The whole network's value by algebra, or NaN. It takes the place of extrapolation.
    precise : function like `measure`, optional
        A slower measure for the observed network itself.
    follows_directions : bool
        Whether the direction of a tie matters to it.
    """

    label: str
    meaning: str
    measure: Measure
    bounds: Callable[[Observation, float], Limits] = lambda seen, value: (0, 1)
    kind: str = "any"
    formula: Measure = lambda seen: np.nan
    precise: Measure | None = None
    follows_directions: bool = False

    def value(self, role: str, part: Observation) -> float:
        """Return its value on a network that has this role in a `Record`."""
        if "formula" in role:
            return self.formula(part)
        if role == "observed" and self.precise:
            return self.precise(part)
        return self.measure(part)


def whole_mean_degree(part: Observation) -> float:
    """Scale up each degree that is not known, and give the missing their relative degree.

    Under uniform loss, with every observed node's true degree, this is their plain mean. Where the
    algebra does not hold, it is NaN.
    """
    mechanism = part.mechanism
    by_degree = mechanism.is_selection and not mechanism.has_traits
    is_plain = not part.two_mode and "nonrespondents" not in part.facts
    if not (by_degree and is_plain and len(part.ends)):
        return np.nan
    ratio = relative_degrees(part, likely_betas(part, 0.5))[0, 0]
    scale = 1 + ratio * part.n_missing / (part.n_observed - 1)
    observed, missing = np.split(bounds.true_degrees(part), [part.n_observed])
    observed = np.nan_to_num(observed, nan=scale * part.observed_degrees)
    missing = np.nan_to_num(missing, nan=ratio * observed.mean())
    return np.append(observed, missing).mean()


def _side_degree(side: int, part: Observation) -> float:
    members = np.sum(part.partner_sides != side)
    return part.adjacency.nnz / 2 / max(members, 1)


def _efficiency(n_sources: int | None, part: Observation) -> float:
    rng = np.random.default_rng(len(part.ends))  # so that graphs differ in their sources
    return network.efficiency(part.adjacency, rng, n_sources)


def _reciprocity(part: Observation) -> float:
    """A mutual pair is two arcs, and a one-way pair is one."""
    n_arcs = len(part.ends)
    return (2 * n_arcs - part.adjacency.nnz) / max(n_arcs, 1)


def tie_weights(part: Observation) -> np.ndarray:
    """A tie with no weight counts as an average one."""
    given = [tie.get(part.weight) for tie in part.edge_data]
    weights = pd.Series(given, dtype=float)
    return weights.fillna(weights.mean()).to_numpy()


def _strength_bounds(seen: Observation, value: float) -> Limits:
    if tie_weights(seen).min() < 0:
        return -np.inf, np.inf
    return value * seen.n_observed / seen.size, np.inf


CATALOGUE = {
    "mean_degree": Entry(
        "Mean degree",
        "the mean number of others that a node is tied to",
        lambda part: part.adjacency.nnz / part.n_observed,
        bounds.mean_degree,
        formula=whole_mean_degree,
    ),
    "average_clustering": Entry(
        "Average clustering",
        "how often two neighbours of a node are tied too",
        lambda part: network.clustering(part.adjacency).mean(),
        kind="one mode",
    ),
    **{
        f"mean_degree_side_{side}": Entry(
            f"Mean degree on the {word} side",
            "the mean number of ties of such a node",
            partial(_side_degree, side),
            partial(bounds.side_degree, side),
            kind="two modes",
        )
        for side, word in enumerate(["first", "second"])
    },
    "two_mode_clustering": Entry(
        "Two-mode clustering",
        "how often a path of three ties closes into a square",
        lambda part: network.two_mode_clustering(part.adjacency),
        kind="two modes",
    ),
    "largest_component": Entry(
        "Largest component",
        "the share of nodes in the biggest connected piece",
        lambda part: network.largest_component(part.adjacency),
        bounds.largest_component,
    ),
    "efficiency": Entry(
        "Global efficiency",
        "the mean of 1 / distance, which is 1 if all are neighbours",
        partial(_efficiency, QUICK_SOURCES),
        bounds.efficiency,
        precise=partial(_efficiency, None),
    ),
    "largest_eigenvalue": Entry(
        "Largest eigenvalue",
        "how easily things spread, which grows with hubs and dense cores",
        lambda part: network.largest_eigenvalue(part.adjacency, 1e-3),
        bounds.largest_eigenvalue,
        precise=lambda part: network.largest_eigenvalue(part.adjacency),
    ),
    "density": Entry(
        "Density",
        "the share of all possible ties that exist",
        lambda part: len(part.ends) / bounds.ordered_pairs(part.n_observed),
        bounds.density,
        kind="directed",
        follows_directions=True,
    ),
    "reciprocity": Entry(
        "Reciprocity",
        "the share of ties that are returned",
        _reciprocity,
        kind="directed",
        follows_directions=True,
    ),
    "transitivity": Entry(
        "Transitivity",
        "the share of paths a → b → c in which a names c too; NetworkX's function of this name "
        "counts otherwise, from the pairs of nodes that a names",
        lambda part: network.directed_transitivity(part.arcs),
        kind="directed",
        follows_directions=True,
    ),
    "in_degree_spread": Entry(
        "In-degree spread",
        "the standard deviation of the number of ties that a node receives",
        lambda part: part.arcs.sum(axis=0, dtype=float).std(),
        lambda seen, value: (0, seen.size - 1),
        kind="directed",
        follows_directions=True,
    ),
    "centralisation": Entry(
        "Centralisation",
        "how far one node leads the rest in ties, or in ties received, which is 1 for a star",
        lambda part: network.centralisation(part.arcs, part.directed),
        bounds.centralisation,
        kind="one mode",
        follows_directions=True,
    ),
    "modularity": Entry(
        "Modularity",
        "the share of ties within communities, less the share that chance would put there",
        lambda part: network.modularity(part.adjacency),
        kind="small",
    ),
    "mean_strength": Entry(
        "Mean strength",
        "the mean total weight of a node's ties",
        lambda part: 2 * tie_weights(part).sum() / part.n_observed,
        _strength_bounds,
        kind="weighted",
    ),
}


def catalogue_for(seen: Observation, by: str | None = None) -> dict[str, Entry]:
    """Return the statistics of this kind of network, and those of the groups in attribute `by`."""
    one_mode = not seen.two_mode
    is_of_kind = {
        "any": True,
        "one mode": one_mode,
        "two modes": seen.two_mode,
        "directed": one_mode and seen.directed,
        "small": one_mode and len(seen.ends) <= MOST_TIES,
        "weighted": seen.weight is not None,
    }
    entries = {name: entry for name, entry in CATALOGUE.items() if is_of_kind[entry.kind]}
    if by is not None:
        entries |= _by_group(seen, by)
    return entries


def measure(part: Observation, names: Iterable[str]) -> dict[str, float]:
    """Return some of the catalogue's statistics, as they are on the observed part."""
    return {name: CATALOGUE[name].measure(part) for name in names}


def _by_group(seen: Observation, by: str) -> dict[str, Entry]:
    """Return homophily and the mixing matrix, over the ties whose ends both have a group."""
    codes, groups = groups_of(seen, by)
    k = len(groups)
    if not 2 <= k <= np.sum(codes >= 0) / 2:
        raise ValueError(
            f"{by!r} does not divide the nodes into groups: it has {k:,} different values for "
            f"{seen.n_named:,} nodes. Group its values, or give another with {option('by')}."
        )
    group_of = dict(zip(seen.names, codes, strict=True))

    nouns = {}  # what each mixing matrix shares out
    if k <= MOST_GROUPS:
        nouns["mixing"] = "ties"
        if seen.weight and tie_weights(seen).min() >= 0:
            nouns["weight_mixing"] = "weight"

    @lru_cache(1)
    def measured(part: Observation) -> dict:
        """Return the homophily, and each mixing matrix with its rows laid end to end."""
        of_nodes = [group_of.get(node, -1) for node in part.nodes]
        ends = np.take(of_nodes, part.ends)
        has_groups = ends.min(axis=1) >= 0
        ends = arcs = ends[has_groups]
        if not seen.directed:
            ends.sort()
            arcs = np.vstack([ends, np.fliplr(ends)])
        found: dict = {"homophily": network.assortativity(arcs)}
        for name in nouns:
            weights = None if name == "mixing" else tie_weights(part)[has_groups]
            totals = np.bincount(ends @ [k, 1], weights, k * k)
            found[name] = totals / (totals.sum() or np.nan)
        return found

    def share(name: str, cell: int, part: Observation) -> float:
        return measured(part)[name][cell]

    entries = {
        "homophily": Entry(
            f"Homophily by {by}",
            "how far ties keep within a group: 0 if as often as by chance, and 1 if always",
            lambda part: measured(part)["homophily"],
            lambda seen, value: (-1, 1),
            follows_directions=True,
        )
    }
    for name, g, h in product(nouns, range(k), range(k)):
        noun = nouns[name]
        if seen.directed or g <= h:
            entries[f"{name}[{groups[g]}, {groups[h]}]"] = Entry(
                f"{noun.title()}: {groups[g]} {'to' if seen.directed else 'with'} {groups[h]}",
                f"the share of all {noun} found between two values of {by}",
                partial(share, name, g * k + h),
                follows_directions=True,
            )
    return entries
