import json
import re
import time

from posecue.events import new_event_id, to_json
from support.messages import make_event


def test_json_has_the_documented_fields():
    event = make_event(type="end", id="A", parts={"head": (0, 0, 1, 1)}, track=[(1, 0, 0, 1, 1)])
    assert json.loads(to_json(event)) == {
        "v": 1,
        "position": None,
        "type": "end",
        "id": "A",
        "source": "door",
        "action": "wave",
        "score": 0.9,
        "start": 1.0,
        "time": 2.0,
        "box": [0.25, 0.25, 0.5, 0.75],
        "pose": 0,
        "parts": {"head": [0, 0, 1, 1]},
        "track": [[1, 0, 0, 1, 1]],
        "zones": [],
        "snapshot": None,
        "clip": None,
        "interrupted": False,
        "run": "",
    }


def test_ids_are_unique_ulids_that_sort_by_time():
    earlier = {new_event_id() for _ in range(1000)}
    time.sleep(0.002)
    assert len(earlier) == 1000
    assert max(earlier) < new_event_id()
    assert all(re.fullmatch("[0-7][0-9A-HJKMNP-TV-Z]{25}", one) for one in earlier)
