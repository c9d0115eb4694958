"""The contract that every method must pass, ours and yours."""

import copy
import pickle
import random
import sys
import warnings
from collections.abc import Iterator
from typing import Any

import networkx as nx
import numpy as np

from cgin.edge_models import edges_to_expect
from cgin.methods import complete
from cgin.methods.completion import Completion
from cgin.methods.interface import UnusedFactError
from cgin.methods.registry import MethodLike, find_method
from cgin.problem import Observation, observe

SPARSE = "a sparse network of 200 nodes"
CURES = {
    "Python": "Use rng in place of the module random. torch-geometric's negative_sampling uses "
    "that module too, so draw such pairs with rng.integers.",
    "NumPy": "Use rng in place of np.random, and pass it on as a library's seed.",
    "torch": "Layers and dropout do that. Work inside `with torch.random.fork_rng(devices=[]):`, "
    "and start there with torch.manual_seed(rng.integers(2**32)).",
}


def check_method(method: MethodLike, **settings: Any) -> None:
    """Run a method on small networks of every kind, and raise ValueError if it breaks a rule.

    Its probabilities must have the right shape and lie in [0, 1]. It must leave its observation
    unchanged, repeat itself under one seed, and draw from no generator but the one that it is
    given. Its samples must keep every observed tie, and be of the observed kind. If it expects
    the unknown pairs of a sparse network to be over five times as dense as the observed ones, or
    under a fifth as dense, you get a warning: its numbers are probably scores, not probabilities.

    Parameters
    ----------
    method : function or str
        Anything that `complete` takes as a method.
    **settings
        Passed on to it.

    Examples
    --------
    >>> import cgin
    >>> import numpy as np
    >>> def flat(seen, rng):
    ...     return np.full((seen.size, seen.n_missing), seen.adjacency.mean())
    >>> cgin.check_method(flat)

    torch-geometric's layers draw their first weights from torch's global generator, so seed it
    from `rng`, and let `fork_rng` put it back. This untrained encoder passes:

    >>> import torch
    >>> from torch_geometric.nn import GCN
    >>> from torch_geometric.utils import from_scipy_sparse_matrix
    >>> def encoder(seen, rng):
    ...     edge_index, _ = from_scipy_sparse_matrix(seen.adjacency)
    ...     with torch.random.fork_rng(devices=[]):
    ...         torch.manual_seed(rng.integers(2**32))
    ...         H = GCN(seen.size, 16, num_layers=2)(torch.eye(seen.size), edge_index)
    ...     scores = (H @ H[seen.n_observed :].T).sigmoid().detach().numpy()
    ...     return (scores / scores.mean() * seen.adjacency.mean()).clip(max=1)
    >>> cgin.check_method(encoder)
    """
    name = find_method(method).name  # and any imports, before the generators are looked at
    for case, seen in cases():
        try:
            result = _check(method, seen, settings)
        except UnusedFactError:
            continue
        except Exception as error:
            cause = str(error) if isinstance(error, ValueError) else f"It raised {error!r}."
            raise ValueError(f"The method {name} fails on {case}. {cause}") from error
        ratio = result.expected_missing_edges / edges_to_expect(seen.adjacency, seen.n_missing)
        if case == SPARSE and not 1 / 5 <= ratio <= 5:
            warnings.warn(
                f"On {case}, the method {name} expects {ratio:.3g} times the observed density. "
                "Its AUC can still be good, but not its samples. Rescale its probabilities so that "
                "their mean is near seen.adjacency.mean().",
                stacklevel=2,
            )


def cases() -> Iterator[tuple[str, Observation]]:
    """Yield small observations, each awkward in its own way."""
    karate = nx.karate_club_graph()
    yield "the karate club, which has weights", observe(karate, 5)
    yield "a single edge", observe(nx.path_graph(2), 2)
    yield "a star with one missing node", observe(nx.star_graph(8), 1)
    yield "a star with more nodes missing than observed", observe(nx.star_graph(8), 30)
    yield "a complete graph", observe(nx.complete_graph(6), 2)
    yield "isolated nodes", observe(nx.compose(nx.path_graph(3), nx.empty_graph(9)), 2)
    yield "nodes of mixed types", observe(nx.path_graph([(0, 1), "a", 1.5, "missing-1"]), 2)
    yield "a directed graph", observe(nx.gnp_random_graph(15, 0.3, seed=0, directed=True), 3)
    yield "a two-mode graph", observe(nx.davis_southern_women_graph(), {0: 3, 1: 2})
    yield "a grid, which has no odd cycle", observe(nx.grid_2d_graph(4, 4), 3)
    yield "named missing nodes", observe(karate, missing=["new", "newer"], attributes=[])
    yield SPARSE, observe(nx.powerlaw_cluster_graph(200, 2, 0.3, seed=0), 20)


def _check(method: MethodLike, seen: Observation, settings: dict[str, Any]) -> Completion:
    before = copy.deepcopy(seen)
    states = _generator_states()
    result = complete(seen, None, method, 0, **settings)
    for generator, state in _generator_states().items():
        # torch has no earlier state if the method has only now imported it.
        _require(
            states.get(generator, state) == state,
            f"It drew from the global generator of {generator}. {CURES[generator]}",
        )
    _require(
        not (seen.adjacency != before.adjacency).nnz
        and np.array_equal(seen.ends, before.ends)
        and nx.utils.graphs_equal(seen.graph, before.graph),
        "It changed its observation. Work on a copy.",
    )
    P = result.probabilities()
    No = seen.n_observed
    _require(
        P.shape == (seen.size, seen.n_missing) and ((P >= 0) & (P <= 1)).all(),
        "Its probabilities have the wrong shape, or lie outside [0, 1].",
    )
    _require(not P[No:].diagonal().any(), "It joins a missing node to itself.")
    _require(
        np.allclose(result.expected_missing_degree, P[:No].sum(axis=1), atol=1e-4),
        "Its expected missing degrees are not the sums of its probabilities.",
    )
    again = complete(before, None, method, 0, **settings)
    sample = result.sample(1)
    _require(
        np.array_equal(P, again.probabilities())
        and list(sample.edges) == list(again.sample(1).edges),
        "One seed gave two results. Use only rng.",
    )
    observed = seen.to_network().graph(inferred=False)
    _require(not nx.number_of_selfloops(sample), "Its sample has a self-loop.")
    _require(
        nx.utils.graphs_equal(sample.subgraph(observed), observed),
        "Its sample changes the ties between observed nodes.",
    )
    _require(seen.sides is None or nx.is_bipartite(sample), "Its sample joins like nodes.")
    return result


def _generator_states() -> dict[str, bytes]:
    states = {"Python": random.getstate(), "NumPy": np.random.get_state()}  # noqa: NPY002
    if "torch" in sys.modules:
        states["torch"] = sys.modules["torch"].get_rng_state().tolist()
    return {generator: pickle.dumps(state) for generator, state in states.items()}


def _require(holds: object, message: str) -> None:
    if not holds:
        raise ValueError(message)
