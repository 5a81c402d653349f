"""`camera_frames` against a mock camera, and a mock clock, with each system's habits."""

from itertools import islice

import cv2
import numpy as np
import pytest

from blocksight.engine.errors import BlocksightError
from blocksight.vision import webcam

FRAME_SECONDS = 1 / 30


class Camera:
    """Each frame holds the time at which it was taken."""

    def __init__(self):
        self.now, self.taken, self.grabs, self.is_compressed = 100.0, 100.0, 0, False
        self.queue_length, self.blocks, self.opens_at, self.dead = 0, True, 0, range(0)

    def monotonic(self):
        return self.now

    def sleep(self, seconds):
        self.now += seconds

    def isOpened(self):  # noqa: N802
        return self.now >= self.opens_at

    def set(self, key, value):
        self.is_compressed = key == cv2.CAP_PROP_FOURCC

    def grab(self):
        self.grabs += 1
        if self.now - self.taken > FRAME_SECONDS and self.queued:
            self.queued, self.taken = self.queued - 1, self.taken + FRAME_SECONDS
        else:
            self.now += FRAME_SECONDS * self.blocks
            self.taken, self.queued = self.now, self.queue_length
        return self.grabs not in self.dead

    queued = 0

    def retrieve(self):
        return True, np.full((1, 1, 3), self.taken)

    def release(self):
        pass


@pytest.fixture
def camera(monkeypatch):
    mock = Camera()
    monkeypatch.setattr(webcam, "time", mock)
    monkeypatch.setattr(webcam, "open_capture", lambda *_: mock)
    return mock


def test_on_windows_the_loop_does_not_spin_and_the_stream_stays_compressed(camera):
    camera.blocks = False
    *_, (_, seconds) = islice(webcam.camera_frames(0), 21)
    assert (seconds, camera.is_compressed) == (pytest.approx(2), True)


def test_on_linux_the_frame_after_a_slow_look_is_fresh(camera):
    camera.queue_length, frames = 4, webcam.camera_frames(0)
    next(frames)
    camera.sleep(2)
    assert next(frames)[0][0, 0, 0] == camera.now


def test_one_dropped_frame_after_a_slow_look_is_no_failure_but_silence_is(camera):
    frames = webcam.camera_frames(0)
    next(frames)
    camera.sleep(3)
    camera.dead = [camera.grabs + 1]
    next(frames)
    camera.dead = range(camera.grabs, 10**6)
    with pytest.raises(BlocksightError, match="stopped sending"):
        next(frames)


def test_on_a_mac_it_waits_while_permission_is_asked_for(camera):
    camera.opens_at = camera.now + 5
    with pytest.raises(BlocksightError, match="cannot be opened"):
        next(webcam.camera_frames(0))
    assert next(webcam.camera_frames(0, may_ask_permission=True))
