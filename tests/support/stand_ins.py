"""Loopback servers and rendered files in place of the cameras and machines that examples name."""

import re
import sys
from contextlib import ExitStack
from functools import cached_property
from pathlib import Path

from posecue import defaults
from support.command_lines import command_names, parse
from support.network import free_port
from support.processes import Process

_PUBLISHING_PORT, _HTTP_PORT = (
    address.rpartition(":")[2]
    for address in (defaults.DEFAULT_ENDPOINT, defaults.DEFAULT_HTTP_ADDRESS)
)
_ADDRESS = re.compile(
    r"""(?x) \w+://[^\s'"]+ | \b\d+(\.\d+){3}(:\d+)? | (\b[a-zA-Z][\w.-]*|\]):\d{2,5}\b"""
)
# The defaults are read as the rest of posecue is imported.
_PRELUDE = """
import runpy, sys
from posecue import defaults
defaults.DEFAULT_ENDPOINT, defaults.DEFAULT_HTTP_ADDRESS, module = sys.argv[1:4]
del sys.argv[1:4]
runpy.run_module(module, run_name="__main__")
"""


class NoStandIn(AssertionError):
    def __init__(self, what: str) -> None:
        super().__init__(f"nothing stands in for {what}; put <!-- not run: REASON --> above it")


class StandIns(ExitStack):
    """`rtsp_server` is called for one when an example first names a camera."""

    def __init__(self, folder: Path, endpoint: str, rtsp_server) -> None:
        super().__init__()
        self.folder, self.endpoint, self._rtsp_server = folder, endpoint, rtsp_server
        self._http = f"127.0.0.1:{free_port()}"

    def start_python(self, program: str) -> Process:
        (self.folder / "example.py").write_text(self._on_loopback(program))
        return self._start("example")

    def start_posecue(self, arguments: list[str]) -> Process:
        arguments = [self._on_loopback(word) for word in _without_webcams(arguments)]
        for config in (self.folder / word for word in arguments if word.endswith(".toml")):
            # The server's one user is `camera`.
            config.write_text(self._on_loopback(config.read_text().replace("admin", "camera")))
        return self._start("posecue", *arguments)

    def _start(self, module: str, *arguments: str) -> Process:
        command = [sys.executable, "-uc", _PRELUDE, self.endpoint, self._http, module, *arguments]
        return self.enter_context(Process(command, self.folder))

    def _on_loopback(self, text: str) -> str:
        """An address that it does not know is refused, so no example reaches another machine."""
        return _ADDRESS.sub(lambda found: self._stand_in(found[0]), text)

    def _stand_in(self, address: str) -> str:
        if address.startswith("rtsp://"):
            url = self._camera_url
            return url if "@" in address else f"rtsp://{url.rpartition('@')[2]}"
        if re.fullmatch(rf"tcp://.+:{_PUBLISHING_PORT}", address):
            return self.endpoint
        if address.endswith(f":{_HTTP_PORT}") and "://" not in address:
            return self._http
        raise NoStandIn(address)

    @cached_property
    def _camera_url(self) -> str:
        server = self._rtsp_server()
        self.enter_context(server.camera(self.folder / "clip.mp4"))
        return server.url()


def _without_webcams(arguments: list[str]) -> list[str]:
    names, parameters = command_names(arguments), parse(arguments)
    if names == ("demo",):
        return [*arguments, "--rendered"]
    if names == ("teach",) and parameters["source"].isdigit():
        return [*arguments, "--source", "lesson.mp4"]
    sources = parameters["sources"] or () if names == ("watch",) else ()
    files = {source: re.sub(r"^([^=]+=)?\d+$", r"\1clip.mp4", source) for source in sources}
    return [files.get(word, word) for word in arguments]
