"""A disk that fills up."""

import resource
from contextlib import contextmanager


@contextmanager
def no_file_may_grow():
    """The kernel refuses every write to a file. Unlike a small mount, this needs no privilege."""
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, usual[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)
