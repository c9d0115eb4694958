"""The scores of a completion, and their controls.

The paper's scores match the missing nodes, and then rank the pairs of each region. Two of ours need
no matching, because they ask only about observed nodes. A control gives each observed node another
node's predictions, to see what score remains.
"""

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from cgin.edge_models import EdgeModel
from cgin.evaluation.matching import match_converged, match_one_step, reorder
from cgin.evaluation.metrics import auc, average_precision
from cgin.jit import in_threads
from cgin.methods import Completion
from cgin.problem import Split

MAX_CO_NEIGHBOUR_NODES = 3_000  # past this many observed nodes, a random subset stands in
MAX_CO_NEIGHBOUR_ENTRIES = 60_000_000  # or fewer, so that their rows fit in memory


def score_model(model: EdgeModel, split: Split, seed: int, matchings: list[str]) -> pd.DataFrame:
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


def shuffle_like_degree(degrees: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Return a permutation that moves each node among those of like degree.

    Classes are a factor of √2 wide (0, 1, 2, 3–4, 5–6, 7–10, ...), so that hubs have company.
    """
    classes = np.floor(2 * np.log2(degrees + 1) + 1e-9)
    shuffled = np.lexsort((rng.random(len(degrees)), classes))
    places = np.argsort(classes, kind="stable").argsort()
    return shuffled[places]


def pairs_to_rank(T: np.ndarray, rng: np.random.Generator) -> dict[str, tuple]:
    """Return each region's edges in `T`, as many of its non-edges, and all of them, by position."""
    N, Nm = T.shape
    row = np.arange(N)[:, None]
    each_pair_once = row < np.arange(N - Nm, N)
    is_observed = row < N - Nm
    regions = {
        "all": each_pair_once,
        "observed-unobserved": is_observed,
        "unobserved-unobserved": each_pair_once & ~is_observed,
    }
    pairs = {}
    for region, mask in regions.items():
        edges = np.flatnonzero(mask & (T > 0))
        gaps = np.flatnonzero(mask & (T == 0))
        balanced = rng.choice(gaps, min(len(edges), len(gaps)), replace=False)
        pairs[region] = edges, balanced, gaps
    return pairs


def pair_scores(T: np.ndarray, P: np.ndarray, pairs: dict, matching: str, seed: int) -> dict:
    """Match the prediction `P` to the truth `T`, and score it by region, matching and metric."""
    rng = np.random.default_rng([seed, 3])
    P = reorder(P, rng.permutation(P.shape[1]))  # or ties would let the input order through
    if matching == "one-step":
        P = reorder(P, match_one_step(T, P))
    elif matching == "converged":
        P = reorder(P, match_converged(T, P, rng))
    found = {}
    for region, positions in pairs.items():
        edges, balanced, gaps = map(P.take, positions)
        found[region, matching, "auc"] = auc(edges, balanced)
        found[region, matching, "ap"] = average_precision(edges, balanced)
        found[region, matching, "ap_all_pairs"] = average_precision(edges, gaps)
    return found


def touch_auc(expected_degree: np.ndarray, true_degree: np.ndarray) -> float:
    """Does expected missing degree rank the nodes that have a hidden neighbour above the rest?"""
    expected = expected_degree.astype(np.float32)  # rounding error must not break a tie
    return auc(expected[true_degree > 0], expected[true_degree == 0])


def co_neighbour_ap(P_ou: np.ndarray, T_ou: csr_array, A: csr_array) -> float:
    """How well does P Pᵀ rank the non-adjacent observed pairs that share a hidden neighbour?"""
    candidates = np.triu(~A.astype(bool).toarray(), k=1)
    share = (T_ou @ T_ou.T).astype(bool).toarray()
    expected = (P_ou @ P_ou.T).astype(np.float32)
    return average_precision(expected[candidates & share], expected[candidates & ~share])


def score_ties(result: Completion, split: Split) -> pd.DataFrame:
    """Return the average precision on the pairs of named nodes, beside that of blind guessing."""
    whole = split.whole
    unknown = split.seen.unknown_pairs()
    named = unknown[unknown.max(axis=1) < split.seen.n_named]
    # What the whole network leaves unknown has no answer to score against.
    unanswered = whole.pair_ids(whole.unknown_pairs())
    hidden = np.setdiff1d(whole.pair_ids(split.order[named]), unanswered, assume_unique=True)
    tied = np.isin(hidden, whole.pair_ids(whole.ends))
    pairs, chances = result.tie_chances()
    found = pd.Series(chances, whole.pair_ids(split.order[pairs])).reindex(hidden, fill_value=0)
    value = average_precision(found[tied], found[~tied])
    control = tied.mean() if tied.any() else np.nan
    row = {"region": "all", "matching": "none", "metric": "ap_unknown_ties"}
    return pd.DataFrame([row | {"value": value, "control": control, "lift": value - control}])
