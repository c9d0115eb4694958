"""The built book, read in a real browser. `make test-site` builds it first and forbids skips."""

import os
import shutil
from functools import cache
from pathlib import Path
from threading import Thread
from urllib.parse import unquote, urlsplit

import nbformat
import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import sync_playwright

from cgin.locations import book_root
from cgin.publishing.chapters import Book
from cgin.publishing.server import site_server

BOOK = Book(book_root())
SITE = BOOK.root / "_build" / "html"
PHONE = {"width": 360, "height": 740}

FAULTS = r"""async () => {
  await window.MathJax?.startup?.promise;
  await document.fonts.ready;
  const all = selector => [...document.querySelectorAll(selector)];
  all("article details").forEach(dropdown => dropdown.open = true);
  const prose = (document.querySelector("article") ?? document.body).cloneNode(true);
  prose.querySelectorAll("pre, code, script, .math, .sig").forEach(node => node.remove());
  return [
    // MathJax draws an unknown command in red, and reports no error.
    ...all("mjx-merror, mjx-mtext[style*=red], .math:not(:has(mjx-container))")
      .map(node => "maths fails: " + (node.closest(".math")?.textContent ?? "")),
    ...[...prose.textContent.matchAll(/\$\$|\\[a-z]{3,}|\*\*[^*\n]+\*\*|\]\(|\|\s*:?--|\{[a-z:]+\}/g)]
      .map(found => "raw markup: " + found.input.slice(found.index, found.index + 40)),
    ...all("img").filter(image => !image.naturalWidth).map(image => "broken image: " + image.src),
    ...all("article img").filter(image => !image.alt).map(image => "no alt text: " + image.src),
    ...all("html, article").filter(box => box.scrollWidth > box.clientWidth + 1)
      .map(box => `overflows: ${box.tagName} is ${box.scrollWidth} pixels wide`),
  ];
}"""


def unavailable(reason):
    (pytest.fail if os.environ.get("CGIN_REQUIRE_SITE") else pytest.skip)(reason)


@pytest.fixture(scope="module")
def browser():
    found = filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"]))
    if not (program := next(found, None)):
        unavailable("the browser test needs Chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=["--disable-gpu"])


@pytest.fixture(scope="module")
def serving():
    servers = []

    def start(folder):
        servers.append(site_server(folder))
        Thread(target=servers[-1].serve_forever, daemon=True).start()
        return f"http://127.0.0.1:{servers[-1].server_port}/"

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()


@pytest.fixture(scope="module")
def site(serving):
    if not (SITE / "index.html").exists():
        unavailable("the site is not built: run `make test-site`")
    return serving(SITE)


@pytest.fixture
def tab(browser):
    tab = browser.new_page(viewport=PHONE)
    yield tab
    tab.close()


@cache
def parsed(file):
    return BeautifulSoup(file.read_text("utf-8"), "html.parser")


def leads_somewhere(folder, url):
    parts = urlsplit(url)
    file = folder / unquote(parts.path).lstrip("/")
    if not file.is_file():
        return False
    return not parts.fragment or parsed(file).find(id=unquote(parts.fragment)) is not None


def faults_of(tab, origin, folder, address):
    """Open a page at phone width with its dropdowns open, and list what is wrong."""
    faults = []

    def stop(route):
        faults.append(f"leaves the site: {route.request.url}")
        route.abort()

    tab.route(lambda url: not url.startswith(origin), stop)
    tab.on("response", lambda reply: reply.ok or faults.append(f"not found: {reply.url}"))
    tab.on("pageerror", lambda error: faults.append(f"script fails: {error.message}"))
    tab.goto(origin + address)
    faults += tab.evaluate(FAULTS)
    links = set(tab.eval_on_selector_all("a[href]", "links => links.map(link => link.href)"))
    inner = [link for link in links if link.startswith(origin)]
    return faults + [f"broken link: {link}" for link in inner if not leads_somewhere(folder, link)]


def test_each_kind_of_fault_is_noticed(tab, serving, tmp_path):
    (tmp_path / "index.html").write_text("")
    elsewhere = serving(tmp_path)
    (tmp_path / "index.html").write_text(
        rf"""<article><img src="absent.png"><img src="{elsewhere}a.png" alt="A">
        <span class="math">\(x\)</span> **raw** <a href="index.html#absent">link</a>
        <details><p style="width: 900px">wide</p></details><script>absent()</script></article>"""
    )
    faults = faults_of(tab, serving(tmp_path), tmp_path, "index.html")
    assert {fault.partition(":")[0] for fault in faults} == {
        *("leaves the site", "not found", "script fails", "maths fails", "raw markup"),
        *("broken image", "no alt text", "overflows", "broken link"),
    }


@pytest.mark.parametrize("stem", BOOK.pages)
def test_a_page_is_sound(site, tab, stem):
    assert faults_of(tab, site, SITE, f"{BOOK.address(stem)}.html") == []


def test_search_finds_reachable_cc(site, tab):
    assert faults_of(tab, site, SITE, "search.html?q=Reachable+CC") == []
    tab.locator("#search-results a[href*='reachable_cc.html']").first.wait_for()


def test_a_slider_changes_its_figure(site, tab):
    pages = [f"{BOOK.address(stem)}.html" for stem in BOOK.chapters]
    with_sliders = [page for page in pages if parsed(SITE / page).select(".scrubber")]
    assert with_sliders
    tab.goto(site + with_sliders[0])
    scrubber = tab.locator(".scrubber").first
    before = scrubber.locator("img:visible").get_attribute("src"), scrubber.inner_text()
    scrubber.locator("input").press("End")
    assert scrubber.locator("img:visible").get_attribute("src") != before[0]
    assert scrubber.inner_text() != before[1]


@pytest.mark.usefixtures("site")
@pytest.mark.parametrize("stem", BOOK.chapters)
def test_a_chapter_downloads_as_a_notebook(stem):
    page = SITE / f"{BOOK.address(stem)}.html"
    link = parsed(page).select_one("article a[href$='.ipynb']")
    notebook = nbformat.read(Path(page.parent, link["href"]), as_version=4)
    nbformat.validate(notebook)
    assert any(cell.get("outputs") for cell in notebook.cells)
