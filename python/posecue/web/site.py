"""What the HTTP server serves."""

import logging
from collections.abc import Iterator
from contextlib import closing, contextmanager

from aiohttp import web
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4

from posecue.log import EventLog
from posecue.monitoring.config import HttpConfig
from posecue.monitoring.watching import Watch
from posecue.web.replies import explaining_errors, reply
from posecue.web.server import Server
from posecue.web.vitals import Vitals

_log = logging.getLogger(__name__)


@contextmanager
def open_site(config: HttpConfig, watch: Watch, log: EventLog, hint: str) -> Iterator[str]:
    """Gives the page's address."""
    vitals = Vitals(watch.actions)
    watch.outlets.append(vitals)

    async def health(request: web.Request) -> web.Response:
        report = vitals.health()
        return reply(report, 200 if report["ok"] else 503)

    async def metrics(request: web.Request) -> web.Response:
        return web.Response(
            body=vitals.metrics(), headers={"Content-Type": CONTENT_TYPE_PLAIN_0_0_4}
        )

    app = web.Application(middlewares=[explaining_errors])
    app.add_routes([web.get("/health", health), web.get("/metrics", metrics)])
    if config.view:
        from posecue.web.page import add_page

        watch.outlets.append(add_page(app, watch.cameras, log, vitals, hint))
    with closing(Server(config, app)) as server:
        if config.view:
            _log.info("the live page is at %s%s", server.url, server.query)
        else:
            _log.info("serving %shealth%s and /metrics", server.url, server.query)
        yield server.url + server.query
