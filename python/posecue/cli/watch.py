"""`posecue watch`"""

from pathlib import Path
from typing import Annotated, Literal

import typer

from posecue.cli.loading import simd_target, use_one_blas_thread
from posecue.cli.options import (
    ConfigOption,
    HttpOption,
    JsonOption,
    KeysOption,
    LogOption,
    ModelOption,
    PublishOption,
    SchedulerOption,
    SizeOption,
    UnprotectedOption,
)
from posecue.cli.stopping import StopRequest, stop_at_once


def watch(
    sources: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="SOURCE",
            help="A webcam's index, an rtsp:// or http:// URL, or a file. NAME=SOURCE names it.",
        ),
    ] = None,
    config_path: ConfigOption = None,
    check: Annotated[
        bool, typer.Option("--check", help="Check the settings, try each camera and exit.")
    ] = False,
    endpoint: PublishOption = None,
    keys: KeysOption = None,
    unprotected: UnprotectedOption = False,
    log: LogOption = None,
    no_log: Annotated[bool, typer.Option("--no-log", help="Keep no event log on disk.")] = False,
    view: Annotated[bool, typer.Option("--view", help="Serve the live page.")] = False,
    http: HttpOption = None,
    transport: Annotated[
        Literal["tcp", "udp"], typer.Option(help="How RTSP reaches each SOURCE.")
    ] = "tcp",
    snapshots: Annotated[
        bool, typer.Option("--snapshots", help="Save a picture of each event.")
    ] = False,
    scheduler: SchedulerOption = None,
    model: ModelOption = None,
    size: SizeOption = None,
    as_json: JsonOption = False,
) -> None:
    """Watch cameras and publish their actions as events.

    A camera that drops is retried for ever. A file plays once, at its own pace.
    Options overrule the config file.

    \b
    Examples:
      posecue watch 0 --view
      posecue watch 'door=rtsp://user:password@192.168.1.20/stream' desk=0
      posecue watch --config cameras.toml --check
      posecue watch --config cameras.toml --scheduler tcp://127.0.0.1:8786
    """
    should_stop = StopRequest()
    if check:
        stop_at_once()
    use_one_blas_thread()
    simd_target()

    from posecue.cli.live_run import run_live
    from posecue.cli.settings import settings_of
    from posecue.cli.watch_run import all_plans, run_check
    from posecue.services import running

    config = settings_of(
        config_path,
        publish=endpoint,
        keys=keys,
        unprotected=unprotected or None,
        model=None if model is None else Path(model),
        scheduler=scheduler,
        size=size,
        log=log,
        no_log=no_log,
        http=http,
        view=view,
    )
    plans = all_plans(config, config_path, sources or [], transport, snapshots)
    if check:
        return run_check(config, plans, as_json)
    with running(config, plans, should_stop=should_stop) as watching:
        run_live(watching, as_json, should_stop)
