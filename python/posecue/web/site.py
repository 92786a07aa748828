"""What the HTTP server serves."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager

import msgspec
from aiohttp import web
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4

from posecue.monitoring.config import HttpConfig
from posecue.monitoring.dispatcher import Outlet
from posecue.monitoring.plans import Plan
from posecue.web.server import Server
from posecue.web.vitals import Vitals

_log = logging.getLogger(__name__)


@contextmanager
def open_site(config: HttpConfig, plans: Sequence[Plan]) -> Iterator[Outlet]:
    vitals = Vitals({plan.source.name: plan.actions for plan in plans})

    async def health(request: web.Request) -> web.Response:
        report = vitals.health()
        status = 200 if report["ok"] else 503
        return web.json_response(body=msgspec.json.encode(report), status=status)

    async def metrics(request: web.Request) -> web.Response:
        return web.Response(
            body=vitals.metrics(), headers={"Content-Type": CONTENT_TYPE_PLAIN_0_0_4}
        )

    app = web.Application()
    app.add_routes([web.get("/health", health), web.get("/metrics", metrics)])
    with closing(Server(config, app)) as server:
        _log.info("serving %shealth%s and /metrics", server.url, server.query)
        yield vitals
