"""Score the ties inferred for named nodes. They have names, so nothing needs matching."""

import numpy as np
import pandas as pd

from cgin.evaluation.metrics import average_precision
from cgin.methods.completion import Completion
from cgin.problem import Split


def score_ties(result: Completion, split: Split) -> pd.DataFrame:
    """Return the average precision on the pairs that `split` hid, beside that of blind guessing."""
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
