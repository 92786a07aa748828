"""The errors that users can cause and mend."""


class PosecueError(Exception):
    """A problem whose message is one line, fit to show, with no password in it."""


class ModelError(PosecueError):
    """A model file is missing, damaged or of an unknown version."""


class UsageError(PosecueError):
    """An argument cannot be right, whatever the state of files and networks."""


class VideoError(PosecueError):
    """A file, stream or webcam cannot be read or written, or ends early."""


class EndpointError(PosecueError):
    """Events cannot be published at an address, usually because it is taken."""
