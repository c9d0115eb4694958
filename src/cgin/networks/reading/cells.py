"""A table of text cells, and what one cell can mean."""

import math
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, compress, filterfalse, islice, repeat, zip_longest
from statistics import mode
from typing import Any

from cgin.networks.blanks import ANSWERS, NEGATIVE_CODES, NO_NUMBER
from cgin.networks.simplify import Listing, Record
from cgin.networks.words import joined, some, words

OWN_COLUMN = "source:inferred"  # marks an edge table that `write_graph` wrote
NUMBER = re.compile(r"[+-]?(\d+([.,]\d*)?|[.,]\d+)([eE][+-]?\d+)?", re.ASCII)
DATE = re.compile(
    r"(\d{4}[-/]\d\d?[-/]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4}|\d\d?/\d\d?/\d\d|\d\d?:\d\d).*"
)
TIME = re.compile(r"\d[\d./ -]{5,}.{1,4}\d:\d\d.*")  # with its date
CODE = re.compile(r"\+.*|-?0\d.*|-?\d{19,}|\d+[eE]\d+")  # such as 007, or a very long id
THOUSANDS = re.compile(r"-?[1-9]\d{0,2},\d{3}")
FORMULA = re.compile(r"'*\s*[=+\-@]")
ABSENT = NO_NUMBER | {"", "-"}
SAMPLE = 2000  # so many rows are enough to show a table's layout
EVIDENCE = 300  # and so many to show what a column holds
Cells = list[str]  # of one row, or of one column
Rows = list[Cells]
Names = set[str]
Values = dict[Any, list]  # of each attribute, row by row
Where = dict[str, Cells]  # the values asked for, by column


@dataclass
class Options:
    """What the user said of a table; see `read_graph`."""

    format: str | None = None
    columns: Sequence[str] = ()
    header: bool | None = None
    na: Sequence[str] | None = None
    where: Where = field(default_factory=dict)
    encoding: str | None = None
    listed: Callable | None = None  # given the network's names, returns those of its node table

    @property
    def merges(self) -> bool:
        """Whether the rows of several networks are asked for together."""
        return any(len(values) > 1 or "all" in values for values in self.where.values())

    @property
    def na_words(self) -> Names:
        """The missing codes that are not numbers, such as DK."""
        return set(filterfalse(NUMBER.fullmatch, self.na or ()))


@dataclass(eq=False)
class Column:
    """One column of a table."""

    place: int  # from 0
    head: str  # empty if it has none
    cells: Cells

    @cached_property
    def names(self) -> Names:
        """The different cells that are filled."""
        return set(filter(None, self.cells))

    @cached_property
    def numeric(self) -> bool:
        """Whether it holds numbers, and no text."""
        return numeric(self.names)

    @property
    def sample(self) -> Cells:
        """The first cells."""
        return self.cells[:EVIDENCE]

    @property
    def filled(self) -> Cells:
        """The first cells, without the blanks."""
        return list(filter(None, self.sample))

    @property
    def title(self) -> tuple:
        """The words of its heading."""
        return words(self.head)

    @property
    def holds_times(self) -> bool:
        """Whether it holds dates with the time of day."""
        return all_match(TIME, self.cells[:100])

    @cached_property
    def counts_rows(self) -> bool:
        """Whether its cells count up from 0 or from 1."""
        return any(all(cell == str(i) for i, cell in enumerate(self.cells, k)) for k in (0, 1))


Columns = list[Column]


@dataclass
class Table:
    """Rows of trimmed text cells. Empty rows and the empty cells that end a row are gone."""

    rows: Rows = field(default_factory=list)
    lines: list[int] = field(default_factory=list)  # each row's line in the file
    heads: Cells = field(default_factory=list)  # the header, once it is taken from the rows
    comments: Rows = field(default_factory=list)  # those above the first row
    undivided: set[int] = field(default_factory=set)  # the lines that hold no delimiter
    spaced: bool = False  # split at spaces, so a row cannot show an empty cell
    quoted_na: bool = False  # R puts NA in quotes only where it is a name
    exported: bool = False  # by a survey's program, as its own rows or columns show
    attributes: dict[int, Record] = field(default_factory=dict)  # NetworkX's, by line
    listing: Listing = field(default_factory=Listing)  # what is made of it

    def add(self, line: int, cells: Cells) -> None:
        """Append a row, unless it is empty."""
        if len(cells) == 1:
            self.undivided.add(line)
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            self.rows.append(cells)
            self.lines.append(line)

    def note(self, loss: str, names: Collection) -> None:
        """Add to the summary what befell these names, if there are any. They fill its {}."""
        if names:
            self.listing.losses.append(loss.format(some(list(dict.fromkeys(names)))))

    def take_header(self) -> None:
        """Make the first row the header."""
        self.heads, *self.rows = self.rows
        self.lines = self.lines[1:]

    def keep(self, kept: list) -> None:
        """Leave out the rows that are not marked."""
        self.rows = list(compress(self.rows, kept))
        self.lines = list(compress(self.lines, kept))

    def drop_titles(self, number: int) -> None:
        """Leave out the first rows, and say so."""
        if number:
            self.listing.losses.append(f"left out the title above line {self.lines[number]}")
            self.rows = self.rows[number:]
            self.lines = self.lines[number:]

    def drop_margin(self) -> None:
        """Remove the empty columns to the left of the table."""
        if self.rows and not any(row[0] for row in self.rows):
            margin = min(row.index(next(filter(None, row))) for row in self.rows)
            self.rows = [row[margin:] for row in self.rows]

    @property
    def usual_width(self) -> int:
        """The commonest length of a row. A tie goes to the later rows, below any title."""
        return mode(map(len, reversed(self.rows[:SAMPLE] or [[]])))

    @property
    def width(self) -> int:
        """The length of the longest row, or of the header."""
        return max(map(len, [self.heads, *self.rows]))

    def columns(self, width: int) -> Columns:
        """Return the first `width` columns."""
        return as_columns(self.heads, self.rows, width)


def as_columns(heads: Cells, rows: Rows, width: int) -> Columns:
    """Return the first `width` columns of the rows. Short rows are padded with blanks."""
    padded = zip_longest(chain(heads, repeat("")), *rows, fillvalue="")
    return [Column(i, head, cells) for i, (head, *cells) in enumerate(islice(padded, width))]


def describe(*columns: Column) -> str:
    """Return the columns' headings, or else their numbers."""
    return joined([repr(column.head or column.place + 1) for column in columns])


def by_heading(columns: Columns) -> Values:
    """Return the typed values of the columns with headings. A repeated one gains an underscore."""
    values: Values = {}
    for column in columns:
        name = column.head
        while name in values:
            name += "_"
        if name:
            values[name] = typed(column.cells)
    return values


def node_values(table: Table, columns: Columns, options: Options) -> Values:
    """Return the columns that describe nodes, with blanks for their missing codes."""
    for column in columns:
        codes = _codes(column.names, options)
        if column.head and codes:
            table.listing.losses.append(f"read {some(sorted(codes))} in {column.head!r} as missing")
            column.cells = ["" if cell in codes else cell for cell in column.cells]
    return by_heading(columns)


def _codes(cells: Names, options: Options) -> Names:
    """Return the cells of a column that are missing codes. A number must lie outside its scale."""
    values: dict = {cell: score(cell) for cell in filter(NUMBER.fullmatch, cells)}
    codes = NEGATIVE_CODES if options.na is None else set(map(score, options.na))
    scale = set(values.values()) - codes or {0}
    low = min(scale)
    high = max(scale)
    if options.na is None and low < 0:
        return set()
    outside = {cell for cell, value in values.items() if value in codes and not low < value < high}
    return outside | (cells & options.na_words)


def numbered(size: int, first: int = 1) -> Cells:
    """Return the names of nodes that have only numbers."""
    return list(map(str, range(first, first + size)))


def absent(cells: Iterable[str]) -> Names:
    """Return the cells that say that there is no value, such as NA."""
    return {cell for cell in cells if cell.lower() in ABSENT}


def all_match(pattern: re.Pattern, cells: Iterable[str]) -> bool:
    """Say whether there are filled cells, and all of them match."""
    distinct = set(cells)
    others = filterfalse(pattern.fullmatch, distinct)
    return all(cell.lower() in ABSENT for cell in others) and any(map(pattern.fullmatch, distinct))


def numeric(cells: Iterable[str]) -> bool:
    """Say whether there are filled cells, and all of them are numbers."""
    return all_match(NUMBER, cells)


def score(cell: str) -> float | None:
    """Return the strength of tie that a cell states: NaN if it is missing, None for other text."""
    if NUMBER.fullmatch(cell):
        return float(cell.replace(",", "."))
    return math.nan if cell.lower() in NO_NUMBER else ANSWERS.get(cell.lower())


def typed(column: Cells) -> list:
    """Return a column as booleans or numbers if that loses nothing. Blank is None and NA is NaN."""
    filled = set(column)
    filled -= absent(filled)
    values: Record = {"": None, "-": None}
    if filled and set(map(str.lower, filled)) <= {"true", "false"}:
        values |= {cell: cell.lower() == "true" for cell in filled}
    elif numeric(filled) and not _must_stay_text(filled):
        kind = int if all(cell.lstrip("-").isdigit() for cell in filled) else float
        values |= {cell: kind(cell.replace(",", ".")) for cell in filled}
    else:
        return [cell or None for cell in column]
    return [values.get(cell, math.nan) for cell in column]


def _must_stay_text(numbers: Names) -> bool:
    """Say whether there are codes, or commas that may part thousands: 1,234, or 1,5 by 1.234."""
    commas = [cell for cell in numbers if "," in cell]
    doubtful = commas and (all(map(THOUSANDS.fullmatch, commas)) or "." in "".join(numbers))
    return doubtful or any(map(CODE.fullmatch, numbers))


def records(values: Values, weight: Any = None) -> Iterator[Record]:
    """Yield each row's attributes, without its blanks. Only the `weight` may be NaN."""
    for row in zip(*values.values(), strict=True) if values else repeat(()):
        items = zip(values, row, strict=True)
        yield {k: v for k, v in items if v is not None and (v is not math.nan or k == weight)}


def escape(cell: str) -> str:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    return f"'{cell}" if FORMULA.match(cell) and not NUMBER.fullmatch(cell) else cell


def unescape(cell: str) -> str:
    """Undo `escape`."""
    return cell[1:] if cell.startswith("'") and FORMULA.match(cell) else cell
