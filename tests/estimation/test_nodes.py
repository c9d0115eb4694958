import networkx as nx
import pandas as pd
import pytest

import cgin

GRAPH = cgin.load_network("forest-fire", n=200)


def measures_of(graph):
    found = {
        "degree": dict(graph.degree),
        "pagerank": nx.pagerank(graph, weight=None, tol=1e-9),
        "betweenness": nx.betweenness_centrality(graph),
    }
    return pd.DataFrame(found).stack().rename_axis(["node", "measure"])


@pytest.fixture(scope="module")
def tables():
    truth, splits = measures_of(GRAPH), [cgin.hide_nodes(GRAPH, 0.2, seed) for seed in range(3)]
    return [cgin.estimate_nodes(split.seen).assign(truth=truth) for split in splits]


def test_observed_values_are_those_of_networkx(tables):
    expected = measures_of(cgin.hide_nodes(GRAPH, 0.2, 0).observed)
    assert list(tables[0].index) == list(expected.index)
    assert tables[0].observed.tolist() == pytest.approx(expected.tolist(), abs=1e-5)


@pytest.mark.parametrize("measure", ["degree", "pagerank", "betweenness"])
def test_estimates_rank_as_well_as_observed_values_and_intervals_hold(tables, measure):
    rows = [table.xs(measure, level="measure") for table in tables]
    ranks = sum(r[["observed", "estimate"]].corrwith(r.truth, method="spearman") for r in rows) / 3
    assert ranks.estimate >= ranks.observed - 0.005
    rows = pd.concat(rows)
    assert 0.8 <= rows.truth.between(rows.low, rows.high).mean() < 1
    assert rows.estimate.between(rows.low, rows.high).all()


def test_a_known_degree_is_certain():
    split = cgin.hide_nodes(GRAPH)
    seen = cgin.observe(split.observed, split.n_missing, degrees=dict(GRAPH.degree))
    rows = cgin.estimate_nodes(seen).xs("degree", level="measure")
    assert rows.low.tolist() == rows.high.tolist() == [GRAPH.degree(v) for v in split.observed]


def test_an_own_measure_gets_rows_or_a_message():
    karate = nx.karate_club_graph()
    table = cgin.estimate_nodes(karate, 8, measures={"size": lambda g: dict.fromkeys(g, len(g))})
    assert table.xs("size", level="measure").estimate.tolist() == pytest.approx([42] * 34, abs=1)
    with pytest.raises(ValueError, match="'density' failed.*a number for every node"):
        cgin.estimate_nodes(karate, 8, measures=nx.density)
