"""The errors that users can cause and mend."""


class PosecueError(Exception):
    """A problem whose message is one line, fit to show, with no password in it."""


class ModelError(PosecueError):
    """A model file is missing, damaged or of an unknown version."""
