"""Prints each change of a camera's state, with asyncio:  python camera_health.py [ENDPOINT]"""

import asyncio
import sys

import posecue


async def main() -> None:
    states = {}
    async for message in posecue.subscribe(*sys.argv[1:], statuses=True):
        if message.type == "status" and states.get(message.source) != message.state:
            states[message.source] = message.state
            print(message.source, message.state, message.reason, flush=True)


asyncio.run(main())
