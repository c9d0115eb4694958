"""The Markdown that Jupyter, the site and the one-page report all read alike."""

import re
from collections.abc import Mapping
from html import unescape
from typing import Any

# What Markdown, MyST, HTML or TeX would act on: anywhere, or only where a line starts.
_ACTIVE = re.compile(r"""[\\`*_{}\[\]<>&#|~$@:"]|(?<=www)\.|^[-+=%(!]|(?<=\d)[.)](?= |$)""")
_TAG = re.compile(r"</?(a|div|small|span|su[bp])\b[^>]*>")
# In a notebook that it does not trust, Jupyter strips the attribute `hidden` but keeps this.
HIDDEN = ' style="display:none"'


def attribute(value: Any) -> str:
    """Return a string as one line, with each active character as a character reference."""
    return _ACTIVE.sub(lambda found: f"&#{ord(found[0])};", " ".join(str(value).split()))


def text(value: Any) -> str:
    """Return a user's string in a form that shows as typed in `say` or a caption.

    Do not put the result between backticks or dollar signs.

    Examples
    --------
    >>> text("<b>*Javert*")
    '&#60;b&#62;&#42;Javert&#42;'
    """
    # Jupyter looks for maths after Markdown is rendered, but never across an element's edge.
    return re.sub("&#(36|92);", r"<span>\g<0></span>", attribute(value))


def plain(markdown: str) -> str:
    """Return Markdown for a terminal: with no HTML, and with what `text` escaped as it was typed.

    Examples
    --------
    >>> plain("<small>" + text("<b>$1") + "</small><br>*all*")
    '<b>$1 *all*'
    """
    return unescape(_TAG.sub("", markdown).replace("<br>", " ")).strip()


def anchor(name: str) -> str:
    """Return an invisible mark to put in prose, on which ``[words](stem#name)`` lands."""
    return f'<span class="anchor" id="{name}"></span>'


def fenced(code: str, language: str) -> str:
    """Return a code block whose fence is longer than any run of backticks within."""
    fence = "`" + max(re.findall("``+", code), default="``")
    return f"{fence}{language}\n{code.rstrip()}\n{fence}"


def element(tag: str, body: str, kind: str) -> str:
    """Wrap Markdown in an element. The blank lines keep it Markdown."""
    return f'<{tag} class="{kind}">\n\n{body}\n\n</{tag}>'


def dropdown(title: str, body: str, kind: str = "folded") -> str:
    """Fold Markdown away behind a title."""
    return element("details", f"<summary>{text(title)}</summary>\n\n{body}", kind)


def image(png: str, alt: str, width: int, hidden: bool = False) -> str:
    """Return an image that carries its own base-64 data."""
    source = "data:image/png;base64," + "".join(png.split())
    return f'<img src="{source}" alt="{attribute(alt)}" width="{width}"{HIDDEN * hidden}>'


def as_markdown(data: Mapping[str, str], metadata: Mapping[str, Any]) -> str:
    """Return one displayed output as Markdown."""
    details = metadata.get("cgin", {})
    if details.get("kind") == "caption":
        return ""  # for Jupyter only: the figure has it too
    if "image/png" in data:
        size = metadata.get("image/png", {})
        body = image(data["image/png"], size.get("alt", ""), size.get("width", 640))
    else:
        body = details.get("written") or data.get("text/markdown") or data.get("text/html", "")
    if "caption" in details:
        caption = element("figcaption", details["caption"], "caption")
        return element("figure", f"{body}\n\n{caption}", "picture")
    if not body and "text/plain" in data:
        return fenced(data["text/plain"], "text")
    return body
