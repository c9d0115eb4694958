import pytest

from cgin.estimation import effort


@pytest.fixture(autouse=True, scope="module")
def few_trials():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(effort, "MOST_TRIALS", 20)
        yield
