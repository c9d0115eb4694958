"""Choose the two columns of a table that hold the ends of its edges."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations, groupby
from unicodedata import category

from cgin.networks.reading.cells import (
    DATE,
    Cells,
    Column,
    Columns,
    Names,
    absent,
    all_match,
    describe,
)
from cgin.networks.words import WEIGHTS, words
from cgin.options import option

SOURCES = set(
    words("source src from sender origin orig ego caller citing follower von quelle origen")
)
TARGETS = set(
    words("""target tgt trg dst dest destination to receiver recipient alter callee cited followee
    followed nach ziel destino cible""")
)
OPPOSITES = {"1": "2", "a": "b", "u": "v", "i": "j", "start": "end", "one": "two", "tail": "head"}
SIDES = [(SOURCES, TARGETS), *(({a}, {b}) for a, b in OPPOSITES.items())]
# Headings of columns that describe an edge, and cannot be one of its ends.
TIMES = {"time", "timestamp", "date", "day", "t"}
KINDS = {"type", "interaction", "relation", "relationship"}
DETAILS = WEIGHTS.union(
    TIMES, KINDS, words("year wave duration score rating age port unnamed index inferred")
)
ROW_NUMBERS = {"id", "no", "nr", "row", "edge", "edge id", "key", ""}
NOMINATIONS = set(words("friend choice nomination alter contact neighbour neighbor"))
NOUNS = set(
    words("""id ids name names node nodes vertex vertices label person people user users member
    actor friend contact partner colleague respondent participant student employee manager author
    coauthor gene protein parent child subject object head tail first second left right who whom
    neighbour neighbor item group paper city country nominator nominee column col email account
    friends predator prey bait mentor mentee company supplier customer buyer seller lender
    borrower""")
)
HEADINGS = NOUNS | DETAILS | SOURCES | TARGETS
CHANCE = 3  # so many small numbers can be in any two columns
ARROWS = {"-", "--", "->", "<->", "-->", "→"}
DECIMAL = re.compile(r".*\.0*[^0].*")  # with more than zeros after its point
CLOCK = re.compile(r"\d{9,10}|\d*[2468]0|\d+00")  # Unix times, or SocioPatterns' steps of 20 s


def named_ends(heads: Cells) -> list[int]:
    """Find headings that differ only in their side, as "source" and "target" or "id_1", "id_2"."""
    titles = list(map(words, heads))
    found = []
    for left, right in SIDES:
        sources = _stems(titles, left)
        for stem, target in _stems(titles, right).items():
            source = sources.get(stem, target)
            is_series = "1" in left and (not any(map(str.isalpha, stem)) or (*stem, "3") in titles)
            is_detail = DETAILS.intersection(stem) - {"w"}
            if source != target and not is_series and not is_detail:
                if left is SOURCES and not stem:
                    return [source, target]
                found.append([source, target])
    return min(found, default=[])


def _stems(titles: list[tuple], side: Names) -> dict:
    """Return what the headings of one side say apart from that, each with its first place."""
    stems: dict = {}
    for i, title in enumerate(titles):
        if side.intersection(title):
            stems.setdefault(tuple(word for word in title if word not in side), i)
    return stems


def has_plain_ends(heads: Cells) -> bool:
    """Say whether the ends are headed by bare words, such as "source" and "target"."""
    return any(" ".join(words(heads[i])) in SOURCES for i in named_ends(heads)[:1])


def find_column(columns: Columns, name: str, keyword: str = "columns") -> Column:
    """Return the column that the option `keyword` gives by name or by number."""
    if name.isdecimal() and 1 <= int(name) <= len(columns):
        return columns[int(name) - 1]
    if alike := [column for column in columns if column.head.lower() == name.lower()]:
        return max(alike, key=lambda column: column.head == name)
    raise ValueError(
        f"There is no column {name!r}. {option(keyword)} takes a heading, or a number from 1 to "
        f"{len(columns)}. The columns are {describe(*columns)}."
    )


def series(columns: Columns) -> Columns:
    """Return the longest run of numbered headings, such as "friend 1" to "friend 5"."""
    runs = defaultdict(list)
    for column in columns:
        title = column.title
        if len(title) > 1 and title[-1].isdigit() and title[0] not in DETAILS:
            runs[title[:-1]].append(column)
    run = max(runs.values(), key=len, default=[])
    return run if len(run) > 1 else []


def choose_ends(columns: Columns, cure: str) -> Columns:
    """Return the pair that the headings name, or else the first two, if no other rivals it."""
    heads = [column.head for column in columns]
    named = [columns[i] for i in named_ends(heads)]
    if len(columns) == 2:
        if "weight" in map(str.lower, heads):
            raise ValueError(f"An edge needs two columns beside its weight. {cure}")
        return named or columns
    if named:
        source = named[0]
        are_dates = all_match(DATE, source.names)
        may_be_period = source.title == ("from",) and (are_dates or source.numeric)
        if has_plain_ends(heads) and not may_be_period:
            return named
        if are_dates:
            named = []
    free = [column for column in columns if not _is_detail(column, columns)]
    ends = named or (free + columns)[:2]
    if _is_matrix(columns, heads, ends):
        raise ValueError(
            "This looks like a matrix. If it is one, keep only its cells, with the same names on "
            "the top and the left. If each column is an edge, transpose it. If each row is, the "
            f"columns of its ends are in doubt. {cure}"
        )
    if len(free) < 2:
        rivals = columns
    else:
        rivals = _nominations(columns) + _rival_pair(free, named)
        if not named:
            rivals += _rival_thirds(columns, *free)
    if rivals:
        doubtful = [column for column in columns if column in ends + rivals]
        raise ValueError(
            f"It is not clear which of the columns {describe(*doubtful[:8])} are the ends. {cure}"
        )
    return ends


def _is_detail(column: Column, columns: Columns) -> bool:
    """Say whether a column holds only row numbers, dates, times, measurements or arrows."""
    names = column.names
    if names <= ARROWS or all_match(DATE, names):
        return True
    if column.numeric and any(map(DECIMAL.fullmatch, names)):
        return True
    if any(other.head for other in columns):
        title = column.title
        is_serial = len(names) == len(column.cells) and " ".join(title) in ROW_NUMBERS
        return is_serial or not DETAILS.isdisjoint(title[:1] + title[-1:])
    first, second, third = columns[:3]
    if not column.numeric or column is second:
        return False
    if column is not first:
        return len(set(column.cells)) == 1
    leads_ends = second.names & third.names and not names & second.names
    return bool(leads_ends) and (not second.numeric or all(map(CLOCK.fullmatch, names)))


def _is_matrix(columns: Columns, heads: Cells, ends: Columns) -> bool:
    """Say whether the ends are mostly 0, or are the headings, or the table is wider than tall."""
    height = len(ends[0].cells)
    zeros = min(end.cells.count("0") + end.cells.count("0.0") for end in ends)
    on_top = [head for head in ends[0].names.intersection(heads) if not head.isdecimal()]
    if 3 < height < 3 * zeros or len(on_top) > 2:
        return True
    if len(columns) < max(6, height) or (named_ends(heads) and len(columns) > height):
        return False
    return all(column.numeric for column in columns[1:]) or (height < 3 and not any(heads))


def _nominations(columns: Columns) -> Columns:
    """In "name, friend 1, friend 2", the ends are not the two friends."""
    if run := series(columns):
        names = {name for column in run for name in column.names}
        stem = set(run[0].title)
        for column in columns[: run[0].place]:
            is_chosen = _is_among(column.names, names) and not stem & (NOUNS | {"v"})
            if column.head and (stem & NOMINATIONS or is_chosen or len(run) > 2):
                return [column, *run]
    return []


def _is_among(some: Names, names: Names) -> bool:
    """Say whether most of `some` are among the `names`."""
    return 2 * len(some & names) > len(some)


def _shapes(names: Names) -> set[tuple]:
    """Reduce each name to its kinds of character: "TP53" to capitals, and then digits."""
    return {tuple(kind for kind, _ in groupby(name, category)) for name in names}


def _rival_pair(free: Columns, named: Columns) -> Columns:
    """Return two columns that share far more names than the ends do, or lie to their left."""
    a, b = named or free[:2]
    shared = len(a.names & b.names)
    for c, d in combinations(free[: 8 if named else 3], 2):
        bar = shared / 2 if d.place < a.place else shared * 2
        if shared and c.numeric:
            bar = max(bar, CHANCE)
        if len(c.names & d.names) > bar and c not in named and d not in named:
            return [c, d]
    return []


def _rival_thirds(columns: Columns, a: Column, b: Column, *later: Column) -> Iterator[Column]:
    """Yield the columns beside the first two, `a` and `b`, that may hold nodes too."""
    unlike = a.numeric != b.numeric
    before = columns[a.place - 1]
    if a.place and before.title == ("id",):  # perhaps of a node: "id, boss, years"
        noun = NOUNS.intersection(a.title)
        other_noun = NOUNS.intersection(b.title)
        if unlike or (a.numeric and not (noun and other_noun and noun != other_noun)):
            yield before
    is_timed = any(column.head and column.holds_times for column in columns[:3])
    if is_timed and not a.names & b.names and len(a.cells) in (len(a.names), len(b.names)):
        yield from (a, *later)  # a form's, whose respondents nobody chose
    names = a.names | b.names
    names -= absent(names)
    has_blanks = "" in b.cells  # as a form's choices have, and an edge list's ends seldom
    for c in later:
        least = 0 if (is_timed or has_blanks) and not c.numeric else CHANCE
        if len(c.names & names) > least and (has_blanks or not c.numeric):
            yield c
    for c in later[:1]:
        third = c.names - absent(c.names)
        if c.numeric:
            is_numbered = len(a.cells) > 4 and a.counts_rows and len(b.names & third) > CHANCE
            is_rival = is_numbered or (third != set(c.cells) and _is_among(third, names))
        else:
            look_alike = not (b.head or c.head) and _shapes(third) <= _shapes(names)
            is_rival = unlike or look_alike or _is_among(third, names)
        if is_rival:
            yield c
