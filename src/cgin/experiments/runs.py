"""A run is one call of a task. Its key names everything that its result depends on.

That includes code, by way of `revisions`.
"""

import hashlib
import inspect
import json
from collections.abc import Callable
from dataclasses import asdict, dataclass
from functools import cached_property
from itertools import product
from numbers import Real
from pathlib import Path
from typing import Any

import pandas as pd

from cgin.experiments.revisions import TASKS, method_revision
from cgin.methods.registry import MethodLike, find_method, method_file
from cgin.networks.datasets import NETWORKS
from cgin.networks.generators import GENERATORS

Numbers = dict[str, float]  # what a task returns
Task = Callable[..., Numbers]


@dataclass(frozen=True)
class Run:
    """A task and its keyword arguments."""

    task: Task
    arguments: dict[str, Any]

    @property
    def settings(self) -> dict[str, Any]:
        """The settings that its method is given."""
        return self.arguments.get("settings") or {}

    @cached_property
    def specification(self) -> dict[str, Any]:
        """The arguments with every default written out: the task's, the method's, the network's."""
        full: dict = {"task": self.task.__name__} | _defaults(self.task) | self.arguments
        revisions: dict[str, Any] = {"task_revision": TASKS.get(self.task.__name__)}
        if "method" in full:
            method = find_method(full["method"], self.settings)
            settings = method.configure(self.settings)
            revisions["revision"] = _revision(full["method"], settings)
            full["method"] = method.name
            if "settings" in full:
                full["settings"] = asdict(settings)
        if "network" in full and full["network"] not in NETWORKS:
            file = Path(full["network"]).expanduser()
            full["network"] = file.name
            if file.is_file():
                revisions["contents"] = _digest(file.read_bytes())
        if "parameters" in full:
            generator = GENERATORS.get(full["network"])
            defaults = _defaults(generator) if generator else {}
            full["parameters"] = defaults | (full["parameters"] or {})
        return full | {name: value for name, value in revisions.items() if value}

    @cached_property
    def key(self) -> str:
        """A hash of the specification, so that a changed default is another run."""
        return _digest(json.dumps(self.specification, sort_keys=True).encode())

    def on(self, device: str) -> "Run":
        """Return this run with a device such as "cuda" in its settings, if its method takes one."""
        if device == "cpu" or "device" not in self.specification.get("settings", {}):
            return self
        return Run(self.task, self.arguments | {"settings": self.settings | {"device": device}})

    def __str__(self) -> str:
        arguments = ", ".join(f"{name}={value!r}" for name, value in self.arguments.items())
        return f"{self.task.__name__}({arguments})"


Grid = list[Run]  # what an experiment returns


def grid(task: Task, **axes: Any) -> Grid:
    """Return a run for every combination of the values along `axes`.

    An axis is a list of values. A single name, number or dict stands for a list of one.

    Examples
    --------
    >>> from cgin.experiments import grid
    >>> from cgin.experiments.tasks import score
    >>> runs = grid(score, network="karate", method=["pa", "cgin"], seed=range(3))
    >>> len(runs), str(runs[0])
    (6, "score(network='karate', method='pa', seed=0)")
    """
    values = [[axis] if isinstance(axis, str | Real | dict) else axis for axis in axes.values()]
    return [Run(task, dict(zip(axes, cell, strict=True))) for cell in product(*values)]


def flat(scores: pd.DataFrame) -> Numbers:
    """Name each score `region/matching/metric/column`."""
    return cells(scores.set_index(["region", "matching", "metric"]).drop(columns="lift"))


def cells(columns: Any) -> Numbers:
    """Name each cell `row/.../column`, in a table or in a dict of its columns."""
    stacked = pd.DataFrame(columns, dtype=float).stack(future_stack=True)
    return {"/".join(map(str, names)): value for names, value in stacked.items()}


def _revision(method: MethodLike, settings: Any) -> int | str:
    """Return what tells this method's code from other code of the same name."""
    if callable(method):
        return id(method)
    if source := method_file(method):
        return _digest(source.read_bytes())
    return method_revision(method, settings)


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:12]


def _defaults(function: Callable) -> dict[str, Any]:
    parameters = inspect.signature(function).parameters.values()
    return {p.name: p.default for p in parameters if p.default is not p.empty and p.name != "seed"}
