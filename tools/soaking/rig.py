"""The programs under test and around it, which are started again whenever they die."""

import json
import signal
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

from posecue.synthetic import demo_scene
from posecue.video.frame import GreyPicture
from posecue.video.writing import write_video
from speed.rtsp_cameras import encode_reel, free_port, write_server_config

_POSECUE = [sys.executable, "-m", "posecue"]


class Program:
    def __init__(self, name: str, folder: Path, command: Callable[[], list[str]]) -> None:
        self.output = folder / f"{name}.out"
        self._errors, self._command = folder / f"{name}.err", command
        self._down_until = self._frozen_until = 0.0
        self.starts = 0
        self._start()

    @property
    def is_well(self) -> bool:
        return not (self._down_until or self._frozen_until)

    def tend(self) -> None:
        now = time.monotonic()
        if 0 < self._frozen_until <= now:
            self.process.send_signal(signal.SIGCONT)
            self._frozen_until = 0.0
        if self.process.poll() is not None and self._down_until <= now:
            if self._down_until:
                self._start()
            else:
                self._down_until = now + 1

    def freeze(self, seconds: float) -> None:
        self.process.send_signal(signal.SIGSTOP)
        self._frozen_until = time.monotonic() + seconds

    def kill(self, seconds: float = 0) -> None:
        self.process.kill()
        self.process.wait()
        self._down_until = time.monotonic() + seconds

    def _start(self) -> None:
        with self.output.open("ab") as output, self._errors.open("ab") as errors:
            self.process = subprocess.Popen(
                self._command(), stdout=output, stderr=errors, cwd=self.output.parent
            )
        self._down_until, self.starts = 0.0, self.starts + 1


class Rig:
    """Two cameras a server, with snapshots, clips and HTTP on, and one subscriber."""

    def __init__(self, folder: Path, cameras: int) -> None:
        self.log, self._folder = folder / "events.sqlite", folder
        self._endpoint = f"tcp://127.0.0.1:{free_port()}"
        reel = _reel(folder)
        self.servers, self._senders, tables = [], [], []
        for index in range(cameras):
            if index % 2 == 0:
                base = write_server_config(path := folder / f"server{index}.yml")
                self.servers.append(self._program(path.stem, ["mediamtx", str(path)]))
            url = f"{base}/cam{index}"
            send = f"ffmpeg -v error -nostdin -re -stream_loop -1 -i {reel.name} -c copy -f rtsp"
            command = [*send.split(), "-rtsp_transport", "tcp", url]
            self._senders.append(self._program(f"cam{index}", command))
            tables.append(f'[cameras.cam{index}]\nsource = "{url}"\nsnapshots = true\nclips = true')
        (folder / "cameras.toml").write_text(
            f'publish = "{self._endpoint}"\nlog.path = "{self.log.name}"\n'
            f'evidence.most_megabytes = 100\nhttp.address = "{free_port()}"\n' + "\n".join(tables)
        )
        self.watch = self._program("watch", [*_POSECUE, "watch", "--config", "cameras.toml"])
        self.subscriber = Program("listen", folder, self._listen_command)
        self.programs = [*self.servers, *self._senders, self.watch, self.subscriber]

    def received(self) -> list[dict]:
        """The starts and ends that the subscriber has printed, over all its runs."""
        lines = (self._folder / "listen.out").read_text().splitlines()
        return [event for event in map(json.loads, lines) if event["position"]]

    def close(self) -> None:
        for program in self.programs:
            program.kill()

    def _listen_command(self) -> list[str]:
        after = max((event["position"] for event in self.received()[-1:]), default=0)
        return [*_POSECUE, "listen", self._endpoint, "--json", "--after", str(after)]

    def _program(self, name: str, command: list[str]) -> Program:
        return Program(name, self._folder, lambda: command)


def _reel(folder: Path) -> Path:
    scene, rendered = demo_scene(), folder / "scene.mp4"
    times = [frame / scene.fps for frame in range(round(scene.seconds * scene.fps))]
    write_video(rendered, ((time, GreyPicture(scene.frame(time)).bgr()) for time in times))
    encode_reel([rendered], reel := folder / "reel.mp4")
    return reel
