"""What was found, in plain text for a reader who has not seen the book."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np
import pandas as pd

from cgin.edge_models import sent_and_received
from cgin.estimation import finding
from cgin.estimation.catalogue import Entry
from cgin.methods.completion import Completion
from cgin.networks.words import joined
from cgin.problem import Observation
from cgin.problem.intake.node_facts import groups_of
from cgin.problem.missingness.selection import in_words

NOT_THE_TRUTH = "A sample is one of many networks that fit the data, and not the truth."
FIRM = 0.15  # the most that a range's width may be, as a share of the estimate
ROUGH = 0.5
TRUST = (
    "Trust follows the wider range, which also covers the other assumptions: firm if its width is "
    f"at most {FIRM:.0%} of the estimate, rough up to {ROUGH:.0%}, and weak beyond that."
)


def figure(value: float) -> str:
    """Return a number to three figures."""
    if np.isnan(value):
        return "n/a"
    if abs(value) >= 99.95:
        return f"{value:,.0f}"
    return f"{value:#.3g}" if round(value, 6) else "0"


def as_assumed(sensitivity: pd.DataFrame) -> pd.DataFrame:
    """Return a sensitivity's first table, with the `least` and the `most` under any assumption."""
    each = sensitivity.groupby("statistic")
    return sensitivity.loc["as assumed"].assign(least=each.low.min(), most=each.high.max())


def estimates(statistics: pd.DataFrame, entries: dict[str, Entry]) -> pd.DataFrame:
    """Return the `singles` in words. A table from `as_assumed` also says how far to trust each."""
    rows = singles(statistics)
    words = rows.select_dtypes(float).map(figure)
    table = words[["observed", "estimate"]].rename(columns=str.title)
    table["90% interval"] = words.low + " to " + words.high
    if "most" in rows:
        table["Wider range"] = words.least + " to " + words.most
        width = (rows.most - rows.least) / rows.estimate.abs().clip(1e-9)
        table["Trust"] = np.select([width <= FIRM, width <= ROUGH], ["firm", "rough"], "weak")
    return table.rename(lambda row: entries[row].label).rename_axis("Statistic")


def singles(statistics: pd.DataFrame) -> pd.DataFrame:
    """Return the rows that are no cell of a mixing matrix."""
    return statistics[~statistics.index.str.contains("[", regex=False)]


def mixing(
    statistics: pd.DataFrame, seen: Observation, by: str | None
) -> Iterator[tuple[pd.DataFrame, pd.DataFrame, str]]:
    """Yield each mixing matrix: its estimates, those in words with their intervals, and a title."""
    groups = [] if by is None else groups_of(seen, by)[1]
    way = "from the row's group to the column's" if seen.directed else "between two groups"
    words = statistics.apply("{0.estimate:.1%}\n({0.low:.1%} to {0.high:.1%})".format, axis=1)
    for name, what in {"mixing": "ties", "weight_mixing": "weight"}.items():
        rows = pd.DataFrame([[f"{name}[{g}, {h}]" for h in groups] for g in groups], groups, groups)
        if rows.isin(list(statistics.index)).any(axis=None):
            title = f"Mixing by {by}: the share of all {what} {way}, with a 90% interval."
            shares = rows.map(statistics.estimate.get, default=np.nan)
            yield shares, rows.map(words.get, default=""), title


def which_change(
    statistics: pd.DataFrame, entries: dict[str, Entry], seen: Observation
) -> Iterator[str]:
    """Say which statistics clearly change and, from a `sensitivity`, at what β that would fail."""
    rows = singles(statistics).dropna(subset="estimate")
    signs = finding(rows)
    labels = {row: entry.label[:1].lower() + entry.label[1:] for row, entry in entries.items()}
    changes = {1: "Higher than observed", -1: "Lower than observed", 0: "No clear change"}
    for sign, change in changes.items():
        if names := [labels[row] for row in rows.index[signs == sign] if row != "homophily"]:
            yield f"{change}: {joined(names)}."
    if "homophily" in signs:
        more = {1: "more", -1: "less", 0: "not clearly more or less"}[signs.homophily]
        yield f"{entries['homophily'].label}: ties keep within groups {more} than by chance."
    if "tipping_beta" in rows:
        doubted: dict[str, list] = defaultdict(list)  # nearby values of β round to the same words
        for beta, tipped in rows.groupby("tipping_beta"):
            words = in_words(seen, np.array([beta]))
            doubted[words] += [f"{labels[row]} (β = {beta:g})" for row in tipped.index]
        for words, names in doubted.items():
            yield f"No longer clear if {words}: {joined(names)}."


def what_measures_ignore(seen: Observation, entries: dict[str, Entry]) -> Iterator[str]:
    """Say which statistics ignore the directions and the weights that this network has."""
    if seen.directed:
        blind = [entry.label.lower() for entry in entries.values() if not entry.follows_directions]
        yield f"These measures ignore the directions of ties: {joined(blind)}."
    if seen.weight:
        yield "Only the measures of weight or strength use the weights of ties."


def who(result: Completion) -> str:
    """Name the three likeliest unknown ties, or the three nodes that lack the most neighbours."""
    if not result.seen.named:
        names = list(map(str, result.ranking().node.head(3)))
        return f"The nodes most likely to have missing neighbours are {joined(names)}."
    link = "to" if result.seen.directed else "with"
    ties = [
        f"{tie.source} {link} {tie.target} ({tie.probability:.0%})"
        for tie in result.candidates(3).head(3).itertuples()
    ]
    if not ties:
        return "No pair is left whose tie is unknown."
    return f"The likeliest of the unknown ties, with their chances, are {joined(ties)}."


def expected_ties(result: Completion) -> tuple[pd.DataFrame, str]:
    """Return the known and expected ties of those whose ties are unknown, and a legend."""
    seen = result.seen
    sent, received = sent_and_received(*result.tie_chances(), seen.n_named)
    known = np.bincount(seen.ends.ravel(), minlength=seen.n_named)
    columns = {"Known ties": known, "Expected besides": sent + received}
    legend = "Those whose ties are unknown: how many ties we know of, and how many more we expect."
    if seen.directed:
        columns = {"Named by": known, "Would name": sent, "Would also be named by": received}
        legend = (
            "Those who gave no answer: how many respondents named them, how many we expect that "
            "they would name, and how many others who gave no answer would also name them."
        )
    table = pd.DataFrame(columns, pd.Index(map(str, seen.names), name="Node"))
    lost = table.iloc[np.append(seen.named.silent, np.arange(seen.n_observed, seen.n_named))]
    return lost.sort_values(table.columns[1], ascending=False, kind="stable"), legend
