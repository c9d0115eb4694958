"""The built book, read in a real browser. `make test-site` builds it first and forbids skips."""

import os
import shutil
from functools import cache, partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread
from urllib.parse import unquote, urlsplit

import nbformat
import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect, sync_playwright

from cgin.locations import book_root
from cgin.plots import page as helpers
from cgin.plots import theme
from cgin.publishing.chapters import addresses, chapters
from cgin.publishing.report import to_html
from cgin.wording.markdown import as_markdown

SITE = book_root() / "_build" / "html"
PHONE = {"width": 390, "height": 740}
LAPTOP = {"width": 1280, "height": 720}

FAULTS = r"""async () => {
  await window.MathJax?.startup?.promise;
  await document.fonts.ready;
  const all = selector => [...document.querySelectorAll(selector)];
  all("article details").forEach(dropdown => dropdown.open = true);
  await new Promise(done => setTimeout(done, 150));  // for the tables that have just come into view
  const cut = selector => all(selector).filter(box => box.scrollWidth > box.clientWidth + 1);
  const prose = (document.querySelector("article") ?? document.body).cloneNode(true);
  prose.querySelectorAll("pre, code, script, .math, .sig").forEach(node => node.remove());
  const broken = [];  // plain words of a table that run over two lines
  const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  for (let text; (text = texts.nextNode()); ) {
    if (!text.parentElement.matches("td, td :is(p, strong, em, a)")) continue;
    if (text.parentElement.closest("table:has(.bars)")) continue;  // users' names, of any length
    for (const word of text.data.matchAll(/\b[A-Za-z]{4,14}\b/g)) {
      const range = new Range();
      range.setStart(text, word.index);
      range.setEnd(text, word.index + word[0].length);
      if (new Set([...range.getClientRects()].map(box => box.top)).size > 1) broken.push(word[0]);
    }
  }
  return [
    ...broken.map(word => "word is broken: " + word),
    ...cut(".printed pre, .printed div").map(box => "printed result is cut: " + box.innerText),
    // MathJax draws an unknown command in red, and reports no error.
    ...all("mjx-merror, mjx-mtext[style*=red], .math:not(:has(mjx-container))")
      .map(node => "maths fails: " + (node.closest(".math")?.textContent ?? "")),
    ...[...prose.textContent.matchAll(/\$\$|\\[a-z]{3,}|\*\*[^*\n]+\*\*|\]\(|\|\s*:?--|\{[a-z:]+\}/g)]
      .map(found => "raw markup: " + found.input.slice(found.index, found.index + 40)),
    ...all("img").filter(image => !image.naturalWidth).map(image => "broken image: " + image.src),
    ...all("article img").filter(image => !image.alt).map(image => "no alt text: " + image.src),
    ...cut("html, article").map(box => `overflows: ${box.tagName} is ${box.scrollWidth} px wide`),
    ...cut("article :has(> table)").map(box => "table is cut: " + box.innerText.slice(0, 60)),
    ...cut("article div.math, article mjx-container[display]")
      .map(box => "equation is cut: " + box.textContent.slice(0, 60)),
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
        handler = partial(SimpleHTTPRequestHandler, directory=folder)
        servers.append(ThreadingHTTPServer(("127.0.0.1", 0), handler))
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
        <details><p style="width: 900px">wide</p></details>
        <div><table width="900"><tr><td>cell</table></div>
        <div class="math"><mjx-container><p style="width: 900px">x</p></mjx-container></div>
        <table><tr><td><p style="width: 20px; overflow-wrap: anywhere">Reproduced</table>
        <div class="printed"><pre style="width: 20px">AUC 0.9</pre></div>
        <script>absent()</script></article>"""
    )
    faults = faults_of(tab, serving(tmp_path), tmp_path, "index.html")
    assert {fault.partition(":")[0] for fault in faults} == {
        *("leaves the site", "not found", "script fails", "maths fails", "raw markup"),
        *("broken image", "no alt text", "overflows", "broken link"),
        *("table is cut", "equation is cut", "word is broken", "printed result is cut"),
    }


@pytest.mark.parametrize("stem", addresses())
def test_a_page_is_sound(site, tab, stem):
    assert faults_of(tab, site, SITE, f"{addresses()[stem]}.html") == []


def in_view(tab, selector):
    """Wait until an element has come to rest on the screen, below any bar at its top."""
    tab.wait_for_timeout(500)
    expect(tab.locator(selector).first).to_be_in_viewport()
    return tab.locator(selector).first.bounding_box()["y"] >= 48


@pytest.mark.parametrize("number", range(1, 11))
def test_a_claims_link_lands_on_its_verdict(site, tab, number):
    tab.goto(site + "index.html")
    tab.locator(f"article a[href$='#claim-{number}']").first.click()
    tab.wait_for_url(f"**#claim-{number}")
    claim = f"blockquote:has(#claim-{number})"
    assert in_view(tab, claim)
    expect(tab.locator(claim)).to_contain_text(f"Claim {number}")


@pytest.mark.parametrize("query", ["snowball", "GraphML", "Reachable CC"])
def test_search_lands_on_a_section_with_the_word_marked(site, tab, query):
    assert faults_of(tab, site, SITE, f"search.html?q={query}") == []
    links = tab.eval_on_selector_all("#search-results a", "links => links.map(link => link.href)")
    assert len(links) > 2
    for link in links[:4]:
        tab.goto(link)
        assert in_view(tab, ":target .highlighted:visible, :target + dd .highlighted"), link


@pytest.mark.parametrize(
    ("query", "guide"), [("snowball", "what_do_i_know"), ("multiple imputation", "survey_analysis")]
)
def test_search_puts_the_glossary_and_then_the_guide_first(site, tab, query, guide):
    tab.goto(f"{site}search.html?q={query}")
    links = tab.eval_on_selector_all("#search-results a", "links => links.map(link => link.href)")
    assert "glossary" in links[0] and guide in links[1]
    assert not any("bibliography" in link for link in links[:-1])


def test_search_reads_no_folded_code(site, tab):
    assert "set_xticks" in parsed(SITE / "method/problem_setup.html").text
    tab.goto(site + "search.html?q=set_xticks")
    expect(tab.locator("#search-results")).to_have_text("No sections found.")


def test_a_wide_table_keeps_every_heading_beside_its_value_on_a_phone(site, tab):
    tab.goto(site + "reference/data.html")
    table = tab.locator("article table.stacked").first
    table.wait_for()
    headings = table.locator("th").all_text_contents()
    assert table.locator("tbody tr").last.locator(".in-row:visible").all_text_contents() == headings


def test_no_line_of_code_is_cut_on_a_laptop(site, tab):
    tab.set_viewport_size(LAPTOP)
    tab.goto(site + "method/gin_autoencoder.html")
    cut = "boxes => boxes.filter(box => box.scrollWidth > box.clientWidth).length"
    assert tab.eval_on_selector_all("article pre", cut) == 0


@pytest.mark.parametrize("screen", [PHONE, LAPTOP])
def test_the_first_screen_says_where_to_start(site, tab, screen):
    tab.set_viewport_size(screen)
    tab.goto(site + "index.html")
    expect(tab.locator("p", has_text="Start here").last).to_be_in_viewport(ratio=1)


@pytest.fixture
def figures(tab, serving, tmp_path):
    """Open a page with the book's script and style, a tall figure, and a slider of two frames."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(helpers, "_in_script", lambda: False)  # or it would save files
        outputs = []
        patch.setattr(
            helpers, "display", lambda data, metadata, **_: outputs.append((data, metadata))
        )
        helpers.show(theme.figure(height=7)[0], "Tall.", "A tall figure")
        helpers.scrubber((theme.figure()[0] for _ in "ab"), ["First", "Last"], "Two.", "A frame")
    cell = nbformat.v4.new_markdown_cell("\n\n".join(as_markdown(*output) for output in outputs))
    html = to_html("index", nbformat.v4.new_notebook(cells=[cell]))
    (tmp_path / "index.html").write_text(html, "utf-8")
    tab.goto(serving(tmp_path))
    return tab.locator("article img:visible")


def test_a_figure_opens_larger_on_a_phone(tab, figures):
    figures.first.click()
    assert tab.locator("dialog[open] img").bounding_box()["width"] > 1.5 * PHONE["width"]
    tab.get_by_role("button", name="Close").click()
    expect(tab.locator("dialog[open]")).to_have_count(0)


def test_arrow_keys_move_an_enlarged_figure_and_not_the_page(tab, figures):
    tab.set_viewport_size(PHONE | {"height": 400})
    dialog = tab.locator("dialog[open]")
    figures.first.click()
    before = tab.evaluate("scrollY")
    tab.keyboard.press("ArrowRight")
    tab.wait_for_function("document.querySelector('dialog').scrollLeft > 0")
    tab.keyboard.press("PageDown")
    tab.mouse.wheel(0, 500)
    tab.wait_for_timeout(300)
    assert tab.evaluate("scrollY") == before
    tab.keyboard.press("Escape")

    figures.last.click()
    tab.keyboard.press("ArrowRight")
    expect(dialog.locator("img:visible")).to_have_attribute("alt", "A frame (Last)")


def test_enter_opens_a_figure_and_closes_it(tab, figures):
    figures.first.press("Enter")
    expect(tab.locator("dialog[open]")).to_be_focused()
    tab.keyboard.press("Enter", delay=100)
    assert tab.locator("dialog[open]").count() == 0
    expect(figures.first).to_be_focused()


@pytest.mark.parametrize("screen", [LAPTOP, {"width": 1024, "height": 768}])
def test_an_enlarged_figure_fits_the_screen_and_keeps_its_slider(tab, figures, screen):
    tab.set_viewport_size(screen)
    dialog = tab.locator("dialog[open]")
    figures.first.click()
    expect(dialog.locator("img")).to_be_in_viewport(ratio=1)
    assert dialog.locator("img").bounding_box()["height"] > 0.9 * screen["height"]
    tab.keyboard.press("Escape")

    figures.last.click()
    expect(dialog.locator("input")).to_be_in_viewport(ratio=1)
    dialog.locator("input").click()
    dialog.locator("input").press("End")
    expect(dialog.locator("img:visible")).to_have_attribute("alt", "A frame (Last)")
    expect(dialog.locator("img:visible")).to_be_in_viewport(ratio=1)
    tab.keyboard.press("Escape")
    expect(figures.last).to_have_attribute("alt", "A frame (Last)")


def test_the_contents_drawer_closes_after_a_choice(site, tab):
    tab.goto(site + "method/problem_setup.html")
    tab.locator(".secondary-toggle:visible").click()
    tab.locator("dialog[open] a[href='#summary']").click()
    expect(tab.locator("dialog[open]")).to_have_count(0)
    assert in_view(tab, "#summary h2")


def test_the_install_command_names_a_wheel_on_this_site(site, tab):
    tab.goto(site + "install.html")
    address = tab.locator(".at-this-site").inner_text().partition(" @ ")[2].partition('"')[0]
    assert address.startswith(site)
    assert tab.request.get(address).body().startswith(b"PK")


def test_the_interface_names_each_entry_once_and_copies_no_prompt(site, tab):
    tab.context.grant_permissions(["clipboard-read", "clipboard-write"])
    tab.goto(site + "reference/interface.html")
    entries = tab.locator("nav.page-toc code").all_text_contents()
    assert len(set(entries)) == len(entries) > 0
    assert "Return type" in tab.locator("dt[id='cgin.complete'] + dd").text_content()
    tab.locator(".doctest .copybtn").first.click(force=True)
    copied = tab.evaluate("navigator.clipboard.readText()")
    assert copied and ">>>" not in copied


def test_a_slider_changes_its_figure(site, tab):
    pages = [f"{addresses()[stem]}.html" for stem in chapters()]
    with_sliders = [page for page in pages if parsed(SITE / page).select(".scrubber")]
    assert with_sliders
    tab.goto(site + with_sliders[0])
    scrubber = tab.locator(".scrubber").first
    before = scrubber.locator("img:visible").get_attribute("src"), scrubber.inner_text()
    scrubber.locator("input").press("End")
    assert scrubber.locator("img:visible").get_attribute("src") != before[0]
    assert scrubber.inner_text() != before[1]


@pytest.mark.usefixtures("site")
@pytest.mark.parametrize("stem", chapters())
def test_a_chapter_downloads_as_a_notebook(stem):
    page = SITE / f"{addresses()[stem]}.html"
    link = parsed(page).select_one("article a[href$='.ipynb']")
    notebook = nbformat.read(Path(page.parent, link["href"]), as_version=4)
    nbformat.validate(notebook)
    assert any(cell.get("outputs") for cell in notebook.cells)
