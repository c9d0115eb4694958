"""Everything that is known about a network: what was observed, and its gaps."""

import logging
from collections.abc import Hashable, Iterable, Iterator
from copy import copy
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from cgin.checks import MAX_NAMED_NODES, MAX_UNKNOWN_PAIRS, TooLargeError
from cgin.problem.missingness.mechanisms import MECHANISMS, Mechanism
from cgin.problem.observed.gaps import (
    BOTH_SIDES,
    NO_PAIRS,
    NOBODY,
    Frontier,
    NamelessNodes,
    UnknownPairs,
)
from cgin.problem.observed.network import ObservedNetwork
from cgin.problem.observed.pairs import (
    ANSWERED,
    MISSING,
    SILENT,
    Pairs,
    PairStates,
    as_matrix,
    blocks,
    entries,
)

logger = logging.getLogger(__name__)
BLOCK = 200_000  # pairs


@dataclass(frozen=True, repr=False, eq=False)
class Observation(ObservedNetwork):
    """A network and its gaps. It is everything that is known, and all that a method is given.

    Make one with `observe`. Nodes have positions. The observed ones come first, then the missing
    ones that have names, and then the nameless.

    A node's ties can be unknown in three ways. A *silent* node, or non-respondent, is observed: it
    gave no answers, but others may have named it. An *absent* node has a name and no known tie. A
    *nameless* node is only counted. `n_missing` counts the absent and the nameless together.

    Attributes
    ----------
    nodes : numpy.ndarray
        The names of the observed nodes. Non-respondents are among them.
    ends : numpy.ndarray
        A row for each observed tie, with the positions of its two ends in the order listed.
    directed : bool
        Whether a tie points from its first end to its second.
    weight : str or None
        The edge attribute that holds the weights.
    signs : tuple of str
        Further edge attributes with two or three values, such as + and −. Samples fill them in.
    attributes : pandas.DataFrame
        The attributes to predict from, a row for each node that has a name.
    analysed : tuple of str
        Those of them that an analysis will use, and that a model must therefore not set aside.
    related : dict
        Other networks of the same nodes, by name.
    degrees : numpy.ndarray or None
        The true number of neighbours of each node that has a name, with NaN where not known.
    named : UnknownPairs
        The gap among nodes that have names: who is silent, who is absent, and which pairs were left
        blank. It is false if there is none.
    nameless : NamelessNodes
        The gap of nodes that have none. It is false if there is none.
    ruled_out : numpy.ndarray
        A row for each pair that cannot have a tie. In a directed network, that is one direction.
    groups : numpy.ndarray or None
        A number for each named node, if no tie joins two groups. It is −1 where not known.
    mechanism : Mechanism
        How nodes are thought to have gone missing. Its `name` is the word that was given.
    notes : tuple of str
        What was assumed or left out in making the observation.
    """

    degrees: np.ndarray | None = None
    named: UnknownPairs = field(default_factory=UnknownPairs)
    nameless: NamelessNodes = field(default_factory=NamelessNodes)
    ruled_out: np.ndarray = field(default_factory=NO_PAIRS.copy)
    groups: np.ndarray | None = None
    mechanism: Mechanism = MECHANISMS["uniform"]
    notes: tuple[str, ...] = ()

    # The gaps

    @property
    def facts(self) -> set[str]:
        """The names of the facts that a method must be able to use."""
        named = self.named
        has_attributes = self.attributes.shape[1]
        held = {
            "absent": len(named.absent),
            "nonrespondents": len(named.silent) or len(named.blank),
            "cap": named and named.cap,
            "attributes": named and has_attributes,
            "related": named and self.related,
            "degrees": self.degrees is not None,
            "nameless": self.nameless,
            "observed_attributes": self.nameless and not named and has_attributes,
            "within": self.nameless and self.groups is not None,
        }
        return set(filter(held.get, held))

    @property
    def is_named(self) -> bool:
        """Whether some ties are unknown, but every node has a name."""
        return bool(self.named) and not self.nameless

    @property
    def fills_to_whole(self) -> bool:
        """Whether filling its gaps gives the whole network, or only a crawl and its frontier."""
        if self.nameless:
            return not isinstance(self.nameless, Frontier)
        return not self.mechanism.is_crawl

    @property
    def missing(self) -> np.ndarray:
        """The names of the absent nodes. Unlike `n_missing`, it leaves out the nameless."""
        return self.named.absent

    @cached_property
    def nonrespondents(self) -> np.ndarray:
        """For each observed node, whether it is silent: its own account of its ties is lacking."""
        return np.bincount(self.named.silent, minlength=self.n_observed) > 0

    @property
    def respondents(self) -> np.ndarray:
        """The positions of the observed nodes that are not silent."""
        return np.flatnonzero(~self.nonrespondents)

    @property
    def blank_pairs(self) -> np.ndarray:
        """A row for each single pair that was left blank. These are a part of `unknown_pairs`."""
        return self.named.blank

    @property
    def cap(self) -> int | None:
        """The most ties that a respondent could name, or None."""
        return self.named.cap

    @property
    def count_range(self) -> tuple[int, int] | None:
        """The least and the most nameless nodes that there may be, or None if that is known."""
        return self.nameless.count_range

    # The nodes

    @property
    def n_named(self) -> int:
        """The number of all nodes that have names, observed or absent. See also `named.count`."""
        return self.n_observed + len(self.missing)

    @property
    def n_missing(self) -> int:
        """The number of missing nodes, named or nameless."""
        return len(self.missing) + self.nameless.count

    @property
    def size(self) -> int:
        """The number of nodes in the whole network."""
        return self.n_observed + self.n_missing

    @property
    def is_lost(self) -> np.ndarray:
        """For every position, whether its node is silent, absent or nameless."""
        return np.append(self.nonrespondents, np.ones(self.n_missing, bool))

    @property
    def lost_share(self) -> float:
        """The share of the whole network's nodes that are missing or did not respond."""
        return (self.named.count + self.nameless.count) / self.size

    @property
    def names(self) -> np.ndarray:
        """The names of the observed nodes, and then `missing`."""
        return np.append(self.nodes, self.missing)

    @cached_property
    def positions(self) -> dict[Hashable, int]:
        """The position of each of `names`."""
        return {name: i for i, name in enumerate(self.names)}

    def positions_of(self, names: Iterable[Hashable]) -> np.ndarray:
        """Return the positions of some of `names`."""
        return np.array([self.positions[name] for name in names], dtype=int)

    @cached_property
    def sides(self) -> np.ndarray | None:
        """In a two-mode network, 0 or 1 for every position, and otherwise None."""
        if self.node_sides is None:
            return None
        return np.append(self.node_sides, self.nameless.sides)

    @property
    def side_of(self) -> np.ndarray:
        """The same as `sides`, but with one mode it is 0 for every position."""
        if self.sides is None:
            return np.zeros(self.size, np.int8)
        return self.sides

    @property
    def partner_sides(self) -> np.ndarray:
        """The side that each observed node's neighbours are on. With one mode, it is 0."""
        return self.side_of[: self.n_observed] ^ self.two_mode

    @property
    def group_of(self) -> np.ndarray:
        """For every position, the group that its ties keep within, or −1 if it may be in any."""
        groups = np.full(self.size, -1)
        if self.groups is not None:
            groups[: self.n_named] = self.groups
        return groups

    @cached_property
    def open_nodes(self) -> np.ndarray:
        """The positions of the nodes whose ties are inferred. Each has a column in a result."""
        silent = np.union1d(self.named.silent, self.blank_pairs[:, 0])
        return np.append(silent, np.arange(self.n_observed, self.size))

    # What the true degrees fix

    @property
    def stubs(self) -> np.ndarray:
        """Each observed node's true degree less its observed one, or NaN if that is not known."""
        if self.degrees is None:
            return np.full(self.n_observed, np.nan)
        return self.degrees[: self.n_observed] - self.observed_degrees

    @property
    def has_true_degree(self) -> np.ndarray:
        """For each observed node, whether it is a respondent whose true degree is known."""
        return np.isfinite(self.stubs) & ~self.nonrespondents

    @property
    def respondents_lack_ties(self) -> bool:
        """Whether any respondent is known to have stubs."""
        return self.stubs[self.has_true_degree].any()

    @property
    def stubs_to_nameless(self) -> np.ndarray:
        """Each observed node's stubs, less as many as the nodes that have names could take up."""
        n_silent = self._possible_partners(self.named.silent)
        if self.directed:
            room = np.where(self.nonrespondents, self.n_observed, n_silent)
        else:
            room = self.nonrespondents * n_silent
        room += np.bincount(self.blank_pairs.ravel(), minlength=self.n_observed)
        room += self._possible_partners(np.arange(self.n_observed, self.n_named))
        return self.stubs - room

    def _possible_partners(self, nodes: np.ndarray) -> np.ndarray:
        """Count, for each observed node, those of `nodes` that its side and its group allow."""
        groups = self.group_of
        table = np.zeros((groups.max() + 2, 2), int)  # the last row is for no known group
        np.add.at(table, (groups[nodes], self.side_of[nodes]), 1)
        # A node of no known group may be anyone's partner, and anyone may be its partner.
        in_all = table.sum(axis=0)
        table += table[-1]
        table[-1] = in_all
        return table[groups[: self.n_observed], self.partner_sides]

    @property
    def fewest_nameless(self) -> np.ndarray:
        """The fewest nameless nodes, on each side, that give every node its true degree.

        Where ties keep within groups, each group needs nameless nodes of its own.
        """
        groups = self.group_of[: self.n_observed]
        needs = np.zeros((groups.max() + 2, 1 + self.two_mode))  # the last row is for no group
        np.fmax.at(needs, (groups, self.partner_sides), self.stubs_to_nameless)
        for_groups = needs[:-1].sum(axis=0)
        return np.maximum(for_groups, needs[-1]).astype(int)

    # The pairs

    @property
    def impossible(self) -> bool:
        """Whether some pairs are said to be impossible, by `ruled_out` or by `groups`."""
        return len(self.ruled_out) > 0 or self.groups is not None

    def unknown_pairs(self) -> np.ndarray:
        """Return the positions of all pairs that may have a tie that was not observed.

        A directed network has a row for each direction that is unknown.
        """
        pairs = KnownPairs(self).all_unknown()
        return pairs[np.argsort(self.pair_ids(pairs))]

    def pair_ids(self, pairs: np.ndarray) -> np.ndarray:
        """Return a number for each pair, which two pairs share only if they are the same tie."""
        if not self.directed:
            pairs = np.sort(pairs, axis=1)
        u, v = pairs.astype(np.int64).T
        return u * self.size + v

    def within_cap(self, ends: np.ndarray) -> np.ndarray:
        """Mark the ties that their sources had room to name. Those listed first have it first."""
        sources = pd.Series(ends[:, 0])
        named_before = sources.groupby(sources).cumcount().to_numpy()
        return named_before < (self.cap or np.inf)

    # Other observations

    def among(self, observed: np.ndarray, absent: np.ndarray = NOBODY) -> "Observation":
        """Return the part with the nodes `observed`, and with `absent` as its only missing ones."""
        named = np.append(observed, absent)
        position = np.full(self.n_named, -1, np.int32)
        position[named] = np.arange(len(named))

        def renumbered(pairs: np.ndarray, n: int) -> tuple[np.ndarray, np.ndarray]:
            """Return the pairs among the part's first `n` nodes, and a mask of those."""
            pairs = position[pairs]
            inside = (pairs >= 0) & (pairs < n)
            stays = np.logical_and(*inside.T)
            return pairs.compress(stays, axis=0), stays

        ends, stays = renumbered(self.ends, len(observed))
        attributes = self.attributes
        if attributes.shape[1]:
            attributes = attributes.iloc[named].reset_index(drop=True)
        return replace(
            self,
            nodes=self.nodes[observed],
            ends=ends,
            node_data=self.node_data[named],
            edge_data=self.edge_data[stays],
            node_sides=None if self.node_sides is None else self.node_sides[named],
            attributes=attributes,
            degrees=None,  # they count neighbours outside the part
            named=UnknownPairs(
                silent=np.flatnonzero(self.nonrespondents[observed]),
                absent=self.names[absent],
                blank=renumbered(self.blank_pairs, len(observed))[0],
                cap=self.cap,
            ),
            nameless=NamelessNodes(),
            ruled_out=renumbered(self.ruled_out, len(named))[0],
            groups=None if self.groups is None else self.groups[named],
        )

    def without_nameless(self) -> "Observation":
        """Return the nodes that have names. Their true degrees still count nameless neighbours."""
        return replace(self, nameless=NamelessNodes())

    def with_note(self, note: str) -> "Observation":
        """Return this observation with one more of its `notes`."""
        return replace(self, notes=(*self.notes, note))

    def with_warning(self, note: str) -> "Observation":
        """The same, and log the note."""
        logger.warning(note)
        return self.with_note(note)

    def with_mechanism(self, mechanism: Mechanism) -> "Observation":
        """Return this observation under another mechanism. It shares the cached matrices."""
        if mechanism is self.mechanism:
            return self
        other = copy(self)
        object.__setattr__(other, "mechanism", mechanism)
        return other

    def with_count(
        self,
        count: int,
        count_range: tuple[int, int] | None = None,
        share: float | None = None,
    ) -> "Observation":
        """Return this observation with so many nameless nodes.

        With two modes, the second side gets its `share` of them, as far as the true degrees allow.
        By default that is its share so far, or else its share of the named nodes.
        """
        sides = self.nameless.sides
        if self.node_sides is not None:
            if share is None:
                share = np.mean(sides if len(sides) else self.node_sides)
            first_needs, second_needs = self.fewest_nameless
            spare = max(count - first_needs, 0)
            second = max(int(count * share + 0.5), second_needs)
            second = min(second, spare)
            sides = BOTH_SIDES.repeat([count - second, second])
        nameless = replace(self.nameless, count=count, count_range=count_range, sides=sides)
        return replace(self, nameless=nameless)

    def with_drawn_count(
        self,
        rng: np.random.Generator,
        rank: float | None = None,
    ) -> "Observation":
        """Return this observation with a draw of what is not known of the nameless nodes' number.

        The count is as likely below `nameless.count` as above it, and spread evenly on each side.
        A `rank` from 0 to 1 takes that quantile of it, in place of a random one. Unless their sides
        are known, each node is on a side as often as the named nodes suggest.
        """
        seen = self
        gap = self.nameless
        if gap.count_range and self.fills_to_whole:
            least, most = gap.count_range
            if rank is None:
                rank = rng.random()
            quantile = np.interp(rank, [0, 0.5, 1], [least, gap.count, most])
            seen = self.with_count(round(quantile))
        if self.node_sides is None or not gap or gap.sides_known or self.degrees is not None:
            return seen
        first, second = np.bincount(self.node_sides, minlength=2)
        share = rng.beta(second + 1, first + 1)
        count = seen.nameless.count
        on_second = rng.random(count) < share
        return seen.with_count(count, share=on_second.sum() / max(count, 1))

    def __repr__(self) -> str:
        n_silent = len(self.named.silent)
        kinds = {
            f"{n_silent} non-respondents": n_silent,
            "directed": self.directed,
            "weighted": self.weight,
            "two-mode": self.two_mode,
        }
        parts = [
            f"{self.n_observed} observed nodes",
            f"{self.n_missing} missing",
            *filter(kinds.get, kinds),
        ]
        return f"Observation({', '.join(parts)}, mechanism {self.mechanism.name})"


class KnownPairs(PairStates):
    """What `seen` knows of every pair: a tie, no tie, or nothing. It lists the last kind.

    Attributes
    ----------
    A : scipy.sparse.csr_array
        The ties that are known to exist, from row to column.
    U : scipy.sparse.csr_array
        The same without directions.
    """

    def __init__(self, seen: Observation) -> None:
        self.seen = seen
        state = np.full(seen.size, MISSING)
        state[: seen.n_observed] = np.where(seen.nonrespondents, SILENT, ANSWERED)
        super().__init__(state, seen.directed, self._matrix(seen.blank_pairs))
        self.A = self._matrix(seen.ends)
        self.U = self.A.maximum(self.A.T)
        self.ruled_out = self._matrix(seen.ruled_out)
        self.groups = seen.groups
        self.two_mode = seen.two_mode
        self.sides = seen.side_of
        self.block_rows = BLOCK // self.n + 1

    def _matrix(self, pairs: np.ndarray) -> csr_array:
        M = as_matrix(pairs, self.seen.size, np.ones(len(pairs), np.float32))
        if not self.seen.directed:
            M += M.T
        return M.sign()

    def possible(self, i: np.ndarray, j: np.ndarray) -> np.ndarray:
        """Say which pairs could have a tie at all. A node of no known group may be in any."""
        possible = i != j
        if self.two_mode:
            possible = self.sides[i] != self.sides[j]
        if self.groups is not None:
            n_nameless = self.n - len(self.groups)
            groups = np.pad(self.groups, (0, n_nameless), constant_values=-1)
            first = groups[i]
            second = groups[j]
            possible &= (first == second) | (first < 0) | (second < 0)
        if self.ruled_out.nnz:
            possible &= entries(self.ruled_out, i, j) == 0
        return possible

    def unknown(self, i: np.ndarray, j: np.ndarray) -> np.ndarray:
        """Say which pairs may or may not have a tie."""
        return super().unknown(i, j) & self.possible(i, j) & (entries(self.A, i, j) == 0)

    def pairs_of(self, nodes: np.ndarray) -> Iterator[Pairs]:
        """Yield, in blocks, the pairs that are unknown because `nodes` are silent or missing."""
        j = np.arange(self.n)
        is_other = ~np.isin(j, nodes)
        for block in blocks(nodes, self.block_rows):
            i = block[:, None]  # so each mask has a row for one of them, and a column for any node
            keep = self.unreported(i, j) & self.possible(i, j)
            if self.directed:
                yield _marked(block, keep)
                received = (self.state[i] == MISSING) & is_other & self.possible(j, i)
                yield _marked(block, received)[::-1]
            else:
                # Each pair once, from the end of which less is known.
                lead = self.state[i] - self.state
                is_first = (lead == 0) & (i < j)
                keep &= is_other | (lead > 0) | is_first
                keep[self.A[block].nonzero()] = False
                yield _marked(block, keep)

    def blank_pairs(self) -> Iterator[Pairs]:
        """Yield, in blocks, the pairs that a respondent left blank."""
        with_blanks = np.flatnonzero(np.diff(self.blank.indptr))
        for block in blocks(with_blanks, self.block_rows):
            rows, j = self.blank[block].nonzero()
            i = block[rows]
            keep = self.unknown(i, j) & ~self.unreported(i, j)
            keep &= self.directed | (i < j)
            yield i[keep], j[keep]

    def unknown_blocks(self) -> Iterator[Pairs]:
        """Yield every unknown pair once, in blocks."""
        yield from self.pairs_of(np.flatnonzero(~self.answered))
        yield from self.blank_pairs()

    def all_unknown(self) -> np.ndarray:
        """Return a row for each unknown pair."""
        check_size(self.seen)
        blocks = map(np.column_stack, self.unknown_blocks())
        return np.vstack([NO_PAIRS, *blocks], dtype=int)


def _marked(rows: np.ndarray, mask: np.ndarray) -> Pairs:
    """Return the pairs that `mask` marks, where its rows stand for the nodes `rows`."""
    row, column = mask.nonzero()
    return rows[row], column


def check_size(seen: Observation) -> None:
    """Refuse an observation with too many pairs to give each a chance."""
    n_open = len(seen.open_nodes)
    if seen.size > MAX_NAMED_NODES or seen.size * n_open > MAX_UNKNOWN_PAIRS:
        raise TooLargeError(
            f"{n_open:,} of {seen.size:,} nodes have unknown ties. Where it is known who is "
            f"missing, the limit is {MAX_NAMED_NODES:,} nodes, and {MAX_UNKNOWN_PAIRS:,} for the "
            "product of the two numbers. Take one part of the network at a time."
        )
