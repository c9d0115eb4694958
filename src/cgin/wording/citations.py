"""Find the links and citations in a chapter's Markdown, and write citations out in words."""

import re
from collections.abc import Callable
from functools import cache
from pathlib import Path

from pybtex.database import Entry, Person, parse_string
from pybtex.style.formatting.unsrt import Style

from cgin.locations import book_text

Link = Callable[[str, str, str], str]  # of the words, the page's stem and the anchor
_KEY = r"@[a-z]+\d{4}[a-z]*"
_TOKEN = re.compile(
    rf"""(?xms)
    (?P<myst>^[ ]*(?:`{{3,}}|:{{3,}})\{{[\w:-]+\}} | (?<![\w\\}}^$`])\{{[a-z:]+\}}(?=`))
    | (?P<fence>`+).+?(?<!`)(?P=fence)(?!`)
    | (?P<dollars>\$\$?)[^$]+(?P=dollars)
    | (?P<citation>\[{_KEY}(?:;\s+{_KEY})*\] | (?<![\w/]){_KEY}\b)
    | (?<!!)\[(?P<words>[^\[\]]+)\]\((?P<page>[\w./-]+)(?P<anchor>(?:\#[\w-]+)?)\)
    """
)


def unlinked(words: str, stem: str, anchor: str) -> str:
    """Return a link's words alone."""
    return words


def rewrite(markdown: str, link: Link = unlinked) -> str:
    """Replace ``[words](stem#anchor)``, ``[@key]`` and ``@key``, outside code and maths."""

    def replace(found: re.Match[str]) -> str:
        written = found[0]
        if found["myst"]:
            raise ValueError(f"{written} would show raw in Jupyter. Write plain Markdown.")
        if found["page"]:
            return link(found["words"], Path(found["page"]).stem, found["anchor"])
        if found["citation"]:
            return cite(re.findall(r"\w+", written), written.startswith("@"), link)
        return written

    return _TOKEN.sub(replace, markdown)


def works_cited(markdown: str) -> str:
    """Return a section that lists the works which some Markdown cites, or nothing."""
    citations = " ".join(found["citation"] or "" for found in _TOKEN.finditer(markdown))
    keys = works().keys() & re.findall(r"\w+", citations)
    lines = "".join(f"\n- {describe(key)}" for key in sorted(keys))
    return f"## References\n{lines}" if lines else ""


@cache
def works() -> dict[str, Entry]:
    """Return the entries of ``book/references.bib``. Their keys sort by surname and year."""
    return dict(parse_string(book_text("book/references.bib"), "bibtex").entries)


def cite(keys: list[str], named: bool = True, link: Link = unlinked) -> str:
    """Return "Kim and Leskovec (2011)", or "(Kim and Leskovec, 2011)" if it is not `named`."""
    links = []
    for key in keys:
        if key not in works():
            raise ValueError(f"@{key} is not in references.bib.")
        year = works()[key].fields["year"]
        words = _authors(key) + (f" ({year})" if named else f", {year}")
        links.append(link(words, "bibliography", f"#{key}"))
    citation = "; ".join(links)
    return citation if named else f"({citation})"


def describe(key: str) -> str:
    """Return a work's full reference, led by the words that cite it."""
    reference = Style(abbreviate_names=True).format_entry(key, works()[key])
    words = reference.text.render_as("markdown")
    return f"**{cite([key])}**. {words}"


def _authors(key: str) -> str:
    """Name a work's authors, with the first one's initial if a namesake leads another work."""
    first, *others = works()[key].persons["author"]
    name = _surname(first)
    leaders = [work.persons["author"][0] for work in works().values()]
    if len({_initial(leader) for leader in leaders if _surname(leader) == name}) > 1:
        name = f"{_initial(first)}. {name}"
    return f"{name} et al." if len(others) > 1 else " and ".join([name, *map(_surname, others)])


def _surname(person: Person) -> str:
    return " ".join(person.prelast_names + person.last_names).strip("{}")


def _initial(person: Person) -> str:
    return "".join(person.first_names)[:1]
