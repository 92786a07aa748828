"""`posecue demo`"""

import math
import os
import subprocess
import sys
import time
from pathlib import Path
from typing import Annotated

import typer

from posecue.cli.loading import load_model
from posecue.cli.options import (
    HttpOption,
    JsonOption,
    KeysOption,
    ModelOption,
    PublishOption,
    SizeOption,
    UnprotectedOption,
)
from posecue.cli.output import report
from posecue.cli.stopping import StopRequest

_WEBCAM_HINT = (
    "Sit about 1 m back, with your head and chest in view, and wave or clap. "
    "Stand 3 m back, with your knees in view, to walk, sit down or stand up."
)


def demo(
    seconds: Annotated[
        float | None, typer.Option(metavar="N", min=0, help="Stop after this many seconds.")
    ] = None,
    rendered: Annotated[
        bool, typer.Option("--rendered", help="Use the rendered scene even if there is a webcam.")
    ] = False,
    no_browser: Annotated[
        bool, typer.Option("--no-browser", help="Only print the live page's address.")
    ] = False,
    http: HttpOption = None,
    endpoint: PublishOption = None,
    keys: KeysOption = None,
    unprotected: UnprotectedOption = False,
    model_path: ModelOption = None,
    size: SizeOption = None,
    as_json: JsonOption = False,
) -> None:
    """Try the detector on a webcam or a rendered scene.

    Uses the first webcam. With none, the detector watches rendered figures instead.
    Opens the live page in your browser.

    \b
    Example:
      posecue demo --seconds 20
    """
    signalled = StopRequest()

    from posecue.cli.demo_source import rendered_source
    from posecue.cli.live_run import run_live
    from posecue.cli.settings import settings_of
    from posecue.monitoring.plans import Plan
    from posecue.services import running
    from posecue.teaching.workbook import Workbook
    from posecue.video.sources import webcam_source
    from posecue.video.webcam import has_webcam

    if model_path is None and (taught := Workbook().path).exists():
        model_path = str(taught)
        report(f"using the actions that you taught, in {model_path}")
    model = load_model(model_path, size)
    config = settings_of(
        None,
        publish=endpoint,
        keys=keys,
        unprotected=unprotected,
        no_log=True,
        http=http,
        view=True,
    )
    if not rendered and has_webcam(0):
        source = webcam_source(0)
        news = f"watching the webcam; stand back and try: {', '.join(model.action_names)}"
        hint = _WEBCAM_HINT
    else:
        source = rendered_source()
        news = f"{'' if rendered else 'no webcam found, so '}watching a rendered scene"
        hint = f"These are rendered figures. To try it yourself, plug in a webcam. {_WEBCAM_HINT}"
    plan = Plan(source, model, None if model_path is None else Path(model_path))
    with running(config, [plan], hint) as watch:
        report(news)
        if not no_browser:
            _open_browser(watch.address)
        deadline = time.monotonic() + (math.inf if seconds is None else seconds)
        run_live(watch, as_json, lambda: signalled() or time.monotonic() > deadline)


def _open_browser(address: str) -> None:
    """In a process apart, as browsers print to the terminal, and text ones would take it over."""
    if sys.platform == "darwin" or {"DISPLAY", "WAYLAND_DISPLAY", "BROWSER"} & os.environ.keys():
        command, quiet = [sys.executable, "-m", "webbrowser", address], subprocess.DEVNULL
        subprocess.Popen(command, stdin=quiet, stdout=quiet, stderr=quiet, start_new_session=True)
