"""Read pandas tables: those in memory, and Stata, SPSS, Parquet and Feather files."""

import re
from csv import QUOTE_ALL
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from cgin.networks.reading import formats, header, pair_list, questionnaire, stacks, text, ties
from cgin.networks.reading.cells import Column, Options, Table
from cgin.networks.reading.columns import choose_ends, has_plain_ends, named_ends
from cgin.networks.simplify import Listing

RENAME = "Call the columns of the two ends 'source' and 'target'."
# Each extension's reader, and the package that it needs.
PANDAS_READERS = {
    "dta": (pd.read_stata, "pandas"),
    "sav": (pd.read_spss, "pyreadstat"),
    "parquet": (pd.read_parquet, "pyarrow"),
    "feather": (pd.read_feather, "pyarrow"),
}


def read_data_file(path: Path) -> Table:
    """Return the table, with its header as the first row. Labelled values are their labels."""
    read, package = PANDAS_READERS[formats.suffix(path)]
    try:
        frame = read(path)
    except ImportError as error:
        raise ValueError(
            f"It needs the package {package}. Run 'pip install {package}', or save it as .csv."
        ) from error
    except Exception as error:  # each reader has errors of its own for a broken file
        raise ValueError(f"pandas cannot read it ({error}). Save it again, or as .csv.") from error
    return _as_table(frame)


def _as_table(frame: pd.DataFrame, quoting: Any = None) -> Table:
    """Return a pandas table as it would be read from a file."""
    # In SPSS, a roster's names are in the labels of numbered columns such as Q2_1.
    labels = frame.attrs.get("column_names_to_labels", {})
    numbered = {
        name: label for name, label in labels.items() if label and re.search(r"_\d+$", name)
    }
    frame = frame.convert_dtypes()  # which makes 7.0 a whole number again
    for name in frame.select_dtypes(object, exclude="string"):
        frame[name] = frame[name].map(lambda v: ";".join(map(str, v)) if np.ndim(v) else v)
    # pandas.read_csv makes up a heading where there is none.
    heads = [re.sub(r"^Unnamed: \d+$", "", str(numbered.get(name, name))) for name in frame]
    saved = frame.to_csv(sep="\t", header=heads, index=_has_names(frame), quoting=quoting)
    return text.split_text(saved, "tsv")


def _has_names(frame: pd.DataFrame) -> bool:
    """Say whether a table's index holds more than the numbers of its rows."""
    return any(frame.index.names) or frame.index.inferred_type in ("string", "mixed")


def read_frame(frame: pd.DataFrame | pd.Series) -> Listing:
    """Return the edges of a questionnaire, a matrix or a table of pairs."""
    if isinstance(frame, pd.Series):  # as from groupby(["source", "target"]).size()
        frame = frame.to_frame(frame.name or "weight")
    flat = frame
    if _has_names(frame) and not named_ends(_heads(frame)):
        names = [name or f"end {'ab'[i % 2]}" for i, name in enumerate(frame.index.names)]
        flat = frame.reset_index(names=names, allow_duplicates=True)
    matrix = _matrix(frame)
    if matrix and not _may_be_form(frame):
        return matrix
    return _questionnaire(flat) or matrix or _pairs(flat)


def _may_be_form(frame: pd.DataFrame) -> bool:
    """Say whether a table of numbers is worth the slow search for questions."""
    if frame.columns.name or frame.columns.intersection(frame.index).size:
        return False
    heads = str(_heads(frame)).lower()  # a roster's hold the names, as in "Work [Ana]"
    return any(not isinstance(name, str) or name.lower() in heads for name in frame.index)


def _heads(frame: pd.DataFrame) -> list[str]:
    """Return the headings. Pandas' own numbers are none."""
    return ["" if frame.columns.dtype.kind == "i" else str(name) for name in frame]


def _questionnaire(frame: pd.DataFrame) -> Listing | None:
    heads = _heads(frame)
    if not any(heads) or has_plain_ends(heads) or len(frame) > questionnaire.MAX_ROWS:
        return None
    table = _as_table(frame, QUOTE_ALL)  # so that no name starts a comment
    options = Options()
    try:
        header.take_labels(table, options)
        return questionnaire.read_questionnaire(table, options, False)
    except ValueError as error:
        raise ValueError(f"{error} Options go to cgin.read_graph: save it with to_csv.") from error


def _matrix(frame: pd.DataFrame) -> Listing | None:
    if frame.empty or frame.index.nlevels > 1 or frame.select_dtypes(exclude=["number", bool]).size:
        return None
    side = list(frame.index)
    # read_csv makes numbers of the names at the side, and text of those on top.
    spelt = {str(name): name for name in side}
    top = [spelt.get(str(name), name) for name in frame.columns]
    grid = frame.to_numpy(float, copy=True, na_value=np.nan)
    shared = set(side) & set(top)
    is_text = frame.index.inferred_type == "string"
    one_mode = set(side) == set(top) or (is_text and len(shared) > 1)
    if not _has_names(frame):  # a few edges can make a square too
        is_matrix = one_mode and (len(side) > 4 or not (grid.diagonal() > 0).any())
    elif one_mode or frame.columns.name:  # crosstab and pivot name their columns
        is_matrix = True
        one_mode |= bool(shared and named_ends([str(frame.index.name), str(frame.columns.name)]))
    else:
        counts = len(top) > 1 and frame.index.is_unique and (is_text or (grid > 0).mean() < 0.8)
        is_matrix = counts and not named_ends([str(frame.index.name), *_heads(frame)])
    return ties.take_matrix(Listing(), side, top, grid, not one_mode) if is_matrix else None


def _pairs(frame: pd.DataFrame) -> Listing:
    heads = _heads(frame)
    if len(heads) < 2:
        raise ValueError(f"An edge table needs two columns, not {len(heads)}. {RENAME}")
    if frame.empty:
        return Listing()
    values = {}  # by column, in their own types
    for place, (_, series) in enumerate(frame.items()):
        cells = series.to_numpy(object, na_value=None).tolist()
        texts = ["" if cell is None else str(cell) for cell in cells]
        values[Column(place, heads[place], texts)] = cells
    a, b = choose_ends(list(values), RENAME)
    listing = Listing("table", {}, values.pop(a), [None if v == "" else v for v in values.pop(b)])
    if "" in a.cells:
        raise ValueError(
            f"Row {frame.index[a.cells.index('')]} lacks its first end. Fill it in or drop it; "
            "pandas.read_csv reads a name such as NA as missing, and cgin.read_graph does not."
        )
    if set(listing.sources).isdisjoint(listing.targets) and a.names & b.names:
        raise ValueError(
            "The edge table holds the same nodes as numbers in one column and as text in the "
            "other. Give both one type, as with table.astype(str)."
        )
    if "" in b.cells:
        listing.losses.append("took a blank as a target for nobody")
    others = {list(frame)[column.place]: cells for column, cells in values.items()}
    cure = "Pass the rows of one, or drop that column."
    stacks.check_one_network(others, a.cells, b.cells, {}, cure)
    pair_list.list_pairs(listing, others, Options())
    return listing
