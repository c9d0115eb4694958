"""Write columns as delimited text or a workbook, so that no text runs as a formula."""

import math
from collections.abc import Callable, Iterable
from functools import cache
from io import BytesIO
from itertools import zip_longest
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np

from cgin.checks import TooLargeError
from cgin.networks.reading.cells import escape
from cgin.networks.reading.workbook import MAX_SHEET_ROWS
from cgin.networks.simplify import Network
from cgin.networks.writing.flat import Table, flatten, renamed
from cgin.networks.writing.graph_formats import xml_value

MAX_CELL_LENGTH = 32_767  # Excel's
TOO_LARGE = (
    f"A sheet holds {MAX_SHEET_ROWS:,} rows, and a cell {MAX_CELL_LENGTH:,} characters. "
    "This table needs more, so write it as .csv."
)
SHEET = (
    '<worksheet xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main">'
    "<sheetData>{}</sheetData></worksheet>"
)
Rows = Iterable[Iterable[str]]
Cell = Callable[[Any], str]  # spells a value for the format


def edge_table(graph: Network, nodes: Table, cell: Cell, lone: bool = True) -> Table:
    """Return a row for each edge, with its ends' attributes, so that one file holds it all.

    With `lone`, the columns of sources go on for the nodes that have no edges.
    """
    sources, targets = graph.ends.T
    if lone:
        degrees = np.bincount(graph.ends.ravel(), minlength=len(graph.nodes))
        sources = np.append(sources, np.flatnonzero(degrees == 0))

    def at_ends(cells: Iterable[str], ending: str = "") -> Table:
        texts = np.fromiter(cells, object)
        return {f"source{ending}": texts[sources], f"target{ending}": texts[targets]}

    table = at_ends(map(cell, graph.nodes))
    own = renamed(
        flatten(graph.data),
        lambda key: f"_{key}" if key.startswith(("source:", "target:")) else key,
        reserved={*table, "type", "imputation"},
    )
    table |= _cells(own, cell)
    for key, column in _cells(nodes, cell).items():
        table |= at_ends(column, f":{key}")
    table["Type"] = [cell("Directed" if graph.directed else "Undirected")] * len(targets)
    return table


def node_table(nodes: dict, cell: Cell) -> Table:
    """Return a row for each node, under Gephi's headings. `nodes` has each one's attributes."""
    table = flatten(nodes.values())
    own = table.pop("Label", None) or table.pop("label", ())
    names = list(map(cell, nodes))
    labels = (name if label is None else cell(label) for name, label in zip_longest(names, own))
    return {"Id": names, "Label": labels} | _cells(renamed(table, str, {"id", "label"}), cell)


def stacked(tables: Iterable[Table], cell: Cell) -> Rows:
    """Yield one header, and then the rows of each table. A short column ends in empty cells."""
    for number, table in enumerate(tables, 1):
        if number == 1:
            headings = table.keys()
            yield map(cell, headings)
        if table.keys() != headings:
            raise ValueError(f"Sample {number} has other attributes than the first.")
        yield from zip_longest(*map(table.__getitem__, headings), fillvalue=cell(None))


def _cells(table: Table, cell: Cell) -> Table:
    # Few values in a column differ, so each is spelt only once.
    return {heading: map(cache(cell), column) for heading, column in table.items()}


def text_cell(value: Any) -> str:
    """Spell a value as a cell of delimited text."""
    if value is None:
        return ""
    return escape(value) if isinstance(value, str) else str(value).lower()


def sheet_cell(value: Any) -> str:
    """Spell a value as a workbook's cell. Its numbers are finite, and have 15 digits."""
    if value is None:
        return "<c/>"
    if isinstance(value, bool):
        return f'<c t="b"><v>{value:d}</v></c>'
    if not isinstance(value, str) and abs(value) < (10**15 if type(value) is int else math.inf):
        return f"<c><v>{value}</v></c>"
    text = str(value)
    if len(text) > MAX_CELL_LENGTH:
        raise TooLargeError(TOO_LARGE)
    style = ' s="1"' if text.startswith(tuple("=+-@")) else ""  # still text after someone edits it
    return f'<c t="inlineStr"{style}><is><t xml:space="preserve">{xml_value(text)}</t></is></c>'


def save_workbook(sheets: Iterable[Rows], path: Path) -> None:
    """Pour rows of `sheet_cell` into an empty workbook. openpyxl's own cells are far slower."""
    from openpyxl import Workbook  # slow to import, and seldom needed

    book = Workbook()
    filled = {}
    for number, (title, rows) in enumerate(zip(("table", "nodes"), sheets, strict=False), 1):
        lines = [f'<row r="{i}">{"".join(row)}</row>' for i, row in enumerate(rows, 1)]
        if len(lines) > MAX_SHEET_ROWS:
            raise TooLargeError(TOO_LARGE)
        filled[f"xl/worksheets/sheet{number}.xml"] = SHEET.format("".join(lines))
        book.create_sheet(title)["A1"].quotePrefix = True  # which makes that style number 1
    del book["Sheet"]  # which every new workbook has
    empty = BytesIO()
    book.save(empty)
    with ZipFile(empty) as parts, ZipFile(path, "w", ZIP_DEFLATED, compresslevel=4) as packed:
        for name in parts.namelist():
            packed.writestr(name, filled.get(name) or parts.read(name))
