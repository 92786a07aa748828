import numpy as np
import pytest
from scipy.signal import correlate

from posecue._core import HISTORY_CHANNELS, HISTORY_SIDE
from posecue.model.judge import INPUT_SCALE, Judge, Layer
from posecue.training.descent import Samples, descend, gradients, new_judge

AXES = (HISTORY_SIDE, HISTORY_SIDE, HISTORY_CHANNELS)
RIGHT, LEFT = 0, 2


def plain_verdicts(judge, cells):
    for layer in judge.layers:
        filters = np.moveaxis(layer.weights, 3, 0)
        maps = [correlate(cells, own, "valid")[:: layer.step, :: layer.step] for own in filters]
        sums = np.dstack(maps) + layer.bias
        cells = np.maximum(sums, 0)
    return sums.ravel()


def test_verdicts_match_plain_correlation():
    rng = np.random.default_rng(0)
    judge, histories = new_judge(3, rng), rng.integers(0, 256, (2, *AXES), np.uint8)
    expected = [plain_verdicts(judge, own * float(INPUT_SCALE)) for own in histories]
    assert judge.verdicts(histories) == pytest.approx(np.array(expected), abs=1e-3)


def test_gradients_match_finite_differences():
    rng = np.random.default_rng(1)
    layers = new_judge(2, rng).layers
    judge = Judge(tuple(Layer(a.weights.astype(float), a.bias + 0.0, a.step) for a in layers))
    cells, labels = rng.random((3, *AXES)), np.array([[0.9, 0.1], [np.nan, 0.8], [0.3, np.nan]])

    def loss():
        logits = list(judge.stages(cells))[-1][1][:, 0, 0]
        return np.nansum(np.logaddexp(0, logits) - labels * logits)

    for layer, gradient in zip(judge.layers, gradients(judge, cells, labels)[::2], strict=True):
        direction, before = 1e-8 * rng.normal(size=gradient.shape), loss()
        layer.weights[:] += direction
        assert loss() - before == pytest.approx((gradient * direction).sum(), rel=1e-3)


@pytest.mark.parametrize(("mirrors", "mirror_image_counts"), [(True, True), (False, False)])
def test_a_mirror_image_is_learned_only_where_it_is_the_same_action(mirrors, mirror_image_counts):
    rng = np.random.default_rng(2)
    histories = rng.integers(0, 30, (64, *AXES), np.uint8)
    histories[:32, 3:6, 8:, RIGHT] = 150
    labels = np.float32(np.arange(64) < 32)[:, None]
    judge = descend(
        new_judge(1, rng),
        Samples(histories, labels, np.ones(64)),
        np.array([mirrors]),
        steps=60,
        rate=3e-3,
        seed=0,
        progress=lambda done: None,
    )
    assert ((judge.verdicts(histories) > 0) == labels).all()
    mirror_image = histories[40:41].copy()
    mirror_image[:, 3:6, :4, LEFT] = 150
    assert (judge.verdicts(mirror_image).item() > 0) == mirror_image_counts
