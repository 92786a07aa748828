from contextlib import closing
from queue import Queue

import pytest

from posecue import Model
from posecue.errors import UsageError
from posecue.monitoring.plans import Plan
from posecue.teaching.requests import Request
from posecue.teaching.teacher import Teacher
from support.network import PATIENCE_SECONDS


class StillCamera:
    """Enough of one for all but recording."""

    def __init__(self, model_path):
        self.plan = Plan(None, Model.bundled(), model_path)


def test_a_changed_model_goes_to_the_cameras_that_use_its_file(tmp_path):
    Model.bundled().save(path := tmp_path / "mine.npz")
    cameras = [StillCamera(path), StillCamera(path), StillCamera(None)]
    Teacher(cameras, print).remove(cameras[0], "box")
    assert ["box" in camera.plan.actions for camera in cameras] == [False, False, True]


def test_a_bad_name_is_refused_at_once_and_a_lesson_that_fails_says_why(tmp_path):
    camera, steps = StillCamera(tmp_path / "mine.npz"), Queue()
    with closing(Teacher([camera], lambda _, step: steps.put(step))) as teacher:
        with pytest.raises(UsageError, match="already knows wave"):
            teacher.begin(camera, Request(name="Wave"))
        teacher.begin(camera, Request(name=" salute ", again=True))
        step = steps.get(timeout=PATIENCE_SECONDS)
    assert step.phase == "failed"
    assert step.text.endswith("mine-clips/salute has fewer than two clips")
