"""The marks that the method chapters give to answers which students are likely to write."""

import pytest

from cgin.publishing.chapters import read
from cgin.publishing.exercises import Exercise, _fault, remember
from cgin.publishing.parameters import declared


def marker(chapter, number, **parameters):
    """Solve an exercise once. Return its names, and a function from an answer's code to a mark."""
    exec(declared(read(chapter)), {}, defaults := {})
    remember(**defaults | parameters)
    exercise = Exercise(chapter, number)
    solved = exercise.run(exercise.solved)

    def mark(code):
        exec(code, names := dict(solved))
        return _fault(names, solved) or "right"

    return solved, mark


def test_gamma_may_come_from_the_density_of_cells_or_of_pairs():
    _, mark = marker("gamma_rescaling", 1)  # 80 nodes and 160 edges
    for right in ["320 / 80**2 / 0.5", "160 / (80 * 79 / 2) / 0.5", "0.100", "0.101"]:
        assert mark(f"my_gamma = {right}") == "right"
    assert "two cells" in mark("my_gamma = 160 / 80**2 / 0.5")
    for wrong in ["0.102", "0.064", "10", "'a tenth'"]:
        assert "Find the observed density" in mark(f"my_gamma = {wrong}")


PROPOSE = "at = rng.choice(n, rng.binomial(n, gamma), replace=False)"
KEEP = "return at[rng.random(len(at)) < scores[at]]"


@pytest.mark.parametrize(
    ("body", "said"),
    [
        (f"{PROPOSE}; {KEEP}", "right"),
        (f"{PROPOSE}; return [i for i in at if rng.random() < scores[i]]", "right"),
        (f"rng, _ = rng.spawn(2); {PROPOSE}; {KEEP}", "right"),
        (f"at = np.cumsum(rng.geometric(gamma, n // 50)) - 1; at = at[at < n]; {KEEP}", "right"),
        ("return np.flatnonzero(rng.random(n) < gamma * scores)", "for every pair"),
        ("return np.flatnonzero(rng.random(n, np.float32) < gamma * scores)", "for every pair"),
        ("return np.flatnonzero(rng.binomial(1, gamma * scores))", "for every pair"),
        (f"at = np.flatnonzero(rng.random(n) < gamma); {KEEP}", "for every pair"),
        (f"rng = np.random.default_rng(0); {PROPOSE}; {KEEP}", "from rng"),
        (f"at = rng.choice(n, rng.binomial(n, gamma)); {KEEP}", "at most once"),
        (f"{PROPOSE}; return at", "by its score"),
        (f"{PROPOSE}; return scores[at]", "positions"),
    ],
)
def test_thinning_must_be_right_and_must_not_toss_every_coin(body, said):
    _, mark = marker("gamma_rescaling", 2)
    assert said in mark(f"def thin(scores, gamma, rng): n = len(scores); {body}")


def test_a_small_ratio_is_held_to_its_own_size():
    solved, mark = marker("gamma_rescaling", 3)
    assert 0 < solved["ratios"]["specified"] < 0.015
    assert mark("ratios = {rule: round(x, 3) for rule, x in ratios.items()}") == "right"
    for wrong in ["0.02", "0", "ratios['specified'] * 2"]:
        assert "'specified'" in mark(f"ratios = ratios | {{'specified': {wrong}}}")
    assert "'static'" in mark("ratios = ratios | {'static': ratios['static'] * 1.05}")


@pytest.mark.parametrize(
    ("number", "name", "change"),
    [(1, "with_sage", "layer=SAGEConv"), (2, "without_gamma", "gamma_of=lambda P, A: 1.0")],
)
def test_an_unchanged_model_does_not_pass_for_a_changed_one(number, name, change):
    _, mark = marker("from_scratch", number, network="les-miserables", epochs=12, interval=4)
    assert mark(f"{name} = score(fit(A, N, {change}), T, No)") == "right"
    assert mark(f"{name} = score(fit(A, N), T, No)") != "right"


SPARSE_LOSS = """
def sparse_loss(H, edges, non_edges, density):
    linked, unlinked = ({logits} for u, v in (edges, non_edges))
    ones, zeros = (-linked.sigmoid().log()).mean(), -(1 - unlinked.sigmoid()).log().mean()
    weight = {weight}
    return ((ones + weight * zeros) / (1 + weight)){end}
"""


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ({}, "right"),
        ({"logits": "(H @ H.T)[u, v]"}, "only the pairs given"),
        ({"weight": "1"}, "weigh together"),
        ({"weight": "density**2 * non_edges.shape[1] / edges.shape[1]"}, "weigh together"),
        ({"end": ".item()"}, "has a gradient"),
    ],
)
def test_a_sparse_loss_must_be_sparse_and_equal_the_dense_one(change, said):
    right = {"logits": "(H[u] * H[v]).sum(1)", "weight": "density - density**2", "end": ""}
    _, mark = marker("from_scratch", 3, network="karate", epochs=2)
    assert said in mark(SPARSE_LOSS.format(**right | change))
