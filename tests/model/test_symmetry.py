import numpy as np
import pytest
from scipy.ndimage import rotate

from posecue.model.symmetry import mirror, turn_filter, unturn_features
from support.pictures import cells, snippet_of, texture


@pytest.mark.parametrize("channels", [16, 32])
def test_turning_a_filter_equals_turning_the_features_back(channels):
    weights, features = np.random.default_rng(0).random((2, 4, 4, channels))
    expected = (turn_filter(weights, 20) * features).sum()
    assert (weights * unturn_features(features, 20)).sum() == pytest.approx(expected)
    assert (mirror(mirror(features)) == features).all()
    assert mirror(turn_filter(weights, 20)) == pytest.approx(
        turn_filter(mirror(weights), -20), abs=1e-5
    )


@pytest.mark.parametrize("clockwise", [-20, 0, 20])
def test_a_turned_filter_fits_the_turned_picture_best(clockwise):
    def middle(picture):
        window = cells(snippet_of([picture]))[0][6:10, 6:10]
        return window - window.mean(axis=2, keepdims=True)

    picture = texture(2, 64, 64)
    seen = middle(rotate(picture, -clockwise, reshape=False, order=1))
    filters = {degrees: turn_filter(middle(picture), degrees) for degrees in (-20, 0, 20)}
    assert (
        max(filters, key=lambda d: (filters[d] * seen).sum() / np.linalg.norm(filters[d]))
        == clockwise
    )
