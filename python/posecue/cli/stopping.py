"""Turns Ctrl-C and SIGTERM into a request, so that open events can be ended."""

import atexit
import gc
import select
import signal

from posecue.cli.output import STDOUT, abandon_output

_PATIENCE_SECONDS = 1.0


class StopRequest:
    """From its making, notes SIGINT and SIGTERM. Call it to ask whether one came."""

    def __init__(self) -> None:
        self._requested = False
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, self._note)
        # Python drops its handlers as it exits, and a late alarm would then kill the process.
        atexit.register(signal.setitimer, signal.ITIMER_REAL, 0)
        # Python's last garbage collections would take half of the time that stopping takes.
        atexit.register(gc.freeze)

    def __call__(self) -> bool:
        return self._requested

    def _note(self, *signal_and_frame: object) -> None:
        self._requested = True
        signal.signal(signal.SIGALRM, _abandon_stalled_output)
        signal.setitimer(signal.ITIMER_REAL, _PATIENCE_SECONDS)


def stop_at_once() -> None:
    """For work that has nothing to end, and may be waiting for a camera or a worker."""
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_DFL)


def _abandon_stalled_output(*signal_and_frame: object) -> None:
    """Or a write to a pipe that nobody reads, as with `| less`, would outlast the request."""
    if not select.select([], [STDOUT], [], 0.3)[1]:
        abandon_output()
