"""The features of a pair: what the known ties and the covariates say of a source and a target.

Each family was switched off in turn, on real surveys and on networks with text. Its docstring says
the most that it added to all-pairs AP on any of them.
"""

import numpy as np
from scipy.sparse import csr_array, diags_array, eye_array

from cgin.methods.named import tuning
from cgin.methods.named.blocks import Block
from cgin.methods.named.covariates import Covariates
from cgin.methods.named.groups import BlockModel
from cgin.methods.named.look_alikes import borrowed_ties, look_alike_weights
from cgin.problem import KnownPairs
from cgin.problem.missingness.groups import is_away
from cgin.problem.observed.pairs import MISSING, SILENT
from cgin.problem.observed.related import RelatedPairs

ENDS = ("source", "target")

Columns = dict[str, np.ndarray]


class Features:
    """The features of pairs in one observation, which may be a rehearsal.

    Counts are judged against the nodes that could have added to them. So they mean the same in a
    rehearsal, where fewer are left, and in a group that is away.
    """

    def __init__(self, known: KnownPairs, covariates: Covariates) -> None:
        self.known = known
        self.present = known.state != MISSING  # who could be named
        self.nodes = nodes = covariates.whole.seen.positions_of(known.seen.names)
        like = np.where(known.answered, nodes, covariates.blanks_from[nodes])
        self.attributes = [each.of(nodes, like) for each in covariates.attributes]
        self.look_alikes = look_alike_weights(known, self.attributes)
        self.borrowed = borrowed_ties(known, self.look_alikes)
        self.group_ties = {each.label: GroupTies(known, each.bins) for each in self.attributes}
        self.related = {
            name: RelatedPairs(relation, known) for name, relation in covariates.related.items()
        }

        self.away_grouping = covariates.away_grouping[nodes]
        self.away = is_away(known.answered, self.away_grouping)
        self.block_model = BlockModel(known, self.away_grouping)
        self.size_offsets = covariates.size_offsets[nodes]
        self.homophily = covariates.homophily

        self.received = known.A.T.tocsr()
        # Rows of length 1 over a node and its neighbours, so that products of two are cosines.
        self.itself = eye_array(known.n, dtype=np.float32, format="csr")
        circles = known.U + self.itself
        self.circles = _divided_rows(circles, np.sqrt(circles.sum(axis=1)))
        self.circles_T = self.circles.T.tocsr()

        self.of_nodes = self._states() | self._degrees()
        for name, column in covariates.numbers.items():
            values = column.to_numpy()
            self.of_nodes[name] = values[nodes] * (values[like] != 0)  # a blank is 0
        self.analysed = [f"{end}: {name}" for name in covariates.analysed for end in ENDS]

    def __call__(self, i: np.ndarray, j: np.ndarray) -> Columns:
        """Return a column for each feature, by name, with a row for each pair from `i` to `j`.

        A column's type matters. A boolean one gets only `LIGHT_PENALTY` in the regression, and is
        not damped within a group that is away.
        """
        block = Block(i, j)
        columns = self._from_ties(block)
        if self.attributes:
            columns |= self._borrowed(block)
        if self.away_grouping.any():
            # The more ties keep to the groups, the less outsiders can tell of those within one.
            within = self._within_away(i, j)
            for name, values in columns.items():
                if values.dtype != bool:
                    columns[name] = values * (1 - self.homophily * within)
            columns["within a group that is away"] = within
        columns |= self._likeness(block) | self._from_related(block)
        for name, values in self.of_nodes.items():
            columns[f"source: {name}"] = values.take(i)
            columns[f"target: {name}"] = values.take(j)
        return columns

    def offsets(self, i: np.ndarray, j: np.ndarray) -> np.ndarray | float:
        """Return the part of each pair's log-odds that is not fitted."""
        if not self.away_grouping.any():
            return 0
        return self.size_offsets[i] * self._within_away(i, j)

    def are_near(self, i: np.ndarray, j: np.ndarray) -> np.ndarray:
        """Say which pairs are within two steps, of which the first may be to a look-alike."""
        block = Block(i, j)
        n_paths = block.paths(self.circles + self.look_alikes, self.circles_T)
        return (n_paths > 0) | self._within_away(i, j)

    def _within_away(self, i: np.ndarray, j: np.ndarray) -> np.ndarray:
        return self.away[i] & (self.away_grouping[i] == self.away_grouping[j])

    def _states(self) -> Columns:
        """Return how much is known of each node, which sets the baseline for its pairs."""
        known = self.known
        states = {"silent": known.state == SILENT, "absent": ~self.present}
        if known.two_mode:
            states["second side"] = known.sides == 1
        if self.away_grouping.any():
            states["absent with its group"] = self.away & ~self.present
        return states

    def _degrees(self) -> Columns:
        """Return how active each node is (9%), and how active its neighbours are (11%)."""
        known = self.known
        U = known.U
        groups = self.away_grouping
        columns = {}
        for name, count, is_counted, partners in [
            ("ties sent", known.A.sum(axis=1), known.answered, self.present),
            ("ties received", known.A.sum(axis=0), self.present, known.answered),
        ]:
            one_tie = partners.mean()  # what is seen of one tie in the whole network
            expected = self.block_model.expected_ties(partners)
            ratio = (count + one_tie) / (expected + one_tie)
            own = _centred(np.log(ratio), is_counted)
            # Outsiders can tell who in a closed group is more active, but not how active all are.
            group_means = np.bincount(groups, own) / np.bincount(groups).clip(1)
            own -= self.homophily * self.away * group_means[groups]
            columns[name] = own
            columns[f"neighbours' {name}"] = U @ own / (U @ is_counted + 1)
        for name, other in self.related.items():
            degree = np.log1p(other.U.sum(axis=1))
            columns[f"degree in {name}"] = _centred(degree, other.state != MISSING)
        return columns

    def _from_ties(self, block: Block) -> Columns:
        """Return the tie in return, shared neighbours (6%), and collaborative filtering (6%).

        Collaborative filtering (Breese, Heckerman and Kadie 1998) finds the nodes with like ties:
        those whose neighbourhoods overlap the source's. It takes the share of them that named the
        target. We weigh each by the cube of that overlap, as a cosine. The target's own share of
        the weight is a feature too.
        """
        known = self.known
        share_answered = float(known.answered.mean())
        cosines = self.circles[block.rows] @ self.circles_T
        weights = cosines - cosines.multiply(self.itself[block.rows])
        weights = weights**3
        of_all = _divided_rows(weights, weights.sum(axis=1) + 1e-3)
        of_respondents = _divided_rows(weights, weights @ known.answered + 1e-3)
        share = block.read(of_respondents @ known.A)
        log_share = np.log1p(share / tuning.RARE_SHARE)
        shared = block.paths(known.U, known.U)
        columns = {
            "shared neighbours": np.log1p(shared / share_answered),
            "overlap of neighbourhoods": block.read(of_all),
            "named by nodes with like ties, root": np.sqrt(share),
            "named by nodes with like ties, log": log_share,
        }
        if known.directed:
            returned = block.entries(self.received) > 0
            shared = block.paths(self.received, known.A)
            columns |= {
                "named by the same nodes": np.log1p(shared / share_answered),
                "tie in return": returned,
                "tie in return × named by nodes with like ties": returned * log_share,
            }
        return columns

    def _borrowed(self, block: Block) -> Columns:
        """Return the ties of the look-alikes (42%), and of each attribute's bins (32%)."""
        weight = block.entries(self.look_alikes) + block.back.entries(self.look_alikes)
        share = block.entries(self.borrowed)
        columns = {
            "is a look-alike": np.sqrt(weight),
            "ties of look-alikes": share,  # which keeps the highest chances calibrated
            "ties of look-alikes, root": np.sqrt(share),
        }
        for name, ties in self.group_ties.items():
            columns |= {
                f"ties of source's {name} with target": ties.with_nodes(block),
                f"ties of target's {name} with source": ties.with_nodes(block.back),
                f"ties between their groups of {name}": ties.with_groups(block),
            }
        return columns

    def _likeness(self, block: Block) -> Columns:
        """Return how alike the two are in each attribute (11%)."""
        columns = {}
        for attribute in self.attributes:
            cosines = attribute.cosines(block.rows, block.columns).take(block.cells)
            columns[f"alike in {attribute.label}"] = cosines
            if not attribute.is_category:  # yet its numbers may be mere codes
                bins = attribute.bins[block.i]
                same = bins == attribute.bins[block.j]
                # It is 0 for two blanks. Being a number and no boolean, it gets the full penalty.
                columns[f"same group of {attribute.label}"] = same * np.sign(bins)
            if attribute.words is not None:  # a few shared words already say much
                columns[f"alike in {attribute.label}, root"] = np.sqrt(cosines.clip(0))
        return columns

    def _from_related(self, block: Block) -> Columns:
        """Return the pair's tie in each related network, and the tie in return there (75%)."""
        columns = {}
        for name, other in self.related.items():
            directions = {"tie": block}
            if other.directed:
                directions["tie in return"] = block.back
            for tie, pairs in directions.items():
                weights = pairs.entries(other.W)
                columns[f"{tie} in {name}"] = weights > 0
                columns[f"{tie} in {name}: weight"] = weights
                columns[f"{tie} in {name}: unknown"] = other.unknown(pairs.i, pairs.j)
        return columns


class GroupTies:
    """The known ties of the `bins` of one attribute, over those that degrees alone would give."""

    def __init__(self, known: KnownPairs, bins: np.ndarray) -> None:
        A = known.A
        present = known.state != MISSING
        one_hot = eye_array(bins.max() + 1, dtype=np.float32, format="csr")
        members = one_hot[bins].T.tocsr()
        self.bins = bins
        self.by_node = members @ (A + A.T)
        self.by_group = members @ A @ members.T
        self.share_of_senders = members @ known.answered / known.answered.sum()
        self.share_of_receivers = members @ present / present.sum()
        self.sent = A.sum(axis=1)
        self.received = A.sum(axis=0)

    def with_nodes(self, block: Block) -> np.ndarray:
        """Compare the ties, in either direction, between each source's group and the target."""
        group = self.bins[block.i]
        expected = self.share_of_senders[group] * self.received[block.j]
        expected += self.share_of_receivers[group] * self.sent[block.j]
        return _log_ratio(block.read(self.by_node[self.bins[block.rows]]), expected)

    def with_groups(self, block: Block) -> np.ndarray:
        """Compare the ties from each source's group to the target's group."""
        sources = self.bins[block.rows]
        targets = self.bins[block.columns]
        ties = self.by_group
        sent = ties.sum(axis=1)[sources]
        received = ties.sum(axis=0)[targets]
        expected = np.outer(sent, received) / max(ties.sum(), 1)
        counts = ties[sources][:, targets].toarray()
        return _log_ratio(counts, expected).take(block.cells)


def _log_ratio(count: np.ndarray, expected: np.ndarray) -> np.ndarray:
    return np.log((count + 0.5) / (expected + 0.5))


def _centred(values: np.ndarray, is_known: np.ndarray) -> np.ndarray:
    """Subtract the mean of the known values. An unknown one becomes that mean, 0."""
    mean = values @ is_known / max(is_known.sum(), 1)
    return ((values - mean) * is_known).astype(np.float32)


def _divided_rows(M: csr_array, divisors: np.ndarray) -> csr_array:
    return (diags_array(1 / divisors, dtype=np.float32) @ M).tocsr()
