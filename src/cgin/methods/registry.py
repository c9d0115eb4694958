"""Find a method: one of ours by name, a user's function, or a function in a user's file."""

import sys
from collections.abc import Callable, Iterable
from dataclasses import make_dataclass
from importlib import import_module
from importlib.util import module_from_spec, spec_from_file_location
from inspect import signature
from pathlib import Path
from typing import Any

import numpy as np

from cgin.methods.interface import FACTS, Method
from cgin.problem import Observation

# Name → (module, label in figures). A module loads on first use, since some import torch.
METHODS = {
    "cgin": ("gin", "C-GIN"),
    "masked": ("masked", "Masked"),
    "g-gcn": ("g_gcn", "G-GCN"),
    "kronem": ("kronem", "KronEM"),
    "pa": ("pa", "PA"),
    "random-de": ("random_de", "Random-De"),
    "copy": ("copying", "Copying"),
    "regrow": ("regrow", "Regrowing"),
    "named": ("named", "Pair model"),
}
DEFAULT_METHOD = "masked"
# A user's function sees these, and answers for them in the shape of its array.
PRESUMED_USES = frozenset({*FACTS, "mechanism"} - {"cap", "degrees", "within", "related"})

MethodLike = str | Callable[..., Any]


def find_method(method: MethodLike, keywords: Iterable[str] = ()) -> Method:
    """Return the method that a name, a function or a text such as "mine.py:fit" stands for.

    A function's settings are the `keywords` that it is to be called with.
    """
    if callable(method):
        name = getattr(getattr(method, "func", method), "__name__", type(method).__name__)
        return _from_function(method, name, keywords)
    source = method_file(method)
    if source:
        function = method.rpartition(":")[2]
        return _from_function(_load(source, function), f"{source.name}:{function}", keywords)
    if method not in list(METHODS):
        raise ValueError(
            f"Unknown method {method!r}. Choose from: {', '.join(METHODS)}; or give a function "
            "of your own, as in mine.py:fit."
        )
    module, _ = METHODS[method]
    return import_module(f"cgin.methods.{module}").METHOD


def method_file(method: MethodLike) -> Path | None:
    """Return the file that a text such as "mine.py:fit" names."""
    path = method.rpartition(":")[0] if isinstance(method, str) else ""
    return Path(path).expanduser() if path.endswith(".py") else None


def _from_function(function: Callable[..., Any], name: str, keywords: Iterable[str]) -> Method:
    def fit(seen: Observation, settings: Any, rng: np.random.Generator) -> Any:
        keywords = vars(settings)
        try:
            signature(function).bind(seen, rng, **keywords)
        except TypeError as error:
            rest = "".join(f", {key}=..." for key in keywords)
            raise ValueError(
                f"The method {name} cannot be called with (observation, rng{rest})."
            ) from error
        return function(seen, rng, **keywords)

    fields = [(key, object) for key in keywords]
    settings = make_dataclass("Settings", fields, frozen=True)
    uses = PRESUMED_USES.union(getattr(function, "uses", ()))
    return Method(name, fit, settings, uses)


def _load(path: Path, name: str) -> Callable[..., Any]:
    if not path.is_file():
        raise ValueError(f"The method's file {path} does not exist.")
    spec = spec_from_file_location(f"cgin_method_{path.stem}", path)
    assert spec and spec.loader
    module = sys.modules[spec.name] = module_from_spec(spec)
    folder = str(path.resolve().parent)
    sys.path.insert(0, folder)  # for the files beside it
    try:
        spec.loader.exec_module(module)
    except Exception as error:
        raise ValueError(f"Running {path.name} failed, with {error!r}.") from error
    finally:
        sys.path.remove(folder)
    function = getattr(module, name, None)
    if not callable(function):
        raise ValueError(f"{path.name} has no function {name!r}. Give it as FILE.py:FUNCTION.")
    return function
