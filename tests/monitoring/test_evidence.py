import threading
from contextlib import closing
from pathlib import Path

import numpy as np

from posecue.monitoring import evidence, evidence_folder
from posecue.monitoring.evidence import Evidence
from posecue.monitoring.evidence_folder import EvidenceFolder
from posecue.video.frame import Frame, GreyPicture
from support.messages import make_event, make_status
from support.network import wait_until

FRAME = Frame(0.0, GreyPicture(np.zeros((48, 64), np.uint8)))


def save(folder, size, **fields):
    return folder.save(make_event(**fields), ".jpg", lambda p: p.write_bytes(bytes(size))).result(5)


def files(folder):
    return {str(path) for path in folder.rglob("*") if path.is_file()}


def test_the_oldest_files_make_room_and_the_users_own_stay(tmp_path):
    (own := tmp_path / "door" / "holiday.jpg").parent.mkdir()
    own.write_bytes(bytes(1000))
    with closing(EvidenceFolder(tmp_path, 250)) as folder:
        saved = [save(folder, 100, id=letter * 26) for letter in "ABC"]
    Path(saved[0]).with_name(f".draft-{Path(saved[0]).name}").touch()
    with closing(EvidenceFolder(tmp_path, 250)) as folder:
        assert save(folder, 300) is None and "larger" in folder.error
        saved.append(save(folder, 100, source="../..", action="/etc/x"))
        assert not folder.error
    assert files(tmp_path) == {str(own), *saved[-2:]}


def test_a_failed_file_is_not_announced_and_leaves_nothing(tmp_path):
    def fail(path):
        path.write_text("half")
        raise OSError(28, "No space left on device")

    with closing(EvidenceFolder(tmp_path, 1e6)) as folder:
        assert folder.save(make_event(), ".mp4", fail).result(5) is None
        assert (folder.error, files(tmp_path)) == ("No space left on device", set())


def test_a_hanging_disk_delays_events_only_briefly_and_keeps_their_order(tmp_path, monkeypatch):
    for module in (evidence, evidence_folder):
        monkeypatch.setattr(module, "WRITING_SECONDS", 0.2)
    messages = [start := make_event(), make_status(), make_event(type="end", id=start.id)]
    told, freed = [], threading.Event()
    with closing(EvidenceFolder(tmp_path, 1e6)) as folder:
        folder.save(make_event(), ".mp4", lambda path: freed.wait() and path.touch())
        own = Evidence(folder, True, None)
        for message in messages:
            own.add(message, FRAME)
        wait_until(lambda: told.extend(own.ready()) or len(told) == 3, "the messages")
        assert told == messages and "does not keep up" in own.error
        freed.set()


def test_no_one_file_stops_the_rest(tmp_path):
    with closing(EvidenceFolder(tmp_path, 150)) as folder:
        assert folder.save(make_event(), ".jpg", lambda path: 1 / 0).result(5) is None
        (stuck := Path(save(folder, 100))).unlink()
        stuck.mkdir()
        assert {save(folder, 100)} == files(tmp_path)
