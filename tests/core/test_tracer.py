import numpy as np
import pytest

from posecue import _core
from support.motions import SIDE, pictures, square_at

STEPS = 6


def traced(frames, target="", steps=STEPS):
    height, width = frames[0].shape
    tracer = _core.Tracer(width, height, steps, 4, 6.0, 3.0, 200, 50, target)
    for frame in frames:
        tracer.push(frame)
    return tracer, tracer.trace()


def share_on_square(paths, margin):
    offsets = paths[:, 0] - square_at(0)
    return np.mean(((offsets > -margin) & (offsets < SIDE + margin)).all(axis=1))


@pytest.mark.parametrize("pan", [(0, 0), (3, -1)])
def test_what_moves_in_the_scene_is_foreground_whatever_the_camera_does(pan):
    tracer, _ = traced(pictures(0, (2, 1), pan, STEPS + 1))
    foreground, background = tracer.paths(True), tracer.paths(False)
    assert len(foreground) > 150
    assert share_on_square(foreground, 20) > 0.95
    assert share_on_square(background, -4) == 0
    for paths, truth in ((foreground, np.add((2, 1), pan)), (background, pan)):
        assert np.median(paths[:, -1] - paths[:, 0], axis=0) / STEPS == pytest.approx(
            truth, abs=0.1
        )


def test_shape_and_flow_histograms_leave_out_the_camera():
    _, (_, tubes, *_) = traced(pictures(0, (0, 2), (3, 0), STEPS + 1))
    shapes, histograms = np.split(tubes, [2 * _core.SHAPE_STEPS], axis=1)
    across, down = np.median(shapes.reshape(-1, 2), axis=0) - 128
    assert abs(across) <= 2 < 50 < down
    flow = histograms.reshape(len(tubes), 4, -1, 8)[:, 1]
    assert flow.mean(axis=(0, 1)).argmax() == 2


def test_sift_is_that_of_a_plain_loop(target):
    frames = pictures(1, count=2)
    _, (_, _, places, sifts, _) = traced(frames, target)
    down, across = np.gradient(np.pad(frames[0].astype(float), 1, "edge"))
    x, y = 2 * across[1:-1, 1:-1, None], 2 * down[1:-1, 1:-1, None]
    angles = np.arange(8) * np.pi / 4
    votes = np.maximum(x * np.cos(angles) + y * np.sin(angles) - np.hypot(x, y) / np.sqrt(2), 0)
    blocks = votes.reshape(60, 4, 80, 4, 8).sum(axis=(1, 3))

    def overlaps(centre, count):
        edges = (centre - 16 + 8 * np.arange(5)) / 4
        return np.diff(np.clip(edges[:, None] - np.arange(count), 0, 1), axis=0)

    finest = places[:, 2] == 0
    assert finest.sum() > 10
    for (left, top, *_), sift in zip(places[finest], sifts[finest], strict=True):
        bins = np.einsum("ry,cx,yxo->rco", overlaps(top, 60), overlaps(left, 80), blocks) + 4
        assert sift == pytest.approx(512 * np.sqrt(bins / bins.sum()).ravel(), abs=1)


@pytest.mark.parametrize("size", [(240, 320), (36, 52), (100, 132)])
def test_every_target_gives_the_same_bits(target, size):
    frames = [own[-size[0] :, : size[1]] for own in pictures(2, (-2, 2), (1, 1), STEPS + 1)]
    plainest = traced(frames, _core.simd_targets()[-1])[1]
    for own, other in zip(traced(frames, target)[1], plainest, strict=True):
        np.testing.assert_array_equal(own, other)


def test_a_repeated_frame_makes_no_step_but_a_scene_at_rest_does():
    first, second, third = pictures(0, (2, 0), count=3)
    tracer = _core.Tracer(320, 240, 9, 1, 6.0, 3.0, 10, 10)
    stepped = [tracer.push(own) for own in (first, second, second, third, third, third, third)]
    assert stepped == [False, True, False, True, False, True, True]


def test_misuse_is_refused():
    with pytest.raises(ValueError, match="multiple of 4"):
        _core.Tracer(33, 64, 2, 1, 6.0, 3.0, 10, 10)
    tracer, blank = _core.Tracer(64, 64, 1, 1, 6.0, 3.0, 10, 10), np.zeros((5, 7), np.uint8)
    with pytest.raises(ValueError, match="no step"):
        tracer.trace()
    assert [tracer.push(blank), tracer.push(blank)] == [False, True]
    with pytest.raises(ValueError, match="trace the oldest"):
        tracer.push(blank)
