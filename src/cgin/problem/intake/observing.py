"""Check what a user knows about a network, and gather it into an `Observation`."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from cgin.checks import missing_count, whole_number
from cgin.networks.convert import HELD_OUT, as_network
from cgin.networks.words import count
from cgin.options import option
from cgin.problem.intake import node_facts, refusals
from cgin.problem.missingness.counts import with_degree_evidence
from cgin.problem.missingness.mechanisms import Mechanism, as_mechanism
from cgin.problem.missingness.selection import with_selection
from cgin.problem.observed.from_graph import ALL_TIES_KNOWN, whole_network
from cgin.problem.observed.gaps import BOTH_SIDES, EstimatedNodes, NamelessNodes
from cgin.problem.observed.observation import Observation, check_size
from cgin.problem.observed.related import lay_over

Count = int | tuple[int, int] | Mapping[int, int]


def observe(
    graph: Any,
    n_missing: Count | None = None,
    *,
    missing: node_facts.Names | None = None,
    nonrespondents: node_facts.Names | None = None,
    degrees: Mapping[Hashable, float] | str | None = None,
    mechanism: str | float | Mechanism | None = None,
    attributes: Any = None,
    cap: int | None = None,
    within: str | None = None,
    impossible: Iterable[tuple[Hashable, Hashable]] | None = None,
    related: Mapping | None = None,
) -> Observation:
    """Describe what is known about a network and about what it lacks. The facts combine.

    Parameters
    ----------
    graph : networkx.Graph or DiGraph, SciPy sparse matrix, pandas table or torch-geometric Data
        The ties that were seen. It is not changed. Nodes and ties marked ``inferred`` by an
        earlier completion are left out, with a warning.
    n_missing : int, pair of int, or dict, optional
        How many nameless nodes are missing: ``40``; between ``(30, 60)``; or ``{0: 4, 1: 0}`` on
        the two sides of a two-mode network. There, one number is shared out by the sides' sizes.
        They come on top of any nodes in `missing` and `nonrespondents`.
    missing : list of nodes, mask or str, optional
        Nodes that are known by name, but none of whose ties is known; a boolean array or tensor
        in the order of the graph's nodes; a dict or Series from node to true or false; or a
        yes-or-no attribute that marks them. ``[]`` says that the nodes with no ties really have
        none that you could see.
    nonrespondents : list of nodes, mask or str, optional
        Nodes whose own answers are lacking, though what others said of them is known. In an
        undirected graph, only the ties between two of them are unknown. By default, those that
        `read_graph` found. ``[]`` says that everyone answered, and that a blank means no tie.
    degrees : str or mapping, optional
        The true number of neighbours of some or all nodes, or the attribute that holds it.
        Without `n_missing`, the count is estimated from them. If they show that the network is a
        crawl and no `mechanism` is stated, it is treated as one, with a note.
    mechanism : {"unknown", "uniform", "hubs", "fringe", "snowball", "latest"} or float, optional
        How nodes went missing. Give "uniform" for a true random sample, or the β of
        log-odds of going missing = a + β · log(degree + 1); `hide_nodes` explains the other words.
        By default it is "unknown": β has a prior fitted to real gaps, in which the missing mostly
        have fewer ties, and the facts given update it. The result's ``mechanism.meaning`` says what
        is then assumed, and ``mechanism.findings`` what the data showed.
    attributes : list of str, pandas.DataFrame or matrix, optional
        What to predict named nodes' ties from: node attributes by name, a table indexed by node,
        or a matrix with a row for each node of `graph`. By default, all usable node attributes:
        numbers, categories, vectors and free text, but not identifiers. ``[]`` uses none.
    cap : int, optional
        The most ties that a respondent could name.
    within : str, optional
        A node attribute, such as a school class, two values of which no tie can join.
    impossible : list of pairs of nodes, optional
        Pairs that cannot have a tie. In a directed network, a pair rules out one direction.
    related : dict from name to network, optional
        Other networks of the same nodes, such as an earlier wave or another relation, to predict
        named nodes' ties from. Each is a graph or an `Observation`, and may have gaps of its own.

    Returns
    -------
    Observation
        What `complete`, `estimate_statistics`, `estimate_nodes` and `assess` take.

    Examples
    --------
    >>> import cgin
    >>> import networkx as nx
    >>> cgin.observe(nx.petersen_graph(), n_missing=(2, 4))
    Observation(10 observed nodes, 3 missing, mechanism unknown)
    >>> survey = nx.DiGraph([("Ana", "Bo"), ("Bo", "Ana"), ("Bo", "Cy")])
    >>> cgin.observe(survey, nonrespondents=["Cy"]).unknown_pairs().tolist()
    [[2, 0], [2, 1]]
    """
    # Read each fact, and build the observation.
    graph = as_network(graph)
    whole = whole_network(graph)
    listed = node_facts.with_listed_nodes(whole, missing, nonrespondents)
    if listed.named:
        check_size(listed)
    table = listed.attributes
    if listed.named or attributes is not None:
        spent = [name for name in (missing, nonrespondents, degrees) if isinstance(name, str)]
        if attributes is None:
            spent += graph.about.get(HELD_OUT, [])
        table = node_facts.attribute_table(listed, list(graph.nodes), attributes, spent)
    if cap is not None:
        cap = whole_number("cap", cap)
    seen = replace(
        listed,
        input_order=whole.nodes,
        attributes=table,
        degrees=None if degrees is None else node_facts.true_degrees(listed, degrees),
        named=replace(listed.named, cap=cap),
        ruled_out=node_facts.ruled_out(listed, impossible),
        groups=None if within is None else node_facts.groups_of(listed, within)[0],
        mechanism=as_mechanism(mechanism),
    )
    if n_missing is not None:
        seen = _with_count(seen, n_missing)
    if related is not None:
        seen = with_related(seen, related)

    # Check the facts against each other.
    refusals.refuse_contradictions(seen)
    if not (seen.named or seen.nameless) and degrees is None:
        raise ValueError(
            f"Say what is missing: a whole number of nodes with {option('n_missing')}, their "
            f"names with {option('missing')} or {option('nonrespondents')}, or the observed "
            f"nodes' true degrees with {option('degrees')}."
        )
    if not seen.directed and graph.about.get("direction") == "not stated":
        refusals.refuse_unstated_direction(seen)
    if missing is None and not graph.about.get(ALL_TIES_KNOWN):
        if degrees is not None:
            refusals.refuse_unvisited_nodes(seen)
        elif seen.nameless and nonrespondents is None:
            refusals.refuse_double_counting(seen)

    # Learn from them how many are missing, and who.
    if degrees is not None:
        seen = with_degree_evidence(seen)
    return with_selection(seen)


def as_observation(
    network: Any,
    n_missing: Count | None,
    mechanism: Any = None,
) -> Observation:
    """Return `network` if it is an observation already, and otherwise observe it."""
    if not isinstance(network, Observation):
        return observe(network, n_missing, mechanism=mechanism)
    if n_missing is not None:
        raise ValueError(
            "An Observation already says what is missing, so leave out n_missing. "
            "Give the other arguments by name, as in method='pa' or seed=1."
        )
    if mechanism is None:
        return network
    seen = network.with_mechanism(as_mechanism(mechanism))
    if isinstance(seen.nameless, EstimatedNodes):  # under another mechanism, so start again
        notes = tuple(note for note in seen.notes if "true degrees" not in note)
        seen = replace(seen, nameless=NamelessNodes(), notes=notes)
        seen = with_degree_evidence(seen)
    return with_selection(seen)


def _with_count(seen: Observation, n_missing: Count) -> Observation:
    if isinstance(n_missing, Mapping):
        return _with_count_by_side(seen, n_missing)
    if not (isinstance(n_missing, tuple | list) and len(n_missing) == 2):
        return seen.with_count(missing_count(n_missing, seen.n_named))
    least = whole_number("The least number of missing nodes", n_missing[0], 0)
    most = missing_count(n_missing[1], seen.n_named)
    if least > most:
        raise ValueError(f"Put the smaller number of missing nodes first, not {n_missing}.")
    return seen.with_count((least + most + 1) // 2, (least, most))


def _with_count_by_side(seen: Observation, counts: Mapping[int, int]) -> Observation:
    """Return a two-mode observation with so many nodes missing from each side."""
    if not seen.two_mode:
        raise ValueError(
            "A count for each side needs a two-mode network. Read it with "
            f"{option('format', 'two-mode')}, or give every node the attribute 'bipartite', set "
            "to 0 or 1."
        )
    if not set(counts) <= {0, 1}:
        raise ValueError(f"The sides are 0 and 1, as in {{0: 4, 1: 0}}, not {dict(counts)}.")
    each = [whole_number(f"n_missing on side {side}", counts.get(side, 0), 0) for side in (0, 1)]
    total = missing_count(sum(each), seen.n_observed)
    nameless = NamelessNodes(
        total,
        sides=BOTH_SIDES.repeat(each),
        sides_known=True,
    )
    return replace(seen, nameless=nameless)


def with_related(seen: Observation, networks: Any) -> Observation:
    """Add the `networks`, each a graph or an observation, by name."""
    if not seen.named:
        raise ValueError(
            f"A related network helps only with nodes that have names. Say who is missing, with "
            f"{option('missing')} or {option('nonrespondents')}, or leave out {option('related')}."
        )
    if not isinstance(networks, Mapping):
        networks = {"the related network": networks}
    related = {}
    for name, other in networks.items():
        if not isinstance(other, Observation):
            other = whole_network(other)
        names = node_facts.own_names(seen, list(other.nodes))
        places = [seen.positions.get(node, -1) for node in names]
        relation = lay_over(seen, other, np.array(places))
        if not relation.ties.nnz:
            raise ValueError(
                f"No tie of {name!r} joins two nodes of the network to complete. It has names "
                f"such as {other.nodes[0]!r}, not {seen.nodes[0]!r}. Spell them alike."
            )
        if -1 in places:
            strangers = count(places.count(-1), "node")
            seen = seen.with_note(f"Left out {strangers} of {name} that this network lacks.")
        related[str(name)] = relation
    return replace(seen, related=related)
