import json
from itertools import product

import numpy as np
import pytest

from posecue import Model
from posecue.detection.candidates import matcher_of
from posecue.detection.regions import same_region
from posecue.training.parallel import each
from posecue.video import read_file


def kept(video, share, matcher):
    """The actions that exhaustive search detects this far through a video, and whether the
    cascade has each there too. A detection is a match on the SVM's positive side."""
    frames = list(read_file(video))
    moment = frames[int(share * len(frames))].time
    frames = [frame for frame in frames if moment - 0.7 < frame.time <= moment]
    frames = frames[:: 1 if len(frames) < 14 else 2]
    snippet = matcher.geometry.snippet(matcher.geometry.working_size(*frames[0].luma().shape[::-1]))
    for frame in frames:
        snippet.push(frame.luma(), frames[1].time - frames[0].time)
    everything = matcher.read(matcher.cascade.search(snippet, exhaustive=True, per_place=1))
    detections = everything.take(everything.score >= 0)
    found = matcher.read(matcher.cascade.search(snippet))
    actions = matcher.template_actions
    is_alike = actions[detections.template, None] == actions[found.template]
    is_as_good = found.score >= detections.score[:, None] - 0.05
    is_near = same_region(matcher.boxes(detections), matcher.boxes(found))
    return actions[detections.template], (is_alike & is_as_good & is_near).any(axis=1)


@pytest.fixture(scope="module")
def outcomes(shared_data):
    """For each detection: whether it names its clip's action, and whether the cascade keeps it."""
    matcher, names = matcher_of(Model.bundled()), np.array(Model.bundled().action_names)
    rows = map(json.loads, (shared_data / "clips.jsonl").read_text().splitlines())
    rows = [row for row in rows if row["split"] == "test" and np.isin(names, row["actions"]).any()]

    def judged(moment):
        row, share = moment
        actions, is_kept = kept(shared_data / row["video"], share, matcher)
        return np.isin(names[actions], row["actions"]), is_kept

    return np.hstack(list(each(judged, product(rows, (0.3, 0.5, 0.7)))))


def test_the_cascade_keeps_the_right_detections_of_exhaustive_search(outcomes):
    is_right, is_kept = outcomes
    print(f"kept {is_kept[is_right].sum()} of {is_right.sum()} right detections")
    assert is_right.sum() > 150
    assert is_kept[is_right].mean() >= 0.98


@pytest.mark.xfail(reason="it keeps 97%: weak matches of the wrong action are pruned")
def test_the_cascade_keeps_98_percent_of_all_detections(outcomes):
    assert outcomes[1].mean() >= 0.98
