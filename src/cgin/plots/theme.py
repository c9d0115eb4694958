"""One look for every figure: its size, its colours and the names that a reader sees."""

from itertools import cycle
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import FixedLocator, MaxNLocator

from cgin.labels import METHOD_LABELS, label

WIDTH = 6.4  # inches; on a phone this leaves 11-point text about 9 pixels high

# Colour-blind safe: Okabe and Ito's set, with a brown, for methods; Paul Tol's for the rest.
_FOR_METHODS = [
    "#0072B2",
    "#D55E00",
    "#009E73",
    "#CC79A7",
    "#E69F00",
    "#56B4E9",
    "#663333",
    "#F0E442",
    "#000000",
]
SERIES = ["#332288", "#44AA99", "#DDCC77", "#CC6677", "#88CCEE", "#AA4499", "#999933"]
OBSERVED = "#44546A"
MISSING = "#EE3377"
CONTROL = "#A0A0A0"
INK = "#222222"  # the truth, published values and reference lines

#: Each method's colour, under its name and its label: pass it to seaborn as ``palette``.
PALETTE = {
    key: colour
    for names, colour in zip(METHOD_LABELS.items(), cycle(_FOR_METHODS))
    for key in names
}

#: Columns that hold the package's own names, which `labelled` may therefore rewrite.
NAMED_COLUMNS = {
    "method",
    "network",
    "region",
    "metric",
    "matching",
    "encoder",
    "preset",
    "mechanism",
    "statistic",
}


def use() -> None:
    """Apply the theme to every later figure. Figures stay white, so they read on a dark page."""
    import seaborn as sns  # slow to import, and a report has no need of it

    sns.set_theme(
        style="ticks",
        palette=SERIES,
        font="DejaVu Sans",
        font_scale=11 / 12,  # 11 points, and 10 for ticks and legends
        rc={
            "figure.figsize": (WIDTH, 3.4),
            "figure.constrained_layout.use": True,
            "axes.spines.top": False,
            "axes.spines.right": False,
            "axes.linewidth": 0.8,
            "legend.frameon": False,
            "grid.color": "#E6E6E6",
            "image.cmap": "bone_r",
            "legend.title_fontsize": 10,
        },
    )


def figure(
    rows: int = 1, columns: int = 1, height: float = 3.4, **options: Any
) -> tuple[Figure, Any]:
    """Return a figure as wide as the page and its axes. `options` go to ``plt.subplots``."""
    return plt.subplots(rows, columns, figsize=(WIDTH, height), layout="constrained", **options)


def span_ticks(fig: Figure) -> None:
    """Widen each linear axis until it has a tick at or beyond both ends of its data.

    Pictures of matrices, and axes whose ticks were chosen by hand, stay as they are.
    """
    fig.draw_without_rendering()  # the number of ticks depends on the room that the layout leaves
    # Listed first, as panels that share an axis also share the ticks that are fixed below.
    automatic = [
        axis
        for ax in fig.axes
        if ax.axison and not ax.images and ax.get_label() != "<colorbar>"
        for axis in (ax.xaxis, ax.yaxis)
        if isinstance(axis.get_major_locator(), MaxNLocator)
    ]
    for axis in automatic:
        ticks = axis.get_majorticklocs()
        low, high = np.clip(axis.get_data_interval(), *np.sort(axis.get_view_interval()))
        if low <= high:  # or else it has no data
            slack = (high - low) / 100
            first = ticks[ticks <= low + slack].max(initial=ticks[0])
            last = ticks[ticks >= high - slack].min(initial=ticks[-1])
            axis.set_ticks([first, last])  # which widens the view to hold them
            axis.set_major_locator(FixedLocator(ticks.tolist()))


def labelled(frame: pd.DataFrame) -> pd.DataFrame:
    """Return a copy with the reader's names in the `NAMED_COLUMNS`. Headings stay as they are.

    Examples
    --------
    >>> labelled(pd.DataFrame({"method": ["pa"], "node": ["pa"]})).values.tolist()
    [['PA', 'pa']]
    """
    return frame.assign(**{name: frame[name].map(label) for name in NAMED_COLUMNS if name in frame})


def literal(value: Any) -> str:
    r"""Return a user's string in a form that Matplotlib draws as typed, never as maths.

    Examples
    --------
    >>> print(literal("$x$"))
    \$x\$
    """
    return str(value).replace("$", r"\$")
