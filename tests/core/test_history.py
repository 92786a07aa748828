import numpy as np
import pytest

from posecue import _core
from support.pictures import shifted, texture

MIDDLE = np.float32([[80, 45, 16]])
RIGHT, DOWN, LEFT, UP, CHANGED = range(5)


# With contrast everywhere, so that every block is seen to change.
PICTURE = np.uint8(128 + 127 * np.sin(texture(0, grain=3.0) / 9))


def sliding(dx, dy, count=3):
    return [shifted(PICTURE, i * dx, i * dy) for i in range(count)]


def history(frames, seconds, anchors=MIDDLE):
    snippet = _core.Snippet(160, 120, 4.0, 3, keeps_history=True)
    for frame in frames:
        snippet.push(frame, seconds)
    return snippet.history(anchors)


def speeds(cells):
    """[stretch, direction] in torsos a second, over all cells."""
    stretches = cells[..., :-2].reshape(-1, 6, _core.HISTORY_MEASURES)
    return np.median((stretches[..., :CHANGED] / 80) ** 2, axis=0)


@pytest.mark.parametrize("fps", [5, 10, 15])
@pytest.mark.parametrize("torso", [10, 17.3])
def test_speeds_are_in_torsos_a_second_at_any_rate_and_size(fps, torso):
    frames = sliding(30 / fps, -15 / fps, count=2 * fps + 1)
    found = speeds(history(frames, 1 / fps, np.float32([[80, 45, torso]])))
    assert found == pytest.approx(np.tile([30, 0, 0, 15], (6, 1)) / torso, abs=0.12)


def test_each_stretch_shows_its_own_time():
    offsets = np.cumsum([0] + [3] * 11 + [0] * 3 + [-3] * 6)
    found = speeds(history([shifted(PICTURE, x, 0) for x in offsets], 0.1))
    assert (found[:, LEFT] > 1.5).tolist() == [True, True, True, False, False, False]
    assert (found[:, RIGHT] > 1.5).tolist() == [False, False, False, False, True, True]
    assert not found[3].any()


def test_time_before_the_first_frame_is_like_the_oldest_seen():
    found = speeds(history(sliding(3, 0, count=6), 0.1))
    assert found[:, RIGHT] == pytest.approx(30 / 16, abs=0.12)


def test_totals_that_wrap_round_change_nothing():
    cycle = sliding(8, 0, count=20)
    early, late = (history(cycle * rounds, 0.1).astype(int) for rounds in (2, 40))
    assert np.abs(early - late).mean() < 1


def test_motion_is_forgotten():
    frames = sliding(3, 0, count=10)
    assert not history(frames + frames[-1:] * 21, 0.1)[..., :-2].any()


def test_cells_beyond_the_picture_are_empty():
    (cells,) = history(sliding(3, 0, count=6), 0.1, np.float32([[0, 45, 16]]))
    assert not cells[:, :6].any()
    assert (cells[:, 6:, -2] == 255).all()


@pytest.mark.parametrize("anchor", [[np.nan, 0, 9], [0, 0, 0], [1e9, 0, 9], [0, 0, np.inf]])
def test_a_wild_anchor_is_refused(anchor):
    with pytest.raises(ValueError, match="an anchor"):
        history(sliding(3, 0), 0.1, np.float32([anchor]))
