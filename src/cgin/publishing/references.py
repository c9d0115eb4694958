"""Resolve a page's links and citations, for the site or for a file that stands alone.

They are written as ``[words](stem)``, ``[@key]`` and ``@key``.
"""

import re
from collections.abc import Collection
from functools import partial

from cgin.publishing.chapters import addresses, source_file
from cgin.wording.citations import Link, cite, rewrite


def to_top(stem: str) -> str:
    """Return the way from a page to the site's top folder."""
    return "../" * addresses()[stem].count("/")


def for_site(stem: str, markdown: str, anchors: Collection[str] = ()) -> str:
    """Return MyST. `anchors` lists as ``stem#name`` the places that are not headings."""

    def link(words: str, target: str, anchor: str) -> str:
        if target + anchor in anchors or target in ("glossary", "bibliography"):
            return _html(stem, words, target, anchor)
        # Sphinx checks this kind, but knows of no anchors but headings.
        return f"[{words}](/{addresses()[target]}.md{anchor})"

    return _resolve(stem, markdown, link)


def standalone(stem: str, markdown: str, siblings: Collection[str] = ()) -> str:
    """Return plain Markdown. A link stays only if its notebook is among the `siblings`."""
    return _resolve(
        stem,
        markdown,
        lambda words, target, _: f"[{words}]({target}.ipynb)" if target in siblings else words,
    )


def in_myst(stem: str, myst: str) -> str:
    """Write out the roles ``{cite:p}`` and ``{cite:t}`` of a page that only the site shows."""
    return re.sub(
        r"(?<!`` )\{cite:([pt])\}`([\w,]+)`",
        lambda role: cite(role[2].split(","), role[1] == "t", partial(_html, stem)),
        myst,
    )


def _html(stem: str, words: str, target: str, anchor: str) -> str:
    return f'<a href="{to_top(stem)}{addresses()[target]}.html{anchor}">{words}</a>'


def _resolve(stem: str, markdown: str, link: Link) -> str:
    def checked_link(words: str, target: str, anchor: str) -> str:
        if target not in addresses():
            raise ValueError(f"the link [{words}]({target}) names no page in _toc.yml.")
        return link(words, target, _term(words, anchor) if target == "glossary" else anchor)

    try:
        return rewrite(markdown, checked_link)
    except ValueError as error:
        raise ValueError(f"Chapter {stem}: {error}") from error


def _term(words: str, anchor: str) -> str:
    """Return the anchor of the glossary's entry that a link names, if it names one."""
    for entry in re.findall(r"(?m)^(\w.*)\n  ", source_file("glossary").read_text("utf-8")):
        if _slug(anchor or words) in map(_slug, [entry, *entry.split(", ")]):
            return "#term-" + re.sub(r"\W+", "-", entry)  # as Sphinx spells it
    if anchor:
        raise ValueError(f"the link [{words}](glossary{anchor}) names no term there.")
    return ""


def _slug(term: str) -> str:
    """Spell a glossary term, its plural and its anchor alike."""
    return re.sub(r"\W+", "-", term.lower()).strip("-").removeprefix("term-").removesuffix("s")
