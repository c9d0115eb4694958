import networkx as nx
import numpy as np
import pytest

import cgin
from cgin.experiments.beyond.named import graded, lose, precision
from cgin.methods.named.rules import simple_rule
from cgin.networks.surveys import simulated_survey
from cgin.problem import KnownPairs, rehearse
from cgin.problem.intake.observing import with_related
from cgin.problem.observed.related import RelatedPairs

NOW, BEFORE = simulated_survey(60), simulated_survey(60, wave=1)


def listed(seen, name="before"):
    """The ties of a related network that a model of `seen` is shown."""
    other = RelatedPairs(seen.related[name], KnownPairs(seen))
    return {tuple(seen.names[list(pair)]) for pair in zip(*other.A.nonzero(), strict=True)}


@pytest.mark.parametrize("case", ["nonrespondents", "missing"])
def test_an_earlier_wave_beats_both_doing_without_and_carrying_it_forward(case):
    seen = with_related(lose(NOW, case), {"before": BEFORE})
    results = [cgin.complete(seen), cgin.complete(lose(NOW, case))]
    results.append(cgin.complete(seen, method=simple_rule))
    both, alone, rule = (precision(graded(result, NOW)) for result in results)
    assert both > max(alone + 0.05, rule) and results[0].model.related == ("before",)


def test_a_useless_network_changes_nothing():
    seen = lose(NOW, "nonrespondents")
    told = cgin.complete(with_related(seen, nx.gnp_random_graph(60, 0.1, 0, directed=True)))
    assert told.model.related == ()
    assert np.array_equal(told.tie_chances()[1], cgin.complete(seen).tie_chances()[1])


@pytest.mark.parametrize(
    ("case", "kind"),
    [("nonrespondents", nx.DiGraph), ("missing", nx.DiGraph), ("missing", nx.Graph)],
)
def test_the_same_gap_left_unmarked_does_not_mislead(case, kind):
    seen = lose(kind(NOW), case)
    told = with_related(seen, nx.DiGraph(lose(kind(BEFORE), case).graph.edges).to_directed())
    plain, result = cgin.complete(seen), cgin.complete(told)
    assert result.model.related
    assert result.expected_missing_edges == pytest.approx(plain.expected_missing_edges, rel=0.15)


def test_a_rehearsal_knows_as_much_of_its_lost_nodes_as_is_known_of_the_real_ones():
    seen, rng = lose(NOW, "nonrespondents"), np.random.default_rng(0)
    for before, shares_the_gap in [(BEFORE, False), (lose(BEFORE, "nonrespondents"), True)]:
        split = next(rehearse(with_related(seen, {"before": before}), rng, respondents_only=True))
        kept = BEFORE.subgraph(split.seen.names).edges
        assert listed(split.seen) <= set(kept)
        speakers = {source for source, _ in listed(split.seen)}
        assert speakers.isdisjoint(split.hidden) == shares_the_gap


def test_names_are_matched_as_text_and_strangers_are_counted():
    survey = nx.DiGraph([("1", "2"), ("2", "3")])
    before = nx.DiGraph([(3, 1), (1, 2), (2, 9)])
    seen = cgin.observe(survey, nonrespondents=["3"], related={"before": before})
    assert listed(seen) == {("3", "1"), ("1", "2")}
    assert seen.notes == ("Left out 1 node of before that this network lacks.",)


def test_it_goes_with_a_count_and_is_otherwise_used_or_refused():
    seen = lose(NOW, "missing")
    facts = {"missing": list(seen.missing), "attributes": [], "related": {"before": BEFORE}}
    assert cgin.complete(cgin.observe(seen.graph, 3, **facts)).model.related == ("before",)
    for method in ("pa", "cgin", lambda seen, rng: None):
        with pytest.raises(ValueError, match=r"cannot use related networks: .* leave out related="):
            cgin.complete(cgin.observe(seen.graph, **facts), method=method)
    with pytest.raises(ValueError, match="only with nodes that have names"):
        cgin.observe(NOW, 3, related={"before": BEFORE})
    with pytest.raises(ValueError, match="Spell them alike"):
        with_related(seen, {"before": nx.relabel_nodes(BEFORE, "p{}".format)})


def test_the_weights_of_a_related_network_help_to_predict():
    # Most who met are not friends, so only how often they met tells who are friends.
    rng = np.random.default_rng(0)
    now = nx.gnp_random_graph(40, 0.08, seed=0, directed=True)
    met = nx.compose(now, nx.gnp_random_graph(40, 0.5, seed=1, directed=True))
    weighted = nx.DiGraph()
    weighted.add_weighted_edges_from(
        (u, v, rng.integers(1, 5) + 4 * now.has_edge(u, v)) for u, v in met.edges
    )
    seen = lose(now, "nonrespondents")
    with_weights, without = (
        precision(graded(cgin.complete(with_related(seen, {"met": other})), now))
        for other in (weighted, met)
    )
    assert with_weights > 0.8 and without < 0.4
