"""The commands for a user's own network."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from cgin.checks import parse_missing
from cgin.cli.usage import PATH, POSITIVE, option

METHOD_HELP = (
    "masked, named, regrow, cgin, g-gcn, kronem, pa, random-de, copy, or your own as mine.py:fit"
)
LIST_HELP = "a file of names, a yes-or-no column of --nodes, or none"
READING = ("columns", "header", "format", "sheet", "nodes", "directed", "encoding", "na", "where")


def shared_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add the options of both commands: what is known of the missing, and how to read the file."""
    options = [
        option(
            "--missing,n_missing N",
            "How many nameless nodes are missing: 40, 15% of the whole network, 30-60, or "
            "4+0 on the two sides of a two-mode network.",
        ),
        option("--missing-nodes FILE", f"Nodes with no known ties: {LIST_HELP}."),
        option("--nonrespondents FILE", f"Nodes that did not answer: {LIST_HELP}."),
        option("--true-degrees COLUMN", "The column of --nodes with true degrees."),
        option("--attributes A,B", "Attributes to predict ties from, or none [all]."),
        option(
            "--related FILE",
            "An earlier wave or another relation: a file, or other rows, as with wave=1.",
            multiple=True,
        ),
        option("--within COLUMN", "A column whose groups no tie can join."),
        option("--cap N", "The most that a respondent could name.", type=int),
        option(
            "--mechanism HOW",
            "Who went missing: uniform (a true random sample), fringe (those with few ties), "
            "hubs, snowball, latest, or a number such as -0.5, where -1 is fringe and 1 is hubs "
            "[unknown: as in real data sets, and as your data shows].",
        ),
        option("--seed", "Decides every draw [0].", type=click.IntRange(0), default=0),
        option(
            "--columns A,B[,C]",
            "The two ends of an edge, and its value; or a questionnaire's respondent and question.",
        ),
        option("--header/--no-header", "Whether row 1 names the columns.", default=None),
        option("--directed/--undirected", "Whether ties have directions.", default=None),
        option("--format NAME", "The layout, such as edges or matrix."),
        option("--sheet NAME", "The sheet of a workbook."),
        option("--encoding NAME", "The text's encoding, such as cp1251."),
        option("--na CODES", "Codes for no answer, such as 6,9; or none."),
        option(
            "--where COLUMN=VALUE",
            "Read only such rows, as with wave=2. wave=1,2 or wave=all merges several.",
            multiple=True,
        ),
        option("--nodes", "A list of nodes, or a table of their attributes.", type=PATH),
    ]
    for add in reversed(options):
        command = add(command)
    return command


@click.command()
@click.argument("file", type=PATH)
@option("-o,--output", ".graphml, .gexf, .csv, .tsv, .xlsx or .gml.", type=PATH, required=True)
@option("--samples", "Write so many, as OUT-1, OUT-2, ...", type=click.IntRange(1, 1000), default=1)
@option("--stack", "Write the samples as one table, with a node table.", is_flag=True)
@option("--degrees", "Also write estimates for each observed node here.", type=PATH)
@option("--candidates", "Also write named nodes' likeliest ties here.", type=PATH)
@option("--top", "How many candidates for each node [20].", type=POSITIVE, default=20)
@option("--by COLUMN", "Add homophily and mixing by this column of --nodes.")
@option("--sensitivity", "Also estimate under other assumptions.", is_flag=True)
@option("--method NAME", f"{METHOD_HELP} [masked].", default="masked")
@option("--device NAME", "cpu or cuda, for cgin and g-gcn [cpu].", default="cpu")
@shared_options
def complete(
    file: Path,
    output: Path,
    samples: int,
    stack: bool,
    degrees: Path | None,
    candidates: Path | None,
    top: int,
    by: str | None,
    sensitivity: bool,
    method: str,
    device: str,
    seed: int,
    **options: Any,
) -> None:
    """Infer the missing nodes or ties of the network in FILE."""
    if options["n_missing"] is not None:
        parse_missing(options["n_missing"], 0)  # before any slow import
    from tqdm import tqdm

    import cgin
    from cgin.cli import summaries
    from cgin.cli.outputs import check_outputs, node_table
    from cgin.estimation.catalogue import catalogue_for
    from cgin.methods import method_settings
    from cgin.networks.writing import write_samples, write_table
    from cgin.problem.intake.text_facts import observe_typed

    inputs = [file, *map(options.get, ["nodes", "missing_nodes", "nonrespondents"])]
    inputs += options["related"]
    tables = list(filter(None, [degrees, candidates]))
    paths = check_outputs(output, samples, stack, tables, inputs)
    settings = {} if device == "cpu" else {"device": device}
    method_settings(method, **settings)

    with tqdm(bar_format="{desc} ...", leave=False, disable=None) as line:  # on a terminal only
        begin = line.set_description_str
        begin("Reading")
        network, facts = _read(file, options)
        seen = observe_typed(network, **facts)
        catalogue_for(seen, by)  # refuses a bad column before the work starts
        if candidates and not seen.named:
            raise ValueError(
                "--candidates needs to know who is missing: give --missing-nodes or "
                "--nonrespondents. For nameless nodes, --degrees ranks the observed ones."
            )
        begin("Learning")
        result = cgin.complete(seen, None, method, seed, **settings)
        learnt = result if method == "masked" else cgin.complete(seen, seed=seed)
        begin("Estimating the statistics")
        estimate = cgin.sensitivity if sensitivity else cgin.estimate_statistics
        statistics = estimate(learnt, seed=seed, by=by)
        begin("Writing")
        graphs = (result.drawn(seed * samples + i).to_network() for i in range(samples))
        if stack:
            written = write_samples(graphs, output)
        else:
            written = [made for path in paths for made in cgin.write_graph(next(graphs), path)]
        if candidates:
            write_table(result.candidates(top), candidates)
        if degrees:
            begin("Estimating the nodes")
            write_table(node_table(result, learnt, seed), degrees)
    click.echo(summaries.completed(result, statistics, by, seed) + "\n")
    click.echo(summaries.written(written, tables))


@click.command()
@click.argument("file", type=PATH)
@option(
    "--method NAME",
    f"{METHOD_HELP}. Repeat it for several; the verdict is on the first [the quick ones].",
    multiple=True,
)
@option("--fraction", "The share of nodes to hide [0.2, or that missing].", type=float)
@option("--repeats", "How many times to hide nodes [3 to 8, by size].", type=int)
@shared_options
def evaluate(
    file: Path,
    method: tuple[str, ...],
    fraction: float | None,
    repeats: int | None,
    seed: int,
    **options: Any,
) -> None:
    """Lose more of the network in FILE, as it was lost, and see which methods find it."""
    import cgin
    from cgin.cli import summaries
    from cgin.problem.intake.text_facts import observe_typed

    network, facts = _read(file, options)
    if any(value for name, value in facts.items() if name not in ("mechanism", "encoding")):
        network = observe_typed(network, **facts)
    assessment = cgin.assess(network, method, fraction, facts["mechanism"], seed, repeats)
    click.echo(summaries.assessed(assessment))


def _read(file: Path, options: dict[str, Any]) -> tuple[Any, dict[str, Any]]:
    """Return the network, and what `observe_typed` is to be told of it."""
    from tqdm import tqdm

    from cgin.cli.summaries import printable
    from cgin.networks.reading import read_network
    from cgin.problem.intake.text_facts import read_related

    reading = {name: options.pop(name) for name in READING}
    reading["where"] = ",".join(reading["where"]) or None
    network = read_network(file, quiet=True, **reading)
    tqdm.write(printable(network.about["summary"]))
    related = read_related(options["related"], file, **reading)
    return network, dict(options, encoding=reading["encoding"], related=related)
