"""Resolve a page's links and citations, for the site or for a file that stands alone.

They are written as ``[words](stem)``, ``[@key]`` and ``@key``.
"""

import re
from collections.abc import Collection

from cgin.publishing.chapters import addresses, source_file
from cgin.wording import markdown as md
from cgin.wording.citations import Link, rewrite


def to_top(stem: str) -> str:
    """Return the way from a page to the site's top folder."""
    return "../" * addresses()[stem].count("/")


def for_site(stem: str, markdown: str, pages: dict[str, str]) -> str:
    """Return MyST. A link may land on any `anchor` in the chapters' `pages`, by stem."""

    def link(words: str, target: str, anchor: str) -> str:
        address = addresses()[target]
        is_marked = md.anchor(anchor[1:]) in pages.get(target, "")
        if is_marked or target in ("glossary", "bibliography"):
            return f'<a href="{to_top(stem)}{address}.html{anchor}">{words}</a>'
        return f"[{words}](/{address}.md{anchor})"  # Sphinx checks it, but knows only of headings

    return _resolve(stem, markdown, link, is_myst=True)


def standalone(stem: str, markdown: str, siblings: Collection[str] = ()) -> str:
    """Return plain Markdown. A link stays only if its notebook is among the `siblings`."""

    def link(words: str, target: str, _: str) -> str:
        return f"[{words}]({target}.ipynb)" if target in siblings else words

    return _resolve(stem, markdown, link, is_myst=False)


def _resolve(stem: str, markdown: str, link: Link, is_myst: bool) -> str:
    def checked_link(words: str, target: str, anchor: str) -> str:
        if target not in addresses():
            raise ValueError(f"the link [{words}]({target}) names no page in _toc.yml.")
        return link(words, target, _term(words, anchor) if target == "glossary" else anchor)

    try:
        return rewrite(markdown, checked_link, is_myst)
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
