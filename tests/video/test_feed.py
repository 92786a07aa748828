import threading
from contextlib import contextmanager

from posecue.errors import VideoError
from posecue.video import Frame
from posecue.video import feed as feed_module
from posecue.video.feed import KEPT_FRAMES, EndOfFeed, Feed, StateChange
from posecue.video.frame import NoPicture
from posecue.video.pacing import UnixClock
from posecue.video.sources import Source
from support.network import PATIENCE_SECONDS, wait_until

FRAMES = [Frame(float(number), None) for number in range(20)]
ONLINE = StateChange("online")


@contextmanager
def running_feed(read, live):
    feed = Feed(Source("test", read, live), UnixClock())
    feed.start()
    yield feed
    feed.close(timeout=0.1)


def take(feed, count):
    return [feed.take(PATIENCE_SECONDS) for _ in range(count)]


def test_a_live_source_keeps_its_newest_frames_and_counts_the_rest():
    done = threading.Event()

    def read(clock):
        yield from FRAMES
        done.wait()

    with running_feed(read, live=True) as feed:
        wait_until(lambda: feed.received == len(FRAMES), "the frames")
        assert take(feed, 1 + KEPT_FRAMES) == [ONLINE, *FRAMES[-KEPT_FRAMES:]]
        assert feed.dropped == len(FRAMES) - KEPT_FRAMES
    done.set()


def test_a_file_waits_for_a_slow_reader():
    with running_feed(lambda clock: iter(FRAMES), live=False) as feed:
        wait_until(lambda: feed.received >= KEPT_FRAMES - 1, "the first frames")
        assert feed.received <= KEPT_FRAMES
        assert take(feed, len(FRAMES) + 2) == [ONLINE, *FRAMES, EndOfFeed()]
        assert feed.dropped == 0


def test_a_live_source_is_retried_but_a_file_is_not():
    error = VideoError("gone")

    def read(clock):
        yield FRAMES[0]
        raise error

    with running_feed(read, live=True) as feed:
        gone = StateChange("offline", "gone")
        assert take(feed, 6) == [ONLINE, FRAMES[0], gone, ONLINE, Frame(0.0, None, 1), gone]
    with running_feed(read, live=False) as feed:
        assert take(feed, 3) == [ONLINE, FRAMES[0], EndOfFeed(error)]


def test_a_reader_that_hangs_is_reported_and_may_come_back(monkeypatch):
    monkeypatch.setattr(feed_module, "_LONGEST_SILENCE_SECONDS", 0.2)
    gate = threading.Semaphore(0)

    def read(clock):
        for item in (NoPicture("no key frame"), FRAMES[5], FRAMES[3]):
            gate.acquire()  # as in a look-up of the host's name, which no timeout reaches
            yield item

    def step(count):
        gate.release()
        return take(feed, count)

    with running_feed(read, live=True) as feed:
        silent = StateChange("offline", "no answer")
        assert take(feed, 1) == [silent]
        gate.release()
        wait_until(lambda: feed.take(0.05) == StateChange("offline", "no key frame"), "the reason")
        assert step(3) == [ONLINE, FRAMES[5], silent]
        assert step(3) == [ONLINE, Frame(5.0, None, segment=1), EndOfFeed()]


def test_an_unexpected_error_is_retried_and_not_quoted():
    errors = [MemoryError(), ValueError("rtsp://me:hush@cam")]

    def read(clock):
        if errors:
            raise errors.pop()
        yield FRAMES[0]

    with running_feed(read, live=True) as feed:
        assert take(feed, 3) == [
            StateChange("offline", "reading failed unexpectedly (ValueError)"),
            StateChange("offline", "reading failed unexpectedly (MemoryError)"),
            ONLINE,
        ]
