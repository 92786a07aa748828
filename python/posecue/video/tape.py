"""Keeps a camera's last seconds as it compressed them, so that clips need no encoding."""

import threading
from collections import deque
from pathlib import Path

from posecue.errors import VideoError
from posecue.video.remuxing import Encoding, Packet, write_packets

LONGEST_TAKE_SECONDS = 300.0
LARGEST_TAKE_BYTES = 64 * 2**20
LARGEST_TAPE_BYTES = 32 * 2**20
# An event's start may lie 3 s back when it is reported, and detection may be behind the reader.
_HINDSIGHT_SECONDS = 4.0
LONGEST_KEY_INTERVAL_SECONDS = 60.0


class Take:
    """The packets of one clip. It grows until it is stopped or full, or its connection ends."""

    def __init__(self, encoding: Encoding | None) -> None:
        self.suffix = encoding.suffix if encoding else ".mp4"
        self.is_stopped = encoding is None
        self._encoding = encoding
        self._packets: list[Packet] = []
        self._bytes = 0

    def stop(self) -> None:
        self.is_stopped = True

    def write(self, path: Path) -> None:
        """Writes what it has, in the format of `suffix`. Raises VideoError or OSError."""
        packets = self._packets.copy()
        if self._encoding is None or not packets:
            raise VideoError("there is nothing to record: the camera sent no key frame in time")
        write_packets(path, self._encoding, packets)

    def add(self, packet: Packet) -> None:
        if self.is_stopped or not (self._packets or packet.is_key):
            return
        self._bytes += len(packet.data)
        seconds = packet.time - self._packets[0].time if self._packets else 0.0
        if self._bytes > LARGEST_TAKE_BYTES or seconds > LONGEST_TAKE_SECONDS:
            self.stop()
        else:
            self._packets.append(packet)


class Tape:
    """A source's reader adds packets, and any thread may begin a take."""

    def __init__(self, pre_roll_seconds: float) -> None:
        self._pre_roll_seconds = pre_roll_seconds
        self._lock = threading.Lock()
        self._encoding: Encoding | None = None
        self._groups: deque[list[Packet]] = deque()  # each begins with a key frame
        self._bytes = 0
        self._takes: list[Take] = []

    def __reduce__(self) -> tuple[object, ...]:
        """A camera that goes to a worker starts with an empty one."""
        return Tape, (self._pre_roll_seconds,)

    def begin(self, start: float) -> Take:
        """A take from the last key frame up to the pre-roll before `start`, or the earliest."""
        wanted = start - self._pre_roll_seconds
        with self._lock:
            take, groups = Take(self._encoding), list(self._groups)
            first = max((n for n, group in enumerate(groups) if group[0].time <= wanted), default=0)
            for group in groups[first:]:
                for packet in group:
                    take.add(packet)
            self._takes.append(take)
        return take

    def restart(self, encoding: Encoding | None) -> None:
        """Stops all takes and forgets all packets, as those that follow cannot join them."""
        with self._lock:
            for take in self._takes:
                take.stop()
            self._encoding, self._groups, self._bytes, self._takes = encoding, deque(), 0, []

    def add(self, packet: Packet) -> None:
        """Takes packets in the order of decoding."""
        with self._lock:
            self._takes = [take for take in self._takes if not take.is_stopped]
            for take in self._takes:
                take.add(packet)
            if packet.is_key:
                self._groups.append([])
            if self._groups:
                self._groups[-1].append(packet)
                self._bytes += len(packet.data)
            while self._groups and self._is_overfull(packet.time):
                self._bytes -= sum(len(old.data) for old in self._groups.popleft())

    def _is_overfull(self, now: float) -> bool:
        needed_from = now - self._pre_roll_seconds - _HINDSIGHT_SECONDS
        return (
            self._bytes > LARGEST_TAPE_BYTES
            or self._groups[0][0].time < needed_from - LONGEST_KEY_INTERVAL_SECONDS
            or (len(self._groups) > 1 and self._groups[1][0].time <= needed_from)
        )
