"""Appends each finished action to a file once, across restarts:  archive.py FILE [ENDPOINT]"""

import sys
from collections import deque
from pathlib import Path

import msgspec

import posecue

with Path(sys.argv[1]).open("a+b") as file:
    # The file is its own bookmark, so the two cannot disagree after a crash.
    file.seek(0)
    last = deque(file, maxlen=2)
    if last and not last[-1].endswith(b"\n"):  # A power cut tore it.
        file.truncate(file.tell() - len(last.pop()))
    after = msgspec.json.decode(last[-1], type=posecue.Event) if last else 0
    for event in posecue.subscribe(*sys.argv[2:], after=after):
        if event.type == "end":
            file.write(msgspec.json.encode(event) + b"\n")
            file.flush()
