"""The one function that runs any method.

One of our methods is a module with a frozen dataclass `Settings` and a function
`fit(seen, settings, rng)` that returns an `EdgeModel`. It may add a set `USES`, of the `FACTS` that
it takes into account, and a function `preset(settings)`, of the defaults that those settings imply.
"""

from dataclasses import replace
from typing import Any

import numpy as np

from cgin.checks import MAX_MISSING_EDGES, TooLargeError, whole_number
from cgin.edge_models import as_edge_model, edges_to_expect
from cgin.methods.registry import DEFAULT_METHOD, METHODS, MethodLike, find_method
from cgin.problem import Completion, Observation
from cgin.problem.observing import Count, as_observation

__all__ = ["DEFAULT_METHOD", "METHODS", "complete", "method_settings"]

# The facts that no shared step can enforce: their names for users, and how to withhold them.
FACTS = {
    "nonrespondents": ("non-respondents or unknown ties", "--nonrespondents none"),
    "degrees": ("true degrees", "a count in place of --true-degrees (degrees=)"),
    "attributes": ("node attributes", "--attributes none (attributes=[])"),
    "cap": ("a cap on nominations", "no --cap (cap=)"),
}


class UnusedFactError(ValueError):
    """The method would have to ignore something that is known."""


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
        `Completion.probabilities`; or such a function in a file, as ``"mine.py:fit"``.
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
    chosen = find_method(method)
    own = chosen.settings(settings)
    seen = as_observation(graph, n_missing, settings.get("mechanism"))
    if hasattr(own, "mechanism"):
        own = replace(own, mechanism=seen.mechanism.name)
    if unused := facts_of(seen) - chosen.uses:
        fact, remedy = FACTS[min(unused)]
        raise UnusedFactError(
            f"The method {chosen.name} cannot use {fact}. Use the method masked, or give {remedy}."
        )
    check_missing_edges(seen)
    model = as_edge_model(chosen.fit(seen, own, rng), seen)
    return Completion(seen, chosen.name, own, model, chosen.uses)


def facts_of(seen: Observation) -> set[str]:
    """Return those of `FACTS` that an observation holds."""
    held = {
        "nonrespondents": seen.lacks_ties,
        "degrees": seen.degrees is not None,
        "attributes": seen.attributes.shape[1] > 0,
        "cap": seen.cap is not None,
    }
    return {fact for fact, holds in held.items() if holds}


def check_missing_edges(seen: Observation) -> None:
    """Refuse a count that implies more edges than can be drawn."""
    if (n_edges := edges_to_expect(seen.adjacency, seen.n_missing)) > MAX_MISSING_EDGES:
        raise TooLargeError(
            f"At the observed density, {seen.n_missing:,} missing nodes would have {n_edges:,.0f} "
            f"edges, past the limit of {MAX_MISSING_EDGES:,}. Check the number of missing nodes."
        )


def method_settings(method: MethodLike, /, **settings: Any) -> Any:
    """Return a method's full, checked `Settings`: its defaults, a preset, then the keywords."""
    return find_method(method).settings(settings)
