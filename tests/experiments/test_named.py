import networkx as nx
import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import average_precision_score

import cgin
from cgin.experiments.beyond.named import graded, infer_ties, lose, precision, survey_statistics
from cgin.methods.named.rules import simple_rule
from cgin.networks.surveys import simulated_survey
from cgin.problem.observed.from_graph import whole_network

SCHOOL = simulated_survey(40)


@pytest.mark.parametrize("case", ["nonrespondents", "missing"])
@pytest.mark.parametrize("survey", [SCHOOL, SCHOOL.to_undirected()])
def test_every_lost_tie_is_among_the_candidates_and_no_other(survey, case):
    seen = lose(survey, case)
    table = graded(cgin.complete(seen, method=simple_rule), survey)
    assert 0 < table.tied.sum() == survey.number_of_edges() - len(seen.ends)
    assert precision(table) == pytest.approx(average_precision_score(table.tied, table.probability))


def test_the_statistics_are_those_of_networkx():
    found = pd.Series(survey_statistics(whole_network(SCHOOL)))
    spread = np.std([degree for _, degree in SCHOOL.in_degree])
    expected = [nx.density(SCHOOL), nx.reciprocity(SCHOOL), spread]
    assert found.drop("transitivity").tolist() == pytest.approx(expected)


def test_a_run_bins_every_unknown_pair():
    numbers = infer_ties("school", "nonrespondents", 0, useless=2)
    assert sum(n for name, n in numbers.items() if name.endswith("bin_size")) == 24 * 119
    assert numbers["ap"] > numbers["rule_ap"]
