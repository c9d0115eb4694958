"""Tell the strengths of ties from the codes that surveys put in their place."""

from collections.abc import Sequence

import numpy as np

from cgin.networks.reading.cells import NUMBER

NEGATIVE, POSITIVE = (-9, -99, -999, -9999), (9, 99, 999, 9999)
STRUCTURAL = {10: 0, 11: 1}  # RSiena's ties that cannot exist, and that must
CODES = (*POSITIVE, *STRUCTURAL)


def decode_ties(
    values: np.ndarray, rows: np.ndarray, least: int, na: Sequence[str] | None, losses: list[str]
) -> tuple[np.ndarray, np.ndarray]:
    """Return the values with NaN for each missing code, and the rows that hold no answer.

    `rows` numbers who gave each value. To count as a whole row, it needs `least` cells.
    """
    size = np.bincount(rows)
    seen = set(np.unique(values[~np.isnan(values)]).tolist())
    binary = seen - {*NEGATIVE, *CODES} == {0, 1}

    def fills_rows(code: float) -> bool:
        held = np.bincount(rows[values == code], minlength=len(size))
        return bool(2 * held[(held == size) & (size >= least)].sum() > held.sum())

    if na is not None:
        codes = seen & {float(code.replace(",", ".")) for code in na if NUMBER.fullmatch(code)}
    else:  # a code stands outside the scale of the other values
        negative = {value for value in seen if value < 0}
        lone = len(negative) == 1 and (fills_rows(min(negative)) or (binary and min(negative) < -1))
        codes = negative if lone or negative <= set(NEGATIVE) else set()
        top = max(seen - set(CODES), default=np.inf)
        codes |= {c for c in seen & set(POSITIVE) if binary or (c > top + 1 and fills_rows(c))}
    fixed = seen & set(STRUCTURAL) - codes if binary and na != () else set()
    values = np.where(np.isin(values, list(codes)), np.nan, values)
    unknown = np.bincount(rows[np.isnan(values)], minlength=len(size))
    exempt = np.bincount(rows[np.isin(values, list(fixed))], minlength=len(size))
    for code in fixed:
        values[values == code] = STRUCTURAL[code]
    readings = [f"{code:g} as missing" for code in sorted(codes)]
    readings += [f"{code:g} as {STRUCTURAL[code]}" for code in sorted(fixed)]
    if readings:
        losses.append(f"read {' and '.join(readings)} (with --na none they are weights)")
    return values, np.flatnonzero((unknown + exempt == size) & (unknown > 0) & (size >= least))
