"""Runs an aiohttp application on a thread of its own."""

import asyncio
import logging
import secrets
import socket
import threading
from collections.abc import Coroutine
from ipaddress import ip_address
from typing import Any

from aiohttp import web
from aiohttp.http import HttpProcessingError

from posecue.defaults import DEFAULT_HTTP_ADDRESS
from posecue.errors import EndpointError, cause_of
from posecue.messaging.endpoints import is_loopback
from posecue.monitoring.config import HttpConfig
from posecue.web.addresses import split_address
from posecue.web.guard import Guard

_FAREWELL_SECONDS = 0.1

_log = logging.getLogger(__name__)
# aiohttp quotes a malformed request, which may hold the token.
_log.addFilter(lambda r: not (r.exc_info and isinstance(r.exc_info[1], HttpProcessingError)))


class Server:
    """Beyond loopback it asks for a token, and makes one up if none is given."""

    def __init__(self, config: HttpConfig, app: web.Application) -> None:
        name, port = split_address(config.address or DEFAULT_HTTP_ADDRESS)
        # Someone who names no port only wants to see the page, whichever is free.
        listener = _listen(name, [port, 0] if config.view and not config.address else [port])
        host, port = listener.getsockname()[:2]
        made_up = None if config.token or is_loopback(host) else secrets.token_urlsafe(24)
        Guard(host, port, config.token or made_up, [name, *config.hosts]).install(app)
        shown = socket.gethostname() if ip_address(host).is_unspecified else name
        self.url = f"http://{f'[{shown}]' if ':' in shown else shown}:{port}/"
        self.query = f"?token={made_up}" if made_up else ""
        self.loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self.loop.run_forever, name="http", daemon=True)
        self._thread.start()
        self._wait_for(self._start(app, listener))

    def close(self) -> None:
        self._wait_for(self._runner.cleanup())
        self.loop.call_soon_threadsafe(self.loop.stop)
        self._thread.join()
        self.loop.close()

    async def _start(self, app: web.Application, listener: socket.socket) -> None:
        self._runner = web.AppRunner(
            app, access_log=None, logger=_log, shutdown_timeout=_FAREWELL_SECONDS
        )
        await self._runner.setup()
        await web.SockSite(self._runner, listener).start()

    def _wait_for(self, work: Coroutine[Any, Any, None]) -> None:
        asyncio.run_coroutine_threadsafe(work, self.loop).result()


def _listen(name: str, ports: list[int]) -> socket.socket:
    for port in ports:
        try:
            family = socket.AF_INET6 if ":" in name else socket.AF_INET
            return socket.create_server((name, port), family=family)
        except OSError as error:
            cause = cause_of(error).partition(" (")[0]
    raise EndpointError(f"cannot serve HTTP on {name}:{ports[0]}: {cause}")
