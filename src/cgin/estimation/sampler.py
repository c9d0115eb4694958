"""Draw samples of an observation, or of any rehearsal of it, and say how many can be afforded."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any, cast

import numpy as np

from cgin.checks import MAX_MISSING_EDGES, whole_number
from cgin.edge_models import LearntEdges, edges_to_expect
from cgin.methods import check_missing_edges, complete
from cgin.methods.completion import Completion
from cgin.methods.samples import completed
from cgin.problem import Observation
from cgin.problem.intake.observing import Count, as_observation

# Costs are in nodes and edges visited.
BUDGET = 200_000
OVERHEAD = 1_000  # of measuring or drawing any network
NAMED_OVERHEAD = 10_000  # of scoring the unknown pairs of a rehearsal
EDGES_PER_DRAWN_EDGE = 4  # drawing an edge costs as much as measuring so many
SCORED_PAIRS_PER_EDGE = 5
DRAWN_PAIRS_PER_EDGE = 50

FEWEST_REHEARSALS = 4
MOST_REHEARSALS = 60
MOST_SAMPLES = 30
SAMPLES_OF_A_RANGE = 10  # at least, as only samples show what an unknown count does
MOST_PAIRS = 8_000_000  # that a rehearsal may score; past them, statistics are extrapolated


class Sampler:
    """What every estimate starts from. It checks the arguments that they share, and serves once.

    Attributes
    ----------
    seen : Observation
        What is known.
    rng : numpy.random.Generator
        A stream of the seed that the model's own does not echo.
    effort : tuple of int
        How many rehearsals to make, how many samples, and how many of the rehearsals to sample.
        A `budget` of 0.5 pays for half as many.
    """

    def __init__(
        self,
        graph: Any,
        seed: int,
        n_missing: Count | None = None,
        mechanism: str | float | None = None,
        budget: float = 1,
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
        self.rng = np.random.default_rng([self.seed, 5])
        self.effort = _affordable(seen, budget)
        if seen.count_range:
            check_missing_edges(seen.with_count(seen.count_range[1]))
        if is_completion and seen is given:
            self.fitted = graph

    @cached_property
    def fitted(self) -> Completion:
        """The one model for all samples. It is fitted on first use, as some networks get none."""
        return complete(self.seen, seed=self.seed)

    def samples(self, part: Observation, rng: np.random.Generator) -> Iterator[Observation]:
        """Yield without end samples of `part`, which is `seen` or what a rehearsal left of it.

        Each is a whole network, whose mechanism has the β that it drew.
        """
        if part is self.fitted.seen:
            yield self.fitted.drawn(self.seed)  # the user gets this one too, so it is drawn once
        model = cast(LearntEdges, self.fitted.model)
        for number, mechanism in enumerate(part.mechanism.draws(rng)):
            rank = (0.5 + number * 2**0.5) % 1  # so that even a few counts cover their range
            drawn = part.with_mechanism(mechanism).with_drawn_count(rng, rank)
            pairs = model.draw_for(drawn, rng) if len(drawn.ends) else drawn.ends
            yield completed(drawn, pairs, rng, model.draws_arcs)


def _affordable(seen: Observation, budget: float) -> tuple[int, int, int]:
    """Return a sampler's `effort`. It follows from the sizes alone, never from a clock.

    A network that lacks too much to draw gets no samples.
    """
    measuring = OVERHEAD + seen.n_observed + len(seen.ends)
    rehearsals = max(int(budget * min(BUDGET / measuring, MOST_REHEARSALS)), FEWEST_REHEARSALS)
    to_draw = edges_to_expect(seen.adjacency, seen.n_missing)
    if to_draw > MAX_MISSING_EDGES:
        return rehearsals, 0, 0

    def samples_at(cost: float) -> int:
        return int(np.clip(budget * BUDGET // cost, 1, budget * MOST_SAMPLES))

    pairs = seen.n_named * (len(seen.open_nodes) - seen.nameless.count)
    drawing = OVERHEAD + seen.size + EDGES_PER_DRAWN_EDGE * to_draw + pairs / DRAWN_PAIRS_PER_EDGE
    scoring = NAMED_OVERHEAD * bool(pairs) + pairs / SCORED_PAIRS_PER_EDGE
    samples = max(samples_at(drawing), SAMPLES_OF_A_RANGE * bool(seen.count_range))
    sampled = min(samples_at(drawing + scoring), rehearsals) if pairs <= MOST_PAIRS else 0
    return rehearsals, samples, sampled
