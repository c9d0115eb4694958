"""Lay out what `cgin complete` and `cgin evaluate` print. The sentences are in `cgin.wording`."""

from pathlib import Path
from textwrap import fill, indent

import pandas as pd

from cgin.assessment import Assessment
from cgin.estimation.catalogue import catalogue_for
from cgin.methods.completion import Completion
from cgin.wording import findings, premises

MOST_ROWS = 40  # of the nodes that have names


def printable(name: object) -> str:
    """Return a user's text with its control characters spelt out, so a terminal obeys none."""
    return "".join(c if c.isprintable() else repr(c)[1:-1] for c in str(name))


def completed(result: Completion, statistics: pd.DataFrame, by: str | None, seed: int) -> str:
    """Describe a completion, with a table from `estimate_statistics` or from `sensitivity`."""
    seen = result.seen
    entries = catalogue_for(seen, by)
    doubts = ""
    if "tipping_beta" in statistics:
        doubts = _paragraph(premises.other_assumptions(statistics), findings.TRUST)
        statistics = findings.as_assumed(statistics)
    explained = [entries[row] for row in findings.singles(statistics).index]
    legend = [f"{entry.label}: {entry.meaning}." for entry in explained]
    parts = [
        _paragraph(*premises.what_is_missing(result), *premises.assumptions(result)),
        _table(f"{premises.whole(seen)}:", findings.estimates(statistics, entries)),
        _listing(*legend, *findings.what_measures_ignore(seen, entries)),
        _listing(*findings.which_change(statistics, entries, seen)),
        doubts,
    ]
    for _, words, title in findings.mixing(statistics, seen, by):
        parts.append(_table(title, words.replace("\n", " ", regex=True)))
    if seen.named.count:
        lost, title = findings.expected_ties(result)
        if len(lost) > MOST_ROWS:
            title += f" These are the first {MOST_ROWS} of {len(lost):,}."
        parts.append(_table(title, lost.head(MOST_ROWS), 1))
    if seen.named:
        title = f"The likeliest ties, by the method {result.method}:"
        arrow = "->" if seen.directed else "--"
        ties = result.candidates(10).head(10).itertuples()
        rows = [(f"{tie.source} {arrow} {tie.target}", tie.probability) for tie in ties]
        likeliest = pd.DataFrame(rows, columns=["Tie", "Probability"]).set_index("Tie")
    else:
        title = f"Nodes most likely to have missing neighbours, by the method {result.method}:"
        likeliest = result.ranking().iloc[:10, :3]
        likeliest.columns = ["Node", "Observed degree", "Expected missing"]
        likeliest = likeliest.set_index("Node")
    parts += [
        _table(title, likeliest),
        _paragraph(*premises.procedure(result, seed)),
        _paragraph(premises.advice(seen)),
    ]
    return "\n\n".join(filter(None, parts))


def written(graphs: list[Path], tables: list[Path]) -> str:
    """Name the files that were written."""
    shown = graphs if len(graphs) < 3 else [f"{graphs[0]} to {graphs[-1]}"]
    return (
        f"Wrote {', '.join(map(str, [*shown, *tables]))}. What was added is marked 'inferred'.\n"
        f"{findings.NOT_THE_TRUTH}\nRun cgin evaluate to see how far to trust it."
    )


def assessed(assessment: Assessment) -> str:
    """Show each method beside its control, and end with the verdict."""
    scores = assessment.summary().rename_axis("Method")
    legend = assessment.how_tested()
    headings = ["Co-neighbour AP" if "co_neighbour_ap" in scores else "All-pairs AP", "Control"]
    if "touch_auc" in scores:
        legend += " Touch AUC is how well a method ranks the nodes with a hidden neighbour."
        headings += ["Touch AUC", "Control"]
    scores.columns = headings
    table = _table("Mean scores:", scores, 3)
    return "\n\n".join([_paragraph(legend), table, *assessment.notes, assessment.verdict()])


def _paragraph(*sentences: str) -> str:
    return fill(printable(" ".join(sentences)), 96, break_on_hyphens=False)


def _listing(*sentences: str) -> str:
    return "\n".join(_paragraph(each).replace("\n", "\n  ") for each in sentences)


def _table(title: str, frame: pd.DataFrame, digits: int = 2) -> str:
    """Align names to the left and numbers to the right, under a title."""
    shown = frame.rename(index=printable, columns=printable)
    shown = shown.rename_axis(index=None, columns=frame.index.name)
    lines = "none" if frame.empty else shown.to_string(float_format=f"%.{digits}f", na_rep="n/a")
    return f"{_paragraph(title)}\n{indent(lines, '  ')}"
