"""Run the book's chapters, and keep their outputs until something that they depend on changes."""

import sys
import time
from contextlib import closing
from importlib.metadata import distributions
from pathlib import Path

import joblib
import nbformat
from jupyter_core.utils import ensure_event_loop
from nbformat import NotebookNode

from cgin.files import save
from cgin.locations import PACKAGE, book_root, results_folder
from cgin.networks.downloads import FILES, locate
from cgin.publishing.chapters import as_written, chapters, code_cells, read, without
from cgin.publishing.hygiene import check_outputs
from cgin.publishing.running import execute

_NEVER_READ = {"__pycache__", ".ipynb_checkpoints", "_static", "_book"}


def executed(folder: Path) -> dict[str, NotebookNode]:
    """Return the chapters with their outputs, running those that `folder` lacks in parallel."""
    surroundings = _surroundings()
    files = {}
    for stem in chapters():
        code = [cell.source for cell in code_cells(as_written(stem))]
        files[stem] = folder / f"{stem}.{joblib.hash([surroundings, code])}.ipynb"
    # Threads suffice, since each only waits for its kernel; the cap bounds the kernels' memory.
    pool = joblib.Parallel(min(joblib.cpu_count(), 8), "threading")
    runs = [joblib.delayed(_run)(stem, file) for stem, file in files.items() if not file.exists()]
    if failures := "".join(pool(runs)):
        raise ValueError(failures.strip())
    return {stem: _with_outputs(stem, file) for stem, file in files.items()}


def _run(stem: str, file: Path) -> str:
    """Execute a chapter, audit its exercises, and keep it if it is clean. Return any failure."""
    start = time.perf_counter()
    try:
        with closing(ensure_event_loop()):  # Jupyter gives each thread one, and never closes it
            notebook = execute(stem, read(stem, audited=True), {}, for_site=True)
        check_outputs(stem, notebook)
    except ValueError as error:  # one that fails must not cost the others their work
        return f"{error}\n"
    for stale in file.parent.glob(f"{stem}.*.ipynb"):
        stale.unlink(missing_ok=True)
    save(file, nbformat.writes(without("audit", notebook)))
    sys.stderr.write(f"{stem} ran in {time.perf_counter() - start:.0f} s\n")
    return ""


def _with_outputs(stem: str, file: Path) -> NotebookNode:
    """Return a chapter with today's prose, and the outputs that were kept."""
    notebook = read(stem)
    pairs = zip(code_cells(notebook), code_cells(nbformat.read(file, 4)), strict=True)
    for number, (cell, kept) in enumerate(pairs, 1):
        cell.update(outputs=kept.outputs, execution_count=number)
    return notebook


def _surroundings() -> str:
    """Return a digest of all that a chapter depends on besides its own code."""
    data = [p for p in _files(book_root() / "book") if p.suffix not in (".py", ".md", ".bib")]
    files = [*_files(PACKAGE), *data, *_files(results_folder()), *map(locate, FILES)]
    contents = {str(path): joblib.hash(path.read_bytes()) for path in files if path.is_file()}
    libraries = {f"{library.name} {library.version}" for library in distributions()}
    return joblib.hash([sys.version, libraries, contents])


def _files(folder: Path) -> list[Path]:
    return [p for p in folder.rglob("*") if _NEVER_READ.isdisjoint(p.relative_to(folder).parts)]
