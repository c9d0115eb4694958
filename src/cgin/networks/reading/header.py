"""Tell a table's title and header from its first edge."""

import re
from collections.abc import Sequence
from itertools import islice

from cgin.networks.reading.cells import (
    ABSENT,
    DATE,
    NUMBER,
    Table,
    all_match,
    counts_rows,
    transpose,
    usual_width,
)
from cgin.networks.reading.columns import HEADINGS, is_plain, named_ends
from cgin.networks.words import words

MAX_TITLE_ROWS = 30
SAMPLE = 2000  # rows


def take_header(table: Table, columns: Sequence[str], header: bool | None) -> list[str]:
    """Remove any title and header from the table, and return the header, or else []."""
    wanted = {column.lower() for column in columns if not column.isdecimal()}
    found = None if header is False else _find_header(table, wanted)
    table.drop_titles(count_titles(table) if found is None else found)
    if found is None:
        if header is not False and (commented := _commented_header(table, wanted)):
            return commented
        if not (header if header is not None else wanted or _is_header(table)):
            return []
    heads, rows = table.pop(), table.rows
    if len(heads) < 2 or not rows or any(len(row) != len(heads) + 1 for row in rows):
        return heads
    first, second = transpose(rows, 2)  # R's write.table gives the row names no heading
    numbers = len(set(first)) == len(first) and all(map(str.isdecimal, first))
    if numbers and not counts_rows(first) and all_match(NUMBER, second):
        raise ValueError("The header is one short. Give every column a heading.")
    return ["", *heads] if numbers else heads


def is_heading(cell: str) -> bool:
    """Say whether a cell is made of words that head columns, such as "Student ID"."""
    return bool(HEADINGS.intersection(words(cell))) and not re.search(r"\d\d|@", cell)


def tops_numbers(rows: Sequence[Sequence[str]]) -> bool:
    """Say whether the first row has text above a column of numbers or dates."""
    return any(
        cell.lower() not in ABSENT and not kind.fullmatch(cell) and all_match(kind, below)
        for cell, below in zip(rows[0], transpose(rows[1:], len(rows[0])), strict=True)
        for kind in (NUMBER, DATE)
    )


def recurs(table: Table, k: int, cells: Sequence[str]) -> bool:
    """Say whether any of these cells of row `k` is in a later row that is not the same."""
    names, row = set(cells) - {""}, table.rows[k]
    return any(not names.isdisjoint(r) and r != row for r in islice(table.rows, k + 1, None))


def count_titles(table: Table) -> int:
    """Count the rows at the top that have neither the table's shape nor its names."""
    width = usual_width(table.rows)
    for k, row in enumerate(table.rows[:MAX_TITLE_ROWS]):
        filled = [cell for cell in row if cell]
        prose = table.spaced and abs(len(row) - width) > 1 and not all_match(NUMBER, row)
        odd = len(filled) == 1 < width or prose or (len(filled) == 2 and filled[0].endswith(":"))
        if not odd or k + 1 == len(table.rows) or recurs(table, k, filled[:1]):
            return k
    return 0


def _find_header(table: Table, wanted: set[str]) -> int | None:
    """Find the row of headings, among those above the first whose names occur again."""
    rows, width, likely = table.rows, usual_width(table.rows), None
    for k, row in enumerate(rows[:MAX_TITLE_ROWS]):
        if wanted and wanted <= set(map(str.lower, row)):
            return k
        if wanted or (table.spaced and len(row) > width):
            continue
        ends, top = named_ends(row), rows[k : k + SAMPLE]
        used = recurs(table, k, [row[i] for i in ends] if ends else row[:2])
        if ends and is_plain(row, ends) and not (k and used):
            return k
        if used:
            break
        titled = sum(len(above) >= width for above in rows[:k]) < 2
        if likely is None and titled and len(top) > 1 and len(row) >= max(2, width - 1):
            worded = (ends or sum(map(is_heading, row)) > 1) and not _is_like_the_rest(top)
            numbers = any(map(NUMBER.fullmatch, row))
            likely = k if not numbers and (worded or tops_numbers(top)) else None
    return likely


def _is_like_the_rest(rows: list[list[str]]) -> bool:
    """Say whether the first row's names have the pattern of others: n1 and n7, User A and B."""

    def pattern(name: str) -> str:
        name = re.sub(r"\d+|(?<![A-Za-z])[A-Za-z]$", "0" if name[-1:].isdigit() else "a", name)
        return "@" if "@" in name else name

    return set(map(pattern, rows[0][:2])) <= {pattern(c) for row in rows[1:] for c in row[:2]}


def _commented_header(table: Table, wanted: set[str]) -> list[str]:
    """Return a comment that names the columns, as in SNAP's and STRING's files."""
    for comment in reversed(table.comments):
        filled = [cell for cell in comment if cell]
        for row in (filled, " ".join(filled).replace(",", " ").split()):
            fits = wanted <= set(map(str.lower, row)) if wanted else named_ends(row)
            if fits and len(row) == usual_width(table.rows):
                return row
    return []


def _is_header(table: Table) -> bool:
    """Judge a first row whose words do not settle it."""
    first, *rest = top = table.rows[:SAMPLE]
    if not rest:
        return False
    below, numbers = transpose(rest, len(first)), all_match(NUMBER, first[:2])
    used = recurs(table, 0, first[:2] + [cell for cell in first[2:3] if not cell[:1].isdigit()])
    # pandas heads its index with a blank, and unnamed columns with 0, 1, 2.
    counted = first == [str(i) for i in range(len(first))]
    unlike = not all(any(cell.isdecimal() for cell in column) for column in below)
    if (not first[0] and len(first) > 2) or (counted and (unlike or len(rest[0]) > len(first) > 2)):
        return True
    if (numbers or not used) and tops_numbers(top):
        return True
    cause = "could be a header or an edge, since its names occur nowhere else"
    sized = numbers and first[-1] == str(len(table.rows) - 1) and len(rest) > 3
    if sized and first[0] == str(len({cell for row in table.rows[1:] for cell in row[:2]})):
        cause = "could be an edge, or the numbers of nodes and edges"
    elif used:
        return False
    elif not (counted and not table.spaced) and not named_ends(first):
        measured = any(
            all_match(k, [c, *col])
            for c, col in zip(first, below, strict=True)
            for k in (NUMBER, DATE)
        )
        coded = [all(re.search(r"[\d@]", cell) for cell in row[:2]) for row in top]
        if measured or _is_like_the_rest(top) or all(coded):
            return False
        if all(coded[1:]):
            return True
    raise ValueError(
        f"Line {table.lines[0]} {cause}. Give --header to skip it, or --no-header to keep it "
        "(header=True or header=False). If the header is further down, delete the lines above it."
    )
