from itertools import pairwise

import numpy as np
import pytest
from scipy.ndimage import convolve, map_coordinates

from posecue.model.symmetry import mirror
from support.pictures import STEP, cells, sliding, snippet_of, texture

INSIDE = np.s_[6:-6, 6:-6]


def halved(picture):
    height, width = (n // 2 for n in picture.shape)
    blocks = picture[: 2 * height, : 2 * width].astype(int).reshape(height, 2, width, 2)
    return (blocks.sum(axis=(1, 3)) + 2) // 4


def plain_flow(before, after):
    """Pyramidal Lucas-Kanade for a first pair of frames, in pixels of the pictures given."""
    rows, columns = (n // 2 for n in after.shape)
    y, x = np.mgrid[: 2 * rows, : 2 * columns]
    padded = np.pad(after.astype(float), 1, mode="edge")
    gx = (padded[y + 1, x + 2] - padded[y + 1, x]) / 2
    gy = (padded[y + 2, x + 1] - padded[y, x + 1]) / 2

    def window(values):
        blocks = values.reshape(rows, 2, columns, 2).sum(axis=(1, 3))
        return convolve(blocks, np.outer([1, 2, 1], [1, 2, 1]), mode="constant")

    def errors(flow):
        u, v = flow[:, y // 2, x // 2]
        moved = map_coordinates(before.astype(float), [y - v, x - u], order=1, mode="nearest")
        return moved - after[y, x]

    flow = np.zeros((2, rows, columns))
    if min(rows, columns) >= 8:
        coarse = plain_flow(halved(before), halved(after))
        r, c = np.mgrid[:rows, :columns] // 2
        rival = 2 * coarse[:, np.minimum(r, rows // 2 - 1), np.minimum(c, columns // 2 - 1)]
        flow = np.where(window(abs(errors(rival))) < window(abs(errors(flow))), rival, flow)
        flow = np.where(window(abs(errors(0 * flow))) < window(abs(errors(flow))), 0, flow)
    for _ in range(3):
        u, v = flow[:, y // 2, x // 2]
        target = errors(flow) + gx * u + gy * v
        xx, xy, yy = window(gx * gx) + 256, window(gx * gy), window(gy * gy) + 256
        bx, by = window(gx * target) + 256 * flow[0], window(gy * target) + 256 * flow[1]
        solved = np.array([yy * bx - xy * by, xx * by - xy * bx]) / (xx * yy - xy * xy)
        flow = np.clip(solved, flow - 1.5, flow + 1.5)
    return flow


@pytest.mark.parametrize("size", [(160, 120), (150, 70)])
def test_flow_matches_a_plain_reference(target, size):
    frames = sliding(0, 3.3, -1.2, count=2, width=size[0], height=size[1])
    expected = 2 * plain_flow(*map(halved, frames)).transpose(1, 2, 0)
    assert np.abs(snippet_of(frames, target).flow() - expected).max() < 0.01


@pytest.mark.parametrize("shift", [(1, 0), (-1.5, 0.5), (4, 4), (0, -7.3), (14, -9)])
def test_flow_finds_a_known_shift(target, shift):
    flow = snippet_of(sliding(0, *shift, count=2, width=320, height=240), target).flow()
    assert np.quantile(np.linalg.norm(flow[INSIDE] - shift, axis=2), 0.9) < 0.4


def test_seeded_flow_is_within_a_fifth_of_a_pixel_of_fresh_flow():
    frames = sliding(0, 3, -2, count=8) + sliding(0, 3, -2, count=7)[:3:-1]
    for end in (8, len(frames)):
        seeded, fresh = snippet_of(frames[:end]).flow(), snippet_of(frames[end - 2 : end]).flow()
        assert np.quantile(np.linalg.norm(seeded - fresh, axis=2)[INSIDE], 0.95) < 0.2


def plain_motion(frames, cell_size, columns, rows):
    """The motion cells of frames that are all the core has seen, from its own flow."""
    snippet, fields, changes, recent = snippet_of(frames[:1]), [], [], 0
    kept, angles = np.exp(-STEP / 0.5), np.radians(45 * np.arange(8))
    for before, after in pairwise(frames):
        snippet.push(after, STEP)
        difference = np.abs(halved(after) - halved(before))
        sums = difference.reshape(len(difference) // 2, 2, -1, 2).sum(axis=(1, 3))
        changes.append(sums > 10)
        cross = [[0, 1, 0], [1, 1, 1], [0, 1, 0]]
        moved = convolve(changes[-1].astype(int), cross, mode="constant") >= 2
        velocity = snippet.flow() * moved[..., None] / STEP / cell_size
        along = np.maximum(velocity @ [np.cos(angles), np.sin(angles)], 0)
        fields.append(np.dstack([along, np.linalg.norm(velocity, axis=2)]))
        recent = kept * recent + (1 - kept) * along[..., ::2]
    now = (fields[-1] + fields[-2]) / 2
    reversal = np.minimum(recent[..., :2], recent[..., 2:])
    values = np.dstack([now[..., :8], recent, reversal, changes[-1] | changes[-2], now[..., 8]])

    def shares(count, blocks):
        edges = np.arange(count + 1)[:, None] * cell_size / 4
        return np.diff(np.clip(edges - np.arange(blocks), 0, 1), axis=0) * 4 / cell_size

    down, across = shares(rows, values.shape[0]), shares(columns, values.shape[1])
    means = np.einsum("ry,cx,yxk->rck", down, across, values, optimize=True)
    return 127 * means / (means + np.array([5] * 8 + [3] * 4 + [1, 1, 0.5, 20]))


def swinging_patch():
    frames = [texture(0) for _ in range(5)]
    for frame, x in zip(frames, (40, 46, 52, 47, 41), strict=True):
        frame[40:80, x : x + 40] = texture(1)[:40, :40]
    return frames


@pytest.mark.parametrize("level", [0, 1, 5])
def test_hof_matches_a_plain_reference(target, level):
    snippet = snippet_of(swinging_patch(), target)
    expected = plain_motion(swinging_patch(), *snippet.levels[level])
    assert expected[..., 12].max() > 50
    assert np.abs(cells(snippet, level)[1] - expected).max() < 1


def test_flipping_the_video_permutes_the_cells():
    frames = [frame[:, 16:144] for frame in swinging_patch()]
    flipped = cells(snippet_of([frame[:, ::-1] for frame in frames]))[1]
    assert np.abs(mirror(cells(snippet_of(frames))[1]) - flipped).mean() < 0.1


def test_frame_rate_does_not_change_the_hof():
    def hof(rate):
        frames = [texture(0) for _ in range(3)]
        for frame, moved in zip(frames, sliding(1, 60 / rate, 0), strict=True):
            frame[:70] = moved[:70]
        return np.median(cells(snippet_of(frames, seconds=1 / rate))[1][3:14, 5:-5, :8], (0, 1))

    assert hof(15).argmax() == 0
    assert np.abs(hof(15) - hof(10)).max() <= 2


def test_sensor_noise_is_no_motion():
    rng = np.random.default_rng(0)
    frames = [np.clip(texture(0) + rng.normal(0, 5, (120, 160)), 0, 255) for _ in range(4)]
    assert cells(snippet_of([frame.astype(np.uint8) for frame in frames]))[1].mean() < 0.05


def test_a_reset_forgets_all_motion():
    snippet = snippet_of(swinging_patch())
    snippet.reset()
    snippet.push(texture(3), STEP)
    assert not snippet.is_complete
    assert not cells(snippet)[1].any()
