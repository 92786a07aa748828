"""`posecue watch`"""

from typing import Annotated

import typer

from posecue.cli.loading import load_model
from posecue.cli.options import JsonOption, ModelOption, PublishOption, SizeOption
from posecue.cli.stopping import StopRequest
from posecue.defaults import DEFAULT_ENDPOINT


def watch(
    sources: Annotated[
        list[str],
        typer.Argument(
            metavar="SOURCE",
            help="A webcam's index, an rtsp:// or http:// URL, or a file. NAME=SOURCE names it.",
        ),
    ],
    endpoint: PublishOption = DEFAULT_ENDPOINT,
    model_path: ModelOption = None,
    size: SizeOption = None,
    as_json: JsonOption = False,
) -> None:
    """Watch cameras and publish their actions as events.

    A camera that drops is retried for ever. A file plays once, at its own pace.

    \b
    Examples:
      posecue watch 0
      posecue watch 'door=rtsp://user:password@192.168.1.20/stream' desk=0
    """
    should_stop = StopRequest()

    from posecue.cli.live_run import run_live
    from posecue.messaging import Publisher
    from posecue.video.sources import parse_sources

    parsed = parse_sources(sources)
    model = load_model(model_path, size)
    with Publisher(endpoint) as publisher:
        run_live(parsed, model, publisher, as_json, should_stop)
