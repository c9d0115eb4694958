"""How a method holds its edge probabilities without storing the whole inverted L."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import Self

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from cgin.checks import MAX_DENSE_ENTRIES
from cgin.problem import Observation
from cgin.problem.observed.pairs import as_matrix, blocks

BLOCK_ENTRIES = 1_000_000


def edges_to_expect(A: csr_array, n_missing: int) -> float:
    """Return the number of edges that makes the inverted L as dense as the observed block."""
    No = A.shape[0]
    N = No + n_missing
    return (N**2 - No**2) / No**2 * A.nnz / 2


class EdgeModel(ABC):
    """The probability of every pair with a missing end. Observed nodes are numbered first.

    A subclass supplies `rows`. The rest walks over those a block at a time, and can be
    overridden where the model knows a quicker way.
    """

    attributes: tuple = ()  # the names of the node attributes that it used
    related: tuple = ()  # and of the related networks
    notes: tuple[str, ...] = ()  # what it concluded of its own accord, in sentences
    draws_arcs = False  # whether `draw` gives directions, or leaves them to a shared step
    knows_possible = False  # whether it keeps to the pairs that can have a tie, or leaves that too

    def __init__(self, n_observed: int, n_missing: int) -> None:
        self.n_observed = n_observed
        self.n_missing = n_missing
        self.history = pd.DataFrame()
        self.snapshots: dict[int, EdgeModel] = {}

    @abstractmethod
    def rows(self, nodes: np.ndarray) -> np.ndarray:
        """Return a new array (len(nodes), n_missing) of probabilities, 0 for a node with itself."""

    def missing_degrees(self) -> np.ndarray:
        """Return the expected number of missing neighbours of every node, observed or missing."""
        sums = [self.rows(nodes).sum(axis=1) for nodes in self._blocks()]
        return np.concatenate(sums, dtype=float)

    def draw(self, rng: np.random.Generator) -> np.ndarray:
        """Return a draw of distinct edges (i, j), with i < j and j missing, with shape (k, 2)."""
        edges = []
        for nodes in self._blocks():
            P = self.rows(nodes)
            row, column = np.nonzero(rng.random(P.shape) < P)
            edges.append(np.column_stack([nodes[row], self.n_observed + column]))
        pairs = np.concatenate(edges)
        return pairs[pairs[:, 0] < pairs[:, 1]]

    def expected_edges(self) -> float:
        """Return the expected number of edges with a missing end."""
        of_observed, of_missing = np.split(self.missing_degrees(), [self.n_observed])
        return float(of_observed.sum() + of_missing.sum() / 2)

    def chances_of(self, seen: Observation) -> tuple[np.ndarray, np.ndarray]:
        """Return the unknown pairs of `seen`, and each one's chance of a tie."""
        pairs = seen.unknown_pairs()
        row, missing = np.sort(pairs).T
        joined = self.rows(np.arange(seen.size))[row, missing - seen.n_observed]
        return pairs, joined * (seen.ties_per_pair / 2 if seen.directed else 1)

    def _blocks(self) -> Iterator[np.ndarray]:
        nodes = np.arange(self.n_observed + self.n_missing)
        return blocks(nodes, max(BLOCK_ENTRIES // self.n_missing, 1))


class LearntEdges(EdgeModel):
    """A model whose lesson carries over to any part of its network, as estimates need it to."""

    knows_possible = True

    @abstractmethod
    def draw_for(self, part: Observation, rng: np.random.Generator) -> np.ndarray:
        """Return what `draw` would if the model had been given `part`, without learning again."""


class ScoredEdges(EdgeModel):
    """Probabilities min(γ · score, 1). A subclass supplies the scores, and `rescale` finds γ."""

    gamma = 1.0
    _degrees: np.ndarray | None = None

    @abstractmethod
    def scores(self, nodes: np.ndarray) -> np.ndarray:
        """Return a new array (len(nodes), n_missing) of symmetric scores in [0, 1]."""

    def rows(self, nodes: np.ndarray) -> np.ndarray:
        P = self.scores(nodes)
        P *= self.gamma
        missing = np.flatnonzero(nodes >= self.n_observed)
        P[missing, nodes[missing] - self.n_observed] = 0
        return np.minimum(P, 1, out=P)

    def rescale(self, A: csr_array) -> Self:
        """Set γ so that the inverted L is as dense as the observed graph `A`, and return self."""
        return self.scale_to(edges_to_expect(A, self.n_missing))

    def scale_to(self, target: float) -> Self:
        """Set γ so that `target` edges are expected, and return self."""
        self.gamma = 1.0
        # One round is exact unless γ passes 1, when the cap at 1 takes back part of each step.
        for _ in range(30):
            self._degrees = super().missing_degrees()
            expected = self.expected_edges()
            step = target / max(expected, 1e-9) if expected else 1.0  # no γ can raise zeros
            self.gamma *= step
            self._degrees = self._degrees * step if self.gamma <= 1 else None
            if self.gamma <= 1 or step < 1.001:
                break
        return self

    def missing_degrees(self) -> np.ndarray:
        """Return the sums that `rescale` left, which saves a second pass over all pairs."""
        return super().missing_degrees() if self._degrees is None else self._degrees.copy()


class InnerProductEdges(ScoredEdges):
    """The inner-product decoder: P(i, j) = γ · sigmoid(⟨H(i), H(j)⟩)."""

    def __init__(self, H: np.ndarray, n_observed: int, gamma: float = 1.0) -> None:
        super().__init__(n_observed, len(H) - n_observed)
        # Double precision keeps high scores from tying, which matters only where pairs are ranked.
        ranked = len(H) * self.n_missing <= MAX_DENSE_ENTRIES
        self.H = H.astype(np.float64 if ranked else np.float32)
        self.gamma = gamma

    def scores(self, nodes: np.ndarray) -> np.ndarray:
        return sigmoid(self.H[nodes] @ self.H[self.n_observed :].T)

    def draw(self, rng: np.random.Generator) -> np.ndarray:
        """Propose each pair with probability γ and keep it with probability P: linear time."""
        if self.gamma > 0.2:
            return super().draw(rng)
        n_cells = len(self.H) * self.n_missing
        # Separate streams, so that a rounding error in γ changes only the last few proposals.
        count, position, coin = rng.spawn(3)
        # Poisson darts at this rate hit each cell at least once with probability γ.
        n_darts = count.poisson(-np.log1p(-self.gamma) * n_cells)
        cells = position.integers(n_cells, size=n_darts)
        coins = coin.random(n_darts)
        cells, first = np.unique(cells, return_index=True)
        row, column = np.divmod(cells, self.n_missing)
        pairs = np.column_stack([row, self.n_observed + column])
        chunks = np.array_split(pairs, len(pairs) // 4096 + 1)  # which stay in the cache
        logits = [np.einsum("kd,kd->k", *self.H[chunk.T]) for chunk in chunks]
        is_kept = coins[first] < sigmoid(np.concatenate(logits))
        return pairs[is_kept & (row < pairs[:, 1])]


class MatrixEdges(ScoredEdges):
    """Probabilities that the user computed, held as they came. So γ stays 1."""

    def __init__(self, P: np.ndarray, n_observed: int) -> None:
        super().__init__(n_observed, len(P) - n_observed)
        self.P = P

    def scores(self, nodes: np.ndarray) -> np.ndarray:
        return self.P[nodes]


class AcrossSides(ScoredEdges):
    """Another model's probabilities, with all their mass moved to pairs of unlike nodes."""

    def __init__(self, model: EdgeModel, seen: Observation) -> None:
        super().__init__(model.n_observed, model.n_missing)
        self.model = model
        self.sides = seen.side_of
        all_pairs = np.bincount(self.sides).prod()
        observed_pairs = np.bincount(self.sides[: self.n_observed]).prod()
        n_edges = seen.adjacency.nnz // 2
        self.scale_to(n_edges * (all_pairs / observed_pairs - 1))

    def scores(self, nodes: np.ndarray) -> np.ndarray:
        is_across = self.sides[nodes, None] != self.sides[self.n_observed :]
        return self.model.rows(nodes) * is_across


class PairModel(EdgeModel):
    """A chance for each of a list of unknown `pairs` of named nodes. Any other pair has none.

    In a directed network a pair is an arc, from its first position to its second.
    """

    draws_arcs = knows_possible = True

    def __init__(self, seen: Observation, pairs: np.ndarray, chances: np.ndarray) -> None:
        super().__init__(seen.n_observed, seen.n_missing)
        self.seen = seen
        self.pairs = pairs
        self.chances = chances

    def rows(self, nodes: np.ndarray) -> np.ndarray:
        """Return a column for each of `seen.open_nodes`: see `Completion.probabilities`."""
        seen = self.seen
        columns = seen.open_nodes
        arcs = as_matrix(self.pairs, seen.size, self.chances)
        sent = arcs[columns][:, nodes].toarray().T
        received = arcs[nodes][:, columns].toarray()
        if seen.directed:
            received *= columns >= self.n_observed  # a non-respondent's column has what it sends
        return np.maximum(sent, received)

    def missing_degrees(self) -> np.ndarray:
        return sent_and_received(self.pairs, self.chances, self.seen.size).sum(axis=0)

    def expected_edges(self) -> float:
        return float(self.chances.sum())

    def chances_of(self, seen: Observation) -> tuple[np.ndarray, np.ndarray]:
        return self.pairs, self.chances

    def draw(self, rng: np.random.Generator) -> np.ndarray:
        return self.pairs[rng.random(len(self.pairs)) < self.chances]


def sent_and_received(pairs: np.ndarray, chances: np.ndarray, n: int) -> np.ndarray:
    """Return two rows: each node's total chance as the first end of a pair, and as the second."""
    totals = np.zeros((2, n))
    for start in range(0, len(pairs), BLOCK_ENTRIES):  # as `bincount` copies what it is given
        rows = slice(start, start + BLOCK_ENTRIES)
        totals += [np.bincount(end, chances[rows], n) for end in pairs[rows].T]
    return totals


def as_edge_model(answer: object, seen: Observation) -> EdgeModel:
    """Return a method's answer as a model, or say why it is no answer to `seen`."""
    No = seen.n_observed
    Nm = seen.n_missing
    columns = seen.open_nodes
    if isinstance(answer, EdgeModel):
        if (answer.n_observed, answer.n_missing) != (No, Nm):
            raise ValueError(f"Expected a model of {No} observed and {Nm} missing nodes.")
        return answer
    P = np.array(answer)
    shape = (seen.size, len(columns))
    if P.shape != shape or P.dtype.kind not in "biuf":
        raise ValueError(
            f"Expected a dense array of numbers with shape {shape}, not "
            f"{P.shape}: a row for each observed node, then for each missing one, and a column "
            "for each node whose ties are unknown."
        )
    P = P.astype(float)
    if not ((P >= 0) & (P <= 1)).all():
        raise ValueError("Probabilities must lie in [0, 1], with no NaN. Rescale your scores.")
    if "nonrespondents" in seen.facts:
        pairs = seen.unknown_pairs()
        starts_open = np.isin(pairs[:, :1], columns)
        open_end, row = np.where(starts_open, pairs, pairs[:, ::-1]).T
        return PairModel(seen, pairs, P[row, np.searchsorted(columns, open_end)])
    if not np.allclose(P[No:], P[No:].T, atol=1e-6):
        raise ValueError(
            f"The last {Nm} rows must form a symmetric block. Average it with its transpose."
        )
    return MatrixEdges(P, No)


def sigmoid(x: np.ndarray) -> np.ndarray:
    """Overwrite `x` with its sigmoid. On large blocks this is several times faster than SciPy's."""
    with np.errstate(over="ignore"):
        np.exp(np.negative(x, out=x), out=x)
    x += 1
    return np.reciprocal(x, out=x)
