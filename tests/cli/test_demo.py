import pytest

from posecue.video.webcam import has_webcam
from support.processes import run_posecue


def test_the_rendered_scene_gives_events_that_all_end(start_posecue, endpoint):
    demo = start_posecue("demo", "--rendered", "--json", "--publish", endpoint)
    demo.wait_for(type="start", source="demo")
    assert demo.stop() == 0
    starts, ends = (demo.messages(type=kind) for kind in ("start", "end"))
    assert sorted(event["id"] for event in starts) == sorted(event["id"] for event in ends)


def test_without_a_webcam_it_says_so_and_stops_on_time(endpoint):
    if has_webcam(0):
        pytest.skip("this machine has a webcam")
    result = run_posecue("demo", "--seconds", 0.5, "--publish", endpoint)
    assert result.returncode == 0
    assert "no webcam found, so watching a rendered scene" in result.stderr
