"""Fit the model for unknown pairs, by rehearsing their loss."""

from functools import partial

import numpy as np
from scipy.sparse import block_diag
from threadpoolctl import threadpool_limits

from cgin.methods.named import tuning
from cgin.methods.named.copula import Candidates, fit_shares
from cgin.methods.named.covariates import Covariates
from cgin.methods.named.model import Learnt, NamedTies
from cgin.methods.named.regression import Regression
from cgin.methods.named.regrowing import learn_to_regrow
from cgin.methods.named.rehearsals import Rehearsal, first_nodes, rehearsals
from cgin.problem import KnownPairs, Observation
from cgin.problem.observed.observation import check_size


def fit(
    seen: Observation,
    settings: object,
    rng: np.random.Generator,
) -> NamedTies:
    """Learn from rehearsals of `seen`, then give each of its unknown pairs a chance of a tie.

    There are no settings of its own.

    Examples
    --------
    >>> import cgin
    >>> from cgin.networks.surveys import load_survey
    >>> school = load_survey("school")
    >>> school.remove_edges_from(list(school.out_edges([0, 1, 2])))
    >>> seen = cgin.observe(school, nonrespondents=[0, 1, 2])
    >>> model = fit(seen, None, np.random.default_rng(0))
    >>> model.pairs.shape, sorted(model.attributes)
    ((357, 2), ['form', 'gender', 'mark'])
    """
    # It learns the ties of nodes like the observed ones. `NamedTies` then allows for β.
    mechanism = seen.mechanism.at(0)
    if mechanism.groups is not None:  # `rehearsals` adds the whole groups
        mechanism = mechanism.without_traits()
    named = seen.without_nameless().with_mechanism(mechanism)
    return NamedTies(seen, learn(named, rng))


def learn(seen: Observation, rng: np.random.Generator) -> Learnt:
    """Learn how the ties of `seen` follow from what is left when they are hidden."""
    check_size(seen)
    if len(seen.respondents) < 2:
        raise ValueError("Too few nodes have answered to learn from. At least two are needed.")
    regrows = len(seen.missing) and not seen.cap  # regrowing cannot keep to a cap
    with threadpool_limits(1):  # sums, and so results, must not depend on the number of cores
        covariates = Covariates(KnownPairs(seen), rng)
        rehearsed = list(rehearsals(covariates, rng))
        regression = Regression(rehearsed, rng)
        shares = np.zeros(3)
        if not regrows or "nonrespondents" in seen.facts:
            shares = _shares(rehearsed, regression, rng)
    learnt = Learnt(covariates, regression, shares)
    if regrows:
        learnt.grower = learn_to_regrow(seen, partial(NamedTies, learnt=learnt), rng)
    return learnt


def _shares(
    rehearsed: list[Rehearsal],
    regression: Regression,
    rng: np.random.Generator,
) -> np.ndarray:
    """Lay the first rehearsals side by side, as one graph, and fit the copula to their ties."""
    found = []
    graphs = []
    is_open: list[bool] = []
    for rehearsal in first_nodes(rehearsed, tuning.FEWEST_NODES):
        features = rehearsal.features
        for i, j, tied in rehearsal.answers():
            pairs = len(is_open) + np.column_stack([i, j])
            found.append((pairs, regression(features, i, j), tied))
        graphs.append(features.known.U)
        nodes = np.arange(features.known.n)
        is_open.extend(np.isin(nodes, rehearsal.sought))
    if not found:
        return np.zeros(3)
    pairs, chances, tied = map(np.concatenate, zip(*found, strict=True))
    U = block_diag(graphs, "csr")
    candidates = Candidates(pairs, chances, U, np.array(is_open))
    return fit_shares(candidates, tied, rng)
