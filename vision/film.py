"""The frames of a video file."""

import math
import os
import re
from collections.abc import Iterator
from pathlib import Path

import cv2

from blocksight.engine.errors import BlocksightError, file_errors
from blocksight.vision.arrays import Bgr
from blocksight.vision.photo import PICTURE_START

FILM_START = re.compile(rb"....(ftyp|moov|mdat|wide|free)|\x1a\x45\xdf\xa3|RIFF....AVI ", re.DOTALL)
START_BYTES = 16
# For a file that does not say, such as JPEGs joined end to end.
USUAL_FRAME_RATE = 25
# A whole film may hold a few frames fewer than its header counts.
MIN_SHARE_PRESENT, MAX_SECONDS_MISSING = 0.9, 1.0
# A film of one position: its longest length, and how many frames of each stretch are compared.
MAX_STILL_SECONDS, FRAMES_COMPARED = 120, 4
_QUIET_FFMPEG = "-8"


def is_film(start: bytes) -> bool:
    """Whether a file that begins so is an MP4, MOV, WebM or AVI."""
    return bool(FILM_START.match(start)) and not PICTURE_START.match(start)


def open_capture(source: str | int, backend: int) -> cv2.VideoCapture:
    """Quietly: a failure is ours to explain, in one line."""
    os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", _QUIET_FFMPEG)
    os.environ.setdefault("OPENCV_LOG_LEVEL", "SILENT")
    # OpenCV 4.12 has this at the top, and later ones in `utils.logging`.
    getattr(cv2.utils, "logging", cv2).setLogLevel(0)
    return cv2.VideoCapture(source, backend)


class Film:
    """A video file, to be played once."""

    def __init__(self, file: Path) -> None:
        with file_errors():
            file.open("rb").close()
        # An absolute path, so that FFmpeg never takes a name for an address.
        name = os.fsencode(file.resolve()).decode(errors="replace")
        self._capture = open_capture(name, cv2.CAP_ANY)
        self._capture.set(cv2.CAP_PROP_ORIENTATION_AUTO, 1)
        rate = self._capture.get(cv2.CAP_PROP_FPS)
        self._step = 1 / (rate if 0 < rate < 1000 else USUAL_FRAME_RATE)
        self.count = max(0, int(self._capture.get(cv2.CAP_PROP_FRAME_COUNT)))
        """How many frames the header promises; 0 if it does not say."""

    def frames(self, least_gap_seconds: float) -> Iterator[tuple[Bgr, float]]:
        """Frames with their times. Raises `not-a-video`, or `cut-off` after the last that plays."""
        capture, seconds, shown, played = self._capture, -self._step, -math.inf, 0
        try:
            while capture.grab():
                # Phones vary their frame rate; a stream with no times gives zeros.
                stamp, played = capture.get(cv2.CAP_PROP_POS_MSEC) / 1000, played + 1
                seconds = stamp if stamp > seconds else seconds + self._step
                is_due = seconds - shown >= least_gap_seconds or played == self.count
                if is_due and (bgr := capture.retrieve()[1]) is not None:
                    shown = seconds
                    yield bgr, seconds
        finally:
            capture.release()
        if shown < 0:
            raise BlocksightError(
                "not-a-video",
                "This is not a video that can be played, or it is cut off. "
                "Use a whole MP4, MOV, WebM or AVI file.",
            )
        length, reached = self.count * self._step, max(seconds + self._step, played * self._step)
        if reached < max(MIN_SHARE_PRESENT * length, length - MAX_SECONDS_MISSING):
            raise BlocksightError(
                "cut-off",
                f"The film is cut off at {clock(reached)} of {clock(length)}, so the rest of the "
                "game is missing. Copy it again.",
            )

    def sharp_frames(self, count: int) -> tuple[list[Bgr], BlocksightError | None]:
        """The sharpest frame of each of `count` stretches, and the error if the film is cut off."""
        best: dict[int, tuple[float, Bgr]] = {}
        stretch = min(self.count * self._step or math.inf, MAX_STILL_SECONDS) / count
        if not self.count:  # as from a browser's recorder
            stretch = 0.5
        trouble = None
        try:
            for bgr, seconds in self.frames(stretch / FRAMES_COMPARED):
                if seconds > MAX_STILL_SECONDS:
                    raise BlocksightError(
                        "too-large",
                        f"A film of one position lasts at most {MAX_STILL_SECONDS} seconds. "
                        "To follow a whole game, use `blocksight watch`.",
                    )
                while seconds / stretch >= 2 * count:
                    best = {
                        number // 2: best[number]
                        for number in sorted(best, key=lambda n: best[n][0])
                    }
                    stretch *= 2
                number, within = divmod(seconds / stretch, 1)
                # Towards the middle of the stretch, so that no two frames are neighbours.
                merit = _sharpness(bgr) * (1 - abs(within - 0.5))
                if merit > best.get(int(number), (-1,))[0]:
                    best[int(number)] = merit, bgr
        except BlocksightError as error:
            if error.code != "cut-off":
                raise
            trouble = error
        frames = [best[number][1] for number in sorted(best)]
        kept = min(count, len(frames))
        return [frames[at * len(frames) // kept] for at in range(kept)], trouble


def clock(seconds: float) -> str:
    return f"{int(seconds) // 60}:{int(seconds) % 60:02}"


def _sharpness(bgr: Bgr) -> float:
    green = cv2.extractChannel(bgr, 1)
    return float(cv2.norm(cv2.Laplacian(green, cv2.CV_16S)))
