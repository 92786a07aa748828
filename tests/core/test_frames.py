import os
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.ndimage import zoom

from posecue import _core
from support.pictures import STEP, cells, sliding, snippet_of, texture


def scaled(frame, width, height, target=""):
    snippet = _core.Snippet(width, height, 4.0, 3, target)
    snippet.push(frame, STEP)
    return snippet.picture().astype(int)


@pytest.mark.parametrize("width", [32, 37, 131])
def test_bgr_becomes_luma(target, width):
    bgr = np.random.default_rng(0).integers(0, 256, (33, width, 3), np.uint8)
    assert np.abs(scaled(bgr, width, 33, target) - bgr @ [0.114, 0.587, 0.299]).max() < 1


@pytest.mark.parametrize("width", [32, 37, 131])
def test_halving_averages_four_pixels(target, width):
    frame = np.random.default_rng(0).integers(0, 256, (70, 2 * width + 1), np.uint8)[:, 1:]
    sums = frame.astype(int).reshape(35, 2, width, 2).sum(axis=(1, 3))
    assert (scaled(frame, width, 35, target) == (sums + 2) // 4).all()


@pytest.mark.parametrize("size", [(100, 80), (333, 201)])
def test_other_sizes_are_interpolated(size):
    frame = texture(0)
    factors = size[1] / 120, size[0] / 160
    expected = zoom(frame.astype(float), factors, order=1, mode="nearest", grid_mode=True)
    assert np.abs(scaled(frame, *size) - expected).max() < 1


@given(
    st.integers(1, 90),
    st.integers(1, 90),
    st.sampled_from([-3, -1, 1, 2]),
    st.sampled_from([-2, -1, 1, 3]),
    st.sampled_from(["grey", "bgr", "rgb view", "one channel", "transposed", "broadcast"]),
)
def test_any_layout_gives_what_a_packed_copy_does(height, width, row_step, column_step, kind):
    block = np.random.default_rng(0).integers(0, 256, (height, width, 3), np.uint8)
    frame = {
        "grey": block[..., 0].copy(),
        "bgr": block,
        "rgb view": block[..., ::-1],
        "one channel": block[..., 1],
        "transposed": block[..., 0].copy().T,
        "broadcast": np.broadcast_to(block[:1, :, 0].copy(), (height, width)),
    }[kind][::row_step, ::column_step]
    assert (scaled(frame, 36, 32) == scaled(frame.copy(order="C"), 36, 32)).all()


@pytest.mark.parametrize(
    "shape", [(), (5,), (0, 5), (5, 0, 3), (5, 5, 2), (2, 2, 3, 1), (1, 20000)]
)
def test_wrong_shapes_are_refused(shape):
    with pytest.raises(ValueError, match="a frame must be"):
        scaled(np.zeros(shape, np.uint8), 32, 32)


@pytest.mark.parametrize("dtype", [np.int8, np.uint16, np.float32, bool, object])
def test_wrong_types_are_refused(dtype):
    with pytest.raises(TypeError):
        scaled(np.zeros((40, 40), dtype), 32, 32)


@pytest.mark.parametrize("seconds", [0, -1, np.nan, np.inf])
def test_wrong_steps_are_refused(seconds):
    with pytest.raises(ValueError, match="seconds apart"):
        snippet_of([texture(0)], seconds=seconds)


@pytest.mark.parametrize(
    "arguments", [(31, 64, 4, 3), (64, 5000, 4, 3), (64, 64, np.nan, 3), (64, 64, 4, 0)]
)
def test_wrong_settings_are_refused(arguments):
    with pytest.raises(ValueError, match="must be"):
        _core.Snippet(*arguments)


@given(st.integers(32, 150), st.integers(32, 150), st.floats(2, 8), st.integers(1, 4))
def test_every_target_gives_the_same_bytes_at_any_size(width, height, cell, steps):
    frames = sliding(1, 2.5, -1, width=width, height=height)
    best, *others = (snippet_of(frames, t, cell, steps) for t in _core.simd_targets())
    for level in range(len(best.levels)):
        expected = np.dstack(cells(best, level))
        assert expected.max() <= 127
        for other in others:
            assert (np.dstack(cells(other, level)) == expected).all()


def test_the_environment_forces_a_target(target):
    code = "from posecue import _core; print(_core.simd_target())"
    environment = {**os.environ, "POSECUE_SIMD": target}
    printed = subprocess.check_output([sys.executable, "-c", code], env=environment, text=True)
    assert printed.strip() == target
