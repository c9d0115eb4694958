"""Read a table whose rows are a node and its neighbours."""

import re

from cgin.networks.reading import header
from cgin.networks.reading.cells import Options, Table, numeric, records, transpose
from cgin.networks.reading.columns import DETAILS, series
from cgin.networks.reading.formats import CONVERT
from cgin.networks.reading.names import nobodies, one_spelling
from cgin.networks.reading.stacks import check_one_network, select_edges, select_rows
from cgin.networks.simplify import Listing
from cgin.networks.words import words


def check_not_metis(table: Table) -> None:
    """Refuse METIS: the counts of nodes and edges, then rows that do not start with their node."""
    first, lengths = table.rows[0], map(len, table.rows[1:])
    if table.spaced and re.fullmatch(r"\d{1,9} \d{1,9}( [01]{1,3}( 1)?)?", " ".join(first)):
        n, m = int(first[0]), int(first[1])
        sizes = (2 * m, 4 * m, 2 * m + n, 4 * m + n) if len(first) > 2 else (2 * m,)
        ragged = len(set(map(len, table.rows))) > 1
        if ragged and 2 < len(table.rows) <= n + 1 and sum(lengths) in sizes:
            raise ValueError(f"This is METIS, {CONVERT}")


def read_sif(table: Table, options: Options) -> Listing:
    """Read rows of a node, a kind of edge, and the node's neighbours."""
    listing = table.listing
    listing.kind = "SIF"
    listing.add_nodes(row[0] for row in table.rows)
    for line, row in zip(table.lines, table.rows, strict=True):
        if not row[0] or len(row) == 2:
            raise ValueError(f"Line {line} lacks a node. Complete or delete that line.")
        others = (other for other in row[2:] if other and other not in (options.na or ()))
        listing.extend((row[0], other, {"interaction": row[1]}) for other in others)
    select_edges(listing, options.where)
    return listing


def read_neighbours(table: Table, options: Options) -> Listing:
    """Read an adjacency list, or a survey's table of nominations with its other columns."""
    listing, headed, titles = table.listing, options.header, header.count_titles(table)
    listing.kind = "adjacency list"
    if headed or (headed is None and series(table.rows[titles])):
        table.drop_titles(titles)
    first = table.rows[0]
    worded = any(map(header.is_heading, first)) or series(first) or header.tops_numbers(table.rows)
    if headed or (headed is None and worded and not header.recurs(table, 0, first)):
        table.take_header()
        header.drop_footers(table)
    select_rows(table, options.where)
    fits = table.rows and max(map(len, table.rows)) <= len(table.heads)
    rows = _nominations(table, options) if fits else table.rows
    for line in (line for line, row in zip(table.lines, rows, strict=True) if not row[0]):
        raise ValueError(f"Line {line} lacks a node. Complete or delete that line.")
    listing.add_nodes(row[0] for row in rows)
    people = set(listing.nodes)
    others = {name for row in rows for name in row[1:]} - people - {""}
    marks = nobodies(people, others, options.na) - people
    for pad in others & {"0", "99", "999"} if options.na is None else ():  # it fills up a row
        if (table.heads and pad == "0") or any(row.count(pad) > 1 for row in rows):
            marks.add(pad)
    if marks:
        listing.losses.append(f"took {', '.join(sorted(marks))} for nobody")
    spelling = one_spelling(people | others - marks, people)
    for name, *chosen in rows:
        chosen = [spelling.get(other, other) for other in chosen if other and other not in marks]
        listing.sources += [name] * len(chosen)
        listing.targets += chosen
    return listing


def _nominations(table: Table, options: Options) -> list[list[str]]:
    """Return each row's node and nominations. The other columns describe the node."""
    heads, cells = table.heads, transpose(table.rows, len(table.heads))
    chosen = [i for i in series(heads) if i]
    names = {name for i in chosen for name in cells[i]} - {""}
    rest = [i for i in range(len(heads)) if i not in chosen and (heads[i] or i)] or [0]
    key = max(rest, key=lambda i: len(names.intersection(cells[i])))
    if not chosen:
        own, numbers = set(cells[key]), numeric(cells[key])
        alike = [i for i in rest if i != key and numeric(cells[i]) == numbers]
        alike = [i for i in alike if not DETAILS.intersection(words(heads[i]))]
        chosen = [i for i in alike if own.intersection(cells[i])] or alike
    details = table.typed(cells, [i for i in rest if i != key and i not in chosen])
    check_one_network(details, cells[key], cells[key], options.where)
    table.listing.nodes.update(zip(cells[key], records(details), strict=False))
    table.listing.notes.append(f"nominations in {table.describe(*chosen)}")
    return [list(row) for row in zip(cells[key], *(cells[i] for i in chosen), strict=True)]
