"""Hold unknown pairs to the nodes' true degrees, and to a cap: first their chances, then each draw.

A node's stubs are the neighbours that it is known to lack. Nameless nodes that a later step adds
may take some of them. An arc that only returns a known one takes none. A node's room is how many
more it may name under the cap.
"""

from collections import defaultdict

import numpy as np
from scipy.sparse import csr_array
from scipy.special import expit, logit

from cgin.methods.named import tuning
from cgin.problem import KnownPairs
from cgin.problem.observed.gaps import NamelessNodes
from cgin.problem.observed.pairs import entries

ALMOST_CERTAIN = 1 - 1e-6


def stubs_of(known: KnownPairs) -> np.ndarray:
    """Return each node's stubs, which are without limit where its degree is not known."""
    seen = known.seen
    degrees = np.full(known.n, np.inf)
    if seen.degrees is not None:
        degrees[: seen.n_named] = np.nan_to_num(seen.degrees, nan=np.inf)
    return degrees - known.U.sum(axis=1)


def room_of(known: KnownPairs) -> np.ndarray:
    """Return how many more each node may name, which is without limit if there is no cap."""
    cap = known.seen.cap or np.inf
    return cap - np.diff(known.A.indptr)


def scale_to_stubs(
    known: KnownPairs,
    pairs: np.ndarray,
    chances: np.ndarray,
    n_nameless: int,
) -> None:
    """Scale each node's odds until its expected new neighbours are as many as its stubs.

    This is iterative proportional fitting (Deming and Stephan 1940), on the odds. It changes
    `chances` in place.
    """
    stubs = stubs_of(known)
    is_new = entries(known.U, *pairs.T) == 0
    i, j = pairs[is_new].T
    log_odds = logit(chances[is_new].clip(0, ALMOST_CERTAIN))
    # Where both directions are unknown, two arcs may make one neighbour.
    ties_per_pair = max(known.seen.ties_per_pair, 1)
    worth = np.where(known.unknown(j, i), 1 / ties_per_pair, 1)
    degree = known.U.sum(axis=1)
    to_nameless = (degree + 1) * n_nameless / known.n
    shift = np.where(stubs, 0, -np.inf)
    has_stubs = np.isfinite(stubs) & (stubs > 0)
    for _ in range(tuning.SCALING_STEPS):
        p = worth * expit(log_odds + shift[i] + shift[j])
        expected = to_nameless * np.exp(shift) + 1e-9
        expected += np.bincount(i, p, known.n)
        expected += np.bincount(j, p, known.n)
        step = np.log(stubs[has_stubs] / expected[has_stubs])
        # Half a step, as the other end of each pair moves too.
        shift[has_stubs] += step.clip(-4, 4) / 2
    chances[is_new] = expit(log_odds + shift[i] + shift[j])


def scaled_to_room(
    room: np.ndarray,
    sources: np.ndarray,
    chances: np.ndarray,
) -> np.ndarray:
    """Return chances that add up to at most each source's `room`, and in all to as much as before.

    The regression has the total right. What one source has no room for thus goes to the others.
    """

    def most_growth(p: np.ndarray) -> np.ndarray:
        totals = np.bincount(sources, p, len(room))
        return room / (totals + 1e-9)

    p = chances.astype(float)
    for _ in range(tuning.SCALING_STEPS):
        wanted = chances.sum() / (p.sum() + 1e-9)
        scaled = p * most_growth(p).clip(max=wanted)[sources]
        p = scaled / (1 - p + scaled)  # it scales the odds, so that no chance passes 1
    p *= most_growth(p).clip(max=1)[sources]
    return p.clip(max=ALMOST_CERTAIN)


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
        weights = entries(self.chances, *arcs.T) + tuning.LEAST_CHANCE
        self[node] = arcs, weights
        return self[node]


class StubMatching:
    """The repair of one draw of ties, so that every node has its true degree and keeps to the cap.

    A node that is short of its degree seeks a partner among its `options`. If none has a stub or a
    place in its list to spare, a drawn tie makes way, and its other end seeks in its turn. That is
    a random walk along an augmenting path.
    """

    def __init__(self, options: Options, rng: np.random.Generator) -> None:
        self.options = options
        self.rng = rng
        self.stubs = options.stubs.copy()
        self.room = options.room.copy()
        self.joined: dict[int, dict] = defaultdict(dict)  # node: {new neighbour: the arc}

    def repaired(self, drawn: np.ndarray, later: NamelessNodes) -> np.ndarray:
        """Return the `drawn` ties that fit, and more for stubs that `later` nodes cannot take."""
        known = self.options.known
        seen = known.seen
        has_degree = np.isfinite(self.stubs[drawn])
        is_new = entries(known.U, *drawn.T) == 0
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
        turned = seen.pair_ids(kept[:, ::-1])
        returns = np.isin(seen.pair_ids(drawn), turned)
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
        seen = self.options.known.seen
        sides = seen.side_of
        groups = seen.group_of  # the last column of `needed` is for no known group
        owed = self.owed()
        needed = np.zeros((2, groups.max() + 2))  # by each side, in each group
        np.maximum.at(needed, (sides, groups), owed)
        offered = np.bincount(1 - later.sides, minlength=2) if seen.two_mode else later.count
        spare = offered - needed.sum(axis=1)
        most = needed[sides, groups] + spare[sides]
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
            own = self.joined[u].values()
            self._unjoin([arc for arc in own if arc[0] == u])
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
