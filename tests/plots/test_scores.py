import pandas as pd

from cgin.plots.scores import score_panels, score_table

SCORES = pd.DataFrame(
    {
        "network": "karate",
        "method": ["pa", "pa", "cgin", "cgin"],
        "metric": "auc",
        "value": [0.5, 0.7, 0.8, 1.0],
        "control": [0.5, 0.5, 0.6, 0.8],
    }
)


def test_a_table_by_hand():
    cells, best = score_table(SCORES)
    assert [cell.split() for cell in cells.loc["karate"]] == [
        ["0.600", "±", "0.141", "(0.500)"],
        ["0.900", "±", "0.141", "(0.700)"],
    ]
    assert best.loc["karate"].to_dict() == {"pa": False, "cgin": True}


def test_a_row_runs_from_control_to_mean_and_marks_the_published_value():
    published = pd.DataFrame({"network": ["karate"], "method": ["cgin"], "auc": [0.95]})
    ax = score_panels(SCORES, published=published).axes[0]
    lifts, *_, marks = ax.collections
    assert lifts.get_segments()[-1].round(6).tolist() == [[0.7, 1], [0.9, 1]]
    assert marks.get_offsets().tolist() == [[0.95, 1]]
    assert [label.get_text() for label in ax.get_yticklabels()] == ["PA", "C-GIN"]
