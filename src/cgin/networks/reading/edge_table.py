"""Read a table whose rows are edges."""

import re

from cgin.networks.reading import header, pair_list, stacks
from cgin.networks.reading.cells import (
    NUMBER,
    OWN_COLUMN,
    SAMPLE,
    Column,
    Columns,
    Names,
    Options,
    Table,
    as_columns,
    by_heading,
    describe,
    numeric,
    typed,
)
from cgin.networks.reading.columns import choose_ends, find_column, named_ends
from cgin.networks.reading.names import GROUPS, nobodies, one_spelling, two_sides
from cgin.networks.simplify import Listing, columns_of
from cgin.networks.words import joined
from cgin.options import option

KONECT = re.compile(r"\s*(a?sym|bip)(\s+\S+)?\s*")
KONECT_DIRECTED = {"sym": False, "asym": True}
MAX_EXTRA = 100  # columns that only a few rows have; each takes memory for all rows
LIST_MARK = re.compile(r" ?[,;]\s*")
NO_TIE = {"0", "0.0", "NA", "no"}


def konect_kind(table: Table) -> str:
    """Return "sym", "asym" or "bip" if the table starts as KONECT's files do."""
    found = table.comments and KONECT.fullmatch(" ".join(table.comments[0]))
    return found[1] if found else ""


def read_edges(table: Table, options: Options, delimited: bool) -> Listing:
    """Return the edges of a table. Named columns become attributes."""
    listing = table.listing
    konect = konect_kind(table)
    is_fixed = konect or table.attributes  # the format puts the ends first
    if table.width < 2 or (delimited and not is_fixed and _is_names(table)):
        raise ValueError(
            "It has one column, and an edge needs two columns. A list of nodes goes in "
            f"{option('nodes')}. If spaces part the ends, give {option('format', 'edges')}."
        )
    if options.header or not is_fixed:
        header.take_header(table, options)
    is_own = OWN_COLUMN in table.heads
    if not is_own:
        header.drop_footers(table)
        header.check_one_header(table)
    stacks.select_rows(table, options.where)
    if not table.rows:
        return listing

    adjlist = f"If a row lists a node and all its neighbours, give {option('format', 'adjlist')}."
    cure = f"Say which with {option('columns', 'A,B')}, by name or by number from 1. {adjlist}"
    if table.heads:
        cure += f" Name their columns too, the node's first, as in {option('columns', 'A,B,C')}."
    columns = _columns(table, options, adjlist)
    chosen = [find_column(columns, name) for name in options.columns]
    if len(set(chosen[:3])) < len(chosen):
        raise ValueError(f"{option('columns')} takes two different columns, and perhaps a weight.")
    a, b, *ties = chosen or (columns[:2] if is_fixed else choose_ends(columns, cure))
    listing.kind = f"edge list, columns {describe(a, b)}"
    if not table.heads:
        listing.kind += ", no header"
    listing.directed = KONECT_DIRECTED.get(konect)
    if "interactor" in a.title:  # BioGRID and IntAct list a pair in either order
        listing.directed = False
    _take_ends(table, a, b, options)

    spare = [column for column in columns if column not in (a, b, *ties) and any(column.cells)]
    if not is_fixed:
        parting = {column.head or column.place + 1: column.cells for column in spare}
        stacks.check_one_network(parting, a.cells, b.cells, options.where)
    if options.format == "two-mode" or konect == "bip":
        listing.sources, listing.targets = two_sides(listing, listing.sources, listing.targets)
    elif options.format != "edges" and not is_own:
        _check_names(a, b, adjlist)
    if unnamed := [column for column in spare if not column.head]:
        listing.losses.append(f"ignored unnamed column {describe(*unnamed)}")
        if not (is_fixed or ties) and spare == unnamed == columns[2:3] and NO_TIE & spare[0].names:
            # This refuses a list of all pairs.
            pair_list.find_tie(listing, {3: typed(spare[0].cells)}, options)

    tie = None
    for column in ties:
        tie = column.head = column.head or "weight"
    values = by_heading(ties + spare)
    if table.attributes:
        values = columns_of([table.attributes.get(line, {}) for line in table.lines])
    pair_list.list_pairs(listing, values, options, tie)
    return listing


def _is_names(table: Table) -> bool:
    """Say whether rows split at spaces may be single names, as "Ana Lee" and "Bo Chen" are."""
    rows = table.rows
    if (
        not table.spaced
        or any(map(NUMBER.fullmatch, rows[-1][:2]))
        or any(map(named_ends, rows[:10]))
    ):
        return False
    first, second = table.columns(2)
    return len(rows) > 1 and not first.names & second.names


def _columns(table: Table, options: Options, adjlist: str) -> Columns:
    """Return the cells by column, once sure that no row is out of shape."""
    heads = table.heads
    shortest = min(map(len, table.rows)) if table.spaced or heads else table.usual_width
    usual = 2 if table.attributes else max(len(heads), 2, shortest)
    width = max(table.width, 2)
    if width > usual and (heads or not options.columns):
        for line, row in zip(table.lines, table.rows, strict=True):
            extra = row[usual:]
            are_weights = not (heads or table.attributes) and len(extra) < 3 and numeric(extra)
            if extra and not are_weights and not extra[0].startswith("#"):
                raise ValueError(
                    f"Line {line} has {len(row)} columns where {usual} are expected. Put a name "
                    "that holds a delimiter or a space in double quotes, and give every column a "
                    f"heading. {adjlist}"
                )
    columns = table.columns(min(width, usual + MAX_EXTRA))
    # Cytoscape's edge table has no ends, but names such as "Ana (knows) Bo".
    cells = {column.head: column.cells for column in columns}
    if "name" in cells and "interaction" in cells and not named_ends(heads):
        rows = zip(cells["name"], cells["interaction"], strict=True)
        ends = [name.split(f" ({kind}) ", 1) for name, kind in rows]
        if min(map(len, ends)) == 2:
            columns += as_columns(["source", "target"], ends, 2)
    return columns


def _take_ends(table: Table, a: Column, b: Column, options: Options) -> None:
    """List the ends in one spelling, with None for a target that is blank or stands for nobody."""
    listing = table.listing
    sources = a.cells
    targets = b.cells
    for line, source in zip(table.lines, sources, strict=True):
        if not source or line in table.undivided:
            raise ValueError(
                f"On line {line} an end is missing: an edge needs two columns. Complete or delete "
                f"that line; a node with no edges goes in {option('nodes')}."
            )
    spelling: dict = {"": None}
    if OWN_COLUMN not in table.heads:
        marks = nobodies(sources, targets, options)
        if marks and options.na is None:
            marks = _sure_marks(table, marks, a, b)
        for mark in marks & a.names:
            raise ValueError(
                f"On line {table.lines[sources.index(mark)]} an end is {mark}, which seems to be "
                "a missing value. Delete such lines or, if it is a name, give "
                f"{option('na', 'none')}."
            )
        nobody = sorted(marks)
        if "" in targets:
            nobody.append("a blank")
        if nobody:
            listing.losses.append(f"took {joined(nobody)} as a target for nobody")
        spelling |= one_spelling((a.names | b.names) - marks) | dict.fromkeys(marks)
    listing.sources = list(map(spelling.get, sources, sources))
    listing.targets = list(map(spelling.get, targets, targets))


def _sure_marks(table: Table, marks: Names, a: Column, b: Column) -> Names:
    """NA is a name like any other, unless the file shows that it stands for a missing value."""
    if table.quoted_na:
        marks.discard("NA")
    if all(re.fullmatch(r"\d*(\.0)?", name) for name in (a.names | b.names) - marks):
        return marks - (a.names & {"-1"})
    if marks & a.names:
        return marks & {"#N/A"}
    rows = list(zip(table.lines, a.cells, b.cells, strict=True))
    answered = {source for _, source, target in rows if target not in marks}
    for line, source, target in rows:
        if target in marks and target[0] not in "#-" and source in answered:
            raise ValueError(
                f"On line {line} an end is {target}. Give {option('na', target)} if it stands for "
                f"nobody, or {option('na', 'none')} if not."
            )
    return marks


def _check_names(a: Column, b: Column, cure: str) -> None:
    """Refuse two columns whose cells would make the wrong nodes."""
    two_kinds = GROUPS.intersection(a.title) != GROUPS.intersection(b.title)
    if two_kinds and any(map(str.isdigit, a.names & b.names)):
        raise ValueError(
            f"The columns {describe(a, b)} share numbers, but seem to hold two kinds "
            f"of node. Give {option('format', 'two-mode')} to keep them apart, or "
            f"{option('format', 'edges')} if they are one kind."
        )
    names = a.names | b.names
    for cell in filter(LIST_MARK.search, b.cells[:SAMPLE]):
        if len(names.intersection(LIST_MARK.split(cell))) > 1:
            raise ValueError(f"The cell {cell!r} seems to list several nodes. {cure}")
