import json
from itertools import cycle

import numpy as np
import pytest

from posecue import Model
from posecue.detection.candidates import matcher_of
from posecue.detection.matcher import Matcher
from posecue.detection.regions import same_region
from posecue.execution import each
from posecue.video import read_file


def kept(video, share, matcher, ungated):
    """The actions that exhaustive search detects this far through a video, and whether each is
    also found by the cascade, and by its floors alone. A detection is a match scoring 0 or more."""
    frames = list(read_file(video))
    moment = frames[int(share * len(frames))].time
    frames = [frame for frame in frames if moment - 0.7 < frame.time <= moment]
    frames = frames[:: 1 if len(frames) < 14 else 2]
    snippet = matcher.geometry.snippet(matcher.geometry.working_size(*frames[0].luma().shape[::-1]))
    for frame in frames:
        snippet.push(frame.luma(), frames[1].time - frames[0].time)
    everything = matcher.read(matcher.cascade.search(snippet, exhaustive=True, per_place=1))
    detections = everything.take(everything.score >= 0)
    actions = matcher.template_actions

    def is_in(table):
        found = matcher.read(table)
        is_alike = actions[detections.template, None] == actions[found.template]
        is_as_good = found.score >= detections.score[:, None] - 0.05
        is_near = same_region(matcher.boxes(detections), matcher.boxes(found))
        return (is_alike & is_as_good & is_near).any(axis=1)

    tables = matcher.cascade.search(snippet), ungated.cascade.search(snippet, most_roots=10**6)
    return actions[detections.template], *map(is_in, tables)


@pytest.fixture(scope="module")
def outcomes(shared_data):
    """For each detection: whether it names its clip's action, and what `kept` says of it."""
    model = Model.bundled()
    ungated = Matcher(model.geometry, [action.templates for action in model.actions])
    matcher, names = matcher_of(model), np.array(model.action_names)
    rows = map(json.loads, (shared_data / "clips.jsonl").read_text().splitlines())
    rows = [row for row in rows if row["split"] == "test" and np.isin(names, row["actions"]).any()]

    def judged(moment):
        row, share = moment
        actions, *is_kept = kept(shared_data / row["video"], share, matcher, ungated)
        return np.isin(names[actions], row["actions"]), *is_kept

    return np.hstack(list(each(judged, zip(rows, cycle((0.3, 0.5, 0.7))))))


def test_the_floors_keep_the_right_detections_of_exhaustive_search(outcomes):
    is_right, by_cascade, by_floors = outcomes
    for name, is_kept in (("cascade", by_cascade), ("floors", by_floors)):
        print(f"{name}: {is_kept.sum()} of {len(is_kept)}, {is_kept[is_right].sum()} right")
    assert is_right.sum() > 150
    assert by_floors[is_right].mean() >= 0.98


@pytest.mark.xfail(reason="with a judge, the person gate is strict and drops many second fits")
def test_the_cascade_keeps_98_percent_of_all_detections(outcomes):
    assert outcomes[1].mean() >= 0.98
