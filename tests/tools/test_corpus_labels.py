"""The labels of scripted takes, and finding one-off actions from joints alone."""

from importlib import import_module
from pathlib import Path

import numpy as np
import pytest


@pytest.fixture
def recipe(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "tools")
    return lambda name: import_module(f"recipe.{name}")


@pytest.mark.parametrize("action", ["sit_down", "stand_up", "fall"])
def test_one_offs_are_found_in_noisy_flat_joints_with_holes(recipe, action):
    overlaps = []
    for seed in range(10):
        rng = np.random.default_rng(seed)
        take = recipe("takes").scripted_take(rng, action, 0)
        joints = take.motion.turned(0.8).joints[::6, :, :2]
        joints = 90 * (joints + rng.normal(0, 0.01, joints.shape))
        joints[3::7] = np.nan
        found = recipe("activity").active_frames(action, joints, take.motion.times[::6])
        overlaps.append((found & take.active[::6]).sum() / (found | take.active[::6]).sum())
    assert min(overlaps) > 0.35
    assert np.mean(overlaps) > 0.6


@pytest.mark.parametrize("action", ["fall", "sit_down", "wave"])
def test_a_take_begins_idle_and_has_a_margin_before_its_action(recipe, action):
    take = recipe("takes").scripted_take(np.random.default_rng(0), action, 0)
    idle, onset = take.idle[action], take.active.argmax()
    assert action not in take.absent
    assert idle[0]
    assert not idle[onset - 10 : onset].any()
    assert not (idle & take.active).any()


def test_look_alikes_are_never_falls_but_a_squat_may_be_sitting(recipe):
    draw = recipe("takes").scripted_take
    takes = [draw(np.random.default_rng(seed), "look_alike", 0) for seed in range(80)]
    assert all("fall" in take.absent for take in takes)
    absent = {take.label: take.absent for take in takes}
    assert {"sit_down", "stand_up"} <= absent["bend"]
    assert not {"sit_down", "stand_up"} & absent["squat"]
    assert "stand_up" not in absent["get_up"]
