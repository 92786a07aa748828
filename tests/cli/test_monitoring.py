"""`posecue watch --config` with real servers, and the faults that it must outlive."""

import csv
import json
import resource
import signal
import time
from pathlib import Path

import cv2
import jsonschema
import pytest

from posecue.video import read_file
from support.network import fetch, free_port, silent_server, wait_until
from support.processes import json_lines, run_posecue
from support.rtsp import PASSWORD, RtspServer, shows_password

SCHEMA = json.loads((Path(__file__).parents[2] / "docs/events.schema.json").read_text())
EVERYWHERE = "[[0, 0], [1, 0], [1, 1], [0, 1]]"


@pytest.fixture
def config(tmp_path, endpoint, monkeypatch):
    monkeypatch.setenv("CAMERA_PASSWORD", PASSWORD)

    def write(text):
        (path := tmp_path / "cameras.toml").write_text(f'publish = "{endpoint}"\n{text}')
        return path

    return write


def camera(name, url, more=""):
    return f'[cameras."{name}"]\nsource = "{url}"\n{more}\n'


def logged(path, *options):
    return json_lines(run_posecue("events", "--config", path, "--json", *options).stdout)


def test_check_tells_each_cameras_fault(rtsp_server, waving_video, config):
    with rtsp_server.camera(waving_video), silent_server() as port:
        path = config(
            camera("good", rtsp_server.url(password="${CAMERA_PASSWORD}"), 'transport = "udp"')
            + camera("login", rtsp_server.url(), 'user = "camera"\npassword = "wrong"')
            + camera("path", rtsp_server.url("other"))
            + camera("silent", f"rtsp://me:{PASSWORD}@127.0.0.1:{port}/")
        )
        result = run_posecue("watch", "--config", path, "--check")
    assert result.returncode == 1
    good, *others = result.stdout.splitlines()
    assert good.startswith("good: ok, 320x240 at ")
    assert others == [
        "login: wrong user name or password",
        "path: no stream at this path",
        "silent: no answer",
    ]


def test_a_configured_camera_leaves_evidence_and_no_password(
    rtsp_server, waving_video, config, subscriber, start_posecue, data_home
):
    url, port = rtsp_server.url(password="${CAMERA_PASSWORD}"), free_port()
    path = config(
        f'[http]\naddress = "{port}"\n'
        + camera("../door", url, f"snapshots = true\nclips = true\nzones.hall = {EVERYWHERE}")
        + camera("ignored", url, f"ignore = [{EVERYWHERE}]")
        + camera("choosy", url, 'actions = ["fall"]')
    )
    with rtsp_server.camera(waving_video):
        watch = start_posecue("watch", "--config", path)
        start = subscriber.wait_for(type="start", topic="action/..%2Fdoor/wave_both/")
        assert cv2.imread(subscriber.wait_for(lambda m: m.get("snapshot"))["snapshot"]) is not None
        wait_until(lambda: fetch(port, "/health").status == 200, "health")
        subscriber.wait_for(lambda event: event["time"] > start["time"] + 1, type="update")
    end = subscriber.wait_for(type="end", id=start["id"])
    wait_until(lambda: fetch(port, "/health").status == 503, "ill health")
    served = fetch(port, "/metrics").text + fetch(port, "/health").text
    assert watch.stop() == 0

    assert end["zones"] == ["hall"] and Path(end["clip"]).resolve().is_relative_to(data_home)
    assert list(read_file(end["clip"]))[-1].time > end["time"] - end["start"] - 0.2
    assert {event["source"] for event in subscriber.messages(type="start")} == {"../door"}
    assert 'posecue_camera_online{source="choosy"} 0.0' in served
    for message in subscriber.messages():
        jsonschema.validate(message, SCHEMA)
    stored = (file.read_text(errors="replace") for file in data_home.rglob("*.sqlite*"))
    assert not shows_password(
        watch.stdout + watch.stderr + subscriber.stdout + served + "".join(stored)
    )


def test_a_frozen_server_ends_its_events_and_the_other_camera_never_notices(
    rtsp_server, waving_video, config, subscriber, start_posecue, tmp_path
):
    (tmp_path / "other").mkdir()
    with (
        RtspServer(tmp_path / "other") as other,
        other.camera(waving_video),
        rtsp_server.camera(waving_video),
    ):
        path = config(camera("frozen", rtsp_server.url()) + camera("steady", other.url()))
        start_posecue("watch", "--config", path)
        subscriber.wait_for(source="steady", state="online")
        start = subscriber.wait_for(type="start", source="frozen")
        rtsp_server.freeze()
        frozen_at = time.time()
        offline = subscriber.wait_for(
            lambda s: s["time"] > frozen_at, source="frozen", state="offline"
        )
        assert offline["reason"] == "no answer" and offline["time"] < frozen_at + 5
        assert subscriber.messages(type="end", id=start["id"])
        rtsp_server.thaw()
        subscriber.wait_for(lambda e: e["start"] > offline["time"], type="start", source="frozen")
        later = [
            s for s in subscriber.messages(source="steady", type="status") if s["time"] > frozen_at
        ]
    assert len(later) >= 3 and {status["state"] for status in later} == {"online"}


def test_after_kill_9_the_next_run_ends_what_was_open_and_listen_misses_nothing(
    rtsp_server, waving_video, config, start_posecue, endpoint
):
    path = config(camera("door", rtsp_server.url()))
    listen = start_posecue("listen", endpoint, "--json", "--source", "door", "--since", "1h")
    with rtsp_server.camera(waving_video):
        watch = start_posecue("watch", "--config", path)
        start = listen.wait_for(type="start")
        watch.stop(signal.SIGKILL)
        assert logged(path)[0] == start
        watch = start_posecue("watch", "--config", path)
        assert listen.wait_for(type="end", id=start["id"])["interrupted"]
        listen.wait_for(lambda event: event["run"] != start["run"], type="start")
        assert watch.stop() == 0
    events = logged(path)
    listen.wait_for(position=len(events))
    assert [event for event in listen.messages() if event["position"]] == events
    assert logged(path, "--type", "end", "--last", 1) == events[-1:]
    table = run_posecue("events", endpoint, "--csv").stdout.removeprefix("\ufeff").splitlines()
    assert [row["id"] for row in csv.DictReader(table)] == [event["id"] for event in events]


def test_a_full_disk_shows_in_the_status_while_events_go_on(
    rtsp_server, waving_video, config, subscriber, start_posecue
):
    path = config(camera("door", rtsp_server.url(), "snapshots = true"))
    watch = start_posecue("watch", "--config", path)
    subscriber.wait_for(state="offline")
    usual = resource.prlimit(watch.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(watch.pid, resource.RLIMIT_FSIZE, (0, usual[1]))
    with rtsp_server.camera(waving_video):
        start = subscriber.wait_for(type="start", snapshot=None)
        full = subscriber.wait_for(lambda s: s["log_error"] and s["evidence_error"], type="status")
        assert logged(path) == []
        resource.prlimit(watch.pid, resource.RLIMIT_FSIZE, usual)
        subscriber.wait_for(lambda s: s["time"] > full["time"], type="status", log_error="")
    assert logged(path)[0]["id"] == start["id"]


def test_the_schema_in_the_docs_is_the_programs():
    assert json.loads(run_posecue("events", "--schema").stdout) == SCHEMA
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate({"type": "start", "source": "door"}, SCHEMA)
