import numpy as np
import pandas as pd
import pytest

from cgin.publishing.chapters import read
from cgin.publishing.exercises import check, close, remember
from cgin.publishing.parameters import declared

CHAPTER = """
    # %% tags=["parameters"]
    seed = 0
    # %%
    from math import floor
    steps = [seed]
    # %%
    x = 1 / 0  # no exercise needs this cell, though one has an x of its own
    # %% [markdown] tags=["exercise"]
    # Add the seed to a number.
    # %% tags=["answer"]
    def shift(x):
        return None
    # %% tags=["solution"]
    def shift(x):
        return floor(x + sum(steps))
    print("the solution speaks")
    # %% tags=["check"]
    def verify(answer, solution):
        assert answer.shift(1) == solution.shift(1), "Add."
"""


@pytest.mark.parametrize(
    ("cells", "mark"),
    [
        ("def shift(x): return x + 3", "right."),
        ("seed = floor = sum = steps = 4\ndef shift(x): return x + 3", "right."),
        ("seed, steps = 4, [4]\ndef shift(x): return x + 4", "wrong. Add."),
        ("def shift(x): return None", "not answered yet."),
        ("def shift(x): return 1 / 0", "wrong. Trying your answer raised ZeroDivision"),
        ("", "wrong. Trying your answer raised AttributeError"),
    ],
)
def test_a_check_marks_the_answer_and_leaves_it_alone(rewrite, capsys, cells, mark):
    rewrite(CHAPTER)
    remember(seed=3)
    exec(cells, names := {})
    before = dict(names)
    check("index", 1, names)
    assert capsys.readouterr().out.startswith(f"Exercise 1: {mark}")
    assert names == before


def test_a_right_function_may_change_its_argument(rewrite, capsys):
    rewrite("""
        # %% [markdown] tags=["exercise"]
        # Find the largest.
        # %% tags=["answer"]
        def largest(numbers): return None
        # %% tags=["solution"]
        def largest(numbers): return max(numbers)
        # %% tags=["check"]
        def verify(answer, solution):
            numbers = [1, 3, 2]
            assert answer.largest(numbers) == solution.largest(numbers)
    """)
    for body, mark in [
        ("sort(); return x.pop()", "right"),
        ("append(9); return 9", "wrong"),
    ]:
        exec(f"def largest(x): x.{body}", names := {})
        check("index", 1, names)
        assert capsys.readouterr().out.startswith(f"Exercise 1: {mark}")


# With seed 0, the edges score 0.5, 0.6, 0.3 and 0.7, against 0.4, 0.9, 0.8, 0.1 and 0.2.
RANKING = "my_auc = 11 / 20; my_ap = (1 / 3 + 2 / 4 + 3 / 5 + 4 / 7) / 4"


@pytest.mark.parametrize(
    ("chapter", "seed", "cells", "mark"),
    [
        ("sgm_evaluation", 0, f"auc = 11 / 20; {RANKING}", "right."),
        ("sgm_evaluation", 0, f"for seed in range(9): {RANKING}", "right."),
        ("problem_setup", 3, "pupils, absent = 30, 6; unknown_pairs = 6 * 24 + 15", "wrong."),
        ("problem_setup", 3, "pupils, absent = 30, 6; unknown_pairs = 9 * 24 + 36", "right."),
    ],
)
def test_a_students_other_variables_do_not_change_a_mark(capsys, chapter, seed, cells, mark):
    exec(declared(read(chapter)), {}, defaults := {})
    remember(**defaults | {"seed": seed})
    exec(cells, names := {})
    check(chapter, 1, names)
    assert capsys.readouterr().out.startswith(f"Exercise 1: {mark}")


@pytest.mark.parametrize(
    ("test", "message"),
    [
        ("assert answer.auc == 5", "rejects the solution"),
        ("assert answer.auc != 5", "accepts the blank"),
        ("assert answer.auc[3] > answer.auc[30] > 0.5", "accepts nonsense for auc"),
    ],
)
def test_a_useless_check_fails_the_build(rewrite, test, message):
    def audit_of(test):
        rewrite(f"""
            # %% [markdown] tags=["exercise"]
            # Find the AUCs.
            # %% tags=["answer"]
            auc = None
            # %% tags=["solution"]
            auc = {{3: 0.9, 30: 0.6}}
            # %% tags=["check"]
            def verify(answer, solution): {test}
        """)
        exec("\n".join(cell.source for cell in read("index", audited=True).cells[1:]), {})

    audit_of("assert answer.auc == solution.auc")
    with pytest.raises(RuntimeError, match=message):
        audit_of(test)


@pytest.mark.parametrize("answer", [None, np.nan, "a", 1, [1], [1, 1, 1], [1, None], {0: 1}, len])
def test_nonsense_is_close_to_nothing(answer):
    assert not close(answer, [1, 1])
    assert not close(answer, {0: 1, 1: 1})


def test_the_container_of_an_answer_does_not_matter():
    assert close(np.array([1, 2]), (1.0, 2.0))
    assert close(pd.Series({"a": 1}), {"a": 1.005}, 0.01)
