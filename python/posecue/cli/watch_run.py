"""The cameras of `posecue watch`, and its `--check`."""

from dataclasses import replace
from pathlib import Path

import typer

from posecue.cli.output import print_json, print_line
from posecue.errors import UsageError
from posecue.model import Model
from posecue.monitoring.checking import check_sources
from posecue.monitoring.config import Config
from posecue.monitoring.plans import Plan, plans_of
from posecue.services import check_folders, check_services
from posecue.video.sources import Transport, parse_sources


def all_plans(
    config: Config,
    path: Path | None,
    sources: list[str],
    transport: Transport,
    snapshots: bool,
) -> list[Plan]:
    """The config file's cameras, and then those on the command line."""
    if any(source.lower().endswith(".toml") for source in sources):
        raise UsageError("a config file goes after --config")
    plans = plans_of(config, path) if path else []
    if parsed := parse_sources(sources, transport=transport):
        model = Model.named(config.model, config.size)
        plans += [Plan(source, model, config.model) for source in parsed]
    for source in parsed:
        if source.name in config.cameras:
            raise UsageError(f"two sources are named {source.name}")
    if not plans:
        raise UsageError("give a SOURCE, or a --config file with a [cameras.NAME] table")
    return [replace(plan, snapshots=plan.snapshots or snapshots) for plan in plans]


def run_check(config: Config, plans: list[Plan], as_json: bool) -> None:
    """Exits with status 1 if a camera fails."""
    check_services(config)
    check_folders(config, plans)
    failed = False
    for check in check_sources([plan.source for plan in plans], config.scheduler):
        failed |= not check.ok
        seen = f"{check.width}x{check.height} at {check.fps:g} fps" if check.width else ""
        if as_json:
            print_json(check)
        else:
            print_line(f"{check.source}: {', '.join(filter(None, [check.reason or 'ok', seen]))}")
    if failed:
        raise typer.Exit(1)
