"""Numbers may move only together with a revision, or stored runs would pass for new ones.

Each case's numbers are pinned under its run's key. After raising a revision, pin the new ones with
`python tests/experiments/test_revisions.py`. That leaves a pin alone while its key is the same.
"""

import json
from pathlib import Path

import numpy as np
import pytest

import cgin
from cgin.experiments import Run, tasks
from cgin.experiments.beyond.masked import count, resemble
from cgin.experiments.beyond.statistics import estimate, rank_nodes
from cgin.experiments.grids import ENCODERS
from cgin.experiments.provenance import hardware, versions
from cgin.experiments.runs import revised
from cgin.methods import METHODS

PINS = Path(__file__).with_name("pins")
MACHINE = f"{hardware()}; {versions()}"
CHAOTIC = {"masked"}  # other rounding gives other draws, and its probabilities come from draws


def fingerprint(method, settings):
    """A few sums over a method's probabilities, and over one of its draws."""
    result = cgin.complete(cgin.load_network("karate"), 6, method, **settings)
    P = result.probabilities()
    weights = np.random.default_rng(0).random((2, *P.shape)) ** 4
    return {
        "expected degrees": (result.expected_missing_degree**2).sum(),
        "probabilities": np.sum(weights[0] * P),
        "probabilities again": np.sum(weights[1] * P),
        "drawn degrees": sum(degree**2 for _, degree in result.sample(0).degree),
    }


def fitted(method, **settings):
    return Run(fingerprint, {"method": method, "settings": settings})


SHORT = {"epochs": 12, "interval": 5}
CASES = {method: fitted(method) for method in METHODS} | {
    "cgin": fitted("cgin", **SHORT),
    "cgin-released": fitted("cgin", preset="released", learning_rate=0.001, **SHORT),
    "cgin-paper": fitted("cgin", preset="paper", learning_rate=0.001, **SHORT),
    **{
        f"cgin-{preset}-{name}": fitted(
            "cgin", preset=preset, encoder=name, learning_rate=0.001, **SHORT
        )
        for preset in ("tuned", "released")
        for name in ENCODERS[1:]
    },
    "g-gcn": fitted("g-gcn", iterations=5),
    "g-gcn-released": fitted("g-gcn", preset="released", iterations=5),
    "measure": Run(tasks.measure, {"network": "forest-fire", "parameters": {"n": 50}, "seed": 0}),
    "resemble": Run(resemble, {"network": "karate", "method": "pa", "seed": 0}),
    "count": Run(count, {"network": "karate", "seed": 0}),
    "estimate": Run(estimate, {"network": "karate", "seed": 0}),
    "rank_nodes": Run(rank_nodes, {"network": "karate", "seed": 0}),
    "score": Run(tasks.score, {"network": "karate", "method": "random-de", "seed": 0}),
}


def numbers_of(run):
    found = run.task(**run.arguments)
    return {name: float(x) for name, x in found.items() if not name.endswith("seconds")}


def pinned(name):
    path = PINS / f"{name}.json"
    return json.loads(path.read_text()).get(CASES[name].key) if path.exists() else None


@pytest.mark.parametrize("name", CASES)
def test_numbers_move_only_with_a_revision(name):
    assert pinned(name), "A new key. Pin it: python tests/experiments/test_revisions.py"
    found, expected = numbers_of(CASES[name]), pinned(name)
    if expected.pop("machine") != MACHINE and name in CHAOTIC:
        found, expected = found["expected degrees"], expected["expected degrees"]
    assert found == pytest.approx(expected, 1e-3, 1e-6, nan_ok=True), (
        "The numbers moved. Raise the method's revision(settings), or the task's @revised."
    )


def test_a_revision_of_the_method_or_of_the_task_is_another_run(monkeypatch):
    def task(method):
        return {}

    keys = [Run(task, {"method": "pa"}).key]
    monkeypatch.setattr("cgin.methods.pa.revision", lambda settings: 1, raising=False)
    keys.append(Run(task, {"method": "pa"}).key)
    keys.append(Run(revised(1)(task), {"method": "pa"}).key)
    assert len(set(keys)) == 3


if __name__ == "__main__":
    PINS.mkdir(exist_ok=True)
    for name, run in CASES.items():
        if not pinned(name):
            pin = numbers_of(run) | {"machine": MACHINE}
            (PINS / f"{name}.json").write_text(json.dumps({run.key: pin}) + "\n")
