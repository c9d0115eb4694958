"""Repair a draw of ties, so that every node has its true degree and none passes the cap."""

from collections import defaultdict

import numpy as np
from scipy.sparse import csr_array

from cgin.methods.named import tuning
from cgin.methods.named.stubs import room_of, stubs_of
from cgin.problem import KnownPairs
from cgin.problem.observed.gaps import NamelessNodes
from cgin.problem.observed.pairs import entries


class Options(dict):
    """By node, the arcs that could give it a new neighbour, and their weights.

    They are worked out when first needed, and then serve every draw.
    """

    def __init__(self, known: KnownPairs, chances: csr_array) -> None:
        self.known = known
        self.chances = chances
        self.stubs = stubs_of(known)
        self.room = room_of(known)

    def __missing__(self, node: int) -> tuple[np.ndarray, np.ndarray]:
        others = np.flatnonzero(self.stubs)
        sent = np.insert(others[:, None], 0, node, axis=1)
        arcs = np.vstack([sent, sent[:, ::-1]])
        i, j = arcs.T
        is_new = entries(self.known.U, i, j) == 0
        has_room = self.room[i] > 0
        arcs = arcs[is_new & has_room & self.known.unknown(i, j)]
        self[node] = arcs, entries(self.chances, *arcs.T) + tuning.LEAST_CHANCE
        return self[node]


class StubMatching:
    """One draw of new neighbours.

    A node that is short of its degree seeks a partner among its `options`. If none has a stub or a
    place in its list to spare, a drawn tie makes way, and its other end seeks in its turn. That is
    a random walk along an augmenting path.
    """

    def __init__(self, options: Options, rng: np.random.Generator) -> None:
        self.options = options
        self.known = options.known
        self.rng = rng
        self.stubs = options.stubs.copy()
        self.room = options.room.copy()
        self.joined: dict[int, dict] = defaultdict(dict)  # node: {new neighbour: the arc}

    def repaired(self, drawn: np.ndarray, later: NamelessNodes) -> np.ndarray:
        """Return the `drawn` ties that fit, and more for stubs that `later` nodes cannot take."""
        seen = self.known.seen
        has_degree = np.isfinite(self.stubs[drawn])
        is_new = entries(self.known.U, *drawn.T) == 0
        takes_stub = is_new & has_degree.any(axis=1)
        dropped = []
        for u, v in self.rng.permutation(drawn[takes_stub]).tolist():
            if v in self.joined[u]:
                continue
            if self.stubs[u] and self.stubs[v] and self.room[u]:
                self._join(u, v)
            else:
                dropped.append(u if self.stubs[u] else v)

        n_added = 0
        for _ in range(tuning.SWAPS + self.owed().sum()):
            short = self._short(later)
            if not len(short):
                break
            n_added += self._seek(self.rng.choice(short), may_take=True)
        # Keep as many ties as were drawn, as far as others have stubs to spare.
        for node in dropped[n_added:]:  # or else draws would have about 6% too few ties
            if self.stubs[node]:
                self._seek(node, may_take=False)

        # The arcs that take no stub come last, as far as the cap allows.
        arcs = {arc for own in self.joined.values() for arc in own.values()}
        kept = np.array(sorted(arcs), int).reshape(-1, 2)
        returns = np.isin(seen.pair_ids(drawn), seen.pair_ids(kept[:, ::-1]))
        is_free = ~takes_stub | (returns & seen.directed)
        ties = np.vstack([seen.ends, kept, drawn[is_free]])
        return ties[seen.within_cap(ties)][len(seen.ends) :]

    def owed(self) -> np.ndarray:
        """Return how far each node is short of its true degree."""
        return np.nan_to_num(self.stubs, posinf=0).astype(int)

    def _short(self, later: NamelessNodes) -> np.ndarray:
        """Return the nodes with more stubs than the `later` nodes could take.

        Each of those is on one side and in one group.
        """
        known = self.known
        owed = self.owed()
        groups = np.zeros_like(owed) if known.groups is None else known.groups + 1
        needed = np.zeros((2, groups.max() + 1))  # by each side, in each group
        np.maximum.at(needed, (known.sides, groups), owed)
        offered = np.bincount(1 - later.sides, minlength=2) if known.two_mode else later.count
        spare = offered - needed.sum(axis=1)
        most = needed[known.sides, groups] + spare[known.sides]
        return np.flatnonzero(owed > most.clip(0))

    def _seek(self, node: int, may_take: bool) -> bool:
        """Give `node` a partner, drawn by the chances. Say whether there is now one tie more."""
        arcs, weights = self.options[node]
        partners = arcs.sum(axis=1) - node
        allowed = ~np.isin(partners, list(self.joined[node]))
        is_spare = allowed & (self.stubs[partners] > 0)
        is_spare &= self.room[arcs[:, 0]] > 0
        has_spare = is_spare.any()
        if has_spare or not may_take:
            allowed = is_spare
        if not allowed.any():
            return False
        weights = weights * allowed
        u, v = self.rng.choice(arcs, p=weights / weights.sum())
        if not self.room[u]:
            self._unjoin([arc for arc in self.joined[u].values() if arc[0] == u])
        for end in (u, v):
            if not self.stubs[end]:
                self._unjoin(list(self.joined[end].values()))
        self._join(u, v)
        return has_spare

    def _join(self, u: int, v: int) -> None:
        self.joined[u][v] = u, v
        self.joined[v][u] = u, v
        self.stubs[[u, v]] -= 1
        self.room[u] -= 1

    def _unjoin(self, arcs: list) -> None:
        """Take away one of the `arcs`, at random."""
        u, v = self.rng.choice(arcs)
        del self.joined[u][v]
        del self.joined[v][u]
        self.stubs[[u, v]] += 1
        self.room[u] += 1
