"""Read a table whose rows are a node and its neighbours."""

import re

from cgin.networks.reading import formats, header, names, questions, stacks
from cgin.networks.reading.cells import Options, Table
from cgin.networks.simplify import Listing


def check_not_metis(table: Table) -> None:
    """Refuse METIS: the counts of nodes and edges, then rows that do not start with their node."""
    counts = re.fullmatch(r"(\d{1,9}) (\d{1,9})( [01]{1,3}( 1)?)?", " ".join(table.rows[0]))
    if counts and table.spaced:
        n = int(counts[1])
        ends = 2 * int(counts[2])
        # A third number says that edges or nodes have weights.
        sizes = (ends, 2 * ends, ends + n, 2 * ends + n) if counts[3] else [ends]
        lengths = list(map(len, table.rows))
        if len(set(lengths)) > 1 and 2 < len(lengths) <= n + 1 and sum(lengths[1:]) in sizes:
            raise ValueError(f"This is METIS, {formats.CONVERT}")


def read_sif(table: Table, options: Options) -> Listing:
    """Read rows of a node, a kind of edge, and the node's neighbours."""
    listing = table.listing
    listing.kind = "SIF"
    for line, row in zip(table.lines, table.rows, strict=True):
        if not row[0] or len(row) == 2:
            raise ValueError(f"Line {line} lacks a node. Complete or delete that line.")
        listing.nodes[row[0]] = {}
        for other in row[2:]:
            if other and other not in (options.na or ()):
                listing.add_edge(row[0], other, {"interaction": row[1]})
    stacks.select_edges(listing, options.where)
    return listing


def read_neighbours(table: Table, options: Options) -> Listing:
    """Read rows of a node and its neighbours, where the columns have no headings of their own."""
    listing = table.listing
    listing.kind = "adjacency list"
    worded = header.is_worded(table.rows) and not header.recurs(table, 0, table.rows[0])
    if worded if options.header is None else options.header:
        table.take_header()
        header.drop_footers(table)
    stacks.select_rows(table, options.where)
    people = [row[0] for row in table.rows]
    if "" in people:
        line = table.lines[people.index("")]
        raise ValueError(f"Line {line} lacks a node. Complete or delete that line.")
    listing.add_nodes(people)
    chosen = [list(filter(None, row[1:])) for row in table.rows]
    if not table.spaced and max(map(len, chosen), default=0) == 1:  # all neighbours in one cell
        split = questions.name_splitter(set(people))
        chosen = [split("".join(row)) for row in chosen]
    marks = names.take_nobodies(table, people, chosen, options)
    spelling = names.one_spelling(set(people).union(*chosen) - marks, listing.nodes)
    for name, others in zip(people, chosen, strict=True):
        others = [spelling.get(other, other) for other in others if other not in marks]
        listing.sources += [name] * len(others)
        listing.targets += others
    return listing
