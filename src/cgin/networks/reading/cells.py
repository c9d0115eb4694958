"""A table of text cells, and what one cell can mean."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import filterfalse, repeat
from typing import Any

from cgin.networks.simplify import Listing

OWN_COLUMN = "source:inferred"  # marks an edge table that `write_graph` wrote
NUMBER = re.compile(r"[+-]?(\d+([.,]\d*)?|[.,]\d+)([eE][+-]?\d+)?", re.ASCII)
DATE = re.compile(
    r"(\d{4}[-/]\d\d?[-/]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4}|\d\d?/\d\d?/\d\d|\d\d?:\d\d).*"
)
FORMULA = re.compile(r"'*\s*[=+\-@]")
MISSING = {"na", "n/a", "#n/a", "<na>", "nan", "null", "none", ".", "?"}
ABSENT = MISSING | {"", "-"}
ANSWERS = dict.fromkeys(("x", "true", "yes", "y", "✓"), 1) | dict.fromkeys(("false", "no", "n"), 0)
TOTALS = {"total", "totals", "grand total", "sum"}


@dataclass(frozen=True)
class Options:
    """What the user said of a table; see `read_graph`."""

    format: str | None = None
    columns: Sequence[str] = ()
    header: bool | None = None
    na: Sequence[str] | None = None


@dataclass
class Table:
    """Rows of trimmed text cells. Empty rows and the empty cells that end a row are gone."""

    rows: list[list[str]] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)  # each row's line in the file
    comments: list[list[str]] = field(default_factory=list)  # those above the first row
    spaced: bool = False  # split at spaces, so a row cannot show an empty cell
    quoted_na: bool = False  # R puts NA in quotes only where it is a name
    attributes: dict[int, dict[str, Any]] = field(default_factory=dict)  # NetworkX's, by line
    listing: Listing = field(default_factory=Listing)  # what is made of it

    def add(self, line: int, cells: list[str]) -> None:
        """Append a row, unless it is empty."""
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            self.rows.append(cells)
            self.lines.append(line)

    def pop(self, place: int = 0) -> list[str]:
        """Remove a row, and return it."""
        del self.lines[place]
        return self.rows.pop(place)

    def drop_titles(self, number: int) -> None:
        """Leave out the first rows, and say so."""
        if number:
            self.listing.losses.append(f"left out the title above line {self.lines[number]}")
            del self.rows[:number], self.lines[:number]

    def drop_margin(self) -> None:
        """Remove the empty columns to the left of the table."""
        if self.rows and not any(row[0] for row in self.rows):
            margin = min(row.index(next(filter(None, row))) for row in self.rows)
            self.rows = [row[margin:] for row in self.rows]


def usual_width(rows: Sequence[Sequence[str]]) -> int:
    """Return the commonest length of a row. A tie goes to the later rows, below any title."""
    return Counter(map(len, reversed(rows[:2000]))).most_common(1)[0][0] if rows else 0


def transpose(rows: Sequence[Sequence[str]], width: int) -> list[list[str]]:
    """Return the first `width` columns, with short rows padded."""
    return [[row[i] if i < len(row) else "" for row in rows] for i in range(width)]


def counts_rows(cells: Sequence[str]) -> bool:
    """Say whether cells count up from 0 or from 1."""
    return any(all(cell == str(i) for i, cell in enumerate(cells, start)) for start in (0, 1))


def all_match(pattern: re.Pattern[str], cells: Iterable[str]) -> bool:
    """Say whether there are filled cells, and all of them are numbers, or all are dates."""
    distinct = cells if isinstance(cells, set) else set(cells)
    others = filterfalse(pattern.fullmatch, distinct)
    return all(cell.lower() in ABSENT for cell in others) and any(map(pattern.fullmatch, distinct))


def score(cell: str) -> float | None:
    """Return the strength of tie that a cell states: NaN if it is missing, None for other text."""
    if NUMBER.fullmatch(cell):
        return float(cell.replace(",", "."))
    return math.nan if cell.lower() in MISSING else ANSWERS.get(cell.lower())


def typed(column: Sequence[str]) -> list[Any]:
    """Return a column as booleans or numbers if that loses nothing. Blank is None and NA is NaN."""
    cells = set(column) - {""}
    filled = {cell for cell in cells if cell.lower() not in ABSENT}
    gaps: dict[str, Any] = {cell: math.nan for cell in cells - filled if cell != "-"}
    # Codes such as 007, very long ids, and 1,234 (a thousand, or just over one?) stay text.
    code, thousands = re.compile(r"\+.*|-?0\d.*|-?\d{19,}|\d+[eE]\d+"), r"-?[1-9]\d{0,2},\d{3}"
    commas = {bool(re.fullmatch(thousands, cell)) for cell in filled if "," in cell}
    if filled and all(cell.lower() in ("true", "false") for cell in filled):
        values = gaps | {cell: cell.lower() == "true" for cell in filled}
    elif all_match(NUMBER, filled) and not any(map(code.fullmatch, filled)) and commas != {True}:
        kind = int if all(cell.lstrip("-").isdigit() for cell in filled) else float
        values = gaps | {cell: kind(cell.replace(",", ".")) for cell in filled}
    else:
        values = {cell: cell for cell in cells}
    return list(map(values.get, column))


def attributes(
    heads: Sequence[str], cells: Sequence[Sequence[str]], wanted: Iterable[int]
) -> dict[Any, list[Any]]:
    """Return the wanted columns that have headings. A repeated heading gains an underscore."""
    values: dict[Any, list[Any]] = {}
    for i in wanted:
        if name := "".join(heads[i : i + 1]):
            while name in values:
                name += "_"
            values[name] = typed(cells[i])
    return values


def records(values: dict[Any, list[Any]]) -> Iterator[dict[Any, Any]]:
    """Yield each row's attributes, without its empty and missing cells."""
    for row in zip(*values.values(), strict=True) if values else repeat(()):
        yield {
            k: v for k, v in zip(values, row, strict=True) if v is not None and v is not math.nan
        }


def escape(cell: str) -> str:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    return f"'{cell}" if FORMULA.match(cell) and not NUMBER.fullmatch(cell) else cell


def unescape(cell: str) -> str:
    """Undo `escape`."""
    return cell[1:] if cell.startswith("'") and FORMULA.match(cell) else cell
