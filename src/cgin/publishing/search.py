"""Index a built site by section, for ``book/_static/search.js``.

Sphinx's own index knows only whole pages, and reads the code that they fold away.
"""

import json
from collections.abc import Iterator
from pathlib import Path

from bs4 import BeautifulSoup, Tag

from cgin.files import save
from cgin.publishing.chapters import addresses

_UNREAD = "details.show-code, details.solution, .launch, .headerlink, .math, .toctree-wrapper"


def write_index(site: Path) -> None:
    """Put our index in the place of Sphinx's, and leave Sphinx's search nothing to do."""
    entries = [entry for page in addresses().values() for entry in _entries(site, f"{page}.html")]
    save(site / "searchindex.js", f"showResults({json.dumps(entries)});")
    save(site / "_static/searchtools.js", "")


def _entries(site: Path, address: str) -> Iterator[dict[str, str]]:
    """Yield each glossary term, documented name and section, with its own prose and code."""
    html = (site / address).read_text("utf-8")
    [article] = BeautifulSoup(html, "html.parser").select("article.bd-article")
    for unread in article.select(_UNREAD):
        unread.extract()
    for block in article.select("p, li, dt, dd, td, th, pre, summary"):
        block.append(" ")
    page = _words(article.select("h1")[0])
    # Innermost first, as each is taken out of the one around it.
    for place in reversed(article.select("section[id], dt[id]")):
        if place.name == "dt":
            title = str(place["id"]) if place.select(".sig-name") else _words(place)
            body = place.find_next_siblings("dd")[0]
        else:
            title = _words(place.select("h1, h2, h3, h4")[0].extract())
            body = place
        code = " ".join(_words(block.extract()) for block in body.select("pre"))
        yield {
            "url": f"{address}#{place['id']}",
            "page": page,
            "title": title,
            "text": _words(body),
            "code": code,
        }
        place.extract()
        if not place.find_next_sibling("dt"):
            body.extract()


def _words(element: Tag) -> str:
    return " ".join(element.get_text().split())
