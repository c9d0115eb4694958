"""Numbers may move only together with a revision, or stored runs would pass for new ones.

Each case's numbers are pinned under its run's key. After raising a revision, pin the new ones with
`python tests/experiments/test_revisions.py`. That leaves a pin alone while its key is the same.

A pin must hold on any processor. The one step that magnifies rounding is the long training of the
regrowing model's scorer, after which every draw differs. So that step is pinned by itself, by how
well it learns, and everything around it runs on stand-ins that rounding cannot move.
"""

import json
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pytest

import cgin
from cgin.edge_models import LearntEdges
from cgin.experiments import Run, revisions, tasks
from cgin.experiments.beyond.estimates import calibrate, rank_nodes
from cgin.experiments.beyond.masked import count, resemble
from cgin.experiments.beyond.named import lose
from cgin.experiments.grids import ENCODERS
from cgin.methods import METHODS, pa
from cgin.methods.named.learning import AbsentNodes
from cgin.methods.regrow import scorer
from cgin.methods.regrow.consensus import edge_shares
from cgin.networks.surveys import simulated_survey

PINS = Path(__file__).with_name("pins")
LOOSE = {"scorer": 0.02, "consensus": 0.02}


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


def weighed(values):
    """A sum that moves if any of the values does."""
    return np.sum(np.random.default_rng(0).random(np.shape(values)) ** 4 * values)


def fixed_scorer(found):
    """Stand in for the scorer's training, and note in `found` what it was to learn from."""

    def train(X, chances, rng, distinct):
        found.update(features=weighed(X), offers=weighed(chances), distinct=distinct)
        W, v = np.split(0.3 * rng.standard_normal((X.shape[2] + 1, 8), np.float32), [-1])
        return W, v[0]

    return patch("cgin.methods.regrow.growing.train", train)


def regrown(method, **facts):
    """What the regrowing model learns from, and what it makes of a fixed scorer."""
    with fixed_scorer(found := {}):
        seen = cgin.observe(cgin.load_network("karate"), 8, **facts)
        result = cgin.complete(seen, method=method, max_rehidings=8)
    return found | {
        "expected degrees": weighed(result.expected_missing_degree),
        "drawn ties": weighed(result.draw(np.random.default_rng(0)).ends),
    }


def scored(method):
    """How sure the scorer becomes, where the first feature hints at the true candidate."""
    rng = np.random.default_rng(0)
    X = rng.standard_normal((600, 6, 5), np.float32)
    X[:, 0, 0], X[:, :, -1] = X[:, 0, 0] + 1.5, 1
    W, v = scorer.train(X, np.ones((600, 6), np.float32), rng, 60)
    odds = np.exp(np.maximum(X @ W, 0) @ v)
    settings = {name: np.sum(x) for name, x in vars(scorer).items() if name.isupper()}
    return settings | {"chance of the truth": np.mean(odds[:, 0] / odds.sum(axis=1))}


def lined_up(method):
    """The probabilities that come from fixed draws."""
    result, rng = cgin.complete(cgin.load_network("karate"), 6, "pa"), np.random.default_rng(0)
    draws = [result.model.draw(rng) for _ in range(64)]
    across, _ = edge_shares(result.seen, result.expected_missing_degree.to_numpy(), draws)
    return {"sharpness": (across.toarray() ** 2).sum()}


def named(method, case):
    """The chances of a survey's unknown ties, and how its samples clump."""
    with fixed_scorer({}):
        result = cgin.complete(lose(simulated_survey(60), case), method=method)
    chances = result.tie_chances()[1].astype(float)
    found = {"chances": weighed(chances), "squares": chances @ chances}
    if case == "missing":  # regrowing would magnify the rounding in the chances
        return found | {"tied": weighed(AbsentNodes(result.model).tied)}
    return found | {"ties": weighed(result.draw(np.random.default_rng(0)).ends)}


class ByDegree(LearntEdges):
    """Preferential attachment, as a stand-in for the model that estimates take samples from."""

    def __init__(self, seen):
        super().__init__(seen.n_observed, seen.n_missing)
        self.seen = seen

    def rows(self, nodes):
        return pa.fit(self.seen, None, None).rows(nodes)

    def draw_for(self, part, rng):
        return pa.fit(part, None, rng).draw(rng)


LOSS = {"network": "karate", "gap": "count", "mechanism": "uniform", "fraction": 0.2, "seed": 0}
NO_TWINS = {"n": 40, "k": 8, "p": 0.5}
SHORT = {"epochs": 12, "interval": 5}
CASES = {method: fitted(method) for method in ("kronem", "pa", "random-de", "copy")} | {
    "regrow": Run(regrown, {"method": "regrow"}),
    "regrow-hubs": Run(regrown, {"method": "regrow", "mechanism": "hubs"}),
    "regrow-degrees": Run(regrown, {"method": "regrow", "degrees": {0: 19, 5: 6, 33: 20}}),
    "scorer": Run(scored, {"method": "regrow"}),
    "consensus": Run(lined_up, {"method": "regrow"}),
    "nonrespondents": Run(named, {"method": "named", "case": "nonrespondents"}),
    "named-nodes": Run(named, {"method": "named", "case": "missing"}),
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
    "calibrate": Run(calibrate, LOSS | {"mechanism": "hubs"}),
    "rank_nodes": Run(rank_nodes, LOSS),
    # Two hidden nodes with the same neighbours would leave their matching to rounding.
    "score": Run(
        tasks.score, {"network": "ws", "parameters": NO_TWINS, "method": "random-de", "seed": 0}
    ),
}


def numbers_of(run):
    def complete(seen, seed):
        return cgin.complete(seen, method=lambda seen, rng: ByDegree(seen))

    with patch("cgin.estimation.sampler.complete", complete):
        found = run.task(**run.arguments)
    return {name: float(x) for name, x in found.items() if not name.endswith("seconds")}


def pinned(name):
    path = PINS / f"{name}.json"
    return json.loads(path.read_text()).get(CASES[name].key) if path.exists() else None


@pytest.mark.parametrize("name", CASES)
def test_numbers_move_only_with_a_revision(name):
    assert pinned(name), "A new key. Pin it: python tests/experiments/test_revisions.py"
    found, expected = numbers_of(CASES[name]), pinned(name)
    assert found == pytest.approx(expected, LOOSE.get(name, 1e-3), 1e-6, nan_ok=True), (
        "The numbers moved. Raise their revision in cgin/experiments/revisions.py."
    )


def test_every_method_is_pinned():
    assert {run.arguments.get("method") for run in CASES.values()} >= METHODS.keys() - {"masked"}


def test_a_revision_of_the_method_or_of_the_task_is_another_run(monkeypatch):
    def task(method):
        return {}

    keys = [Run(task, {"method": "masked"}).key]
    monkeypatch.setattr(revisions, "MASKED", revisions.MASKED + 1)
    keys.append(Run(task, {"method": "masked"}).key)
    monkeypatch.setitem(revisions.TASKS, "task", 1)
    keys.append(Run(task, {"method": "masked"}).key)
    assert len(set(keys)) == 3


if __name__ == "__main__":
    PINS.mkdir(exist_ok=True)
    for name, run in CASES.items():
        if not pinned(name):
            (PINS / f"{name}.json").write_text(json.dumps({run.key: numbers_of(run)}) + "\n")
