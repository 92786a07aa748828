import socket
from contextlib import closing, contextmanager

import pytest
from aiohttp import web
from msgspec.structs import replace
from prometheus_client.parser import text_string_to_metric_families

from posecue.errors import EndpointError
from posecue.monitoring.config import HttpConfig
from posecue.web import server, vitals
from posecue.web.server import Server
from posecue.web.vitals import Vitals
from support.messages import make_event, make_status
from support.network import fetch, free_port, silent_server

TOKEN = "0123456789abcdef"


@contextmanager
def serving(**settings):
    async def hello(request):
        return web.Response(text="hello")

    (app := web.Application()).add_routes([web.get("/", hello), web.get("/health", hello)])
    with closing(Server(HttpConfig(address=str(port := free_port()), **settings), app)) as running:
        running.port = port
        yield running


def test_foreign_hosts_and_origins_are_refused():
    with serving(hosts=["Home.example"]) as site:
        own = f"127.0.0.1:{site.port}"
        for headers, status in (
            ({}, 200),
            ({"Host": "localhost:1", "Origin": "http://localhost:1"}, 200),
            ({"Host": "[::1]:1"}, 200),
            ({"Host": "home.example", "Origin": "https://home.example"}, 200),
            ({"Host": "evil.example"}, 403),
            ({"Host": "127.0.0.1.evil.example"}, 403),
            ({"Host": "192.0.2.1"}, 403),
            ({"Origin": "http://evil.example"}, 403),
            ({"Origin": f"http://{own}0"}, 403),
            ({"Origin": "null"}, 403),
        ):
            assert fetch(site.port, "/", **headers).status == status, headers


def test_a_token_is_taken_as_a_header_or_becomes_a_cookie(caplog):
    with serving(token=TOKEN) as site:
        assert TOKEN not in site.url + site.query
        for path in ("/", "/health", "/?token=", f"/?token={TOKEN}x", "/?token=%C3%A9"):
            assert fetch(site.port, path).status == 401
        assert fetch(site.port, "/health", Authorization=f"Bearer {TOKEN}").status == 200
        cookie = fetch(site.port, f"/?token={TOKEN}").headers["Set-Cookie"]
        assert "HttpOnly" in cookie
        assert fetch(site.port, "/", Cookie=cookie.partition(";")[0]).text == "hello"
        with socket.create_connection(("127.0.0.1", site.port)) as client:
            client.sendall(f"GET /?token={TOKEN} broken\r\n\r\n".encode())
            assert b"400" in client.recv(100)
    assert TOKEN not in caplog.text


def test_beyond_loopback_a_token_is_made_up(monkeypatch):
    monkeypatch.setattr(server, "is_loopback", lambda host: False)
    with serving() as site:
        assert fetch(site.port, "/health").status == 401
        assert fetch(site.port, f"/health{site.query}").status == 200


def test_a_busy_port_is_named():
    with silent_server() as port, pytest.raises(EndpointError, match=f"{port}: Address already"):
        Server(HttpConfig(address=str(port)), web.Application())


def test_metrics_and_health_follow_the_messages(monkeypatch):
    name = 'a"}\n\\'
    own = Vitals({name: ["wave", "run"]})
    assert own.health()["problems"] == [f"{name}: connecting"]
    online = make_status(name)
    for message in (online, make_event(source=name), replace(online, state="offline"), online):
        own(message)
    families = text_string_to_metric_families(own.metrics().decode())
    values = {(s.name, *s.labels.values()): s.value for f in families for s in f.samples}
    assert values["posecue_events_total", "wave", name] == 1
    assert values["posecue_events_total", "run", name] == 0
    assert (
        values["posecue_camera_outages_total", name] == values["posecue_camera_online", name] == 1
    )
    assert own.health()["ok"]
    own(replace(online, log_error="disk is full"))
    monkeypatch.setattr(vitals, "_STALE_SECONDS", 0)
    assert own.health()["problems"] == [
        f"{name}: its status is overdue",
        "the event log: disk is full",
    ]
