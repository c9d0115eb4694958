"""Split delimited text into a table: find the delimiter, and tell comments from rows."""

import ast
import csv
import io
import re
import warnings
from collections.abc import Iterable
from functools import cache
from itertools import chain, islice

from cgin.checks import TooLargeError
from cgin.networks.reading.cells import OWN_COLUMN, Cells, Rows, Table, unescape
from cgin.networks.words import count
from cgin.options import option

MAX_LINES = 25_000_000
MARKS = ("#", "%")
QUOTED = re.compile(r'(?<![^\s,;|])("[^"]*")+')  # a cell, perhaps of several lines
DICTIONARY = re.compile(r"[\s,;|](\{('.*)?\})\s*$")
TAG = re.compile(r"[#%]\w")  # starts a comment, or a name such as #python
# Finds the delimiter of a table that `write_graph` wrote. A heading may hold a line break.
OWN = re.compile(rf'(?:[^"\r\n]|"[^"]*")*?(?<! )"?{OWN_COLUMN}"?([\t;,])|Id([\t,])Label.inferred')


def split_text(text: str, stated: str | None = None) -> Table:
    """Return the table in a text. `stated` is the format that the user or the extension gives."""
    if max(map(text.count, "\r\n")) > MAX_LINES:
        raise TooLargeError(f"It is past the limit of {MAX_LINES:,} lines. Remove repeated rows.")
    table = Table(quoted_na='"NA"' in text)
    lines = io.StringIO(text.rstrip("\x1a"), newline="").readlines()
    rest = enumerate(lines, 1)
    if own := OWN.match(text[:100_000]):  # every character belongs to a name
        for number, line in rest:
            if line.strip():
                cells = _split(line, own[1] or own[2], number, rest, padded=False)
                table.add(number, list(map(unescape, cells)) if "'" in "".join(cells) else cells)
        return table
    if text[:1000].count("\0") > 2:
        raise ValueError(f"This is not text, or else it needs {option('encoding', 'utf-16-le')}.")
    if all(map(DICTIONARY.search, _sample(lines))):
        _take_dictionaries(lines, table)
    delimiter = _find_delimiter(_sample(lines), stated)
    table.spaced = delimiter is None

    marked = {}
    for number, line in rest:
        is_marked = line.lstrip(" ").startswith(MARKS)
        if '"' in line and (not is_marked or TAG.match(line)):
            cells = _split(line, delimiter, number, () if is_marked else rest)
        else:
            cells = line.split(delimiter)
        if delimiter:
            cells = list(map(str.strip, cells))
        table.add(number, cells)
        if is_marked:
            marked[number] = cells
    if marked:
        _take_comments(table, marked)
    table.drop_margin()
    return table


def _split(
    line: str, delimiter: str | None, number: int, rest: Iterable, padded: bool = True
) -> Cells:
    """Split one row. A quoted cell may run on into the `rest` of the numbered lines."""
    if '"' not in line:
        return line.rstrip("\r\n").split(delimiter)
    if delimiter is None:
        line = line.replace("\t", " ").strip()
    runs_on = bool(rest) and line.count('"') % 2 == 1
    lines = chain([line], (more for _, more in rest))
    try:
        return next(
            csv.reader(lines, delimiter=delimiter or " ", skipinitialspace=padded, strict=runs_on)
        )
    except csv.Error as error:
        raise ValueError(f"A quote on line {number} is not closed. Close or remove it.") from error


def _sample(lines: Cells) -> Cells:
    """Return the first lines that hold rows."""
    filled = (line for line in map(str.strip, lines) if line.strip('\t;,|" '))
    is_wide = len("".join(lines[:10])) > 5000
    first = list(islice(filled, 100 if is_wide else 2000))
    plain = [line for line in first if not line.startswith(MARKS)]
    return plain if len(plain) > 1 else [*plain, *filter(TAG.match, first)]


def _find_delimiter(sample: Cells, stated: str | None) -> str | None:
    """Return the delimiter, or None for runs of spaces and tabs."""
    text = QUOTED.sub("q", "\n".join(sample))
    if stated in ("sif", "tsv") and "\t" in text:
        return "\t"
    if stated == "sif":
        return None
    lines = text.split("\n")
    if all(re.match(r"[(\[][^\t;|)\]]*,[^\t;|]*$", line) for line in lines):
        raise ValueError(
            "Its rows hold commas in brackets, as Python writes tuples. Put each name in double "
            "quotes or, if the brackets enclose an edge, remove them."
        )
    body = lines[1:] if len(lines) > 3 else lines  # below any title
    ends = {d: [line.split(d)[:2] for line in lines if d in line] for d in "\t;,|"}
    usual = [d for d in ends if 2 * len(ends[d]) >= len(body)]
    if not usual:
        return None

    def fit(delimiter: str) -> tuple:
        # Bars are often inside names. "Lee, Ana" can be one name, but "Ana,Bo" hardly.
        points = (1 if re.search(r"[\t;]|,\S", " ".join(row)) else 2 for row in ends[delimiter])
        return delimiter != "|", sum(points)

    best = max(usual, key=fit)
    for other in usual:  # the best may part only a list of names, and so miss the header
        counts = {line.count(other) for line in lines}
        if best not in lines[0] and counts == {max(*counts, 2)}:
            return other
    # Spaces part the ends if only they give two columns of the same names: "a b 0,5", "1 2<tab>0".
    spaced = list(map(str.split, body))
    is_even = len(set(map(len, spaced))) == 1 and len(spaced[0]) > 1
    if is_even and (
        len(ends[best]) < len(body) or " " in "".join(map(str.strip, chain(*ends[best])))
    ):
        are_numbers = all((row[0] + row[1]).isdigit() for row in spaced)
        if are_numbers or (_share_names(spaced) and not _share_names(ends[best])):
            return None
    return best


def _share_names(rows: Rows) -> bool:
    firsts = {row[0].strip() for row in rows}
    seconds = {row[1].strip() for row in rows}
    return 4 * len(firsts & seconds) >= min(len(firsts), len(seconds))


def _take_dictionaries(lines: Cells, table: Table) -> None:
    """Move the ``{'weight': 2}`` that NetworkX ends each line with into the table's attributes."""

    @cache
    def parse(text: str) -> dict:
        try:
            return dict(ast.literal_eval(re.sub(r"np\.\w+\(", "(", text)))
        except (ValueError, SyntaxError, TypeError, RecursionError):
            return {"data": text}

    with warnings.catch_warnings(action="ignore"):
        for i, line in enumerate(lines):
            if found := DICTIONARY.search(line):
                lines[i] = line[: found.start()]
                table.attributes[i + 1] = parse(found[1])


def _take_comments(table: Table, marked: dict[int, Cells]) -> None:
    """Remove the marked rows, except those that start with a name such as #python."""
    tagged = {n: row for n, row in marked.items() if TAG.match(row[0]) and len(row) > 1}
    seconds = (row[1] for row in table.rows if len(row) > 1)
    are_all = len(table.rows) - len(marked) <= 1 < len(tagged) and not table.spaced
    are_names = tagged and (are_all or any(map(TAG.match, seconds)))
    if are_names:
        for number in tagged:
            del marked[number]
    table.keep([number not in marked for number in table.lines])
    start = min(table.lines, default=0)
    if tagged and not are_names and not table.spaced:
        names = set(chain(*table.rows))
        width = table.usual_width
        for number, row in tagged.items():
            if (
                len(row) == width
                and row[0][1:] not in names
                and (number > start or row[1] in names)
            ):
                raise ValueError(
                    f"Line {number} starts with {row[0]!r}, which could be a name or a comment. "
                    "Put the name in double quotes, or a space after the comment's mark."
                )
    table.comments = [[row[0].lstrip("#% "), *row[1:]] for n, row in marked.items() if n < start]
    if inside := [n for n in marked if n > start]:
        table.listing.losses.append(
            f"left out {count(len(inside), 'comment')}, from line {inside[0]} on"
        )
