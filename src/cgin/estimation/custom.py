"""Measure what a user gives as a function of a NetworkX graph: a statistic, or a node measure."""

from collections.abc import Callable, Iterable, Iterator, Mapping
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
            number = 1
            while name in table:
                number += 1
                name = f"{stem}_{number}"
            table[name] = function
    for function in table.values():
        if not callable(function):
            raise ValueError(
                "Give a function of a graph, such as networkx.transitivity, a list of them, or "
                f"a dict from name to function. {function!r} is not a function."
            )
    return table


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
                f"outside its bounds {bounds}. Widen them, or put the lower one first."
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
            # With no bounds given, a statistic that never crossed zero is taken to be unable to.
            least = 0 if values.min() >= 0 else -np.inf
            most = np.inf if least == 0 or values.max() > 0 else 0
            bounds = self.bounds or (least, most)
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


def own_statistics(
    seen: Observation,
    functions: Functions | None,
    bounds: Bounds,
) -> list[OwnStatistic]:
    """Check a user's functions and their `bounds`, and try each on the observed network."""
    table = by_name(functions)
    try:
        ranges = {name: (float(low), float(high)) for name, (low, high) in bounds.items()}
    except (AttributeError, TypeError, ValueError) as error:
        raise ValueError(
            f"bounds must be a dict such as {{'transitivity': (0, 1)}}, not {bounds!r}."
        ) from error
    for name in ranges:
        if name not in table:
            raise ValueError(
                f"bounds cannot give {name!r} a range. Name one of your own statistics, {[*table]}."
            )
    return [OwnStatistic(name, table[name], ranges.get(name), seen) for name in table]


def own_measure(
    name: str,
    function: Function,
    part: Observation,
) -> np.ndarray:
    """Measure a user's function, from a graph to a number for each node."""
    try:
        values = dict(function(part.to_graph()))
        return np.array([values[node] for node in part.nodes], float)
    except Exception as error:
        raise ValueError(
            f"The measure {name!r} failed, with {error!r}. It must take any NetworkX graph, "
            "even one in pieces, and return a dict with a number for every node."
        ) from error
