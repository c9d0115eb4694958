"""How well masked completion ranks pairs, and what true degrees and a wrong assumption do to it."""

from cgin import Completion, Split, complete, evaluate, hide_nodes, load_network
from cgin.experiments.beyond.shared import BIASED, reliability, tell
from cgin.experiments.runs import Grid, Numbers, flat, grid
from cgin.networks.datasets import REAL_NETWORKS as REAL

DEGREE_BINS = [0.25, 0.5, 1, 2, 4, 8]  # of expected missing degree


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


EXPERIMENTS = (masked_completion, masked_assumptions, known_degrees, unknown_count)
