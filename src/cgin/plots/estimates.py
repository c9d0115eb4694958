"""Draw estimates within tables. The browser draws them, so any name shows, in light or dark."""

import pandas as pd

from cgin.plots import theme
from cgin.plots.page import grid, text

_STRIP = "display:inline-block;position:relative;width:9em;height:1.4em;vertical-align:middle"
_ARROW = "width:0.7em;margin-left:-0.35em;clip-path:polygon(0 0,100% 0,50% 100%)"
# From which column to which each mark reaches, and how it looks.
_MARKS = [
    ("least", "most", "top:0.55em;height:0.7em;background:currentColor;opacity:0.25"),
    ("low", "high", "top:0.7em;height:0.4em;background:currentColor"),
    ("observed", "observed", "top:0em;height:1.4em;background:currentColor"),
    ("estimate", "estimate", f"top:0.1em;height:0.55em;{_ARROW};background:{theme.MISSING}"),
]


def interval_strips(estimates: pd.DataFrame) -> list[str]:
    """Draw each row of `as_assumed` for a cell of a table, around its observed value.

    A line marks that value, a solid bar the interval, and a faint bar the wider range. An
    arrow points at the estimate from above, and so hides no bar. All rows share one scale, as a
    share of their size, up to 100%.
    """
    points = estimates[["observed", "estimate", "low", "high", "least", "most"]].T
    size = points[:2].abs().max().clip(1e-9)
    change = ((points - estimates.observed.fillna(0)) / size).clip(-1, 1)
    places = 50 + 47 * change / max(0.01, change.abs().max(axis=None))
    strips = []
    for _, row in places.fillna(50).items():
        marks = ""
        for left, right, look in _MARKS:
            box = f"left:{row[left]:.1f}%;width:{row[right] - row[left]:.1f}%"
            marks += f'<span style="position:absolute;min-width:1px;{box};{look}"></span>'
        strips.append(f'<span class="bars" style="{_STRIP}">{marks}</span>')
    return strips


def heat_map(values: pd.DataFrame, words: pd.DataFrame, caption: str) -> None:
    """Show a table of `words`, each shaded by its value. The labels may be users' names."""
    opacity = (170 * values / values.max(axis=None)).fillna(0).astype(int)
    columns = [["", ":--", *map(text, words.index)]]
    for name in words:
        columns.append([text(name), ":-:", *map(_shaded, words[name], opacity[name])])
    grid(columns, caption)


def _shaded(words: str, opacity: int) -> str:
    lines = "<br>".join(map(text, words.splitlines()))
    style = f"display:block;background:{theme.MISSING}{opacity:02x}"
    return f'<span class="heat" style="{style}">{lines}</span>'
