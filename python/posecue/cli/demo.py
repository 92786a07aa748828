"""`posecue demo`"""

import math
import time
from typing import Annotated

import typer

from posecue.cli.loading import load_model
from posecue.cli.options import (
    JsonOption,
    KeysOption,
    ModelOption,
    PublishOption,
    SizeOption,
    UnprotectedOption,
)
from posecue.cli.output import report
from posecue.cli.stopping import StopRequest


def demo(
    seconds: Annotated[
        float | None, typer.Option(metavar="N", min=0, help="Stop after this many seconds.")
    ] = None,
    rendered: Annotated[
        bool, typer.Option("--rendered", help="Use the rendered scene even if there is a webcam.")
    ] = False,
    endpoint: PublishOption = None,
    keys: KeysOption = None,
    unprotected: UnprotectedOption = False,
    model_path: ModelOption = None,
    size: SizeOption = None,
    as_json: JsonOption = False,
) -> None:
    """Try the detector on a webcam or a rendered scene.

    Uses the first webcam. With none, the detector watches rendered figures instead.

    \b
    Example:
      posecue demo --seconds 20
    """
    signalled = StopRequest()

    from posecue.cli.demo_source import rendered_source
    from posecue.cli.live_run import run_live
    from posecue.cli.settings import settings_of
    from posecue.monitoring.plans import Plan
    from posecue.monitoring.services import running
    from posecue.video.sources import webcam_source
    from posecue.video.webcam import has_webcam

    model = load_model(model_path, size)
    config = settings_of(None, publish=endpoint, keys=keys, unprotected=unprotected, no_log=True)
    if not rendered and has_webcam(0):
        source = webcam_source(0)
        news = f"watching the webcam; stand back and try: {', '.join(model.action_names)}"
    else:
        source = rendered_source()
        news = f"{'' if rendered else 'no webcam found, so '}watching a rendered scene"
    with running(config, [Plan(source, model)]) as watch:
        report(news)
        deadline = time.monotonic() + (math.inf if seconds is None else seconds)
        run_live(watch, as_json, lambda: signalled() or time.monotonic() > deadline)
