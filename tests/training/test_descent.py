import numpy as np
import pytest

from posecue._core import HISTORY_CHANNELS, HISTORY_SIDE
from posecue.execution import one_blas_thread
from posecue.model.judge import INPUT_SCALE, Judge, Layer
from posecue.training.descent import Samples, Traits, descend, gradients, new_judge

AXES = (HISTORY_SIDE, HISTORY_SIDE, HISTORY_CHANNELS)
RIGHT, LEFT = 0, 2


def plain_verdicts(judge, cells):
    for layer in judge.layers:
        side = len(layer.weights)
        starts = range(0, len(cells) - side + 1, layer.step)
        windows = [[cells[y : y + side, x : x + side] for x in starts] for y in starts]
        sums = np.tensordot(windows, layer.weights, 3) + layer.bias
        cells = np.maximum(sums, 0)
    return sums.ravel()


def test_verdicts_match_plain_correlation():
    rng = np.random.default_rng(0)
    judge, histories = new_judge(3, rng), rng.integers(0, 256, (2, *AXES), np.uint8)
    expected = [plain_verdicts(judge, own * float(INPUT_SCALE)) for own in histories]
    support = np.float32([[0, 0, 0], [1, 2, 0]])
    expected[1] += 0.8 * support[1] - 0.4 * 2
    assert judge.verdicts(histories, support) == pytest.approx(np.array(expected), abs=1e-3)


def test_gradients_match_finite_differences():
    rng = np.random.default_rng(1)
    judge, cells, support = (
        new_judge(2, rng),
        rng.random((3, *AXES), np.float32),
        rng.random((3, 2)),
    )
    labels = np.array([[0.9, 0.1], [np.nan, 0.8], [0.3, np.nan]])
    layers = tuple(
        Layer(a.weights.astype(float), a.bias.astype(float), a.step) for a in judge.layers
    )
    exact = Judge(layers, judge.trust.astype(float))

    def loss():
        logits = [plain_verdicts(exact, own.astype(float)) for own in cells] + exact.backing(
            support
        )
        return np.nansum(np.logaddexp(0, logits) - labels * logits)

    values, before = (
        [*(array for a in layers for array in (a.weights, a.bias)), exact.trust],
        loss(),
    )
    for value, gradient in zip(values, gradients(judge, cells, support, labels), strict=True):
        direction = 1e-8 * rng.normal(size=gradient.shape)
        value += direction
        assert loss() - before == pytest.approx((gradient * direction).sum(), rel=1e-2)
        value -= direction


@pytest.mark.parametrize(("mirrors", "mirror_image_counts"), [(True, True), (False, False)])
def test_a_mirror_image_is_learned_only_where_it_is_the_same_action(mirrors, mirror_image_counts):
    rng = np.random.default_rng(2)
    histories = rng.integers(0, 30, (64, *AXES), np.uint8)
    histories[:32, 3:6, 8:, RIGHT] = 150
    labels = np.float32(np.arange(64) < 32)[:, None]
    with one_blas_thread():
        judge = descend(
            new_judge(1, rng),
            Samples(histories, 0 * labels, labels, np.ones(64)),
            Traits(np.array([mirrors]), repeats=np.array([False])),
            steps=60,
            rate=3e-3,
            seed=0,
            progress=lambda done: None,
        )
    assert ((judge.verdicts(histories, 0 * labels) > 0) == labels).all()
    mirror_image = histories[40:41].copy()
    mirror_image[:, 3:6, :4, LEFT] = 150
    assert (judge.verdicts(mirror_image, labels[-1:]).item() > 0) == mirror_image_counts
