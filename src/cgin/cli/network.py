"""The commands for a user's own network."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from cgin.checks import one_of, parse_missing

if TYPE_CHECKING:
    import networkx as nx

PATH = click.Path(path_type=Path)
METHOD_HELP = "masked, cgin, g-gcn, kronem, pa, random-de or copy"


def shared_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add the options of both commands: the assumptions, and how to read the file."""
    options = [
        click.option(
            "--mechanism",
            default="uniform",
            help="How nodes go missing: uniform (the default), hubs, fringe or snowball.",
        ),
        click.option("--seed", type=click.IntRange(0), default=0, help="Decides every draw [0]."),
        click.option("--columns", metavar="A,B", help="The two ends of an edge: names or numbers."),
        click.option("--header/--no-header", default=None, help="Whether row 1 names the columns."),
        click.option("--format", metavar="NAME", help="The layout, such as edges or matrix."),
        click.option("--sheet", metavar="NAME", help="The sheet of a workbook."),
        click.option("--nodes", type=PATH, help="A list of nodes, to add those with no edges."),
    ]
    for option in reversed(options):
        command = option(command)
    return command


@click.command()
@click.argument("file", type=PATH)
@click.option(
    "--missing",
    required=True,
    metavar="N",
    help="How many nodes are missing: 40, or 15% of the whole network.",
)
@click.option(
    "-o", "--output", type=PATH, required=True, help=".graphml, .gexf, .gml, .csv, .tsv or .xlsx."
)
@click.option(
    "--samples", type=click.IntRange(1, 1000), default=1, help="Write so many, as OUT-1, OUT-2, ..."
)
@click.option("--degrees", type=PATH, help="Also write each node's expected missing degree here.")
@click.option("--method", metavar="NAME", help=f"{METHOD_HELP} [masked].")
@click.option(
    "--device", default="cpu", metavar="NAME", help="cpu or cuda, for cgin and g-gcn [cpu]."
)
@shared_options
def complete(
    file: Path,
    missing: str,
    output: Path,
    samples: int,
    degrees: Path | None,
    method: str | None,
    device: str,
    mechanism: Any,
    seed: int,
    **reading: Any,
) -> None:
    """Infer where the missing nodes of the network in FILE attach."""
    parse_missing(missing, 0)  # before any slow import
    import cgin
    from cgin.cli import summaries
    from cgin.methods import DEFAULT_METHOD
    from cgin.networks.writing import TABLE_SUFFIXES, check_output, write_table
    from cgin.problem import MECHANISMS

    inputs = [file, reading["nodes"]]
    check_output(output, inputs)
    outputs = [check_output(path, inputs) for path in _numbered(output, samples)]
    if degrees:
        check_output(degrees, [*inputs, *outputs], TABLE_SUFFIXES)
    one_of("mechanism", mechanism, MECHANISMS)
    method = method or DEFAULT_METHOD
    settings = {} if device == "cpu" else {"device": device}

    graph = _read(file, reading)
    n_missing = parse_missing(missing, len(graph))
    result = cgin.complete(
        cgin.observe(graph, n_missing, mechanism=mechanism), None, method, seed, **settings
    )
    for i, path in enumerate(outputs):
        cgin.write_graph(result.sample(seed * samples + i), path)
    if degrees:
        write_table(result.ranking(), degrees)
    statistics = cgin.estimate_statistics(graph, n_missing, seed, mechanism)
    click.echo(summaries.completed(result, statistics, outputs, degrees))


@click.command()
@click.argument("file", type=PATH)
@click.option(
    "--method",
    multiple=True,
    metavar="NAME",
    help=f"{METHOD_HELP}. Repeat it for several; the verdict is on the first [all].",
)
@click.option("--fraction", type=float, default=0.2, help="The share of nodes to hide [0.2].")
@click.option("--repeats", type=int, help="How many times to hide nodes [3 to 8, by size].")
@shared_options
def evaluate(
    file: Path,
    method: tuple[str, ...],
    fraction: float,
    repeats: int | None,
    mechanism: Any,
    seed: int,
    **reading: Any,
) -> None:
    """Hide some nodes of the network in FILE, and see which methods find them."""
    import cgin
    from cgin.cli import summaries

    assessment = cgin.assess(_read(file, reading), method, fraction, mechanism, seed, repeats)
    click.echo(summaries.assessed(assessment, fraction, mechanism))


def _read(file: Path, options: dict[str, Any]) -> "nx.Graph":
    import cgin
    from cgin.cli.summaries import printable

    graph = cgin.read_graph(file, quiet=True, **options)
    click.echo(printable(graph.graph["summary"]))
    return graph


def _numbered(path: Path, count: int) -> list[Path]:
    """Return `count` paths: for whole.gexf.gz, whole-1.gexf.gz and so on."""
    ending = "".join(path.suffixes[-2:] if path.suffix.lower() == ".gz" else path.suffixes[-1:])
    stem = path.name.removesuffix(ending)
    return (
        [path.with_name(f"{stem}-{i + 1}{ending}") for i in range(count)] if count > 1 else [path]
    )
