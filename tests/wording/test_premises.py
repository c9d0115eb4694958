import cgin
from cgin.networks.surveys import simulated_survey
from cgin.wording.premises import assumptions


def test_an_attribute_that_only_the_nonrespondents_lack_is_not_called_unrelated():
    graph = simulated_survey(80)
    graph.remove_edges_from(list(graph.out_edges(range(8))))
    for node in range(8):
        del graph.nodes[node]["gender"]
    seen = cgin.observe(graph, nonrespondents=range(8), attributes=["gender", "club"])
    said = " ".join(assumptions(cgin.complete(seen)))
    assert "gender bears on the ties, but is blank" in said
    assert "not found to help in predicting the unknown ties: club." in said
