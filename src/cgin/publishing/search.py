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
    _take(*article.select(_UNREAD))
    for block in article.select("p, li, dt, dd, td, th, pre, summary"):
        block.append(" ")
    page = article.select("h1")[0].text
    # Innermost first, as each is taken out of the one around it.
    for place in reversed(article.select("section[id], dt[id]")):
        if place.name == "dt":
            body = place.find_next_siblings("dd")[0]
            title = _take(place)
            if place.select(".sig-name"):
                title = str(place["id"])
        else:
            body = place
            title = _take(*place.select("h1, h2, h3, h4"))
        code = _take(*body.select("pre"))
        url = f"{address}#{place['id']}"
        yield {"url": url, "page": page, "title": title, "text": _take(body), "code": code}


def _take(*elements: Tag) -> str:
    """Take some elements out of their page, and return their words."""
    return " ".join(word for element in elements for word in element.extract().text.split())
