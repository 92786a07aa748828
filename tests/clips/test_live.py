import pytest

from posecue.clips.live import Labeller
from posecue.monitoring.config_file import ConfigError, read_config
from posecue.monitoring.plans import plans_of
from support.motions import MOTIONS, frames_of, pictures, write_clip
from support.processes import json_lines, run_posecue

THERE = pictures(8, MOTIONS["right"], count=45)


def told(labeller, frames):
    return [event for frame in frames for event in labeller.process(frame)]


def changes(events):
    return [(event.type, event.action) for event in events if event.type != "update"]


def test_labels_follow_each_other_and_none_is_no_event(clip_model):
    labeller = Labeller(clip_model, "door")
    events = told(labeller, frames_of(THERE + THERE[::-1] + THERE[:1] * 60))
    assert changes(events) == [
        (kind, way) for way in ("right", "left") for kind in ("start", "end")
    ]
    assert labeller.finish() == []
    first, second = (event for event in events if event.type == "end")
    assert first.start == 0 and first.time == second.start and first.track
    assert {(event.source, event.box) for event in events} == {("door", (0, 0, 1, 1))}
    assert len({event.id for event in events}) == 2 < len(events) - 4


def test_a_gap_ends_the_event(clip_model):
    labeller = Labeller(clip_model, "door")
    assert changes(told(labeller, frames_of(THERE))) == [("start", "right")]
    [end] = told(labeller, frames_of(THERE[:5], start=10.0))
    assert end.type == "end" and end.time < 2


def config(tmp_path, lines, top=""):
    video = write_clip(tmp_path / "right.mp4", THERE)
    (path := tmp_path / "cameras.toml").write_text(
        f'{top}\n[cameras.a]\nsource = "{video}"\n{lines}'
    )
    return path


def test_watch_publishes_the_label_and_ends_it(clip_model_path, tmp_path, endpoint):
    corner = "[[0, 0], [0.1, 0], [0, 0.1]]"
    lines = f'clip_model = "{clip_model_path}"\nactions = ["right", "fall"]\n'
    lines += f'zones.corner = {corner}\nonly_in = ["corner"]'
    path = config(tmp_path, lines, f'publish = "{endpoint}"')
    assert plans_of(read_config(path), path)[0].actions == ["fall", "right"]
    events = json_lines(run_posecue("watch", "--config", path, "--json").stdout)
    numbered = [(e["position"], e["type"], e["action"]) for e in events if e["position"]]
    assert numbered == [(1, "start", "right"), (2, "end", "right")]


@pytest.mark.parametrize(
    ("lines", "problem"),
    [('clip_model = "gone.npz"', r"a\.clip_model: .*cannot read"), ("clip_window = 2", "needs a")],
)
def test_a_wrong_config_names_the_key(lines, problem, tmp_path):
    path = config(tmp_path, lines)
    with pytest.raises(ConfigError, match=problem):
        plans_of(read_config(path), path)
