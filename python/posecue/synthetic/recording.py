"""What happens to a clip over time: changing light, a shaking camera and repeated frames."""

from dataclasses import replace

import cv2
import numpy as np

from posecue.arrays import Floats
from posecue.synthetic.geometry import Picture, Random, ease, log_uniform, wander
from posecue.synthetic.sensor import Sensor


def record(
    rng: Random, frames: list[Picture], joints: Floats, times: Floats
) -> tuple[Picture, Floats]:
    """The frames as a random camera stores them, and where that leaves the joints in pixels."""
    sensor, gains = Sensor.random(rng), exposure(rng, times)
    if rng.random() < 0.1:  # Low light.
        gains = gains * rng.uniform(0.4, 0.7)
        sensor = replace(sensor, noise=rng.uniform(1.5, 5), black=max(sensor.black, 0))
    if rng.random() < 0.1:
        shifts = shake(rng, times)
        frames = [_shifted(frame, shift) for frame, shift in zip(frames, shifts, strict=True)]
        joints = joints + shifts[:, None]
    stored = [
        sensor.capture(np.asarray(cv2.convertScaleAbs(frame, alpha=gain), np.uint8), rng)
        for frame, gain in zip(frames, gains.tolist(), strict=True)
    ]
    shown = np.arange(len(frames))
    if rng.random() < 0.1:  # A webcam that falls behind sends a frame twice.
        shown = np.maximum.accumulate(shown * (rng.random(len(shown)) > rng.uniform(0.08, 0.25)))
    return np.array(stored)[shown], joints[shown]


def exposure(rng: Random, times: Floats) -> Floats:
    """Each frame's brightness, as a factor."""
    stops = np.zeros(len(times))
    if rng.random() < 0.25:  # Automatic exposure hunts.
        stops += rng.uniform(0.03, 0.25) * wander(rng, times, 0.3)
    if rng.random() < 0.1:  # Lamps flicker.
        stops += rng.normal(0, rng.uniform(0.01, 0.05), len(times))
    if rng.random() < 0.04:  # A light is switched.
        moment = rng.uniform(times[0], times[-1])
        after = ease(times, moment, moment + log_uniform(rng, 0.03, 0.4))
        stops -= rng.uniform(0.4, 1.2) * (after if rng.random() < 0.5 else 1 - after)
    return 2**stops


def shake(rng: Random, times: Floats) -> Floats:
    """A hand-held camera's offsets [frames, 2] in pixels."""
    sways = [wander(rng, times, 0.5) + 0.2 * wander(rng, times, 3) for _ in range(2)]
    return log_uniform(rng, 0.6, 4) * np.stack(sways, axis=1)


def _shifted(frame: Picture, shift: Floats) -> Picture:
    matrix = np.column_stack([np.eye(2), shift])
    moved = cv2.warpAffine(frame, matrix, frame.shape[::-1], borderMode=cv2.BORDER_REFLECT)
    return np.asarray(moved, np.uint8)
