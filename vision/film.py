"""The frames of a video file, and when it was taken."""

import io
import math
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Any

import cv2

from blocksight.engine.errors import BlocksightError, file_errors
from blocksight.vision.arrays import Bgr
from blocksight.vision.photo import PICTURE_START

FILM_START = re.compile(rb"....(ftyp|moov|mdat|wide|free)|\x1a\x45\xdf\xa3|RIFF....AVI ", re.DOTALL)
START_BYTES = 16
FILM_SUFFIXES = {".mp4", ".m4v", ".mov", ".webm", ".mkv", ".avi"}
# For a file that does not say, such as JPEGs joined end to end.
USUAL_FRAME_RATE = 25
# A whole film may hold a few frames fewer than its header counts.
MIN_SHARE_PRESENT, MAX_SECONDS_MISSING = 0.9, 1.0
# A film of one position: its longest length, and how many frames of each stretch are compared.
MAX_STILL_SECONDS, FRAMES_COMPARED = 120, 4
# Frames over 4K are shrunk as they are played, and a film over 8K is refused.
KEPT_SIDE, MAX_SIDE, SHRINK = 4096, 8192, 0.25
# Each thread of the decoder holds frames of its own, and by default every core gets one.
DECODER_THREADS = 2
_QUIET_FFMPEG = "-8"


def is_film(start: bytes) -> bool:
    """Whether a file that begins so is an MP4, MOV, WebM or AVI."""
    return bool(FILM_START.match(start)) and not PICTURE_START.match(start)


def filmed_at(source: bytes | Path) -> datetime | None:
    """When a film was taken, if its tags say. Without a zone, it is in this computer's."""
    if isinstance(source, bytes) and not is_film(source):
        return None
    tags = _header(source).general_tracks[0]
    # An iPhone's own tag outlasts trimming and sharing, which write the usual one anew.
    for when in filter(None, (tags.comapplequicktimecreationdate, tags.encoded_date)):
        with suppress(ValueError, OverflowError, OSError):
            first = str(when).split(" / ")[0]
            return datetime.fromisoformat(first.replace(" UTC", "Z")).astimezone()
    return None


def open_capture(source: str | int, backend: int, *settings: int) -> cv2.VideoCapture:
    """Quietly: a failure is ours to explain, in one line."""
    os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", _QUIET_FFMPEG)
    os.environ.setdefault("OPENCV_LOG_LEVEL", "SILENT")
    # OpenCV 4.12 has this at the top, and later ones in `utils.logging`.
    getattr(cv2.utils, "logging", cv2).setLogLevel(0)
    return cv2.VideoCapture(source, backend, settings)


class Film:
    """A video file, to be played once."""

    def __init__(self, file: Path) -> None:
        video = next(iter(_header(file).video_tracks), None)
        if video and max(video.width or 0, video.height or 0) > MAX_SIDE:
            raise BlocksightError("too-large", "The film is larger than 8K. Save a smaller copy.")
        # An absolute path, so that FFmpeg never takes a name for an address.
        name = os.fsencode(file.resolve()).decode(errors="replace")
        self._capture = open_capture(name, cv2.CAP_ANY, cv2.CAP_PROP_N_THREADS, DECODER_THREADS)
        self._capture.set(cv2.CAP_PROP_ORIENTATION_AUTO, 1)
        rate = self._capture.get(cv2.CAP_PROP_FPS)
        self._step = 1 / (rate if 0 < rate < 1000 else USUAL_FRAME_RATE)
        # OpenCV's own count takes in frames that were trimmed away, and sound that runs on.
        self._seconds = float(video.duration or 0) / 1000 if video else 0
        self.count = round(self._seconds / self._step)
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
                    if max(bgr.shape) > KEPT_SIDE:
                        bgr = cv2.resize(bgr, None, None, SHRINK, SHRINK, cv2.INTER_AREA)
                    yield bgr, seconds
        finally:
            capture.release()
        if shown < 0:
            raise BlocksightError(
                "not-a-video",
                "This is not a video that can be played, or it is cut off. "
                "Use a whole MP4, MOV, WebM or AVI file.",
            )
        length, reached = self._seconds, max(seconds + self._step, played * self._step)
        if reached < max(MIN_SHARE_PRESENT * length, length - MAX_SECONDS_MISSING):
            raise BlocksightError(
                "cut-off",
                f"The film is cut off at {clock(reached)} of {clock(length)}, so the rest of the "
                "game is missing. Copy it again.",
            )

    def sharp_frames(self, count: int) -> tuple[list[Bgr], BlocksightError | None]:
        """The sharpest frame of each of `count` stretches, and the error if the film is cut off."""
        _check_is_short(self._seconds)
        best: dict[int, tuple[float, Bgr]] = {}
        stretch = self._seconds / count or 0.5  # a browser's recorder gives no length
        trouble = None
        try:
            for bgr, seconds in self.frames(stretch / FRAMES_COMPARED):
                _check_is_short(seconds)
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


def _header(source: bytes | Path) -> Any:
    from pymediainfo import MediaInfo  # slow to load, and no photo needs it

    with (
        file_errors(),
        source.open("rb") if isinstance(source, Path) else io.BytesIO(source) as file,
    ):
        return MediaInfo.parse(file)


def _check_is_short(seconds: float) -> None:
    if seconds > MAX_STILL_SECONDS:
        raise BlocksightError(
            "too-large",
            f"A film of one position lasts at most {MAX_STILL_SECONDS} seconds. "
            "To follow a whole game, use `blocksight watch`.",
        )


def _sharpness(bgr: Bgr) -> float:
    green = cv2.extractChannel(bgr, 1)
    return float(cv2.norm(cv2.Laplacian(green, cv2.CV_16S)))
