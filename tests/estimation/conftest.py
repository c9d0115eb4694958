import pytest

from cgin.estimation import sampler


@pytest.fixture(autouse=True, scope="module")
def few_rehearsals():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sampler, "MOST_REHEARSALS", 20)
        yield
