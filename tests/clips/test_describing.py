import numpy as np
import pytest

from posecue.clips import Options, Tracing
from posecue.clips.channels import CHANNELS, STREAMS
from posecue.clips.describing import Describer
from posecue.clips.fundamental import STILL, camera_motion
from posecue.clips.sampling import draw_samples
from posecue.clips.stored import StoredClip
from support.motions import SIDE, frames_of, pictures, square_at
from support.pictures import texture


def described(own, tracing=None):
    batches = list(Describer(tracing or Tracing(), STREAMS).describe(frames_of(own)))
    return {name: np.concatenate([rows[name] for rows in batches]) for name in STREAMS}


def foreground_share(own):
    describer = Describer(Tracing(steps=6), ())
    next(describer.describe(frames_of(own)))
    foreground, background = (len(describer.paths(of_foreground=own)) for own in (True, False))
    return foreground / (foreground + background)


def test_mirrored_rows_are_those_of_the_mirrored_video():
    own, dense = pictures(0, (2, 1), (2, 1)), Tracing(most_tubes=2000, most_scene_points=2000)
    plain, flipped = described(own, dense), described([p[:, ::-1] for p in own], dense)
    for name in ("shape", "hog", "hof", "mbh_x", "mbh_y", "sift", "camera"):
        channel = CHANNELS[name]
        rows, truth = plain[channel.stream.name], flipped[channel.stream.name].mean(axis=0)
        columns = slice(channel.first, channel.first + channel.width)
        errors = [
            np.abs(each.mean(axis=0) - truth)[columns].mean()
            for each in (channel.stream.mirrored(rows), rows)
        ]
        assert errors[0] < 0.5 * errors[1], name


def test_scene_points_keep_off_the_foreground():
    rows = described(pictures(0, (2, 0), count=6))

    def on_square(name):
        offsets = rows[name][:, :2] * np.divide((320, 240), 256) - square_at(0)
        return ((offsets > 12) & (offsets < SIDE - 4)).all(axis=1).sum()

    assert on_square("sift") == 0 < on_square("sift_foreground") == on_square("sift_all")


def test_parallax_is_background_but_a_followed_walker_is_not(monkeypatch):
    scene = texture(3, 320, 240)
    # The camera travels sideways, past near things in bands.
    speeds = np.where(np.arange(240) // 40 % 3 == 1, 4, 2)
    passing = [
        np.array([np.roll(row, index * speed) for row, speed in zip(scene, speeds, strict=True)])
        for index in range(7)
    ]
    assert foreground_share(passing) < 0.1
    assert foreground_share(pictures(0, (2, 0), (-2, 0))) > 0.04
    monkeypatch.setattr("posecue.clips.describing.parallax_matrix", lambda *_: None)
    assert foreground_share(passing) > 0.25


def test_camera_motion_has_one_scale_and_sign_even_where_the_matrix_is_degenerate():
    random = np.random.default_rng(0)

    def matrix(shift):
        points = random.uniform(0, 240, (120, 2))
        later = points + shift + random.normal(0, 0.05, points.shape)
        return camera_motion(np.hstack([points, later]).astype(np.float32), (320, 240))

    still, right, right_again, left = map(matrix, [(0, 0), (4, 0), (4, 0), (-4, 0)])
    assert still == pytest.approx(STILL, abs=0.003)
    assert camera_motion(np.zeros((0, 4), np.float32), (320, 240)) == pytest.approx(STILL)
    assert np.linalg.norm(right) == pytest.approx(1)
    assert np.linalg.matrix_rank(right, 1e-9) == 2
    assert np.linalg.norm(right - right_again) < 0.2 * np.linalg.norm(right - left)


def test_a_clip_shorter_than_a_trajectory_is_still_described():
    assert len(described(pictures(0, (2, 0), count=3))["tubes"]) > 50


@pytest.mark.parametrize(("sampling", "share"), [("spatial", 0.5), ("uniform", 0.1)])
def test_spatial_sampling_gives_a_sparse_place_its_share(sampling, share, tmp_path):
    rows = np.zeros((10_000, STREAMS["tubes"].width), np.uint8)
    rows[::10, 1] = 200
    (tmp_path / "tubes").write_bytes(rows.tobytes())
    options = Options(samples=1000, sampling=sampling)
    samples = draw_samples([StoredClip(tmp_path)], STREAMS["tubes"], options)
    assert np.mean(samples[:, 1] == 200) == pytest.approx(share, abs=0.05)
