"""The further runs for the tests that five splits left open, fixed before any was made.

A cell is one method, with its settings, on one network. Each cell behind an open test gets
twenty splits in all, however the test looks on the way. A test that was open under the
authors' training is extended under both trainings; one that was open only under ours, under
ours. The first five splits thus chose the cells, and they count among the twenty.

Claims 7 and 8 are about averages over the real networks. So under the authors' training, every rule
for γ and every encoder is also run on the four networks besides Co-Author: five splits each, or
three on Power and Cora, where a run takes minutes.
The claims are judged on the mean over the five networks, by `stratified_interval`.
"""

from collections.abc import Iterable
from functools import partial
from typing import Any

from cgin.experiments.runs import Grid, grid
from cgin.experiments.tasks import measure, score

FURTHER = range(5, 20)
AUTHORS: dict = {"preset": "released"}
RECORDED = AUTHORS | {"record": True}  # the course of its training is scored too
OURS = {"preset": "tuned"}

# The variants of each ablation. C-GIN's own comes first, or for the interval is none of these.
GAMMAS = ("adaptive", "none", "specified", "static", "estimated")
ENCODERS = ("gin", "gcn", "gat", "tag", "sgc")
INTERVALS = (1, 5, 20, 50, 100, None)


def each(training: dict, setting: str, values: Iterable) -> list[dict]:
    """Return the settings of a training with each of these values."""
    return [training | {setting: value} for value in values]


OTHER_GAMMAS = each(AUTHORS, "gamma", GAMMAS[1:])
OTHER_ENCODERS = each(AUTHORS, "encoder", ENCODERS[1:])

# Claim 6 is about networks, so it needs more networks, not more splits. Each family gives the four
# of its candidates whose Reachable CC, at seed 0, came nearest to even steps over its range.
GENERATED: dict[str, list[dict]] = {
    "ws": [{"k": k, "p": p} for k, p in [(6, 1.0), (4, 0.2), (6, 0.05), (8, 0.0)]],
    "erdos-renyi": [{"mean_degree": degree} for degree in (6, 8, 10, 12)],
    "ba": [{"m": m} for m in (2, 3, 5, 1)],
    "cliques": [{"size": s, "p": p} for s, p in [(8, 0.4), (10, 0.1), (5, 0.1), (5, 0.02)]],
    "geometric": [{"mean_degree": degree} for degree in (12, 8, 6, 4)],
    "forest-fire": [{"forward": p, "backward": p} for p in (0.05, 0.15, 0.3, 0.35)],
}


# The further splits of some cells, which are by default those of C-GIN.
_further = partial(grid, score, method="cgin", settings={}, seed=FURTHER)


def extended_synthetic() -> Grid:
    """Claim 1, on Barabási–Albert and Forest Fire."""
    rivals = ["pa", "random-de", "g-gcn", "kronem"]
    return _contest(rivals, network=["ba", "forest-fire"], fraction=0.25)


def extended_real() -> Grid:
    """Claims 3 and 4, on Co-Author, Bio_S and Bio_D."""
    return _contest(["pa", "random-de", "g-gcn"], network=["co-author", "bio-s", "bio-d"])


def extended_clustering() -> Grid:
    """Claim 5, on the wholly rewired ring."""
    ring = {"network": "ws", "parameters": {"k": 6, "p": 1.0}}
    return _further(settings=[RECORDED, OURS], **ring) + _further(method="random-de", **ring)


def generated_reachable_cc() -> Grid:
    """Claim 6, on 24 small networks from six families, each made and split three times."""
    runs = []
    for family, choices in GENERATED.items():
        parameters = [{"n": 200} | choice for choice in choices]
        axes: dict = {"seed": range(3), "network": family, "parameters": parameters}
        runs += grid(measure, **axes)
        runs += grid(score, method="random-de", **axes)
        runs += grid(score, method="cgin", settings=[AUTHORS, OURS], **axes)
    return runs


def extended_gamma() -> Grid:
    """Claim 7. Under the authors' training, five splits decided "none" and "specified"."""
    authors = [RECORDED, *each(AUTHORS, "gamma", ["static", "estimated"])]
    return _further(settings=authors + each(OURS, "gamma", GAMMAS), network=["co-author", "bio-d"])


def extended_encoders() -> Grid:
    """Claim 8, on Co-Author."""
    ours = each(OURS, "encoder", ENCODERS[1:])
    return _further(settings=[RECORDED, OURS, *OTHER_ENCODERS, *ours], network="co-author")


def extended_intervals() -> Grid:
    """Claim 9. Only our training has runs on Bio_S and Watts–Strogatz."""
    authors = each(AUTHORS, "interval", INTERVALS[:-1])
    ours = each(OURS, "interval", INTERVALS[:-1])
    both = _further(settings=[RECORDED, *authors, *ours], network=["co-author", "bio-d"])
    return both + _further(settings=ours, network=["bio-s", "ws"])


def real_ablations() -> Grid:
    """Figures 5 and 6 under the authors' training, on the real networks besides Co-Author."""
    settings = [RECORDED, *OTHER_GAMMAS, *OTHER_ENCODERS]
    runs = []
    for network, splits in {"bio-d": 5, "bio-s": 5, "power": 3, "cora": 3}.items():
        runs += grid(score, network=network, method="cgin", settings=settings, seed=range(splits))
    return runs


def _contest(rivals: list[str], **axes: Any) -> Grid:
    """Return the runs of C-GIN and its rivals. G-GCN too has the training of its own authors."""
    g_gcn = _further(method="g-gcn", settings=AUTHORS, **axes)
    return _further(settings=[RECORDED, OURS], **axes) + g_gcn + _further(method=rivals, **axes)


# The planned experiment that adds to each of the first ones.
EXPERIMENTS = {
    "synthetic_networks": extended_synthetic,
    "real_networks": extended_real,
    "clustering": extended_clustering,
    "reachable_cc": generated_reachable_cc,
    "gamma_ablation": extended_gamma,
    "encoder_ablation": extended_encoders,
    "interval_ablation": extended_intervals,
}
PLANNED = {first: further.__name__ for first, further in EXPERIMENTS.items()}
