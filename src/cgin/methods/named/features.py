"""The features of a pair: what the known ties and the covariates say of a source and a target.

Each family was switched off in turn, on real surveys and on networks with text. A percentage beside
its name is the most that it added to all-pairs average precision (AP) on any of them.
"""

import numpy as np
from scipy.sparse import csr_array, diags_array, eye_array

from cgin.edge_models import BLOCK_ENTRIES
from cgin.methods.named import tuning
from cgin.methods.named.covariates import Covariates
from cgin.methods.relevance import log_degrees
from cgin.problem import KnownPairs
from cgin.problem.missingness.groups import is_away
from cgin.problem.observed.attributes import Attribute
from cgin.problem.observed.pairs import MISSING, SILENT, blocks, entries
from cgin.problem.observed.related import RelatedPairs

Columns = dict[str, np.ndarray]


class Block:
    """The pairs from the nodes `i` to the nodes `j`: few enough to read from a dense matrix.

    Attributes
    ----------
    rows, columns : numpy.ndarray
        The distinct nodes of `i` and of `j`. One of the two must be short.
    cells : numpy.ndarray
        The place of each pair in a flattened matrix with those rows and columns.
    """

    def __init__(self, i: np.ndarray, j: np.ndarray) -> None:
        self.rows, row = _distinct(i)
        self.columns, column = _distinct(j)
        self.cells = row * len(self.columns) + column

    def read(self, M: csr_array) -> np.ndarray:
        """Return the entries (i, j) of a matrix that has a row for each of `rows`."""
        dense = M[:, self.columns].toarray()
        return dense.take(self.cells)


def _distinct(nodes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return what `numpy.unique` does with `return_inverse`, but without sorting."""
    is_used = np.bincount(nodes) > 0
    places = is_used.cumsum() - 1
    return np.flatnonzero(is_used), places[nodes]


class Features:
    """The features of pairs in the observation `known`, which may be a rehearsal.

    Attributes
    ----------
    nodes : numpy.ndarray
        The position of each of its nodes in the observation that the `covariates` are of.
    away : numpy.ndarray
        Whether each node's group is away whole, as a class on a school trip is. Most of its ties
        stay within it, so hardly anyone is left to name its members. That says nothing about them.
    analysed : list of str
        The names of the features that hold the variables of an analysis.
    """

    def __init__(self, known: KnownPairs, covariates: Covariates) -> None:
        self.known = known
        self.homophily = covariates.homophily
        nodes = covariates.whole.seen.positions_of(known.seen.names)
        self.nodes = nodes
        # A node's attribute is made blank if that of its node in `like` is.
        like = np.where(known.answered, nodes, covariates.blanks_from[nodes])
        self.attributes = [each.of(nodes, like) for each in covariates.attributes]
        self.look_alikes, self.borrowed = look_alikes(known, self.attributes)
        self.group_ties = {
            each.label: _group_ties(known.A, each.bins)  # once, as it takes a pass over all ties
            for each in self.attributes
        }
        self.related = {
            name: RelatedPairs(relation, known)  # as far as this observation may know it
            for name, relation in covariates.related.items()
        }
        self.groups = covariates.away_grouping[nodes]
        self.size_offsets = covariates.size_offsets[nodes]
        self.away = is_away(known.answered, self.groups)

        # Rows of length 1 over a node and its neighbours, so that products of two are cosines.
        self.itself = eye_array(known.n, dtype=np.float32, format="csr")
        circles = known.U + self.itself
        self.circles = _divided_rows(circles, circles.sum(axis=1) ** 0.5)
        self.circles_T = self.circles.T.tocsr()

        # How much is known of a node sets the baseline for its pairs.
        self.of_nodes = {
            "silent": known.state == SILENT,
            "absent": known.state == MISSING,
        }
        if known.two_mode:
            self.of_nodes["second side"] = known.sides == 1
        self.of_nodes |= self._degrees()
        for name, column in covariates.numbers.items():
            values = column.to_numpy()
            is_given = values[like] != 0
            self.of_nodes[name] = values[nodes] * is_given
        self.analysed = [
            f"{end}: {name}"  # as `__call__` names them
            for name in covariates.analysed
            for end in ("source", "target")
        ]

    def __call__(self, i: np.ndarray, j: np.ndarray) -> Columns:
        """Return a column for each feature, by name, with a row for each pair from `i` to `j`.

        A column's type matters: a boolean one gets only `LIGHT_PENALTY` in the regression. The
        last column, "offset", is no feature: it is the part of the log-odds that is not fitted.
        """
        block = Block(i, j)
        columns = self._like_ties(block) | self._borrowed(block)
        within = self._within_away(i, j)
        if self.groups.any():
            # The more ties keep to the groups, the less outsiders can tell of those within one.
            trust = 1 - self.homophily * within
            for name in columns:
                columns[name] *= trust
            columns["within a group that is away"] = within
        if self.known.directed:
            returned = entries(self.known.A, j, i) > 0
            # This product and the log together lower the log loss of large surveys by 3%.
            like_ties = columns["named by nodes with like ties, log"]
            columns["tie in return"] = returned
            columns["tie in return × named by nodes with like ties"] = returned * like_ties
        for attribute in self.attributes:  # their likeness adds up to 11%
            name = attribute.label
            cosines = attribute.cosines(block.rows, block.columns)
            columns[f"alike in {name}"] = cosines.take(block.cells)
            if not attribute.is_category:  # yet its numbers may be mere codes (4%)
                bins = attribute.bins[i]
                same = bins == attribute.bins[j]
                # It is 0 for two blanks. Being a number and no boolean, it gets the full penalty.
                columns[f"same group of {name}"] = same * np.sign(bins)
        for name, other in self.related.items():  # they add up to 75%
            columns |= _tie_in(other, f"tie in {name}", i, j)
            if other.directed:
                columns |= _tie_in(other, f"tie in return in {name}", j, i)
        for name, values in self.of_nodes.items():
            columns[f"source: {name}"] = values.take(i)
            columns[f"target: {name}"] = values.take(j)
        columns["offset"] = self.size_offsets[i] * within
        return columns

    def are_near(self, i: np.ndarray, j: np.ndarray) -> np.ndarray:
        """Say which pairs are within two steps, of which the first may be to a look-alike."""
        block = Block(i, j)
        first = self.circles + self.look_alikes
        n_paths = block.read(first[block.rows] @ self.circles_T)
        return (n_paths > 0) | self._within_away(i, j)

    def _within_away(self, i: np.ndarray, j: np.ndarray) -> np.ndarray:
        within = self.away[i]
        if within.any():  # which is seldom, and saves time
            within &= self.groups[i] == self.groups[j]
        return within

    def _degrees(self) -> Columns:
        """Return how active each node is (9%), and how active its neighbours are (8%)."""
        U = self.known.U
        groups = self.groups
        sizes = np.bincount(groups).clip(1)
        columns = {}
        for name, own in log_degrees(self.known).items():
            is_counted = own != 0
            # Outsiders can tell who in a closed group is more active, but not how active all are.
            means = np.bincount(groups, own) / sizes
            own -= self.homophily * self.away * means[groups]
            columns[name] = own
            columns[f"neighbours' {name}"] = U @ own / (U @ is_counted + 1)
        for name, other in self.related.items():
            columns[f"degree in {name}"] = np.log1p(other.U.sum(axis=1))
        return columns

    def _like_ties(self, block: Block) -> Columns:
        """Return collaborative filtering (6%), overlap (4%) and shared neighbours (5%).

        Collaborative filtering (Breese, Heckerman and Kadie 1998) finds the nodes with like ties:
        those whose neighbourhoods overlap the source's. It takes the share of them that named the
        target. We weigh each by the cube of that overlap, as a cosine. The target's own share of
        the weight is a feature too.
        """
        known = self.known
        cosines = self.circles[block.rows] @ self.circles_T
        cosines -= cosines * self.itself[block.rows]
        weights = cosines**3
        of_all = _divided_rows(weights, weights.sum(axis=1) + 1e-3)
        of_respondents = _divided_rows(weights, weights @ known.answered + 1e-3)
        share = block.read(of_respondents @ known.A)
        shared = block.read(known.U[block.rows] @ known.U)
        return {
            "named by nodes with like ties, root": np.sqrt(share),
            "named by nodes with like ties, log": np.log1p(share / tuning.RARE_SHARE),
            "overlap of neighbourhoods": block.read(of_all),
            "shared neighbours": np.log1p(shared / known.answered.mean(dtype=np.float32)),
        }

    def _borrowed(self, block: Block) -> Columns:
        """Return the ties of the look-alikes (42%), and of each attribute's bins (15%)."""
        if not self.attributes:
            return {}
        either_way = self.look_alikes + self.look_alikes.T
        weight = block.read(either_way[block.rows])
        columns = {
            "is a look-alike": np.sqrt(weight),
            "ties of look-alikes": block.read(self.borrowed[block.rows]),
        }
        for attribute in self.attributes:
            name = attribute.label
            by_node, by_group = self.group_ties[name]
            sources = attribute.bins[block.rows]
            targets = attribute.bins[block.columns]
            for feature, table in [
                (f"source's {name} with target", _affinity(by_node, sources, block.columns)),
                (f"target's {name} with source", _affinity(by_node.T, block.rows, targets)),
                (f"their groups of {name}", _affinity(by_group, sources, targets)),
            ]:
                columns[f"ties of {feature}"] = table.take(block.cells)
        return columns


def look_alikes(
    known: KnownPairs,
    attributes: list[Attribute],
) -> tuple[csr_array, csr_array]:
    """Return two (n, n) matrices: each node's weights on its look-alikes, and the ties it borrows.

    The look-alikes of a silent or absent node are its k nearest respondents, by the mean cosine of
    their attributes. A weight is in proportion to the square of that, and a row adds up to 1 or is
    empty. A pair borrows the weighted share of ties among the stand-ins for its two ends: a
    respondent stands for itself, and any other node has its look-alikes.
    """
    nearest = csr_array(known.A.shape, dtype=np.float32)
    if not attributes:
        return nearest, nearest
    # Among equals, the order of the file must not decide.
    rng = np.random.default_rng(0)
    donors = rng.permutation(known.seen.respondents)
    k = min(tuning.LOOK_ALIKES, len(donors) // 3 + 1)
    lost = np.flatnonzero(~known.answered)
    for rows in blocks(lost, BLOCK_ENTRIES // known.n):
        likeness = sum(each.cosines(rows, donors) for each in attributes)
        best = np.argpartition(-likeness, k - 1)[:, :k]
        weights = np.take_along_axis(likeness, best, axis=1)
        weights = weights.clip(0) ** 2
        weights /= weights.sum(axis=1, keepdims=True) + 1e-3
        places = rows.repeat(k), donors[best].ravel()
        nearest += csr_array((weights.ravel(), places), nearest.shape)
    stand_ins = nearest + diags_array(known.answered, dtype=np.float32)
    return nearest, stand_ins @ known.A @ stand_ins.T


def _group_ties(A: csr_array, bins: np.ndarray) -> tuple[csr_array, csr_array]:
    """Count each bin's ties with each node, in either direction, and those to each bin."""
    one_hot = eye_array(bins.max() + 1, dtype=np.float32, format="csr")
    members = one_hot[bins]
    by_node = members.T @ (A + A.T)
    by_group = members.T @ A @ members
    return by_node, by_group


def _affinity(
    counts: csr_array,
    rows: np.ndarray,
    columns: np.ndarray,
) -> np.ndarray:
    """Return the log of some of the counts, over what the totals of their row and column give."""
    of_rows = counts.sum(axis=1)[rows]
    of_columns = counts.sum(axis=0)[columns]
    expected = np.outer(of_rows / max(counts.sum(), 1), of_columns)
    found = counts[rows][:, columns].toarray()
    return np.log((found + 0.5) / (expected + 0.5))


def _tie_in(
    other: RelatedPairs,
    name: str,
    i: np.ndarray,
    j: np.ndarray,
) -> Columns:
    """Return what a related network says of a tie from `i` to `j`."""
    weights = entries(other.W, i, j)
    return {
        name: weights > 0,
        f"{name}: weight": weights,
        f"{name}: unknown": other.unknown(i, j),
    }


def _divided_rows(M: csr_array, divisors: np.ndarray) -> csr_array:
    return diags_array(1 / divisors, dtype=np.float32) @ M
