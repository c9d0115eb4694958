from dataclasses import replace

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array
from scipy.special import logit
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import average_precision_score

import cgin
from cgin.checks import TooLargeError
from cgin.methods import named
from cgin.methods.named.copula import Candidates, Noise, fit_shares
from cgin.methods.named.covariates import Covariates
from cgin.methods.named.features import Block, Features
from cgin.methods.named.rehearsals import rehearsals
from cgin.methods.named.rules import rule_name, simple_rule
from cgin.methods.named.stubs import scaled_to_room
from cgin.methods.relevance import relevant
from cgin.networks.surveys import simulated_survey
from cgin.problem import KnownPairs, Split, rehearse
from cgin.problem.missingness.groups import away_grouping
from cgin.problem.observed.attributes import encode

SCHOOL = simulated_survey()
CASES = ["silent", "missing", "both", "stray"]


def rng(seed=0):
    return np.random.default_rng(seed)


def lose(graph, case, seed=0, **facts):
    """Observe `graph` without a fifth of its respondents, or a tenth of its cells."""
    nodes = list(graph)
    lost = [nodes[k] for k in rng(seed).permutation(len(nodes))[: max(len(nodes) // 5, 2)]]
    cut = {"silent": 0, "both": len(lost) // 2}.get(case, len(lost))
    missing, silent = (lost[:1] if case == "stray" else lost[:cut]), lost[cut:]
    left = graph.copy()
    left.remove_edges_from(
        (u, v)
        for u, v in graph.edges
        if {u, v} & set(missing) or (u in silent and (graph.is_directed() or v in silent))
    )
    facts.setdefault("mechanism", "uniform")
    seen = cgin.observe(left, missing=missing or None, nonrespondents=silent or None, **facts)
    if case == "stray":
        n = seen.n_observed
        cells = np.argwhere((rng(seed).random((n, n)) < 0.1) & ~np.eye(n, dtype=bool))
        if seen.sides is not None:
            cells = cells[np.not_equal(*seen.sides[cells.T])]
        seen = Split.of(seen).silence(np.arange(0), cells).seen
    return seen


def truth(graph, model):
    names = np.concatenate([model.seen.nodes, model.seen.missing])
    return np.array([graph.has_edge(u, v) for u, v in names[model.pairs]])


def precision(graph, model):
    return average_precision_score(truth(graph, model), model.chances)


SMALL = {
    "directed": nx.gnp_random_graph(15, 0.3, seed=0, directed=True),
    "undirected": nx.karate_club_graph(),
    "two-mode": nx.davis_southern_women_graph(),
}


@pytest.mark.parametrize("case", CASES)
@pytest.mark.parametrize("kind", SMALL)
def test_every_unknown_pair_gets_one_chance_and_only_those_are_drawn(kind, case):
    seen = lose(SMALL[kind], case)
    model = named.fit(seen, None, rng())
    unknown = sorted(seen.pair_ids(seen.unknown_pairs()))
    assert sorted(seen.pair_ids(model.pairs)) == unknown
    assert ((model.chances > 0) & (model.chances < 1)).all()
    drawn = seen.pair_ids(model.draw(rng())).tolist()
    assert len(set(drawn)) == len(drawn) and set(drawn) <= set(unknown)


@pytest.mark.parametrize("case", CASES)
@pytest.mark.parametrize("kind", SMALL)
def test_a_rehearsal_hides_every_answer_that_it_asks_for(kind, case):
    graph = SMALL[kind]
    seen = lose(graph, case)
    names, asked = np.concatenate([seen.nodes, seen.missing]), 0
    covariates = Covariates(KnownPairs(seen), rng())
    covariates.away_grouping = np.arange(seen.size) % 3 + 1
    for each in rehearsals(covariates, rng()):
        for i, j, tied in each.answers():
            u, v = names[each.features.nodes[[i, j]]]
            assert tied.tolist() == list(map(graph.has_edge, u, v))
            assert not each.features.known.A[i, j].any()
            asked += tied.sum()
    assert asked > len(seen.ends) / 20


@pytest.mark.parametrize("case", CASES)
@pytest.mark.parametrize("graph", [SCHOOL, SCHOOL.to_undirected()], ids=["directed", "undirected"])
def test_it_beats_the_simple_rule_and_expects_about_the_true_number(graph, case):
    seen = lose(graph, case)
    model = named.fit(seen, None, rng())
    assert precision(graph, model) > 1.1 * precision(graph, simple_rule(seen, rng()))
    assert model.chances.sum() == pytest.approx(truth(graph, model).sum(), rel=0.3)


def test_chances_are_calibrated():
    models = [named.fit(lose(SCHOOL, "silent", seed), None, rng()) for seed in range(4)]
    tied = np.concatenate([truth(SCHOOL, model) for model in models])
    chances = np.concatenate([model.chances for model in models])
    bins = np.digitize(chances, [0.03, 0.2, 0.5])
    for b in range(4):
        assert tied[bins == b].mean() == pytest.approx(chances[bins == b].mean(), 0.3, 0.003)


def test_useless_attributes_are_not_used_and_cost_nothing():
    noisy = SCHOOL.copy()
    for node, noise in enumerate(rng().random((len(noisy), 4))):
        noisy.add_node(node, shoe=noise[0], star=str(noise[1] * 12 // 1) + "a", x=noise[2:])
    plain, model = (named.fit(lose(g, "missing"), None, rng()) for g in (SCHOOL, noisy))
    assert sorted(model.attributes) == ["form", "gender", "mark"]
    assert precision(SCHOOL, model) > precision(SCHOOL, plain) - 0.01


@pytest.mark.parametrize("case", ["silent", "missing"])
def test_attributes_that_only_respondents_gave_do_not_mislead(case):
    seen = lose(SCHOOL, case, seed=1)
    blanked = seen.attributes.copy()
    blanked.iloc[seen.open_nodes] = None
    bare, model = (
        named.fit(replace(seen, attributes=table), None, rng()) for table in (blanked[[]], blanked)
    )
    assert model.chances.sum() == pytest.approx(bare.chances.sum(), rel=0.15)


def test_a_matrix_of_attributes_helps_as_the_columns_do():
    form = np.array([int(form[-1]) for _, form in SCHOOL.nodes(data="form")])
    matrix = (form[:, None] == np.arange(100) % 6 + 1) + rng().normal(0, 0.5, (120, 100))
    scores = [
        precision(SCHOOL, named.fit(lose(SCHOOL, "missing", attributes=given), None, rng()))
        for given in ([], ["form"], matrix)
    ]
    assert scores[2] > 0.8 * scores[1] > 2 * scores[0]


def test_free_text_helps_and_its_likeliest_ties_are_calibrated():
    """Half of the cliques have a word of their own, and so do as many groups that have no ties."""
    graph, words = nx.relaxed_caveman_graph(40, 6, 0.25, seed=0), rng().integers(50, size=(240, 3))
    graph.remove_edges_from(list(nx.selfloop_edges(graph)))
    for node in graph:
        topic = node // 6 if node < 120 else 20 + node % 20
        graph.nodes[node]["note"] = f"topic{topic} theme{topic} word" + " word".join(
            map(str, words[node])
        )
    models = [named.fit(lose(graph, "missing", seed), None, rng()) for seed in range(3)]
    tied = np.concatenate([truth(graph, model) for model in models])
    chances = np.concatenate([model.chances for model in models])
    top = np.argsort(-chances)[:200]
    assert models[0].attributes == ("note",) and tied[top].mean() > 10 * tied.mean()
    assert chances[top].mean() == pytest.approx(tied[top].mean(), abs=0.1)


@pytest.mark.parametrize("case", CASES)
def test_a_cap_is_kept_in_chances_and_in_draws(case):
    seen = lose(simulated_survey(60, cap=3), case, cap=3)
    model = named.fit(seen, None, rng())
    named_already = np.bincount(seen.ends[:, 0], minlength=seen.size)
    assert max(named_already + np.bincount(model.pairs[:, 0], model.chances, seen.size)) < 3.001
    counts = [np.bincount(model.draw(rng(k))[:, 0], minlength=seen.size) for k in range(40)]
    assert np.max(named_already + counts) == 3
    assert np.sum(counts) / 40 == pytest.approx(model.chances.sum(), rel=0.1)


def test_what_a_full_list_has_no_room_for_goes_to_the_others():
    chances = scaled_to_room(
        np.array([1, 0, 2]), np.repeat([0, 1, 2], 4), np.repeat([0.4, 0.1, 0.1], 4)
    )
    assert chances == pytest.approx(np.repeat([1 / 4, 0, 1.4 / 4], 4), abs=1e-3)


def cliques_and_a_newcomer(copies):
    """Six cliques of five, and newcomers with both arcs unknown to each of their members."""
    U = nx.to_scipy_sparse_array(nx.compose(nx.caveman_graph(6, 5), nx.empty_graph(30 + copies)))
    pairs = np.array([(30 + k, member) for k in range(copies) for member in range(30)])
    pairs = np.vstack([pairs, pairs[:, ::-1]])
    chances = np.resize([0.005, 0.1, 0.4], len(pairs))
    return Candidates(pairs, chances, csr_array(U), np.arange(30 + copies) >= 30)


def test_shared_noise_leaves_every_chance_as_it_was():
    candidates, shares = cliques_and_a_newcomer(100), np.array([0.2, 0.7, 0.5])
    drawn = np.vstack([Noise(candidates, rng(k)).ties(shares) for k in range(40)])
    assert np.bincount(drawn.min(axis=1) % 3) / (2_000 * 40) == pytest.approx(
        [0.005, 0.1, 0.4], rel=0.15
    )


def test_the_shares_of_the_noise_are_found_again():
    candidates, shares = cliques_and_a_newcomer(300), np.array([0.2, 0.6, 0.5])
    ties = Noise(candidates, rng(1)).ties(shares)
    tied = np.isin(candidates.pairs @ [1_000, 1], ties @ [1_000, 1])
    found = fit_shares(candidates, tied, rng())
    assert found[:2] == pytest.approx(shares[:2], abs=0.15)
    assert np.prod(1 - found) == pytest.approx(np.prod(1 - shares), abs=0.05)  # what is not shared


def test_a_block_reads_a_matrix_at_its_pairs():
    M, (i, j) = rng().random((9, 9)), rng().integers(9, size=(2, 30))
    block = Block(i, j)
    assert block.read(csr_array(M[block.rows])) == pytest.approx(M[i, j])


def test_a_learner_draws_for_a_re_hiding_of_its_nodes():
    seen = lose(SCHOOL, "silent")
    split = next(rehearse(seen, rng(), respondents_only=True))
    drawn = named.fit(seen, None, rng()).draw_for(split.seen, rng())
    assert split.seen.nonrespondents[drawn[:, 0]].all()
    assert split.whole.arcs[*drawn.T].mean() > 0.25  # by chance, 0.05


def test_a_non_respondent_mirrors_and_with_attributes_also_borrows():
    survey = nx.DiGraph([("a", "b"), ("b", "c"), ("d", "b"), ("b", "d")])
    seen = cgin.observe(survey, nonrespondents=["c"])
    assert simple_rule(seen, rng()).chances.tolist() == [0, 1, 0]
    assert rule_name(seen) == "mirror the ties received"
    nx.set_node_attributes(survey, dict(zip("abcd", "xyyx", strict=True)), "team")
    seen = cgin.observe(survey, nonrespondents=["c"])
    assert list(cgin.complete(seen, method=simple_rule).candidates().target) == list("bda")


def test_an_absent_node_borrows_from_its_nearest_neighbours():
    graph = nx.Graph(["ab", "bc", "cd", "de", "df"])
    graph.add_node("new")
    nx.set_node_attributes(graph, {v: "x" if v in ("a", "new") else "y" for v in graph}, "team")
    seen = cgin.observe(graph, missing=["new"])
    assert list(cgin.complete(seen, method=simple_rule).candidates(3).target) == list("bad")
    assert rule_name(seen) == "borrow the ties of the nearest neighbours by attributes"


def test_on_text_both_model_and_rule_beat_borrowing_from_the_ten_nearest_by_tf_idf():
    """Each text has common words, a rare word of its own, and those of some neighbours."""
    graph, draw = nx.powerlaw_cluster_graph(400, 3, 0.7, seed=0), rng()
    for node in graph:
        words = [f"common{k}" for k in draw.zipf(1.3, 12) % 300]
        words += [f"rare{v}" for v in [node, *list(graph[node])[:6]] if draw.random() < 0.5]
        graph.nodes[node]["note"] = " ".join(words)
    seen = lose(graph, "missing")
    model, n = named.fit(seen, None, rng()), seen.n_observed

    X = TfidfVectorizer().fit_transform([graph.nodes[v]["note"] for v in seen.names])
    cosines = (X @ X[:n].T).toarray()
    weights = cosines**2 * (cosines >= np.sort(cosines)[:, [-10]])
    borrowed = weights @ seen.adjacency / (weights.sum(axis=1, keepdims=True) + 1e-9)
    scores = np.pad(borrowed, ((0, 0), (0, seen.n_missing)))[*model.pairs.T]
    ten_nearest = average_precision_score(truth(graph, model), scores)
    assert precision(graph, model) > precision(graph, simple_rule(seen, rng())) > ten_nearest


def test_text_is_used_when_only_its_rare_words_go_with_the_ties():
    graph, draw = nx.random_regular_graph(3, 600, seed=0), rng()
    for node in graph:
        words = [f"common{k}" for k in draw.integers(40, size=12)]
        graph.nodes[node]["note"] = " ".join([*words, f"rare{node}", f"rare{min(graph[node])}"])
    seen = lose(graph, "missing")
    assert relevant(seen, encode(seen.attributes))


def without_form(graph, case, **facts):
    """Observe `graph` without its second form, and with no mechanism stated."""
    away = [node for node, form in graph.nodes(data="form") if form == "form 2"]
    left = graph.copy()
    left.remove_edges_from(graph.out_edges(away))
    if case == "missing":
        left.remove_edges_from(graph.in_edges(away))
    return cgin.observe(left, **{case: away}, **facts)


@pytest.mark.parametrize("within", [None, "form"])
@pytest.mark.parametrize("case", ["nonrespondents", "missing"])
def test_a_class_that_is_away_has_about_its_true_ties(case, within):
    graph, form = SCHOOL.copy(), SCHOOL.nodes(data="form")
    graph.remove_edges_from((u, v) for u, v in SCHOOL.edges if within and form[u] != form[v])
    model = named.fit(without_form(graph, case, within=within), None, rng())
    assert model.chances.sum() == pytest.approx(truth(graph, model).sum(), rel=0.25)


def test_pool_gives_a_class_that_is_away_its_mean_out_degree():
    def out_degree(graph):
        away = [node for node, form in graph.nodes(data="form") if form == "form 2"]
        degrees = pd.Series(dict(graph.out_degree(away)))
        return pd.DataFrame({"estimate": degrees.mean(), "se": degrees.sem()}, ["mean"])

    pooled = cgin.pool(without_form(SCHOOL, "nonrespondents"), out_degree).iloc[0]
    true = out_degree(SCHOOL).estimate.item()
    assert pooled.low < true < pooled.high and pooled.estimate == pytest.approx(true, rel=0.2)


def test_a_loss_at_random_is_not_taken_for_that_of_a_group():
    forms = np.array([int(form[-1]) for _, form in SCHOOL.nodes(data="form")])
    for seed in range(20):
        assert not away_grouping(~lose(SCHOOL, "silent", seed).nonrespondents, [forms]).any()


def test_a_smaller_group_is_denser_only_as_far_as_ties_keep_to_the_groups():
    groups = np.repeat([1, 2], [4, 16])
    cliques = nx.disjoint_union(nx.complete_graph(4), nx.complete_graph(16))
    for graph, gap in [(cliques, np.log(2)), (nx.complete_graph(20), 0)]:
        nx.set_node_attributes(graph, dict(enumerate(groups)), "form")
        graph.add_nodes_from(range(20, 40), form=3)
        seen = cgin.observe(graph, missing=range(20, 40))
        offsets = Covariates(KnownPairs(seen), rng()).size_offsets
        assert offsets[0] - offsets[4] == pytest.approx(gap, abs=0.01)


def test_an_attribute_that_is_blank_for_the_silent_is_told_from_a_useless_one():
    seen = lose(SCHOOL, "silent")
    outgoing = [SCHOOL.out_degree(node) for node in seen.nodes] + rng().normal(0, 3, 120)
    table = pd.DataFrame({"outgoing": outgoing, "shoe": rng(1).random(120)})
    table.iloc[seen.open_nodes] = None
    model = named.fit(replace(seen, attributes=table), None, rng())
    [note] = model.notes
    assert model.attributes == ("outgoing",) and "outgoing" in note and "blank" in note


def test_the_coefficients_are_those_of_the_chances():
    model = named.fit(lose(SCHOOL, "silent"), None, rng())
    columns = Features(model.known, model.learnt.covariates)(*model.pairs.T)
    assert not columns.pop("offset").any()
    linear = pd.DataFrame(columns).astype(float) @ model.coefficients.coefficient
    assert np.ptp(logit(model.chances) - linear) < 1e-3
    assert model.coefficients.coefficient["tie in return"] > 0.5


@pytest.mark.parametrize("seed", range(3))
def test_true_degrees_that_can_be_met_are_met(seed):
    karate = nx.karate_club_graph()
    left = karate.copy()
    left.remove_edges_from(karate.edges([0, 32, 33]))
    cases = [(karate, cgin.observe(left, missing=[0, 32, 33], degrees=dict(karate.degree)))]
    for graph, cap in [(simulated_survey(40, seed, cap=3), 3), (SMALL["two-mode"], None)]:
        cases.append(
            (graph, lose(graph, "both", seed, cap=cap, degrees=dict(nx.Graph(graph).degree)))
        )
    for graph, seen in cases:
        result = cgin.complete(seen, seed=seed)
        for k in range(5):
            assert dict(nx.Graph(result.sample(k)).degree) == dict(nx.Graph(graph).degree)


@pytest.mark.parametrize(("n_nameless", "n_forms"), [(2, 1), (6, 2)])
def test_true_degrees_are_met_with_both_gaps_when_every_list_is_full(n_nameless, n_forms):
    graph, draw = nx.DiGraph(), rng(1)
    graph.add_nodes_from((v, {"form": f"form {v % n_forms}"}) for v in range(40))
    for u in graph:
        mates = [v for v in graph if v != u and (u - v) % n_forms == 0]
        graph.add_edges_from((u, v) for v in draw.choice(mates, 3, replace=False).tolist())
    left = nx.DiGraph(graph.subgraph(range(40 - n_nameless)))
    left.remove_edges_from(graph.out_edges(range(6)))
    true = dict(nx.Graph(graph).degree(left))
    facts = {"nonrespondents": range(6), "degrees": true, "cap": 3, "within": "form"}
    result = cgin.complete(cgin.observe(left, n_nameless, **facts), max_rehidings=5)
    for seed in range(30):
        sample = result.sample(seed)
        assert dict(nx.Graph(sample).degree(left)) == true
        assert max(dict(sample.out_degree).values()) <= 3
        assert nx.number_weakly_connected_components(sample) >= n_forms


def test_a_sample_says_so_if_it_cannot_meet_the_true_degrees(caplog):
    # The one nameless node can name two of the three who lack a tie, and their lists are full.
    ring = nx.DiGraph((u, (u + step) % 8) for u in range(8) for step in (1, 2))
    ring.add_node("silent")
    true = dict.fromkeys(range(3), 5) | {"silent": 0}
    seen = cgin.observe(ring, 1, nonrespondents=["silent"], degrees=true, cap=2)
    sample = cgin.complete(seen, max_rehidings=5).sample()
    assert max(dict(sample.out_degree).values()) == 2
    assert "falls short of some true degrees" in caplog.text


def test_true_degrees_with_no_unknown_pair():
    karate = nx.karate_club_graph()
    seen = cgin.observe(karate, nonrespondents=[0], degrees=dict(karate.degree))
    assert cgin.complete(seen).sample(0).edges == karate.edges


def test_true_degrees_are_met_in_a_rehearsal_that_hides_every_tie():
    true = dict.fromkeys(range(4), 1)
    seen = cgin.observe(nx.DiGraph([(0, 1), (2, 3)]), nonrespondents=[3], degrees=true)
    part = Split.of(seen).silence(np.array([0, 2])).seen
    drawn = named.fit(seen, None, rng()).draw_for(part, rng())
    assert not len(part.ends) and dict(nx.Graph(drawn.tolist()).degree) == true


def test_too_much_and_too_little_are_refused():
    with pytest.raises(TooLargeError, match="limit"):
        cgin.complete(cgin.observe(nx.path_graph(6_000), nonrespondents=range(5_000)))
    with pytest.raises(ValueError, match="Too few"):
        named.fit(cgin.observe(nx.DiGraph(["ab"]), nonrespondents=["b"]), None, rng())


def test_c_gin_reads_attributes_in_place_of_one_hot_rows():
    school = SCHOOL.to_undirected()
    scores = []
    for given in ([], None):
        result = cgin.complete(lose(school, "missing", attributes=given), method="cgin")
        table = result.candidates()
        tied = list(map(school.has_edge, table.source, table.target))
        scores.append(average_precision_score(tied, table.probability))
    assert {"form", "gender", "mark"} <= set(result.model.attributes)
    assert scores[1] > 1.5 * scores[0]


def test_c_gin_reads_attributes_beside_nameless_nodes():
    seen = lose(SCHOOL.to_undirected(), "missing", n_missing=5)
    assert "form" in cgin.complete(seen, method="cgin", epochs=3).model.attributes


def test_c_gin_s_released_preset_takes_attributes_too():
    seen = lose(SCHOOL, "missing")
    results = [
        cgin.complete(each, method="cgin", preset="released", epochs=3).probabilities()
        for each in (seen, replace(seen, attributes=seen.attributes[[]]))
    ]
    assert not np.allclose(*results)
