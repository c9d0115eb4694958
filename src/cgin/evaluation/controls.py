"""Controls: give each observed node another node's predictions, and see what score remains."""

import numpy as np


def shuffle_like_degree(degrees: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Return a permutation that moves each node among those of like degree.

    Classes are a factor of √2 wide (0, 1, 2, 3–4, 5–6, 7–10, ...), so that hubs have company.
    """
    classes = np.floor(2 * np.log2(degrees + 1) + 1e-9)
    shuffled = np.lexsort((rng.random(len(degrees)), classes))
    places = np.argsort(classes, kind="stable").argsort()
    return shuffled[places]
