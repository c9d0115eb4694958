"""Put prose, figures, tables and source on a chapter's page.

Each helper displays its output at once, in a form that reads well in Jupyter, on the site and
in a one-page report. Captions are Markdown. In a plain script, they print text and save figures.
"""

import re
from base64 import b64encode
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from inspect import cleandoc, getsource
from io import BytesIO
from itertools import count
from numbers import Integral, Real
from pathlib import Path
from textwrap import dedent
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from IPython import get_ipython
from IPython.display import display
from IPython.utils.capture import capture_output
from matplotlib.figure import Figure
from pandas.api.types import is_bool, is_integer_dtype, is_numeric_dtype

from cgin.plots import theme
from cgin.wording import markdown as md
from cgin.wording.citations import rewrite

# For chapters, which take all their helpers from here.
anchor = md.anchor
text = md.text

_MAX_WIDTH = 7.5  # inches; the text of a wider figure cannot be read on a phone
_SHOWN_DPI = 110
_SAVED_DPI = 180
_BAR = '<span class="bars" style="display:inline-block;width:14em;white-space:nowrap">{}</span>'
_SLIDE = (
    "for (const tag of ['img', 'output']) this.closest('.scrubber').querySelectorAll(tag)"
    ".forEach((part, i) => part.style.display = i == this.value ? '' : 'none')"
)


def say(markdown: str) -> None:
    """Show prose that holds computed numbers. Pass any user's string through `text` first."""
    _display(cleandoc(markdown))


def show(figure: Any, caption: str, alt: str) -> None:
    """Show a figure, and close it. A script saves it as ``figure-1.png`` or so, and leaves it open.

    Parameters
    ----------
    figure : matplotlib.figure.Figure, or a seaborn grid or axes that has one
        At most 7.5 inches wide.
    caption : str
        The finding, as a sentence.
    alt : str
        What is drawn, for a reader who cannot see it.
    """
    png, width = _picture(figure.figure, alt)
    _display_captioned("image/png", png, caption, alt, width=width)


def scrubber(figures: Iterable[Figure], labels: Iterable[str], caption: str, alt: str) -> None:
    """Show figures of one size as frames under a slider, with a label such as "Epoch 20" each.

    A generator of figures will do; each is closed before the next is drawn.
    """
    frames = names = ""
    for i, (figure, name) in enumerate(zip(figures, labels, strict=True)):
        png, width = _picture(figure, alt)
        plt.close(figure)  # in a script too
        frames += md.image(png, f"{alt} ({name})", width, hidden=i > 0)
        names += f"<output{md.HIDDEN if i else ''}>{text(name)}</output>"
    html = (
        f'<div class="scrubber">{frames}<div><input type="range" min="0" max="{i}" value="0" '
        f'autocomplete="off" aria-label="Frame" oninput="{_SLIDE}"> {names}</div></div>'
    )
    _display_captioned("text/html", html, caption, alt)


def table(
    frame: pd.DataFrame,
    caption: str,
    digits: int | Mapping[Any, int | str] = 3,
    bold: pd.DataFrame | None = None,
    markdown: Collection[Any] = (),
) -> None:
    """Show a table, rounded, with the reader's names for headings, methods, networks and metrics.

    Parameters
    ----------
    frame : pandas.DataFrame
        Its index is shown if it has a name or holds anything but integers. NaN shows as a dash.
    caption : str
        What the table shows.
    digits : int or dict
        Decimal places. By column, either places or a format such as ``".0%"`` or ``"+.2f"``.
    bold : pandas.DataFrame of bool, optional
        The cells to stress, under the same row and column labels.
    markdown : collection of column names
        Columns of your own Markdown, such as links or maths. All other text shows as typed.
    """

    def column(heading: Any, values: pd.Series, spec: int | str = "g") -> list[str]:
        parts = heading if isinstance(heading, tuple) else [heading]
        title = "<br>".join(text(theme.label(part)) for part in parts if part not in (None, ""))
        rule = "--:" if is_numeric_dtype(values) else ":--"
        if heading in theme.NAMED_COLUMNS:
            values = values.map(theme.label)
        cells = [str(value) if heading in markdown else _cell(value, spec) for value in values]
        if bold is not None and heading in bold:
            for row in np.flatnonzero(bold[heading].reindex(frame.index, fill_value=False)):
                cells[row] = f"**{cells[row]}**"
        return [title, rule, *cells]

    index = frame.index
    columns = []
    if any(index.names) or not is_integer_dtype(index):
        columns = [column(name, index.get_level_values(i)) for i, name in enumerate(index.names)]
    for heading, values in frame.items():
        spec = digits.get(heading, 3) if isinstance(digits, Mapping) else digits
        columns.append(column(heading, values, spec))
    grid(columns, caption)


def grid(columns: list[list[str]], caption: str) -> None:
    """Show a table. A column is its heading, a rule such as ``--:``, and its cells in Markdown."""
    if _in_script():
        say(caption)
        cells = pd.DataFrame(columns).T.drop(1).map(md.plain)
        return print(cells.to_string(header=False, index=False), end="\n\n")
    lines = "\n".join(f"| {' | '.join(row)} |" for row in zip(*columns, strict=True))
    title = md.element("figcaption", cleandoc(caption), "caption")
    _display(md.element("figure", f"{title}\n\n{lines}", "tabular"))


def bars(frame: pd.DataFrame, caption: str) -> None:
    """Show a bar chart of users' names: a bar for each row, with a part for each of two columns.

    The browser draws it, so names of any length and in any script show whole. A picture could
    hold only the letters of its font. The names are the index, and no value is negative.
    """
    colours = theme.CONTROL, theme.MISSING
    longest = frame.sum(axis=1).max() or 1
    widths = (frame.fillna(0) / longest).map("{:.1%}".format)
    drawn = [_BAR.format("".join(map(swatch, colours, row))) for row in widths.values]
    caption = cleandoc(caption)
    for colour, heading in zip(colours, frame, strict=False):
        caption += f" {swatch(colour)}&nbsp;{text(theme.label(heading))}."
    named = frame.rename(str)
    named[""] = drawn
    table(named, caption, digits=1, markdown=[""])


def swatch(colour: str, width: str = "0.8em") -> str:
    """Return a block of colour, for a bar or for a key in a caption."""
    style = f"display:inline-block;height:0.8em;width:{width};background-color:{colour}"
    return f'<span class="bar" style="{style}"></span>'


def source(item: Any) -> None:
    """Show the source of a function, method or class, less its docstring's numpydoc sections."""
    code = dedent(getsource(item))
    code = re.sub(r'\n\n +[A-Z][\w ]+\n +-{3,}\n.*?"""', '"""', code, flags=re.DOTALL)
    name = md.element("div", f"`{item.__module__}.{item.__qualname__}`", "source-name")
    body = f"{name}\n\n{md.fenced(code, 'python')}"
    _display(md.element("div", body, "source"), "source")


@contextmanager
def folded(title: str) -> Iterator[None]:
    """Fold away what the helpers show within a ``with`` block, behind a plain-text title."""
    if _in_script():
        print(title)
        yield
        return
    with capture_output(stdout=False, stderr=False) as captured:
        yield
    body = "\n\n".join(md.as_markdown(out.data, out.metadata) for out in captured.outputs)
    _display(md.dropdown(title, body))


def _in_script() -> bool:
    """Say whether output goes to a terminal, and not to a notebook."""
    return not hasattr(get_ipython(), "kernel")


def _cell(value: Any, spec: int | str) -> str:
    if is_bool(value):
        return "Yes" if value else "No"
    if pd.isna(value) is True:  # a list gives an array
        return "–"
    if not isinstance(value, Real):
        return text(value)
    if isinstance(spec, int) or (spec == "g" and isinstance(value, Integral)):
        spec = "," if isinstance(value, Integral) else f"z,.{spec}f"
    return re.sub("^-", "−", format(value, spec))


def _picture(figure: Figure, alt: str) -> tuple[str, int]:
    """Return a figure as base-64 PNG, with its width. A script saves it, and all else closes it."""
    if not alt.strip():
        raise ValueError("A figure needs alt text: say what is drawn.")
    if figure.get_figwidth() > _MAX_WIDTH:
        raise ValueError(
            f"A figure {figure.get_figwidth():.1f} inches wide cannot be read on a phone. "
            f"Keep to {_MAX_WIDTH}: use theme.figure, and stack the panels."
        )
    theme.span_ticks(figure)
    buffer = BytesIO()
    figure.savefig(
        buffer, format="png", dpi=_SAVED_DPI, facecolor="white", metadata={"Software": None}
    )
    png = buffer.getvalue()
    if _in_script():
        paths = (Path(f"figure-{number}.png") for number in count(1))
        path = next(path for path in paths if not path.exists())
        path.write_bytes(png)
        print("Saved", path.absolute())
    else:
        plt.close(figure)
    return b64encode(png).decode(), round(figure.get_figwidth() * _SHOWN_DPI)


def _display(markdown: str, kind: str = "prose") -> None:
    # A live notebook needs links and citations resolved now; the site resolves them its own way.
    resolved = rewrite(markdown)
    if _in_script():
        return print(md.plain(resolved), end="\n\n")
    details = {"kind": kind}
    if resolved != markdown:
        details["written"] = markdown
    display({"text/markdown": resolved}, raw=True, metadata={"cgin": details})


def _display_captioned(mime: str, content: str, caption: str, alt: str, **size: int) -> None:
    caption = cleandoc(caption)
    metadata = {"cgin": {"kind": "figure", "caption": caption}, mime: {"alt": alt, **size}}
    if not _in_script():
        display({mime: content, "text/plain": alt}, raw=True, metadata=metadata)
    _display(md.element("small", caption, "caption"), "caption")
