"""Say where stored results came from, and show the verdict on a claim."""

import numpy as np
import pandas as pd

from cgin.experiments import claims
from cgin.experiments.evidence import View
from cgin.experiments.inference import Interval, verdict
from cgin.plots.page import anchor, say, table


def stored(*experiments: str) -> str:
    """Return the sentence that ends the caption of anything drawn from stored results."""
    command = " ".join(["cgin reproduce", *experiments, "--fresh"])
    return f"Stored results; `{command}` recomputes them."


def show_claim(number: int, view: View | None = None) -> None:
    """Show a claim, its verdict, and the tests that the verdict rests on."""
    found = verdict(claims.tests_of(number, view))
    claim = f"{anchor(f'claim-{number}')}**Claim {number}.** {claims.CLAIMS[number].text}."
    say(f"> {claim}\n>\n> Verdict: **{found}**.")
    table(
        tests_table(number, view),
        caption=f"Claim {number} tested on stored results, by [the rule](verdicts#the-rule).",
    )


def tests_table(number: int, view: View | None = None) -> pd.DataFrame:
    """Return a claim's tests in words: the outcome, what was claimed and what was found."""
    rows = [
        {
            "statement": test.statement,
            "outcome": test.outcome.capitalize(),
            "claimed": f"{test.quantity} {_range(test.above, test.below)}",
            "found (95% interval)": interval_text(test.found),
        }
        for test in claims.tests_of(number, view)
    ]
    return pd.DataFrame(rows)


def interval_text(found: Interval) -> str:
    """Return a difference and its interval, as "+0.020 (−0.010 to +0.050)"."""
    return f"{found.mean:+z.3f} ({found.low:+z.3f} to {found.high:+z.3f})".replace("-", "−")


def _range(above: float, below: float) -> str:
    if np.isfinite(above) and np.isfinite(below):
        return f"within ±{below:g}"
    return (f"above {above:g}" if np.isfinite(above) else f"below {below:g}").replace("-", "−")


def show_verdicts() -> None:
    """Show the table of all claims and their verdicts."""
    found = claims.verdicts()
    tests = found[["supported", "undecided", "contradicted"]].sum(axis=1)
    passed = (
        found.supported.astype(str) + "\N{NO-BREAK SPACE}of\N{NO-BREAK SPACE}" + tests.astype(str)
    )
    rows = {
        "claim": [
            f"{c.Index}. [{c.text}]({c.chapter}#claim-{c.Index})" for c in found.itertuples()
        ],
        "verdict": "**" + found.verdict.str.capitalize() + "** (" + passed + ")",
    }
    table(
        pd.DataFrame(rows).reset_index(drop=True),
        caption="The paper's claims, in our words. In brackets: how many tests support each.",
        markdown=list(rows),
    )
