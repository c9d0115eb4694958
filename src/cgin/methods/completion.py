"""The result of every method."""

import logging
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import networkx as nx
import numpy as np
import pandas as pd

from cgin.checks import MAX_DENSE_ENTRIES, TooLargeError, whole_number
from cgin.edge_models import AcrossSides, EdgeModel, LearntEdges, PairModel
from cgin.methods.candidates import likeliest
from cgin.methods.samples import completed, missing_names
from cgin.options import option
from cgin.problem import Observation

if TYPE_CHECKING:
    from torch_geometric.data import Data

logger = logging.getLogger(__name__)


@dataclass(frozen=True, repr=False)
class Completion:
    """What a method believes about the missing part of a network.

    Attributes
    ----------
    seen : Observation
        What the method was given.
    method : str
        The method's name.
    settings : dataclass
        Every setting that the method ran with.
    mechanism : str
        How the method assumed that nodes went missing.
    model : EdgeModel
        The fitted model. For C-GIN, `model.H` holds the embeddings and `model.gamma` the final γ.

    Examples
    --------
    >>> import cgin
    >>> result = cgin.complete(cgin.load_network("karate"), n_missing=5, method="pa")
    >>> result.probabilities().shape
    (39, 5)
    >>> int(result.expected_missing_degree.idxmax())
    33
    >>> len(result.sample(seed=1))
    39
    """

    seen: Observation
    method: str
    settings: Any
    mechanism: str
    model: EdgeModel
    _latest: dict[int, Observation] = field(default_factory=dict, init=False, compare=False)

    @cached_property
    def edges(self) -> EdgeModel:
        """The model, kept from drawing ties that cannot exist if it does not know of them."""
        seen = self.seen
        model = self.model
        if model.knows_possible:
            return model
        if seen.two_mode:
            model = AcrossSides(model, seen)
        if seen.impossible and seen.named:
            model = PairModel(seen, *model.chances_of(seen))
        return model

    @property
    def graph(self) -> nx.Graph:
        """The observed graph, as a simple copy."""
        return self.seen.graph

    @property
    def n_missing(self) -> int:
        """The number of missing nodes, given or estimated."""
        return self.seen.n_missing

    @property
    def history(self) -> pd.DataFrame:
        """The course of training. For C-GIN it has `epoch`, `loss`, `gamma` and `density`."""
        return self.model.history

    @property
    def snapshots(self) -> dict[int, "Completion"]:
        """The completion as it stood during training, by epoch. C-GIN needs ``record=True``."""
        return {epoch: replace(self, model=past) for epoch, past in self.model.snapshots.items()}

    @cached_property
    def missing_nodes(self) -> list:
        """The missing nodes' names. Nameless ones get names that no observed node has."""
        return missing_names(self.seen)

    @property
    def expected_missing_degree(self) -> pd.Series:
        """How many ties each observed node is expected to lack.

        These are its missing neighbours or, in a survey, its unknown ties in either direction.
        """
        nodes = pd.Index(self.seen.nodes, dtype=object, name="node", tupleize_cols=False)
        degrees = self.edges.missing_degrees()[: len(nodes)]
        return pd.Series(degrees, index=nodes, name="expected_missing_degree", copy=True)

    @cached_property
    def expected_missing_edges(self) -> float:
        """How many ties a sample is expected to add. With directions, a mutual pair is two."""
        ties_per_edge = 1 if self.edges.draws_arcs else self.seen.ties_per_pair
        return self.edges.expected_edges() * ties_per_edge

    def ranking(self) -> pd.DataFrame:
        """Return the observed nodes, those with the most expected missing neighbours first."""
        table = self.expected_missing_degree.reset_index()
        table.insert(1, "degree", self.seen.observed_degrees.astype(int))
        table["assumed_mechanism"] = self.mechanism
        return table.sort_values(
            "expected_missing_degree", ascending=False, kind="stable", ignore_index=True
        )

    def probabilities(self) -> np.ndarray:
        """Return the probability of a tie between every node and every missing node.

        Rows are the observed nodes in graph order, then the missing ones; columns are the
        missing ones. The lower block is symmetric with a zero diagonal. Directions play no part.

        With non-respondents, there is first a column for each of these, in graph order. It holds
        the probability that they would have named the row's node. A known tie has 0.
        """
        n_rows = self.seen.size
        n_columns = len(self.seen.open_nodes)
        if n_rows * n_columns > MAX_DENSE_ENTRIES:
            raise TooLargeError(
                f"A matrix of {n_rows:,} × {n_columns:,} probabilities is past the limit of "
                f"{MAX_DENSE_ENTRIES:,} entries. Use sample() or expected_missing_degree."
            )
        P = self.edges.rows(np.arange(n_rows))
        among_missing = P[self.seen.n_observed :, n_columns - self.n_missing :]
        # Matrix products are symmetric only up to rounding.
        among_missing[:] = (among_missing + among_missing.T) / 2
        return P

    def candidates(self, top: int | None = None) -> pd.DataFrame:
        """Rank the unknown ties of named missing nodes and non-respondents.

        Parameters
        ----------
        top : int, optional
            Keep only so many of the likeliest ties of each such node.

        Returns
        -------
        pandas.DataFrame
            The columns `source`, `target` and `probability`, the likeliest tie first. In an
            undirected network each pair stands once, with a missing node as its source.
        """
        seen = self.seen
        if not seen.named:
            raise ValueError(
                f"Nameless nodes have no candidates. Say who is missing, with {option('missing')} "
                f"or {option('nonrespondents')}."
            )
        pairs, chances = likeliest(seen, *self.tie_chances(), top)
        if not seen.directed:
            ends_at_missing = pairs[:, 1:] >= seen.n_observed
            pairs = np.where(ends_at_missing, pairs[:, ::-1], pairs)
        source, target = seen.names[pairs.T]
        return pd.DataFrame({"source": source, "target": target, "probability": chances})

    def tie_chances(self) -> tuple[np.ndarray, np.ndarray]:
        """Return the table of `candidates` as arrays: pairs of positions, and their chances."""
        pairs, chances = self.edges.chances_of(self.seen)
        if not self.seen.nameless:
            return pairs, chances
        named = pairs.max(axis=1) < self.seen.n_named
        return pairs[named], chances[named]

    def draw(self, rng: np.random.Generator) -> Observation:
        """Draw one plausible whole network, as an observation that lacks nothing."""
        seen = self.seen
        model = self.edges
        if isinstance(model, LearntEdges):
            # What is in doubt about the loss is drawn first: its mechanism, and then its count.
            mechanism = next(seen.mechanism.draws(rng))
            seen = seen.with_mechanism(mechanism).with_drawn_count(rng)
            if seen is not self.seen:
                return completed(seen, model.draw_for(seen, rng), rng, model.draws_arcs)
        return completed(seen, model.draw(rng), rng, model.draws_arcs)

    def drawn(self, seed: int) -> Observation:
        """Return the `draw` behind `sample`. The latest is kept, as estimates start from it too."""
        seed = whole_number("seed", seed, 0)
        whole = self._latest.get(seed) or self.draw(np.random.default_rng(seed))
        whole.ends.flags.writeable = False  # since callers share it
        true = self.seen.degrees
        if true is not None and np.any(whole.observed_degrees[: len(true)] < true):
            logger.warning(
                "This sample falls short of some true degrees: no way was found to meet them all "
                "together with the other facts. Check them, and the number of missing nodes."
            )
        self._latest.clear()
        self._latest[seed] = whole
        return whole

    def sample(self, seed: int = 0) -> nx.Graph:
        """Draw one plausible whole network, of the same kind as the observed one.

        It is the observed graph, plus the missing nodes and a draw of the unknown ties. Every node
        and edge says whether it was ``inferred``. An added tie takes its direction, weight and
        sign from like observed ties. If the count is a range, or one number for two sides,
        "masked" draws that too, so its samples differ in their number of nodes.
        """
        return self.drawn(seed).to_network().graph(inferred=False)

    def to_pyg(
        self, seed: int | None = None, probabilities: bool = False, top: int | None = 50
    ) -> "Data":
        """Return the network as a torch-geometric ``Data``, with the ties that are likely.

        By default it adds only the ties that are more likely than not, and multiplies their
        `edge_weight` by their probabilities. Less likely ties mislead a model that does not read
        `edge_weight`, so there may be none to add, and you then get a warning. Nameless nodes get
        none, as they have no features to pass on.

        Nodes keep their order, with `x`, `y` and the masks; `name` lists their names. If they are
        numbered from 0, node i has row i. Nameless nodes come last, with an `x` of 0, a `y` of -1
        (False if it is boolean), and in no mask. `inferred` and `edge_inferred` mark what is new.

        Parameters
        ----------
        seed : int, optional
            Return this `sample` instead. It suits a study of the network's structure. For a
            classifier its ties, mostly wrong and at full weight, are noise.
        probabilities : bool
            Add the less likely ties too. Use this only with a model that reads `edge_weight`.
        top : int or None
            Outside a sample, the most ties to add for each missing node or non-respondent.
        """
        from cgin.networks.pyg import to_data  # which imports torch

        seen = self.seen
        if seed is None or probabilities:
            pairs, chances = self._ties_for_a_model(probabilities, top)
            rng = np.random.default_rng(whole_number("seed", seed or 0, 0))
            whole = completed(seen, pairs, rng, are_arcs=True)
        else:
            whole = self.drawn(seed)
            chances = np.ones(1)
        weights = np.array([tie.get(seen.weight, 1) for tie in whole.edge_data], dtype=float)
        weights[len(seen.ends) :] *= chances  # the added ties come last
        is_weighted = seed is None or probabilities or seen.weight
        return to_data(whole.to_network(), weights if is_weighted else None, seen.input_order)

    def _ties_for_a_model(self, unlikely: bool, top: int | None) -> tuple[np.ndarray, np.ndarray]:
        """Return the pairs that `to_pyg` adds, `unlikely` ones or not, and their chances."""
        seen = self.seen
        if unlikely:
            if seen.named and seen.nameless:
                raise ValueError("With both named and nameless nodes, leave out probabilities.")
            return likeliest(seen, *self.edges.chances_of(seen), top)
        pairs, chances = self.tie_chances() if seen.named else (np.empty((0, 2), int), np.empty(0))
        likely = chances > 0.5
        if not likely.any():
            logger.warning(
                "to_pyg() added no ties: among named nodes, none is more likely than not. For a "
                "sample, give it a seed. If your model reads edge_weight, try probabilities=True."
            )
        return likeliest(seen, pairs[likely], chances[likely], top)

    def __repr__(self) -> str:
        seen = self.seen
        silent = f"{len(seen.named.silent)} non-respondents, " if len(seen.named.silent) else ""
        return (
            f"Completion({self.method}: {seen.n_observed} observed nodes, {self.n_missing} "
            f"missing, {silent}assumed mechanism {self.mechanism})"
        )
