"""Read a table whose rows are a node and its neighbours."""

import re

from cgin.networks.reading.cells import (
    NUMBER,
    Options,
    Table,
    all_match,
    attributes,
    records,
    transpose,
)
from cgin.networks.reading.columns import DETAILS, series
from cgin.networks.reading.formats import CONVERT
from cgin.networks.reading.header import count_titles, is_heading, recurs, tops_numbers
from cgin.networks.reading.names import nobodies
from cgin.networks.simplify import Listing
from cgin.networks.words import words


def check_not_metis(table: Table) -> None:
    """Refuse METIS: the counts of nodes and edges, then rows that do not start with their node."""
    first, rows = table.rows[0], table.rows
    if table.spaced and re.fullmatch(r"\d{1,9} \d{1,9}( [01]{1,3}( 1)?)?", " ".join(first)):
        n, m = int(first[0]), int(first[1])
        sizes = (2 * m, 4 * m, 2 * m + n, 4 * m + n) if len(first) > 2 else (2 * m,)
        if (
            2 < len(rows) <= n + 1
            and sum(map(len, rows[1:])) in sizes
            and len(set(map(len, rows))) > 1
        ):
            raise ValueError(f"This is METIS, {CONVERT}")


def read_sif(table: Table) -> Listing:
    """Read rows of a node, a kind of edge, and the node's neighbours."""
    listing = table.listing
    listing.kind = "SIF"
    listing.add_nodes(row[0] for row in table.rows)
    for line, row in zip(table.lines, table.rows, strict=True):
        if not row[0] or len(row) == 2:
            raise ValueError(f"Line {line} lacks a node. Complete or delete that line.")
        listing.extend((row[0], other, {"interaction": row[1]}) for other in row[2:] if other)
    return listing


def read_neighbours(table: Table, options: Options) -> Listing:
    """Read an adjacency list, or a survey's table of nominations with its other columns."""
    listing, header = table.listing, options.header
    listing.kind = "adjacency list"
    if header or (header is None and series(table.rows[count_titles(table)])):
        table.drop_titles(count_titles(table))
    first = table.rows[0]
    if header is None:
        worded = any(map(is_heading, first)) or series(first) or tops_numbers(table.rows[:100])
        header = bool(worded) and not recurs(table, 0, first)
    heads = table.pop() if header else []
    rows = _headed(table, heads) if heads else table.rows
    for line in (line for line, row in zip(table.lines, rows, strict=True) if not row[0]):
        raise ValueError(f"Line {line} lacks a node. Complete or delete that line.")
    listing.add_nodes(row[0] for row in rows)
    others = {name for row in rows for name in row[1:]} - set(listing.nodes)
    blanks = nobodies(others, options) | {""}
    if options.na is None:  # numbers that fill the rest of a row
        pads = others & {"0", "99", "999"}
        blanks |= {p for p in pads if (heads and p == "0") or any(row.count(p) > 1 for row in rows)}
    if blanks - {""}:
        listing.losses.append(f"took {', '.join(sorted(blanks - {''}))} for nobody")
    for row in rows:
        chosen = [name for name in row[1:] if name not in blanks]
        listing.sources += row[:1] * len(chosen)
        listing.targets += [
            n[:-2] if n.endswith(".0") and n[:-2] in listing.nodes else n for n in chosen
        ]
    return listing


def _headed(table: Table, heads: list[str]) -> list[list[str]]:
    """Return each row's node and nominations. The other columns describe the node."""
    if any(len(row) > len(heads) for row in table.rows) or not table.rows:
        return table.rows
    cells = transpose(table.rows, len(heads))
    chosen = [i for i in series(heads) if i]
    names = {name for i in chosen for name in cells[i]} - {""}
    rest = [i for i in range(len(heads)) if i not in chosen and (heads[i] or i)] or [0]
    key = max(rest, key=lambda i: len(names.intersection(cells[i])))
    if not chosen:
        own, numbers = set(cells[key]), all_match(NUMBER, cells[key])
        alike = [i for i in rest if i != key and all_match(NUMBER, cells[i]) == numbers]
        alike = [i for i in alike if not DETAILS.intersection(words(heads[i]))]
        chosen = [i for i in alike if own.intersection(cells[i])] or alike
    details = attributes(heads, cells, [i for i in rest if i != key and i not in chosen])
    table.listing.nodes.update(zip(cells[key], records(details), strict=False))
    table.listing.notes.append(f"nominations in {', '.join(repr(heads[i]) for i in chosen)}")
    return [list(row) for row in zip(cells[key], *(cells[i] for i in chosen), strict=True)]
