"""Lays a command's options over its config file."""

from pathlib import Path

from msgspec.structs import replace

from posecue.errors import UsageError
from posecue.monitoring.config import Config, HttpConfig
from posecue.monitoring.config_file import read_config


def settings_of(
    path: Path | None,
    *,
    only: tuple[str, ...] = (),
    log: Path | None = None,
    no_log: bool = False,
    http: str | None = None,
    view: bool = False,
    **options: object,
) -> Config:
    """`options` are top-level keys. Those that are None were not given."""
    if log and no_log:
        raise UsageError("give --log or --no-log, not both")
    config = read_config(path, only) if path else Config()
    if log or no_log:
        options["log"] = replace(config.log, path=log, enabled=not no_log)
    if http is not None or view:
        own = config.http or HttpConfig()
        options["http"] = replace(own, address=http or own.address, view=view or own.view)
    return replace(config, **{key: value for key, value in options.items() if value is not None})
