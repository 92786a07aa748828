"""Prints a line when someone waves with both arms or falls:  python alert.py [ENDPOINT]"""

import sys

import posecue

for event in posecue.subscribe(*sys.argv[1:], actions=["wave_both", "fall"]):
    if event.type == "start":
        print(f"{event.action} at {event.source}", *event.zones, flush=True)
