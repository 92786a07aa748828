"""Decides who may use the server. Any web page that its user visits can send it requests."""

import hmac
import socket
from collections.abc import Iterable
from ipaddress import ip_address

from aiohttp import web
from aiohttp.typedefs import Handler

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' blob: data:; frame-ancestors 'none'; base-uri 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}
_COOKIE_SECONDS = 365 * 86400


class Guard:
    """`hosts` are further names by which the server is known."""

    def __init__(self, host: str, port: int, token: str | None, hosts: Iterable[str]) -> None:
        self._token, self._cookie = token, f"posecue-{port}"
        self._is_local = ip_address(host).is_loopback
        machine = [] if self._is_local else [name := socket.gethostname(), f"{name}.local"]
        self._hosts = {name.lower() for name in ("localhost", *machine, *hosts)}

    def install(self, app: web.Application) -> None:
        @web.middleware
        async def guarded(request: web.Request, handler: Handler) -> web.StreamResponse:
            self._check_place(request)
            self._check_token(request)
            return await handler(request)

        async def add_headers(request: web.Request, response: web.StreamResponse) -> None:
            response.headers.update(_HEADERS)

        app.middlewares.insert(0, guarded)
        app.on_response_prepare.append(add_headers)

    def _check_place(self, request: web.Request) -> None:
        host = request.headers.get("Host", "").lower()
        if not self._is_ours(host):
            raise web.HTTPForbidden(text="unknown host; name it under [http] hosts\n")
        origin = request.headers.get("Origin")
        if origin is not None and origin.lower() not in (f"http://{host}", f"https://{host}"):
            raise web.HTTPForbidden(text="requests from other sites are refused\n")

    def _is_ours(self, host: str) -> bool:
        """A foreign name may have been pointed at this machine, but an address cannot be."""
        name = host[1:].partition("]")[0] if host.startswith("[") else host.partition(":")[0]
        try:
            return name in self._hosts or ip_address(name).is_loopback or not self._is_local
        except ValueError:
            return False

    def _check_token(self, request: web.Request) -> None:
        if self._token is None:
            return
        if self._is_token(request.query.get("token")) and request.path == "/":
            # So that the token does not stay in the address bar.
            onward = web.HTTPSeeOther("./")
            onward.set_cookie(
                self._cookie, self._token, httponly=True, samesite="Lax", max_age=_COOKIE_SECONDS
            )
            raise onward
        bearer = request.headers.get("Authorization", "").removeprefix("Bearer ")
        given = (bearer, request.cookies.get(self._cookie), request.query.get("token"))
        if not any(map(self._is_token, given)):
            raise web.HTTPUnauthorized(
                text="add ?token=TOKEN to the address, or send it as a bearer token\n",
                headers={"WWW-Authenticate": "Bearer"},
            )

    def _is_token(self, text: str | None) -> bool:
        given, right = ((each or "").encode(errors="replace") for each in (text, self._token))
        return hmac.compare_digest(given, right)
