"""Score a completion against the hidden truth, with a control beside every score."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from cgin.checks import MAX_DENSE_NODES, MAX_MATCHED_NODES, TooLargeError, one_of, whole_number
from cgin.edge_models import EdgeModel, as_edge_model
from cgin.evaluation.controls import shuffle_like_degree
from cgin.evaluation.node_scores import co_neighbour_ap, touch_auc
from cgin.evaluation.pair_scores import MATCHINGS, pair_scores, pairs_to_rank
from cgin.jit import in_threads
from cgin.methods.completion import Completion
from cgin.problem import Split

MAX_CO_NEIGHBOUR_NODES = 3_000  # past this many observed nodes, a random subset stands in
MAX_CO_NEIGHBOUR_ENTRIES = 60_000_000  # or fewer, so that their rows fit in memory


def evaluate(
    result: Completion | ArrayLike,
    split: Split,
    seed: int = 0,
    matchings: Sequence[str] = MATCHINGS,
) -> pd.DataFrame:
    """Score a completion of `split.observed` against the hidden nodes.

    Parameters
    ----------
    result : Completion or array
        A method's result, or your own matrix laid out like `Completion.probabilities`.
    split : Split
        The problem that it answers.
    seed : int
        Decides the balanced negatives, the controls, and ties in matching.
    matchings : sequence of {"one-step", "converged", "none"}
        The matchings to score pairs under. With ``()``, only `touch_auc` and `co_neighbour_ap`
        are computed, and a network of any size will do.

    Returns
    -------
    pandas.DataFrame
        A row per `region`, `matching` and `metric`. `value` is the score. `control` is the
        score after shuffling the prediction's observed rows, `degree_control` after shuffling
        them among nodes of like degree, and `lift` is `value` minus `control`. `auc` and `ap`
        use as many non-edges as edges; `ap_all_pairs` uses them all. `touch_auc` and
        `co_neighbour_ap` stand once, under region "all" and matching "none". A score with no
        positive or no negative case is NaN.

    Examples
    --------
    >>> import cgin
    >>> split = cgin.hide_nodes(cgin.load_network("les-miserables"), fraction=0.2)
    >>> result = cgin.complete(split.observed, split.n_missing, method="pa")
    >>> scores = cgin.evaluate(result, split).set_index(["region", "matching", "metric"])
    >>> scores.loc["all", "one-step", "auc"].index.tolist()
    ['value', 'control', 'degree_control', 'lift']
    """
    seed = whole_number("seed", seed, 0)
    if not isinstance(split, Split):
        raise ValueError("The second argument must be the Split that hide_nodes returned.")
    matchings = [matchings] if isinstance(matchings, str) else list(matchings)
    for matching in matchings:
        one_of("matching", matching, MATCHINGS)
    if matchings and not can_match(split):
        raise TooLargeError(
            f"Matching is limited to {MAX_DENSE_NODES:,} nodes, {MAX_MATCHED_NODES:,} of them "
            f"hidden; this split has {split.seen.size:,} and {split.n_missing:,}. Pass "
            "matchings=() for the scores that need no matching."
        )
    table = _scores(_model(result, split), split, seed, matchings)
    table["lift"] = table.value - table.control
    return table.reset_index(names=["region", "matching", "metric"])


def _scores(model: EdgeModel, split: Split, seed: int, matchings: list[str]) -> pd.DataFrame:
    """Return a column of scores for the prediction, and one for each of its controls."""
    No = split.seen.n_observed
    N = split.seen.size
    for_pairs, for_nodes, for_controls = np.random.default_rng([seed, 2]).spawn(3)
    # Observed node i is given the predictions of node order[i].
    orders = {
        "value": np.arange(No),
        "control": for_controls.permutation(No),
        "degree_control": shuffle_like_degree(split.seen.observed_degrees, for_controls),
    }
    whole = split.adjacency()
    expected_degree = model.missing_degrees()
    true_degree = whole[:No, No:].sum(axis=1)
    size = min(No, MAX_CO_NEIGHBOUR_NODES, MAX_CO_NEIGHBOUR_ENTRIES // split.n_missing)
    subset = np.sort(for_nodes.choice(No, size, replace=False))
    true_rows = whole[subset]
    if matchings:
        P = model.rows(np.arange(N))
        T = whole[:, No:].toarray()
        pairs = pairs_to_rank(T, for_pairs)

    def scored(order: np.ndarray) -> dict:
        found: dict = {}
        for matching in matchings:
            found |= pair_scores(T, P[np.r_[order, No:N]], pairs, matching, seed)
        rows = P[order[subset]] if matchings else model.rows(order[subset])
        shared = co_neighbour_ap(rows, true_rows[:, No:], true_rows[:, subset])
        found["all", "none", "touch_auc"] = touch_auc(expected_degree[order], true_degree)
        found["all", "none", "co_neighbour_ap"] = shared
        return found

    columns = in_threads(scored, orders.values(), bool(matchings) and N > 500)
    return pd.DataFrame(dict(zip(orders, columns, strict=True)))


def _model(result: Completion | ArrayLike, split: Split) -> EdgeModel:
    if not isinstance(result, Completion):
        return as_edge_model(result, split.seen)
    same_nodes = result.seen.nodes.tolist() == split.seen.nodes.tolist()
    if not same_nodes or result.n_missing != split.n_missing:
        raise ValueError(
            "This completion is of another problem: its nodes, their order or its number of "
            "missing nodes differ. Score complete(split.observed, split.n_missing)."
        )
    return result.edges


def can_match(split: Split) -> bool:
    """Say whether a split is small enough for the scores that need matching."""
    return split.seen.size <= MAX_DENSE_NODES and split.n_missing <= MAX_MATCHED_NODES
