"""How often the numbers of each method and task have changed.

A revision is part of a run's key, so that a stored run never passes for one made by newer code.
Whoever changes the numbers raises it here.
"""

from typing import Any

MASKED = 6
# These tasks call "masked" without being told to, so its revision is added to their own.
OWN = {
    "calibrate": 0,
    "vary": 0,
    "estimate_gap": 0,
    "rank_nodes": 1,
    "infer_ties": 0,
    "use_related": 0,
    "pool_slope": 0,
    "gin_with_attributes": 0,
    "oracle": 0,
    "tell_more": 0,
    "mix_roles": 0,
}
TASKS = {task: MASKED + own for task, own in OWN.items()} | {"count": 1}


def method_revision(method: str, settings: Any) -> int:
    """Return the revision of one of our methods under these settings."""
    match method:
        case "masked" | "regrow" | "named":
            return MASKED
        case "g-gcn" if settings.preset == "released":
            return 2
        case "g-gcn":
            return int(settings.loss == "exact")
        case "cgin" if settings.preset != "tuned":
            return 2 if settings.encoder in ("tag", "sgc") else 1
        case "cgin":
            return int(settings.loss != "sampled" or not settings.layer_norm)
    return 0
