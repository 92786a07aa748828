"""Stand-in cameras: one H.264 reel, sent in a loop to a real RTSP server on loopback."""

import json
import shutil
import socket
import subprocess
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from fractions import Fraction
from itertools import count
from pathlib import Path

import av
from av.container import OutputContainer

FPS = 15
WIDTH, HEIGHT = 640, 480
KEY_FRAME_SECONDS = 1

_CLIP_SECONDS = 8
_SERVER_START_SECONDS = 10


@dataclass(frozen=True)
class Camera:
    url: str
    first_key_frame: float  # the Unix time when it is sent


def require_programs() -> None:
    if missing := [name for name in ("ffmpeg", "mediamtx") if not shutil.which(name)]:
        raise SystemExit(f"put {' and '.join(missing)} on PATH")


def encode_reel(clips: Sequence[Path], reel: Path) -> None:
    """Joins the clips' beginnings, encoded as cameras do: with no B-frames."""
    inputs = [word for clip in clips for word in ("-t", str(_CLIP_SECONDS), "-i", str(clip))]
    filters = f"concat=n={len(clips)},fps={FPS},scale={WIDTH}:{HEIGHT},format=yuv420p"
    subprocess.run(
        [
            *["ffmpeg", "-v", "error", "-nostdin", *inputs, "-filter_complex", filters, "-an"],
            *["-c:v", "libx264", "-preset", "veryfast", "-bf", "0", "-b:v", "800k"],
            *["-g", str(FPS * KEY_FRAME_SECONDS), "-sc_threshold", "0", str(reel)],
        ],
        check=True,
    )


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as server:
        return int(server.getsockname()[1])


def write_server_config(path: Path) -> str:
    """Returns the URL at which mediamtx will serve."""
    port = free_port()
    config = {
        **dict.fromkeys(["rtmp", "hls", "webrtc", "srt"], False),
        "logLevel": "error",
        "rtspTransports": ["tcp"],
        "rtspAddress": f"127.0.0.1:{port}",
        "paths": {"all_others": {}},
    }
    path.write_text(json.dumps(config))
    return f"rtsp://127.0.0.1:{port}"


@contextmanager
def rtsp_server(folder: Path) -> Iterator[str]:
    """The URL of a running mediamtx."""
    url = write_server_config(folder / "mediamtx.yml")
    with subprocess.Popen(["mediamtx", "mediamtx.yml"], cwd=folder) as server:
        try:
            _wait_for_port(int(url.rpartition(":")[2]))
            yield url
        finally:
            server.terminate()


def _wait_for_port(port: int) -> None:
    deadline = time.monotonic() + _SERVER_START_SECONDS
    while time.monotonic() < deadline:
        with suppress(ConnectionRefusedError), socket.create_connection(("127.0.0.1", port)):
            return
        time.sleep(0.05)
    raise SystemExit("mediamtx did not start")


@contextmanager
def running_cameras(reel: Path, server: str, number: int) -> Iterator[dict[str, Camera]]:
    """Cameras by name. They are out of step, as real ones are, in frames, key frames and scene.

    One thread copies packets for all of them, which costs little and fixes when each is sent.
    """
    with ExitStack() as stack:
        source = stack.enter_context(av.open(reel))
        packets = [packet for packet in source.demux(video=0) if packet.size]
        gop = FPS * KEY_FRAME_SECONDS
        del packets[len(packets) // gop * gop :]
        names = [f"cam{index}" for index in range(number)]
        outputs = []
        for name in names:
            output = av.open(f"{server}/{name}", "w", "rtsp", options={"rtsp_transport": "tcp"})
            stack.enter_context(output).add_stream_from_template(source.streams.video[0])
            output.start_encoding()
            outputs.append(output)
        phases = [index * (len(packets) - gop) // number for index in range(number)]
        start, stop = time.time(), threading.Event()

        def due(index: int, frame: int) -> float:
            return start + (frame + index / number) / FPS

        def send_all() -> None:
            for frame in count():
                for index, output in enumerate(outputs):
                    if stop.wait(due(index, frame) - time.time()):
                        return
                    _send(output, packets[(phases[index] + frame) % len(packets)], frame)

        sender = threading.Thread(target=send_all)
        sender.start()
        stack.callback(sender.join)
        stack.callback(stop.set)
        yield {
            name: Camera(f"{server}/{name}", due(index, -phases[index] % gop))
            for index, name in enumerate(names)
        }


def _send(output: OutputContainer, recorded: av.Packet, frame: int) -> None:
    packet = av.Packet(bytes(recorded))
    packet.stream = output.streams.video[0]
    packet.time_base = Fraction(1, FPS)
    packet.pts = packet.dts = frame
    packet.is_keyframe = recorded.is_keyframe
    output.mux(packet)
