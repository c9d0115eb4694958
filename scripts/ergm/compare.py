"""Score R's ergm on the first splits of the experiment `named_nodes`, and store the scores.

Nothing else in the project needs R. With `Rscript` and the package ergm installed, run::

    python scripts/ergm/compare.py
"""

import resource
import subprocess
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from cgin.evaluation.metrics import average_precision
from cgin.experiments.beyond.named import lose, survey_statistics
from cgin.experiments.execution import provenance
from cgin.locations import results_folder
from cgin.networks.surveys import load_survey

NETWORKS, SEEDS = ["lazega-friends", "lazega-advice", "high-school"], range(2)
LIMIT = 150  # seconds of processor time for one run


def score(network: str, seed: int) -> dict[str, object]:
    """Return ergm's AP, and the statistics of its draws. Both are blank if it gives up."""
    survey = load_survey(network)
    seen = lose(survey, "nonrespondents", seed=seed)
    ties = seen.arcs.toarray()
    ties[seen.nonrespondents] = np.nan
    np.fill_diagonal(ties, 0)
    before = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime
    with TemporaryDirectory() as folder:
        pd.DataFrame(ties).to_csv(f"{folder}/ties.csv", header=False, index=False, na_rep="NA")
        seen.attributes.fillna(0).to_csv(f"{folder}/people.csv", index=False)  # 0: one blank sex
        command = ["Rscript", str(Path(__file__).with_name("impute.R")), folder, str(seed)]
        limit = partial(resource.setrlimit, resource.RLIMIT_CPU, (LIMIT, LIMIT))
        run = subprocess.run(command, capture_output=True, text=True, preexec_fn=limit)
        seconds = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime - before
        row = {
            "network": network,
            "seed": seed,
            "seconds": seconds,
            "hardware": provenance()["hardware"],
        }
        if run.returncode < 0:
            return row | {"error": f"No result within {LIMIT} s"}
        if run.returncode:
            return row | {"error": " ".join(run.stderr.rpartition("Error")[2].split())}
        draws = np.loadtxt(f"{folder}/draws.csv", dtype=int, delimiter=",")
    counts, unknown = np.zeros(ties.shape), np.isnan(ties)
    np.add.at(counts, tuple(draws[:, 1:].T), 1)
    assert np.array_equal(counts[~unknown] > 0, ties[~unknown] > 0), "Known ties were redrawn."
    tied = np.array([survey.has_edge(*pair) for pair in seen.nodes[np.argwhere(unknown)]])
    some = [replace(seen, ends=draws[draws[:, 0] == k, 1:]) for k in range(0, 500, 10)]
    sampled = pd.DataFrame(map(survey_statistics, some)).mean().add_suffix("/sampled")
    ap = average_precision(counts[unknown][tied], counts[unknown][~tied])
    return row | {"version": run.stdout.split()[-1], "ap": ap} | sampled.to_dict()


if __name__ == "__main__":
    rows = []
    for seed in SEEDS:
        for network in NETWORKS:
            rows.append(score(network, seed))
            table = pd.DataFrame(rows)
            table.to_csv(results_folder() / "ergm.csv", index=False, float_format="%.5g")
