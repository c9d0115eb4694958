"""Learn who went missing: the one place where facts update the selection model.

Attributes come first, as the nodes' ties are then compared within like groups. Then each fact
that bears on β updates its normal distribution by Bayes' rule. Groups that went whole shrink it.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import chdtrc, softmax, xlogy

from cgin.problem.missingness import relative_degree
from cgin.problem.missingness.mechanisms import STEEPEST, Mechanism
from cgin.problem.missingness.relative_degree import MOST_GROUPS
from cgin.problem.observed.observation import Observation

BETAS = np.linspace(-STEEPEST, STEEPEST, 101)
FALSE_ALARMS = 0.025  # for all attributes together, and as many for the ties received
MOST_TRAITS = 3
STRAGGLERS = 0.1  # the share of a group that may be left, when it counts as gone whole
UNSEEN = 0.5  # how far the β of a node's unknown ties may be from that of its known ones
CLUMPING = 1.5  # the variance of a node's lost ties over a binomial's, until the data says more


class Trait(NamedTuple):
    """Whether each named node has some trait: 1, 0, or NaN for a blank."""

    words: str
    values: np.ndarray
    groups: pd.Series | None = None  # the attribute, if the trait is one of its groups


def with_selection(seen: Observation) -> Observation:
    """Return `seen` with its mechanism updated by the facts, unless that was stated."""
    if not seen.mechanism.spread:
        return seen
    gone = seen.is_lost[: seen.n_named]
    model, strata = _with_attributes(seen.mechanism, seen, gone)
    model = _with_known_ties(model, seen, gone, strata)
    if seen.degrees is not None:
        model = _updated(model, degree_likelihood(seen, BETAS))
    if degrees_tell_the_ties(seen):
        meaning = "the true degrees are right, and so tell how many ties the missing have"
    elif model.groups is not None:
        meaning = "whole groups are missing, and that they are like the other groups"
    else:
        source = "as in real data sets" if seen.degrees is None else "as the true degrees suggest"
        meaning = f"{in_words(seen, model.quantiles([0.05, 0.95]))}, {source}"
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
        side = seen.side_of[-1]
        predicted = None if seen.nameless else relative_degree.from_attributes(seen)
        factors = relative_degree.relative_degrees(seen, betas, predicted)[:, side]
        others = "the rest" if predicted is None else "observed nodes that are like them"
        claim = f"the missing have {{}}% as many ties as {others}"
    else:
        factors = relative_degree.silent_factors(seen, betas)
        claim = "the non-respondents have {}% as many unknown ties as like respondents"
    percentages = np.unique(5 * np.round(20 * factors).astype(int))
    return claim.format(" to ".join(map(str, percentages)))


def degree_likelihood(seen: Observation, betas: np.ndarray) -> np.ndarray:
    """Return the log-likelihood of each β, given the true degrees that are known."""
    total = np.zeros(len(betas))
    if seen.degrees is None:
        return total
    ratios = relative_degree.relative_degrees(seen, betas)
    lost = relative_degree.lost_per_kept(seen, ratios)
    sides = seen.side_of[: seen.n_named]
    observed = np.pad(seen.observed_degrees, (0, len(seen.missing)))
    answered = ~seen.is_lost[: seen.n_named]
    for side in np.unique(sides[answered]):
        kept = observed[answered & (sides == side)]
        asked = np.isfinite(seen.degrees) & (sides == side)
        # With directions, a respondent also lacks the ties that only the silent would have named.
        if seen.n_missing and not (seen.directed and len(seen.named.silent)):
            rows = asked & answered
            total += _of_stubs(seen.degrees[rows], observed[rows], lost[:, side], seen.count_range)
        mean = kept.mean() * (1 + lost[:, side]) * ratios[:, side]
        total += _of_missing_degrees(seen.degrees[asked & ~answered], mean, kept)
    return total


def _of_stubs(
    true: np.ndarray,
    kept: np.ndarray,
    odds: np.ndarray,
    count_range: tuple[int, int] | None,
) -> np.ndarray | float:
    """Each tie of an observed node leads to a missing one with these `odds`: a quasi-binomial."""
    if not true.any() or not odds.all():
        return 0
    stubs = true - kept
    n_ties = true.sum()
    share = (stubs.sum() + 0.5) / (n_ties + 1)
    variance = share * (1 - share) * n_ties
    squares = np.sum((stubs - share * true) ** 2)
    dispersion = (len(true) * squares / variance + 3 * CLUMPING) / (len(true) + 2)
    if count_range:  # the same stubs fit more missing nodes with fewer ties each
        dispersion += variance * np.ptp(np.log1p(count_range)) ** 2 / 12
    binomial = stubs.sum() * np.log(odds) - n_ties * np.log1p(odds)
    return binomial / dispersion


def _of_missing_degrees(true: np.ndarray, mean: np.ndarray, kept: np.ndarray) -> np.ndarray:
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
        predicted = relative_degree.from_ties_received(seen)
        predicted = np.pad(predicted, (0, len(seen.missing)), constant_values=np.nan)
        evidence = "the ties received"
    if predicted is None:
        return model
    table = pd.DataFrame({"gone": gone, "x": predicted}, dtype=float).dropna()
    means = table.groupby(strata[table.index]).transform("mean")
    x = table.x - means.x
    information = np.sum(means.gone * (1 - means.gone) * x**2)
    if information < 1e-9:
        return model
    slope = table.gone @ x / information
    error = information**-0.5
    found = (
        f"For twice the ties, as judged from {evidence}, a node's odds of {_going(seen)} were "
        f"{_times(slope * np.log(2), error * np.log(2))}."
    )
    model = replace(
        model,
        predicted=_by_name(seen, predicted),
        findings=(*model.findings, found),
    )
    if chdtrc(1, (slope / error) ** 2) < FALSE_ALARMS:
        model = _with_log_odds(model, seen, slope * predicted)
    variance = error**2 + UNSEEN**2
    return _updated(model, -((BETAS - slope) ** 2) / variance / 2)


def _with_attributes(
    model: Mechanism,
    seen: Observation,
    gone: np.ndarray,
) -> tuple[Mechanism, np.ndarray]:
    """Add the traits that clearly go with being missing. Return also the strata that they form.

    They are taken one at a time, by a likelihood-ratio test with Bonferroni's correction.
    """
    strata = seen.side_of[: seen.n_named].astype(int)
    traits = list(_traits(seen)) if gone.any() else []
    for _ in range(min(MOST_TRAITS, len(traits))):
        p_values = [_p_value(trait.values, gone, strata) for trait in traits]
        if min(p_values) > FALSE_ALARMS / len(traits):
            break
        trait = traits[np.argmin(p_values)]
        strata = 3 * strata + np.nan_to_num(trait.values, nan=2).astype(int)
        model = _with_trait(model, seen, gone, trait)
    return model, strata


def _with_trait(model: Mechanism, seen: Observation, gone: np.ndarray, trait: Trait) -> Mechanism:
    """Add a trait's odds ratio. Half a node in each cell keeps it finite (Haldane 1956)."""
    having = gone[trait.values == 1]
    lacking = gone[trait.values == 0]
    table = having, ~having, lacking, ~lacking
    cells = np.array([0.5 + each.sum() for each in table])
    log_ratio = np.log(cells) @ [1, -1, -1, 1]
    found = (
        f"Among nodes {trait.words}, the odds of {_going(seen)} were "
        f"{_times(log_ratio, np.sqrt(np.sum(1 / cells)))} as among the rest: {having.sum():,} of "
        f"{len(having):,}, against {lacking.sum():,} of {len(lacking):,}."
    )
    model = replace(model, findings=(*model.findings, found))
    model = _with_log_odds(model, seen, log_ratio * trait.values)
    if trait.groups is None or model.groups is not None:
        return model
    # Where a group went whole, its members' degrees played no part.
    share_left = pd.Series(~gone).groupby(trait.groups).transform("mean")
    singly = 1 - np.mean(share_left[gone] <= STRAGGLERS)  # the share who went one by one
    if singly > 0.5:
        return model
    groups = _by_name(seen, pd.factorize(trait.groups)[0])
    return replace(model, beta=singly * model.beta, spread=singly * model.spread, groups=groups)


def _p_value(values: np.ndarray, gone: np.ndarray, strata: np.ndarray) -> float:
    """Test whether a trait tells who is `gone` within the strata. A blank tells nothing."""
    known = np.isfinite(values)
    cell = 4 * strata[known] + 2 * values[known].astype(int) + gone[known]
    counts = np.bincount(cell, minlength=4 * strata.max() + 4)
    counts = counts.reshape(-1, 2, 2)  # by stratum, trait and whether gone
    by_trait = counts.sum(axis=2, keepdims=True)
    expected = by_trait * counts.sum(axis=1, keepdims=True)
    tested = expected.all(axis=(1, 2))
    counts = counts[tested]
    ratios = counts * counts.sum(axis=(1, 2), keepdims=True) / expected[tested]
    deviance = 2 * xlogy(counts, ratios).sum()
    return chdtrc(max(len(counts), 1), max(deviance, 0))


def _traits(seen: Observation) -> Iterator[Trait]:
    """Yield each group of each category, and the upper half of each number."""
    for name, column in seen.attributes.reset_index(drop=True).items():
        given = column.dropna()
        if not len(given) or np.ndim(given.iloc[0]):  # a vector has no words
            continue
        blank = np.where(column.isna(), np.nan, 0)
        sizes = given.value_counts()
        is_number = column.dtype.kind == "f"
        if not is_number or len(sizes) <= min(len(given) / 4, MOST_GROUPS):  # numbers may be codes
            for value in sizes.index[: 1 if len(sizes) == 2 else MOST_GROUPS]:
                words = f"whose {name} is {value:g}" if is_number else f"whose {name} is {value}"
                yield Trait(words, blank + column.isin([value]).to_numpy(), column)
        if is_number and len(sizes) > 2:  # last, so that a group with the same members wins
            middle = given.median()
            yield Trait(f"whose {name} is over {middle:g}", blank + (column > middle).to_numpy())


def _going(seen: Observation) -> str:
    return "being missing" if len(seen.missing) else "not answering"


def _times(log_ratio: float, error: float) -> str:
    logs = log_ratio + error * np.array([0, -1.96, 1.96])
    ratios = np.exp(logs.clip(-30, 30))
    ratio, low, high = (float(f"{x:.2g}") for x in ratios)
    return f"{ratio:,g} times as high (95% interval {low:,g} to {high:,g})"


def _with_log_odds(model: Mechanism, seen: Observation, added: np.ndarray) -> Mechanism:
    log_odds = _by_name(seen, np.nan_to_num(added - np.nanmean(added)))
    return replace(model, log_odds=log_odds + (0 if model.log_odds is None else model.log_odds))


def _by_name(seen: Observation, values: np.ndarray) -> pd.Series:
    return pd.Series(values, pd.Index(seen.names, object, tupleize_cols=False))
