"""Runs in MediaPipe's own environment: BGR frames on standard input, CPU seconds on output."""

import sys
import time

import numpy as np
from mediapipe.python.solutions.pose import Pose

width, height = map(int, sys.argv[1:])
frames = np.frombuffer(sys.stdin.buffer.read(), np.uint8).reshape(-1, height, width, 3)
frames = frames[..., ::-1].copy()
with Pose() as pose:
    pose.process(frames[0])
    start = time.process_time()
    found = sum(pose.process(frame).pose_landmarks is not None for frame in frames)
    print(time.process_time() - start, found)
