from types import SimpleNamespace

import numpy as np
import pytest

from posecue import Model
from posecue.datasets import ActionTraits, LabelledVideo, Performance
from posecue.model import Geometry
from posecue.synthetic import scripted_scene
from posecue.training.actors import Actor
from posecue.training.annotation import clips_of
from posecue.training.clips import Clip
from posecue.training.clustering import cluster, face_one_way
from posecue.training.counting import FORBIDDEN, count_linking, seems_to_repeat
from posecue.training.handedness import mirrored_actions
from posecue.training.holding_out import hold_out
from posecue.training.judge_learning import waiting_for_history
from posecue.training.locating import people_finder
from posecue.training.survey import Survey
from posecue.video.writing import write_video
from support.videos import overlap

THREE_POSES = SimpleNamespace(poses=3, shapes=3, motions=1, mirror=False, part_names=())


def survey_of(templates):
    count = len(templates)
    points = np.zeros((count, 1, 2))
    points[:, 0, 0] = 4 * np.arange(count)
    seconds = np.r_[np.nan, np.full(count - 1, 0.1)]
    return Survey(
        np.array(templates), points, np.full(count, 20.0), seconds, np.linspace(0, 1, count)
    )


def test_a_one_off_action_gets_a_left_right_model():
    survey = survey_of([2] * 20 + [0] * 20 + [1] * 20)
    assert not seems_to_repeat(survey, THREE_POSES)
    linking = count_linking(survey, THREE_POSES, repeats=False)
    assert np.argwhere(linking.transitions == FORBIDDEN).tolist() == [[0, 2], [1, 0], [1, 2]]
    assert linking.velocity == pytest.approx(np.tile([2, 0], (3, 1)), abs=0.1)


def test_a_repeating_action_gets_an_ergodic_model():
    survey = survey_of([0, 1, 2] * 20)
    assert seems_to_repeat(survey, THREE_POSES)
    transitions = count_linking(survey, THREE_POSES, repeats=True).transitions
    assert transitions.argmax(axis=1).tolist() == [1, 2, 0]
    assert transitions.min() > -1


def test_mirror_images_fall_into_one_cluster():
    rng = np.random.default_rng(0)
    pose, side = rng.integers(2, size=200), rng.choice([-1, 1], 200)
    points = np.column_stack([3 * side, 5 * pose]) + rng.normal(0, 0.3, (200, 2))
    flipped = face_one_way(points, points * (-1, 1), 2, seed=0)
    points[flipped] *= (-1, 1)
    assert abs(np.corrcoef(cluster(points, 2, seed=0), pose)[0, 1]) == pytest.approx(1)


def located(path, frames):
    write_video(path, ((i / 15, np.dstack([frame] * 3)) for i, frame in enumerate(frames)))
    people = people_finder(Geometry(), Model.bundled().person)
    return clips_of(LabelledVideo(path, (Performance("a"),)), frozenset("a"), people, path.parent)[
        0
    ]


def test_a_bare_clips_actor_is_who_moves_and_its_time_is_when(tmp_path):
    scene = scripted_scene(["idle", "wave_both"], 2.0)
    clip = located(
        tmp_path / "a.mp4", [scene.frame(t) for t in np.clip(np.arange(60) / 15 - 1, 0, 1.9)]
    )
    assert clip.times[clip.active][[0, -1]] == pytest.approx([1.0, 3.0], abs=0.3)
    assert overlap(clip.actor.box[30] / [320, 240, 320, 240], scene.truth[0].box(1.0)) > 0.4


def test_actions_that_are_each_others_mirror_image_are_not_mirrored(tmp_path):
    waving, clapping = (
        [scripted_scene([a], 2.0).frame(t / 15) for t in range(25)] for a in ("wave", "clap")
    )
    videos = {"next": waving, "back": [frame[:, ::-1] for frame in waving], "bravo": clapping}
    clips = {name: [located(tmp_path / f"{name}.mp4", frames)] for name, frames in videos.items()}
    assert mirrored_actions(dict.fromkeys(clips, ActionTraits()), clips, Geometry()) == {"bravo"}


def test_whole_performers_are_held_out_and_an_only_clip_never_is():
    def clip(action, performer):
        actor, active = Actor.from_boxes(np.tile([1.0, 1, 9, 9], (4, 1))), np.ones(4, bool)
        return Clip(
            "",
            np.zeros((4, 10, 10), np.uint8),
            np.arange(4) / 15,
            actor,
            action,
            active,
            frozenset(),
            performer=performer,
        )

    clips = [clip(action, performer) for action in "ab" for performer in "vwxyz"] + [clip("c", "v")]
    for seed in range(8):
        fitted, held = hold_out(clips, seed)
        assert len(held) == 2
        assert {c.performer for c in held}.isdisjoint(c.performer for c in fitted)
        assert "c" in {c.action for c in fitted}


@pytest.mark.parametrize(("frames", "waiting"), [(18, []), (45, ["sit_down", "stand_up", "fall"])])
def test_one_off_actions_wait_for_history_only_if_their_clips_allow_it(frames, waiting):
    model, actor = Model.bundled(), Actor.from_boxes(np.tile([1.0, 1, 9, 9], (frames, 1)))
    pictures, times = np.zeros((frames, 10, 10), np.uint8), np.arange(frames) / 15
    clips = [
        Clip("", pictures, times, actor, a, times >= 0, frozenset()) for a in model.action_names
    ]
    assert [a.name for a in waiting_for_history(model, clips).actions if a.needs_history] == waiting
