"""Decide whether a table is a questionnaire, with a row for each respondent, and what to read."""

import re
from copy import deepcopy
from dataclasses import replace
from itertools import chain
from statistics import fmean

from cgin.networks.reading import header, stacks
from cgin.networks.reading.answers import ANSWER, PROGRESS, read_answers
from cgin.networks.reading.cells import (
    EVIDENCE,
    NUMBER,
    Cells,
    Column,
    Columns,
    Options,
    Table,
)
from cgin.networks.reading.columns import find_column, has_plain_ends, named_ends, series
from cgin.networks.reading.names import bare
from cgin.networks.reading.questions import FEW, Question, Questions, find_questions, is_unique
from cgin.networks.simplify import Listing
from cgin.networks.words import joined
from cgin.options import option

# Qualtrics, REDCap and LimeSurvey give their own columns these names, whatever the language.
SYSTEM = re.compile(
    rf"{PROGRESS.pattern}|IPAddress|Duration .in seconds.|ResponseId|Location\w+tude|lastpage|seed|"
    r"DistributionChannel|(User|start)Language|redcap_(repeat|survey).*|Repeat Inst\w+|"
    r"Last modified time|(?-i:Status)"
)
MAX_ROWS = 20_000  # a longer table is an edge list, unless the user says otherwise


def read_questionnaire(table: Table, options: Options, asked: bool) -> Listing | None:
    """Return a questionnaire's network, or None if the table is not one.

    If the user `asked` for rows of neighbours, any table that has a heading for each column is one.
    """
    asked |= len(options.columns) > 3
    titles = header.count_titles(table)
    heads = table.rows[titles]
    # The name ANSWER picks a roster's cells, and no rows.
    where = {name: v for name, v in options.where.items() if name != ANSWER or name in heads}
    if not asked and (has_plain_ends(heads) or len(table.rows) > MAX_ROWS):
        return None
    is_headless = options.header is False or NUMBER.fullmatch(heads[0]) or table.width > len(heads)
    if is_headless or not _has(heads, *where, *options.columns[:1]):
        return None

    # Look for questions in a copy, since other readers may follow.
    table = replace(table, listing=deepcopy(table.listing))
    table.drop_titles(titles)
    table.take_header()
    header.drop_footers(table)
    stacks.select_rows(table, where)
    if not table.rows:
        return None
    columns = table.columns(table.width)
    own = [c for c in columns if not (c.holds_times or SYSTEM.fullmatch(c.head))] or columns
    given = [find_column(columns, name) for name in options.columns[:1]]
    questions = find_questions(own, given)
    asked |= table.exported and not questions
    only_pairs = all(question.single for question in questions)
    if not options.header and not any(question.roster for question in questions):
        names = set(re.split(r"\s*[,;]\s*", ",".join(heads))) - {""}
        is_worded = not only_pairs or header.is_worded([heads, *table.rows[:20]])
        if not (is_worded and names.isdisjoint(chain(*table.rows))):
            return None  # the first row holds names, and no headings
    if not (asked or (questions and _is_evident(table, columns, questions, options))):
        return None

    # It is a questionnaire. Read one question, and take the other columns for attributes.
    question: Question | None
    if asked and only_pairs and not options.columns:
        question = _together(own, questions, is_plain=own == columns)
    else:
        question = _choose(columns, own, questions, options, asked)
    if question is None or (where != options.where and not question.roster):
        return None
    used = {question.key}.union(*(other.columns for other in [question, *questions]))
    details = [column for column in own if column not in used and not column.counts_rows]
    return read_answers(table, columns, question, details, options)


def _has(heads: Cells, *names: str) -> bool:
    """Say whether each name is a heading or the number of a column."""
    return all(name.isdecimal() or name.lower() in map(str.lower, heads) for name in names)


def _is_evident(table: Table, columns: Columns, questions: Questions, options: Options) -> bool:
    """Say whether the table could not as well be an edge list or a matrix."""
    key, _, choices, fit, _, roster = max(questions, key=lambda question: len(question.columns))
    first = choices[0]
    if table.exported:
        return True
    if roster:  # with only names on top, or R's X before them, it is a matrix
        return [key, first] != columns[:2] or len(first.head) > len(roster[0]) + 1
    ends = [columns[place] for place in named_ends(table.heads)]
    if key.counts_rows and ends and _are_ends(ends):
        return False  # edges with serial numbers
    if len(choices) > 2 and 2 * fit > min(len(key.names), EVIDENCE):
        return True
    rows = len(key.cells) - key.cells.count("")
    if not all(question.single for question in questions):
        return len(key.names) > 0.7 * rows and not _are_ends(choices)
    # Referrals and replies have a time and one row for each person too, but are never mutual.
    pairs = set(zip(key.cells, first.cells, strict=True))
    mutual = any(u != v and (v, u) in pairs for u, v in pairs)
    stamped = any(column.holds_times for column in columns[:2])
    several = len(questions) > 1 and not options.columns and not ends
    one_each = len(key.names) == rows and not key.numeric
    return one_each and (several or (mutual and stamped and rows > 7))


def _are_ends(columns: Columns) -> bool:
    """Say whether columns are as full of numbers as an edge list's.

    Some people name fewer than they may, and then a blank or a 0 fills their last choices.
    """
    pairs = zip(columns[0].cells, columns[-1].cells, strict=True)
    cells = [cell for column in columns for cell in column.cells]
    zero_is_node = cells.count("0") == 1 or any(first == "0" != last for first, last in pairs)
    number = r"\d+(\.0)?" if zero_is_node else r"0*[1-9]\d*(\.0)?"
    return fmean(bool(re.fullmatch(number, cell)) for cell in cells) > 0.95


def _choose(
    columns: Columns, own: Columns, questions: Questions, options: Options, asked: bool
) -> Question | None:
    """Return the only question, or the one that the user names by its wording or its columns.

    None says that the columns named are an edge list's.
    """
    wording = bare(",".join(options.columns[1:]))  # which may hold commas
    for question in questions:
        if bare(question.title) == wording:
            return question
    if not questions or (options.columns and _has([c.head for c in columns], *options.columns)):
        key, *listed = (find_column(columns, name) for name in options.columns)
        whole = next((q for q in questions if set(listed) <= set(q.columns)), None)
        if whole and (whole.roster or whole.columns == listed):
            return whole
        return _question(key, listed) if asked or (whole and len(listed) > 1) else None
    matches = [question for question in questions if wording in bare(question.title)]
    if len(matches) == 1:
        return matches[0]

    key, title, *_ = questions[0]
    person = key.place + 1 if "," in key.head else key.head
    first = option("columns", f"{person},{title}")
    cure = f"Choose one, as with {first}."
    singles = [question for question in questions if question.single]
    if len(singles) > 1:
        numbers = [column.place + 1 for column in _together(own, singles).columns]
        cure = (
            f"Choose one, with {option('format', 'adjlist')} and its columns, as in {first}. If "
            f"several are the choices of one question, give {option('format', 'adjlist')} and "
            f"list them, as in {option('columns', [person, *numbers])}."
        )
    titles = joined([repr(question.title) for question in questions])
    raise ValueError(f"It asks {titles}, and each question is a network of its own. {cure}")


def _together(own: Columns, singles: Questions, is_plain: bool = False) -> Question:
    """Return the columns of one name each as one question, or stop if they could be others.

    Where the cells do not show them, their order may, if the table `is_plain` and no export.
    """
    if singles:
        key = singles[0].key
        choices = [single.columns[0] for single in singles]
        people = key.names.union(*(column.names for column in choices))
        if not key.numeric:  # a choice that few made is no question of its own
            choices = [c for c in own if c.names & people and c.cells != key.cells]
        has_rival = len(choices) > 1 and any(len(c.names) >= len(key.names) for c in choices)
        leads = key is own[0] or has_plain_ends([key.head, choices[0].head])
        is_sure = (len(key.names) >= FEW and not has_rival) or (is_plain and leads)
    else:
        numbered = series(own)
        key = max(own, key=lambda column: column not in numbered and is_unique(column))
        alike = [column for column in own if column.head and column.numeric == key.numeric]
        choices = [column for column in numbered or alike if column is not key]
        answers = [cell for column in choices for cell in column.filled]
        is_sure = is_plain and 0 < len(answers) <= 5 * len(set(answers))  # or they are ticks
    if not is_sure:
        raise ValueError(
            "No column calls the respondents what the answers or the roster call them, or too few "
            f"have answered to show which do. Give {option('format', 'adjlist')} and the columns "
            f"of the respondent and of one question's choices, as in {option('columns', 'A,B,C')}. "
            "If there is no such column, add one, or export the survey with the choices as text."
        )
    return _question(key, choices)


def _question(key: Column, choices: Columns) -> Question:
    return Question(key, joined([column.head for column in choices]), choices)
