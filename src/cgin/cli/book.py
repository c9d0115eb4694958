"""The commands that build the book and run its chapters."""

from contextlib import suppress
from functools import partial
from importlib.util import find_spec
from pathlib import Path

import click

from cgin.cli.usage import PATH, option

_EXTRA = "hatchling ipykernel jupyter_book jupytext papermill sphinx-mathjax-offline"


@click.command()
@option("-o,--output DIR", "The site's folder [_build/html].", type=PATH)
@option("--serve", "Then serve it on this machine, so that search works.", is_flag=True)
def book(output: Path | None, serve: bool) -> None:
    """Run the chapters that a change affects, and build the site."""
    _require_extra()
    from cgin.publishing import site

    folder = site.build(output)
    click.echo(f"The book is in {folder / 'index.html'}")
    if serve:
        _serve(folder)


@click.command()
@click.argument("chapter")
@option("-p,--parameter NAME VALUE", "Set a parameter.", nargs=2, multiple=True)
@option("-o,--output", "An .ipynb or .html file.", type=PATH, required=True)
def run(chapter: str, parameter: tuple[tuple[str, str], ...], output: Path) -> None:
    """Run one chapter with your own parameters. CHAPTER is its file's stem."""
    _require_extra()
    from cgin.publishing import rerun

    rerun.run(chapter, dict(parameter), output)
    click.echo(f"Wrote {output}")


@click.command()
@option("-o,--output DIR", "The folder.", type=PATH, required=True)
@option("--student", "Take the solutions out, and leave the checks in.", is_flag=True)
def notebooks(output: Path, student: bool) -> None:
    """Write every chapter as a notebook, for Jupyter or papermill."""
    _require_extra()
    from cgin.publishing.notebooks import write_all

    files = write_all(output, student)
    click.echo(f"Wrote {len(files)} notebooks to {output}")


def _serve(folder: Path) -> None:
    """Serve a folder to this machine alone, on port 8000 or else on any free one."""
    from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

    handler = partial(SimpleHTTPRequestHandler, directory=folder)
    try:
        server = ThreadingHTTPServer(("127.0.0.1", 8000), handler)
    except OSError:
        server = ThreadingHTTPServer(("127.0.0.1", 0), handler)
    with server, suppress(KeyboardInterrupt):
        click.echo(f"Reading at http://127.0.0.1:{server.server_port}/ (Ctrl-C stops it)")
        server.serve_forever()


def _require_extra() -> None:
    if not all(map(find_spec, _EXTRA.split())):
        raise ValueError(
            "This needs the 'book' extra. cgin is not on PyPI, so install it from where you got it:"
            '\n  in a checkout:  pip install ".[book]"'
            '\n  from a wheel:   pip install "PATH/TO/THE.whl[book]"'
            "\nThe book's page Install has the wheel."
        )
