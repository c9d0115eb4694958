"""The files that `cgin complete` writes."""

import re
from pathlib import Path

import pandas as pd

from cgin.estimation.nodes import estimate_nodes
from cgin.methods.completion import Completion
from cgin.networks.writing import TABLE_SUFFIXES, check_output, graph_files


def check_outputs(
    output: Path, samples: int, stack: bool, tables: list[Path], inputs: list
) -> list[Path]:
    """Return the samples' paths, once sure that no output would replace an input or another."""
    if stack:
        check_output(output, inputs, TABLE_SUFFIXES)
    paths = [check_output(output, inputs)]
    if samples > 1 and not stack:  # for whole.gexf.gz, they are whole-1.gexf.gz and so on
        stem, ending, _ = re.split(r"(?i)(\.\w+(?:\.gz)?)$", output.name)
        paths = [
            check_output(output.with_name(f"{stem}-{i + 1}{ending}"), inputs, named=False)
            for i in range(samples)
        ]
    taken = [*inputs, *(file for path in paths for file in graph_files(path))]
    for table in tables:
        taken.append(check_output(table, taken, TABLE_SUFFIXES))
    return paths


def node_table(result: Completion, learnt: Completion, seed: int) -> pd.DataFrame:
    """Return `Completion.ranking`, with four more columns for each measure of `estimate_nodes`."""
    ranking = result.ranking()
    seen = result.seen
    if len(seen.missing):  # the named missing nodes follow the observed ones
        expected = result.edges.missing_degrees()[seen.n_observed : seen.n_named]
        absent = pd.DataFrame({"node": seen.missing}).assign(
            expected_missing_degree=expected, degree=0, assumed_mechanism=result.mechanism
        )
        ranking = pd.concat([ranking, absent], ignore_index=True)
    for measure, rows in estimate_nodes(learnt, seed=seed).groupby("measure", sort=False):
        columns = rows.droplevel("measure")[["observed", "estimate", "low", "high"]]
        ranking = ranking.join(columns.add_prefix(f"{measure}_"), on="node")
    return ranking.drop(columns="degree_observed")
