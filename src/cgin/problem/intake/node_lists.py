"""Read who is missing and who did not answer: from a list, a mask or a yes-or-no attribute."""

import logging
from collections.abc import Hashable, ItemsView, Iterable, Mapping
from dataclasses import replace
from itertools import compress
from typing import Any

import numpy as np
import pandas as pd
from networkx.classes.reportviews import NodeDataView

from cgin.networks.blanks import ANSWERS
from cgin.networks.words import count, some
from cgin.options import option
from cgin.problem.intake.node_facts import column, own_names, plain
from cgin.problem.observed.gaps import NO_PAIRS, UnknownPairs
from cgin.problem.observed.network import objects
from cgin.problem.observed.observation import Observation

logger = logging.getLogger(__name__)
MARKS = ANSWERS | {"1": 1, "1.0": 1, "0": 0, "0.0": 0, "": 0}

Names = Iterable[Hashable] | str


def with_listed_nodes(
    network: Observation,
    missing: Names | None,
    nonrespondents: Names | None,
) -> Observation:
    """Make the nodes `missing` absent, and put `nonrespondents` in place of those marked."""
    lost = _listed(network, missing, "missing")
    silent = _listed(network, nonrespondents, "nonrespondents")
    if silent and network.positions.keys().isdisjoint(silent):
        raise ValueError(
            f"None of the non-respondents ({some(silent)}) is in the network, which has names "
            f"such as {network.nodes[0]!r}. Spell them as it does. If nobody named them, add them "
            f"to it first, as {option('nodes')} does for a file."
        )
    seen = _with_nodes(network, lost + silent)
    if nonrespondents is not None:
        blank = seen.blank_pairs if silent else NO_PAIRS
        positions = np.sort(seen.positions_of(silent))
        seen = replace(seen, named=UnknownPairs(positions, blank=blank))
    if not lost:
        return seen
    absent = seen.positions_of(lost)
    tied = absent[np.isin(absent, seen.ends)]
    if len(tied):
        raise ValueError(
            f"{seen.nodes[tied[0]]!r} is listed as missing, but has ties. If others named such "
            f"nodes, list them with {option('nonrespondents')} instead."
        )
    return seen.among(np.delete(np.arange(seen.n_observed), absent), absent)


def _with_nodes(seen: Observation, names: list) -> Observation:
    """Add those of the `names` that the network does not hold yet, with no ties, and say so."""
    new = [name for name in dict.fromkeys(names) if name not in seen.positions]
    if not new:
        return seen
    if seen.two_mode:
        raise ValueError(
            f"The side of {new[0]!r} is not known. Add it to the network, with the node attribute "
            "'bipartite' set to 0 or 1."
        )
    note = f"Added {count(len(new), 'listed node')} that the network lacked: {some(new)}."
    logger.warning("%s", note)
    return replace(
        seen.with_note(note),
        nodes=np.append(seen.nodes, objects(new)),
        node_data=np.append(seen.node_data, objects({} for _ in new)),
    )


def _listed(seen: Observation, given: Any, what: str) -> list:
    """Return the nodes that `given` lists or marks, each once."""
    if given is None:
        return []
    if isinstance(given, str):
        source = f"The attribute {given!r} cannot mark the {what}"
        return _marked(seen.nodes, column(seen, given), source)
    if not isinstance(given, Iterable):
        raise ValueError(f"{what} takes a list of nodes, not {given!r}. A count is n_missing.")
    if isinstance(given, pd.DataFrame):
        given = given.squeeze(axis=1)
    if isinstance(given, Mapping | ItemsView | NodeDataView):
        given = dict(given)
        names = list(given)
        values = list(given.values())
        is_mask = any(word and word in MARKS for word in map(_word, values))
    else:
        names = values = list(map(_name, plain(given)))
        is_mask = _is_mask(values, given, seen.n_observed)
        if is_mask:
            names = list(given.index if isinstance(given, pd.Series) else seen.nodes)
    if is_mask:
        names = _marked(names, values, f"The values given cannot mark the {what}")
    return list(dict.fromkeys(own_names(seen, names)))


def _name(item: Any) -> Hashable:
    """Return a name from a list or a tensor. `mask.nonzero()` puts each in a row of its own."""
    item = plain(item)
    if not isinstance(item, list):
        return item
    return item[0] if len(item) == 1 else tuple(item)


def _is_mask(values: list, given: Any, n_nodes: int) -> bool:
    """Nodes may be named 0 and 1, so those are marks only by name, or if every node has one."""
    if any(isinstance(value, bool) for value in values):
        return True
    is_by_name = isinstance(given, pd.Series) and given.index.dtype.kind == "O"
    are_marks = MARKS.keys() >= set(map(_word, values))
    return are_marks and (is_by_name or len(values) == n_nodes > 2)


def _marked(names: list | np.ndarray, values: list, refusal: str) -> list:
    """Return the names whose value says yes."""
    words = list(map(_word, values))
    odd = set(words).difference(MARKS)
    if odd:
        raise ValueError(
            f"{refusal}: {min(odd)!r} is no mark. Use yes and no, true and false, or 1 and 0."
        )
    if len(words) != len(names):
        raise ValueError(
            f"A mask needs a value for each of the graph's {len(names):,} nodes, in their order, "
            f"not {len(words):,}."
        )
    return list(compress(names, map(MARKS.get, words)))


def _word(value: Any) -> str:
    if pd.isna(value) is True:
        return ""
    return str(plain(value)).strip().lower()
