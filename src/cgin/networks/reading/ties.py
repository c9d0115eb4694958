"""Tell the strengths of ties from the codes for no tie, an unknown one and an impossible one."""

from collections.abc import Sequence

import numpy as np

from cgin.networks.blanks import NEGATIVE_CODES, POSITIVE_CODES
from cgin.networks.reading.cells import NUMBER, score
from cgin.networks.reading.names import two_sides
from cgin.networks.simplify import Listing, weight_of
from cgin.networks.words import count, joined
from cgin.options import option

BLANK = -np.inf
IMPOSSIBLE = 10
CERTAIN = 11
RSIENA = {IMPOSSIBLE: "an impossible tie", CERTAIN: "a tie"}
CODES = POSITIVE_CODES.union(RSIENA)
Codes = Sequence[str] | None  # those that the user gave; None leaves it to the values


def cell_value(cell: str) -> float | None:
    """Return what a matrix's cell says: a number, NaN, `BLANK`, or None for other text."""
    return {"": BLANK, "-": 0}.get(cell, score(cell))


def take_ties(listing: Listing, na: Codes = ()) -> None:
    """Keep the listed pairs that their weights call ties: not those of 0, NaN or a code."""
    if (key := weight_of(listing.data)) is None:
        return
    values = np.array([data.get(key, BLANK) for data in listing.data], float)
    names, u, v = listing.numbered()
    asked = (values != BLANK) & (u != v)
    certain = values == CERTAIN
    # Where the list has no zeros, only a row for every other node shows that someone was silent.
    least = 3 if 0 in values else max(len(names) - 1, 2)
    values[asked] = _decode(listing, names, u[asked], v[asked], values[asked], least, na)
    for i in np.flatnonzero(certain & (values == 1)):
        listing.data[i][key] = 1
    zero = values == 0
    tied = abs(values) > 0
    if zero.any():
        listing.losses.append(f"left out {count(zero.sum(), 'edge')} of weight 0")
        n = len(names)
        if listing.directed is None and np.isin((v * n + u)[tied], (u * n + v)[zero]).any():
            listing.directed = True  # a tie was not returned
    listing.keep(tied.tolist())


def take_matrix(
    listing: Listing, side: list, top: list, grid: np.ndarray, two_mode: bool, na: Codes = None
) -> Listing:
    """Add a matrix's nodes and edges to `listing`. A cell is a number, NaN or `BLANK`."""
    if (len(set(side) - {""}), len(set(top) - {""})) != grid.shape:
        raise ValueError("A row or column of the matrix has a missing or repeated name. Mend it.")
    has_zeros = 0 in grid  # without any, the gaps stand for them
    if two_mode:
        side, top = two_sides(listing, side, top)
        names = top + side
        asked = np.ones(grid.shape, bool)
    else:
        names, grid, asked = _square(side, top, grid)
        side = top = names
        listing.add_nodes(names)
    # Where every 0 is written out, as by pandas, a blank is a missing value.
    blank = grid == BLANK
    answered = (np.isfinite(grid) & asked).any(axis=1)
    grid[blank] = np.nan if blank[answered].sum() < (grid[asked] == 0).sum() else 0
    if not has_zeros:
        grid[np.isnan(grid)] = 0
    u, v = np.nonzero(asked)
    u += len(names) - len(side)  # the rows' names come last
    least = len(top) if two_mode else len(top) - 1
    grid[asked] = _decode(listing, names, u, v, grid[asked], least, na)

    tied = abs(grid) > 0
    if not two_mode and not listing.directed:
        is_uneven = (grid > grid.T).any()  # which no comparison with NaN is
        listing.directed = bool(is_uneven and np.tril(tied).any() and np.triu(tied).any())
    u, v = np.nonzero(tied)
    listing.sources = [side[i] for i in u]
    listing.targets = [top[j] for j in v]
    weights = grid[tied]
    if (weights != 1).any():
        kind = float if (weights % 1).any() else int
        listing.data = [{"weight": kind(weight)} for weight in weights.tolist()]
    return listing


def _square(side: list, top: list, grid: np.ndarray) -> tuple[list, np.ndarray, np.ndarray]:
    """Put rows and columns in one order, and mark the cells that were asked about."""
    place = {name: i for i, name in enumerate(dict.fromkeys(side + top))}
    n = len(place)
    square = np.zeros((n, n))
    square[len(side) :] = np.nan  # someone who has no row did not answer
    square[: len(side), [place[name] for name in top]] = grid
    filled = np.isfinite(square)
    lower = np.tri(n, k=-1, dtype=bool)
    asked = lower | lower.T
    for half in lower, lower.T:
        if n > 2 and not filled[half.T].any() and filled[half].mean() > 0.7:
            asked = half  # only this triangle is filled in
    return list(place), np.where(asked, square, 0), asked


def _decode(
    listing: Listing,
    names: list,
    u: np.ndarray,
    v: np.ndarray,
    values: np.ndarray,
    least: int,
    na: Codes,
) -> np.ndarray:
    """Return the values with NaN for each missing code.

    `u` gave each value, for `v`. It takes `least` values to make a whole row.
    The silent, and the pairs that are unknown or impossible, are recorded in `listing`.
    """
    size = np.bincount(u, minlength=len(names)).clip(least)
    seen = set(np.unique(values[~np.isnan(values)]).tolist())
    is_binary = seen - NEGATIVE_CODES - CODES == {0, 1}

    def whole_rows(cells: np.ndarray) -> np.ndarray:
        return np.bincount(u[cells], minlength=len(names)) == size

    def fills_rows(code: float) -> bool:
        cells = values == code
        return whole_rows(cells)[u[cells]].mean() > 0.5

    def pairs(cells: np.ndarray) -> list[tuple]:
        return [(names[i], names[j]) for i, j in zip(u[cells], v[cells], strict=True)]

    if na is None:  # a code stands outside the scale of the other values
        top = max(seen - CODES, default=np.inf)
        codes = {c for c in seen & POSITIVE_CODES if is_binary or (c > top + 1 and fills_rows(c))}
        negative = {value for value in seen if value < 0}
        if negative <= NEGATIVE_CODES or (len(negative) == 1 and fills_rows(*negative)):
            codes |= negative
    else:
        codes = seen.intersection(map(score, filter(NUMBER.fullmatch, na)))
    readings = [f"{code:g} as missing" for code in sorted(codes)]
    values[np.isin(values, list(codes))] = np.nan
    unknown = np.isnan(values)
    impossible = np.zeros_like(unknown)
    if is_binary and na != ():
        readings += [f"{code} as {RSIENA[code]}" for code in RSIENA if code in values]
        impossible = values == IMPOSSIBLE
        values[impossible] = 0
        values[values == CERTAIN] = 1
    if readings:
        listing.losses.append(
            f"read {joined(readings)} (with {option('na', 'none')} they are weights)"
        )

    silent = whole_rows(unknown | impossible) & ~whole_rows(impossible)
    if silent.any():
        listing.add_nodes(names)
        for i in np.flatnonzero(silent):
            listing.nodes[names[i]]["nonrespondent"] = True
        if listing.directed is None and silent[v[abs(values) > 0]].any():
            listing.directed = True  # they were named, and named nobody
    listing.unknown += pairs(unknown & ~silent[u])
    listing.impossible += pairs(impossible)
    return values
