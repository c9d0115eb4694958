import matplotlib.pyplot as plt
import numpy as np
import pytest

from cgin.plots import theme


@pytest.mark.parametrize("seed", range(6))
def test_ticks_span_the_data_of_panels_that_share_an_axis(seed):
    rng = np.random.default_rng(seed)
    values = rng.normal(rng.normal(), rng.random(), size=(3, 5))
    fig, axes = theme.figure(1, 3, sharex=True)
    for ax, row in zip(axes, values, strict=True):
        ax.plot(row, range(5), "o")
    axes[0].invert_yaxis()
    theme.span_ticks(fig)
    plt.close(fig)
    low, high = axes[1].get_xlim()
    shown = [tick for tick in axes[1].get_xticks() if low <= tick <= high]
    slack = np.ptp(values) / 100
    assert shown[0] - slack <= values.min() and values.max() <= shown[-1] + slack
    assert axes[0].yaxis_inverted()
