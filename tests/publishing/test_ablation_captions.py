import pytest

from cgin.publishing import verdicts


@pytest.fixture
def shown(monkeypatch):
    found = []
    monkeypatch.setattr(verdicts, "show", lambda figure, caption, alt: found.append(caption))
    return found


@pytest.mark.parametrize("setting", ["gamma", "encoder", "interval"])
def test_an_ablations_caption_quotes_the_plotted_means_of_each_network(shown, setting):
    means = verdicts.show_ablation(f"{setting}_ablation")
    assert all(f"{mean:.3f}" in shown[0] for mean in means.max())
    assert setting != "encoder" or "on Watts–Strogatz (GIN)" in shown[0]
