import logging
import shutil
import sqlite3
import stat
import time
from contextlib import closing
from pathlib import Path

import pytest

from posecue.errors import LogError
from posecue.log import EventLog, Query, Retention, default_log_path, event_log, search_file
from support.disk import no_file_may_grow
from support.messages import make_event, make_status


@pytest.fixture
def path(tmp_path, monkeypatch):
    monkeypatch.setattr(event_log, "_RETRY_SECONDS", 0)
    # pytest keeps logs in files, which some of these tests forbid.
    monkeypatch.setattr(logging.getLogger("posecue"), "level", logging.ERROR)
    return tmp_path / "new folder?" / "events#1.sqlite"


def positions(path, **query):
    return [event.position for event in search_file(path, Query(**query))]


def test_positions_carry_on_and_only_the_owner_can_read_them(path):
    for expected in ([1, None, 2, 2], [3, None, 4, 4]):
        with EventLog(path) as log:
            events = [make_event(id="a", type=kind) for kind in ("start", "update", "end")]
            assert [m.position for m in log.record([*events, make_status()])] == expected
            assert positions(path)[-1] == expected[-1]
    assert {stat.S_IMODE(file.stat().st_mode) for file in path.parent.iterdir()} == {0o600}


def test_what_was_left_open_ends_where_it_was_last_seen(path, monkeypatch):
    monkeypatch.setattr(event_log, "_CHECKPOINT_SECONDS", 0)
    with EventLog(path) as log:
        log.record([make_event(id="a"), make_event(id="b"), make_event(id="b", type="end")])
        log.record([make_event(id="a", type="update", time=60.0)])
    with EventLog(path) as log:
        [end] = log.record(log.interrupted())
    assert (end.type, end.id, end.time, end.position, end.interrupted) == ("end", "a", 60, 4, True)
    with EventLog(path) as log:
        assert log.interrupted() == []


def test_retention_by_count_and_by_age_never_reuses_a_position(path):
    with EventLog(path, Retention(most_events=10)) as log:
        log.record([make_event(type="end")] * 5000)
    assert positions(path) == list(range(4991, 5001))
    with EventLog(path, Retention(keep_days=1e-12)) as log:
        log.record([make_status()])
    assert positions(path) == []
    with EventLog(path) as log:
        assert log.record([make_event()])[0].position == 5001


@pytest.mark.parametrize("before", [0, 3])
def test_events_wait_out_a_full_disk_even_from_the_start(path, before):
    if before:
        with EventLog(path) as log:
            log.record([make_event(type="end")] * before)
    with no_file_may_grow():
        log = EventLog(path)
        log.record([make_event()] * 2)
        error, kept = log.error, log.between(0, 99, 99)
    with log:
        log.record([make_status()])
        assert error and not log.error
    assert [position for position, _ in kept] == positions(path) == list(range(1, before + 3))


def test_a_reader_of_unlogged_events_resumes_where_their_positions_are_reused(path):
    log = EventLog(path)
    log.record([make_event()])
    with no_file_may_grow(), log:
        log.record([make_event()] * 2)
    for _ in range(2):
        with EventLog(path) as later:
            later.record([make_event()] * 5)
            assert later.position_after(log.run, 3) == 1
            assert later.position_after("another log's", 3) is None


def test_a_deleted_log_is_begun_again(path):
    with EventLog(path) as log:
        log.record([make_event()])
        path.unlink()
        log.record([make_event()])
        log.record([make_status()])
    assert positions(path) == [2]


def test_one_writer_at_a_time(path):
    with EventLog(path), pytest.raises(LogError, match="another posecue watch"):
        EventLog(path)


@pytest.mark.parametrize(
    ("script", "problem"),
    [
        (None, "not a database"),
        ("PRAGMA application_id = 7", "not a posecue event log"),
        ("PRAGMA user_version = 2", "needs a newer posecue"),
    ],
)
def test_a_file_that_is_not_ours_is_left_as_it_is(path, script, problem):
    with EventLog(path):
        pass
    if script:
        with closing(sqlite3.connect(path)) as database:
            database.execute(script)
    else:
        path.write_text("Dear diary, " * 100)
    content = path.read_bytes()
    for opened in (EventLog, positions):
        with pytest.raises(LogError, match=problem):
            opened(path)
    assert path.read_bytes() == content


def test_a_version_1_log_opens_whole(tmp_path):
    path = Path(shutil.copy(Path(__file__).with_name("version_1.sqlite"), tmp_path))
    with EventLog(path, Retention(keep_days=1e6)) as log:
        log.record(log.interrupted())
    assert [(e.position, e.type, e.action, e.zones) for e in search_file(path, Query())] == [
        (1, "start", "wave", ["porch"]),
        (2, "end", "wave", ["porch"]),
        (3, "start", "fall", []),
        (4, "end", "fall", []),
    ]


def test_searching_agrees_with_a_plain_filter(path):
    now, names = time.time(), ["a", "a'; DROP TABLE events; --", "%"]
    with EventLog(path) as log:
        events = log.record(
            [
                make_event(
                    source=names[n % 3], zones=names[: n % 4], time=now - 2500 + n, type="end"
                )
                for n in range(2500)
            ]
        )
    for name in names:
        wanted = [e.position for e in events if e.source == name and "%" in e.zones]
        assert positions(path, sources=[name], zones=["%"]) == wanted
        assert positions(path, sources=[name], zones=["%"], newest_first=True) == wanted[::-1]
    assert positions(path, since=now - 10.5, until=now - 8.5) == [2491, 2492]
    assert positions(path, after=998, before=1002) == [999, 1000, 1001]
    assert positions(path, types=["start"]) == positions(path, since=now + 99) == []


def test_each_endpoint_has_its_own_log(data_home):
    endpoints = ["tcp://127.0.0.1:5577", "tcp://127.0.0.1:5578", "ipc:///a/b", "ipc:///a_b"]
    paths = set(map(default_log_path, endpoints))
    assert len(paths) == 4 and {path.parent for path in paths} == {data_home}
    assert default_log_path("tcp://localhost:5577") in paths


def test_a_clock_that_leaps_forwards_ages_nothing(path, monkeypatch):
    with EventLog(path) as log:
        log.record([make_event()])
        monkeypatch.setattr(time, "time", lambda: 9e9)
        log.record([make_event()])
    assert positions(path) == [1, 2]


def test_events_wait_for_another_program_that_holds_the_file(path):
    with EventLog(path) as log, closing(sqlite3.connect(path)) as other:
        log.record([make_event()] * 3)
        next(rows := other.execute("SELECT * FROM events"))
        log.record([make_event()])
        assert "locked" in log.error
        rows.close()
    assert positions(path) == [1, 2, 3, 4]
