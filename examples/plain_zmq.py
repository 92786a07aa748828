"""Prints the logged events and then live ones, without posecue:  plain_zmq.py [ENDPOINT]

It shows the protocol. For use, also ask again whenever a position is skipped.
"""

import json
import sys

import zmq

context = zmq.Context()
live = context.socket(zmq.SUB)
live.subscribe("")
live.connect(sys.argv[1] if sys.argv[1:] else "tcp://127.0.0.1:5577")


def receive() -> dict:
    _topic, body = live.recv_multipart()
    return json.loads(body)


status = next(message for message in iter(receive, None) if message["type"] == "status")
log = context.socket(zmq.REQ)
log.connect(status["recovery"])
position = 0
while position < status["position"]:
    log.send_json({"after": position, "until": status["position"]})
    answer = log.recv_json()
    position = answer["position"]
    for event in answer["events"]:
        print(event["position"], event["type"], event["action"], flush=True)

for event in iter(receive, None):
    if event["type"] in ("start", "end"):
        print(event["position"], event["type"], event["action"], flush=True)
