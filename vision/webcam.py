"""The frames of a camera on this computer."""

import time
from collections.abc import Iterator

import cv2

from blocksight.engine.errors import BlocksightError
from blocksight.vision.arrays import Bgr
from blocksight.vision.film import open_capture

SIZE = 1280, 720
# More frames than this tell the referee nothing new.
FRAMES_PER_SECOND = 10
# A camera drops a frame now and then, as when it refocuses. Longer, and it has been unplugged.
PATIENCE_SECONDS = 2
# On macOS the first attempts fail while the user is asked for permission.
OPENING_SECONDS = 10
# Linux queues this many frames while we are busy. A grab this quick came from the queue.
QUEUED_FRAMES, INSTANT_SECONDS = 4, 0.005


def camera_frames(number: int, may_ask_permission: bool = False) -> Iterator[tuple[Bgr, float]]:
    """Fresh frames with their times, without end. Raises `no-camera` or `camera-stopped`."""
    capture = _opened(number, OPENING_SECONDS * may_ask_permission)
    try:
        capture.set(cv2.CAP_PROP_FRAME_WIDTH, SIZE[0])
        capture.set(cv2.CAP_PROP_FRAME_HEIGHT, SIZE[1])
        # Most webcams reach 720p at a useful rate only when they compress. On Windows, setting
        # the size undoes this, so it comes last.
        capture.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))
        start, failing_since = time.monotonic(), None
        while True:
            began = time.monotonic()
            if (bgr := _freshest(capture)) is not None:
                failing_since = None
                yield bgr, time.monotonic() - start
            elif failing_since is None:
                failing_since = began
            elif began - failing_since > PATIENCE_SECONDS:
                message = f"Camera {number} has stopped sending frames. Check its cable."
                raise BlocksightError("camera-stopped", message)
            # On Windows a grab does not wait for a frame.
            time.sleep(max(0, began + 1 / FRAMES_PER_SECOND - time.monotonic()))
    finally:
        capture.release()


def _opened(number: int, patience_seconds: float) -> cv2.VideoCapture:
    give_up_at = time.monotonic() + patience_seconds
    while not (capture := open_capture(number, cv2.CAP_ANY)).isOpened():
        capture.release()
        if time.monotonic() >= give_up_at:
            raise BlocksightError(
                "no-camera",
                f"Camera {number} cannot be opened. Plug it in, allow this program to use it, "
                "close other programs that do, or try another number.",
            )
        time.sleep(1)
    return capture


def _freshest(capture: cv2.VideoCapture) -> Bgr | None:
    for _ in range(QUEUED_FRAMES + 1):
        began = time.monotonic()
        if not capture.grab():
            return None
        if time.monotonic() - began > INSTANT_SECONDS:
            break
    bgr: Bgr | None = capture.retrieve()[1]
    return bgr
