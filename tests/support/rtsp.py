"""A real RTSP server on loopback."""

import base64
import hashlib
import json
import signal
import socket
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote

from support.network import free_port, is_listening, wait_until
from support.processes import Process

PASSWORD = "tops#ec@ret%zz/word"


def shows_password(text: str) -> bool:
    """Whether any piece of PASSWORD is in the text, which covers its encoded forms too."""
    return any(piece in text for piece in ("tops", "ec@ret", "ec%40ret", "zz/word", "zz%2Fword"))


def _free_udp_pair() -> int:
    """RTP takes an even port, and RTCP the next."""
    while True:
        port = free_port() & ~1
        with (
            socket.socket(type=socket.SOCK_DGRAM) as rtp,
            socket.socket(type=socket.SOCK_DGRAM) as rtcp,
            suppress(OSError),
        ):
            rtp.bind(("127.0.0.1", port))
            rtcp.bind(("127.0.0.1", port + 1))
            return port


class RtspServer:
    def __init__(self, folder: Path):
        self._folder = folder
        self._port = free_port()
        rtp_port = _free_udp_pair()
        # mediamtx takes a password with these characters only as a hash.
        digest = base64.b64encode(hashlib.sha256(PASSWORD.encode()).digest()).decode()
        user = {
            "user": "camera",
            "pass": f"sha256:{digest}",
            "permissions": [{"action": "publish"}, {"action": "read"}],
        }
        config = {
            **dict.fromkeys(["rtmp", "hls", "webrtc", "srt"], False),
            "rtspTransports": ["tcp", "udp"],
            "rtpAddress": f"127.0.0.1:{rtp_port}",
            "rtcpAddress": f"127.0.0.1:{rtp_port + 1}",
            "rtspAddress": f"127.0.0.1:{self._port}",
            "authInternalUsers": [user],
            "paths": {"all_others": {}},
        }
        (folder / "mediamtx.yml").write_text(json.dumps(config))

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *exception):
        self._server.__exit__()

    def start(self) -> None:
        """Starts it, or after `kill` starts it again on the same ports, with no camera."""
        self._server = Process(["mediamtx", "mediamtx.yml"], cwd=self._folder)
        wait_until(lambda: is_listening(self._port), "mediamtx")

    def kill(self) -> None:
        self._server.stop(signal.SIGKILL)

    def thaw(self) -> None:
        self._server.signal(signal.SIGCONT)

    def freeze(self) -> None:
        self._server.signal(signal.SIGSTOP)

    def url(self, path: str = "cam", password: str = PASSWORD) -> str:
        return f"rtsp://camera:{password}@127.0.0.1:{self._port}/{path}"

    def camera(self, video: Path, filters: str = "null") -> Process:
        """Loops a video to `url()`, until the process is stopped."""
        encoding = "-c:v libx264 -preset veryfast -tune zerolatency -g 10"
        return self.publish(video, "-vf", filters, *encoding.split())

    def publish(self, video: Path, *options: str) -> Process:
        """Like `camera`, with these options for ffmpeg's output."""
        cameras_before = self._server.stdout.count("is publishing")
        process = Process(
            [
                *["ffmpeg", "-v", "error", "-re", "-stream_loop", "-1", "-i", str(video)],
                *[*options, "-f", "rtsp", "-rtsp_transport", "tcp"],
                self.url(password=quote(PASSWORD, safe="")),
            ]
        )
        wait_until(lambda: self._server.stdout.count("is publishing") > cameras_before, "ffmpeg")
        return process
