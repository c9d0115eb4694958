"""Matrices, as tables and in Matrix Market."""

import pytest

from cgin.checks import TooLargeError

NAMES, NUMBERS = "Ana-Bo Ana-Cy Bo-Cy Cy-Dev", "1-2 1-3 2-3 3-4"
CELLS = ["0,1,1,0", "1,0,1,0", "1,1,0,1", "0,0,1,0"]


def matrix(top="", side=""):
    names = [f"{name}," for name in side.split(",")] if side else [""] * 4
    return "\n".join([top, *(name + row for name, row in zip(names, CELLS, strict=True))])


PEOPLE = "Ana,Bo,Cy,Dev"
FULL = matrix(f",{PEOPLE}", PEOPLE)
TABLES = {
    "names": (FULL, NAMES),
    "corner": (matrix(f"name,{PEOPLE}", PEOPLE), NAMES),
    "title": ("Who knows whom, 2024\n" + FULL, NAMES),
    "no corner": (matrix(PEOPLE, PEOPLE).replace(",", " "), NAMES),
    "aligned": (FULL.replace(",", "   "), NAMES),
    "names on top": (matrix(PEOPLE), NAMES),
    "names on top, empty cells": (matrix(PEOPLE).replace("0", ""), NAMES),
    "no names, true and false": (matrix().replace("0", "False").replace("1", "True"), NUMBERS),
    "names at the side": (matrix("", PEOPLE), NAMES),
    "empty cells": (FULL.replace("0", ""), NAMES),
    "crosses": (FULL.replace("0", "").replace("1", "x"), NAMES),
    "decimal commas": (FULL.replace(",", ";").replace("1", "0,5"), NAMES),
    "lower triangle": (f",{PEOPLE}\nAna,-\nBo,1,-\nCy,1,1,-\nDev,0,0,1,-", NAMES),
    "upper triangle": (f",{PEOPLE}\nAna,,1,1,\nBo,,,1,\nCy,,,,1\nDev,,,,", NAMES),
    "rows in another order": (f",{PEOPLE}\nDev,0,0,1,0\nCy,1,1,0,0\nBo,1,0,0,0\nAna", NAMES),
    "some did not answer": (f",{PEOPLE}\nAna,0,1,1,0\nCy,1,1,0,1", NAMES),
    "totals": (f",{PEOPLE},Total\nAna,,1,1,,2\nBo,,,1,,1\nCy,,,,1,1\nTotal,0,1,2,1,4", NAMES),
    "footnote": (FULL + "\nSource: our survey", NAMES),
    "row of totals": (FULL + "\nTotal,2,2,3,1", NAMES),
    "no names": (matrix(), NUMBERS),
    "no names, empty cells": (matrix().replace("0", ""), NUMBERS),
    "no names, triangle": ("0\n1 0\n1 1 0\n0 0 1 0", NUMBERS),
    "numpy.savetxt": (matrix().replace(",", ".000e+00 "), NUMBERS),
    "numbered": (matrix(",1,2,3,4", "1,2,3,4"), NUMBERS),
    "numbered, corner": (matrix("id,1,2,3,4", "1,2,3,4"), NUMBERS),
    "no names, blank diagonal": (",1,1,0\n1,,1,0\n1,1,,1\n0,0,1,", NUMBERS),
    "numbered, no corner": ("7,8,9\n7,0,1,0\n8,1,0,1\n9,0,1,0", "7-8 8-9"),
    "numbered triangle, no corner": ("5,6,7,9\n5,0\n6,1,0\n7,0,1,0\n9,0,0,1,0", "5-6 6-7 7-9"),
    "numbered on top": (matrix("1,2,3,4"), NUMBERS),
    "numbered at the side": (matrix("", "1,2,3,4"), NUMBERS),
    "numbered with gaps": (matrix("1,2,3,9"), "1-2 1-3 2-3 3-9"),
    "R": (matrix('"","V1","V2","V3","V4"', '"1","2","3","4"'), NUMBERS),
    "three by three": ("0,1,1\n1,0,0\n1,0,0", "1-2 1-3"),
    "three edges": ("1,2,3\n2,3,1\n3,1,1", "1-2 1-3 2-3"),
    "letters": (",a,b,c\na,0,1,0\nb,1,0,1\nc,0,1,0", "a-b b-c"),
    "isolated node": (",Ana,Bo,Cy\nAna,0,1,0\nBo,1,0,0\nCy,0,0,0", "Ana-Bo Cy"),
}


@pytest.mark.parametrize(("text", "expected"), TABLES.values(), ids=TABLES)
def test_adjacency_tables(read, spell, text, expected):
    assert spell(read(text)) == expected


@pytest.mark.parametrize("ends", ["person_a,person_b", "p1,p2"])
def test_a_few_edges_with_as_many_columns_are_no_matrix(read, spell, ends):
    text = f"{ends},q1,q2,q3,years\n" + "".join(f"{u},{u + 1},2,5,3,{u + 9}\n" for u in range(1, 7))
    with pytest.raises(ValueError, match="looks like a matrix.*--columns A,B"):
        read(text)
    assert spell(read(text, columns=ends)) == "1-2 2-3 3-4 4-5 5-6 6-7"


def test_weights_are_kept(read):
    assert read(FULL.replace("1", "2.5")).edges["Ana", "Bo"] == {"weight": 2.5}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (",art,gym\nAna,1,0\nBo,1,1\nCy,0,1", "Ana-art Bo-art Bo-gym Cy-gym"),
        ("who,art,gym\nAna,1,0\nBo,1,1", "Ana-art Bo-art Bo-gym"),
        ("who,event1,event2\nAna,1,0\nBo,1,1", "Ana-event1 Bo-event1 Bo-event2"),
        ("1 0 0\n0 1 1", "left-1-right-1 left-2-right-2 left-2-right-3"),
        ("%%MatrixMarket matrix coordinate pattern general\n1 2 1\n1 2", "left-1-right-2 right-1"),
    ],
)
def test_an_incidence_matrix_is_read_only_on_request(read, spell, text, expected):
    with pytest.raises(ValueError, match="--format incidence"):
        read(text)
    assert spell(read(text, format="incidence")) == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (FULL.replace("Bo,1,0", "Bo,1,ok"), "Line 3 of the matrix holds 'ok'"),
        (FULL.replace("\nDev", "\nDave"), "row 'Dave' but the column 'Dev'"),
        (FULL.replace("\n", ",note\n"), "looks like a matrix"),
        (FULL.replace("Dev", "Bo"), "missing or repeated"),
        ("x Ana Bo Cy\nAna 0 1 1\nBo 0 1\nCy 0", "different lengths"),
    ],
)
def test_broken_matrices(read, text, message):
    with pytest.raises(ValueError, match=message):
        read(text)


BANNER = "%%MatrixMarket matrix coordinate pattern symmetric\n"
ENTRIES = "2 1\n3 1\n3 2\n4 3\n"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"{BANNER}% note\n\n4 4 4\n{ENTRIES}", NUMBERS),
        (f"{BANNER[1:]}4 4 4\n{ENTRIES}", NUMBERS),
        (f"{BANNER}%4 4 4\n{ENTRIES}", NUMBERS),
        (f"{BANNER}% 4 4 4\n" + ENTRIES.replace("\n", " 7\n"), NUMBERS),
        (f"5 5 4\n{ENTRIES}", NUMBERS + " 5"),
        ("%%MatrixMarket matrix coordinate real general\n3 3 2\n1 2 0.5\n2 3 0", "1-2 3"),
        ("%%MatrixMarket matrix array real symmetric\n3 3\n0\n1\n0\n0\n1\n0", "1-2 2-3"),
    ],
)
def test_matrix_market(read, spell, text, expected):
    assert spell(read(text, "network.mtx")) == expected


@pytest.mark.parametrize(
    ("text", "error", "message"),
    [
        (f"{BANNER}1000000000 1000000000 4\n{ENTRIES}", TooLargeError, "past the limit"),
        (f"{BANNER}4 4 1000000000000\n{ENTRIES}", ValueError, "holds 4 entries"),
        (f"{BANNER}3 3 4\n{ENTRIES}", ValueError, "Entry 4"),
        (ENTRIES, ValueError, "--format edges"),
    ],
)
def test_broken_matrix_market(read, text, error, message):
    with pytest.raises(error, match=message):
        read(text, "network.mtx")
