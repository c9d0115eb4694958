"""The command that computes and verifies the stored results."""

import math
from pathlib import Path

import click

from cgin.cli.usage import POSITIVE, option


@click.command()
@click.argument("experiments", nargs=-1, metavar="[EXPERIMENT]...")
@option("--list,listing", "List the experiments, and stop.", is_flag=True)
@option(
    "-o,--output DIR",
    "The folder of results [the book's]. A new folder recomputes everything.",
    type=click.Path(file_okay=False, path_type=Path),
)
@option("--fresh", "Recompute stored runs too. To resume, leave it out.", is_flag=True)
@option("--jobs", "Runs at once [one for each core].", type=POSITIVE)
@option("--scheduler ADDRESS", "Send the runs to this Dask cluster.")
@option("--device NAME", "cpu or cuda, for cgin and g-gcn.", default="cpu")
@option("--verify N", "Recompute N stored runs, and compare.", type=int)
@option("--max-seconds", "Verify only runs that took at most this.", default=math.inf)
def reproduce(
    experiments: tuple[str, ...],
    listing: bool,
    output: Path | None,
    fresh: bool,
    jobs: int | None,
    scheduler: str | None,
    device: str,
    verify: int | None,
    max_seconds: float,
) -> None:
    """Compute the paper-scale results that are not yet stored. Stop it at will; it resumes."""
    import cgin.experiments as library

    if listing:
        for name, experiment in library.EXPERIMENTS.items():
            click.echo(f"{name:24}{len(experiment()):4} runs  {experiment.__doc__}")
    elif verify is not None:
        if fresh:
            raise ValueError("--verify changes nothing, so it does not go with --fresh.")
        checks = library.verify(verify, experiments, output, max_seconds, jobs or -1, scheduler)
        for check in checks:
            gap = check.error or f"gap {check.gap:.5f}, tolerance {check.tolerance:.3f}"
            click.echo(f"{'ok' if check.passed else 'DIFFERS'}  {check.run}: {gap}")
        if not all(check.passed for check in checks):
            raise ValueError(
                "Stored results differ from the code's. If the code changed on purpose, run "
                "cgin reproduce --fresh on the experiments that it affects."
            )
    else:
        summary = library.reproduce(experiments, output, jobs or -1, scheduler, fresh, device)
        click.echo(f"Computed {summary.computed} runs; {summary.reused} were already stored.")
        if failures := summary.failures:
            lines = "\n".join(failures[:10])
            raise ValueError(f"{len(failures)} runs failed, beginning with:\n{lines}")
