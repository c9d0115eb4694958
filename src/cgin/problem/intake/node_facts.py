"""Read what a user says of particular nodes: attributes, groups, true degrees, impossible ties."""

import logging
from collections.abc import Collection, Hashable, Iterable, Mapping
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd

from cgin.networks.blanks import is_blank
from cgin.networks.reading.names import check_not_alike
from cgin.networks.words import some
from cgin.options import option
from cgin.problem.observed.attributes import usable
from cgin.problem.observed.gaps import ImpossiblePairs
from cgin.problem.observed.network import objects
from cgin.problem.observed.observation import Observation

logger = logging.getLogger(__name__)
OUR_MARKS = ("inferred", "nonrespondent", "bipartite")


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
    for name in wanted:
        _check_held(name, table)
    table = usable(table[wanted])
    unusable = [name for name in wanted if name not in table]
    if unusable:
        raise ValueError(
            f"Ties cannot be predicted from {some(unusable)}. An attribute needs numbers, vectors "
            "or categories that vary: not one value, serial numbers or names. Group its "
            f"values, or take it out of {option('attributes')}."
        )
    return table


def _rows_by_name(seen: Observation, table: pd.DataFrame) -> pd.DataFrame:
    rows = _by_name(seen, table.index, range(len(table)), "attributes")
    has_repeats = len(rows) < len(table)
    if has_repeats or rows.keys().isdisjoint(seen.names):
        raise ValueError("A table of attributes needs the nodes' names as its index, each once.")
    wanted = [rows.get(name, -1) for name in seen.names]
    table = table.reset_index(drop=True)
    return table.reindex(wanted).reset_index(drop=True)


def _vectors(seen: Observation, listed: list, matrix: Any) -> pd.DataFrame:
    if matrix.shape[0] != len(listed):
        raise ValueError(
            f"A matrix of attributes needs a row for each of the graph's {len(listed):,} "
            f"nodes, in their order, not {matrix.shape[0]:,}."
        )
    if hasattr(matrix, "toarray"):
        matrix = matrix.toarray()
    rows = dict(zip(listed, np.asarray(matrix), strict=True))
    return pd.DataFrame({"x": objects(map(rows.get, seen.names))})


def impossible_pairs(
    seen: Observation,
    within: str | None,
    pairs: Iterable | None,
) -> ImpossiblePairs:
    """Return those of `seen`, the `pairs` of names, and all between two values of `within`."""
    ends = []
    try:
        for u, v in [] if pairs is None else plain(pairs):
            ends += [u, v]
    except (TypeError, ValueError) as error:
        raise ValueError("impossible takes pairs of nodes, as in [('Ana', 'Bo')].") from error
    ends = own_names(seen, ends)
    for end in ends:
        if end not in seen.positions:
            raise ValueError(f"{end!r} is in an impossible pair, but not in the network.")
    given = seen.positions_of(ends).reshape(-1, 2)
    listed = np.vstack([seen.impossible.listed, given])
    groups = None
    if within is not None:
        groups, _ = groups_of(seen, within)
    return ImpossiblePairs(listed, groups)


def groups_of(seen: Observation, name: str) -> tuple[np.ndarray, pd.Index]:
    """Return each named node's place among the sorted values of an attribute, and those values.

    A blank has the place −1.
    """
    if not isinstance(name, Hashable):
        raise ValueError(f"Give one attribute's name, not {name!r}. Join several into one first.")
    if name in seen.attributes and name not in _held(seen):
        values = seen.attributes[name].astype(object)
    else:
        values = pd.Series(column(seen, name), dtype=object)
    text = values.map(str).str.strip()
    text = text.str.replace(r"^(-?\d+)\.0$", r"\1", regex=True)  # class 2.0 is class 2
    return text.mask(is_blank(values)).factorize(sort=True)


def true_degrees(
    seen: Observation,
    given: Mapping[Hashable, float] | str,
) -> np.ndarray:
    """Return each node's true degree, from an attribute or a mapping. Unknown ones are NaN."""
    if isinstance(given, str):
        values = column(seen, given)
    else:
        try:
            listed = dict(given)
        except (TypeError, ValueError) as error:
            raise ValueError(
                "degrees takes an attribute's name, or a mapping from node to true degree."
            ) from error
        by_name = _by_name(seen, listed, listed.values(), "true degrees")
        values = list(map(by_name.get, seen.names))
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


def column(seen: Observation, name: str) -> list[Any]:
    """Return each named node's value of an attribute."""
    _check_held(name, _held(seen))
    return [data.get(name) for data in seen.node_data]


def _held(seen: Observation) -> dict:
    """Return the names of the nodes' attributes, as its keys."""
    return dict.fromkeys(chain.from_iterable(seen.node_data))


def _check_held(name: str, held: Collection) -> None:
    if name not in held:
        raise ValueError(
            f"No node has the attribute {name!r}. They have: "
            f"{', '.join(map(str, held)) or 'none'}. "
            f"Attributes can come from a node table, with {option('nodes')}."
        )


def plain(given: Any) -> Any:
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


def _by_name(seen: Observation, names: Iterable, values: Iterable, what: str) -> dict:
    """Return the `values` under the names that `seen` uses, and warn of those that no node has."""
    own = own_names(seen, list(map(plain, names)))
    strangers = [name for name in own if name not in seen.positions]
    if 0 < len(strangers) < len(own):
        logger.warning("Left out the %s of nodes not in the network: %s.", what, some(strangers))
    return dict(zip(own, values, strict=True))
