"""The command line. Commands import what they need when they run, so that help is instant."""

import atexit
import gc
import io
import signal
import sys

import click

from cgin.cli import book, network, reproduce
from cgin.options import called_from


@click.group(
    commands=[
        network.complete,
        network.evaluate,
        book.book,
        book.run,
        book.notebooks,
        reproduce.reproduce,
    ],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(package_name="cgin", message="cgin %(version)s")
def cgin() -> None:
    """Infer the missing nodes of a network, and reproduce the paper on C-GIN."""


def main(arguments: list[str] | None = None) -> None:
    """Run a command. Bad input ends in one message, with no traceback."""
    # The libraries make a million lasting objects, which the collector would keep scanning.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    # By default it would end the program at once, and leave scratch files behind.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    if isinstance(sys.stdout, io.TextIOWrapper):  # a Windows code page lacks most letters
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        with called_from("command"):
            cgin(arguments, prog_name="cgin")
    except (ValueError, OSError) as error:
        click.echo(f"Error: {error}", err=True)
        sys.exit(1)
