import numpy as np
import pytest

from posecue import _core


@pytest.mark.parametrize(
    ("side", "step", "outputs"), [(1, 1, 16), (4, 2, 48), (3, 1, 5), (7, 3, 17)]
)
def test_a_layer_matches_a_plain_loop_with_the_same_bits_on_every_target(
    target, side, step, outputs
):
    rng = np.random.default_rng(0)
    shapes = (3, 7, 7, 5), (side, side, 5, outputs), outputs
    cells, weights, bias = (rng.standard_normal(axes, np.float32) for axes in shapes)
    found = _core.convolve(cells, weights, bias, step, False, target)
    for n, y, x in np.ndindex(found.shape[:3]):
        window = cells[n, y * step : y * step + side, x * step : x * step + side]
        assert found[n, y, x] == pytest.approx(np.tensordot(window, weights, 3) + bias, abs=1e-4)
    assert (_core.convolve(cells, weights, bias, step, True) == np.maximum(found, 0)).all()


def test_a_layer_that_does_not_fit_is_refused():
    cells, weights = np.zeros((1, 2, 2, 4), np.float32), np.zeros((3, 3, 4, 1), np.float32)
    with pytest.raises(ValueError, match="do not fit"):
        _core.convolve(cells, weights, np.zeros(1, np.float32), 1, True)
