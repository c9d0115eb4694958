"""Check what a user knows about a network, and gather it into an `Observation`."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from cgin.checks import missing_count, whole_number
from cgin.networks.convert import as_graph
from cgin.problem.counts import count_from_degrees
from cgin.problem.double_counting import refuse_double_counting
from cgin.problem.intake import whole_network
from cgin.problem.mechanisms import Mechanism, as_mechanism
from cgin.problem.naming import add_nodes, attribute_table, named_nodes, true_degrees, with_named
from cgin.problem.observation import Observation
from cgin.problem.sides import deduced_sides, missing_by_side

Count = int | tuple[int, int] | Mapping[int, int]
Names = Iterable[Hashable] | str


def observe(
    graph: Any,
    n_missing: Count | None = None,
    *,
    missing: Names | None = None,
    nonrespondents: Names | None = None,
    degrees: Mapping[Hashable, float] | str | None = None,
    mechanism: str | Mechanism = "uniform",
    attributes: Any = None,
    cap: int | None = None,
) -> Observation:
    """Describe what is known about a network and about what it lacks.

    Parameters
    ----------
    graph : networkx.Graph or DiGraph, SciPy sparse matrix, pandas table or torch-geometric Data
        The ties that were seen. It is not changed. Nodes and ties marked ``inferred`` by an
        earlier completion are left out, with a warning.
    n_missing : int, pair of int, or dict, optional
        How many nameless nodes are missing: ``40``; between ``(30, 60)``; or ``{0: 4, 1: 0}`` on
        the two sides of a two-mode network. There, one number is shared out by the sides' sizes.
    missing : list of nodes or str, optional
        Nodes that are known by name, but none of whose ties is known; or a yes-or-no attribute that
        marks them. ``[]`` says that the nodes with no ties really have none that you could see.
    nonrespondents : list of nodes or str, optional
        Nodes whose own answers are lacking, though what others said of them is known. In an
        undirected graph, only the ties between two of them are unknown. By default, those that
        `read_graph` found. ``[]`` says that everyone answered, and that a blank means no tie.
    degrees : str or mapping, optional
        The true number of neighbours of some or all nodes, or the attribute that holds it.
        Without `n_missing`, the count is estimated from them.
    mechanism : {"uniform", "hubs", "fringe", "snowball", "latest"}
        How nodes are thought to have gone missing; see `hide_nodes`.
    attributes : list of str, pandas.DataFrame or matrix, optional
        What to predict named nodes' ties from: node attributes by name, a table indexed by node,
        or a matrix with a row for each node of `graph`. By default, all usable node attributes;
        identifiers and free text are not. ``[]`` uses none.
    cap : int, optional
        The most ties that a respondent could name.

    Returns
    -------
    Observation
        What `complete`, `estimate_statistics`, `estimate_nodes` and `assess` take.

    Examples
    --------
    >>> import cgin
    >>> import networkx as nx
    >>> cgin.observe(nx.petersen_graph(), n_missing=(2, 4))
    Observation(10 observed nodes, 3 missing, mechanism uniform)
    >>> survey = nx.DiGraph([("Ana", "Bo"), ("Bo", "Ana"), ("Bo", "Cy")])
    >>> cgin.observe(survey, nonrespondents=["Cy"]).unknown_pairs().tolist()
    [[2, 0], [2, 1]]
    """
    graph = as_graph(graph)
    seen = replace(whole_network(graph), mechanism=as_mechanism(mechanism))
    columns = [name for name in (missing, nonrespondents, degrees) if isinstance(name, str)]
    lost, silent = named_nodes(seen, missing, "missing"), []
    if nonrespondents is not None:
        silent = named_nodes(seen, nonrespondents, "nonrespondents")
        seen = replace(seen, nonrespondents=np.zeros(seen.n_observed, dtype=bool))
        seen = seen if silent else replace(seen, unknown=seen.unknown[:0])
    seen = add_nodes(seen, [*lost, *silent])
    if seen.sides is None:
        seen = replace(seen, sides=deduced_sides(seen.adjacency) if not lost + silent else None)
    if lost or silent or seen.lacks_ties or attributes is not None:
        seen = replace(seen, attributes=attribute_table(seen, list(graph), attributes, columns))
    seen = with_named(seen, lost, silent, cap)
    if seen.is_named:
        _refuse_nameless_too(seen, n_missing, degrees)
        return seen
    if degrees is not None:
        seen = replace(seen, degrees=true_degrees(seen, degrees))
    seen = _with_count(seen, n_missing)
    # The graph of a split comes with its count, so there is no doubt about what that counts.
    settled = vars(graph).get("n_missing") == seen.n_missing
    if not settled and missing is None and nonrespondents is None and degrees is None:
        refuse_double_counting(seen)
    return seen


def as_observation(network: Any, n_missing: Count | None, mechanism: Any = None) -> Observation:
    """Return `network` if it is an observation already, and otherwise observe it."""
    if not isinstance(network, Observation):
        return observe(network, n_missing, mechanism=mechanism or "uniform")
    if n_missing is not None:
        raise ValueError(
            "An Observation already says what is missing, so leave out n_missing. "
            "Give the other arguments by name, as in method='pa' or seed=1."
        )
    return replace(network, mechanism=as_mechanism(mechanism)) if mechanism else network


def _refuse_nameless_too(seen: Observation, n_missing: Count | None, degrees: Any) -> None:
    if degrees is not None:
        raise ValueError(
            "True degrees can be used for nameless missing nodes only, and here it is known who "
            "is missing. Leave out --true-degrees (degrees=), or give a count in place of names."
        )
    if n_missing is not None and (seen.lacks_ties or n_missing != seen.n_missing):
        raise ValueError(
            f"The input already says what is missing ({seen.n_missing:,} named nodes, "
            f"{seen.nonrespondents.sum():,} non-respondents, {len(seen.unknown):,} unknown ties), "
            "and a count would add further nodes. To infer those ties, leave out --missing "
            "(n_missing=). To read blanks as no tie and add nameless nodes, give "
            "--nonrespondents none (nonrespondents=[]) and name no missing nodes."
        )


def _with_count(seen: Observation, n_missing: Count | None) -> Observation:
    span: tuple[int, int] | None = None
    if isinstance(n_missing, Mapping):
        seen = missing_by_side(seen, n_missing)
    elif isinstance(n_missing, tuple | list) and len(n_missing) == 2:
        least = whole_number("The least number of missing nodes", n_missing[0], 0)
        span = least, missing_count(n_missing[1], seen.n_observed)
        if least > span[1]:
            raise ValueError(f"Put the smaller number of missing nodes first, not {n_missing}.")
        seen = seen.with_count((sum(span) + 1) // 2)
    elif n_missing is not None:
        seen = seen.with_count(missing_count(n_missing, seen.n_observed))
    elif seen.degrees is None:
        raise ValueError(
            "Say what is missing: a whole number of nodes with --missing (n_missing=), their names "
            "with --missing-nodes (missing=) or --nonrespondents (nonrespondents=), or the "
            "observed nodes' --true-degrees (degrees=)."
        )
    seen = replace(seen, count_range=span)
    return seen if seen.degrees is None else count_from_degrees(seen)
