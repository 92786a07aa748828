"""The posecue command, noting which frame brought each event about: TRACE ARGUMENT...

An event does not say: its `time` is the newest frame that shows the action, maybe an earlier one.
"""

import json
import sys
from pathlib import Path

from posecue import cli
from posecue.events import Event
from posecue.pipeline import Pipeline
from posecue.video import Frame


def main() -> None:
    """TRACE gets the event's id, type and time, then the times of the frame and of a key frame."""
    trace = Path(sys.argv.pop(1))
    rows: list[tuple[str, str, float, float, float]] = []
    key_frames: dict[Pipeline, float] = {}
    process = Pipeline.process

    def traced(pipeline: Pipeline, frame: Frame) -> list[Event]:
        if frame.picture.decoded.key_frame:
            key_frames[pipeline] = frame.time
        events = process(pipeline, frame)
        if pipeline in key_frames:
            rows.extend((e.id, e.type, e.time, frame.time, key_frames[pipeline]) for e in events)
        return events

    Pipeline.process = traced
    try:
        cli.main()
    finally:
        trace.write_text(json.dumps(rows))


if __name__ == "__main__":
    main()
