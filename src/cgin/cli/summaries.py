"""What `cgin complete` and `cgin evaluate` print."""

from pathlib import Path
from textwrap import fill

import pandas as pd

from cgin.assessment import Assessment
from cgin.estimation import caution
from cgin.problem import Completion

MEANINGS = {
    "ap_all_pairs": "average precision on the hidden nodes' edges",
    "co_neighbour_ap": "average precision on the pairs that share a hidden neighbour",
}


def printable(name: object) -> str:
    """Return a user's text with its control characters spelt out, so a terminal obeys none."""
    return "".join(c if c.isprintable() else repr(c)[1:-1] for c in str(name))


def completed(
    result: Completion, statistics: pd.DataFrame, outputs: list[Path], degrees: Path | None
) -> str:
    """Describe a completion, the corrected statistics and the files written."""
    share = result.n_missing / (len(result.graph) + result.n_missing)
    warning = caution(statistics.mechanism.iloc[0], share)
    top = result.ranking().head(10)
    nodes = [
        [printable(row.node), row.degree, f"{row.expected_missing_degree:.2f}"]
        for row in top.itertuples()
    ]
    estimates = [
        [str(name).replace("_", " "), *(f"{row[c]:.3f}" for c in ("observed", "estimate"))]
        + [f"{row.low:.3f} to {row.high:.3f}"]
        for name, row in statistics.iterrows()
    ]
    written = str(outputs[0]) if len(outputs) == 1 else f"{outputs[0]} to {outputs[-1]}"
    return "\n\n".join(
        [
            _paragraph(
                f"Missing nodes: {result.n_missing:,}, or {share:.0%} of the whole. Inferred by "
                f"the method {result.method}, assuming the mechanism {result.mechanism}. About "
                f"{result.expected_missing_edges:,.0f} edges are missing."
            ),
            f"The whole network, assuming the mechanism {statistics.mechanism.iloc[0]}:\n"
            + _table(["Statistic", "Observed", "Estimate", "90% interval"], estimates)
            + (f"\n{_paragraph(warning)}" if warning else ""),
            "Nodes most likely to have missing neighbours:\n"
            + _table(["Node", "Observed degree", "Expected missing"], nodes),
            f"Wrote {written}{f' and {degrees}' if degrees else ''}. Added nodes and edges are "
            "marked 'inferred'.\nA sample is one plausible graph, not the truth. Run cgin evaluate "
            "to see how far to trust it.",
        ]
    )


def assessed(assessment: Assessment, fraction: float, mechanism: str) -> str:
    """Show each method beside its control, and end with the verdict."""
    rows = [
        [method, *("n/a" if pd.isna(x) else f"{x:.3f}" for x in row)]
        for method, row in assessment.summary().iterrows()
    ]
    return "\n\n".join(
        [
            f"Hid {fraction:.0%} of the nodes {assessment.scores.repeat.nunique()} times, by the "
            f"mechanism {mechanism}. Mean scores:\n"
            + _table(["Method", "AP", "Control", "Touch AUC", "Control"], rows),
            _paragraph(
                f"AP is {MEANINGS[assessment.metric]}. Touch AUC is how well a method ranks the "
                "nodes that have a hidden neighbour. A control is the same prediction, shuffled."
            ),
            *assessment.notes,
            assessment.verdict(),
        ]
    )


def _paragraph(text: str) -> str:
    return fill(text, 96)


def _table(headings: list[str], rows: list[list]) -> str:
    """Align names to the left and numbers to the right."""
    cells = [[str(cell) for cell in row] for row in [headings, *rows]]
    first, *widths = (max(map(len, column)) for column in zip(*cells, strict=True))
    return "\n".join(
        "  ".join(["", name.ljust(first), *map(str.rjust, rest, widths)]) for name, *rest in cells
    )
