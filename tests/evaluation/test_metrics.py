import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import average_precision_score, roc_auc_score

from cgin.evaluation.metrics import auc, average_precision
from cgin.evaluation.scores import shuffle_like_degree

tied = st.lists(st.integers(0, 6), min_size=1, max_size=30).map(np.array)


@settings(derandomize=True, deadline=None)
@given(tied, tied)
def test_both_metrics_equal_scikit_learns(positives, negatives):
    labels, scores = [1] * len(positives) + [0] * len(negatives), [*positives, *negatives]
    assert auc(positives, negatives) == pytest.approx(roc_auc_score(labels, scores))
    expected = average_precision_score(labels, scores)
    assert average_precision(positives, negatives) == pytest.approx(expected)


def test_the_degree_control_mixes_only_like_degrees():
    degrees = np.repeat([0, 1, 2, 3, 4, 5, 6, 7, 100], 20)
    order = shuffle_like_degree(degrees, np.random.default_rng(0))
    assert sorted(order) == list(range(180)) and (order != np.arange(180)).mean() > 0.8
    swaps = {(a, b) for a, b in zip(degrees, degrees[order], strict=True) if a != b}
    assert swaps == {(3, 4), (4, 3), (5, 6), (6, 5)}
