import numpy as np

from posecue.datasets import Keyframe, Performance
from posecue.evaluation.classes import classify, confusion
from posecue.evaluation.judging import SnippetJudge
from posecue.evaluation.observing import Observation
from posecue.evaluation.report import ClipReport
from posecue.evaluation.totals import ActionTotals
from posecue.evaluation.tubes import Detection, Tube
from posecue.model import Model

LEFT, RIGHT = (0, 0, 0.4, 1), (0.6, 0, 1, 1)


def event(action, start, end, box=LEFT):
    return Detection(action, 0.9, Tube(start, end, np.array([(start, *box)])))


def half_an_hour(performances, events):
    return Observation(1800, events, [], SnippetJudge(Model.bundled(), performances, (320, 240)))


def wave_report(*observations):
    totals = ActionTotals("wave")
    for seen in observations:
        totals.add(seen)
    return totals.report([])


def test_a_clips_class_is_the_action_whose_events_last_longest_together():
    performances = [Performance("clap", (0, 2)), Performance("wave", (3, 9))]
    events = [event("clap", 0, 3), event("wave", 4, 6), event("wave", 7, 9)]
    assert classify("a", half_an_hour(performances, events)) == ClipReport(
        "a", "wave", "wave", "none"
    )
    assert classify("b", half_an_hour([], [])) == ClipReport("b", "none", "none", "none")


def test_confusion_has_a_column_for_an_answer_that_the_data_lacks():
    clips = [ClipReport("", "wave", answer, answer) for answer in ("wave", "run", "run")]
    assert confusion(clips, ["wave", "clap"]) == {
        "wave": {"wave": 1, "clap": 0, "run": 2, "none": 0}
    }


def test_an_event_is_false_as_far_as_the_labels_can_tell():
    events = [event("wave", 0, 4), event("wave", 0, 4, RIGHT), event("wave", 20, 24)]
    untimed, timed, placed, absent = (
        half_an_hour(performances, events)
        for performances in (
            [Performance("wave")],
            [Performance("wave", (1, 5))],
            [Performance("wave", (1, 5), (Keyframe(1, LEFT),))],
            [Performance("clap")],
        )
    )
    rates = [wave_report(seen).false_per_hour for seen in (untimed, timed, placed, absent)]
    assert rates == [None, 2, 4, 6]
    assert wave_report(untimed, timed, absent).false_per_hour == 4


def test_a_video_without_boxes_does_not_count_against_precision():
    events = [event("wave", 0, 4)]
    placed = half_an_hour([Performance("wave", None, (Keyframe(0, LEFT), Keyframe(4)))], events)
    bare = half_an_hour([Performance("wave")], events)
    assert wave_report(bare).cuboid is None
    assert wave_report(placed, bare).cuboid.ap == 1
    assert wave_report(placed, half_an_hour([], events)).cuboid.ap == 0.5
