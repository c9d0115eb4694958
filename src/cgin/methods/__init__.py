"""The one function that runs any method. `interface` says what a method is."""

from dataclasses import replace
from typing import Any

import numpy as np

from cgin.checks import MAX_MISSING_EDGES, TooLargeError, whole_number
from cgin.edge_models import as_edge_model, edges_to_expect
from cgin.methods.completion import Completion
from cgin.methods.registry import DEFAULT_METHOD, METHODS, MethodLike, find_method
from cgin.problem import Observation
from cgin.problem.intake.observing import Count, as_observation

__all__ = ["DEFAULT_METHOD", "METHODS", "complete", "method_settings"]


def complete(
    graph: Any,
    n_missing: Count | None = None,
    method: MethodLike = DEFAULT_METHOD,
    seed: int = 0,
    **settings: Any,
) -> Completion:
    """Infer how the missing nodes of a network attach to it and to each other.

    Parameters
    ----------
    graph : Observation, or a network in any form that `observe` takes
        What is known. It is not changed.
    n_missing : int, optional
        With a network: how many nodes are missing, as in `observe`.
    method : {"masked", "cgin", "g-gcn", "kronem", "pa", "random-de", "copy"}, function or str
        One of ours; your own function ``fit(observation, rng)``, which returns an array like
        `Completion.probabilities`; or such a function in a file, as ``"mine.py:fit"``. The
        default, "masked", fills each gap with its own method: "named" where it is known who is
        missing, and "regrow" for nameless nodes. You can also ask for those two by name.
    seed : int
        The same seed gives the same result on one machine.
    **settings
        Fields of the method's `Settings`, such as ``mechanism="hubs"`` for "masked" or
        ``encoder="gat"`` for "cgin". Your own function gets them as keywords.

    Returns
    -------
    Completion
        Probabilities, rankings and samples.

    Examples
    --------
    >>> import cgin
    >>> cgin.complete(cgin.load_network("karate"), n_missing=5, method="cgin", epochs=40)
    Completion(cgin: 34 observed nodes, 5 missing, assumed mechanism uniform)
    """
    rng = np.random.default_rng(whole_number("seed", seed, 0))
    chosen = find_method(method, settings)
    own = chosen.configure(settings)
    seen = as_observation(graph, n_missing, settings.get("mechanism"))
    if "mechanism" in vars(own):
        own = replace(own, mechanism=seen.mechanism.name)
    chosen.check_facts(seen, find_method(DEFAULT_METHOD))
    check_missing_edges(seen)
    model = as_edge_model(chosen.fit(seen, own, rng), seen)
    mechanism = seen.mechanism.name if "mechanism" in chosen.uses else "uniform"
    return Completion(seen, chosen.name, own, mechanism, model)


def check_missing_edges(seen: Observation) -> None:
    """Refuse a count that implies more edges than can be drawn."""
    n_edges = edges_to_expect(seen.adjacency, seen.n_missing)
    if n_edges > MAX_MISSING_EDGES:
        raise TooLargeError(
            f"At the observed density, {seen.n_missing:,} missing nodes would have {n_edges:,.0f} "
            f"edges, past the limit of {MAX_MISSING_EDGES:,}. Check the number of missing nodes."
        )


def method_settings(method: MethodLike, /, **settings: Any) -> Any:
    """Return a method's full, checked `Settings`: its defaults, a preset, then the keywords."""
    return find_method(method, settings).configure(settings)
