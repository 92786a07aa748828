"""`posecue keys`"""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from posecue.cli.output import print_line


def keys(
    folder: Annotated[Path, typer.Argument(metavar="FOLDER", help="Where the keys are kept.")],
    subscriber: Annotated[
        str, typer.Argument(metavar="NAME", help="Who the new key is for.")
    ] = "subscriber",
) -> None:
    """Make keys that encrypt events and admit only your subscribers.

    Each call adds one subscriber's key file. Delete that file to shut the subscriber out.

    \b
    Example:
      posecue keys ~/posecue-keys laptop
    """
    from posecue.messaging.keys import add_subscriber

    path = add_subscriber(folder, subscriber)
    print_line(f"Made {path}. Copy it to the subscriber's machine, and keep it secret.")
    options = f"--publish tcp://0.0.0.0:5577 --keys {shlex.quote(str(folder))}"
    print_line(f"  Here:   posecue watch SOURCE {options}")
    print_line(f"  There:  posecue listen tcp://THIS-MACHINE:5577 --key {path.name}")
