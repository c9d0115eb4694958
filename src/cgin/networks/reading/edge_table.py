"""Read a table whose rows are edges."""

import re
from typing import Any

from cgin.networks.reading.cells import (
    NUMBER,
    OWN_COLUMN,
    TOTALS,
    Options,
    Table,
    all_match,
    attributes,
    transpose,
    typed,
    usual_width,
)
from cgin.networks.reading.columns import ADJLIST, choose_ends, describe, given_columns, named_ends
from cgin.networks.reading.header import SAMPLE, recurs, take_header, tops_numbers
from cgin.networks.reading.names import nobodies, one_spelling, two_sides
from cgin.networks.reading.pairs import check_one_network, list_pairs
from cgin.networks.simplify import Listing
from cgin.networks.words import count, words

GROUPS = {"movie", "item", "product", "event", "group", "club", "course", "project", "paper"}
ONE_COLUMN = (
    "It has one column, and an edge needs two columns, one for each end. A list of nodes goes in "
    "--nodes FILE (nodes=)."
)


def konect_kind(table: Table) -> str | None:
    """Return "sym", "asym" or "bip" if the table starts as KONECT's files do."""
    first = " ".join(table.comments[0]).split() if table.comments else []
    return first[0] if 1 <= len(first) <= 2 and first[0] in ("sym", "asym", "bip") else None


def read_edges(table: Table, options: Options) -> Listing:
    """Return the edges of a table. Named columns become attributes."""
    listing, konect = table.listing, konect_kind(table)
    if all(len(row) < 2 for row in table.rows):
        raise ValueError(ONE_COLUMN)
    fixed = bool(konect or table.attributes)  # the format puts the ends first
    heads = (
        [] if fixed and not options.header else take_header(table, options.columns, options.header)
    )
    own = OWN_COLUMN in heads
    if not own:
        _drop_other_rows(table, heads)
    if not table.rows:
        return listing
    width = max(len(heads), 2, *set(map(len, table.rows)))
    if heads or not options.columns or width > 100:
        _check_widths(table, heads, width)
    cells = transpose(table.rows, width)
    heads = heads and heads + [""] * (width - len(heads))
    _split_cytoscape_names(heads, cells)
    chosen = given_columns(heads, width, options.columns)
    check_one_network(heads, cells, chosen[:2] or named_ends(heads) or ())
    ends = chosen[:2] or ((0, 1) if fixed else choose_ends(heads, cells))
    listing.kind = f"edge list, columns {describe(heads, ends[0])} and {describe(heads, ends[1])}"
    listing.kind += "" if heads else ", no header"
    listing.directed = {"sym": False, "asym": True}.get(str(konect))

    targets: list[Any]
    sources, targets = cells[ends[0]], cells[ends[1]]
    # In our own tables a node with no edges has a row with no target, but with its mark.
    _check_filled(table, sources, cells[heads.index(OWN_COLUMN)] if own else targets)
    sources, targets = (
        (sources, [v or None for v in targets]) if own else _ends(table, sources, targets, options)
    )
    if options.format == "two-mode" or konect == "bip":
        sources, targets = two_sides(listing, sources, targets)
    elif options.format != "edges" and not own:
        _check_names([heads[end] for end in ends if heads], sources, targets)
    others = [i for i in range(width) if i not in ends and any(cells[i])]
    values = attributes(heads, cells, others)
    unnamed = [i for i in others if not any(heads[i : i + 1]) and i not in chosen]
    if unnamed:
        listing.losses.append(f"ignored unnamed column {', '.join(str(i + 1) for i in unnamed)}")
    if others == unnamed == [2] and not fixed and {"0", "0.0", "NA", "no"} & set(cells[2]):
        list_pairs(Listing(), sources, targets, {3: typed(cells[2])}, options)  # refuses a roster
    tie = None
    for i in chosen[2:]:
        values[tie := "".join(heads[i : i + 1]) or "weight"] = typed(cells[i])
    if table.attributes:
        rows = [table.attributes.get(line, {}) for line in table.lines]
        keys = dict.fromkeys(key for row in rows for key in row)
        values = {key: [row.get(key) for row in rows] for key in keys}
    list_pairs(listing, sources, targets, values, options, tie)
    return listing


def _drop_other_rows(table: Table, heads: list[str]) -> None:
    """Leave out a header that is repeated, a rule under it, and a final total or note."""
    rows = table.rows
    other = {i for i, row in enumerate(rows) if row == heads} if heads in rows else set()
    if heads and rows and re.fullmatch(r"[-=:+ ]{4,}", "".join(rows[0])):
        other.add(0)
    elif (
        heads
        and len(rows) > 3
        and tops_numbers(rows[:1] + rows[2:SAMPLE])
        and not recurs(table, 0, rows[0])
    ):
        raise ValueError(f"Line {table.lines[0]} seems to be a second header. Delete it.")
    if len(rows) > 1:
        name, *rest = rows[-1]
        total = name.lower().rstrip(":") in TOTALS and (not any(rest) or all_match(NUMBER, rest))
        note = re.match(r"(source|note)s?:( |$)", name, re.IGNORECASE)
        if (total or note) and not any(name in row for row in rows[:-1]):
            other.add(len(rows) - 1)
    if other:
        left = (
            f"{count(len(other), 'header or footer row')}, from line {table.lines[min(other)]} on"
        )
        table.listing.losses.append(f"left out {left}")
        table.rows = [row for i, row in enumerate(rows) if i not in other]
        table.lines = [line for i, line in enumerate(table.lines) if i not in other]


def _check_widths(table: Table, heads: list[str], width: int) -> None:
    """Refuse a row that a delimiter inside a name has split into too many cells."""
    shortest = min(map(len, table.rows)) if table.spaced or heads else usual_width(table.rows)
    usual = 2 if table.attributes else max(len(heads), 2, shortest)
    for line, row in zip(table.lines, table.rows, strict=True) if width > usual else ():
        extra = row[usual:]
        weights = not heads and not table.attributes and len(extra) < 3 and all_match(NUMBER, extra)
        if extra and not weights and not (extra[0].startswith("#") and width < 100):
            raise ValueError(
                f"Line {line} has {len(row)} columns where {usual} are expected. Put a name that "
                "holds a delimiter or a space in double quotes, and give every column a heading."
                + ("" if named_ends(heads) or table.attributes else f" {ADJLIST}")
            )


def _split_cytoscape_names(heads: list[str], cells: list[list[str]]) -> None:
    """Cytoscape's edge table has no ends, but names such as "Ana (knows) Bo"."""
    if {"name", "interaction"} <= set(heads) and not named_ends(heads):
        names, kinds = cells[heads.index("name")], cells[heads.index("interaction")]
        parts = [name.partition(f" ({kind}) ") for name, kind in zip(names, kinds, strict=True)]
        if all(part[2] for part in parts):
            heads += ["source", "target"]
            cells += transpose(parts, 3)[::2]


def _check_filled(table: Table, *columns: list[str]) -> None:
    if gaps := [column.index("") for column in columns if "" in column]:
        raise ValueError(
            f"On line {table.lines[min(gaps)]} ({', '.join(table.rows[min(gaps)][:4])}) an end is "
            "missing: an edge needs two columns. Complete or delete that line; a node with no "
            "edges goes in --nodes FILE (nodes=)."
        )


def _ends(
    table: Table, sources: list[str], targets: list[Any], options: Options
) -> tuple[list[str], list[Any]]:
    """Return the ends in one spelling, with None for a target that stands for nobody."""
    left, right = set(sources), set(targets)
    marks = nobodies(left | right, options)
    if marks and options.na is None:
        marks = _sure_marks(table, marks, sources, targets)
    for mark in marks & left:
        raise ValueError(
            f"On line {table.lines[sources.index(mark)]} an end is {mark}, which seems to be a "
            "missing value. Delete such lines or, if it is a name, give --na none (na=)."
        )
    if marks:
        table.listing.losses.append(f"took the target {', '.join(sorted(marks))} for nobody")
    spelling: dict[str, Any] = one_spelling(table, left, right - marks) | dict.fromkeys(marks)
    if not spelling:
        return sources, targets
    return [spelling.get(n, n) for n in sources], [spelling.get(n, n) for n in targets]


def _sure_marks(table: Table, marks: set[str], sources: list[str], targets: list[str]) -> set[str]:
    """NA is a name like any other, unless the file shows that it stands for a missing value."""
    marks -= {"NA"} if table.quoted_na else set()
    if all(re.fullmatch(r"\d+(\.0)?", name) for name in {*sources, *targets} - marks):
        return marks - {"-1"} if "-1" in sources else marks
    if not marks.isdisjoint(sources):
        return marks & {"#N/A"}
    silent = {u for u, v in zip(sources, targets, strict=True) if v in marks and v[0] not in "#-"}
    if any(u in silent and v not in marks for u, v in zip(sources, targets, strict=True)):
        raise ValueError(
            f"On line {table.lines[targets.index(mark := max(marks))]} an end is {mark}. Give --na "
            f"{mark} (na=) if it stands for nobody, or --na none if it is a name."
        )
    return marks


def _check_names(heads: list[str], sources: list[str], targets: list[Any]) -> None:
    """Refuse two columns whose cells would make the wrong nodes."""
    kinds = [GROUPS.intersection(words(cell)) for cell in heads]
    if kinds and kinds[0] != kinds[1] and any(map(str.isdigit, set(sources) & set(targets))):
        raise ValueError(
            f"The columns {heads[0]!r} and {heads[1]!r} share numbers, but seem to hold two kinds "
            "of node. Give --format two-mode (format=) to keep them apart, or --format edges if "
            "they are one kind."
        )
    lists = [cell for cell in targets[:SAMPLE] if cell and ("," in cell or ";" in cell)]
    names = {*sources, *targets} if lists else set()
    for cell in lists:
        if names.issuperset(map(str.strip, re.split("[,;]", cell))):
            raise ValueError(f"The cell {cell!r} seems to list several nodes. Give each a row.")
