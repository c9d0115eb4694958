"""What a completion was asked, what it took for granted and how it worked, in plain text.

A function that yields gives the sentences of one paragraph.
"""

from collections.abc import Iterator
from importlib.metadata import version

import numpy as np
import pandas as pd

from cgin.estimation import SEARCHED
from cgin.methods import DEFAULT_METHOD
from cgin.methods.completion import Completion
from cgin.networks.words import count, joined
from cgin.options import option
from cgin.problem import Observation


def whole(seen: Observation) -> str:
    """Name what the estimates are of."""
    return "The whole network" if seen.fills_to_whole else "The crawl and its frontier"


def what_is_missing(result: Completion) -> Iterator[str]:
    """Say what the network lacks, how many ties that is expected to be, and of what kind."""
    seen = result.seen
    if absent := len(seen.missing):
        yield (
            f"Missing nodes: {absent:,}, or {absent / seen.size:.0%} of the whole. Their names "
            "are known, but none of their ties."
        )
    if silent := len(seen.named.silent):
        unknown = "whom they would have named" if seen.directed else "the ties among them"
        yield (
            f"Non-respondents: {silent:,} of {seen.size:,} nodes. What others said "
            f"of them is kept, and we infer {unknown}."
        )
    if blank := len(seen.blank_pairs):
        yield f"The input leaves {count(blank, 'single tie')} unknown."
    if seen.cap:
        yield f"Nobody names more than {seen.cap}."
    if seen.nameless:
        yield from _nameless(seen)
    yield (
        f"About {result.expected_missing_edges:,.0f} ties are missing, beside the "
        f"{len(seen.ends):,} observed."
    )
    yield "Ties have directions." if seen.directed else "Ties have no direction."
    if not seen.fills_to_whole:
        yield "Nodes with no tie to an observed one are left out, so this is not the whole."


def assumptions(result: Completion) -> Iterator[str]:
    """Say what was assumed, and which further facts were used."""
    seen = result.seen
    model = result.model
    yield f"We assume that {seen.mechanism.meaning}."
    yield from seen.mechanism.findings
    if seen.nameless:
        counted = "is in the stated range" if seen.count_range else "is right"
        yield f"We assume that the number of missing nodes {counted}."
    if seen.named:
        yield "We assume that unknown ties follow the same patterns as known ones."
    if result.method != DEFAULT_METHOD:
        yield (
            f"The ties come from the method {result.method}, but the statistics from the default "
            f"method, {DEFAULT_METHOD}."
        )
    if result.mechanism != seen.mechanism.name:
        yield "Those ties, unlike the statistics, assume that nodes went at random."
    for kind, given, used in [
        ("Attributes", seen.attributes, model.attributes),
        ("Related networks", seen.related, model.related),
    ]:
        if used:
            yield f"{kind} used: {joined(list(map(str, used)))}."
        if idle := [str(name) for name in given if name not in used]:
            yield f"{kind} not found to help in predicting the unknown ties: {joined(idle)}."
    if seen.impossible:
        yield "No tie is inferred where one is impossible."
    copied = ["direction"] if seen.directed and seen.nameless else []
    for key in seen.tie_values:
        if len({tie.get(key) for tie in seen.edge_data}) > 1:
            copied.append(str(key))
    if copied:
        yield f"Each added tie takes its {joined(copied)} from a like observed tie."
    yield from model.notes
    yield from seen.notes


def advice(seen: Observation) -> str:
    """Say how to narrow the intervals, if they hold doubt about who went missing."""
    if seen.mechanism.name != "unknown" or not (seen.nameless or seen.named.count):
        return ""
    said = (
        "If chance alone decided who is missing, as in a true random sample, say so with "
        f"{option('mechanism', 'uniform')}."
    )
    if seen.degrees is not None:
        return said
    ask = "ask twenty observed nodes how many ties they have in all, counting those to the missing"
    if seen.named.count:
        whom = "ten of them" if seen.named.count > 10 else "them"
        ask = f"go back to those whose ties are unknown, and ask {whom} how many ties they have"
    return (
        f"To narrow the intervals, {ask}. Pick whom to ask at random. Put each one's number of "
        f"neighbours in a column of the node table, and name it with {option('degrees')}. {said}"
    )


def other_assumptions(sensitivity: pd.DataFrame) -> str:
    """List the assumptions of a table from `cgin.sensitivity`."""
    others = sensitivity.index.unique("assumption")[1:]
    if others.empty:
        return "The facts given leave no other assumption to try."
    extremes = ", or that ".join(others[[0, -1]].unique())
    return (
        f"The wider range of each estimate also allows that {extremes}. The number β says who went "
        "missing: anyone at 0, nodes with few ties below 0, and hubs above. A finding with no β "
        f"beside it holds at every value from {SEARCHED[0]:g} to {SEARCHED[-1]:g} that the facts "
        "allow."
    )


def procedure(result: Completion, seed: int) -> Iterator[str]:
    """Say how the ties were inferred and the statistics estimated, in words fit for a paper."""
    seen = result.seen
    yield f"We allowed for missing data with cgin {version('cgin')} (random seed {seed})."
    if seen.named:
        yield (
            "A penalised logistic regression gave each unknown pair a probability of a tie, from "
            "the known ties around it and any attributes or related networks. It was fitted by "
            "hiding known ties as the real ones were lost. Whole networks were drawn from these "
            "probabilities, with dependence between ties."
        )
    if seen.nameless:
        yield (
            "Nodes with no names were added one at a time, by a model that had learnt to put back "
            "observed nodes that were hidden from it."
        )
    if seen.mechanism.name == "unknown":
        yield (
            "The log-odds of going missing were taken to be linear in log(degree + 1), with a "
            "slope β whose prior was fitted to real data sets and updated by the facts given."
        )
    yield (
        "Each statistic was estimated in two ways: by extrapolating from a further loss, and on "
        "the drawn networks. These were weighted inversely to their mean squared errors when the "
        "loss was repeated on the observed data. The 90% intervals combine those errors, the "
        "variance between drawn networks, the distance to rival estimates, and any doubt about who "
        "went missing."
    )


def _nameless(seen: Observation) -> Iterator[str]:
    gap = seen.nameless
    number = f"{gap.count:,}"
    if gap.count_range:
        number = "about {} (from {:,} to {:,})".format(number, *gap.count_range)
    title = "Further missing nodes, with no names" if seen.named else "Missing nodes"
    yield f"{title}: {number}, or {gap.count / seen.size:.0%} of the whole."
    if seen.two_mode:
        first, second = np.bincount(gap.sides, minlength=2)
        one, other = (seen.nodes[np.argmax(seen.node_sides == side)] for side in (0, 1))
        about = "" if gap.sides_known else "about "
        yield (
            f"Of these, {about}{first:,} are on the first side, with {one}, and "
            f"{second:,} on the second, with {other}."
        )
    if seen.degrees is not None:
        known = count(np.isfinite(seen.degrees).sum(), "node")
        yield f"Samples meet the true degrees given for {known}."
