"""The default method, "masked": each gap is filled in turn, by the method that is made for it."""

from dataclasses import replace

import numpy as np

from cgin.edge_models import EdgeModel, LearntEdges
from cgin.methods import named, regrow
from cgin.methods.interface import Method
from cgin.methods.named.stubs import Options, StubMatching
from cgin.methods.regrow import Settings
from cgin.methods.samples import completed
from cgin.problem import KnownPairs, Observation
from cgin.problem.observed.gaps import NamelessNodes, UnknownPairs
from cgin.problem.observed.pairs import as_matrix

# To expect a number of ties, count them in up to so many draws, with about so many ties in all.
MOST_DRAWS = 30
COUNTED_TIES = 50_000
# Under a tight cap, a draw may give a group too few nameless nodes to meet its true degrees.
ATTEMPTS = 20


def fit(
    seen: Observation,
    settings: Settings,
    rng: np.random.Generator,
) -> EdgeModel:
    """Infer the unknown pairs, and regrow the nameless nodes on a draw of those."""
    if not seen.nameless:
        return named.fit(seen, settings, rng)
    if not seen.named:
        return regrow.fit(seen, settings, rng)
    return InTurn(seen, settings, rng)


class InTurn(LearntEdges):
    """Ties among the named nodes from the model `first`, and then nameless nodes from `second`.

    The second is learnt on one draw of the first.
    """

    draws_arcs = True

    def __init__(
        self,
        seen: Observation,
        settings: Settings,
        rng: np.random.Generator,
    ) -> None:
        super().__init__(seen.n_observed, seen.n_missing)
        self.seen = seen
        self.first = named.fit(seen, settings, rng)
        self.second = regrow.fit(self._filled(seen, rng), settings, rng)
        self.seed = rng.integers(2**63)
        self.attributes = self.first.attributes
        self.related = self.first.related
        self.notes = self.first.notes + self.second.notes

    def rows(self, nodes: np.ndarray) -> np.ndarray:
        open_named = self.seen.open_nodes[: -self.second.n_missing]
        from_named = self.first.rows(np.arange(self.seen.n_named))
        from_nameless = self.second.rows(open_named).T
        to_named = np.vstack([from_named, from_nameless])[nodes]
        return np.hstack([to_named, self.second.rows(nodes)])

    def missing_degrees(self) -> np.ndarray:
        among_named = np.pad(self.first.missing_degrees(), (0, self.second.n_missing))
        return among_named + self.second.missing_degrees()

    def expected_edges(self) -> float:
        """Count them in draws, as what the first model draws changes what the second may."""
        rng = np.random.default_rng(self.seed)
        affordable = COUNTED_TIES // (len(self.seen.ends) + 1)
        n_draws = np.clip(affordable, 1, MOST_DRAWS)
        counts = [len(self.draw(rng)) for _ in range(n_draws)]
        return float(np.mean(counts))

    def chances_of(self, seen: Observation) -> tuple[np.ndarray, np.ndarray]:
        return self.first.chances_of(seen)

    def draw(self, rng: np.random.Generator) -> np.ndarray:
        return self.draw_for(self.seen, rng)

    def draw_for(self, part: Observation, rng: np.random.Generator) -> np.ndarray:
        """Under a cap, the draw is repaired. If it still misses a true degree, it is made again."""
        for _ in range(ATTEMPTS):
            filled = self._filled(part, rng)
            pairs = self.second.draw_for(filled, rng)
            ends = completed(filled, pairs, rng).ends
            arcs = ends[len(part.ends) :]
            if not part.cap:
                break
            matching = StubMatching(_options(part, arcs), rng)
            arcs = matching.repaired(arcs, NamelessNodes())
            if not matching.owed().any():
                break
        return arcs

    def _filled(self, part: Observation, rng: np.random.Generator) -> Observation:
        """Return `part` with a draw of ties among its named nodes, and its nameless gap open."""
        ties = self.first.draw_for(part, rng)
        part = part.with_mechanism(part.mechanism.without_traits())
        filled = completed(part.without_nameless(), ties, rng, are_arcs=True)
        return replace(
            filled,
            degrees=part.degrees,
            named=UnknownPairs(cap=part.cap),
            nameless=part.nameless,
        )


def _options(seen: Observation, arcs: np.ndarray) -> Options:
    """Return where those of the drawn `arcs` can go that pass the cap, but that a degree calls for.

    Such an arc is turned round if it can be, and otherwise goes to another partner.
    """
    drawn = as_matrix(arcs, seen.size)
    drawn += drawn.T
    known = KnownPairs(seen)
    if known.groups is not None:
        # A nameless node is in the group of its named neighbours. With none, it is in its own.
        neighbours = drawn[seen.n_named :, : seen.n_named].sign()
        groups = (neighbours * (known.groups + 1)).max(axis=1).toarray()
        groups = np.where(groups, groups - 1, seen.size)
        known.groups = np.append(known.groups, groups).astype(int)
    return Options(known, drawn)


METHOD = Method("masked", fit, Settings, named.USES | regrow.METHOD.uses)
