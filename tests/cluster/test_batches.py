import logging
import shutil
import signal
from pathlib import Path

import numpy as np
import pytest

import posecue
from posecue import clips
from posecue.datasets import LabelledVideo, Performance, read_dataset
from posecue.errors import ClusterError
from posecue.execution import open_cluster, working_on
from posecue.scanning import pieces
from posecue.training.annotation import clips_of
from posecue.training.locating import people_finder
from posecue.training.sampling import SampleStore
from support.cluster import WITHOUT_POSECUE
from support.motions import MOTIONS, write_classes
from support.processes import json_lines, run_posecue
from support.rtsp import PASSWORD, shows_password
from support.scans import outcomes


def elsewhere(path: Path, instead: Path) -> str:
    """A preamble that makes a worker find `instead` at `path`, as on another machine."""
    return (
        "import io, os; real_open, real_access = io.open, os.access; "
        f"moved = lambda p: str(p).replace({str(path)!r}, {str(instead)!r}); "
        "import pathlib; pathlib.Path.open = lambda p, *a, **k: real_open(moved(p), *a, **k); "
        "os.access = lambda p, *a, **k: real_access(moved(p), *a, **k)"
    )


@pytest.mark.parametrize("size", [None, 200])
def test_a_scan_gives_the_events_of_this_machine(
    cluster, short_pieces, long_video, waving_video, tmp_path, monkeypatch, size
):
    shutil.copy(long_video, tmp_path / "a.mp4")
    (tmp_path / "b.mp4").write_text("no video")
    shutil.copy(waving_video, tmp_path / "c.mp4")
    monkeypatch.chdir(tmp_path)
    *events, error = here = outcomes(".", workers=1, size=size)
    cuts = [piece.start for piece in pieces.pieces_of("a.mp4")][1:]
    assert cuts and all(any(e.start < cut < e.time for e in events) for cut in cuts)
    assert "b.mp4: not a video" in error
    monkeypatch.setattr("posecue.scanning.sharing.read_piece", only_for("b.mp4"))
    assert outcomes(".", scheduler=cluster.address, size=size) == here


def only_for(name):
    from posecue.scanning.reading import read_piece

    def read(model, piece, *rest):
        assert piece.path.endswith(name), "this process did a worker's job"
        return read_piece(model, piece, *rest)

    return read


def test_a_scan_outlives_a_worker(own_cluster, archive, start_posecue):
    victim, _ = own_cluster.add_workers(2)
    scan = start_posecue("scan", "--json", archive, "--scheduler", own_cluster.address)
    scan.wait_for(position=1)
    own_cluster.workers[victim].stop(signal.SIGKILL)
    assert len(scan.messages()) < 16
    assert scan.wait() == 0
    assert [e["source"] for e in scan.messages()] == sorted(map(str, archive.iterdir()))
    assert len({(e["action"], e["start"], e["time"], e["score"]) for e in scan.messages()}) == 1


def test_a_scan_waits_for_workers_and_resumes_after_losing_its_scheduler(
    own_cluster, archive, start_posecue
):
    scan = start_posecue("scan", "--json", archive, "--scheduler", own_cluster.address)
    scan.wait_for_log("has no workers; waiting")
    own_cluster.add_workers(1)
    scan.wait_for(position=3)
    own_cluster.scheduler.stop(signal.SIGKILL)
    assert scan.wait() == 1
    assert scan.stderr.splitlines()[1:] == [
        f"posecue: the scheduler at {own_cluster.address} is gone"
    ]
    again = run_posecue("scan", "--json", archive)
    assert json_lines(again.stdout)[:2] == scan.messages()[:2]
    assert len(json_lines(again.stdout)) == 16


def test_the_clip_classifier_is_the_same(cluster, tmp_path, monkeypatch):
    write_classes(tmp_path / "data", MOTIONS, range(2))
    monkeypatch.chdir(tmp_path)
    clips.train(read_dataset(Path("data"))).save("here.npz")
    result = run_posecue("clips", "train", "data", "-o", "a.npz", "--scheduler", cluster.address)
    assert result.returncode == 0, result.stderr
    assert Path("a.npz").read_bytes() == Path("here.npz").read_bytes()


def test_the_detector_is_the_same(cluster, gestures, trained, tmp_path):
    output = tmp_path / "model.npz"
    options = ("-o", output, "--scheduler", cluster.address)
    result = run_posecue("train", gestures.name, *options, cwd=gestures.parent)
    assert result.returncode == 0, result.stderr
    assert output.read_bytes() == (trained[1] / "model.npz").read_bytes()


def test_the_judges_samples_are_the_same(cluster, waving_video, tmp_path):
    model, video = posecue.Model.bundled(), LabelledVideo(waving_video, (Performance("wave_both"),))
    people = people_finder(model.geometry, model.person)
    own = clips_of(video, frozenset(model.action_names), people, tmp_path)

    def samples(scheduler):
        with working_on(scheduler, tmp_path):
            (store := SampleStore(model)).add(own, 3, seed=0, room=1000, progress=lambda done: None)
        return vars(store.samples())

    here = samples(None)
    assert (here["labels"] == 1).any()
    np.testing.assert_equal(samples(cluster.address), here)


def test_both_workers_get_items_and_their_warnings_come_back(cluster, caplog):
    def job(item):
        import time

        from distributed import get_worker

        time.sleep(0.05)
        logging.getLogger("posecue.job").warning("item %d", item)
        return item, get_worker().address

    with open_cluster(cluster.address) as workers:
        items, addresses = zip(*workers.each(job, range(12)), strict=True)
    assert items == tuple(range(12)) and set(addresses) == set(cluster.workers)
    assert sorted(caplog.messages) == sorted(f"item {item}" for item in items)


def test_files_that_a_worker_does_not_share_are_named(own_cluster, archive, long_video, tmp_path):
    (theirs := tmp_path / "theirs").mkdir()
    for path in sorted(archive.iterdir())[3:]:
        path.unlink()
    shutil.copy(archive / "00.mp4", theirs)
    shutil.copy(long_video, theirs / "01.mp4")
    [worker] = own_cluster.add_workers(1, preamble=elsewhere(archive, theirs))
    result = run_posecue("scan", "--json", archive, "--scheduler", own_cluster.address)
    assert result.returncode == 1 and len(json_lines(result.stdout)) == 1
    assert result.stderr.splitlines() == [
        f"posecue: {archive}/01.mp4: worker {worker} has another file at that path",
        f"posecue: {archive}/02.mp4: worker {worker} cannot read it: No such file or directory; "
        "workers need it at the same path",
    ]
    assert "resuming: 1 of 3" in run_posecue("scan", archive).stderr

    with pytest.raises(ClusterError, match=f"worker {worker} does not share this cache"):
        open_cluster(own_cluster.address, archive)


@pytest.mark.parametrize(
    ("preamble", "words"),
    [
        ("import posecue; posecue.__version__ = '0.0.9'", "has posecue 0.0.9 "),
        (WITHOUT_POSECUE, "has another version of posecue or none"),
    ],
    ids=["another", "none"],
)
def test_a_worker_with_another_version_is_refused(own_cluster, waving_video, preamble, words):
    with open_cluster(own_cluster.address) as earlier:
        [worker] = own_cluster.add_workers(1, preamble=preamble)
        with pytest.raises(ClusterError, match=words):
            list(earlier.each(abs, [1]))
    result = run_posecue("scan", waving_video, "--scheduler", own_cluster.address)
    [line] = result.stderr.splitlines()
    assert result.returncode == 1 and f"worker {worker} {words}" in line
    assert f"install posecue {posecue.__version__} " in line


@pytest.mark.parametrize("address", ["", "8786", "http://a:1", f"rtsp://a:{PASSWORD}@b:554"])
def test_what_is_no_address_is_refused_unquoted(waving_video, address):
    with pytest.raises(posecue.PosecueError, match="must look like") as error:
        list(posecue.scan(waving_video, scheduler=address))
    assert not shows_password(str(error.value))
