import random
import re
from itertools import groupby

import numpy as np
import pytest

from posecue.datasets import DataError, read_dataset
from posecue.skeleton import Joint

SIZE = "<original_size><width>96</width><height>64</height></original_size>"


def task(key=1, source="a.mp4", start=0, stop=49, step=1, subset="default"):
    return f"""<task><id>{key}</id><name>Task {key}</name><size>{(stop - start) // step + 1}</size>
      <mode>interpolation</mode><subset>{subset}</subset><start_frame>{start}</start_frame>
      <stop_frame>{stop}</stop_frame><frame_filter>{f"step={step}" * (step > 1)}</frame_filter>
      {SIZE}<source>{source}</source></task>"""


def box(frame, outside=0, corners=(20, 8, 50, 60), **attributes):
    inner = "".join(f'<attribute name="{k}">{v}</attribute>' for k, v in attributes.items())
    sides = 'xtl="{}" ytl="{}" xbr="{}" ybr="{}"'.format(*corners)
    return f'<box frame="{frame}" keyframe="0" outside="{outside}" {sides}>{inner}</box>\n'


def skeleton(frame, outside=0):
    return f"""<skeleton frame="{frame}" keyframe="1">
      <points label="Nose" outside="{outside}" occluded="1" points="48.00,16.00"/>
      <points label="l_wrist" outside="1" occluded="0" points="9.00,9.00"/></skeleton>"""


def track(label, *shapes, extra=""):
    return f'<track id="0" label="{label}" {extra}>{"".join(shapes)}</track>\n'


def export(*tracks, meta=None):
    head = '<?xml version="1.0" encoding="utf-8"?>\n<annotations><version>1.1</version>'
    return f"{head}<meta>{meta or task()}</meta>{''.join(tracks)}</annotations>"


WAVE = track("wave", box(1), box(2))


@pytest.fixture
def first_keyframe(tmp_path):
    return lambda: read_dataset(tmp_path).videos[0].performances[0].keyframes[0]


@pytest.fixture(autouse=True)
def video(put):
    return put("a.mp4")


@pytest.mark.parametrize("seed", range(5))
def test_performances_are_the_runs_of_an_action_between_outside_boxes(put, spans, seed):
    states = random.Random(seed).choices(["wave", "clap", "none", "outside"], k=24)
    states = [state for state in ["wave", *states] for _ in range(2)]
    boxes = [box(n, int(own == "outside"), Action=own) for n, own in enumerate(states)]
    put("annotations.xml", export(track("person", *boxes)))
    runs = [(state, list(run)) for state, run in groupby(range(50), states.__getitem__)]
    expected = [("a", own, run[0], run[-1]) for own, run in runs if own in ("wave", "clap")]
    assert sorted(spans()) == sorted(expected)


def test_a_track_resumes_and_single_shapes_tell_no_span(put, spans):
    resuming = track("wave", box(1), box(2), box(3, 1), box(9), box(12))
    single = [track("clap", box(frame), box(frame + 1, 1)) for frame in (20, 30)]
    file = put("annotations.xml", export(resuming, *single))
    assert spans(file) == [("a", "wave", 1, 2), ("a", "wave", 9, 12), ("a", "clap")]


def test_a_job_gives_only_its_own_frames(tmp_path, put, spans):
    job = f"<job><start_frame>10</start_frame><stop_frame>30</stop_frame></job>{SIZE}"
    put("annotations.xml", export(track("wave", box(15), box(20)), meta=job))
    put("none/b.mp4")
    assert spans() == [("a", "wave", 15, 20)]
    labelled, negative = read_dataset(tmp_path).videos
    assert [round(25 * frame.time) for frame in labelled.frames()] == list(range(10, 31))
    assert len(list(negative.frames())) == 50


def test_a_project_numbers_on_within_a_subset(put, spans):
    tasks = task(1, start=4, stop=44, step=5) + task(2, "b.mp4") + task(3, "c.avi", subset="test")
    put("videos/B.MP4")
    put("videos/c.mp4")
    tracks = [
        track("wave", box(first), box(first + 5), extra=f'task_id="{key}"')
        for key, first in ((1, 9), (2, 49 + 3), (3, 7))
    ]
    put("annotations.xml", export(*tracks, meta=f"<project><tasks>{tasks}</tasks></project>"))
    assert spans() == [("a", "wave", 9, 14), ("B", "wave", 3, 8), ("c", "wave", 7, 12)]


def test_a_skeleton_ends_when_all_its_points_are_outside(put, spans, first_keyframe):
    shapes = [skeleton(frame, int(frame == 3)) for frame in range(1, 6)]
    put("annotations.xml", export(track("wave", *shapes)))
    assert spans() == [("a", "wave", 1, 2), ("a", "wave", 4, 5)]
    assert first_keyframe().joints[Joint.HEAD] == pytest.approx((0.5, 0.25))
    assert np.isnan(first_keyframe().joints[1:]).all()


def test_a_group_gives_an_actor_joints_and_objects(put, spans, first_keyframe):
    group = 'group_id="4"'
    actor = track("person", box(1, action="drink"), box(2, action="drink"), extra=group)
    cup = track("cup", box(1, corners=(0, 0, 48, 32)), extra=group)
    put("annotations.xml", export(actor, cup, track("body", skeleton(1), extra=group)))
    assert spans() == [("a", "drink", 1, 2)]
    assert first_keyframe().objects == {"cup": (0, 0, 0.5, 0.5)}
    assert first_keyframe().joints is not None


def test_listed_objects_go_to_whoever_is_in_reach(put, first_keyframe):
    near, far = box(1, corners=(48, 16, 60, 32)), box(1, corners=(90, 0, 96, 9))
    put("annotations.xml", export(WAVE, track("flag", near), track("flag", far)))
    put("posecue.json", {"objects": ["flag"]})
    assert first_keyframe().objects == {"flag": (0.5, 0.25, 0.625, 0.5)}


def test_checkboxes_are_actions_if_listed(put, spans):
    boxes = [box(frame, waving=str(frame > 1).lower()) for frame in range(5)]
    put("annotations.xml", export(track("person", *boxes)))
    put("posecue.json", {"actions": {"waving": {}}})
    assert spans() == [("a", "waving", 2, 4)]


def test_a_turned_box_on_a_larger_copy(put, first_keyframe):
    turned = box(1, corners=(64, 48, 128, 80)).replace("<box", '<box rotation="90.00"')
    meta = task().replace(">96<", ">192<").replace(">64<", ">128<")
    put("annotations.xml", export(track("fall", turned), meta=meta))
    assert first_keyframe().box == pytest.approx((80 / 192, 0.25, 112 / 192, 0.75))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('<!DOCTYPE annotations [<!ENTITY a "aa">]><annotations>&a;</annotations>', "DOCTYPE"),
        ("", "not valid XML"),
        (export(WAVE, track("flag", box(1, corners=(40, 9, 50, 19)))), "'flag' may be"),
        (export(WAVE)[:-30], "not valid XML"),
        (export('<image id="0"/>'), "CVAT for images"),
        (export(WAVE, meta=task(source="b.mp4")), "put the video 'b.mp4' in"),
        (export(WAVE, meta=task().replace(">96<", ">40<")), "40x64"),
        (export(WAVE, meta=task(step=2)), "step by 2"),
        (export(WAVE, meta=task(stop=10**8)), "0 to 49"),
        (export(track("wave", box(10**30))), "whole number"),
        (export(track("person", box(1))), "no shape has an action"),
        (export(track("wave", re.sub("Nose|l_wrist", "1", skeleton(1)))), "named after a joint"),
        (export(track("person", box(1, action="drink")), track("cup", box(1))), "'cup' may be"),
        (export(*(track(own, box(1), extra='group_id="1"') for own in "xy")), "'x' may be"),
    ],
    ids=lambda value: value[:20],
)
def test_what_cannot_be_read_for_sure_is_refused(put, refusal, text, cause):
    file = put("annotations.xml", text)
    assert refusal().startswith(str(file))
    assert cause in refusal()


def test_a_video_that_no_export_labels_is_not_dropped_silently(put, refusal):
    put("annotations.xml", export(WAVE))
    put("b.mp4")
    assert "b.mp4: no export labels it" in refusal()


def test_any_spoilt_value_is_read_or_refused_by_name(put):
    text = export(WAVE, track("clap", skeleton(1), skeleton(2)))
    values = list(re.finditer(r'(?<==")[^"]*|(?<=>)[\w.]+', text))
    rng = random.Random(0)
    for value in rng.sample(values, 30):
        junk = rng.choice(["", "-1", "nan", "1e999", "9" * 5000, "0", "x/.."])
        file = put("annotations.xml", text[: value.start()] + junk + text[value.end() :])
        try:
            assert read_dataset(file).actions
        except DataError as error:
            assert all(line.startswith(str(file)) for line in error.problems)


def test_text_that_every_shape_would_repeat_is_bounded(put, refusal):
    long = track("x" * 257, box(1), box(2)).replace('id="0"', f'id="{"7" * 999}"')
    put("annotations.xml", export(long))
    assert refusal().endswith(f"track {'7' * 20}: its label has over 256 characters")
