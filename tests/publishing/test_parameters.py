import pytest
from nbformat.v4 import new_code_cell, new_notebook

from cgin.publishing.parameters import convert

CELL = """
seed = 0
fraction = 0.2  # a comment
full = False
network = "karate"
sizes = [10, 20]
networks = ("ba", "ws")
path = None
header: bool = None
"""
NOTEBOOK = new_notebook(cells=[new_code_cell(CELL, metadata={"tags": ["parameters"]})])


@pytest.mark.parametrize(
    ("name", "typed", "expected"),
    [
        ("seed", "3", 3),
        ("fraction", "1", 1.0),
        ("full", "false", False),
        ("full", "True", True),
        ("network", "007", "007"),
        ("sizes", "5", [5]),
        ("sizes", "[5, 6]", [5, 6]),
        ("networks", "cora,bio-s", ["cora", "bio-s"]),
        ("networks", "['cora', \"power\"]", ["cora", "power"]),
        ("path", "2024", "2024"),
        ("header", "no", False),
    ],
)
def test_a_value_takes_its_parameters_type(name, typed, expected):
    value = convert("chapter", NOTEBOOK, {name: typed})[name]
    assert (value, type(value)) == (expected, type(expected))


@pytest.mark.parametrize(
    ("name", "typed"),
    [
        ("seed", "x"),
        ("seed", "1.5"),
        ("fraction", "nan"),
        ("full", "maybe"),
        ("sizes", "1,a"),
        ("sizes", ""),
        ("Seed", "1"),
    ],
)
def test_a_bad_value_lists_the_parameters(name, typed):
    with pytest.raises(ValueError, match=r"(?s)a comment.*sizes = \[10, 20\].*with commas"):
        convert("chapter", NOTEBOOK, {name: typed})
