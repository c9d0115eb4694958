"""Build the site: run the chapters, write each as a page, and hand those to Jupyter Book."""

import re
import shutil
import subprocess
import sys
from base64 import b64decode
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory

import pooch

from cgin.files import save
from cgin.locations import PACKAGE, book_root, book_text
from cgin.publishing import cache, destination, distribution, references, rendering, search
from cgin.publishing.chapters import addresses, chapters, read, without
from cgin.publishing.notebooks import portable
from cgin.wording.citations import describe, works
from cgin.wording.markdown import anchor, element

_JUPYTER_BOOK = "from jupyter_book.cli.main import main; main()"


def build(output: Path | None = None) -> Path:
    """Build the site in `output`, which is left as it was if anything fails."""
    folder = book_root() / "_build/html"
    kept = folder.parent
    if folder.is_relative_to(PACKAGE):  # it is installed
        folder = Path.cwd() / "_build/html"
        kept = pooch.os_cache("cgin")
    folder = (output or folder).expanduser()
    # Sphinx starts afresh each time, so it can keep no stale page and forget no warning.
    with TemporaryDirectory(prefix="cgin-") as scratch:
        checkout = Path(scratch).resolve()
        site = checkout / "_build/html"
        downloads = site / distribution.FOLDER
        _copy_project(checkout)
        distribution.write_package(checkout, downloads)
        for stem in chapters():  # first, so that a bad link or citation does not wait for the run
            save(downloads / f"{stem}_student.ipynb", portable(stem, read(stem), student=True))
        pages = {}
        for stem, notebook in cache.executed(kept / "chapters").items():
            save(downloads / f"{stem}.ipynb", portable(stem, notebook))
            pages[stem] = rendering.to_markdown(without("report", notebook))
        _write_pages(pages, checkout / "book")
        _jupyter_book(checkout)
        search.write_index(site)
        destination.publish(site, folder)
    return folder


def _copy_project(checkout: Path) -> None:
    """Put a checkout together from its parts, as an installed package has none."""
    left_out = shutil.ignore_patterns("_book", "__pycache__", ".*")
    shutil.copytree(PACKAGE, checkout / "src/cgin", ignore=left_out)
    shutil.copytree(book_root() / "book", checkout / "book", ignore=left_out)
    for name in ("pyproject.toml", "README.md", "_config.yml", "_toc.yml"):
        shutil.copy(book_root() / name, checkout)


def _write_pages(pages: dict[str, str], stage: Path) -> None:
    """Make a copy of ``book/`` the site's top folder, with MyST for each of the chapters' pages."""
    save(stage / "_toc.yml", re.sub(r"(root|file): +book/", r"\1: ", book_text("_toc.yml")))
    for stem, address in addresses().items():
        if stem in pages:
            myst = _chapter(stem, pages[stem], stage)
        else:
            myst = book_text(f"book/{address}.md").replace("WHEEL", distribution.wheel())
        myst = references.for_site(stem, myst, pages)
        if stem == "bibliography":
            for key in sorted(works()):
                myst += f"\n{anchor(key)}{describe(key)}\n"
        save(stage / f"{address}.md", myst)


def _chapter(stem: str, myst: str, stage: Path) -> str:
    """Return a chapter's page with links to its notebooks, and move its figures to files."""
    top = references.to_top(stem)

    def to_file(found: re.Match[str]) -> str:
        png = b64decode(found[1])
        name = f"_static/figure-{sha256(png).hexdigest()[:16]}.png"
        (stage / name).write_bytes(png)
        return f'src="{top}{name}"'

    myst = re.sub(r'src="data:image/png;base64,([^"]+)"', to_file, myst)
    links = [
        f'<a href="{top}{distribution.FOLDER}/{stem}.ipynb" download>Notebook with solutions</a>',
        f'<a href="{top}{distribution.FOLDER}/{stem}_student.ipynb" download>Student copy</a>',
        *distribution.launchers(stem),
        "[How to run it](install)",
    ]
    launch = element("div", " · ".join(links), "launch")
    return re.sub(r"(?m)^# .*\n", rf"\g<0>\n{launch}\n\n", myst, count=1)


def _jupyter_book(checkout: Path) -> None:
    sys.stderr.write("Building the pages\n")
    command = [sys.executable, "-P", "-c", _JUPYTER_BOOK, "build", "book", "-qW", "--keep-going"]
    done = subprocess.run(command, cwd=checkout, capture_output=True)
    if done.returncode:
        messages = re.sub(r"\x1b\[[\d;]*m", "", done.stderr.decode(errors="replace"))
        # Jupyter Book's own traceback follows Sphinx's messages, and adds nothing to them.
        messages = re.sub(r'(?s)\nTraceback \([\w ]+\):\s+File "<string>".*', "", messages)
        messages = messages.replace(str(checkout / "book"), "book")
        raise ValueError(f"Sphinx refused the pages:\n{messages.strip()}")
