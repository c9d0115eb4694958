"""Choose the two columns of a table that hold the ends of its edges."""

import re
from collections.abc import Sequence
from itertools import combinations

from cgin.networks.reading.cells import ABSENT, DATE, NUMBER, all_match, counts_rows
from cgin.networks.words import WEIGHTS, shape, words

SOURCES = "source src from sender origin orig ego caller citing follower von quelle origen"
TARGETS = "target tgt trg dst dest destination to receiver recipient alter callee cited followee"
SIDES = [
    (set(SOURCES.split()), set(f"{TARGETS} followed nach ziel destino cible".split())),
    *(({a}, {b}) for a, b in ("12", "ab", "uv", "ij", ("start", "end"), ("one", "two"))),
    ({"tail"}, {"head"}),
]
# Headings of columns that describe an edge, and cannot be one of its ends.
DETAILS = WEIGHTS | {"time", "timestamp", "date", "year", "t", "duration", "score", "type", "age"}
DETAILS |= {"interaction", "relation", "relationship", "unnamed", "index", "wave", "rating", "port"}
DETAILS |= {"inferred"}
ROW_NUMBERS = {("id",), ("no",), ("nr",), ("row",), ("edge",), ("edge", "id"), ("key",), ()}
NOMINATIONS = {"friend", "choice", "nomination", "alter", "contact", "neighbour", "neighbor"}
_NOUNS = """id ids name names node nodes vertex vertices label person people user users member actor
friend contact partner colleague respondent participant student employee manager author coauthor
gene protein parent child subject object head tail first second left right who whom neighbour
neighbor item group paper city country nominator nominee column col email account friends
predator prey bait mentor mentee company supplier customer buyer seller lender borrower"""
NOUNS = set(_NOUNS.split())
HEADINGS = NOUNS | DETAILS | SIDES[0][0] | SIDES[0][1]
CHANCE = 3  # so many small numbers can be in any two columns
CURE = "Say which with --columns A,B (columns=), by name or by number from 1."
ADJLIST = "If a row lists a node and all its neighbours, give --format adjlist (format=)."


def named_ends(header: Sequence[str]) -> tuple[int, int] | None:
    """Find headings that differ only in their side, as "source" and "target" or "id_1", "id_2"."""
    split = list(enumerate(map(words, header)))[::-1]
    found = []
    for rank, sides in enumerate(SIDES):
        a, b = (
            {tuple(w for w in cell if w not in side): i for i, cell in split if side & set(cell)}
            for side in sides
        )
        for stem in a.keys() & b.keys():
            longer = "1" in sides[0] and (
                not any(map(str.isalpha, stem)) or any(cell == (*stem, "3") for _, cell in split)
            )
            if a[stem] != b[stem] and not longer and (not DETAILS & set(stem) or stem == ("w",)):
                found.append((rank > 0 or len(stem) > 0, a[stem], b[stem]))
    return min(found)[1:] if found else None


def is_plain(header: Sequence[str], ends: tuple[int, int]) -> bool:
    """Say whether the ends are headed by bare words, such as "source" and "target"."""
    return " ".join(words(header[ends[0]])) in SIDES[0][0]


def given_columns(header: Sequence[str], width: int, columns: Sequence[str]) -> list[int]:
    """Return the positions of the columns that the user asked for."""
    found = []
    for column in columns:
        alike = [i for i, cell in enumerate(header) if cell.lower() == column.lower()]
        if column.isdecimal() and 1 <= int(column) <= width:
            found.append(int(column) - 1)
        elif alike:
            found.append(header.index(column) if column in header else alike[0])
        else:
            known = f"one of {', '.join(map(repr, header))}, or " if header else ""
            raise ValueError(
                f"There is no column {column!r}. --columns (columns=) takes {known}a number from "
                f"1 to {width}."
            )
    if len(set(found)) < len(found):
        raise ValueError("--columns (columns=) needs two different columns.")
    return found


def series(header: Sequence[str]) -> list[int]:
    """Return the longest run of numbered headings, such as "friend 1" to "friend 5"."""
    runs: dict[tuple[str, ...], list[int]] = {}
    for i, title in enumerate(map(words, header)):
        if len(title) > 1 and title[-1].isdigit() and title[0] not in DETAILS:
            runs.setdefault(title[:-1], []).append(i)
    return max((run for run in runs.values() if len(run) > 1), key=len, default=[])


def choose_ends(
    header: Sequence[str], columns: Sequence[Sequence[str]], cure: str = CURE
) -> tuple[int, int]:
    """Return the pair that the headings name, or else the first two, if no other rivals it."""
    named = named_ends(header)
    if len(columns) == 2:
        if any(cell.lower() == "weight" for cell in header):
            raise ValueError(f"An edge needs two columns beside its weight. {cure}")
        return named or (0, 1)
    plain = named and is_plain(header, named)
    if named and plain and words(header[named[0]]) != ("from",):  # from and to may be years
        return named
    cells = [set(column) - {""} for column in columns]
    text = [not all_match(NUMBER, names) for names in cells]
    free = [i for i in range(len(columns)) if not _is_detail(header, columns, cells, i)]
    if named and plain and text[named[0]] and named[0] in free:
        return named

    def doubt(*places: int, more: str = "") -> ValueError:
        listed = ", ".join(describe(header, i) for i in sorted(set(places))[:8])
        more = f" {more}" if more and cure == CURE else ""
        return ValueError(
            f"It is not clear which of the columns {listed} are the ends. {cure}{more}"
        )

    def common(i: int, j: int) -> int:
        return len(cells[i] & cells[j])

    _check_not_nominations(header, cells, cure)
    if named and any(map(DATE.fullmatch, columns[named[0]][:1])):
        named = None
    if len(free) < 2:
        raise doubt(*range(len(columns)))
    a, b = named or free[:2]
    _check_not_matrix(header, columns, a, b, cure)
    before = [i for i in free if i < a]
    rivals = combinations(free[:8] if named else free[:3], 2)
    for c, d in (pair for pair in rivals if not named or not set(pair) & {a, b}):
        bar = common(a, b) * (0.5 if d in before else 2)  # the left gets the benefit of the doubt
        if common(c, d) > (bar if text[c] or not bar else max(bar, CHANCE)):
            raise doubt(a, b, c, d)
    if named:
        return named
    if a and words("".join(header[a - 1 : a])) == ("id",):  # of a node: "id, boss, years"
        nouns = [NOUNS.intersection(words(header[i])) for i in (a, b)]
        if text[a] != text[b] or not (text[a] or (all(nouns) and nouns[0] != nouns[1])):
            raise doubt(a - 1, a, b, more=ADJLIST if text[a] == text[b] else "")
    for c in free[2:3]:  # is the third an end too?
        names, third = cells[a] | cells[b], cells[c] - ABSENT - {"NA"}
        numbered = len(columns[a]) > 4 and counts_rows(columns[a]) and common(b, c) > CHANCE
        if 2 * len(third & names) > len(third):
            neighbours = text[c] or numbered or third != set(columns[c])
        else:
            neighbours = text[c] and not header and {*map(shape, third)} <= {*map(shape, names)}
        if neighbours or numbered or (text[c] and text[a] != text[b]):
            raise doubt(a, b, c, more=ADJLIST if neighbours else "")
    return a, b


def _is_detail(
    header: Sequence[str], columns: Sequence[Sequence[str]], cells: list[set[str]], i: int
) -> bool:
    """Say whether a column holds only row numbers, dates, times, measurements or arrows."""
    if cells[i] <= {"-", "--", "->", "<->", "-->", "→"} or all_match(DATE, cells[i]):
        return True
    numbers = all_match(NUMBER, cells[i])
    if numbers and any("." in cell[:-1] and cell.rstrip("0")[-1] != "." for cell in cells[i]):
        return True
    if header:
        title = words(header[i])
        counts = len(cells[i]) == len(columns[i]) and title in ROW_NUMBERS
        return counts or bool(DETAILS & set(title[-1:] + title[:1]))
    if i or not numbers or cells[0] & cells[1] or not cells[1] & cells[2]:
        return numbers and i > 1 and len(set(columns[i])) == 1
    # Before two columns of the same names: any number if they are text, or SocioPatterns' times.
    clock = all(re.fullmatch(r"\d{9,10}|\d*[2468]0|\d+00", time) for time in cells[0])
    return clock or not all_match(NUMBER, cells[1])


def _check_not_nominations(header: Sequence[str], cells: list[set[str]], cure: str) -> None:
    """In "name, friend 1, friend 2", the ends are not the two friends."""
    run = series(header)
    names = set().union(*(cells[i] for i in run))
    stem = set(words(header[run[0]])) if run else set()
    for i in range(run[0] if run else 0):
        chosen = 2 * len(cells[i] & names) > len(cells[i]) and not stem & (NOUNS | {"v"})
        if header[i] and (stem & NOMINATIONS or chosen or len(run) > 2):
            raise ValueError(
                f"The columns from {header[run[0]]!r} on seem to hold nominations. "
                + (ADJLIST if cure == CURE else f"Give each pair a row of its own. {cure}")
            )


def _check_not_matrix(
    header: Sequence[str], columns: Sequence[Sequence[str]], a: int, b: int, cure: str
) -> None:
    height, headings = len(columns[a]), {cell for cell in header if not NUMBER.fullmatch(cell)}
    zeros = min(sum(cell in ("0", "0.0") for cell in columns[i]) for i in (a, b))
    if (height > 3 and 3 * zeros > height) or len(headings.intersection(columns[a])) > 2:
        raise ValueError(
            "This looks like a matrix with its names out of place, or with other columns. Keep "
            f"only its cells, with names on the top and the left. If it lists edges: {cure}"
        )
    bare = all(all_match(NUMBER, column) for column in columns[1:]) or (height < 3 and not header)
    if bare and len(columns) >= max(6, height) and not named_ends(header):
        raise ValueError(
            "The table is no taller than it is wide, so its rows may not be edges. "
            f"If each column is an edge, transpose it. If two columns are the ends: {cure}"
        )


def describe(header: Sequence[str], column: int) -> str:
    """Return a column's heading, or else its number."""
    return repr(header[column]) if any(header[column : column + 1]) else str(column + 1)
