"""Does completion work on this network? Rehearse its own kind of loss, and find out."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from tqdm import trange

from cgin.assessment import RULE, Assessment
from cgin.checks import TooLargeError, share_of_nodes, whole_number
from cgin.edge_models import EdgeModel
from cgin.evaluation import can_match, evaluate
from cgin.evaluation.scores import score_ties
from cgin.methods import DEFAULT_METHOD, MethodLike, complete, find_method
from cgin.methods.interface import FACTS
from cgin.methods.named import rules
from cgin.methods.pa import DegreeEdges
from cgin.problem import Observation, Split, observe, rehearse
from cgin.problem.intake.observing import as_observation
from cgin.problem.observed.from_graph import whole_network

QUICK_RIVALS = ("pa", "random-de", "copy")
# Hiding less leaves too few pairs to score, and hiding more too little to learn from.
SHARES = (0.1, 0.3)
REPEATS = {200: 8, 1000: 5, np.inf: 3}  # for a network with under so many nodes


def assess(
    graph: Any,
    methods: Sequence[MethodLike] | MethodLike = (),
    fraction: float | None = None,
    mechanism: str | float | None = None,
    seed: int = 0,
    repeats: int | None = None,
) -> Assessment:
    """Lose more of a network several times, in the way that it was lost, and score the methods.

    Parameters
    ----------
    graph : Observation, or a network in any form that `observe` takes
        An observation says which kind of loss to rehearse. A plain network loses nameless nodes.
    methods : sequence of methods
        The verdict is on the first. By default, "masked" and then the quick rivals that can use
        what is known. Name "cgin", "g-gcn" or "kronem" to have them too.
    fraction : float, optional
        The share of nodes to hide. By default 0.2 or, for an observation, the share that it
        lacks, within 0.1 to 0.3.
    mechanism : str or float, optional
        As in `hide_nodes`. By default, an observation's own mechanism is used.
    seed : int
        Fixes which nodes are hidden, and every random choice of the methods.
    repeats : int, optional
        How many times to hide nodes: by default 8 under 200 nodes, 5 under 1,000, and else 3.
        The default stops halfway if the verdict is settled by then.

    Returns
    -------
    Assessment
        The scores, and a verdict.

    Examples
    --------
    >>> import cgin
    >>> cgin.assess(cgin.load_network("erdos-renyi", n=300), ["pa"]).verdict()[:34]
    'Completion cannot be shown to work'
    """
    if not isinstance(graph, Observation):
        whole = whole_network(graph)
        graph = observe(graph) if whole.named else whole
    seen = as_observation(graph, None, mechanism)
    seed = whole_number("seed", seed, 0)
    if fraction is None:
        fraction = float(np.clip(seen.lost_share or 0.2, *SHARES))
    may_stop = repeats is None
    if repeats is None:
        repeats = next(count for size, count in REPEATS.items() if seen.n_observed < size)
    repeats = whole_number("repeats", repeats, 2)
    rivals = _rivals(seen, methods)
    rule = ""  # what a user would do with no model; a bare count has no such rule
    if seen.named:
        rule = rules.rule_name(seen)
    elif seen.degrees is not None:
        rule = "join each node's unmet degree to missing nodes at random"
    if rule:
        rivals[RULE] = _simple_rule
    splits = rehearse(seen, np.random.default_rng([seed, 4]), share_of_nodes(fraction))
    how = seen.mechanism
    tables = []
    notes = {}
    for repeat in trange(repeats, delay=3, leave=False, disable=None):
        split = next(splits)
        if not len(split.seen.ends):
            notes["empty"] = "A split that left no edge to learn from was skipped."
            continue
        for place, (name, method) in enumerate(rivals.items()):
            try:
                scores = _score(split, method, seed * repeats + repeat)
                tables.append(scores.assign(method=name, repeat=repeat))
            except TooLargeError:
                if place == 0:
                    raise
                notes[name] = f"The network is too large for {name}, which was skipped."
        if seen.named:
            metric = "ap_unknown_ties"
        elif can_match(split):
            metric = "ap_all_pairs"
        else:
            metric = "co_neighbour_ap"
            notes["size"] = "The network is too large to match, so these scores need no matching."
        scores = pd.concat(tables, ignore_index=True)
        found = Assessment(scores, metric, [], fraction, rule, how.name, how.meaning)
        if may_stop and repeat == (repeats - 1) // 2 and found.is_settled:
            break
    if not tables:
        raise ValueError(
            "Hiding nodes left no edge to learn from. "
            "The network is too small, or the share hidden too large."
        )
    found.notes.extend(notes.values())
    return found


def _rivals(seen: Observation, given: Any) -> dict[str, MethodLike]:
    given = [given] if isinstance(given, str) or callable(given) else list(given)
    if not given:
        able = [name for name in QUICK_RIVALS if seen.facts <= find_method(name).uses]
        given = [DEFAULT_METHOD, *able]
    rivals: dict = {}
    for method in dict.fromkeys(given):
        name = find_method(method).name
        rivals[f"{name} {len(rivals) + 1}" if name in rivals else name] = method
    return rivals


def _simple_rule(seen: Observation, rng: np.random.Generator) -> EdgeModel:
    if seen.named:
        return rules.simple_rule(seen, rng)
    expected = seen.observed_degrees * seen.n_missing / seen.n_observed
    stubs = np.nan_to_num(seen.stubs, nan=expected)
    return DegreeEdges(stubs + 1e-9, seen.n_missing).scale_to(stubs.sum())


_simple_rule.uses = set(FACTS)  # type: ignore[attr-defined]


def _score(split: Split, method: MethodLike, seed: int) -> pd.DataFrame:
    result = complete(split.seen, None, method, seed)
    if split.seen.named:
        return score_ties(result, split)
    scores = evaluate(result, split, seed, "one-step" if can_match(split) else [])
    return scores[scores.region == "all"]
