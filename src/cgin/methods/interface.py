"""What a method declares: how to fit it, its settings, and the facts that it uses."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from numbers import Real
from typing import Any, Literal, get_args, get_origin, get_type_hints

import numpy as np

from cgin.checks import one_of, whole_number
from cgin.options import option
from cgin.problem import Observation

# The facts that no shared step can enforce: their names for users, and the options behind them.
FACTS = {
    "nameless": ("a count of nameless nodes", "n_missing"),
    "absent": ("the names of missing nodes", "missing"),
    "nonrespondents": ("non-respondents or unknown ties", "nonrespondents"),
    "cap": ("a cap on nominations", "cap"),
    "attributes": ("node attributes", "attributes"),
    "observed_attributes": ("node attributes, where no missing node has a name", "attributes"),
    "related": ("related networks", "related"),
    "degrees": ("true degrees", "degrees"),
    "within": ("groups that nameless nodes must keep within", "within"),
}
ADDS_NODES = frozenset({"nameless", "absent"})  # what any method for the paper's problem can do


class UnusedFactError(ValueError):
    """The method would have to ignore something that is known."""


@dataclass(frozen=True)
class NoSettings:
    """For a method that has none."""


@dataclass(frozen=True)
class Method:
    """A way to fill gaps. Each of ours is declared as `METHOD` in its module.

    Attributes
    ----------
    name : str
        The word that selects it.
    fit : function of an observation, settings and a generator
        Returns an `EdgeModel`, or an array like `Completion.probabilities`.
    settings : frozen dataclass
        Its fields are the keywords that the method takes. Their annotations are checked.
    uses : frozenset of str
        Those of `FACTS` that it takes into account, and "mechanism" if it does that too.
    preset : function of settings
        Returns the defaults that those settings imply.
    """

    name: str
    fit: Callable[[Observation, Any, np.random.Generator], Any]
    settings: type = NoSettings
    uses: frozenset[str] = ADDS_NODES
    preset: Callable[[Any], dict[str, Any]] = lambda settings: {}

    def configure(self, keywords: dict[str, Any]) -> Any:
        """Return its checked settings. Keywords win over the preset that they name."""
        hints = get_type_hints(self.settings)
        if "device" in keywords and "device" not in hints:
            raise ValueError(
                f"The method {self.name} runs only on the CPU. Leave out {option('device')}, or "
                f"give {option('method', 'cgin')}, which can train on a GPU."
            )
        for name in keywords:
            if name not in hints:
                raise ValueError(
                    f"The method {self.name!r} has no setting {name!r}. "
                    f"Its settings: {', '.join(hints) or 'none'}."
                )
        given = {name: _checked(name, value, hints[name]) for name, value in keywords.items()}
        defaults = self.preset(self.settings(**given))
        return self.settings(**defaults | given)

    def check_facts(self, seen: Observation, default: "Method") -> None:
        """Refuse an observation that holds a fact which this method would ignore."""
        for fact in sorted(seen.facts - self.uses):
            what, keyword = FACTS[fact]
            cure = f"leave out {option(keyword)}"
            if keyword in ("nonrespondents", "attributes"):  # which are found unless turned off
                cure = f"give {option(keyword, [])}"
            if fact in default.uses:
                cure = f"use {option('method', default.name)}, or {cure}"
            raise UnusedFactError(f"The method {self.name} cannot use {what}: {cure}.")


def _checked(name: str, value: Any, hint: Any) -> Any:
    """Counts are at least 1, and real numbers are finite and not negative. Other types pass."""
    if value is None and hint in (int | None, float | None):
        return None
    if get_origin(hint) is Literal:
        one_of(name, value, get_args(hint))
    elif hint in (int, int | None):
        return whole_number(name, value)
    elif hint in (float, float | None):
        is_number = isinstance(value, Real) and not isinstance(value, bool)
        if not (is_number and 0 <= value < math.inf):
            raise ValueError(f"{name} must be a finite number of at least 0, not {value!r}.")
        return float(value)
    elif hint in (bool, str) and not isinstance(value, hint):
        raise ValueError(f"{name} must be of type {hint.__name__}, not {value!r}.")
    return value
