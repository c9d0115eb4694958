"""Score a completion against the hidden truth, with a control beside every score."""

from collections.abc import Sequence

import pandas as pd
from numpy.typing import ArrayLike

from cgin.checks import MAX_DENSE_NODES, MAX_MATCHED_NODES, TooLargeError, one_of, whole_number
from cgin.edge_models import as_edge_model
from cgin.evaluation.scores import score_model
from cgin.methods import Completion
from cgin.problem import Split

MATCHINGS = ("one-step", "converged", "none")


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
    if isinstance(result, Completion):
        same_nodes = result.seen.nodes.tolist() == split.seen.nodes.tolist()
        if not same_nodes or result.n_missing != split.n_missing:
            raise ValueError(
                "This completion is of another problem: its nodes, their order or its number of "
                "missing nodes differ. Score complete(split.observed, split.n_missing)."
            )
        model = result.edges
    else:
        model = as_edge_model(result, split.seen)
    table = score_model(model, split, seed, matchings)
    table["lift"] = table.value - table.control
    return table.reset_index(names=["region", "matching", "metric"])


def can_match(split: Split) -> bool:
    """Say whether a split is small enough for the scores that need matching."""
    return split.seen.size <= MAX_DENSE_NODES and split.n_missing <= MAX_MATCHED_NODES
