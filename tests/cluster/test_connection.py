import signal
import socket
import sys
import threading

import pytest
from distributed import Client, LocalCluster, get_client
from distributed.comm.inproc import global_manager

from posecue.errors import ClusterError, UsageError
from posecue.execution import connection, open_cluster
from support.network import PATIENCE_SECONDS, free_port, wait_until
from support.processes import run_posecue


def test_a_scan_stops_while_it_connects(waving_video, start_posecue):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        silent.settimeout(PATIENCE_SECONDS)
        address = f"127.0.0.1:{silent.getsockname()[1]}"
        scan = start_posecue("scan", waving_video, "--scheduler", address)
        with silent.accept()[0]:
            assert scan.stop() == 1
    assert scan.stderr == "posecue: stopped before the end\n"


@pytest.mark.parametrize(("options", "status"), [((), 0), (("--check",), -signal.SIGTERM)])
def test_a_watch_stops_while_it_connects(waving_video, endpoint, start_posecue, options, status):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        silent.settimeout(PATIENCE_SECONDS)
        addresses = "--publish", endpoint, "--scheduler", f"127.0.0.1:{silent.getsockname()[1]}"
        watch = start_posecue("watch", waving_video, *addresses, *options)
        with silent.accept()[0]:
            assert watch.stop() == status


def test_a_watch_ends_its_events_and_stops_though_the_scheduler_hangs(
    own_cluster, long_video, endpoint, start_posecue
):
    own_cluster.add_workers(1)
    options = "--json", "--publish", endpoint, "--scheduler", own_cluster.address
    watch = start_posecue("watch", long_video, *options)
    start = watch.wait_for(type="start")
    own_cluster.scheduler.signal(signal.SIGSTOP)
    assert watch.stop() == 0
    assert watch.messages(type="end", id=start["id"]) and "Traceback" not in watch.stderr


def test_work_fails_rather_than_wait_for_a_scheduler_that_hangs(own_cluster, monkeypatch):
    with open_cluster(own_cluster.address) as workers:
        result = workers.prepare(abs)(-1, None)
        monkeypatch.setattr("posecue.execution.dask_calls.ANSWER_SECONDS", 0.1)
        own_cluster.scheduler.signal(signal.SIGSTOP)
        with pytest.raises(ClusterError, match="is gone"):
            result.result(PATIENCE_SECONDS)


def test_failing_to_connect_leaves_no_thread_behind(monkeypatch):
    """`watch` tries for as long as its scheduler is away."""
    monkeypatch.setattr(connection, "ANSWER_SECONDS", 0.05)

    def threads_after_failing():
        with pytest.raises(ClusterError, match="no answer"):
            open_cluster(f"127.0.0.1:{free_port()}")
        return set(threading.enumerate())

    first = threads_after_failing()
    threads_after_failing()
    wait_until(lambda: set(threading.enumerate()) <= first, "its threads to end")


def test_tls_without_certificates_is_an_error_of_one_line(waving_video):
    result = run_posecue("scan", waving_video, "--scheduler", f"tls://127.0.0.1:{free_port()}")
    [line] = result.stderr.splitlines()
    assert result.returncode == 1 and "check the TLS files in Dask's config" in line


def test_a_script_may_have_a_cluster_of_threads_and_keeps_its_own_client(monkeypatch):
    monkeypatch.setattr(global_manager, "_ip", "127.0.0.1")
    loopback = dict.fromkeys(["dashboard_address", "worker_dashboard_address"], "127.0.0.1:0")
    monkeypatch.setattr("posecue.execution.remote.one_blas_thread", lambda: None)  # It lasts.
    with LocalCluster(n_workers=1, processes=False, **loopback) as cluster, Client(cluster) as own:
        with open_cluster(cluster.scheduler_address) as workers:
            assert list(workers.each(abs, [-1, -2])) == [1, 2]
        assert get_client() is own and own.submit(abs, -3).result() == 3


def test_the_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(UsageError, match=r"pip install 'posecue\[dask\]'"):
        open_cluster("127.0.0.1:8786")
