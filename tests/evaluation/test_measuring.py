from dataclasses import replace

import numpy as np
import pytest
from scipy.special import logit

from posecue import scan
from posecue.datasets import ActionTraits, Dataset, Keyframe, LabelledVideo, Performance
from posecue.errors import PosecueError
from posecue.evaluation import evaluate
from posecue.evaluation.observing import observe
from posecue.evaluation.page import html_page
from posecue.model import Model
from posecue.video.frame import Frame, GreyPicture


@pytest.fixture(scope="module")
def dataset(waving_scene, waving_video):
    [truth] = waving_scene.truth
    camera, motion = truth.camera, truth.figure.motion
    joints = (camera.project(motion.joints)[..., :2] + 0.5) / (camera.width, camera.height)
    keyframes = tuple(
        Keyframe(time, tuple(truth.box(time)), joints[round(time * motion.fps)])
        for time in np.arange(0.4, 5, 0.4)
    )
    performance = Performance("wave_both", (0, 5), keyframes)
    return Dataset((LabelledVideo(waving_video, (performance,)),), {"wave_both": ActionTraits()})


def test_full_labels_support_every_measure(dataset):
    done = []
    report = evaluate(Model.bundled(), dataset, done.append)
    assert done == list(dataset.videos)
    assert report.seconds == pytest.approx(5, abs=0.01)
    assert report.accuracy == report.snippet_accuracy == report.cuboid_map == 1
    assert report.video_map[0.2] == 1
    assert report.false_per_hour == 0
    assert report.actions["wave_both"].snippets.recall > 0.7
    assert report.pcp > 0.5
    assert report.pcp_coverage > 0.7
    assert html_page(report, "title").count("data:image/png") == 3


@pytest.mark.parametrize("judged", [True, False])
def test_the_curve_goes_on_below_the_threshold_and_accuracy_does_not(dataset, judged):
    model = Model.bundled()
    if not judged:
        model = replace(model, actions=tuple(replace(a, judge_weights=None) for a in model.actions))
    unsquashed = replace(
        model,
        actions=tuple(replace(a, threshold=4.0, slope=0.02, intercept=0.0) for a in model.actions),
    )
    [event] = scan(dataset.videos[0].path, unsquashed)
    beyond = logit(event.score) / 0.02 + 0.5
    strict = replace(model, actions=tuple(replace(a, threshold=beyond) for a in model.actions))
    report = evaluate(strict, dataset)
    assert report.confusion == {"wave_both": {"wave_both": 0, "none": 1}}
    assert report.snippet_accuracy == 1
    assert report.actions["wave_both"].video[0.2].ap == 1


def test_an_unreadable_video_is_named_and_the_rest_measured(dataset, tmp_path):
    videos = (LabelledVideo(tmp_path / "missing.mp4"), *dataset.videos)
    report = evaluate(Model.bundled(), replace(dataset, videos=videos))
    [failure] = report.failures
    assert "missing.mp4" in failure
    assert (len(report.clips), report.accuracy) == (1, 1)


def test_with_no_readable_video_nothing_is_measured(dataset, tmp_path):
    report = evaluate(Model.bundled(), replace(dataset, videos=(LabelledVideo(tmp_path / "a"),)))
    assert report.accuracy is report.false_per_hour is report.cuboid_map is None
    assert "a: no such file" in html_page(report, "title")


def test_it_can_be_stopped(dataset):
    with pytest.raises(PosecueError, match="stopped"):
        evaluate(Model.bundled(), dataset, should_stop=lambda: True)


def test_each_snippet_counts_once_also_when_a_light_is_switched(waving_scene):
    frames = [
        Frame(n / 15, GreyPicture(waving_scene.frame(n / 15) // (1 if n < 10 else 3)))
        for n in range(20)
    ]
    seen = observe(Model.bundled(), Model.bundled(), frames, ())
    # Before and after the switch, the first snippet takes three frames.
    assert seen.judge.snippets["wave_both"].images == 8 + 8
