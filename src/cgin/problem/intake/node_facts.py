"""Read what a user says of particular nodes.

That is who is missing or did not answer (a list, a mask or a yes-or-no attribute), and the nodes'
attributes, groups, true degrees and impossible ties.
"""

import logging
from collections.abc import Hashable, ItemsView, Iterable, Mapping
from dataclasses import replace
from itertools import compress
from typing import Any

import numpy as np
import pandas as pd
from networkx.classes.reportviews import NodeDataView

from cgin.networks.blanks import ANSWERS, is_blank
from cgin.networks.reading.names import check_not_alike
from cgin.networks.simplify import columns_of
from cgin.networks.words import count, some
from cgin.options import option
from cgin.problem.observed.attributes import usable
from cgin.problem.observed.gaps import NO_PAIRS, UnknownPairs
from cgin.problem.observed.network import objects
from cgin.problem.observed.observation import Observation

logger = logging.getLogger(__name__)
OUR_MARKS = ("inferred", "nonrespondent", "bipartite")
MARKS = ANSWERS | {"1": 1, "1.0": 1, "0": 0, "0.0": 0, "": 0}

Names = Iterable[Hashable] | str


# Who is missing, and who did not answer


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
    return replace(
        seen.with_warning(note),
        nodes=np.append(seen.nodes, objects(new)),
        node_data=np.append(seen.node_data, objects({} for _ in new)),
    )


def _listed(seen: Observation, given: Any, what: str) -> list:
    """Return the nodes that `given` lists or marks, each once."""
    if given is None:
        return []
    if isinstance(given, str):
        source = f"The attribute {given!r} cannot mark the {what}"
        return _marked(seen.nodes, _column(columns_of(seen.node_data), given), source)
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
        names = values = list(map(_name, _plain(given)))
        is_mask = _is_mask(values, given, seen.n_observed)
        if is_mask:
            names = list(given.index if isinstance(given, pd.Series) else seen.nodes)
    if is_mask:
        names = _marked(names, values, f"The values given cannot mark the {what}")
    return list(dict.fromkeys(own_names(seen, names)))


def _name(item: Any) -> Hashable:
    """Return a name from a list or a tensor. `mask.nonzero()` puts each in a row of its own."""
    item = _plain(item)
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
    return str(_plain(value)).strip().lower()


# What else is known of the nodes


def attribute_table(
    seen: Observation,
    listed: list,
    given: Any,
    spent: list[str],
) -> pd.DataFrame:
    """Return the usable attributes of all nodes, less the columns `spent` on saying something else.

    A matrix that is `given` has a row for each of the nodes `listed`.
    """
    if isinstance(given, pd.DataFrame):
        return usable(_rows_by_name(seen, given))
    if getattr(given, "ndim", 1) == 2:
        return usable(_vectors(seen, listed, given))
    table = pd.DataFrame(list(seen.node_data), dtype=object)
    table = table.drop(columns=[*OUR_MARKS, *spent], errors="ignore")
    if given is None:
        return usable(table)
    wanted = [given] if isinstance(given, str) else list(given)
    columns = {name: _column(table, name) for name in wanted}
    table = usable(pd.DataFrame(columns, table.index))
    unusable = [name for name in wanted if name not in table]
    if unusable:
        raise ValueError(
            f"Ties cannot be predicted from {some(unusable)}. An attribute needs numbers, vectors "
            "or categories that vary: not one value, serial numbers or names. Group its "
            f"values, or take it out of {option('attributes')}."
        )
    return table


def _rows_by_name(seen: Observation, table: pd.DataFrame) -> pd.DataFrame:
    rows = _in_order(seen, table.index, range(len(table)), "attributes")
    if set(rows) == {None}:
        raise ValueError("A table of attributes needs the nodes' names as its index, each once.")
    table = table.reset_index(drop=True)
    return table.reindex(rows).reset_index(drop=True)


def _vectors(seen: Observation, listed: list, matrix: Any) -> pd.DataFrame:
    if matrix.shape[0] != len(listed):
        raise ValueError(
            f"A matrix of attributes needs a row for each of the graph's {len(listed):,} "
            f"nodes, in their order, not {matrix.shape[0]:,}."
        )
    if hasattr(matrix, "toarray"):
        matrix = matrix.toarray()
    rows = _in_order(seen, listed, np.asarray(matrix), "attributes")
    return pd.DataFrame({"x": objects(rows)})


def ruled_out(seen: Observation, pairs: Iterable | None) -> np.ndarray:
    """Return the impossible pairs of `seen`, and these further `pairs` of names."""
    ends = []
    try:
        for u, v in [] if pairs is None else _plain(pairs):
            ends += [u, v]
    except (TypeError, ValueError) as error:
        raise ValueError("impossible takes pairs of nodes, as in [('Ana', 'Bo')].") from error
    ends = own_names(seen, ends)
    for end in ends:
        if end not in seen.positions:
            raise ValueError(f"{end!r} is in an impossible pair, but not in the network.")
    given = seen.positions_of(ends).reshape(-1, 2)
    return np.vstack([seen.ruled_out, given])


def groups_of(seen: Observation, name: str) -> tuple[np.ndarray, pd.Index]:
    """Return each named node's place among the sorted values of an attribute, and those values.

    A blank has the place −1.
    """
    if not isinstance(name, Hashable):
        raise ValueError(f"Give one attribute's name, not {name!r}. Join several into one first.")
    held = dict(seen.attributes) | columns_of(seen.node_data)
    values = pd.Series(_column(held, name), dtype=object)
    text = values.map(str).str.strip()
    text = text.str.replace(r"^(-?\d+)\.0$", r"\1", regex=True)  # class 2.0 is class 2
    return text.mask(is_blank(values)).factorize(sort=True)


def true_degrees(
    seen: Observation,
    given: Mapping[Hashable, float] | str,
) -> np.ndarray:
    """Return each node's true degree, from an attribute or a mapping. Unknown ones are NaN."""
    if isinstance(given, str):
        values = _column(columns_of(seen.node_data), given)
    else:
        try:
            listed = dict(given)
        except (TypeError, ValueError) as error:
            raise ValueError(
                "degrees takes an attribute's name, or a mapping from node to true degree."
            ) from error
        values = _in_order(seen, listed, listed.values(), "true degrees")
    typed = pd.Series(values, dtype=object)
    blank = is_blank(typed)
    if blank.all():
        raise ValueError("No observed node has a true degree. Check the names of the nodes.")
    degrees = pd.to_numeric(typed.mask(blank), errors="coerce").astype(float)
    is_count = (degrees >= 0) & (degrees % 1 == 0)
    is_right = blank | is_count
    if not is_right.all():
        wrong = is_right.argmin()
        raise ValueError(
            f"The true degree of {seen.names[wrong]!r} is {values[wrong]!r}. It must be a "
            "whole number, or blank if it is not known."
        )
    return degrees.to_numpy()


# Finding nodes and attributes by name


def _column(held: dict | pd.DataFrame, name: str) -> Any:
    """Return each named node's value of one of the attributes `held`."""
    if name not in held:
        raise ValueError(
            f"No node has the attribute {name!r}. They have: "
            f"{', '.join(map(str, held)) or 'none'}. "
            f"Attributes can come from a node table, with {option('nodes')}."
        )
    return held[name]


def _plain(given: Any) -> Any:
    """Return a tensor, an array or a table as plain Python values."""
    if isinstance(given, pd.DataFrame):
        given = given.to_numpy()
    return given.tolist() if hasattr(given, "tolist") else given


def own_names(seen: Observation, names: list) -> list:
    """Spell names as `seen` does. A file's nodes are text, so 7 may mean the node "7"."""
    if not names:
        return names
    by_text = {str(node): node for node in seen.names}
    own = [name if name in seen.positions else by_text.get(str(name), name) for name in names]
    check_not_alike(set(own), seen.positions)
    return own


def _in_order(seen: Observation, names: Iterable, values: Iterable, what: str) -> list:
    """Return each named node's value, or None. Warn of the `names` that no node has."""
    own = own_names(seen, list(map(_plain, names)))
    by_name = dict(zip(own, values, strict=True))
    if len(by_name) < len(own):
        raise ValueError(f"The {what} list a node twice. Give the nodes' names, each once.")
    strangers = [name for name in own if name not in seen.positions]
    if 0 < len(strangers) < len(own):
        logger.warning("Left out the %s of nodes not in the network: %s.", what, some(strangers))
    return list(map(by_name.get, seen.names))
