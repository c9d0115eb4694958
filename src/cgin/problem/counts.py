"""What true degrees say about the number of missing nodes."""

from dataclasses import replace

import numpy as np

from cgin.problem.observation import Observation


def count_from_degrees(seen: Observation) -> Observation:
    """Check the true degrees, and estimate the count unless it is given (`n_missing` > 0)."""
    assert seen.degrees is not None
    observed = np.diff(seen.adjacency.indptr)
    stubs = seen.degrees - observed
    if np.nanmin(stubs) < 0:
        i = np.nanargmin(stubs)
        raise ValueError(
            f"{seen.nodes[i]!r} has {observed[i]} observed neighbours, more than its true degree "
            f"of {seen.degrees[i]:.0f}. Mend that degree, or leave it blank."
        )
    if seen.n_missing:
        return seen
    known = np.isfinite(stubs)
    count = round(seen.n_observed * stubs[known].sum() / max(observed[known].sum(), 1))
    count = max(count, int(np.nanmax(stubs)), 1)
    return replace(seen.with_count(count), count_range=(count, count))
