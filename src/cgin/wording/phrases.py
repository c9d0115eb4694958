"""Short phrases for a chapter's prose and captions."""

from collections.abc import Iterable, Sequence
from typing import Any

import pandas as pd

from cgin.experiments.inference import Interval, t_interval
from cgin.labels import label
from cgin.networks.words import joined


def stored(*experiments: str) -> str:
    """Return the sentence that ends the caption of anything drawn from stored results."""
    command = " ".join(["cgin reproduce", *experiments, "--fresh"])
    return f"Stored results; `{command}` recomputes them."


def listed(names: Iterable[Any]) -> str:
    """Return the reader's names for some networks or methods, as "A, B and C"."""
    return joined([str(label(name)) for name in names])


def span(values: pd.Series, digits: int = 2) -> str:
    """Return the range of some numbers, as "from −0.01 to 0.25"."""
    return f"from {values.min():z.{digits}f} to {values.max():z.{digits}f}".replace("-", "−")


def interval_text(found: Interval, margins: Sequence[float] = (0,)) -> str:
    """Return a difference and its interval, as "+0.020 (−0.010 to +0.050)".

    There are three decimals, or more where a bound would round onto one of the `margins`.
    """
    digits = 3
    while any(round(end, digits) == m != end for m in margins for end in (found.low, found.high)):
        digits += 1
    mean, low, high = (f"{x:+.{digits}f}" for x in (found.mean, found.low, found.high))
    return f"{mean} ({low} to {high})".replace("-", "−")


def live_difference(what: str, differences: pd.Series) -> str:
    """Report a live run's differences, one for each split, and say if they are too noisy."""
    found = t_interval(differences)
    if found.n < 2:
        return "One split cannot show how much of this result is chance. Raise `repeats`."
    sentence = f"On these {found.n} splits, {what} is {interval_text(found)}, with a 95% interval."
    if found.low <= 0 <= found.high:
        sentence += (
            " That includes zero, so **this run is too noisy to tell**: raise `repeats`, or take "
            "a larger network."
        )
    return sentence


def live_contest(scores: pd.DataFrame, by: str) -> str:
    """Report the lead of the best value of `by` over the worst."""
    wide = scores.pivot_table("value", "seed", by)
    if len(wide.columns) < 2:
        return ""
    first, other = wide.mean().sort_values(ascending=False).index[[0, -1]]
    what = f"the lead of “{label(first)}” over “{label(other)}”"
    return live_difference(what, wide[first] - wide[other])
