import json
from itertools import product

import numpy as np

from posecue import Model
from posecue.detection.candidates import matcher_of
from posecue.detection.regions import same_region
from posecue.training.parallel import each
from posecue.video import read_file


def kept(video, share, matcher):
    """For each snippet that exhaustive search detects this far through a video, whether the
    cascade has that action there too. A detection is a match on the SVM's positive side."""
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
    return (
        is_alike & is_as_good & same_region(matcher.boxes(detections), matcher.boxes(found))
    ).any(axis=1)


def test_the_cascade_keeps_the_detections_of_exhaustive_search(shared_data):
    matcher, names = matcher_of(Model.bundled()), set(Model.bundled().action_names)
    rows = map(json.loads, (shared_data / "clips.jsonl").read_text().splitlines())
    videos = [r["video"] for r in rows if r["split"] == "test" and names & set(r["actions"])]
    moments = product((shared_data / video for video in videos), (0.3, 0.5, 0.7))
    outcomes = np.concatenate(list(each(lambda moment: kept(*moment, matcher), moments)))
    print(f"the cascade keeps {outcomes.sum()} of {len(outcomes)}")
    assert len(outcomes) > 150
    assert outcomes.mean() >= 0.98
