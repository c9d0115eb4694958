"""Decide which rows of a table of pairs are edges. Files and DataFrames share this."""

from itertools import repeat
from math import comb, inf, nan
from typing import Any

from cgin.networks.reading.cells import OWN_COLUMN, Options, Values, records, score
from cgin.networks.reading.ties import take_ties
from cgin.networks.simplify import Listing, kinds, weight_heading
from cgin.networks.words import words
from cgin.options import option

# The last word of a heading that says whether a pair is tied.
TIES = set(
    words("""tie tied edge link linked connected knows friend friends met friendship advice
    nominated attended present""")
)


def list_pairs(listing: Listing, values: Values, options: Options, tie: Any = None) -> None:
    """Give the listed pairs their `values`, and keep those that are edges.

    A target of None is nobody. `tie` is the column that says whether, or how strongly, two nodes
    are tied.
    """
    arcs = _take_directions(values)
    is_own = OWN_COLUMN in values
    if tie not in values:
        tie = weight_heading(values)
    if is_own:
        _take_nodes(listing, values)
    else:
        if codes := options.na_words:
            values = {k: [nan if str(v) in codes else v for v in c] for k, c in values.items()}
        if kinds(values.get("na", ())) == {bool}:  # statnet's unknown pairs
            tie = tie or "na"
            marked = zip(values.pop("na"), values.get(tie, repeat(1)), strict=False)
            values[tie] = [nan if is_unknown else value for is_unknown, value in marked]
        if tie is None:
            tie = find_tie(listing, values, options)
    weight = None
    if tie is not None and (strengths := _strengths(values[tie], tie)):
        if not is_own and None in strengths and _lists_every_pair(listing):
            blank = nan if 0 in strengths else 0
            strengths = [blank if value is None else value for value in strengths]
        weight = weight_heading((tie,)) or "weight"
        if weight != tie:
            del values[tie]
            listing.notes.append(f"ties from column {tie!r}")
        values[weight] = strengths
    listing.data = list(records(values, weight)) if values else []
    listing.may_be_log = tie is None and not is_own and not options.merges
    listing.declare(arcs)
    if None in listing.targets:
        listing.keep([None not in e for e in zip(listing.sources, listing.targets, strict=True)])
    take_ties(listing, () if is_own else options.na)
    if weight not in (tie, None) and all(data.get(weight, 1) == 1 for data in listing.data):
        for data in listing.data:  # the column only said yes or no
            data.pop(weight, None)


def _take_nodes(listing: Listing, values: Values) -> None:
    """Undo `write_graph`: move "source:age" and "target:age" to the nodes, and restore "type"."""
    for side, names in ("source:", listing.sources), ("target:", listing.targets):
        rows = {name: i for i, name in enumerate(names) if name is not None}
        moved = {}
        for key in list(values):
            if key.startswith(side):
                column = values.pop(key)
                moved[key.removeprefix(side)] = [column[i] for i in rows.values()]
            elif key.lower() == "type_":  # it made way for Gephi's
                values[key[:-1]] = values.pop(key)
        listing.nodes.update(zip(rows, records(moved), strict=False))


def _take_directions(values: Values) -> list[bool]:
    """Remove Gephi's column Type, and return which rows it calls directed."""
    for key in "Type", "type", "TYPE":
        cells = [str(cell).lower() for cell in values.get(key, ())]
        stated = set(cells) - {"none"}
        if stated and stated <= {"directed", "undirected"}:
            del values[key]
            return [cell == "directed" for cell in cells]
    return []


def _strengths(column: list, key: Any = None) -> list:
    """Return a column's strengths of tie, or none if it is text. A `key` must not be mixed."""
    strengths = []
    odd = []
    for value in column:
        is_plain = value is None or type(value) in (int, float)
        strength = value if is_plain else score(str(value).replace(",", " "))
        if value is not None and strength in (None, inf, -inf):
            odd.append(value)
        strengths.append(strength)
    if odd and key is not None and (2 * len(odd) < len(column) or score(str(odd[0])) is not None):
        raise ValueError(
            f"The column {key!r} holds {odd[0]!r}. Write a plain number such as 1200 or 1.2, or NA "
            "where the tie is unknown."
        )
    return [] if odd else strengths


def _lists_every_pair(listing: Listing) -> bool:
    """Say whether each source has a row for each target, or each two nodes have one either way."""
    left = set(listing.sources)
    right = set(listing.targets)
    n = len(left | right)
    half = comb(n, 2)
    grid = len(left) * len(right) - len(left & right)
    if n < 4 or min(len(left), len(right)) < 2 or len(listing.sources) < min(half, grid):
        return False
    pairs = {(u, v) for u, v in zip(listing.sources, listing.targets, strict=True) if u != v}
    return len(pairs) == grid or len(set(map(frozenset, pairs))) == half


def find_tie(listing: Listing, values: Values, options: Options) -> Any:
    """Return the column that says which of all the pairs are tied, or refuse one that may."""
    keys = [key for key in values if key not in options.where]
    titled = [key for key in keys if TIES.intersection(words(str(key))[-1:])]
    every = bool(keys) and _lists_every_pair(listing)
    doubts = []
    for key in keys if every or len(keys) == 1 else titled:
        strengths = _strengths(values[key])
        lacking = sum(s == 0 or s != s or (every and s is None) for s in strengths)
        if lacking > (0 if every or key in titled else len(strengths) / 2):
            doubts.append(key)
    sure = [key for key in doubts if key in titled]
    if every and len(sure) == 1:
        return sure[0]
    if doubts and options.format != "edges":
        raise ValueError(
            f"It lists {'every pair of nodes' if every else 'pairs'}, and the column "
            f"{(sure or doubts)[0]!r} may say which are edges. If so, call it 'weight', or name it "
            f"third in {option('columns', 'A,B,C')}. If every row is an edge, delete that column."
        )
    return None
