import asyncio
import json
import re
import signal
import time
from pathlib import Path

import aiohttp
import cv2
import numpy as np
import pytest
from distributed import Client

from posecue import clips
from posecue.datasets import read_dataset
from posecue.video import read_file
from support.motions import MOTIONS, write_classes
from support.network import free_port, wait_until
from support.processes import json_lines, run_posecue
from support.rtsp import shows_password


@pytest.fixture
def start_watch(start_posecue, endpoint, subscriber):
    return lambda cluster, *arguments: start_posecue(
        "watch", "--publish", endpoint, "--scheduler", cluster.address, *arguments
    )


def ids(messages):
    return sorted(message["id"] for message in messages)


async def picture(port):
    """The first that the live page gets of the first camera."""
    async with (
        aiohttp.ClientSession() as session,
        session.ws_connect(f"http://127.0.0.1:{port}/api/live") as socket,
    ):
        await socket.send_str(json.dumps({"camera": 0, "side": 320, "motion": True}))
        async for message in socket:
            if message.type == aiohttp.WSMsgType.BINARY:
                return cv2.imdecode(np.frombuffer(message.data[2:], np.uint8), 0)


@pytest.mark.parametrize("death", [signal.SIGKILL, signal.SIGSTOP], ids=["killed", "frozen"])
def test_the_cameras_of_a_dead_worker_move_and_their_events_end(
    own_cluster, rtsp_server, waving_video, subscriber, start_watch, tmp_path, death
):
    workers, log = own_cluster.add_workers(2), tmp_path / "events.sqlite"
    with rtsp_server.camera(waving_video):
        watch = start_watch(own_cluster, "--log", log, *(f"{n}={rtsp_server.url()}" for n in "ab"))
        lost, kept = (subscriber.wait_for(source=n, state="online")["worker"] for n in "ab")
        assert {lost, kept} == set(workers)
        start = subscriber.wait_for(source="a", type="start")
        own_cluster.workers[lost].signal(death)
        died = time.time()

        end = subscriber.wait_for(type="end", id=start["id"])
        back = subscriber.wait_for(source="a", state="online", worker=kept)
        assert end["interrupted"] and back["time"] < died + 30
        assert subscriber.messages(source="a", reason=f"its worker {lost} was lost")
        assert not subscriber.messages(source="b", state="offline")
        own_cluster.workers[lost].signal(signal.SIGCONT)
        subscriber.wait_for(lambda event: event["time"] > back["time"], source="a", type="start")
        with Client(own_cluster.address, set_as_default=False) as client:
            shown = str(client.run_on_scheduler(lambda dask_scheduler: dask_scheduler._to_dict()))
        assert watch.stop() == 0

    for name in "ab":
        subscriber.wait_for(source=name, reason="stopped")
    starts, ends = (subscriber.messages(type=kind) for kind in ("start", "end"))
    assert ids(starts) == ids(ends) and len(set(ids(ends))) == len(ends)
    assert not subscriber.messages(worker=lost)[-1]["time"] > back["time"]
    logged = json_lines(run_posecue("events", "--log", log, "--json").stdout)
    assert set(ids(logged)) == set(ids(ends))
    assert "posecue-cameras" in shown and "actor_execute" in own_cluster.logs
    assert not shows_password(shown + own_cluster.logs + watch.stderr + subscriber.stdout)
    assert all(line.startswith("posecue: ") for line in watch.stderr.splitlines())


def test_a_camera_that_cannot_be_placed_says_why_until_it_can(
    own_cluster, rtsp_server, waving_video, subscriber, start_watch
):
    def wait_for_reason(words):
        return subscriber.wait_for(
            lambda status: re.match(words, status["reason"]), state="offline"
        )

    with rtsp_server.camera(waving_video):
        watch = start_watch(own_cluster, *(f"{name}={rtsp_server.url()}" for name in "ab"))
        wait_for_reason("it cannot be placed: no worker is available")
        [old] = own_cluster.add_workers(1, preamble="import posecue; posecue.__version__ = '0.0.9'")
        wait_for_reason(f"it cannot be placed: worker {old} has posecue 0.0.9")
        [small] = own_cluster.add_workers(1, "--resources", "cameras=1")
        assert wait_for_reason("it cannot be placed: every worker is full")["source"] == "b"
        subscriber.wait_for(source="a", state="online", worker=small)

        own_cluster.scheduler.stop(signal.SIGKILL)
        wait_for_reason("it cannot be placed: the scheduler cannot be reached")
        own_cluster.start_scheduler()
        [new] = own_cluster.add_workers(1)
        for name in "ab":
            subscriber.wait_for(source=name, state="online", worker=new)
        assert watch.stop() == 0
    assert all(line.startswith("posecue: ") for line in watch.stderr.splitlines())


def test_evidence_and_pictures_come_to_the_watching_machine(
    cluster, waving_video, subscriber, start_watch, tmp_path
):
    (config := tmp_path / "cameras.toml").write_text(
        f"evidence.folder = 'kept'\n[cameras.door]\nsource = '{waving_video}'\n"
        "snapshots = true\nclips = true\n"
    )
    watch = start_watch(cluster, "--config", config, "--view", "--http", port := free_port())
    assert subscriber.wait_for(state="online")["worker"] in cluster.workers

    shown, filmed = asyncio.run(picture(port)), next(read_file(waving_video)).luma()
    assert np.corrcoef(cv2.resize(shown, filmed.shape[::-1]).ravel(), filmed.ravel())[0, 1] > 0.8
    assert watch.wait() == 0
    end = subscriber.wait_for(type="end")
    assert {Path(end[kind]).parent for kind in ("snapshot", "clip")} == {tmp_path / "kept/door"}
    assert cv2.imread(end["snapshot"]).size and len(list(read_file(end["clip"]))) > 20


def test_what_a_worker_lacks_stops_no_other_camera(
    own_cluster, waving_video, subscriber, start_watch, tmp_path
):
    write_classes(tmp_path / "data", MOTIONS, range(2))
    clips.train(read_dataset(tmp_path / "data")).save(tmp_path / "labels.npz")
    [worker] = own_cluster.add_workers(1, preamble="sys.modules['cv2'] = None")
    (config := tmp_path / "cameras.toml").write_text(
        f"cameras.plain.source = '{waving_video}'\n"
        f"cameras.labelled = {{ source = '{waving_video}', clip_model = 'labels.npz' }}\n"
    )
    watch = start_watch(own_cluster, "--config", config, "--view", "--http", port := free_port())
    status = subscriber.wait_for(source="labelled", state="offline")
    assert status["reason"].startswith(f"worker {worker} lacks a library")
    with pytest.raises(TimeoutError):
        asyncio.run(asyncio.wait_for(picture(port), 2))
    own_cluster.workers[worker].wait_for_log("sends no pictures")
    assert not subscriber.wait_for(source="plain", type="end")["interrupted"]
    assert "was lost" not in subscriber.stdout and watch.stop() == 0


def test_a_worker_lets_go_of_the_cameras_of_a_killed_watch(
    own_cluster, long_video, subscriber, start_watch
):
    """With no help from the collector of cycles, which seldom looks at old objects."""
    preamble = "import gc, posecue.monitoring.cluster.host as host; host._LEASE_SECONDS = 3"
    [worker] = own_cluster.add_workers(1, preamble=f"{preamble}; gc.disable()")

    def cameras_in_memory():
        import gc

        return sum(type(each).__name__ in ("LocalCamera", "Detector") for each in gc.get_objects())

    watch = start_watch(own_cluster, long_video, "--snapshots")
    subscriber.wait_for(type="start")
    with Client(own_cluster.address, set_as_default=False) as client:
        assert client.run(cameras_in_memory)[worker] == 2
        watch.stop(signal.SIGKILL)
        wait_until(lambda: not client.run(cameras_in_memory)[worker], "the camera to be freed")


def test_check_tries_the_cameras_from_the_workers(cluster, rtsp_server, waving_video):
    with rtsp_server.camera(waving_video):
        sources = f"good={rtsp_server.url()}", f"bad={rtsp_server.url(password='tops')}"
        result = run_posecue("watch", "--check", "--json", "--scheduler", cluster.address, *sources)
    assert [check["ok"] for check in json_lines(result.stdout)] == [True, False]
    assert "posecue-" in cluster.logs and not shows_password(cluster.logs + result.stderr)
