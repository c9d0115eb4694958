"""Tell a table's title, header and footer from its other rows."""

import math
import re
from collections.abc import Collection
from itertools import filterfalse, islice, zip_longest

from cgin.networks.reading.cells import (
    ABSENT,
    DATE,
    NUMBER,
    SAMPLE,
    TIME,
    Cells,
    Columns,
    Names,
    Options,
    Rows,
    Table,
    all_match,
    as_columns,
    numbered,
    numeric,
    score,
)
from cgin.networks.reading.columns import HEADINGS, has_plain_ends, named_ends, series
from cgin.networks.words import count, words
from cgin.options import option

MAX_TITLE_ROWS = 30
TOTAL = re.compile(r"(?i)((grand )?total[se]?|totaal|sum(me|a)?|somme|gesamt|итого|合計|合计):?")
NOTE = re.compile(r"(?i)(source|note)s?:( |$)")
CODED = re.compile(r"[\d@]")  # as p17 and an address are, and no plain word
QUALTRICS_CODE = re.compile(r"Q\d+(_\d+)?|ResponseI[dD]")
REDCAP_REPEATS = {"redcap_repeat_instance", "Repeat Instance"}
UNIT = re.compile(r"|\(.*\)|\[.*\]")
TYPES = set(words("text string str character chr number numeric integer int"))


def take_labels(table: Table, options: Options) -> None:
    """Fold the header rows of a survey's export into one, and put the options in its words.

    Qualtrics writes codes, then labels, then perhaps a row for importing. SurveyMonkey writes each
    question once, and then what each of its columns holds.
    """
    top = count_titles(table)
    codes, *rows = table.rows[top : top + 60]
    table.exported = not REDCAP_REPEATS.isdisjoint(codes)
    if len(rows) < 2 or options.header is False:
        return
    labels, third = rows[:2]
    depth = 3 if "ImportId" in third[0] else 2
    is_qualtrics = depth == 3
    if not is_qualtrics and any(map(QUALTRICS_CODE.fullmatch, codes)):
        asks = "?" in "".join(labels) or tops_numbers(rows)
        # "Start Date" settles it, for "IP Address" is a label that recurs, as a status.
        tops_first = tops_numbers([row[:1] for row in rows])
        is_qualtrics = tops_first or (asks and not recurs(table, top + 1, labels))
    is_monkey = codes[0] and not any(labels[:4]) and all_match(TIME, third[2:4])
    if not (is_qualtrics or is_monkey):
        return
    heads = []
    meant = {}  # by each code
    question = ""
    for code, label in zip_longest(codes, labels, fillvalue=""):
        if is_qualtrics:
            head = label if label and re.search(r"\d", code) else code
        else:
            question = code or question
            head = f"{question} - {label}" if label else question
        heads.append(head)
        meant[code] = head
        # Q2 is the question whose columns are Q2_1 and so on.
        meant.setdefault(code.partition("_")[0], head.rpartition(" - ")[0] or head)
    table.drop_titles(top)
    table.rows[:depth] = [heads]
    del table.lines[1:depth]
    table.exported = options.header = True
    options.columns = [meant.get(name, name) for name in options.columns]
    options.where = {meant.get(name, name): values for name, values in options.where.items()}


def take_header(table: Table, options: Options) -> None:
    """Remove any title from an edge table, and take its header if it has one."""
    wanted = {name.lower() for name in [*options.columns, *options.where] if not name.isdecimal()}
    found = None if options.header is False else _find_header(table, wanted)
    table.drop_titles(count_titles(table) if found is None else found)
    if found is None:
        if options.header is False or _take_commented_header(table, wanted):
            return
        if not (options.header or wanted or _is_header(table)):
            return
    table.take_header()
    width = len(table.heads)
    if width > 1 and set(map(len, table.rows)) == {width + 1}:
        first, second = table.columns(2)  # R's write.table gives its row numbers no heading
        if len(first.names) == len(table.rows) and "".join(first.names).isdecimal():
            if not first.counts_rows and second.numeric:
                raise ValueError("The header is one short. Give every column a heading.")
            table.heads.insert(0, "")


def drop_footers(table: Table, known: Collection[str] = ()) -> None:
    """Leave out a header that is repeated, a rule under it, and a final total or note."""
    rows = table.rows
    kept = [row != table.heads for row in rows]
    if rows and re.fullmatch(r"[-=:+ ]{4,}", "".join(rows[0])):
        kept[0] = False
    if len(rows) > 1 and rows[-1][0] not in known and _is_footer(rows[-1], rows[:-1]):
        kept[-1] = False
    if not all(kept):
        left = count(kept.count(False), "header or footer row")
        table.listing.losses.append(f"left out {left}, from line {table.lines[kept.index(False)]}")
        table.keep(kept)


def check_one_header(table: Table) -> None:
    """Refuse a second row of headings or units, which would pass for a node."""
    if not table.heads or len(table.rows) < 3:
        return
    first, second, *rest = table.rows[:SAMPLE]
    has_units = all(map(UNIT.fullmatch, first)) and not UNIT.fullmatch(second[0])
    has_types = (TYPES | HEADINGS).issuperset(map(str.lower, first))
    tops = len(rest) > 1 and tops_numbers([first, *rest])
    if (has_units or has_types or tops) and not recurs(table, 0, first):
        raise ValueError(f"Line {table.lines[0]} seems to be a second header. Delete it.")


def _is_footer(last: Cells, above: Rows) -> bool:
    """Say whether the last row has a name of its own, and is a note or adds up the others."""
    name = last[0]
    names = set(filterfalse(NUMBER.fullmatch, last[:2])) - {""}  # either end may be a node
    if NUMBER.fullmatch(name) or not all(map(names.isdisjoint, above)):
        return False
    is_total = TOTAL.fullmatch(name)
    for i, cell in enumerate(last):
        stated = NUMBER.fullmatch(cell) and score(cell)
        is_end = i == 1 and any(last[2:3]) and not is_total
        if stated and not is_end:
            values = (score(row[i]) for row in above if len(row) > i)
            parts = [value for value in values if value and value > 0]
            adds_up = math.isclose(sum(parts), stated) and (is_total or len(parts) > 3)
            if adds_up or (is_total and stated == len(above)):
                return True
    return bool((is_total and len(last) == 1 < len(above[0])) or NOTE.match(name))


def headings(row: Cells) -> Cells:
    """Return the cells that are made of words that head columns, such as "Student ID"."""
    return [cell for cell in row if HEADINGS & set(words(cell)) and not re.search(r"\d\d|@", cell)]


def _tops_measures(rows: Rows) -> list[bool]:
    """For each column of numbers or dates, say whether the first row has text above it."""
    return [
        column.head.lower() not in ABSENT and not kind.fullmatch(column.head)
        for column in _under_first(rows)
        for kind in (NUMBER, DATE)
        if all_match(kind, column.cells)
    ]


def _under_first(rows: Rows) -> Columns:
    """Return the columns that the first row would head."""
    return as_columns(rows[0], rows[1:SAMPLE], len(rows[0]))


def tops_numbers(rows: Rows) -> bool:
    """Say whether the first row has text above a column of numbers or dates."""
    return any(_tops_measures(rows))


def is_worded(rows: Rows) -> bool:
    """Say whether the first row reads as headings: by its words, or as text above numbers."""
    return bool(headings(rows[0]) or series(_under_first(rows)) or tops_numbers(rows))


def recurs(table: Table, k: int, names: Cells) -> bool:
    """Say whether any of these names from row `k` is in a later row that is not the same."""
    some, later = set(names) - {""}, islice(table.rows, k + 1, None)
    return any(row != table.rows[k] for row in filterfalse(some.isdisjoint, later))


def count_titles(table: Table) -> int:
    """Count the rows at the top that have neither the table's shape nor its names."""
    width = table.usual_width
    for k, row in enumerate(table.rows[:MAX_TITLE_ROWS]):
        name, *others = filter(None, row)
        is_prose = table.spaced and abs(len(row) - width) > 1 and not numeric(row)
        is_odd = is_prose or (not others and width > 1) or (len(others) == 1 and name.endswith(":"))
        if not is_odd or recurs(table, k, [name]):
            return k
    return 0


def _find_header(table: Table, wanted: Names) -> int | None:
    """Find the row of headings, among those above the first whose names occur again."""
    width = table.usual_width
    likely = None
    full_rows = 0  # above; more than one is hardly a title
    for k, row in enumerate(table.rows[:MAX_TITLE_ROWS]):
        if wanted.intersection(map(str.lower, row)):
            return k
        if wanted or (table.spaced and len(row) > width):
            continue
        ends = named_ends(row)
        is_used = recurs(table, k, [row[i] for i in ends] or row[:2])
        if has_plain_ends(row) and not (k and is_used):
            return k
        if is_used:
            break
        may_head = len(row) >= max(2, width - 1) and not any(map(NUMBER.fullmatch, row))
        top = table.rows[k : k + SAMPLE]
        if likely is None and full_rows < 2 and may_head and len(top) > 1:
            has_headings = ends or len(headings(row)) > 1
            if (has_headings and not _is_like_the_rest(top)) or tops_numbers(top):
                likely = k
        if len(row) >= width:
            full_rows += 1
    return likely


def _is_like_the_rest(rows: Rows) -> bool:
    """Say whether the first row's names have the pattern of others: n1 and n7, User A and B."""
    first, *rest = ({_pattern(name) for name in row[:2]} for row in rows)
    return first <= set().union(*rest)


def _pattern(name: str) -> str:
    if "@" in name:
        return "@"
    return re.sub(r"\d+", "0", re.sub(r"(?<![A-Za-z])[A-Za-z]$", "a", name))


def _take_commented_header(table: Table, wanted: Names) -> bool:
    """Take a comment that names the columns, as in SNAP's and STRING's files, if there is one."""
    for comment in reversed(table.comments):
        filled = list(filter(None, comment))
        for row in filled, re.findall(r"[^\s,]+", " ".join(filled)):
            fits = wanted.issubset(map(str.lower, row)) if wanted else named_ends(row)
            if fits and len(row) == table.usual_width:
                table.heads = row
                return True
    return False


def _is_header(table: Table) -> bool:
    """Judge a first row whose words do not settle it."""
    top = table.rows[:SAMPLE]
    first, *rest = top
    if not rest:
        return False
    # pandas heads its index with a blank, and unnamed columns with 0, 1, 2.
    counts_up = first == numbered(len(first), 0)
    is_unlike = not all(any(map(str.isdecimal, column.cells)) for column in _under_first(top))
    tops_index = len(first) > 2 and (not first[0] or (counts_up and len(rest[0]) > len(first)))
    measures = _tops_measures(top)
    is_used = recurs(table, 0, first[:2] + [cell for cell in first[2:3] if not cell[:1].isdigit()])
    if (
        tops_index
        or (counts_up and is_unlike)
        or (any(measures) and (numeric(first[:2]) or not is_used))
    ):
        return True
    cause = "could be a header or an edge, since its names occur nowhere else"
    counts_edges = len(rest) > 3 and first[-1] == str(len(table.rows) - 1)
    if counts_edges and first[0] == str(len({cell for row in table.rows[1:] for cell in row[:2]})):
        cause = "could be an edge, or the numbers of nodes and edges"
    elif is_used:
        return False
    elif (table.spaced or not counts_up) and not named_ends(first):
        if measures or _is_like_the_rest(top):
            return False
        is_coded, *others = (all(map(CODED.search, row[:2])) for row in top)
        if all(others):
            return not is_coded
    raise ValueError(
        f"Line {table.lines[0]} {cause}. Give {option('header', True)} to skip it, or "
        f"{option('header', False)} to keep it. If the header is further down, delete the top."
    )
