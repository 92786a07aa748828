"""The live page, in Chromium."""

import json
import re
import signal
import time
import tomllib
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

from posecue import Model
from posecue.log import EventLog
from posecue.video import read_file
from support.messages import make_event
from support.network import fetch, free_port, wait_until
from support.videos import ffmpeg, joined

NASTY = '<img src=x onerror=alert(1)> "a"'
expect.set_options(timeout=30_000)


@pytest.fixture
def view(browser, start_posecue, endpoint):
    """Starts `watch --view` and opens its page. Any error or request elsewhere fails the test."""
    port, faults = free_port(), []
    with ExitStack() as stack:

        def view(*arguments, **context):
            watch = start_posecue(
                "watch", "--publish", endpoint, "--view", "--http", port, *arguments
            )
            watch.wait_for_log(address := f"http://127.0.0.1:{port}/")
            page = stack.enter_context(browser.new_context(**context)).new_page()
            page.on("pageerror", faults.append)
            page.on("dialog", lambda d: d.accept() if d.type == "confirm" else faults.append(d))
            page.on("request", lambda r: r.url.startswith(address) or faults.append(r.url))
            page.goto(address)
            page.watch, page.port = watch, port
            return page

        yield view
    assert faults == []


def coloured_pixels(page, kind):
    script = """canvas => {
        const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
        const counts = { any: 0, lime: 0 };
        for (let i = 0; i < data.length; i += 4) {
            const r = data[i], g = data[i + 1], b = data[i + 2];
            counts.any += Math.max(r, g, b) - Math.min(r, g, b) > 110;
            counts.lime += g - b > 110 && g > r + 25;
        }
        return counts;
    }"""
    return page.locator("canvas").evaluate(script)[kind]


def test_a_real_clips_event_is_drawn_listed_and_kept_as_a_mistake(
    shared_data, rtsp_server, view, tmp_path, data_home
):
    clip = shared_data / "clips/weizmann/ira_wave2.mp4"
    ffmpeg("-i", clip, "-vf", "hue=s=0,tpad=stop_mode=clone:stop_duration=2.5", tmp_path / "a.mp4")
    with rtsp_server.camera(tmp_path / "a.mp4"):
        page = view(f"door={rtsp_server.url()}")
        expect(page.locator(".state")).to_have_text("Online")
        expect(page.locator(".event.open .action").first).to_have_text("wave_both")
        wait_until(lambda: coloured_pixels(page, "any") > 500, "a box")
        assert coloured_pixels(page, "lime") < 20
        page.get_by_label("Motion field").check()
        wait_until(lambda: coloured_pixels(page, "lime") > 100, "the motion field")
        expect(page.locator(".thumbnail img").first).to_have_js_property("naturalWidth", 320)
        expect(page.locator(".rates")).to_contain_text(re.compile(r"\d\d fps in"))
        page.get_by_role("button", name="Wrong").first.click()
        expect(page.locator("#toast")).to_contain_text("Kept as")
    [kept] = (data_home / "taught-clips/none").iterdir()
    assert list(read_file(kept))[-1].time > 1
    expect(page.locator(".state")).to_have_text("Offline")
    assert page.watch.stop(signal.SIGINT) == 0
    expect(page.locator("#connection")).to_have_text("Disconnected")


def test_a_zone_drawn_by_mouse_and_keyboard_gives_lines_that_watch_accepts(
    view, rtsp_server, waving_video, tmp_path, start_posecue
):
    with rtsp_server.camera(waving_video):
        page = view(f"my door={rtsp_server.url()}", viewport={"width": 390, "height": 844})
        page.get_by_role("button", name="Draw a zone").press("Enter")
        for key in ("Shift+ArrowDown",) * 6 + ("Enter", "Enter", "Backspace"):
            page.keyboard.press(key)
        size = (areas := page.locator(".areas")).bounding_box()
        for x, y in ((0.02, 0.98), (0.02, 0.1), (0.98, 0.1), (0.98, 0.98)):
            areas.click(position={"x": x * size["width"], "y": y * size["height"]})
        page.get_by_label("Zone name").fill(NASTY)
        lines = page.locator("pre").inner_text()
        assert page.evaluate("document.documentElement.scrollWidth") <= 390

        corners = tomllib.loads(lines)["zones"][NASTY]
        assert corners[0] == [0.5, 1] and corners[3] == pytest.approx([0.98, 0.1], abs=0.01)
        table = lines.splitlines()[0].removeprefix("# Under ")
        (config := tmp_path / "a.toml").write_text(f'{table}\nsource = "{waving_video}"\n{lines}')
    watch = start_posecue("watch", "--config", config, "--json", "--publish", "tcp://127.0.0.1:*")
    assert watch.wait_for(type="start", source="my door")["zones"] == [NASTY]


def test_the_log_is_searched_back_and_names_stay_text(view, tmp_path):
    with EventLog(tmp_path / "log") as log:
        for n in range(100):
            names = {"source": NASTY, "action": NASTY, "zones": [NASTY]} if n == 3 else {}
            moment = time.time() - 86400 * (100 - n)
            event = {"id": str(n), "start": moment, "time": moment + 1, **names}
            log.record([make_event(**event), make_event(type="end", **event)])
    source = f"source = 'rtsp://127.0.0.1:{free_port()}/'"
    (config := tmp_path / "a.toml").write_text(
        f"[cameras.'{NASTY}']\n{source}\nzones.'{NASTY}' = [[0, 0], [1, 0], [0, 1]]"
    )
    page = view("--config", config, "--log", tmp_path / "log")
    expect(page.locator(".camera .name")).to_have_text(NASTY)
    expect(page.locator(".areas text")).to_have_text(NASTY)
    expect(page.locator(".curtain")).to_have_text("Connection refused")
    expect(page.locator(".event")).to_have_count(30)
    page.get_by_role("button", name="Show older events").click()
    expect(page.locator(".event")).to_have_count(60)
    page.get_by_label("Search").fill("ONERROR img")
    expect(page.locator(".event .action")).to_have_text([NASTY])
    page.get_by_label("Up to").fill("2000-01-01")
    expect(page.locator("#no-events")).to_have_text("No event matches.")


def test_an_action_is_taught_detected_at_once_and_removed(shared_data, rtsp_server, view, tmp_path):
    swipes = joined(sorted(shared_data.glob("clips/utd/a1_s1_t?.mp4")), tmp_path / "swipes.mp4")
    with rtsp_server.publish(swipes, "-c", "copy"):
        page = view(f"desk={rtsp_server.url()}", "--model", model := bundled_copy(tmp_path))
        page.get_by_role("button", name="Teach an action").click()
        page.keyboard.type("wave\n")
        expect(page.locator(".result")).to_contain_text("already knows wave")
        page.get_by_label("Action name").fill("swipe")
        page.keyboard.press("Enter")
        page.get_by_role("button", name="Cancel").click()
        expect(page.locator(".result")).to_contain_text("Cancelled")
        assert "swipe" not in Model.load(model).action_names

        page.get_by_label("Seconds").fill("11")
        page.get_by_role("button", name="Start").click()
        expect(page.locator(".prompt")).to_contain_text("Get ready")
        expect(page.locator(".prompt")).to_contain_text("other things")
    # The performer of these clips does nothing else, so the camera now shows someone clapping.
    claps = joined(sorted(shared_data.glob("clips/utd/a4_s1_t?.mp4")), tmp_path / "claps.mp4")
    with rtsp_server.publish(claps, "-c", "copy"):
        expect(page.locator(".result")).to_contain_text("Learned swipe", timeout=120_000)
    with rtsp_server.publish(swipes, "-c", "copy"):
        expect(page.locator(".event .action", has_text="swipe").first).to_be_visible()
        assert Model.load(model).action_names == [*Model.bundled().action_names, "swipe"]
        page.get_by_role("button", name="Remove swipe").click()
        expect(page.locator(".actions li")).to_have_count(9)
    assert Model.load(model).action_names == Model.bundled().action_names


def bundled_copy(folder):
    Model.bundled().save(path := folder / "mine.npz")
    return path


def test_other_sites_and_paths_get_nothing(view):
    port = view(f"a=rtsp://127.0.0.1:{free_port()}/").port
    body, kind = (
        json.dumps({"camera": "a", "name": "wave"}).encode(),
        {"Content-Type": "application/json"},
    )
    assert (
        fetch(port, "/api/remove", "POST", body, Origin="http://evil.example", **kind).status == 403
    )
    assert fetch(port, "/api/remove", "POST", body).status == 415
    assert fetch(port, "/api/live", Origin="http://evil.example", Upgrade="websocket").status == 403
    for name in ("../../x", "none", ""):
        body = json.dumps({"camera": "a", "name": name}).encode()
        assert fetch(port, "/api/teach", "POST", body, **kind).status == 400
    for path in ("/static/../page.py", "/api/events/7/clip", "/api/events?before=x"):
        assert fetch(port, path).status in (400, 403, 404)
