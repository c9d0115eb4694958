"""Learn who went missing: the one place where facts update the selection model.

Attributes come first, as the nodes' ties are then compared within like groups. Then each fact
that bears on β updates its normal distribution by Bayes' rule. Groups that went whole shrink it.
"""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.special import chdtrc, softmax, xlogy

from cgin.problem.missingness import groups, relative_degree
from cgin.problem.missingness.mechanisms import STEEPEST, Mechanism
from cgin.problem.observed.observation import Observation

BETAS = np.linspace(-STEEPEST, STEEPEST, 101)
FALSE_ALARMS = 0.025  # for all attributes together, and as many for the ties received
MOST_TRAITS = 3
UNSEEN = 0.5  # how far the β of a node's unknown ties may be from that of its known ones
CLUMPING = 1.5  # the variance of a node's lost ties over a binomial's, until the data says more


def with_selection(seen: Observation) -> Observation:
    """Return `seen` with its mechanism updated by the facts, unless that was stated."""
    model = seen.mechanism
    if not model.spread:
        return seen
    if seen.named.count:
        model = _with_named(model, seen)
    if seen.degrees is not None:
        model = _updated(model, degree_likelihood(seen, BETAS))
    if degrees_tell_the_ties(seen):
        meaning = "the true degrees are right, and so tell how many ties the missing have"
    elif model.groups is not None:
        meaning = "whole groups are missing, and that they are like the other groups"
    else:
        source = "as in real data sets" if seen.degrees is None else "as the true degrees suggest"
        betas = model.quantiles([0.05, 0.95])
        meaning = f"{in_words(seen, betas)}, {source}"
    return seen.with_mechanism(replace(model, meaning=meaning))


def degrees_tell_the_ties(seen: Observation) -> bool:
    """Say whether the true degree is known at one end of all but a few of the unknown ties."""
    if seen.degrees is None:
        return False
    is_known = np.isfinite(seen.degrees)
    if not seen.nameless and is_known[seen.open_nodes].all():
        return True
    return bool(is_known[: seen.n_observed].all())


def in_words(seen: Observation, betas: np.ndarray) -> str:
    """Say what a value of β, or the two ends of a range, mean for the number of ties."""
    if seen.n_missing:
        predicted = None if seen.nameless else relative_degree.from_attributes(seen)
        ratios = relative_degree.relative_degrees(seen, betas, predicted)
        factors = ratios[:, seen.side_of[-1]]
        others = "the rest" if predicted is None else "observed nodes that are like them"
        claim = f"the missing have {{}}% as many ties as {others}"
    else:
        factors = relative_degree.silent_factors(seen, betas)
        claim = "the non-respondents have {}% as many unknown ties as like respondents"
    twentieths = np.unique(np.round(20 * factors))
    return claim.format(" to ".join(f"{5 * n:.0f}" for n in twentieths))


def degree_likelihood(seen: Observation, betas: np.ndarray) -> np.ndarray:
    """Return the log-likelihood of each β, given the true degrees that are known."""
    total = np.zeros(len(betas))
    if seen.degrees is None:
        return total
    ratios = relative_degree.relative_degrees(seen, betas)
    lost = relative_degree.lost_per_kept(seen, ratios)
    n = seen.n_named
    sides = seen.side_of[:n]
    gone = seen.is_lost[:n]
    for side in np.unique(sides[~gone]):
        here = sides == side
        asked = here & np.isfinite(seen.degrees)
        # With directions, a respondent also lacks the ties that only the silent would have named.
        if seen.n_missing and not (seen.directed and len(seen.named.silent)):
            total += _of_stubs(seen, np.flatnonzero(asked & ~gone), lost[:, side])
        kept = seen.observed_degrees[np.flatnonzero(here & ~gone)]
        mean = kept.mean() * (1 + lost[:, side]) * ratios[:, side]
        total += _of_missing_degrees(seen.degrees[asked & gone], mean, kept)
    return total


def _of_stubs(
    seen: Observation,
    nodes: np.ndarray,
    odds: np.ndarray,
) -> np.ndarray | float:
    """Each tie of an observed node leads to a missing one with these `odds`: a quasi-binomial."""
    stubs = seen.stubs[nodes]
    true = stubs + seen.observed_degrees[nodes]
    n_ties = true.sum()
    if not n_ties or not odds.all():
        return 0
    share = (stubs.sum() + 0.5) / (n_ties + 1)
    variance = share * (1 - share) * n_ties
    squares = np.sum((stubs - share * true) ** 2)
    n = len(nodes)
    dispersion = (n * squares / variance + 3 * CLUMPING) / (n + 2)
    if seen.count_range:  # the same stubs fit more missing nodes with fewer ties each
        dispersion += variance * np.ptp(np.log1p(seen.count_range)) ** 2 / 12
    binomial = stubs.sum() * np.log(odds) - n_ties * np.log1p(odds)
    return binomial / dispersion


def _of_missing_degrees(
    true: np.ndarray,
    mean: np.ndarray,
    kept: np.ndarray,
) -> np.ndarray:
    """A missing node's degree + 1 has a gamma distribution, as uneven as the observed degrees."""
    shape = (kept.mean() + 1) ** 2 / (kept.var() + 1)
    relative_total = np.sum(true + 1) / (mean + 1)
    return -shape * (relative_total + len(true) * np.log1p(mean))


def _updated(model: Mechanism, log_likelihood: np.ndarray) -> Mechanism:
    """Apply Bayes' rule, and keep the mean and the standard deviation of the result."""
    if not model.spread:
        return model
    z = (BETAS - model.beta) / model.spread
    posterior = softmax(log_likelihood - z**2 / 2)
    mean = posterior @ BETAS
    variance = posterior @ (BETAS - mean) ** 2
    return replace(model, beta=mean, spread=np.sqrt(variance))


def _with_named(model: Mechanism, seen: Observation) -> Mechanism:
    """Learn from who is lost, among the nodes that have names.

    Traits are taken one at a time, by a likelihood-ratio test with Bonferroni's correction. Each
    splits the strata within which the next is tested.
    """
    gone = seen.is_lost[: seen.n_named]
    strata = seen.side_of[: seen.n_named].astype(int)
    traits = groups.traits(seen)
    for _ in range(min(MOST_TRAITS, len(traits))):
        words = min(traits, key=lambda words: _p_value(traits[words], gone, strata))
        values = traits[words]
        if _p_value(values, gone, strata) > FALSE_ALARMS / len(traits):
            break
        strata = 3 * strata + np.nan_to_num(values, nan=2).astype(int)
        # Half a node in each cell keeps the odds ratio finite (Haldane 1956).
        having = gone[values == 1]
        lacking = gone[values == 0]
        table = having, ~having, lacking, ~lacking
        cells = np.array([0.5 + each.sum() for each in table])
        log_ratio = np.log(cells) @ [1, -1, -1, 1]
        error = np.sum(1 / cells) ** 0.5
        found = (
            f"Among nodes whose {words}, the {_odds(seen, log_ratio, error)} as among the rest: "
            f"{having.sum():,} of {len(having):,}, against {lacking.sum():,} of {len(lacking):,}."
        )
        model = _with_finding(model, seen, found, log_ratio * values)

    # Where a group went whole, its members' degrees played no part.
    codes = [column.factorize()[0] + 1 for column in groups.categories(seen)]
    grouping = groups.away_grouping(~gone, codes)
    singly = 1 - groups.is_away(~gone, grouping)[gone].mean()  # the share who went one by one
    if singly <= 0.5:
        model = replace(
            model,
            beta=singly * model.beta,
            spread=singly * model.spread,
            groups=pd.Series(grouping, seen.names),
        )
    return _with_known_ties(model, seen, gone, strata)


def _p_value(
    values: np.ndarray,
    gone: np.ndarray,
    strata: np.ndarray,
) -> float:
    """Test whether a trait tells who is `gone` within the strata. A blank tells nothing."""
    known = np.isfinite(values)
    strata = strata[known]

    def fit(cells: np.ndarray) -> np.ndarray:
        """Return the log-likelihood if each cell has a share gone of its own, and their number."""
        sizes = np.bincount(cells)
        counts = np.bincount(2 * cells + gone[known])
        log_likelihood = xlogy(counts, counts).sum() - xlogy(sizes, sizes).sum()
        return np.array([log_likelihood, np.count_nonzero(sizes)])

    by_trait = 2 * strata + values[known].astype(int)
    gain, df = fit(by_trait) - fit(strata)
    return chdtrc(max(df, 1), 2 * abs(gain))


def _with_known_ties(
    model: Mechanism,
    seen: Observation,
    gone: np.ndarray,
    strata: np.ndarray,
) -> Mechanism:
    """Regress going missing on the degree that the known ties predict, within the `strata`.

    The slope is Peto's one-step estimate: the score over the information (Yusuf et al. 1985).
    """
    predicted = relative_degree.from_attributes(seen)
    evidence = "what else is known of them"
    if len(seen.named.silent):
        predicted = np.full(seen.n_named, np.nan)
        predicted[: seen.n_observed] = relative_degree.from_ties_received(seen)
        evidence = "the ties received"
    if predicted is None:
        return model
    table = pd.DataFrame({"gone": gone, "x": predicted}, dtype=float).dropna()
    means = table.groupby(strata[table.index]).transform("mean")
    x = table.x - means.x
    information = means.gone * (1 - means.gone) @ x**2
    if information < 1e-9:
        return model
    slope = table.gone @ x / information
    error = information**-0.5
    odds = _odds(seen, slope * np.log(2), error * np.log(2))
    found = f"For twice the ties, as judged from {evidence}, a node's {odds}."
    is_clear = chdtrc(1, slope**2 * information) < FALSE_ALARMS
    model = _with_finding(model, seen, found, slope * predicted if is_clear else None)
    model = replace(model, predicted=pd.Series(predicted, seen.names))
    variance = error**2 + UNSEEN**2
    return _updated(model, -((BETAS - slope) ** 2) / variance / 2)


def _odds(seen: Observation, log_ratio: float, error: float) -> str:
    """Put an odds ratio into words, with its interval."""
    going = "being missing" if len(seen.missing) else "not answering"
    logs = log_ratio + error * np.array([0, -1.96, 1.96])
    ratios = np.exp(logs.clip(-30, 30))
    ratio, low, high = (float(f"{x:.2g}") for x in ratios)
    interval = f"95% interval {low:,g} to {high:,g}"
    return f"odds of {going} were {ratio:,g} times as high ({interval})"


def _with_finding(
    model: Mechanism,
    seen: Observation,
    found: str,
    effect: np.ndarray | None,
) -> Mechanism:
    """Add a sentence to the findings, and any `effect` to each named node's log-odds."""
    model = replace(model, findings=(*model.findings, found))
    if effect is None:
        return model
    log_odds = pd.Series(effect - np.nanmean(effect), seen.names).fillna(0)
    if model.log_odds is not None:
        log_odds += model.log_odds
    return replace(model, log_odds=log_odds)
