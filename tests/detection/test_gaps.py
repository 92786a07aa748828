"""A gap never looks like motion."""

import av
import numpy as np
import pytest

from posecue import Detector
from posecue.detection.lighting import Lighting
from posecue.pipeline import Pipeline
from posecue.video import Frame, read_file
from posecue.video.frame import GreyPicture
from support.pictures import texture
from support.videos import ffmpeg

ROOM = texture(0, 320, 240)


def toned(picture, gain, offset):
    return np.clip((picture - 128.0) * gain + 128 + offset, 0, 255).astype(np.uint8)


def switches(pictures):
    return sum(map(Lighting().switches, pictures))


def ended(frames):
    pipeline = Pipeline(Detector())
    events = [event for frame in frames for event in pipeline.process(frame)]
    return [event for event in events + pipeline.detector.finish() if event.type == "end"]


@pytest.mark.parametrize(("gain", "offset"), [(1, 25), (1, -60), (0.5, 0), (1.6, 0), (0, -128)])
def test_a_sudden_change_of_tone_is_a_switch_there_and_back(gain, offset):
    pictures = [ROOM, ROOM, toned(ROOM, gain, offset), toned(ROOM, gain, offset), ROOM]
    assert switches(pictures) == 2
    assert switches(np.dstack([picture] * 3) for picture in pictures) == 2


def test_slow_exposure_noise_and_panning_are_no_switch():
    noise = np.random.default_rng(0).normal(0, 20, (20, *ROOM.shape))
    assert not switches(toned(ROOM, 1 - step / 50, 4 * step) for step in range(20))
    assert not switches(toned(ROOM, 1, grain) for grain in noise)
    assert not switches(np.roll(ROOM, 25 * step, axis=1) for step in range(20))


def test_a_person_who_comes_to_fill_the_frame_is_no_switch():
    wall, coat = np.full_like(ROOM, 220), toned(texture(1, 320, 240), 0.3, -80)
    edges = [*range(-320, 321, 80)]
    assert not switches(np.where(abs(np.arange(320) - 160 - x) < 160, coat, wall) for x in edges)


@pytest.mark.parametrize("gap", ["night", "segment", "size", "pause"])
def test_no_event_spans_a_gap(waving_video, gap):
    def changed(frame):
        luma = toned(frame.luma(), 0.7, 45) if gap == "night" else frame.luma()
        picture = GreyPicture(luma[:, 8:] if gap == "size" else luma)
        return Frame(frame.time + (gap == "pause"), picture, int(gap == "segment"))

    events = ended(f if f.time < 2.5 else changed(f) for f in read_file(waving_video))
    assert events
    assert not any(event.start < 2.4 and event.time >= 2.5 for event in events)


def with_lost_slices(video, folder, every):
    """A copy in which some frames lack their last rows, which FFmpeg conceals."""
    sliced, damaged = folder / "sliced.ts", folder / "damaged.h264"
    options = "-c:v libx264 -preset ultrafast -g 10 -slices 8"
    ffmpeg("-i", video, *options.split(), sliced)
    with av.open(sliced) as container:
        packets = [bytes(packet) for packet in container.demux()]
    for place in range(every, len(packets) - 1, every):
        packets[place] = packets[place].rpartition(b"\0\0\1")[0]
    damaged.write_bytes(b"".join(packets))
    return list(read_file(damaged))


def test_concealed_damage_breaks_the_history_unless_it_is_steady(
    needs_ffmpeg, waving_video, tmp_path
):
    once = with_lost_slices(waving_video, tmp_path, every=47)
    assert [n for n in range(1, len(once)) if once[n].segment != once[n - 1].segment] == [47]
    steady = with_lost_slices(waving_video, tmp_path, every=7)
    assert [event.action for event in ended(steady)] == ["wave_both"]


def test_joining_in_mid_gesture_is_no_fall(shared_data):
    frames = [f.luma().copy() for f in read_file(shared_data / "clips/utd/a1_s1_t1.mp4")]
    for first in range(10, 30):
        detector = Detector()
        events = [e for n, f in enumerate(frames[first:]) for e in detector.process(f, n / 15)]
        assert "fall" not in {event.action for event in events}
