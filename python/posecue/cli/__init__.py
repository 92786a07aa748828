"""The command line. Commands import what they need when they run, so that `--help` is quick."""

import errno
import sys
from typing import Annotated

import typer

import posecue
from posecue.cli.clips import clips
from posecue.cli.demo import demo
from posecue.cli.eval import evaluate
from posecue.cli.events import events
from posecue.cli.inspect import inspect
from posecue.cli.keys import keys
from posecue.cli.listen import listen
from posecue.cli.loading import simd_target
from posecue.cli.output import finish_output, log_to_stderr, print_line, report
from posecue.cli.scan import scan
from posecue.cli.teach import teach
from posecue.cli.train import train
from posecue.cli.watch import watch
from posecue.errors import PosecueError, UsageError
from posecue.redaction import hide_secrets

app = typer.Typer(
    add_completion=False,
    rich_markup_mode=None,
    # Typer's own tracebacks can show local variables, and so passwords.
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in (demo, watch, scan, listen, events, keys, teach, train):
    app.command()(command)
app.command("eval")(evaluate)
app.command()(inspect)
app.add_typer(clips, name="clips")


@app.callback(invoke_without_command=True)
def _root(
    context: typer.Context,
    version: Annotated[
        bool, typer.Option("--version", help="Show the version and the SIMD target in use.")
    ] = False,
) -> None:
    """Say who is doing what, where and when, from cameras and video files.

    \b
    Examples:
      posecue demo
      posecue scan clip.mp4
      posecue watch 'door=rtsp://user:password@192.168.1.20/stream'
    """
    if version:
        print_line(f"posecue {posecue.__version__} (SIMD target: {simd_target()})")
        raise typer.Exit
    if context.invoked_subcommand is None:
        print(context.get_help(), file=sys.stderr)
        raise typer.Exit(2)


def main() -> None:
    """Exits with 0 when done, 1 when some input failed and 2 on wrong usage."""
    log_to_stderr()
    try:
        sys.exit(app(prog_name="posecue", standalone_mode=False))
    except typer.TyperException as error:
        # These quote the offending argument, which may be a camera's URL.
        report(f"{hide_secrets(error.format_message())} (see --help)")
        sys.exit(2)
    except PosecueError as error:
        # A data set's error lists every problem, a line each.
        for line in getattr(error, "problems", [str(error)]):
            report(line)
        sys.exit(2 if isinstance(error, UsageError) else 1)
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT):
            raise
        report(f"cannot write: {error.strerror}")
        sys.exit(1)
    finally:
        finish_output()
