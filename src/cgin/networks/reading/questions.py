"""Find a questionnaire's respondents, and the questions that they answer with each other's names.

The evidence is in the cells: the answers share their names with the respondent's column, which
times, scores and serial numbers do not. Headings only say which columns belong together.

That column is the `key`. Each likely column is tried as the key, and the one that the answers
bear out best is chosen.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator
from functools import cache
from itertools import chain
from typing import NamedTuple

from cgin.networks.reading.cells import NUMBER, Cells, Column, Columns, Names, numeric
from cgin.networks.reading.names import GROUPS, bare

LAST_NUMBER = re.compile(r"(?<!^[Qq])(?<!\d)\d+(?=\D*$)")  # Q2 and Q3 are two questions
UNIQUE = 0.85  # the share of different names in a column that has a row for each person
# The least share of those chosen who answered. Numbers are shared by chance, and names hardly.
NUMBERS_KNOWN = 0.2
NAMES_KNOWN = 0.05
FEW = 10  # answers, among which there may be no respondent's name
MAX_KEYS = 30  # so many columns are tried as the key
MAX_NUMERIC = 300  # more columns of numbers are a matrix, which would be slow to search
# A key's fit is how many names it has and how many of them are chosen, less so many for each who
# seems to choose themselves, and so many if it only counts the rows.
SELF_CHOICE = 3
SERIAL = 7


class Question(NamedTuple):
    """The columns that hold one network."""

    key: Column  # who answers it
    title: str
    columns: Columns
    fit: int = 0  # how well it bears out the key
    single: bool = False  # a row holds one name at most, as an edge list's does
    roster: Cells = []  # whom each column stands for, if its cells are ticks and not names


Questions = list[Question]


def name_splitter(people: Names) -> Callable:
    """Return a function that finds the names in a cell, where some names are `people`.

    Examples
    --------
    >>> name_splitter({"Ana", "Bo"})("Bo; Cy Rao;"), name_splitter({"Lee, A"})("Rao, C, Lee, A")
    (['Bo', 'Cy Rao'], ['Rao, C', 'Lee, A'])
    """
    marks = "".join(set(";|\n、，；").difference(*people))
    if numeric(people):
        marks += " "
    part = rf"[^,{marks}\s][^,{marks}]*"
    with_commas = [re.escape(name) for name in people if "," in name]
    if 2 * len(with_commas) > len(people):
        with_commas = [f"{part}, *{part}"]
    pattern = re.compile("|".join([*with_commas, part]))

    @cache
    def split(cell: str) -> Cells:
        names: Cells = []
        for name in map(str.strip, pattern.findall(cell)):
            joined = re.split(" (?:and|und|et|y|e|&|/) ", name)
            names += [name] if name in people or people.isdisjoint(joined) else joined
        return names

    return split


def find_questions(columns: Columns, given: Columns) -> Questions:
    """Return the questions of the `given` key, or else of the one that they bear out best."""
    # Among few answers, one of a numbered series would pass for the key by chance.
    stems = Counter(map(_stem, columns))
    likely = [c for c in columns if stems[_stem(c)] == 1 or len(c.names) >= FEW]
    keys = given or list(filter(is_unique, likely))
    found = [question for key in keys[:MAX_KEYS] for question in _questions(columns, key)]
    if not found and not given:  # there may be a row for each wave, or for each person named
        keys = [column for column in likely if 0.05 < _variety(column) < UNIQUE]
        for key in keys[:MAX_KEYS]:
            found += [q for q in _questions(columns, key) if _may_repeat(q, key is columns[0])]
    best = max(found, key=_rank, default=None)
    return [question for question in found if best and question.key is best.key]


def _rank(question: Question) -> tuple:
    """The question with most columns decides, and among equals the better fit."""
    key = question.key
    people = len(key.names) if is_unique(key) else 0
    return len(question.columns), question.fit + people - SERIAL * key.counts_rows


def is_unique(column: Column) -> bool:
    """Say whether a column may have a row for each person."""
    return _variety(column) >= UNIQUE


def _variety(column: Column) -> float:
    """Return the share of a column's names that differ, or 0 if it cannot be the key."""
    names = column.filled
    is_index = not column.head and numeric(names)  # as pandas and R write it
    if 2 * len(names) <= len(column.sample) or is_index or NUMBER.fullmatch(column.head):
        return 0
    return len(set(names)) / len(names)


def _may_repeat(question: Question, is_first: bool) -> bool:
    """Say whether a key whose names repeat is neither a scale nor one more choice."""
    if question.single:
        return is_first or not question.key.numeric
    return _tips(question.key).isdisjoint(_tips(question.columns[0]))


def _questions(columns: Columns, key: Column) -> Questions:
    """Return the questions that the people in column `key` answer."""
    free = [
        column
        for column in columns
        if column.head and column is not key
        if LAST_NUMBER.search(column.head) or not column.counts_rows
    ]
    questions = []
    for before, after in _wordings(free, key):
        if roster := _roster(free, key, before, after):
            questions.append(roster)
            taken = set(roster.columns)
            free = [column for column in free if column not in taken]
    if len(free) < MAX_NUMERIC or not key.numeric:
        questions += _choices(free, key)
    # Among numbers, a lone column that shares some with the respondents is likelier an age.
    surer = [question for question in questions if not question.single]
    return surer if surer and key.numeric else questions


def _wordings(free: Columns, key: Column) -> list:
    """Return what many headings say before and after a name, as in "Work [Ana]": longest first."""
    counts: Counter = Counter()
    some_people = sorted(key.names)[:: 1 + len(key.names) // 20]
    heads = [column.head.lower() for column in free]
    for name in some_people:
        name = name.lower().removesuffix(".0")
        for before, _, after in (head.rpartition(name) for head in heads if name in head):
            if not re.search(r"\d\0\d", f"{before}\0{name}\0{after}"):  # 1 is not in 17
                counts[before, after] += 1
    usual = [wording for wording in counts if 3 * counts[wording] > max(len(some_people), 6)]
    return sorted(usual, key=lambda wording: -len("".join(wording)))


def _roster(free: Columns, key: Column, before: str, after: str) -> Question | None:
    """Return the roster whose headings have these words around each name, if there is one."""
    start, end = (re.sub(r"\W", r"\\W", part) for part in (before, after))  # any dash will do
    pattern = re.compile(f"(?is){start}(.+){end}")
    roster = {column: found[1] for column in free if (found := pattern.fullmatch(column.head))}
    homes = {bare(name): column for column, name in roster.items()}
    # What each respondent put in their own column. Most put the same, which means no tie.
    own = {}
    for row, name in enumerate(map(bare, key.cells)):
        if name in homes:
            own[homes[name]] = homes[name].cells[row] or "0"
    if len(own) < 3:
        return None
    if not before + after:
        roster = {column: column.head for column in _run_of_ticks(free, own)}
    self_choices = len(own) - max(Counter(own.values()).values())
    columns = list(roster)
    title = _title(columns[0].head[: len(before)].removesuffix("(choice=") + after, columns)
    # Items and events are numbered too, but nothing sets a person's own number apart there.
    same_size = len(own) >= max(0.8 * len(key.names), len(roster) / 2)
    hollow = 10 * self_choices <= len(own) and GROUPS.isdisjoint(columns[0].title)
    if key.numeric and not (same_size and hollow):
        return None
    fit = len(own) - SELF_CHOICE * self_choices
    return Question(key, title, columns, fit, roster=list(roster.values()))


def _run_of_ticks(free: Columns, sure: Collection[Column]) -> Columns:
    """Return the `sure` columns of a roster, with those beside them that hold the same answers."""
    ticks = set().union(*(column.sample for column in sure))
    longest = max(len(column.head.split()) for column in sure)

    def belongs(column: Column) -> bool:
        votes = sum(1 if cell in ticks else -1 for cell in column.filled)
        return votes >= 0 and len(column.head.split()) <= longest + (votes > 0)

    alike = {column.place for column in set(free).difference(sure) if belongs(column)}
    first, *_, last = sorted(column.place for column in sure)
    while first - 1 in alike:
        first -= 1
    while last + 1 in alike:
        last += 1
    return [column for column in free if first <= column.place <= last]


def _choices(free: Columns, key: Column) -> Iterator[Question]:
    """Yield the questions whose cells hold names: a list in one column, or a choice in each."""
    split = name_splitter(key.names)
    known = set(map(bare, key.names))
    held = {column: set(map(bare, chain(*map(split, set(column.sample))))) for column in free}
    share = NUMBERS_KNOWN if key.numeric else NAMES_KNOWN
    sure = [c for c in free if len(held[c] & known) > max(share * len(held[c]), 1)]
    people = known.union(*map(held.__getitem__, sure))
    endings = set(map(_ending, sure)) - {_ending(key)}

    # First, which columns hold names: one at most in a cell, or lists of them.
    singles = []
    lists = []
    for column in free if sure else ():
        shared = len(held[column] & people)
        several = sum(len(split(cell)) > 1 for cell in column.sample)
        # A further choice may hold only people who have no row, if few have filled it in.
        is_alike = _ending(column) in endings and (
            column.numeric == key.numeric or not held[column]
        )
        is_next = is_alike and (shared or len(column.filled) < FEW)
        if column in sure and 5 * several > len(column.filled) and not column.numeric:  # not 1,5
            rows = zip(column.sample, key.sample, *(other.sample for other in free), strict=True)
            if not all(set(row).issuperset(split(row[0])) for row in rows):  # as an edge's ends
                lists.append(column)
        elif 5 * shared > len(held[column]) or is_next:
            singles.append(column)

    # Then, which are questions. People choose various others, each once, and not themselves.
    def question(title: str, columns: Columns) -> Question | None:
        pairs = [
            (row, name)
            for column in columns
            for row, cell in enumerate(column.sample)
            for name in map(bare, split(cell))
            if name in known
        ]
        chosen = len({name for _, name in pairs})
        self_choices = len(set(pairs).intersection(enumerate(map(bare, key.sample))))
        is_scale = key.numeric and 3 * chosen <= min(len(pairs), len(known))
        has_repeats = len(set(pairs)) < 0.9 * len(pairs)
        if is_scale or chosen < 2 or has_repeats or 2 * self_choices >= len(pairs):
            return None
        single = len(columns) == 1 and columns[0] in singles
        return Question(key, title, columns, chosen - SELF_CHOICE * self_choices, single)

    for title, group in [*_groups(singles), ("", lists)]:
        if title and (whole := question(title, group)):
            yield whole
        else:
            yield from filter(None, (question(column.head, [column]) for column in group))


def _groups(columns: Columns) -> Iterator[tuple[str, Columns]]:
    """Group headings that differ in a number, or that start or end alike.

    A group has no title if its columns could as well be questions of their own.
    """
    stems = Counter(map(_stem, columns))
    tips = Counter(chain(*map(_tips, columns)))
    groups = defaultdict(list)
    for column in columns:
        stem = _stem(column)
        tip = max(sorted(_tips(column)), key=tips.__getitem__)
        groups[(stem, "") if stems[stem] > 1 else ("", tip)].append(column)
    for (stem, _), group in groups.items():
        yield _title(stem, group) if stem or len(group) > 2 else "", group


def _stem(column: Column) -> str:
    """Return a heading without its number."""
    return LAST_NUMBER.sub("", column.head)


def _ending(column: Column) -> str:
    """Return the last word of a heading, apart from its number."""
    return _stem(column).strip().rpartition(" ")[2]


def _tips(column: Column) -> Names:
    """Return how a heading starts and ends. Words would not do for Chinese or Japanese."""
    return {f"{column.head[:2]}...", f"...{column.head[-2:]}"}


def _title(stem: str, columns: Columns) -> str:
    title = " ".join(stem.split()).strip(" _-.:/[]()")
    return title if title.strip("0123456789") else f"{columns[0].head} ... {columns[-1].head}"
