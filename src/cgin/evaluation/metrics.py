"""Ranking metrics on the scores of positives and of negatives.

They equal scikit-learn's, ties included. One evaluation asks for dozens over a million pairs
each, so they sort plain values once and look up only the few positives.
"""

import numpy as np


def auc(positives: np.ndarray, negatives: np.ndarray) -> float:
    """Return the chance that a positive outscores a negative; a tie counts half."""
    if not len(positives) or not len(negatives):
        return np.nan
    ordered = np.sort(negatives)
    below = np.searchsorted(ordered, positives, side="left")
    not_above = np.searchsorted(ordered, positives, side="right")
    return float((below + not_above).mean() / 2 / len(negatives))


def average_precision(positives: np.ndarray, negatives: np.ndarray) -> float:
    """Return the mean, over positives, of the share of positives among all that score as high."""
    if not len(positives) or not len(negatives):
        return np.nan
    hits = len(positives) - np.searchsorted(np.sort(positives), positives)
    misses = len(negatives) - np.searchsorted(np.sort(negatives), positives)
    return float((hits / (hits + misses)).mean())
