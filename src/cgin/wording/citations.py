"""Find the links and citations in a chapter's Markdown, and write citations out in words."""

import re
from collections.abc import Callable
from functools import cache
from pathlib import Path

from pybtex.backends.markdown import Backend
from pybtex.database import Entry, parse_string
from pybtex.style.formatting.unsrt import Style

from cgin.locations import book_text

Link = Callable[[str, str, str], str]  # of the words, the page's stem and the anchor
_KEY = r"[a-z]+\d{4}[a-z]*"
# Code and maths are matched only so that nothing within them is.
_TOKEN = re.compile(
    rf"""(?xms)
    (?P<citation>\[@{_KEY}(?:;\s+@{_KEY})*\] | (?<![\w/])@{_KEY}\b
        | \{{cite:[pt]\}}`(?:{_KEY},?)+`)
    | (?=(?P<myst>^[ ]*(?:`{{3,}}|:{{3,}})\{{[\w:-]+\}} | (?<![\w\\}}^$`])\{{[a-z:]+\}}(?=`)))
    | (?P<fence>`+).+?(?<!`)(?P=fence)(?!`)
    | (?P<dollars>\$\$?)[^$]+(?P=dollars)
    | (?<!!)\[(?P<words>[^\[\]]+)\]\((?P<page>[\w./-]+)(?P<anchor>(?:\#[\w-]+)?)\)
    """
)


def unlinked(words: str, stem: str, anchor: str) -> str:
    """Return a link's words alone."""
    return words


def rewrite(markdown: str, link: Link = unlinked, is_myst: bool = False) -> str:
    """Replace ``[words](stem#anchor)``, ``[@key]`` and ``@key``, outside code and maths.

    MyST's roles ``{cite:p}`` and ``{cite:t}`` are citations too. The rest of MyST is refused,
    unless the text `is_myst`.
    """

    def replace(found: re.Match[str]) -> str:
        if found["myst"] and not is_myst:
            raise ValueError(f"{found['myst']} would show raw in Jupyter. Write plain Markdown.")
        if found["page"]:
            return link(found["words"], Path(found["page"]).stem, found["anchor"])
        return _cite(found[0], link) if found["citation"] else found[0]

    return _TOKEN.sub(replace, markdown)


def works_cited(markdown: str) -> str:
    """Return a section that lists the works which some Markdown cites, or nothing."""
    citations = " ".join(found["citation"] or "" for found in _TOKEN.finditer(markdown))
    keys = works().keys() & re.findall(_KEY, citations)
    lines = "".join(f"\n- {describe(key)}" for key in sorted(keys))
    return f"## References\n{lines}" if lines else ""


@cache
def works() -> dict[str, Entry]:
    """Return the entries of ``book/references.bib``. Their keys sort by surname and year."""
    return dict(parse_string(book_text("book/references.bib"), "bibtex").entries)


@cache
def describe(key: str) -> str:
    """Return a work's full reference, led by the words that cite it."""
    reference = _style().format_entry(key, works()[key])
    return rewrite(f"**@{key}**. ") + reference.text.render(Backend())


@cache
def _style() -> Style:
    return Style(abbreviate_names=True)  # slow, as it searches for plug-ins


def _cite(written: str, link: Link) -> str:
    """Return "Kim and Leskovec (2011)" for ``@kim2011``, or else "(Kim and Leskovec, 2011)"."""
    in_sentence = written.startswith(("@", "{cite:t"))
    links = []
    for key in re.findall(_KEY, written):
        if not (entry := works().get(key)):
            raise ValueError(f"@{key} is not in references.bib.")
        year = entry.fields["year"]
        words = _authors(entry) + (f" ({year})" if in_sentence else f", {year}")
        links.append(link(words, "bibliography", f"#{key}"))
    citation = "; ".join(links)
    return citation if in_sentence else f"({citation})"


def _authors(entry: Entry) -> str:
    """Name a work's authors. Where namesakes must be told apart, its ``shortauthor`` does so."""
    people = entry.persons["author"]
    names = [" ".join(each.prelast_names + each.last_names).strip("{}") for each in people]
    usual = f"{names[0]} et al." if len(names) > 2 else " and ".join(names)
    return entry.fields.get("shortauthor", usual)
