import numpy as np
import pytest

from posecue import Model
from posecue.datasets import Keyframe, LabelledVideo, Performance
from posecue.model import Geometry
from posecue.training.annotation import clips_of
from posecue.training.locating import people_finder
from posecue.video.writing import write_video

SMALL, LARGE = (0.4, 0.3, 0.5, 0.6), (0.3, 0.05, 0.6, 0.95)


@pytest.fixture
def clips(tmp_path):
    def make(*performances, fps=25, seconds=12, extent=None):
        path, frame = tmp_path / "a.mp4", np.zeros((48, 64, 3), np.uint8)
        write_video(path, ((i / fps, frame) for i in range(fps * seconds)))
        people = people_finder(Geometry(), Model.bundled().person)
        return clips_of(
            LabelledVideo(path, performances, extent=extent), frozenset("ab"), people, tmp_path
        )

    return make


def performance(action, *times, span=None):
    return Performance(action, span, tuple(Keyframe(time, SMALL) for time in times))


def test_actions_in_one_video_are_each_others_negatives(clips):
    a, b, *quiet = clips(performance("a", 2, 3), performance("b", 9))
    assert (a.absent, b.absent, a.alone) == ({"b"}, {"a"}, True)
    assert a.times[a.active][[0, -1]] == pytest.approx([1.8, 3.2], abs=0.1)
    assert b.times[b.active][[0, -1]] == pytest.approx([8, 10], abs=0.1)
    assert [clip.absent for clip in quiet] == [{"a", "b"}] * 3
    assert sum(len(clip.times) for clip in (a, b, *quiet)) == 150


@pytest.mark.parametrize("first", range(8, 12))
def test_keyframes_at_the_ends_of_a_span_are_kept(clips, first):
    span = (first / 25, 43 / 25)
    assert clips(performance("a", *span, span=span), seconds=3)[0].keyframes.sum() == 2


def test_cutting_a_clip_into_pieces_keeps_each_keyframe_once(clips):
    (clip,) = clips(performance("a", *np.arange(0, 12, 0.04), span=(0, 12)))
    kept = np.concatenate([piece.times[piece.keyframes] for piece in clip.pieces()])
    assert len(clip.pieces()) == 3
    assert kept.tolist() == clip.times[2:].tolist()


def test_sparse_keyframes_keep_their_own_sizes(clips):
    keyframes = (Keyframe(2, SMALL), Keyframe(5, LARGE), Keyframe(8, SMALL))
    clip = clips(Performance("a", None, keyframes))[0]
    small, large, _ = clip.actor.torso[clip.keyframes]
    assert large == pytest.approx(3 * small)


def test_frames_too_far_apart_for_flow_are_not_used(clips):
    assert not clips(performance("a", 4, 5, 6), fps=1)[0].usable.any()


def test_only_the_labelled_stretch_is_used(clips):
    (clip,) = clips(extent=(4, 6))
    assert clip.times[[0, -1]] == pytest.approx([4, 6], abs=0.1)
