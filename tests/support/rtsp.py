"""A real RTSP server on loopback."""

import base64
import hashlib
import json
import signal
from pathlib import Path
from urllib.parse import quote

from support.network import free_port, is_listening, wait_until
from support.processes import Process

PASSWORD = "tops#ec@ret%zz/word"


def shows_password(text: str) -> bool:
    """Whether any piece of PASSWORD is in the text, which covers its encoded forms too."""
    return any(piece in text for piece in ("tops", "ec@ret", "ec%40ret", "zz/word", "zz%2Fword"))


class RtspServer:
    def __init__(self, folder: Path):
        self._port = free_port()
        # mediamtx takes a password with these characters only as a hash.
        digest = base64.b64encode(hashlib.sha256(PASSWORD.encode()).digest()).decode()
        user = {
            "user": "camera",
            "pass": f"sha256:{digest}",
            "permissions": [{"action": "publish"}, {"action": "read"}],
        }
        config = {
            **dict.fromkeys(["rtmp", "hls", "webrtc", "srt"], False),
            "rtspTransports": ["tcp"],
            "rtspAddress": f"127.0.0.1:{self._port}",
            "authInternalUsers": [user],
            "paths": {"all_others": {}},
        }
        (folder / "mediamtx.yml").write_text(json.dumps(config))
        self._server = Process(["mediamtx", "mediamtx.yml"], cwd=folder)

    def __enter__(self):
        wait_until(lambda: is_listening(self._port), "mediamtx")
        return self

    def __exit__(self, *exception):
        self._server.__exit__()

    def freeze(self) -> None:
        self._server.signal(signal.SIGSTOP)

    def url(self, path: str = "cam", password: str = PASSWORD) -> str:
        return f"rtsp://camera:{password}@127.0.0.1:{self._port}/{path}"

    def camera(self, video: Path, filters: str = "null") -> Process:
        """Loops a video to `url()`, until the process is stopped."""
        cameras_before = self._server.stdout.count("is publishing")
        process = Process(
            [
                *["ffmpeg", "-v", "error", "-re", "-stream_loop", "-1", "-i", str(video)],
                *["-vf", filters, "-c:v", "libx264", "-preset", "veryfast", "-tune", "zerolatency"],
                *["-g", "10", "-f", "rtsp", "-rtsp_transport", "tcp"],
                self.url(password=quote(PASSWORD, safe="")),
            ]
        )
        wait_until(lambda: self._server.stdout.count("is publishing") > cameras_before, "ffmpeg")
        return process
