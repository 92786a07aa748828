"""Each contender takes a video, and gives its CPU seconds on one thread and what it found."""

import subprocess
import time
from collections import Counter
from pathlib import Path
from typing import Any

import cv2
from ai_edge_litert.interpreter import Interpreter

import posecue
from posecue.arrays import Bytes
from posecue.detection.links import link_scorer_of

from .footage import FPS, SIZE

Result = tuple[float, str]


def run_posecue(frames: list[Bytes], **settings: Any) -> Result:
    detector, events = posecue.Detector(**settings), []
    link_scorer_of(detector.model)  # Preparing the model is start-up, not a frame's work.
    start = time.process_time()
    for index, frame in enumerate(frames):
        assert detector.wants(index / FPS)
        events += detector.process(frame, index / FPS)
    events += detector.finish()
    seconds = time.process_time() - start
    counts = Counter(event.action for event in events if event.type == "end")
    return seconds, ", ".join(f"{n} {action}" for action, n in counts.items()) or "no event"


class MoveNet:
    def __init__(self, peers: Path) -> None:
        self._network = Interpreter(str(peers / "movenet_lightning_ptq.tflite"), num_threads=1)
        self._network.allocate_tensors()

    def __call__(self, frames: list[Bytes]) -> Result:
        """Only the network is timed, not the resizing that it needs."""
        (given,) = self._network.get_input_details()
        side = int(given["shape"][1])
        inputs = [cv2.resize(frame, (side, side))[None, ..., ::-1].copy() for frame in frames]
        start = time.process_time()
        for picture in inputs:
            self._network.set_tensor(given["index"], picture)
            self._network.invoke()
        return time.process_time() - start, "one person's joints"


class CascadeDpm:
    def __init__(self, peers: Path, scratch: Path) -> None:
        program, source = scratch / "cascade_dpm", Path(__file__).with_name("cascade_dpm.cpp")
        flags = ["-O2", "-I/usr/include/opencv4", "-lopencv_dpm", "-lopencv_core"]
        subprocess.run(["c++", source, "-o", program, *flags], check=True)
        self._command = [str(program), str(peers / "inriaperson.xml"), *map(str, SIZE)]

    def __call__(self, frames: list[Bytes]) -> Result:
        return _piped(self._command, frames, "boxes")


class MediaPipe:
    def __init__(self, python: Path) -> None:
        script = Path(__file__).with_name("mediapipe_pose.py")
        self._command = [str(python), "-I", str(script), *map(str, SIZE)]

    def __call__(self, frames: list[Bytes]) -> Result:
        return _piped(self._command, frames, "frames with one person's joints")


def _piped(command: list[str], frames: list[Bytes], what: str) -> Result:
    video = b"".join(frame.tobytes() for frame in frames)
    seconds, found = subprocess.check_output(
        command, input=video, stderr=subprocess.DEVNULL
    ).split()
    return float(seconds), f"{int(found)} {what}"
