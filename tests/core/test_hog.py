import numpy as np
import pytest
from scipy.ndimage import map_coordinates

from posecue.model.symmetry import mirror
from support.pictures import STEP, cells, snippet_of, texture


def plain_hog(picture, cell_size, columns, rows):
    y, x = (np.arange(-7, 4 * n + 7) for n in (rows, columns))
    grid = np.meshgrid(*((p + 0.5) * cell_size / 4 - 0.5 for p in (y, x)), indexing="ij")
    level = map_coordinates(picture.astype(float), grid, order=1, mode="nearest")
    gx, gy = level[1:-1, 2:] - level[1:-1, :-2], level[2:, 1:-1] - level[:-2, 1:-1]
    off = np.arctan2(gy, gx)[..., None] - np.radians(20 * np.arange(18))
    votes = np.hypot(gx, gy)[..., None] * np.maximum(np.cos(off) - np.cos(np.radians(20)), 0)

    def tents(pixels, count):
        centres = 4 * np.arange(-1, count + 1) + 1.5
        return np.maximum(0, 1 - np.abs(pixels[1:-1] - centres[:, None]) / 4)

    signed = np.einsum("ry,cx,yxb->rcb", tents(y, rows), tents(x, columns), votes, optimize=True)
    unsigned = signed[..., :9] + signed[..., 9:]
    energy = (unsigned**2).sum(axis=2)
    result = np.zeros((rows, columns, 32))
    for r, c, k in np.ndindex(rows, columns, 4):
        norm = np.sqrt(energy[r + k // 2 :, c + k % 2 :][:2, :2].sum() + 36)
        either = np.minimum(unsigned[r + 1, c + 1] / norm, 0.2)
        result[r, c, :18] += np.minimum(signed[r + 1, c + 1] / norm, 0.2)
        result[r, c, 18:27] += either
        result[r, c, 27 + k] = 4 * either.mean()
    return result * 127 / 0.8


@pytest.mark.parametrize("level", range(4))
@pytest.mark.parametrize("size", [(117, 61), (64, 112)])
def test_hog_matches_a_plain_reference(target, level, size):
    picture = texture(level, *size, grain=1)
    snippet = snippet_of([picture], target, finest_cell=3.2)
    expected = plain_hog(picture, *snippet.levels[level])
    assert np.abs(cells(snippet, level)[0] - expected).max() < 1.5


def test_coarser_octaves_are_the_halved_picture():
    picture = texture(0)
    half = ((picture.astype(int).reshape(60, 2, 80, 2).sum(axis=(1, 3)) + 2) // 4).astype(np.uint8)
    assert (cells(snippet_of([picture]), 4)[0] == cells(snippet_of([half]), 1)[0]).all()


@pytest.mark.parametrize("orientation", range(18))
def test_a_ramp_votes_for_its_own_direction(orientation):
    y, x = np.mgrid[-16:16, -16:16]
    angle = np.radians(20 * orientation)
    ramp = np.rint(128 + 5 * (x * np.cos(angle) + y * np.sin(angle))).astype(np.uint8)
    middle = cells(snippet_of([ramp]))[0][4, 4]
    assert (middle[:18].argmax(), middle[18:27].argmax()) == (orientation, orientation % 9)


def test_flipping_the_picture_permutes_the_cells():
    picture = texture(0)
    flipped = cells(snippet_of([picture[:, ::-1]]))[0]
    assert np.abs(mirror(cells(snippet_of([picture]))[0]) - flipped).max() <= 1


def test_cells_beyond_the_frame_say_only_that():
    shape, motion = snippet_of([texture(0)]).windows(np.int32([[0, -3, 0], [0, 500, -90]]), 3, 3)
    assert (shape == [0] * 31 + [127]).all()
    assert not motion.any()


def kept_and_fresh(frames):
    snippet = snippet_of(frames[:1])
    for frame in frames[1:]:
        for level in range(len(snippet.levels)):
            cells(snippet, level)
        snippet.push(frame, STEP)
    fresh = snippet_of(frames[-1:])
    levels = range(len(snippet.levels))
    return np.concatenate([(cells(snippet, i)[0] - cells(fresh, i)[0]).ravel() for i in levels])


def test_kept_tiles_equal_fresh_ones_around_a_moving_object():
    frames = [texture(0) // 2 for _ in range(12)]
    for i, frame in enumerate(frames):
        frame[40:72, 8 * i : 8 * i + 20] = 255
    assert not kept_and_fresh(frames).any()


def test_kept_tiles_follow_a_change_too_slow_to_be_motion():
    start, end = texture(0), texture(1)
    frames = [np.rint(start + (end - start.astype(float)) * i / 150) for i in range(151)]
    assert np.abs(kept_and_fresh([frame.astype(np.uint8) for frame in frames])).mean() < 1


def test_kept_tiles_stay_within_the_noise_of_fresh_ones():
    rng = np.random.default_rng(0)
    frames = [np.clip(texture(0) + rng.normal(0, 1, (120, 160)), 0, 255) for _ in range(10)]
    frames = [frame.astype(np.uint8) for frame in frames]
    noise = np.abs(cells(snippet_of(frames[:1]))[0] - cells(snippet_of(frames[1:2]))[0]).mean()
    assert 0 < np.abs(kept_and_fresh(frames)).mean() <= 1.1 * noise
