import json
import signal
import subprocess
import time
from pathlib import Path
from select import select

import numpy as np
import pytest

from posecue.messaging import Publisher
from support.messages import make_event, make_status
from support.network import silent_server, wait_until
from support.processes import posecue_command
from support.rtsp import PASSWORD, shows_password
from support.videos import ffmpeg, overlap


@pytest.fixture
def start_watch(start_posecue, endpoint, subscriber):
    return lambda *arguments: start_posecue("watch", "--publish", endpoint, *arguments)


def test_a_real_clip_goes_from_rtsp_to_a_plain_subscriber(
    shared_data, rtsp_server, subscriber, start_watch, tmp_path
):
    clip = shared_data / "clips/weizmann/ira_wave2.mp4"
    with_pause = tmp_path / "with-pause.mp4"
    ffmpeg("-i", clip, "-vf", "tpad=stop_mode=clone:stop_duration=2.5", "-crf", 16, with_pause)
    with rtsp_server.camera(with_pause):
        began = time.time()
        watch = start_watch(f"door={rtsp_server.url()}")
        start = subscriber.wait_for(type="start", topic="action/door/wave_both/")
        end = subscriber.wait_for(type="end", id=start["id"])
        assert watch.stop() == 0

    assert began < end["start"] < end["time"] < time.time()
    assert start["position"] < end["position"]
    assert {event["action"] for event in subscriber.messages(type="start")} == {"wave_both"}
    rows = np.array(json.loads(clip.with_suffix(".pose.json").read_text()))
    joints = rows[:, 1:].reshape(-1, 17, 3)[..., :2] / (180, 144)
    actor = [*joints.min(axis=(0, 1)), *joints.max(axis=(0, 1))]
    neck = joints[:, [5, 6]].mean(axis=(0, 1))
    for box in [start["box"], end["box"], *(row[1:] for row in end["track"])]:
        assert overlap(box, actor) > 0.3
        assert (box[:2] < neck).all() and (neck < box[2:]).all()


def test_a_dropped_camera_ends_its_events_and_comes_back(
    rtsp_server, waving_video, subscriber, start_watch
):
    with rtsp_server.camera(waving_video):
        watch = start_watch("--json", rtsp_server.url())
        subscriber.wait_for(lambda status: status["open_ids"], type="status")
    offline = subscriber.wait_for(state="offline")
    assert offline["reason"] and offline["open_ids"] == []
    starts, ends = (subscriber.messages(type=kind) for kind in ("start", "end"))
    assert sorted(event["id"] for event in starts) == sorted(event["id"] for event in ends)

    with rtsp_server.camera(waving_video):
        subscriber.wait_for(lambda event: event["start"] > offline["time"], type="start")
        assert watch.stop() == 0
    assert not shows_password(watch.stdout + watch.stderr + subscriber.stdout)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_ends_open_events_even_while_another_camera_hangs(
    waving_video, subscriber, start_watch, number
):
    with silent_server() as port:
        watch = start_watch(f"a={waving_video}", f"b=rtsp://me:{PASSWORD}@127.0.0.1:{port}/")
        start = subscriber.wait_for(type="start", source="a")
        subscriber.wait_for(state="connecting", topic="status/b/")
        assert watch.stop(number) == 0
    subscriber.wait_for(type="end", id=start["id"])
    subscriber.wait_for(source="a", state="offline", reason="stopped")
    assert "wave_both started" in watch.stdout and "wave_both ended" in watch.stdout
    assert "Traceback" not in watch.stderr


def test_a_file_plays_at_its_own_pace_beside_one_that_fails(
    waving_video, waving_scene, subscriber, start_watch, start_posecue, endpoint
):
    listen = start_posecue("listen", endpoint, "--json", "--source", "waving")
    listen.wait_for_log("listening")
    began = time.time()
    watch = start_watch("--json", waving_video, "missing.mp4")
    assert watch.wait() == 1
    assert "missing.mp4: no such file" in watch.stderr

    last = subscriber.wait_for(source="waving", reason="the file ended")
    assert last["time"] - began > waving_scene.seconds - 0.1
    assert (last["dropped"], last["position"]) == (0, 2)
    heartbeats = subscriber.messages(source="waving", state="online")
    assert 3 <= len(heartbeats) <= last["time"] - began + 1
    assert any(0 < status["processed_fps"] <= status["input_fps"] for status in heartbeats)
    assert [listen.wait_for(type="end")] == watch.messages(type="end")
    assert listen.stop(signal.SIGINT) == 0


def test_events_go_on_when_its_own_output_cannot_be_written(waving_video, subscriber, endpoint):
    with Path("/dev/full").open("w") as full:
        command = posecue_command("watch", waving_video, "--publish", endpoint)
        subprocess.run(command, stdout=full, stderr=full, timeout=60)
    subscriber.wait_for(reason="the file ended", position=2)


def test_a_signal_stops_a_command_whose_output_nobody_reads(endpoint):
    command = posecue_command("listen", endpoint, "--json", "--after", 0)
    with (
        Publisher(endpoint) as publisher,
        subprocess.Popen(command, stdout=subprocess.PIPE) as listen,
    ):
        publisher.publish(*[make_event(type="end")] * 2000)
        wait_until(
            lambda: publisher.publish(make_status()) and select([listen.stdout], [], [], 0)[0],
            "output",
        )
        time.sleep(0.3)
        listen.terminate()
        assert listen.wait(5) == 0
