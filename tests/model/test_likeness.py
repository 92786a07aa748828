import numpy as np
import pytest
from scipy.ndimage import gaussian_filter

from posecue.model.judge import mirrored_histories
from posecue.model.likeness import TRACE_SIZE, Likeness, traces_of

HISTORIES = np.random.default_rng(0).integers(0, 128, (3, 12, 12, 32), np.uint8)


def test_traces_are_blurred_net_flow_and_speed():
    right, down, left, up, _ = np.moveaxis(HISTORIES[..., :30].reshape(3, 12, 12, 6, 5) / 64, -1, 0)
    speed = np.sqrt(right**2 + down**2 + left**2 + up**2)
    plain = np.stack([right - left, down - up, 0.7 * speed], axis=-1)
    plain = gaussian_filter(plain, (0, 0.7, 0.7, 0.5, 0), mode="constant").reshape(3, -1)
    plain /= np.linalg.norm(plain, axis=1, keepdims=True)
    assert traces_of(HISTORIES) == pytest.approx(plain, abs=1e-3)
    assert not traces_of(0 * HISTORIES).any()


def test_a_mirror_reverses_the_columns_and_the_sideways_flow():
    traces, mirrored = (
        traces_of(h).reshape(3, 12, 12, 6, 3) for h in (HISTORIES, mirrored_histories(HISTORIES))
    )
    assert mirrored == pytest.approx(traces[:, :, ::-1] * (-1, 1, 1), abs=1e-6)


def test_a_counterexample_or_an_unusual_rival_outweighs_a_close_example():
    example, other = np.eye(2, TRACE_SIZE, dtype=np.float32)
    near = 0.8 * example + 0.6 * other
    traces, usual = np.array([example, near]), np.array([1.0, -2.0])
    plain = Likeness(example[None], np.zeros((0, TRACE_SIZE)), usual)
    assert (plain.verdicts(traces, np.array([usual] * 2)) > 0).tolist() == [True, True]
    assert (plain.verdicts(traces, np.full((2, 2), 0.0)) > 0).tolist() == [True, False]
    warned = Likeness(example[None], near[None], usual)
    assert (warned.verdicts(traces, np.array([usual] * 2)) > 0).tolist() == [True, False]
