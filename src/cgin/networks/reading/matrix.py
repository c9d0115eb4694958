"""Recognise and read a table that is an adjacency or incidence matrix."""

import re
from dataclasses import replace

import numpy as np

from cgin.networks.reading import columns, header, names
from cgin.networks.reading.cells import SAMPLE, Cells, Options, Rows, Table, numbered, numeric
from cgin.networks.reading.ties import BLANK, CODES, cell_value, take_matrix
from cgin.networks.simplify import Listing
from cgin.options import option

MAX_CELLS = 100_000_000
MANGLED = re.compile(r"[^\w\u0300-\u036f]|^[XV](?=\d)")  # R heads "A-Li" as "A.Li", and 1 as "X1"


def read_matrix(table: Table, options: Options) -> Listing | None:
    """Return the edges of a matrix, or None if the table is not one."""
    two_mode = options.format == "incidence"
    asked = two_mode or options.format == "matrix"
    titles = _count_titles(table)
    rows = table.rows[titles:]
    longest = max(map(len, rows))
    if longest < 3 and not asked:
        return None
    is_tall = not asked and len(rows) > max(SAMPLE, 2 * longest)  # so its start will tell
    top, side, cells = _frame(rows[:SAMPLE] if is_tall else rows, options.header)
    is_sure = asked or (len(top) > 2 and top == side and not numeric(top))
    whole = _grid(cells, top, table.lines[titles + bool(top) :], is_sure, options)
    if whole is None:
        return None
    grid = _without_margins(top, side, whole)
    if _unmangled(top) == _unmangled(side):
        top = side
    one_mode = _is_one_mode(top, side, grid, asked)
    if not asked:
        is_edge_list = columns.has_plain_ends(rows[0]) and not (side and one_mode)
        if is_edge_list or not (one_mode or _is_incidence(side, grid, rows[0])):
            return None
        if one_mode and is_tall:
            return read_matrix(table, replace(options, format="matrix"))
        strays = set(side).difference(top)
        if len(side) == len(top) > 2 * len(strays) > 0 and one_mode:
            raise ValueError(
                f"The matrix has the row {min(strays)!r} but the column {min({*top} - {*side})!r}. "
                f"Spell them alike, or give {option('format', 'matrix')} if they are two nodes."
            )
    if not one_mode and not two_mode:
        raise ValueError(
            f"This looks like a matrix of {len(grid):,} rows and {grid.shape[1]:,} columns that "
            f"are not the same nodes. Give {option('format', 'incidence')} for two kinds of node, "
            "such as people and events. If rows are edges, head their ends source and target."
        )
    for i, row in enumerate(cells[: len(grid)]):
        if table.spaced and len(row) not in (whole.shape[1], i, i + 1):
            raise ValueError("The matrix has rows of different lengths. Write 0 in empty cells.")

    table.drop_titles(titles)
    listing = table.listing
    listing.kind = "incidence matrix" if two_mode else "adjacency matrix"
    if grid.size < whole.size:
        listing.losses.append("left out totals or notes")
    if not (top or side):
        listing.notes.append("no names, so nodes are numbered from 1")
    down, across = map(numbered, grid.shape)
    if not two_mode:
        down = across = side or top or down
    return take_matrix(listing, side or down, top or across, grid, two_mode, options.na)


def _unmangled(heads: Cells) -> Cells:
    return [names.bare(MANGLED.sub("", head)) for head in heads]


def _count_titles(table: Table) -> int:
    rows = table.rows
    if all(len(row) == i and numeric(row) for i, row in enumerate(rows, 1)):
        return 0  # a lower triangle starts with one cell
    for k, row in enumerate(rows[: header.MAX_TITLE_ROWS]):
        side = {below[0] for below in rows[k + 1 : k + 3]}
        if not row[0] and len(set(row)) == len(row) and len(side.intersection(row[1:])) == 2:
            return k
    return header.count_titles(table)


def _frame(rows: Rows, has_top: bool | None) -> tuple[Cells, Cells, Rows]:
    """Part the names along the top and the side from the cells. The names may be numbers."""
    first, *rest = rows
    corner, *others = first
    size = len(first)
    starts = [row[0] for row in rest]
    is_short = all(len(row) == size + 1 for row in rest)  # R writes no corner
    if has_top is None:
        are_ids = size > 3 and first in (starts, numbered(size, 0), numbered(size))
        tops_square = size == len(rest) and (is_short or are_ids or _is_hollow(rest))
        is_repeated = others == starts and not numeric([corner])
        all_differ = len(set(first)) == size > 2
        has_top = _has_text(others) or (all_differ and (not corner or is_repeated or tops_square))
    if not has_top:
        rest = rows
        first = others = []
    side = [row[0] for row in rest]
    cells = [row[1:] for row in rest]
    if has_top and (is_short or first == side):
        return first.copy(), side, cells
    has_corner = has_top and (not corner or len(others) == len(side))
    if has_corner or _has_text(side) or _is_hollow(cells):
        return others, side, cells
    return first, [], rest


def _has_text(cells: Cells) -> bool:
    return None in map(cell_value, cells)


def _without_margins(top: Cells, side: Cells, grid: np.ndarray) -> np.ndarray:
    """Return the cells without the notes below them and the totals. Their names are removed too."""
    while side and side[0] in top and side[-1] not in top and (grid[-1] == BLANK).all():
        side.pop()
        grid = grid[:-1]
    if _ends_in_sums(side, top, grid):
        side.pop()
        grid = grid[:-1]
    if _ends_in_sums(top, side, grid.T) and top[-1] not in side:
        top.pop()
        grid = grid[:, :-1]
    return grid


def _ends_in_sums(side: Cells, top: Cells, grid: np.ndarray) -> bool:
    """Say whether the last row adds up the others, and hardly by chance."""
    if len(side) < 3 or not top:
        return False
    *above, last = np.nan_to_num(grid, neginf=0)
    adds_up = np.isclose(np.sum(above, axis=0), last)
    adds_up[-1] |= last[-1] == 0  # the corner may be blank
    # A node that is tied to each of the others may equal the sums too, but has no larger cells.
    larger = (last > np.max(above, axis=0)).sum()
    is_called_total = header.TOTAL.fullmatch(side[-1]) and (larger or side[-1] not in top)
    return adds_up.all() and (is_called_total or larger > 2)


def _is_hollow(rows: Rows) -> bool:
    """Say whether rows make a square with no tie on its diagonal, as a few edges hardly would."""
    square = len(rows) > 3 and all(len(row) == len(rows) for row in rows)
    return square and not any((cell_value(row[i]) or 0) > 0 for i, row in enumerate(rows))


def _grid(
    cells: Rows, top: Cells, lines: list, is_sure: bool, options: Options
) -> np.ndarray | None:
    """Return the cells as numbers. Text gives None, or an error if the table `is_sure` a matrix."""
    width = max(map(len, [top, *cells]))
    if max(width, len(cells)) * width > MAX_CELLS:
        raise ValueError(f"A matrix may have at most {MAX_CELLS:,} cells. List its edges instead.")
    values: dict = dict.fromkeys(options.na_words, np.nan)
    grid = np.full((len(cells), width), BLANK)
    for i, row in enumerate(cells):
        for cell in set(row).difference(values):
            values[cell] = cell_value(cell)
            if values[cell] in (None, np.inf):
                if not is_sure:
                    return None
                raise ValueError(
                    f"Line {lines[i]} of the matrix holds {cell!r}. Write a number, 0 for no edge, "
                    "or NA where it is unknown."
                )
        grid[i, : len(row)] = list(map(values.get, row))
    return grid if grid.size else None


def _is_one_mode(top: Cells, side: Cells, grid: np.ndarray, asked: bool) -> bool:
    """Say whether the rows and the columns are the same nodes."""
    if top and side:
        common = set(top) & set(side)
        # People who did not answer have a column but no row. Numbers can coincide by chance.
        are_named = len(common) > 1 and not numeric(common)
        return set(top) == set(side) or are_named or (asked and bool(common))
    height, width = grid.shape
    if height != width:
        return False
    # A few edges with as many numbers each are a square too, but have no such order.
    diagonal = grid.diagonal()
    is_even = (grid == grid.T).all() and len(set(diagonal)) == 1
    is_regular = is_even or not (diagonal > 0).any() or CODES.issuperset(grid[grid > 1])
    return asked or is_regular or (height > 5 and not columns.named_ends(top))


def _is_incidence(side: Cells, grid: np.ndarray, first: Cells) -> bool:
    """Say whether reading the first two columns as ends would be a mistake."""
    if len(set(side)) < len(side):
        return False
    cells = grid[:, :2]
    sparse = not (cells > 1).any() or 2 * (cells <= 0).sum() > cells.size + 1
    return bool((side and not first[0] and not numeric(side)) or (len(grid) > 1 and sparse))
