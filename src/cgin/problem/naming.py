"""Find the nodes that a user means: by name, or by an attribute."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from cgin.problem.observation import Observation, objects

YES, NO = {"true", "yes", "y", "x", "1", "1.0"}, {"false", "no", "n", "0", "0.0", ""}


def named_nodes(seen: Observation, given: Iterable[Hashable] | str | None, what: str) -> list:
    """Return the nodes in a list, or those that the yes-or-no attribute `given` marks."""
    if given is None:
        return []
    if not isinstance(given, str):
        if not isinstance(given, Iterable):
            raise ValueError(f"{what} takes a list of nodes, not {given!r}. A count is n_missing.")
        return list(dict.fromkeys(_own_names(seen, given)))
    marks = ["" if pd.isna(mark) else str(mark).strip().lower() for mark in _column(seen, given)]
    if odd := set(marks) - YES - NO:
        raise ValueError(
            f"The attribute {given!r} cannot mark the {what}: it holds {min(odd)!r}. "
            "Use yes and no, true and false, or 1 and 0."
        )
    return [node for node, mark in zip(seen.nodes, marks, strict=True) if mark in YES]


def add_nodes(seen: Observation, names: list) -> Observation:
    """Add those of `names` that the network does not hold yet, with no ties."""
    held = set(seen.nodes) if names else set()
    new = objects(name for name in dict.fromkeys(names) if name not in held)
    if not len(new):
        return seen
    if seen.two_mode:
        raise ValueError(
            f"The side of {new[0]!r} is not known. Add it to the network, with the node attribute "
            "'bipartite' set to 0 or 1."
        )
    return replace(
        seen,
        nodes=np.concatenate([seen.nodes, new]),
        node_data=np.concatenate([seen.node_data, objects({} for _ in new)]),
        nonrespondents=np.pad(seen.nonrespondents, (0, len(new))),
    )


def true_degrees(seen: Observation, given: Mapping[Hashable, float] | str) -> np.ndarray:
    """Return each node's true degree, from an attribute or a mapping. Unknown ones are NaN."""
    if isinstance(given, str):
        values = _column(seen, given)
    else:
        try:
            listed = dict(given)
        except (TypeError, ValueError) as error:
            raise ValueError(
                "degrees takes an attribute's name, or a mapping from node to true degree."
            ) from error
        listed = dict(zip(_own_names(seen, listed), listed.values(), strict=True))
        values = [listed.get(node) for node in seen.nodes]
    typed = pd.Series(values, dtype=object)
    blank = typed.isna() | typed.astype(str).str.strip().isin(["", "NA", "N/A", "NaN", "nan"])
    degrees = pd.to_numeric(typed.mask(blank), errors="coerce").to_numpy(dtype=float)
    with np.errstate(invalid="ignore"):
        wrong = np.flatnonzero(~blank.to_numpy() & ~((degrees >= 0) & (degrees % 1 == 0)))
    if len(wrong):
        raise ValueError(
            f"The true degree of {seen.nodes[wrong[0]]!r} is {values[wrong[0]]!r}. It must be a "
            "whole number, or blank if it is not known."
        )
    if blank.all():
        raise ValueError("No observed node has a true degree. Check the names of the nodes.")
    return degrees


def _column(seen: Observation, name: str) -> list[Any]:
    if not any(name in data for data in seen.node_data):
        held = dict.fromkeys(str(key) for data in seen.node_data for key in data)
        raise ValueError(
            f"No node has the attribute {name!r}. They have: {', '.join(held) or 'none'}. "
            "Attributes can come from a node table, with --nodes (nodes=)."
        )
    return [data.get(name) for data in seen.node_data]


def _own_names(seen: Observation, names: Iterable[Hashable]) -> list:
    """A file's nodes are text, so 7 means the node "7" unless there is a node 7."""
    held, by_text = set(seen.nodes), {str(node): node for node in seen.nodes}
    return [name if name in held else by_text.get(str(name), name) for name in names]
