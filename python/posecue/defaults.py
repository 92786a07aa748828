"""Defaults that `--help` shows, kept apart from the libraries that are slow to import."""

DEFAULT_ENDPOINT = "tcp://127.0.0.1:5577"
DEFAULT_HTTP_ADDRESS = "127.0.0.1:5580"
NO_ACTION = "none"  # the class of clips that show no action
