"""The ways in which people write that a cell has no value, or that its value is yes or no."""

import re

import pandas as pd

NOT_AVAILABLE = {"na", "n/a", "#n/a", "<na>", "nan", "nat", "null", ".", "?"}
# The word "none" is left out: it is an answer, as to "Which club are you in?".
BLANKS = NOT_AVAILABLE | {"", "-"}
NO_NUMBER = NOT_AVAILABLE | {"none"}  # where a number belongs, None is Python's blank
# Among numbers, these say that none was given. Any other word, such as grade K, is a value.
_NO_ANSWER = """none,missing,unknown,refused,declined,skipped,no answer,no response,not answered,\
not applicable,prefer not to say,prefer not to answer,don't know,dont know,do not know,not sure,\
dk,k.a.,keine angabe,weiß nicht,nsp,ne sait pas,ns/nc,no sabe,inf,-inf"""
NO_ANSWER = set(_NO_ANSWER.split(","))
NEGATIVE_CODES = {-9, -99, -999, -9999}
POSITIVE_CODES = {9, 99, 999, 9999}
YES = """x true yes y ✓ checked ja oui sí sì sim tak ano evet kyllä igen да 是 はい
wahr vrai verdadero verdadeiro vero waar"""
NO = """false no n unchecked nein nee nej nei non não nie ne hayır ei nem нет 否 いいえ
falsch faux falso onwaar"""
ANSWERS = dict.fromkeys(YES.split(), 1) | dict.fromkeys(NO.split(), 0)
# What is typed or ticked in place of a name.
NOBODY = re.compile(
    r"(?i)(none( of .*)?|nobody|no one|others?|niemand(en)?|keiner?|sonstiges?|andere|anders|"
    r"personne|aucune?|autres?|nadie|ningun[oa]|otr[oa]s?|ninguém|outr[oa]s?|nessuno|altro|ingen|"
    r"nikt|никто)([.:]|,? \(?please .*| \(\D*\):?| - text)?"  # as in "Other (please specify)"
)


def is_blank(column: pd.Series) -> pd.Series:
    """Mark the cells that hold no value, whether as NaN, None or text."""
    return column.isna() | column.map(str).str.strip().str.lower().isin(BLANKS)
