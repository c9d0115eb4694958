"""Figures and tables of scores, from `load_scores` or `tidy_scores`. Each keeps its control."""

import math

import pandas as pd
from matplotlib.figure import Figure

from cgin.plots import theme


def select(
    scores: pd.DataFrame, region: str = "all", matching: str = "one-step", metric: str = "auc"
) -> pd.DataFrame:
    """Return one kind of score: by default the paper's, one-step AUC over all unknown pairs."""
    keep = (scores.region == region) & (scores.matching == matching) & (scores.metric == metric)
    return scores[keep]


def score_panels(
    scores: pd.DataFrame,
    by: str = "method",
    panels: str = "network",
    published: pd.DataFrame | None = None,
    share_x: bool = True,
) -> Figure:
    """Draw a panel for each value of `panels`, with a row for each value of `by`.

    A row has a small dot for every run, a large one for their mean, and a line back to the mean
    control, so the line's length is the lift.

    Parameters
    ----------
    scores : pandas.DataFrame
        One kind of score, as `select` returns it. Rows and panels keep its order.
    published : pandas.DataFrame, optional
        Published values to mark, in a column `auc` beside the columns `by` and `panels`.
    """
    order = list(scores[by].unique())
    groups = scores.groupby(panels, sort=False)
    columns = 2 if len(groups) == 4 else min(len(groups), 3)
    rows = math.ceil(len(groups) / columns)
    height = rows * (0.3 * len(order) + 0.75) + 0.5
    fig, axes = theme.figure(rows, columns, height, sharex=share_x, sharey=True, squeeze=False)
    fig.set_layout_engine("constrained", wspace=0.08)
    for ax, (name, runs) in zip(axes.flat, groups, strict=False):
        y = runs[by].map(order.index)
        mean = runs.value.groupby(y).transform("mean")
        control = runs.control.groupby(y).transform("mean")
        # Anything that is not a method is a variant of one, and takes its colour.
        colours = runs.method.map(theme.PALETTE)
        ax.hlines(y, control, mean, theme.CONTROL, lw=1.2, zorder=0.9)
        ax.scatter(mean, y, 64, colours, lw=0, zorder=2, label="Mean")
        ax.scatter(runs.value, y + 0.38, 9, colours, alpha=0.5, lw=0, label="One run")
        # A ring wider than the mean's dot, so that it still shows when the two coincide.
        ax.scatter(control, y, 121, "white", edgecolors="#777777", label="Control")
        if published is not None:
            marks = published[(published[panels] == name) & published[by].isin(order)]
            y = marks[by].map(order.index)
            ax.scatter(marks.auc, y, 169, theme.INK, marker="|", zorder=3, label="Published")
        ax.set(title=theme.label(name), xmargin=0.08, ylim=(len(order) - 0.5, -0.5))
        ax.set_yticks(range(len(order)), map(theme.label, order))
        ax.tick_params(labelbottom=True)
        ax.grid(axis="x")
    for ax in axes.flat[len(groups) :]:
        ax.remove()
    fig.supxlabel(theme.label(scores.metric.iloc[0]), size=11)
    keys = axes[0, 0].get_legend_handles_labels()
    fig.legend(*keys, loc="outside upper center", ncols=4, handletextpad=0)
    return fig


def score_table(
    scores: pd.DataFrame, index: str | list[str] = "network", columns: str = "method"
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return cells that read "mean ± SD (control)", and which cell of each row is highest."""
    mean = scores.pivot_table("value", index, columns, sort=False)
    runs = scores.dropna(subset="value").groupby([*mean.index.names, columns])
    cells = runs[["value", "control"]].apply(_summary).unstack()
    return cells.reindex_like(mean), highest(mean)


def highest(frame: pd.DataFrame) -> pd.DataFrame:
    """Mark the highest cell of each row, for a table's `bold`."""
    return frame.eq(frame.max(axis=1), axis=0)


def _summary(runs: pd.DataFrame) -> str:
    spread = f"\N{NO-BREAK SPACE}±\N{NO-BREAK SPACE}{runs.value.std():.3f}" if len(runs) > 1 else ""
    return f"{runs.value.mean():.3f}{spread} ({runs.control.mean():.3f})"
