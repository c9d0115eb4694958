import numpy as np
import pandas as pd
import pytest

from cgin.publishing.chapters import Exercise
from cgin.publishing.exercises import BOOK_FOLDER, audit, check, close

CHAPTER = """
    # %% [markdown] tags=["exercise"]
    # Add the seed to a number.
    # %% tags=["answer"]
    def shift(x):
        return None
    # %% tags=["solution"]
    def shift(x):
        return x + seed
    print("the solution speaks")
    # %% tags=["check"]
    def verify(answer, solution):
        assert answer.shift(1) == solution.shift(1), "Add."
"""


@pytest.mark.parametrize(
    ("cells", "mark"),
    [
        ("seed = 3\ndef shift(x): return x + 3", "right."),
        ("seed = 4\ndef shift(x): return x + 3", "wrong. Add."),
        ("seed = 3\ndef shift(x): return None", "not answered yet."),
        ("seed = 3\ndef shift(x): return 1 / 0", "wrong. Trying your answer raised ZeroDivision"),
        ("seed = 3", "wrong. Trying your answer raised AttributeError"),
    ],
)
def test_a_check_marks_the_answer_and_leaves_it_alone(rewrite, monkeypatch, capsys, cells, mark):
    monkeypatch.setenv(BOOK_FOLDER, str(rewrite(CHAPTER).root))
    exec(cells, names := {})
    before = dict(names)
    check("index", 1, names)
    assert capsys.readouterr().out.startswith(f"Exercise 1: {mark}")
    assert names == before


@pytest.mark.parametrize(
    ("test", "message"),
    [
        ("assert answer.auc == 5", "rejects the solution"),
        ("assert answer.auc != 5", "accepts the blank"),
        ("assert answer.auc[3] > answer.auc[30] > 0.5", "accepts nonsense for auc"),
    ],
)
def test_a_useless_check_fails_the_build(test, message):
    solved = {"auc": {3: 0.9, 30: 0.6}}

    def exercise(test):
        verify = f"def verify(answer, solution): {test}"
        return Exercise("auc = None", "auc = {3: 0.9, 30: 0.6}", verify)

    audit(exercise("assert answer.auc == solution.auc"), solved)
    with pytest.raises(RuntimeError, match=message):
        audit(exercise(test), solved)


@pytest.mark.parametrize("answer", [None, np.nan, "a", 1, [1], [1, 1, 1], [1, None], {0: 1}, len])
def test_nonsense_is_close_to_nothing(answer):
    assert not close(answer, [1, 1])
    assert not close(answer, {0: 1, 1: 1})


def test_the_container_of_an_answer_does_not_matter():
    assert close(np.array([1, 2]), (1.0, 2.0))
    assert close(pd.Series({"a": 1}), {"a": 1.005}, 0.01)
