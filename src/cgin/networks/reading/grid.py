"""List the edges of a full matrix of numbers. Files and DataFrames share this."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from cgin.networks.reading.codes import decode_ties
from cgin.networks.reading.names import two_sides
from cgin.networks.reading.pairs import BLANK
from cgin.networks.simplify import Listing


def list_grid(
    listing: Listing,
    side: list[Any],
    top: list[Any],
    grid: np.ndarray,
    two_mode: bool,
    na: Sequence[str] | None = None,
) -> Listing:
    """Add the matrix's nodes and edges to `listing`. A cell is a number, NaN or `BLANK`."""
    if (len(set(side) - {""}), len(set(top) - {""})) != grid.shape:
        raise ValueError(
            "The matrix has a row or column whose name is missing or repeated. Give each a name "
            "of its own."
        )
    written = bool((grid == 0).any())  # without any 0, the gaps stand for it
    if two_mode:
        side, top = two_sides(listing, side, top)
        asked = np.ones(grid.shape, dtype=bool)
    else:
        side, top, grid = _square(side, top, grid)
        listing.add_nodes(side)
        asked = ~np.eye(len(side), dtype=bool)
        for half in (np.tri(len(side), k=-1, dtype=bool), ~np.tri(len(side), dtype=bool)):
            if (
                len(side) > 2
                and not np.isfinite(grid[half]).any()
                and np.isfinite(grid[half.T]).mean() > 0.7
            ):
                asked &= ~half  # only one triangle is filled in
        grid[~asked] = 0
    # Where every 0 is written out, as by pandas, a blank is a missing value.
    blank = grid == BLANK
    stray = blank[(np.isfinite(grid) & asked).any(axis=1)].sum()
    grid[blank] = np.nan if written and stray < ((grid == 0) & asked).sum() else 0
    grid[np.isnan(grid) & (not written)] = 0
    least = len(top) - (not two_mode)
    grid[asked], silent = decode_ties(grid[asked], np.nonzero(asked)[0], least, na, listing.losses)

    for i in silent:
        listing.nodes[side[i]]["nonrespondent"] = True
    gaps = np.isnan(grid)
    tied = ~gaps & (grid != 0)
    if not two_mode:
        triangle = not np.tril(tied).any() or not np.triu(tied).any()
        uneven = ((grid != grid.T) & ~gaps & ~gaps.T).any() and not triangle
        listing.directed = bool(uneven or tied[:, silent].any())
    gaps[silent] = False
    listing.unknown = [(side[i], top[j]) for i, j in np.argwhere(gaps).tolist()]
    weights = grid[tied]
    weighted, kind = (weights != 1).any(), float if (weights % 1).any() else int
    cells = zip(np.argwhere(tied).tolist(), weights.tolist(), strict=True)
    listing.extend(
        (side[i], top[j], {"weight": kind(w)} if weighted else {}) for (i, j), w in cells
    )
    return listing


def _square(
    side: list[Any], top: list[Any], grid: np.ndarray
) -> tuple[list[Any], list[Any], np.ndarray]:
    """Put rows and columns in one order. Someone who has no row did not answer."""
    place = {name: i for i, name in enumerate(dict.fromkeys(side + top))}
    square = np.full((len(place), len(place)), np.nan)
    square[: len(side)] = 0
    square[: len(side), [place[name] for name in top]] = grid
    return list(place), list(place), square
