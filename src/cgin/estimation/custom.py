"""Measure a statistic that the user gives as a function of a NetworkX graph."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import count
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd

from cgin.problem import Observation

Function = Callable[[nx.Graph], Any]
Functions = Function | Iterable[Function] | Mapping[str, Function]
Bounds = Mapping[str, tuple[float, float]]


def by_name(functions: Any) -> dict[str, Function]:
    """Return a function, a list of them or a dict of them, by the names of their rows."""
    if functions is None:
        return {}
    if isinstance(functions, str) or not isinstance(functions, Iterable):
        functions = [functions]
    table: dict = {}
    if isinstance(functions, Mapping):
        table.update(functions)
    else:
        for function in functions:
            unwrapped = getattr(function, "func", function)  # of a partial
            stem = getattr(unwrapped, "__name__", "<lambda>")
            name = stem = stem.replace("<lambda>", "statistic")
            numbers = count(2)
            while name in table:
                name = f"{stem}_{next(numbers)}"
            table[name] = function
    for function in table.values():
        if not callable(function):
            raise ValueError(
                "Give a function of a graph, such as networkx.transitivity, a list of them, or "
                f"a dict from name to function. {function!r} is not a function."
            )
    return table


def checked_bounds(bounds: Any, names: Iterable[str]) -> Bounds:
    """Return the ranges that a user gave for the statistics of these names."""
    try:
        ranges = {name: (float(low), float(high)) for name, (low, high) in bounds.items()}
    except (AttributeError, TypeError, ValueError) as error:
        raise ValueError(
            f"bounds must be a dict such as {{'transitivity': (0, 1)}}, not {bounds!r}."
        ) from error
    for name, (low, high) in ranges.items():
        if name not in names or not low <= high:
            raise ValueError(
                f"bounds cannot give {name!r} the range ({low:g}, {high:g}). Name one of your own "
                f"statistics, {list(names)}, and put the lower bound first."
            )
    return ranges


class OwnStatistic:
    """A user's function as a measure of observations. It gives a value for each of its rows.

    If it returns counts or shares by key, it is a *tally*: a key that a graph lacks counts as 0.
    For any other key, such as a group whose mean is taken, nothing is known on that graph.
    """

    def __init__(
        self,
        name: str,
        function: Function,
        bounds: tuple[float, float] | None,
        seen: Observation,
    ) -> None:
        self.name = name
        self.function = function
        self.seen = seen
        self.calls = 0
        self.notes: set[str] = set()
        try:
            value = self._apply(seen)
            self.observed = self._by_row(value)
        except Exception as error:
            raise ValueError(
                f"The statistic {name!r} failed on the observed graph, with {error!r}. It must "
                f"take a NetworkX {'Di' * seen.directed}Graph and return a number."
            ) from error
        self.has_keys = hasattr(value, "keys")
        observed = pd.Series(self.observed)
        kind = observed.dtype.kind
        is_per_node = self.has_keys and set(value.keys()) == set(seen.nodes)
        if kind not in "biuf" or is_per_node:
            raise ValueError(
                f"The statistic {name!r} must return a real number for the whole graph, or a "
                "vector, Series or dict of them. For a value at each node, use estimate_nodes."
            )
        if bounds and not observed.dropna().between(*bounds).all():
            raise ValueError(
                f"The statistic {name!r} is {observed.to_numpy().squeeze()} on the observed graph, "
                f"outside its bounds {bounds}. Widen the bounds."
            )
        self.bounds = (0, 1) if kind == "b" and not bounds else bounds
        self.is_tally = self.has_keys and (kind in "iu" or np.isclose(observed.sum(), 1))

    def __call__(self, part: Observation) -> dict[str, float]:
        """Return the values by row, or none if the function fails."""
        self.calls += 1
        try:
            found = self.observed if part is self.seen else self._by_row(self._apply(part))
            found = {row: np.float64(x) for row, x in found.items()}
        except Exception:
            return {}
        is_resized = not self.has_keys and len(found) != len(self.observed)
        if is_resized and any(map(np.isfinite, found.values())):
            raise ValueError(
                f"The statistic {self.name!r} returned {len(self.observed)} values for one graph "
                f"and {len(found)} for another. Pad or cut it to one length."
            )
        if self.is_tally:  # so that an empty tally does not pass for a failure
            return dict.fromkeys(self.observed, 0) | found
        return found

    def rows(self, results: np.ndarray) -> Iterator[tuple[str, tuple]]:
        """Yield each row's name, with its values on all the graphs, its bounds and its note."""
        table = pd.DataFrame([*results], dtype=float)
        table = table.where(np.isfinite(table))
        if self.is_tally:  # a key that the observed graph lacks gets a row too
            table = table.fillna(0).where(table.count(axis=1) > 0)
        else:
            table = table[[*self.observed]]
        for row, values in table.items():
            notes = [*self.notes]
            undefined = self.calls - values.count()
            if undefined:
                notes.append(f"undefined on {undefined} of {self.calls} graphs")
            bounds = self.bounds or _bounds_by_sign(values)
            yield row, (values, bounds, "; ".join(notes))

    def _apply(self, part: Observation) -> Any:
        """Each call gets a new graph, since the function may change it."""
        try:
            return self.function(part.to_graph())
        except Exception:
            graph = part.to_graph()
            pieces = nx.strongly_connected_components if part.directed else nx.connected_components
            largest = max(pieces(graph), key=len)
            if len(largest) == len(graph):
                raise
        graph.remove_nodes_from(set(graph) - largest)
        value = self.function(graph)
        self.notes.add("measured on the largest component of a graph in pieces")
        return value

    def _by_row(self, value: Any) -> dict[str, Any]:
        """Return a number, a vector, a dict, a dict of dicts or a table, by the names of rows."""
        if isinstance(value, pd.DataFrame):
            value = value.to_dict("index")
        if not hasattr(value, "keys"):
            if np.size(value) == 1:
                return {self.name: np.ravel(value)[0]}
            value = dict(enumerate(value))
        rows: dict = {}
        for key, entry in value.items():
            if isinstance(key, tuple):
                key = ", ".join(map(str, key))
            if isinstance(entry, Mapping):
                rows |= {f"{self.name}[{key}, {inner}]": x for inner, x in entry.items()}
            else:
                rows[f"{self.name}[{key}]"] = entry
        return rows


def _bounds_by_sign(values: pd.Series) -> tuple[float, float]:
    """With no sign of a value past zero, take it that a statistic cannot cross zero."""
    if values.min() >= 0:
        return 0, np.inf
    return -np.inf, np.inf if values.max() > 0 else 0
