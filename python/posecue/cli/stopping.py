"""Turns Ctrl-C and SIGTERM into a request, so that open events can be ended."""

import signal


class StopRequest:
    """From its making, notes SIGINT and SIGTERM. Call it to ask whether one came."""

    def __init__(self) -> None:
        self._requested = False
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, self._note)

    def __call__(self) -> bool:
        return self._requested

    def _note(self, *signal_and_frame: object) -> None:
        self._requested = True
