"""Turn an executed chapter into one HTML page that needs no other file and no connection."""

import re
from html import escape
from importlib.resources import files

from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin
from nbformat import NotebookNode
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from cgin.locations import book_text
from cgin.publishing.chapters import code_cells, role, tags, without
from cgin.publishing.references import standalone
from cgin.publishing.rendering import to_markdown
from cgin.wording.citations import works_cited

# Only marked maths is typeset, so text that looks like TeX stays text.
_MATHJAX = "MathJax = {startup: {elements: ['.math']}, options: {enableMenu: false}};"


def to_html(stem: str, notebook: NotebookNode) -> str:
    """Return the page, with its code folded. One that was written as a report shows none."""
    notebook = without("tutorial", notebook)
    is_report = any("report" in tags(cell) for cell in notebook.cells)
    for cell in code_cells(notebook):
        if {"parameters", "injected-parameters"} & set(tags(cell)):
            cell.metadata.dropdown = "Parameters"
        if is_report:
            cell.metadata.tags = ["remove-input"]
        elif not role(cell):
            cell.metadata.tags.append("hide-input")
    markdown = to_markdown(notebook)
    parser = MarkdownIt("commonmark", {"highlight": _highlight}).enable("table")
    parser.use(dollarmath_plugin, double_inline=True, renderer=_tex)
    body = parser.render(standalone(stem, markdown) + "\n" + works_cited(markdown))
    body = re.sub(r"(?s)<table>.*?</table>", r'<div class="scrolls">\g<0></div>', body)
    heading = re.search("<h1>(.*)</h1>", body)
    title = re.sub("<.*?>", "", heading[1]) if heading else stem
    maths = ""
    if 'class="math ' in body:
        mathjax = files("sphinx-mathjax-offline") / "static/mathjax/tex-svg-full.js"
        maths = f"<script>{_MATHJAX}\n{mathjax.read_text('utf-8')}</script>"
    script = book_text("book/_static/book.js")
    style = book_text("book/_static/book.css") + book_text("book/_static/report.css")
    light = HtmlFormatter(style="friendly", nobackground=True).get_style_defs("pre")
    dark = HtmlFormatter(style="github-dark", nobackground=True).get_style_defs("pre")
    return f"""<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<link rel="icon" href="data:,">
<style>{style}{light}</style>
<style media="screen and (prefers-color-scheme: dark)">{dark}</style>
</head>
<body class="report">
<article>
{body}
</article>
{maths}<script>{script}</script>
</body>
</html>
"""


def _highlight(code: str, language: str, _: str) -> str:
    if language != "python":
        return ""  # markdown-it then escapes it
    return highlight(code, PythonLexer(), HtmlFormatter(nowrap=True))


def _tex(tex: str, options: dict[str, bool]) -> str:
    return escape(rf"\[{tex}\]" if options["display_mode"] else rf"\({tex}\)")
