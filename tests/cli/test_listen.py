from posecue.messaging import Publisher
from support.messages import make_event, make_status
from support.network import wait_until


def test_people_get_one_plain_line_for_each_wanted_message(start_posecue, endpoint):
    source = "[red]door\x1b"
    listen = start_posecue("listen", endpoint, "--source", source, "--action", "wave", "--status")
    with Publisher(endpoint) as publisher:
        wait_until(lambda: publisher.publish(make_status(source)) and listen.stdout, "listen")
        publisher.publish(make_event(source="yard"))
        publisher.publish(make_event(source=source, action="run"))
        for kind in ("start", "update", "end"):
            publisher.publish(make_event(source=source, type=kind))
        wait_until(lambda: "ended" in listen.stdout, "the end")
    assert listen.stop() == 0
    lines = [line.split("  ", 1)[1] for line in listen.stdout.splitlines()]
    assert list(dict.fromkeys(lines)) == [
        r"[red]door\x1b  online (0 fps, 0 dropped)",
        r"[red]door\x1b  wave started  score 0.90",
        r"[red]door\x1b  wave ended after 1.0 s  score 0.90",
    ]
