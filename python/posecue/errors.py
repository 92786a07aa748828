"""The errors that users can cause and mend."""

from collections.abc import Collection
from difflib import get_close_matches


class PosecueError(Exception):
    """A problem whose message is one line, fit to show, with no password in it."""


class ModelError(PosecueError):
    """A model file is missing, damaged or of an unknown version."""


class UsageError(PosecueError):
    """An argument cannot be right, whatever the state of files and networks."""


class VideoError(PosecueError):
    """A file, stream or webcam cannot be read or written, or ends early."""


class WorkerFileError(VideoError):
    """A file that can be read here cannot be read by a cluster's worker."""


class ClusterError(PosecueError):
    """A cluster's scheduler cannot be reached, or one of its workers cannot be used."""


class EndpointError(PosecueError):
    """Nothing can be served at an address, usually because it is taken."""


class LogError(PosecueError):
    """An event log is missing, damaged, in use or of an unknown version."""


def misspelt(word: str, known: Collection[str]) -> str:
    """The end of a message about an unknown word: the word, and what may have been meant."""
    if close := get_close_matches(word.lower(), known, n=1):
        return f"`{word}`; did you mean `{close[0]}`?"
    return f"`{word}`; choose from {', '.join(known)}"


def cause_of(error: Exception) -> str:
    return getattr(error, "strerror", None) or str(error)
