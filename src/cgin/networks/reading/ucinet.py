"""Read UCINET's DL format."""

import re

import numpy as np

from cgin.networks.reading.cells import Cells, numbered, score
from cgin.networks.reading.names import two_sides
from cgin.networks.reading.ties import Codes, take_matrix
from cgin.networks.simplify import Listing, check_size

TOKEN = re.compile(r'"([^"]*)"|([^\s,]+)')
OWNER = r"row|col\w*|matrix|level"
LABELS = rf"(?is)\b(?:({OWNER}) +)?labels *:(.*?)(?=\b(?:(?:{OWNER}) +)?labels *:|\Z)"
EMBEDDED = r"\b(?:(row|col)\w* +)?labels[ =]+embedded *:?"


def read_dl(text: str, listing: Listing, na: Codes) -> None:
    """List the first network in a DL file: a matrix, a list of edges or lists of neighbours."""
    head, body = re.split(r"(?i)\bdata *:", text.replace("\r", "\n"), maxsplit=1)
    body = re.split(r"(?m)^ *!", body)[0]  # this mark parts the networks
    settings = dict(re.findall(r"\b(n[rcm]?|format|diagonal)[ =]+(\w+)", head.lower()))
    kind = settings.get("format", "fullmatrix")
    if not re.fullmatch("fullmatrix|(upper|lower)half|(edge|node)list[12]", kind):
        raise ValueError("its format must be a full or half matrix, an edge list or a node list")
    height = int(settings.get("nr") or settings["n"])
    width = int(settings.get("nc") or settings["n"])
    check_size(max(height, width))
    side = _labels(head, "row", height)
    top = _labels(head, "col", width)
    two_mode = "2" in kind or ("n" not in settings and (height != width or side != top))
    has_others = int(settings.get("nm", 1)) > 1
    if has_others:
        listing.losses.append(f"left out all but the first of its {settings['nm']} matrices")
    if "list" in kind:
        _read_lists(body, listing, "edge" in kind, side, top, two_mode)
        return

    tokens = _tokens(body)
    if len(tokens) < (height - 1) * width // 2:  # before the size that it declares takes memory
        raise ValueError("its matrix is cut short")
    given = np.ones((height, width), bool)
    if kind == "upperhalf":
        given = np.triu(given)
    if kind == "lowerhalf":
        given = np.tril(given)
    if settings.get("diagonal") == "absent":
        np.fill_diagonal(given, False)
    if not top:
        top = tokens[:width]
        del tokens[:width]
    if not side:  # each label comes before its row
        start = 0
        for row in given:
            side.append(tokens.pop(start))
            start += row.sum()
    size = given.sum()
    if has_others:
        del tokens[size:]
    if len(tokens) != size:
        raise ValueError(f"its matrix of {height} × {width} has {len(tokens)} cells, not {size}")
    grid = np.zeros(given.shape)
    grid[given] = list(map(_number, tokens))
    take_matrix(listing, side, top, grid, two_mode, na)


def _read_lists(
    body: str, listing: Listing, are_edges: bool, side: Cells, top: Cells, two_mode: bool
) -> None:
    """Read rows that are edges, or else nodes with their neighbours."""
    rows = list(filter(None, map(_tokens, body.split("\n"))))
    for source, *targets in rows:
        data = {}
        if are_edges and len(targets) > 1:
            data["weight"] = _number(targets.pop())
        if are_edges and len(targets) > 1:
            raise ValueError(f"a row of {source!r} holds more than two ends and a weight")
        for target in targets:
            listing.add_edge(_name(source, side), _name(target, top), data)
    side = side or [row[0] for row in rows]
    if two_mode:
        left, right = two_sides(listing, listing.sources + side, listing.targets + top)
        listing.sources = left[: len(listing.data)]
        listing.targets = right[: len(listing.data)]
    else:
        listing.add_nodes(side)


def _labels(head: str, end: str, size: int) -> Cells:
    """Return the names of the rows or of the columns, or none if they are embedded in the data."""
    if {"", end}.intersection(re.findall(EMBEDDED, head.lower())):
        return []
    head = re.sub(rf"(?i){EMBEDDED}|\b(format|diagonal)[ =]+\w+", "", head)
    for owner, text in re.findall(LABELS, head):
        if end.startswith(owner[:3].lower()):  # with no owner, they are for both
            labels = _tokens(text)
            if len(labels) != size:
                raise ValueError(f"it has {len(labels)} labels for {size} nodes")
            return labels
    return numbered(size)


def _name(token: str, labels: Cells) -> str:
    if not labels:
        return token
    if not 1 <= int(token) <= len(labels):
        raise ValueError(f"there is no node {token}")
    return labels[int(token) - 1]


def _tokens(text: str) -> Cells:
    return [quoted or bare for quoted, bare in TOKEN.findall(text)]


def _number(token: str) -> float:
    if (value := score(token)) is None:
        raise ValueError(f"{token!r} is not a number")
    return value if abs(value) < 1e37 else np.nan  # UCINET's missing value is 1E38
