"""Where `watch` gets its pictures: a camera, a video file, or a folder of photos."""

import math
import os
import re
import time
from collections.abc import Iterator
from pathlib import Path

import cv2

from blocksight.engine.errors import BlocksightError
from blocksight.vision.arrays import Bgr

PHOTO_SUFFIXES = {
    ".jpg",
    ".jpeg",
    ".png",
    ".webp",
    ".heic",
    ".heif",
    ".avif",
    ".bmp",
    ".tif",
    ".tiff",
}
# More frames than this tell the referee nothing new, so the rest are not even unpacked.
FRAMES_PER_SECOND = 10
# For a file that does not say, such as JPEGs joined end to end.
USUAL_FRAME_RATE = 25
CAMERA_SIZE = 1280, 720
# A camera drops a frame now and then, as when it refocuses. Longer, and it has been unplugged.
CAMERA_PATIENCE_SECONDS = 2
_QUIET_FFMPEG = "-8"


def photos_in(folder: Path) -> list[Path]:
    """In natural order: move2 before move10. Hidden files and other kinds are left out."""
    try:
        files = [file for file in folder.iterdir() if not file.name.startswith(".")]
    except OSError as error:
        raise BlocksightError(
            "unreadable", f"The folder cannot be opened ({error.strerror}). Check its permissions."
        ) from None
    photos = [file for file in files if file.suffix.lower() in PHOTO_SUFFIXES and file.is_file()]
    if not photos:
        raise BlocksightError("no-photos", "The folder holds no photos. Put one in for each move.")
    return sorted(photos, key=_natural)


def video_frames(file: Path) -> Iterator[tuple[Bgr, float]]:
    """Frames with their times in seconds, as fast as they can be decoded."""
    if not file.exists():
        raise BlocksightError("not-found", "There is no such file or folder. Check the name.")
    # An absolute path, so that FFmpeg never takes a name for an address.
    capture = _opened(os.fsencode(file.resolve()).decode(errors="replace"), cv2.CAP_FFMPEG)
    try:
        capture.set(cv2.CAP_PROP_ORIENTATION_AUTO, 1)
        rate = capture.get(cv2.CAP_PROP_FPS)
        step = 1 / (rate if 0 < rate < 1000 else USUAL_FRAME_RATE)
        seconds, shown = -step, -math.inf
        while capture.grab():
            # Phones vary their frame rate; a stream with no times gives zeros.
            stamp = capture.get(cv2.CAP_PROP_POS_MSEC) / 1000
            seconds = stamp if stamp > seconds else seconds + step
            if _is_due(seconds, shown) and (bgr := capture.retrieve()[1]) is not None:
                shown = seconds
                yield bgr, seconds
        if shown < 0:
            raise BlocksightError(
                "not-a-video", "This is not a video that can be played. Use MP4, MOV, WebM or AVI."
            )
    finally:
        capture.release()


def camera_frames(number: int) -> Iterator[tuple[Bgr, float]]:
    """Without end. Raises `no-camera`, or `camera-stopped` if frames stop coming."""
    capture = _opened(number, cv2.CAP_ANY)
    try:
        if not capture.isOpened():
            raise BlocksightError(
                "no-camera",
                f"Camera {number} cannot be opened. Plug it in, close other programs that use "
                "it, or try another number.",
            )
        # Most webcams reach 720p at a useful rate only when they compress.
        capture.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))
        capture.set(cv2.CAP_PROP_FRAME_WIDTH, CAMERA_SIZE[0])
        capture.set(cv2.CAP_PROP_FRAME_HEIGHT, CAMERA_SIZE[1])
        start, shown = time.monotonic(), -1.0
        while True:
            is_grabbed, seconds = capture.grab(), time.monotonic() - start
            if is_grabbed and not _is_due(seconds, shown):
                continue
            if is_grabbed and (bgr := capture.retrieve()[1]) is not None:
                shown = seconds
                yield bgr, seconds
            elif seconds - shown > CAMERA_PATIENCE_SECONDS:
                raise BlocksightError(
                    "camera-stopped",
                    f"Camera {number} has stopped sending frames. Check its cable.",
                )
            else:
                time.sleep(1 / FRAMES_PER_SECOND)
    finally:
        capture.release()


def _opened(source: str | int, backend: int) -> cv2.VideoCapture:
    """Quietly: a failure is ours to explain, in one line."""
    os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", _QUIET_FFMPEG)
    cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)
    return cv2.VideoCapture(source, backend)


def _is_due(seconds: float, shown: float) -> bool:
    return seconds - shown > 0.9 / FRAMES_PER_SECOND


def _natural(file: Path) -> tuple[list[str | int], str]:
    parts = re.split(r"([0-9]+)", file.stem.casefold())
    return [int(part) if at % 2 else part for at, part in enumerate(parts)], file.name
