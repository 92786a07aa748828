"""JSON in and out of the page's requests."""

from typing import TypeVar

import msgspec
from aiohttp import web
from aiohttp.typedefs import Handler

from posecue.errors import PosecueError

T = TypeVar("T")


def reply(content: object = None, status: int = 200) -> web.Response:
    return web.json_response(body=msgspec.json.encode(content), status=status)


async def body_of(request: web.Request, kind: type[T]) -> T:
    # A form on another site cannot send this type.
    if request.content_type != "application/json":
        raise web.HTTPUnsupportedMediaType
    return msgspec.json.decode(await request.read(), type=kind)


@web.middleware
async def explaining_errors(request: web.Request, handler: Handler) -> web.StreamResponse:
    try:
        return await handler(request)
    except (PosecueError, msgspec.DecodeError, UnicodeDecodeError) as error:
        return reply({"error": str(error)}, 400)
