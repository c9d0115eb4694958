"""Decide which rows of a table of pairs are edges. Files and DataFrames share this."""

import math
from collections.abc import Sequence
from itertools import compress
from typing import Any

import numpy as np

from cgin.networks.reading.cells import OWN_COLUMN, Options, records, score
from cgin.networks.reading.codes import decode_ties
from cgin.networks.simplify import Listing, weight_heading
from cgin.networks.words import count, words

Columns = dict[Any, list[Any]]
TIES = {"tie", "tied", "edge", "link", "linked", "connected", "knows", "friend", "friends", "met"}
TIES |= {"friendship", "advice", "nominated", "attended", "present"}
STACKS = {"ego", "egoid", "respondent", "resp", "participant", "case", "network", "netid", "graph"}
STACKS |= {"canvas", "imputation"}  # as in networkCanvasEgoUUID, and from `write_samples`
BLANK = -math.inf


def list_pairs(
    listing: Listing,
    sources: list[Any],
    targets: list[Any],
    values: Columns,
    options: Options,
    tie: Any = None,
) -> None:
    """Add the rows' edges to `listing`. A target of None is nobody. `tie` names the weights."""
    if own := OWN_COLUMN in values:
        _take_nodes(listing, sources, targets, values)
    arcs = _take_directions(values, own)
    if tie is None or tie not in values:
        tie = weight_heading(tuple(values))
    if tie is None and not own:
        tie = _find_tie(sources, targets, values, options)
    keep = np.array([v is not None for v in targets])
    if tie is not None and (scores := _scores(values[tie], tie)) is not None:
        scores = _decode(listing, sources, targets, scores, options, own)
        keep &= ~np.isnan(scores) & (scores != 0)
        given = scores[np.isfinite(scores) & keep]
        whole = not (given % 1).any() and not any(
            type(v) is float for v in compress(values[tie], keep)
        )
        weights = [(int(s) if whole else s) if math.isfinite(s) else None for s in scores.tolist()]
        if weight_heading((tie,)) is not None:
            values[tie] = weights
        else:
            del values[tie]
            listing.notes.append(f"ties from column {tie!r}")
            values |= {"weight": weights} if (given != 1).any() else {}
    found = [sources, targets, list(records(values)) if values else [], arcs]
    if not keep.all():
        listing.add_nodes(n for pair in zip(sources, targets, strict=True) for n in pair)
        listing.nodes.pop(None, None)
        found = [list(compress(column, keep)) for column in found]
    listing.sources, listing.targets, listing.data, arcs = found
    listing.declare(arcs)


def check_one_network(
    heads: Sequence[str], cells: Sequence[Sequence[str]], ends: Sequence[int]
) -> None:
    """Refuse a stack of networks, whose nodes would merge."""
    titles = [set(words(head)) - {"id", "uuid", "no", "nr", "number"} for head in heads]
    for i, title in enumerate(titles):
        stacks = bool(title) and title <= STACKS
        if not stacks or any(title <= titles[end] for end in ends):
            continue
        members = {pair for end in ends for pair in zip(cells[i], cells[end], strict=True)}
        repeats = len(set(cells[i])) < len(cells[i]) or title == {"imputation"}
        if repeats and len(members) > len({name for _, name in members}):
            raise ValueError(
                f"It stacks several networks, one for each {heads[i]!r}, and they use the same "
                "names. Keep the rows of one, or give each node a name of its own. If a name is "
                "the same node in all of them, delete that column."
            )


def _take_nodes(listing: Listing, sources: list[Any], targets: list[Any], values: Columns) -> None:
    """Move the columns "source:age" and "target:age" from the edges to their nodes."""
    for side, names in (("source:", sources), ("target:", targets)):
        rows = {name: i for i, name in enumerate(names) if name is not None}
        moved = {key: values.pop(key) for key in list(values) if str(key).startswith(side)}
        found = {
            key[len(side) :]: [column[i] for i in rows.values()] for key, column in moved.items()
        }
        listing.nodes.update(zip(rows, records(found), strict=False))


def _take_directions(values: Columns, own: bool) -> list[bool]:
    """Remove Gephi's column Type, and return which rows it calls directed."""
    for key in [key for key in values if str(key).lower() == "type"]:
        kinds = [str(kind).lower() for kind in values[key]]
        if set(kinds) - {"none"} <= {"directed", "undirected"} and set(kinds) != {"none"}:
            del values[key]
            for other in [k for k in values if own and str(k).lower() == "type_"]:
                values[other[:-1]] = values.pop(other)  # it made way for Gephi's
            return [kind == "directed" for kind in kinds]
    return []


def _scores(column: list[Any], key: Any = None) -> np.ndarray | None:
    """Return a column's strengths of tie, or None if it is text. A `key` must not be mixed."""

    def strength(value: Any) -> float | None:
        if value is None:
            return BLANK
        found = value if type(value) is float else None if "," in str(value) else score(str(value))
        return None if found in (math.inf, BLANK) else found

    scores = list(map(strength, column))
    if None not in scores:
        return np.array(scores, dtype=float)
    odd = column[scores.index(None)]
    if key is not None and (2 * scores.count(None) < len(column) or score(str(odd)) is not None):
        raise ValueError(
            f"The column {key!r} holds {odd!r}. Write a plain number such as 1200 or 1.2, or NA "
            "where the tie is unknown."
        )
    return None


def _lists_every_pair(sources: list[Any], targets: list[Any]) -> bool:
    left, right = set(sources), set(targets)
    n = len(left | right)
    half, grid = n * (n - 1) // 2, len(left) * len(right) - len(left & right)
    if n < 4 or len(left) < 2 or len(right) < 2 or len(sources) < min(half, grid):
        return False
    pairs = {pair for pair in zip(sources, targets, strict=True) if pair[0] != pair[1]}
    return len(pairs) == grid or len(set(map(frozenset, pairs))) == half


def _find_tie(sources: list[Any], targets: list[Any], values: Columns, options: Options) -> Any:
    """Return the column that says which of all the pairs are tied, or refuse one that may."""
    every = bool(values) and _lists_every_pair(sources, targets)
    titled = [key for key in values if TIES.intersection(words(str(key))[-1:])]
    doubts = []
    for key in values if every or len(values) == 1 else titled:
        if (scores := _scores(values[key])) is not None:
            lacking = (np.isnan(scores) | (scores == 0) | (every & (scores == BLANK))).sum()
            if lacking > (0 if every or key in titled else len(scores) / 2):
                doubts.append(key)
    sure = [key for key in doubts if key in titled]
    if every and len(sure) == 1:
        return sure[0]
    if doubts and options.format != "edges":
        key = (sure or doubts)[0]
        raise ValueError(
            f"It lists {'every pair of nodes' if every else 'pairs'}, and the column {key!r} may "
            "say which are edges. If so, call it 'weight', or name it third in --columns A,B,C "
            "(columns=). If every row is an edge, delete that column."
        )
    return None


def _decode(
    listing: Listing,
    sources: list[Any],
    targets: list[Any],
    scores: np.ndarray,
    options: Options,
    own: bool,
) -> np.ndarray:
    """Return the scores with NaN for every unknown tie, and record what is unknown."""
    blank, zeros = scores == BLANK, bool((scores == 0).any())
    if not own and blank.any() and _lists_every_pair(sources, targets):
        scores[blank] = np.nan if zeros else 0
    people = {name: i for i, name in enumerate(dict.fromkeys(sources))}
    rows = np.array(list(map(people.__getitem__, sources)))
    asked = (scores != BLANK) & np.array([u != v for u, v in zip(sources, targets, strict=True)])
    # Where the list has no zeros, only a row for every other node shows that someone was silent.
    least = 3 if zeros else max(len(people | dict.fromkeys(targets)) - 1, 2)
    na = () if own else options.na
    scores[asked], silent = decode_ties(scores[asked], rows[asked], least, na, listing.losses)
    gaps, absent = np.isnan(scores), scores == 0
    if gaps.any() or absent.any():
        pairs, names = list(zip(sources, targets, strict=True)), list(people)
        listing.add_nodes(name for pair in pairs for name in pair)
        for i in silent:
            listing.nodes[names[i]]["nonrespondent"] = True
        listing.unknown = list(compress(pairs, gaps))
        unreturned = set(compress(pairs, absent | np.isin(rows, silent)))
        if any((v, u) in unreturned for u, v in compress(pairs, ~gaps & ~absent) if u != v):
            listing.directed = True
    if absent.any():
        listing.losses.append(f"left out {count(int(absent.sum()), 'edge')} of weight 0")
    return scores
