import numpy as np
import pandas as pd
import pytest

from cgin.problem.observed.attributes import encode, usable

N = 40
RNG = np.random.default_rng(0)


def column(values, name="a"):
    return usable(pd.DataFrame({name: pd.Series(list(values), dtype=object)}))


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("who", [f"person {i}" for i in range(N)]),
        ("row", range(N)),
        ("row", map(str, RNG.permutation(N) + 1000)),
        ("student_id", RNG.choice(10**8, N, replace=False)),
        ("note", [f"only{i} once{i} each{i}" for i in range(N)]),
        ("remark", ["ok", "ok", *(f"remark {i}" for i in range(10)), *[""] * 28]),
        ("constant", ["x"] * N),
        ("blank", [None, "", "NA", np.nan] * 10),
        ("viz", [{"size": i % 3} for i in range(N)]),
        ("tags", [["a", "b"][: i % 3] for i in range(N)]),
        ("x", [[1.0, 2.0]] * N),
    ],
)
def test_what_cannot_describe_a_node_is_left_out(name, values):
    assert column(values, name).shape == (N, 0)


def test_numbers_that_all_differ_are_kept_unless_they_count_rows():
    assert column(RNG.normal(size=N)).shape == column(RNG.choice(10**6, N), "pay").shape == (N, 1)


def test_numbers_in_text_and_blanks():
    read = column(["1.5", " 2 ", "", "N/A", None, "refused", "inf", *["7"] * 9]).a
    assert read[:2].tolist() == [1.5, 2] and read[2:7].isna().all()


def test_a_grade_that_is_a_letter_stays_a_category():
    grades = [*"K123456"] * 5
    assert column(grades).a.tolist() == grades


def test_a_word_among_many_numbers_is_named_unless_it_means_no_answer(caplog):
    ages = column([*range(20, 40), 20, "Refused", "old"], "age").age
    assert ages.count() == 21 and "'old'" in caplog.text and "Refused" not in caplog.text


def test_a_flag_and_the_word_none_are_values():
    assert column(["x", "", None, "x"]).a.tolist() == ["x", None, None, "x"]
    assert column(["none", "some"] * 2).a.notna().all()


def test_cleaning_twice_changes_nothing():
    table = usable(pd.DataFrame({"a": ["1", "2", "", "2"], "b": ["x", "y", None, "x"]}))
    pd.testing.assert_frame_equal(usable(table), table)
    assert list(table) == ["a", "b"]


def test_a_category_is_alike_only_to_itself_and_a_blank_to_nothing():
    [a] = encode(column(["y", "x", "x", "", "y", "x"]))
    assert a.bins.tolist() == [2, 1, 1, 0, 2, 1]
    assert np.array_equal(a.points @ a.points.T, (a.bins[:, None] == a.bins) * (a.bins > 0))


def test_numbers_are_alike_by_rank_whatever_their_units():
    values = np.arange(16) + 0.5
    [plain], [stretched] = encode(column(values)), encode(column(np.exp(values)))
    assert np.array_equal(plain.points, stretched.points)
    assert np.allclose(plain.points[1:] @ plain.points[0], 1 - np.arange(1, 16) / 8, atol=0.07)


def test_whole_numbers_with_few_values_are_also_groups():
    [a] = encode(column(np.arange(N) % 8))
    assert len(set(a.bins)) == 8


def test_wide_vectors_are_alike_by_direction():
    topic = np.arange(N) % 2
    words = RNG.random((N, 200)) < np.where(np.arange(200) % 2 == topic[:, None], 0.4, 0.02)
    [a] = encode(column([*words[:-1].astype(float).tolist(), None]))
    likeness, same = a.points[:-1] @ a.points[:-1].T, topic[:-1, None] == topic[:-1]
    assert likeness[same].mean() > 0.1 > -0.1 > likeness[~same].mean()
    assert a.bins[-1] == 0 and not a.points[-1].any()


def test_free_text_is_alike_by_its_rarer_words_and_a_repeated_sentence_is_a_category():
    topics = ["ribosome subunit", "kinase of the cell cycle", "membrane pump", "repairs DNA"]
    a, *_ = encode(column([*(f"Protein {i}: {topics[i % 4]}" for i in range(N - 1)), ""]))
    likeness = a.points @ a.points[0]
    assert likeness[4:-1:4].min() > 0.9 > 0 > likeness[1:4].max() and a.bins[-1] == 0
    answers = [f"one of {i % 3} long answers that go on for quite a while" for i in range(N)]
    assert column(answers).a.tolist() == answers
