"""Runs a job on many items, on this machine's cores or a Dask cluster, with the same results."""

from posecue.execution.choice import check_scheduler, each, open_cluster, working_on
from posecue.execution.workers import Threads, Workers, one_blas_thread, usable_cores

__all__ = [
    "Threads",
    "Workers",
    "check_scheduler",
    "each",
    "one_blas_thread",
    "open_cluster",
    "usable_cores",
    "working_on",
]
