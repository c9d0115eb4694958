"""Complete an observation, or any rehearsal of it, with a model that is fitted at most once."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any, cast

import numpy as np

from cgin.checks import whole_number
from cgin.edge_models import LearntEdges
from cgin.methods import check_missing_edges, complete
from cgin.methods.completion import Completion
from cgin.methods.samples import completed
from cgin.problem import Observation
from cgin.problem.intake.observing import Count, as_observation


class Sampler:
    """An observation, and the seed of its estimates. It checks the arguments that they share."""

    def __init__(
        self,
        graph: Any,
        seed: int,
        n_missing: Count | None = None,
        mechanism: str | float | None = None,
    ) -> None:
        is_completion = isinstance(graph, Completion)
        if is_completion and not isinstance(graph.model, LearntEdges):
            raise ValueError(
                f"Estimates need samples of rehearsals too, which the method {graph.method} "
                "cannot draw. Give its observation, result.seen, to have them made by the default "
                "method."
            )
        given = graph.seen if is_completion else graph
        self.seen = seen = as_observation(given, n_missing, mechanism)
        self.seed = whole_number("seed", seed, 0)
        if seen.count_range:
            check_missing_edges(seen.with_count(seen.count_range[1]))
        if is_completion and seen is given:
            self.fitted = graph

    @cached_property
    def fitted(self) -> Completion:
        """The completion. It is fitted on first use, as some networks are never sampled."""
        return complete(self.seen, seed=self.seed)

    def generator(self) -> np.random.Generator:
        """Return a stream of the seed that the model's own does not echo."""
        return np.random.default_rng([self.seed, 5])

    def samples(self, part: Observation, rng: np.random.Generator) -> Iterator[Observation]:
        """Yield whole networks without end. Each one's mechanism has the β that it drew."""
        if part is self.fitted.seen:
            yield self.fitted.drawn(self.seed)  # the user gets this one too, so it is drawn once
        model = cast(LearntEdges, self.fitted.model)
        for number, mechanism in enumerate(part.mechanism.draws(rng)):
            rank = (0.5 + number * 2**0.5) % 1  # so that even a few counts cover their range
            drawn = part.with_mechanism(mechanism).with_drawn_count(rng, rank)
            pairs = model.draw_for(drawn, rng) if len(drawn.ends) else drawn.ends
            yield completed(drawn, pairs, rng, model.draws_arcs)
