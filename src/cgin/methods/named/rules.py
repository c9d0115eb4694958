"""What one would do without a model. These rules are the yardsticks for the learnt one."""

import numpy as np

from cgin.edge_models import PairModel
from cgin.methods.named.features import look_alikes
from cgin.problem import KnownPairs, Observation
from cgin.problem.observed.attributes import encode
from cgin.problem.observed.pairs import entries
from cgin.problem.observed.related import RelatedPairs


def rule_name(seen: Observation) -> str:
    """Say in plain words what `simple_rule` does with this observation, as a verb phrase."""
    rules = ["repeat the ties of the related networks"] if seen.related else []
    mirrors = seen.directed and "nonrespondents" in seen.facts
    if mirrors:
        rules.append("mirror the ties received")
    if seen.attributes.shape[1]:
        rules.append("borrow the ties of the nearest neighbours by attributes")
    elif len(seen.missing) or not mirrors:
        rules.append("pick the best-connected partners")
    return ", and ".join(rules)


def simple_rule(seen: Observation, rng: np.random.Generator) -> PairModel:
    """Mirror the ties that a non-respondent received, and borrow those of its nearest neighbours.

    The neighbours are the respondents most like it in attributes, and are likely partners too. An
    absent node can only borrow. Where both rules apply, they have an equal say. Where neither does,
    chances go by degree. Each related network that knows of a pair has as much say as all of that.

    Examples
    --------
    >>> import cgin, networkx as nx
    >>> survey = nx.DiGraph(["ab", "ba", "bc", "bd", "da"])
    >>> seen = cgin.observe(survey, nonrespondents=["c"])
    >>> cgin.complete(seen, method=simple_rule).candidates(top=1)
      source target  probability
    0      c      b          1.0
    """
    known = KnownPairs(seen)
    pairs = known.all_unknown()
    i, j = pairs.T
    degree = known.U.sum(axis=1) + 0.5
    degree /= degree.mean()
    density = seen.arcs.nnz / len(seen.respondents) / seen.n_observed
    chances = np.minimum(density * (degree[i] + degree[j]) / 2, 1)
    attributes = encode(seen.attributes.reindex(range(seen.size)))  # nameless nodes have none
    if attributes and len(pairs):
        nearest, borrowed = look_alikes(known, attributes)
        partners = borrowed + nearest + nearest.T
        scores = entries(partners, i, j) + chances / 10  # so that degree decides among equals
        chances = scores / max(scores.mean() / density, scores.max())
    if seen.directed:
        mirrored = entries(known.A, j, i)
        if attributes:
            mirrored = (mirrored + chances) / 2
        has_absent_end = pairs.max(axis=1) >= seen.n_observed
        chances = np.where(has_absent_end, chances, mirrored)
    votes = [chances]
    for relation in seen.related.values():
        other = RelatedPairs(relation, known)
        tied = entries(other.A, i, j)
        votes.append(np.where(other.unknown(i, j), np.nan, tied))
    return PairModel(seen, pairs, np.nanmean(votes, axis=0))


simple_rule.uses = {"related"}  # type: ignore[attr-defined]
