"""Turn the answers to one question into ties, and tell who gave none."""

import re
from collections import Counter
from difflib import get_close_matches
from itertools import chain, compress, islice

import numpy as np
import pandas as pd

from cgin.networks.blanks import NOBODY
from cgin.networks.reading import stacks, ties
from cgin.networks.reading.cells import (
    Cells,
    Columns,
    Names,
    Options,
    Table,
    describe,
    node_values,
    records,
    score,
)
from cgin.networks.reading.names import bare, one_spelling, take_nobodies
from cgin.networks.reading.questions import Question, name_splitter
from cgin.networks.simplify import Listing
from cgin.networks.words import some
from cgin.options import option

ANSWER = "answer"  # what `where` calls the cells of a roster
LIKENESS = 0.8  # the share of their letters that two spellings have in common
MAX_COMPARISONS = 20_000  # of two names, which take about a tenth of a second
# Qualtrics and REDCap mark how far a respondent came under these headings, in any language.
PROGRESS = re.compile(r"(?i)finished|progress|(.*_)?completed?\??")


def read_answers(
    table: Table, columns: Columns, question: Question, details: Columns, options: Options
) -> Listing:
    """Return a question's network. Of all the `columns`, the `details` become attributes."""
    listing = table.listing
    listing.kind = f"questionnaire, {describe(question.key)} answers {question.title!r}"
    people, roster, *chosen = _names(table, question, options)
    nameless = [line for line, name in zip(table.lines, people, strict=True) if not name]
    table.note("left out the rows with no name, on line {}", nameless)
    unfinished = _unfinished(columns, question)
    answered = {row: name for row, name in enumerate(people) if name and row not in unfinished}
    respondents = set(answered.values())
    began = set(people)

    # The other answers describe the respondents, or else the ties.
    values = node_values(table, details, options)
    stacks.check_one_network(values, people, people, options.where)
    of_ties = {}
    if max(map(len, chosen)) == 1 and len(respondents) < 0.7 * len(answered):  # a row for each tie
        of_ties = {name: values.pop(name) for name in list(values) if _varies(people, values[name])}
    else:
        _check_repeats(table, answered, question, options)
    listing.add_nodes(filter(None, roster + people))
    for name, data in zip(people, records(values), strict=False):
        listing.nodes.get(name, {}).update(data)

    if roster:
        top = list(filter(None, roster))
        ticks = _ticks(table, list(compress(question.columns, roster)), top, options)
        merged = pd.DataFrame(ticks).groupby(answered, sort=False).max()
        ties.take_matrix(listing, list(merged.index), top, np.array(merged), False, options.na)
    else:
        about = list(islice(records(of_ties), len(people)))
        for row, name in answered.items():
            for other in filter(None, chosen[row]):
                listing.add_edge(name, other, about[row])
        listing.add_nodes(listing.targets)
        table.note("kept apart, though they may be misspelt, {}", _slips(listing, began))
        ties.take_ties(listing, options.na)
    listing.directed = True

    silent = [name for name in listing.nodes if name not in respondents]
    for name in silent:
        listing.nodes[name]["nonrespondent"] = True
    table.note("found no row for {}", [name for name in silent if name not in began])
    table.note("left out the unfinished answers of {}", [name for name in silent if name in began])
    return listing


def _names(table: Table, question: Question, options: Options) -> list[Cells]:
    """Return the respondents, the roster, and each row's choices: in one spelling, or blank."""
    key = question.key
    roster = question.roster
    split = name_splitter(key.names)
    chosen: list[Cells] = [[] for _ in key.cells]
    for column in () if roster else question.columns:
        for others, cell in zip(chosen, column.cells, strict=True):
            others += split(cell)
    nobody = take_nobodies(table, key.cells, chosen, options)
    nobody |= set(filter(NOBODY.fullmatch, roster)) - key.names
    # Two who answered, or two on the roster, are two people however like their names are.
    apart = Counter(map(bare, set(roster))) | Counter(map(bare, key.names))
    names = roster + [name for name, _ in Counter(chain(*chosen, key.cells)).most_common()]
    plain = one_spelling(set(names))  # 7 for 7.0
    usual = {bare(name): plain.get(name, name) for name in names[::-1] if apart[bare(name)] < 2}
    spelling = {name: "" if name in nobody else usual.get(bare(name), name) for name in names}
    table.note("read {}", [f"{name} as {to}" for name, to in spelling.items() if to and to != name])
    return [[spelling[name] for name in row] for row in (key.cells, roster, *chosen)]


def _unfinished(columns: Columns, question: Question) -> set[int]:
    """Return the rows that the file calls unfinished."""
    marks = [column for column in columns if PROGRESS.fullmatch(column.head)]
    # REDCap marks each form at its end. Qualtrics marks the whole, at the start.
    later = [mark for mark in marks if mark.place > question.columns[-1].place]
    rows = {
        row
        for mark in later[:1] or marks
        for row, cell in enumerate(mark.cells)
        if cell == "Incomplete" or score(cell) in range(100 if mark.head == "Progress" else 1)
    }
    serial, sent, *_ = columns
    if not marks and all(map(str.isdigit, serial.cells)) and sent.holds_times:  # as in LimeSurvey
        rows = {row for row, time in enumerate(sent.cells) if not time}
    return rows if len(rows) < len(sent.cells) else set()  # a mark that nobody set says nothing


def _varies(people: Cells, column: list) -> bool:
    """Say whether someone's rows hold different values."""
    pairs = {pair for pair in zip(people, column, strict=True) if pair[1] is not None}
    return len(pairs) > len(dict(pairs))


def _check_repeats(table: Table, answered: dict, question: Question, options: Options) -> None:
    """Refuse two rows of one person that differ, unless the user has asked to merge rows."""
    may_differ = options.merges or options.format == "adjlist"
    first_row: dict = {}
    twice = []
    for row, name in answered.items():
        first = first_row.setdefault(name, row)
        if first < row:
            twice.append(name)
            if not may_differ and any(c.cells[row] != c.cells[first] for c in question.columns):
                raise ValueError(
                    f"{name!r} answered twice, on lines {table.lines[first]} and "
                    f"{table.lines[row]}. Delete one row or, if they are two people, give each a "
                    "name of their own."
                )
    table.note("merged the rows of {}, who answered twice", twice)


def _ticks(table: Table, columns: Columns, roster: Cells, options: Options) -> np.ndarray:
    """Return a roster's cells as numbers. Where they are words, those that mean a tie are 1."""
    texts = np.fromiter(chain(*(column.cells for column in columns)), object)
    cells = pd.Series(pd.Categorical.from_codes(*pd.factorize(texts)))  # quick for a million
    shares = cells.value_counts(normalize=True)  # the commonest first
    values: dict = {answer: ties.cell_value(answer) for answer in shares.index}
    values |= dict.fromkeys(options.na_words, np.nan)
    words = [answer for answer in values if values[answer] is None]
    values |= dict.fromkeys(words, 1)
    ticks = [answer for answer in values if values[answer] > 0]
    is_scale = shares[ticks].sum() > 0.8
    pairs = zip(columns, roster, strict=True)
    if asked := options.where.get(ANSWER):
        table.listing.notes.append(f"the answers {some(asked)}")
        wanted = _parts(",".join(asked))
        alone = wanted.intersection(map(bare, ticks))
        for answer in ticks:  # "Friend, Adviser" is two answers, but "Yes, often" is one
            if not (_parts(answer) <= wanted or _parts(answer) & alone):
                values[answer] = 0
    elif all(column.names.intersection(ticks) <= {name} for column, name in pairs):
        values |= dict.fromkeys(ticks, 1)  # a tick repeats the name that it is for
    elif len(ticks) > 1 and (is_scale or words):
        means_no = shares[ticks[0]] > 0.6  # most pairs have no tie
        likely = ticks[1:] if means_no else ticks
        if len(likely) > 1:
            raise ValueError(
                f"Its cells hold {stacks.tally(cells)}. Say which answers are ties, as with "
                f"{option('where', {ANSWER: ','.join(likely)})}."
            )
        no, yes = ticks
        table.listing.losses.append(f"read {yes!r} as a tie, and {no!r} as none")
        values |= {no: 0, yes: 1}
    if options.na is None and 0 not in values.values():  # Qualtrics' mark for a box left empty
        values["-99"] = 0
    return cells.map(values).to_numpy(float).reshape(len(columns), -1).T


def _parts(answer: str) -> Names:
    return set(map(bare, re.split("[,;]", answer)))


def _slips(listing: Listing, people: Names) -> Cells:
    """Find the typed names that have no row, but are a letter or so from one that has."""
    typed = [name for name in listing.nodes if name not in people and not re.search(r"\d", name)]
    return [
        f"{name} for {other}"
        for name in typed[: MAX_COMPARISONS // len(people)]
        for other in get_close_matches(name, people, 1, LIKENESS)
    ]
