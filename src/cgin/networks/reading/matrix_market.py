"""Read Matrix Market, also as the Network Repository bends it."""

import io
import re

from scipy.sparse import coo_array

from cgin.networks.reading.cells import Cells, numbered
from cgin.networks.reading.formats import RefusedError
from cgin.networks.reading.names import two_sides
from cgin.networks.simplify import Listing, check_size
from cgin.options import option


def read_matrix_market(text: str, listing: Listing, two_mode: bool) -> None:
    """List the edges of a matrix, whose nodes are numbered from 1."""
    from scipy.io import mmread  # slow to import, and seldom needed

    comments = []
    entries = []
    for line in map(str.strip, text.splitlines()):
        if line.startswith(("%", "#")):
            comments.append(line.lstrip("%# ").lower())
        elif line:
            entries.append(line)
    banner = next((c.split() for c in comments if c.startswith("matrixmarket")), [])
    is_dense = "array" in banner
    size = _take_size(comments, entries, is_dense)
    height, width, *declared = map(int, size.split())
    if height != width and not two_mode:
        raise RefusedError(
            f"The matrix is {height:,} × {width:,}, not square. If its rows and columns are two "
            f"kinds of node, give {option('format', 'incidence')}."
        )
    check_size(height + width if two_mode else height)
    if len(entries) < height * (width - 1) // 2 if is_dense else [len(entries)] != declared:
        raise ValueError(f"it declares the size {size} but holds {len(entries):,} entries")

    # A strict banner for SciPy. "general" keeps it from listing each edge in both directions.
    field = "complex" if "complex" in banner else "real"
    if not is_dense and all(len(entry.split()) == 2 for entry in entries[:1]):
        field = "pattern"
    layout = f"array {field} {banner[-1]}" if is_dense else f"coordinate {field} general"
    strict = "\n".join([f"%%MatrixMarket matrix {layout}", size, *entries, ""])
    try:
        matrix = coo_array(mmread(io.StringIO(strict)))
    except (ValueError, OverflowError) as error:
        cause = re.sub(r"Line (\d+)", lambda found: f"Entry {int(found[1]) - 2}", str(error))
        raise ValueError(cause) from error

    if "symmetric" in banner:
        listing.directed = False
    side = numbered(height)
    top = numbered(width)
    if two_mode:
        side, top = two_sides(listing, side, top)
    listing.add_nodes(side)
    listing.sources = [side[i] for i in matrix.row.tolist()]
    listing.targets = [top[j] for j in matrix.col.tolist()]
    if field != "pattern":
        weights = abs(matrix.data) if field == "complex" else matrix.data
        listing.data = [{"weight": weight} for weight in weights.tolist()]


def _take_size(comments: Cells, entries: Cells, is_dense: bool) -> str:
    """Return the size line, which may have been commented out."""
    is_size = re.compile(r"\d+\s+\d+" if is_dense else r"\d+\s+\d+\s+\d+").fullmatch
    is_stated = entries and is_size(entries[0])
    for comment in filter(is_size, reversed(comments)):
        if not is_stated or comment.split()[-1] == str(len(entries)):
            return comment
    if not is_stated:
        raise ValueError(f"it has no size line; a plain list needs {option('format', 'edges')}")
    return entries.pop(0)
