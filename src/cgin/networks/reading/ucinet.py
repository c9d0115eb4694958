"""Read UCINET's DL format."""

import re
from collections.abc import Sequence

import numpy as np

from cgin.networks.reading.cells import score
from cgin.networks.reading.grid import list_grid
from cgin.networks.reading.names import two_sides
from cgin.networks.simplify import Listing, check_size

TOKEN = re.compile(r'"([^"]*)"|([^\s,]+)')
LABELS = r"\b(?:(row|col\w*|matrix|level) +)?labels *:"
EMBEDDED = r"\b(?:(row|col)\w* +)?labels[ =]+embedded *:?"
KINDS = ("fullmatrix", "upperhalf", "lowerhalf", "edgelist1", "edgelist2", "nodelist1", "nodelist2")


def read_dl(text: str, na: Sequence[str] | None) -> Listing:
    """Return the first network in a DL file: a matrix, a list of edges or lists of neighbours."""
    head, body = re.split(r"(?i)\bdata *:", text.replace("\r", "\n"), maxsplit=1)
    embedded = {
        end
        for which in re.findall(EMBEDDED, head.lower())
        for end in ([which] if which else ["row", "col"])
    }
    settings = dict(re.findall(r"\b(n[rcm]?|format|diagonal)[ =]+(\w+)", head.lower()))
    _, *blocks = re.split(LABELS, re.sub(rf"(?i){EMBEDDED}|\bformat[ =]+\w+", "", head), flags=re.I)
    labels = {
        (k or "").lower()[:3]: _tokens(v) for k, v in zip(blocks[::2], blocks[1::2], strict=True)
    }
    height, width = (int(settings.get(key) or settings["n"]) for key in ("nr", "nc"))
    check_size(max(height, width))
    kind = settings.get("format", KINDS[0])
    if kind not in KINDS:
        raise ValueError(f"its format must be one of {', '.join(KINDS)}")
    side, top = (labels.get(end, labels.get("", [])) for end in ("row", "col"))
    two_mode = kind[-1] == "2" or ("n" not in settings and (height != width or side != top))
    listing = Listing("UCINET DL")
    if int(settings.get("nm", 1)) > 1:
        listing.losses.append(f"left out all but the first of its {settings['nm']} matrices")
    side = side or ([] if "row" in embedded else [str(i + 1) for i in range(height)])
    top = top or ([] if "col" in embedded else [str(i + 1) for i in range(width)])

    if "list" not in kind:
        tokens = _tokens(body)
        if len(tokens) < (height - 1) * width // 2:
            raise ValueError("its matrix is cut short")
        cells = np.ones((height, width), dtype=bool)
        cells = {"upperhalf": np.triu, "lowerhalf": np.tril}.get(kind, np.asarray)(cells)
        if settings.get("diagonal") == "absent":
            np.fill_diagonal(cells, False)
        if "col" in embedded:
            top, tokens = tokens[:width], tokens[width:]
        if "row" in embedded:
            starts = np.cumsum([0, *(cells.sum(axis=1)[:-1] + 1)]).tolist()
            side = [tokens.pop(i) for i in reversed(starts)][::-1]
        grid = np.zeros(cells.shape)
        grid[cells] = [_number(token) for token in tokens[: cells.sum()]]
        return list_grid(listing, side, top, grid, two_mode, na)

    for row in filter(None, map(_tokens, re.split(r"(?m)^ *!", body)[0].split("\n"))):
        u = row[0] if embedded else side[range(1, len(side) + 1).index(int(row[0]))]
        others = row[1:2] if "edge" in kind else row[1:]
        data = {"weight": _number(row[2])} if "edge" in kind and len(row) > 2 else {}
        for v in others:
            listing.extend(
                [(u, v if embedded else top[range(1, len(top) + 1).index(int(v))], data)]
            )
        side += [u] * bool(embedded)
    if two_mode:
        left, right = two_sides(listing, listing.sources + side, listing.targets + top)
        listing.sources, listing.targets = left[: len(listing.data)], right[: len(listing.data)]
    else:
        listing.add_nodes(side)
    return listing


def _tokens(text: str) -> list[str]:
    return [quoted or bare for quoted, bare in TOKEN.findall(text)]


def _number(token: str) -> float:
    if (value := score(token)) is None:
        raise ValueError(f"{token!r} is not a number")
    return value if abs(value) < 1e37 else np.nan  # UCINET's missing value is 1E38
