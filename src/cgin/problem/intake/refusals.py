"""Refuse facts that contradict the observed ties or each other, or that count nodes twice."""

import numpy as np

from cgin.networks.words import some
from cgin.options import option
from cgin.problem.observed.observation import KnownPairs, Observation

ABOUT = (0.75, 1.5)  # a number of nodes is about the count if it lies between these multiples
FEW = 3  # fewer nodes than this are about any small count by chance


def refuse_contradictions(seen: Observation) -> None:
    """Raise a ValueError that names a node at fault, if there is one."""
    if seen.impossible:
        impossible = seen.ends[~KnownPairs(seen).possible(*seen.ends.T)]
        if len(impossible):
            u, v = seen.nodes[impossible[0]]
            raise ValueError(
                f"{u!r} has a tie to {v!r}, which is said to be impossible. Mend that tie, or what "
                f"was given as {option('impossible')} or {option('within')}."
            )
    _check_nominations(seen)
    if seen.degrees is not None:
        _check_degrees(seen, seen.degrees)


def _check_nominations(seen: Observation) -> None:
    n_sent = np.bincount(seen.ends[:, 0], minlength=seen.n_observed)
    spoke = seen.nodes[seen.nonrespondents & (n_sent > 0)]
    if seen.directed and len(spoke):
        raise ValueError(
            f"{spoke[0]!r} is listed as a non-respondent, but names others. Take it "
            "off the list, or check that each tie runs from who answered to who was named."
        )
    if seen.cap is None:
        return
    if not (seen.directed and seen.named):
        raise ValueError(
            f"A cap on nominations needs a directed survey ({option('directed', True)}) in "
            f"which it is known who is missing ({option('nonrespondents')} or "
            f"{option('missing')})."
        )
    if n_sent.max() > seen.cap:
        raise ValueError(
            f"{seen.nodes[n_sent.argmax()]!r} names {n_sent.max()} others, more than the cap of "
            f"{seen.cap}. Raise the cap, or leave it out."
        )


def _check_degrees(seen: Observation, degrees: np.ndarray) -> None:
    """No node has more neighbours than its true degree, or lacks more than are missing."""
    if (seen.stubs < 0).any():
        i = np.nanargmin(seen.stubs)
        raise ValueError(
            f"{seen.nodes[i]!r} has {seen.observed_degrees[i]} observed neighbours, more than its "
            f"true degree of {degrees[i]:.0f}. Mend that degree, or leave it blank."
        )
    if seen.count_range:
        seen = seen.with_count(seen.count_range[1])
    too_many = seen.missing[degrees[seen.n_observed :] >= seen.size]
    if len(too_many):
        raise ValueError(
            f"The true degree of {too_many[0]!r} is more than the {seen.size - 1:,} other nodes. "
            f"Mend that degree, or count further missing nodes with {option('n_missing')}."
        )
    if not seen.nameless:
        return
    room = np.bincount(seen.side_of[seen.n_named :], minlength=2)[seen.partner_sides]
    lacking = seen.stubs_to_nameless
    if (lacking > room).any():
        i = np.nanargmax(lacking - room)
        raise ValueError(
            f"By its true degree, {seen.nodes[i]!r} lacks {lacking[i]:.0f} neighbours, but the "
            f"number of missing nodes{' on the other side' * seen.two_mode} is only {room[i]}. "
            f"Mend that degree, or leave out {option('n_missing')} to have the count estimated."
        )
    fewest = seen.fewest_nameless.sum()
    if fewest > seen.nameless.count:
        raise ValueError(
            f"As no tie joins two groups, the true degrees call for at least {fewest:,} missing "
            f"nodes, not {seen.nameless.count:,}. Mend the degrees or {option('within')}, or leave "
            f"out {option('n_missing')} to have the count estimated."
        )


def refuse_unstated_direction(seen: Observation) -> None:
    """Refuse to take a survey as undirected if its rows run from who answered to who was named.

    An undirected list can put the respondents first too. But it has each tie under the respondent
    who comes earlier, and if it is sorted by name, it has the silent first as often as others.
    """
    u, v = seen.ends.T
    silent = seen.nonrespondents
    if silent[u].any() or silent[v].sum() < 5:
        return
    first_row = np.full(seen.n_observed, len(u))
    np.minimum.at(first_row, u, np.arange(len(u)))
    names = np.array(list(map(str, seen.nodes)))
    rank = np.argsort(np.lexsort([names, np.char.str_len(names)]))  # 9 comes before 10
    silent_come_early = rank[v[silent[v]]].min() < rank[u].max()
    is_sorted = silent_come_early and (rank[u] < rank[v]).all()
    if is_sorted or (first_row[v] < first_row[u]).any():
        raise ValueError(
            "No pair is listed both ways, but the non-respondents are only ever named, so the ties "
            f"seem to have directions. Read the file with {option('directed', True)} to infer whom "
            f"they would have named, or with {option('directed', False)} if every tie is mutual."
        )


def refuse_double_counting(seen: Observation) -> None:
    """Refuse if about as many nodes as were counted are marked, have no ties, or name nobody."""
    n_missing = seen.nameless.count
    marked = len(seen.named.silent)
    if n_missing / 2 <= marked <= 2 * n_missing:
        raise ValueError(
            f"The input already says what is missing: {marked:,} non-respondents. A count would "
            f"add {n_missing:,} further nodes. To infer the non-respondents' ties, leave out "
            f"{option('n_missing')}. To add the nodes as well, give "
            f"{option('nonrespondents', 'nonrespondent')}. To read blanks as no tie, give "
            f"{option('nonrespondents', [])}."
        )
    # By chance, so many nodes have no tie for each that has one: some do lose their last
    # neighbour, and some do answer and name nobody.
    stranded = 1.5 * n_missing / seen.n_observed
    symptoms = [("have no ties", "missing", seen.observed_degrees, stranded)]
    if seen.directed and not seen.two_mode:
        symptoms.append(("name nobody", "nonrespondents", np.diff(seen.arcs.indptr), 0.5))
    for what, cure, n_ties, by_chance in symptoms:
        found, with_one = np.bincount(n_ties[seen.respondents], minlength=2)[:2]
        is_about = ABOUT[0] <= found / n_missing <= ABOUT[1]
        if is_about and found >= FEW and found > by_chance * with_one:
            raise ValueError(
                f"{found:,} nodes of this network {what}, about as many as the {n_missing:,} said "
                "to be missing, so they may be counted twice. If they are the missing ones, list "
                f"them with {option(cure)} and give no count. If {n_missing:,} further nodes are "
                f"missing, add {option(cure, [])}."
            )


def refuse_unvisited_nodes(seen: Observation) -> None:
    """Refuse true degrees if far more nodes have no ties than would have lost them all."""
    degree = seen.observed_degrees
    true = degree + seen.stubs
    tied = (degree > 0) & (true >= degree)
    lost = 1 - degree[tied].sum() / max(true[tied].sum(), 1)  # the share of a node's ties
    # How many should have lost all their ties: of those whose true degree is known, and the rest.
    stranded = np.sum(lost ** true[true > 0])
    stranded += lost * np.isnan(true[degree == 1]).sum()
    alone = seen.nodes[(degree == 0) & (true != 0) & ~seen.nonrespondents]
    if len(alone) > 2 * stranded + FEW:
        raise ValueError(
            f"{len(alone):,} nodes of this network have no ties ({some(list(alone))}), too many to "
            "have lost them all, so they may be the very neighbours that the true degrees call "
            f"for. If their ties were never collected, list them with {option('missing')}. If "
            f"they were, add {option('missing', [])}."
        )
