"""How like the truth the samples are, and what each further fact does to their error."""

from collections.abc import Iterable
from itertools import repeat

import networkx as nx
import numpy as np
import pandas as pd

from cgin import Observation, Split, complete, hide_nodes, load_network
from cgin.estimation.catalogue import measure
from cgin.experiments.beyond.shared import mean_measures, tell
from cgin.experiments.runs import Grid, Numbers, cells, grid
from cgin.methods import method_settings
from cgin.methods.regrow.growing import Grower, rehearsals_of
from cgin.methods.samples import completed
from cgin.networks import statistics
from cgin.networks.datasets import REAL_NETWORKS as REAL
from cgin.networks.surveys import SURVEYS, load_survey

N_SAMPLES = 5
# What a method is told, in rising order, after each kind of loss.
LADDERS = {"uniform": ["count", "missing"], "snowball": ["count", "degrees", "frontier"]}


def nine_statistics(whole: Observation, seed: int, **groups: Iterable) -> Numbers:
    """Measure groups of networks. An outbreak is thrice as catching as an epidemic in `whole`."""
    chance = 3 * statistics.epidemic_threshold(whole.adjacency)

    def measured(network: Observation) -> Numbers:
        A = network.adjacency
        rng = np.random.default_rng(seed)
        return measure(network, statistics.STATISTICS) | {
            "transitivity": statistics.transitivity(A),
            "neighbour_degree": statistics.neighbour_degree(A),
            "mean_core": statistics.mean_core(A),
            "outbreak": statistics.outbreak(A, chance, rng),
        }

    return mean_measures(measured, **groups)


def structure(network: Observation) -> Numbers:
    """Measure what falls apart when a node's partners do not know each other."""
    names = ["mean_degree", "average_clustering", "modularity"]
    found = measure(network, names)
    return found | {"transitivity": statistics.transitivity(network.adjacency)}


def _samples(seen: Observation, seed: int, method: str = "masked") -> Iterable:
    result = complete(seen, None, method, seed)
    return map(result.draw, repeat(np.random.default_rng(seed), N_SAMPLES))


def resemble(network: str, method: str, seed: int) -> Numbers:
    """Hide a fifth of the nodes. Measure the true network, its observed part, and some samples."""
    split = hide_nodes(load_network(network, seed), 0.2, seed)
    samples = _samples(split.seen, seed, method)
    whole = split.whole
    return nine_statistics(whole, seed, truth=[whole], observed=[split.seen], sampled=samples)


def oracle(network: str, seed: int) -> Numbers:
    """Measure samples as `resemble` does, by a model that is told each hidden node's degree.

    No method may know that. The error that is left shows what cannot be had from a bare count.
    """

    def chances(split: Split) -> np.ndarray:
        degree = split.whole.observed_degrees
        hidden = degree[split.lost]
        appeal = split.seen.observed_degrees + 0.5
        appeal *= degree[split.kept].sum() / appeal.sum()
        return np.outer(hidden, np.append(appeal, hidden) / degree.sum()).astype(np.float32)

    split = hide_nodes(load_network(network, seed), 0.2, seed)
    seen = split.seen
    rng = np.random.default_rng(seed)
    rehearsals = rehearsals_of(seen, method_settings("masked").max_rehidings, rng)
    grower = Grower(rehearsals, rng, list(map(chances, rehearsals)))
    draws = [grower.draw_absent(seen, rng, chances(split)) for _ in range(N_SAMPLES)]
    return nine_statistics(split.whole, seed, oracle=[completed(seen, ties, rng) for ties in draws])


def tell_more(network: str, mechanism: str, fraction: float, seed: int) -> Numbers:
    """Measure the samples of a method that is told more and more about one split."""
    load = load_survey if network in SURVEYS else load_network
    split = hide_nodes(load(network, seed), fraction, seed, mechanism)
    samples = {gap: _samples(tell(split, gap), seed) for gap in LADDERS[mechanism]}
    return mean_measures(structure, truth=[split.whole], nothing=[split.seen], **samples)


def mix_roles(seed: int) -> Numbers:
    """Return the errors in the hospital ward's mixing matrix: by person, and as shares of all."""
    ward = load_survey("hospital")
    role = pd.Series(dict(ward.nodes(data="role")))

    def contacts(graph: nx.Graph) -> pd.DataFrame:
        members = pd.get_dummies(role, dtype=int).loc[list(graph)]
        between = members.T @ nx.to_pandas_adjacency(graph) @ members
        by_person = between / members.sum()
        shares = between / between.sum().sum()
        return pd.DataFrame({"by_person": by_person.stack(), "shares": shares.stack()})

    def error(guess: pd.DataFrame) -> pd.Series:
        return abs(guess - contacts(ward)).sum() / contacts(ward).sum()

    seen = tell(hide_nodes(ward, 22 / 75, seed), "missing")
    result = complete(seen, seed=seed)
    sampled = sum(contacts(result.sample(i)) for i in range(20)) / 20
    return cells({"ward_ignored": error(contacts(seen.graph)), "ward_sampled": error(sampled)})


def faithful_samples() -> Grid:
    """Nine statistics of masked's samples, against ignoring the missing nodes."""
    networks = [*REAL, "grid", "triangular", "tree", "ba", "sfhh", "ca-grqc"]
    return grid(resemble, network=networks, method="masked", seed=range(10))


def degree_oracle() -> Grid:
    """The same splits of the real networks, with the hidden nodes' degrees given away."""
    return grid(oracle, network=REAL, seed=range(10))


def more_facts() -> Grid:
    """Samples that know a count, then names and attributes; or after a crawl, degrees and more."""
    named = ["bio-s", "bio-d", "co-author", "power", "high-school", "lazega-advice", "hospital"]
    crawled = ["ca-grqc", "cora", "co-author", "bio-s", "ba"]
    return (
        grid(tell_more, network=named, mechanism="uniform", fraction=0.2, seed=range(8))
        + grid(tell_more, network=crawled, mechanism="snowball", fraction=0.7, seed=range(3))
        + grid(mix_roles, seed=range(20))
    )


EXPERIMENTS = (faithful_samples, degree_oracle, more_facts)
