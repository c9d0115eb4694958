import pandas as pd

import cgin
from cgin.estimation.catalogue import CATALOGUE
from cgin.wording.findings import as_assumed, estimates, figure, which_change


def test_a_number_has_three_figures_and_no_bare_point():
    values = [0, 0.5, 99.94, 99.96, -99.96, 1234.5678]
    assert list(map(figure, values)) == ["0", "0.500", "99.9", "100", "-100", "1,235"]


def test_trust_follows_the_range_over_all_assumptions():
    row = {"observed": 4.7, "estimate": 5.6, "low": 5.3, "high": 5.9}
    assumed = pd.DataFrame(row, pd.Index(["mean_degree"], name="statistic"))
    for high, words in [(6.0, ["5.30 to 6.00", "firm"]), (6.5, ["5.30 to 6.50", "rough"])]:
        others = pd.concat({"as assumed": assumed, "other": assumed.assign(high=high)})
        shown = estimates(as_assumed(others), CATALOGUE).loc["Mean degree"]
        assert shown.tolist() == ["4.70", "5.60", "5.30 to 5.90", *words]


def test_a_finding_comes_with_the_beta_at_which_it_would_change():
    names = ["mean_degree", "efficiency", "modularity"]
    table = pd.DataFrame({"low": [5, 0.1, 0.3], "high": [6, 0.2, 0.5]}, names)
    table = table.assign(observed=[4, 0.3, 0.4], estimate=table.low, tipping_beta=[0.0, None, None])
    seen = cgin.observe(cgin.load_network("karate"), n_missing=6)
    assert list(which_change(table, CATALOGUE, seen)) == [
        "Higher than observed: mean degree.",
        "Lower than observed: global efficiency.",
        "No clear change: modularity.",
        "No longer clear if the missing have 100% as many ties as the rest: mean degree (β = 0).",
    ]
    table["tipping_beta"] = [0.01, -0.01, None]
    assert list(which_change(table, CATALOGUE, seen))[3:] == [
        "No longer clear if the missing have 100% as many ties as the rest: "
        "global efficiency (β = -0.01) and mean degree (β = 0.01)."
    ]
