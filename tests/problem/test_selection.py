from itertools import islice

import networkx as nx
import numpy as np
import pytest

import cgin
from cgin.networks.surveys import simulated_survey
from cgin.problem import MECHANISMS, rehearse
from cgin.problem.missingness.groups import is_away
from cgin.problem.missingness.mechanisms import PRIOR
from cgin.problem.missingness.relative_degree import relative_degrees

SCHOOL = simulated_survey(200)
GIRLS = [v for v, gender in SCHOOL.nodes(data="gender") if gender == "girl"]
BOYS = [v for v in SCHOOL if v not in GIRLS]
WIDE = cgin.load_network("geometric", n=600, mean_degree=6)
WIDE.add_edges_from(nx.barabasi_albert_graph(600, 4, seed=0).edges)


def silenced(silent, graph=SCHOOL, **facts):
    left = graph.copy()
    left.remove_edges_from(graph.out_edges(silent))
    return cgin.observe(left, nonrespondents=silent, **facts)


def absent(nodes, graph=SCHOOL, **facts):
    left = nx.Graph(graph)
    left.remove_edges_from(list(left.edges(nodes)))
    return cgin.observe(left, missing=nodes, **facts)


def hidden_in_rehearsals(seen):
    splits = rehearse(seen, np.random.default_rng(0), respondents_only=True)
    return list(islice(splits, 40))


@pytest.mark.parametrize(("word", "beta"), [("uniform", 0), ("fringe", -1), ("hubs", 1)])
def test_a_word_is_a_number(word, beta):
    splits = [cgin.hide_nodes(WIDE, mechanism=each) for each in (word, beta, str(beta))]
    assert splits[0].hidden == splits[1].hidden == splits[2].hidden
    assert cgin.observe(WIDE, 5, mechanism=beta).mechanism.spread == 0


@pytest.mark.parametrize("bad", ["random", "nan", float("inf"), 6, True, [1]])
def test_a_bad_mechanism_lists_the_choices(bad):
    with pytest.raises(ValueError, match="unknown, uniform.*a number from -5 to 5"):
        cgin.observe(WIDE, 5, mechanism=bad)


@pytest.mark.parametrize("beta", [-2, -1, 0.5])
def test_the_relative_degree_is_that_of_nodes_hidden_at_that_beta(beta):
    found, true = [], []
    for seed in range(10):
        split = cgin.hide_nodes(WIDE, 0.25, seed, beta)
        degrees = split.whole.observed_degrees
        true.append(degrees[split.lost].mean() / degrees[split.kept].mean())
        found.append(relative_degrees(split.seen, np.array([beta]))[0, 0])
    assert np.mean(found) == pytest.approx(np.mean(true), rel=0.05)


def test_each_sample_draws_its_own_beta_from_the_prior():
    result = cgin.complete(WIDE, 100, max_rehidings=2)
    samples = [result.drawn(seed) for seed in range(60)]
    betas = [sample.mechanism.beta for sample in samples]
    assert (np.mean(betas), np.std(betas)) == pytest.approx(PRIOR, abs=0.25)
    added = [len(sample.ends) - WIDE.size() for sample in samples]
    assert np.corrcoef(betas, added)[0, 1] > 0.9
    assert np.mean(added) == pytest.approx(result.expected_missing_edges, rel=0.05)


@pytest.mark.parametrize("beta", [-2.5, 0.5])
@pytest.mark.parametrize("asked", ["observed", "missing"])
def test_some_true_degrees_move_beta_to_the_truth(beta, asked):
    found = []
    for seed in range(6):
        split = cgin.hide_nodes(WIDE, 0.4, seed, beta)
        if asked == "observed":
            degrees = dict(WIDE.degree(list(split.observed)[::3]))
            seen = cgin.observe(split.observed, split.n_missing, degrees=degrees)
        else:
            seen = absent(split.hidden, WIDE, degrees=dict(WIDE.degree(split.hidden[::4])))
        assert seen.mechanism.spread < 0.8 * PRIOR[1]
        found.append(seen.mechanism.beta)
    assert abs(np.mean(found) - beta) < 0.6 * abs(PRIOR[0] - beta)


def test_a_related_network_shows_that_hubs_are_absent_and_a_useless_one_does_not():
    hubs = cgin.hide_nodes(WIDE, 0.3, mechanism=2).hidden
    other = nx.barabasi_albert_graph(600, 4, seed=1)
    shuffled = nx.relabel_nodes(other, dict(enumerate(np.random.default_rng(0).permutation(600))))
    assert absent(hubs, WIDE, related={"earlier": WIDE}).mechanism.beta > 0.3
    useless = absent(hubs, WIDE, related={"other": shuffled}).mechanism
    assert (useless.beta, useless.spread) == pytest.approx(PRIOR, abs=0.2)


def test_a_group_that_did_not_answer_is_named_with_its_odds_ratio_and_rehearsed():
    girls, boys = GIRLS[::2], BOYS[::8]
    seen = silenced(girls + boys)
    cells = np.add([len(girls), len(GIRLS) - len(girls), len(boys), len(BOYS) - len(boys)], 0.5)
    ratio, error = cells[0] * cells[3] / cells[1] / cells[2], np.sqrt(np.sum(1 / cells))
    if "is boy" in (found := seen.mechanism.findings[0]):
        ratio = 1 / ratio
    low, high = ratio * np.exp([-1.96 * error, 1.96 * error])
    assert f"{ratio:.2g} times as high (95% interval {low:.2g} to {high:.2g})" in found
    hidden = [v for split in hidden_in_rehearsals(seen) for v in split.hidden]
    assert np.isin(hidden, GIRLS).mean() == pytest.approx(len(girls) / len(girls + boys), abs=0.1)


def test_ties_received_show_who_is_silent():
    def beta(sign):
        ranked = sorted(SCHOOL, key=lambda v: sign * SCHOOL.in_degree(v))
        return silenced(ranked[:90:3] + ranked[90::11]).mechanism.beta

    assert beta(1) < PRIOR[0] < 0 < beta(-1)


def test_a_whole_form_away_is_no_sign_of_few_ties_and_is_rehearsed_by_forms():
    forms = nx.get_node_attributes(SCHOOL, "form")
    seen = silenced([v for v in SCHOOL if forms[v] == "form 2"])
    assert seen.mechanism.beta == 0
    for split in hidden_in_rehearsals(seen):
        assert len({forms[v] for v in split.hidden}) == 1


def test_a_form_with_a_few_stragglers_is_away_for_the_selection_and_for_the_ties_alike():
    form = [v for v in SCHOOL if SCHOOL.nodes[v]["form"] == "form 2"]
    seen = silenced(form[len(form) // 4 :])
    assert seen.mechanism.beta == 0
    assert is_away(~seen.nonrespondents, seen.mechanism.groups.to_numpy()).sum() == len(form)


def test_nodes_whose_names_are_tuples_are_rehearsed_by_their_traits():
    graph = nx.relabel_nodes(SCHOOL, lambda v: (v,) * (1 + v % 2))
    girls = [(v,) * (1 + v % 2) for v in GIRLS]
    hidden = hidden_in_rehearsals(silenced(girls[::2], graph))[0].hidden
    assert len(set(hidden) & set(girls)) > 0.8 * len(hidden)


def test_chance_alone_is_seldom_taken_for_a_leaning():
    rng = np.random.default_rng(0)
    found = [silenced(rng.permutation(200)[:40].tolist()).mechanism for _ in range(60)]
    assert sum(mechanism.log_odds is None for mechanism in found) >= 53


def test_a_stated_mechanism_overrides_it():
    assert silenced(GIRLS[::2], mechanism="uniform").mechanism is MECHANISMS["uniform"]


def test_an_attribute_that_the_silent_left_blank_is_no_leaning():
    graph, silent = SCHOOL.copy(), list(range(0, 200, 5))
    for v in silent:
        graph.nodes[v].clear()
    assert silenced(silent, graph).mechanism.log_odds is None


def test_absent_nodes_lean_by_their_attributes_and_never_by_their_lack_of_ties():
    assert absent(list(range(0, 200, 5))).mechanism.findings == ()
    weakest = sorted(SCHOOL, key=lambda v: SCHOOL.nodes[v]["mark"])
    found = absent(weakest[:80:2] + weakest[80::15]).mechanism.findings
    assert found[0].startswith("Among nodes whose mark is over") and " were 0." in found[0]


def test_the_leaning_of_the_named_is_not_put_on_the_nameless():
    seen = silenced(GIRLS[::3], n_missing=20)
    splits = hidden_in_rehearsals(seen)
    nameless = [split.whole.nodes[split.order[split.seen.n_named :]] for split in splits]
    answered = np.isin(seen.nodes[~seen.nonrespondents], GIRLS).mean()
    assert np.isin(np.concatenate(nameless).tolist(), GIRLS).mean() < answered + 0.05
    assert len(cgin.complete(seen, max_rehidings=2).sample()) == 220


def test_one_blank_does_not_hide_that_a_role_explains_the_degrees():
    graph = nx.expected_degree_graph([20] * 50 + [3] * 150, seed=1, selfloops=False)
    nx.set_node_attributes(graph, {v: "boss" if v < 50 else "staff" for v in range(199)}, "role")
    assert "like them" in absent(list(range(0, 200, 5)), graph).mechanism.meaning


def test_a_mechanism_that_is_stated_later_has_the_count_estimated_again():
    split = cgin.hide_nodes(WIDE)
    degrees = dict(WIDE.degree(split.observed))
    stated = cgin.observe(split.observed, degrees=degrees, mechanism="uniform")
    unstated = cgin.observe(split.observed, degrees=degrees)
    later = cgin.complete(unstated, mechanism="uniform", max_rehidings=1).seen
    assert (later.count_range, later.notes) == (stated.count_range, stated.notes)
    assert later.n_missing < unstated.n_missing


def test_a_missing_node_cannot_have_more_ties_than_there_are_nodes():
    with pytest.raises(ValueError, match="more than the 199 other nodes"):
        absent([0], degrees={0: 200})


def test_a_node_that_is_listed_twice_is_hidden_once():
    assert cgin.Split(WIDE, [0, 0, 1]).n_missing == 2
