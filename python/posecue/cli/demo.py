"""`posecue demo`"""

import math
import time
from typing import Annotated

import typer

from posecue.cli.loading import load_model
from posecue.cli.options import JsonOption, ModelOption, PublishOption, SizeOption
from posecue.cli.output import report
from posecue.cli.stopping import StopRequest
from posecue.defaults import DEFAULT_ENDPOINT


def demo(
    seconds: Annotated[
        float | None, typer.Option(metavar="N", min=0, help="Stop after this many seconds.")
    ] = None,
    rendered: Annotated[
        bool, typer.Option("--rendered", help="Use the rendered scene even if there is a webcam.")
    ] = False,
    endpoint: PublishOption = DEFAULT_ENDPOINT,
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
    from posecue.messaging import Publisher
    from posecue.video.sources import webcam_source
    from posecue.video.webcam import has_webcam

    model = load_model(model_path, size)
    with Publisher(endpoint) as publisher:
        if not rendered and has_webcam(0):
            source = webcam_source(0)
            report(f"watching the webcam; stand back and try: {', '.join(model.action_names)}")
        else:
            source = rendered_source()
            report(f"{'' if rendered else 'no webcam found, so '}watching a rendered scene")
        deadline = time.monotonic() + (math.inf if seconds is None else seconds)
        run_live(
            [source], model, publisher, as_json, lambda: signalled() or time.monotonic() > deadline
        )
