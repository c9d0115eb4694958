"""Read one sheet of an .xlsx workbook as a table."""

import io
import re
import warnings
import zipfile
from datetime import datetime
from itertools import islice
from typing import Any

from cgin.checks import TooLargeError, one_of
from cgin.networks.reading import columns, formats
from cgin.networks.reading.cells import OWN_COLUMN, Table
from cgin.options import option

MAX_SHEET_ROWS = 1_048_576  # Excel's
EDGE_SHEET = re.compile(r"edge|link|\bties\b|matrix", re.IGNORECASE)
NODE_SHEET = re.compile(r"node|vertices|people", re.IGNORECASE)
NOTES_SHEET = re.compile(r"read.?me|notes|about|codebook|legend|instructions", re.IGNORECASE)


def read_sheet(data: bytes, sheet: str | None, wanted: re.Pattern = EDGE_SHEET) -> Table:
    """Return the given sheet, or the only one that is `wanted`, headed as edges, or not notes."""
    tables = _sheets(data, sheet)
    if sheet is not None:
        one_of("sheet", sheet, tables)
    filled = [name for name in tables if tables[name].rows]
    if not filled:
        return Table()
    headed = [name for name in filled if any(map(columns.named_ends, tables[name].rows[:10]))]
    titled = [name for name in filled if wanted.search(name) and len(headed) < 2]
    chosen = titled or headed or [name for name in filled if not NOTES_SHEET.search(name)] or filled
    if len(chosen) > 1:
        raise ValueError(
            f"Several sheets could be meant: {', '.join(map(repr, chosen))}. Choose one with "
            f"{option('sheet')}, or save it as a file of its own."
        )
    table = tables[chosen[0]]
    table.listing.notes.append(f"sheet {chosen[0]!r}")
    filled.remove(*chosen)
    if filled and OWN_COLUMN not in table.rows[0]:
        loss = f"left out the other sheets ({', '.join(map(repr, filled))})"
        if any(map(NODE_SHEET.search, filled)):
            loss += f", though {option('nodes')} can add a sheet of nodes"
        table.listing.losses.append(loss)
    return table


def _sheets(data: bytes, only: str | None) -> dict[str, Table]:
    """Return every sheet by its name. If `only` one is wanted, the others are left empty."""
    import openpyxl  # slow to import, and seldom needed
    from openpyxl.cell.read_only import EMPTY_CELL

    tables = {}
    try:
        parts = zipfile.ZipFile(io.BytesIO(data)).infolist()
        formats.check_bytes(sum(part.file_size for part in parts), len(data))
        with warnings.catch_warnings(action="ignore"):  # about styles, which are not read
            for page in openpyxl.load_workbook(io.BytesIO(data), True, data_only=True).worksheets:
                table = tables[page.title] = Table()
                page.reset_dimensions()  # some programs declare them wrongly
                rows = page.rows if only in (None, page.title) else ()
                for number, row in enumerate(islice(rows, MAX_SHEET_ROWS), 1):
                    # A formatted cell far to the right comes with thousands of empty ones.
                    filled = [c for c in row if c is not EMPTY_CELL and c.value is not None]
                    if filled:
                        cells = [*map(_text, row[: filled[-1].column]), ""]
                        own = table.rows and OWN_COLUMN in table.rows[0]
                        table.add(number, cells if own else list(map(str.strip, cells)))
                table.drop_margin()
    except TooLargeError:
        raise
    except Exception as error:  # openpyxl and zipfile let a broken file raise nearly anything
        raise ValueError(
            "This is not a readable .xlsx workbook. If it is a ZIP archive, unpack it. Otherwise "
            "save it again as .xlsx or .csv, with no password."
        ) from error
    return tables


def _text(cell: Any) -> str:
    """Return a cell as the spreadsheet shows it: 7.0 as 7, or as 007 if it is so formatted."""
    value = cell.value
    if isinstance(value, datetime):
        return str(value).removesuffix(" 00:00:00")
    if type(value) in (int, float) and value % 1 == 0:
        digits = cell.number_format
        return str(int(value)).zfill(len(digits) if set(digits) == {"0"} else 0)
    return "" if value is None else str(value)
