"""Masked completion: how it ranks pairs, how true its samples are, and what further facts add."""

from collections.abc import Iterable
from itertools import repeat

import networkx as nx
import numpy as np
import pandas as pd

from cgin import Completion, Observation, Split, complete, evaluate, hide_nodes, load_network
from cgin.estimation.catalogue import measure
from cgin.experiments.beyond.shared import BIASED, mean_measures, reliability, tell
from cgin.experiments.runs import Grid, Numbers, cells, flat, grid
from cgin.methods import method_settings
from cgin.methods.regrow.growing import Grower, rehearsals_of
from cgin.methods.samples import completed
from cgin.networks import statistics
from cgin.networks.datasets import REAL_NETWORKS as REAL
from cgin.networks.surveys import SURVEYS, load_survey

DEGREE_BINS = [0.25, 0.5, 1, 2, 4, 8]  # of expected missing degree
N_SAMPLES = 5
# What a method is told, in rising order, after each kind of loss.
LADDERS = {"uniform": ["count", "missing"], "snowball": ["count", "degrees", "frontier"]}


def ranking_scores(result: Completion, split: Split, seed: int) -> Numbers:
    """Score under one-step matching, and set the expected number of edges beside the truth."""
    return flat(evaluate(result, split, seed, "one-step")) | {
        "expected_edges": result.expected_missing_edges,
        "true_edges": split.graph.size() - split.observed.size(),
    }


def diagnose(
    network: str,
    method: str,
    seed: int,
    gap: str = "count",
    mechanism: str = "uniform",
    settings: dict | None = None,
) -> Numbers:
    """Hide a fifth of the nodes. Score the ranking of pairs, and the expected missing degrees."""
    split = hide_nodes(load_network(network, seed), 0.2, seed, mechanism)
    result = complete(tell(split, gap), None, method, seed, **settings or {})
    lost = split.whole.observed_degrees[split.kept] - split.seen.observed_degrees
    bins = reliability(result.expected_missing_degree, lost, DEGREE_BINS)
    return ranking_scores(result, split, seed) | bins


def count(network: str, seed: int) -> Numbers:
    """Hide a fifth of the nodes, and estimate their number from the others' true degrees."""
    split = hide_nodes(load_network(network, seed), 0.2, seed)
    seen = tell(split, "degrees", n_missing=None)
    assert seen.count_range
    low, high = seen.count_range
    return {"true_count": split.n_missing, "count": seen.n_missing, "low": low, "high": high}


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
    found = measure(network, ["mean_degree", "average_clustering", "modularity"])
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

    seen = tell(hide_nodes(ward, 22 / 75, seed), "missing")
    result = complete(seen, seed=seed)
    guesses = {
        "ward_ignored": contacts(seen.graph),
        "ward_sampled": sum(contacts(result.sample(i)) for i in range(20)) / 20,
    }
    true = contacts(ward)
    return cells({name: abs(guess - true).sum() / true.sum() for name, guess in guesses.items()})


def masked_completion() -> Grid:
    """The headline figures, over ten splits. PA's touch AUC is that of degree alone."""
    methods = ["masked", "cgin", "copy", "pa", "random-de"]
    return grid(diagnose, network=REAL, method=methods, seed=range(10))


def masked_assumptions() -> Grid:
    """What it costs masked completion to assume uniform hiding when nodes went in another way."""
    runs = []
    for true in BIASED:
        told = [{"mechanism": true}, {"mechanism": "uniform"}]
        runs += grid(
            diagnose, mechanism=true, settings=told, network=REAL, method="masked", seed=[0, 1]
        )
    return runs


def known_degrees() -> Grid:
    """Masked with true degrees, on the first splits of `masked_completion`."""
    return grid(diagnose, network=REAL, method="masked", gap="degrees", seed=range(4))


def unknown_count() -> Grid:
    """The count that true degrees give under uniform hiding."""
    return grid(count, network=REAL, seed=range(20))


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


EXPERIMENTS = (
    masked_completion,
    masked_assumptions,
    known_degrees,
    unknown_count,
    faithful_samples,
    degree_oracle,
    more_facts,
)
