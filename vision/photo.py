"""Decoding: a file, its bytes or an array becomes an upright sRGB picture of a workable size."""

from __future__ import annotations

import io
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeAlias

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import ExifTags, Image, UnidentifiedImageError

from blocksight.engine.errors import BlocksightError
from blocksight.vision.arrays import Bgr
from blocksight.vision.colour_space import to_srgb

PhotoSource: TypeAlias = "str | os.PathLike[str] | bytes | bytearray | memoryview | NDArray[Any]"

MAX_FILE_BYTES = 60 * 1024 * 1024
MAX_PIXELS = 210_000_000
# A board that fills half of this still has 25 pixels a cell.
WORKING_LONG_SIDE = 1000
# A JPEG is halved until it is under twice the size asked for, which is at most 1600.
MAX_REDUCED_PIXELS = 3200**2

FORMATS = ("JPEG", "PNG", "WEBP", "AVIF", "BMP", "GIF", "TIFF")
FORMAT_ADVICE = "Use a JPEG, PNG, WebP, HEIC or AVIF photo."
HEIF_BRANDS = (b"heic", b"heix", b"heim", b"heis", b"hevc", b"hevx", b"mif1", b"msf1")
PICTURE_START = re.compile(rb"\xff\xd8\xff|\x89PNG|RIFF....WEBP|....ftyp(avi|he|m[is]f)", re.DOTALL)
JPEG_REDUCTIONS = {
    8: cv2.IMREAD_REDUCED_COLOR_8,
    4: cv2.IMREAD_REDUCED_COLOR_4,
    2: cv2.IMREAD_REDUCED_COLOR_2,
    1: cv2.IMREAD_COLOR,
}
# EXIF orientation: whether to transpose, then OpenCV's flip code.
UPRIGHTING = {
    2: (False, 1), 3: (False, -1), 4: (False, 0),
    5: (True, None), 6: (True, 1), 7: (True, -1), 8: (True, 0),
}  # fmt: skip

# Pillow's own guard is process-wide and would refuse a phone's 200 MP photo; ours stands in.
if Image.MAX_IMAGE_PIXELS is not None:
    Image.MAX_IMAGE_PIXELS = max(Image.MAX_IMAGE_PIXELS, MAX_PIXELS)


@dataclass(frozen=True, eq=False)
class Photo:
    """An upright picture. `bgr` may be reduced; `width` and `height` are the full size."""

    bgr: Bgr
    width: int
    height: int
    original: bytes | Bgr = field(repr=False)

    @property
    def scale(self) -> float:
        """Pixels of `bgr` to one pixel of the full photo."""
        return float(max(self.bgr.shape[:2]) / max(self.width, self.height))

    @property
    def size(self) -> tuple[int, int]:
        return self.width, self.height

    def resized(self, width: int, height: int) -> Bgr:
        """`bgr` at another size, without aliasing."""
        bgr = self.bgr
        while bgr.shape[1] >= 2 * width and bgr.shape[0] >= 2 * height:
            # Halving averages four pixels, and is far quicker than OpenCV's area filter.
            half = bgr.shape[1] // 2 or 1, bgr.shape[0] // 2 or 1
            bgr = cv2.resize(bgr, half, interpolation=cv2.INTER_LINEAR)
        resized: Bgr = cv2.resize(bgr, (width, height), interpolation=cv2.INTER_LINEAR)
        return resized

    def finer(self, long_side: int) -> Photo:
        """The same photo with a long side of at least `long_side`, if it has that many pixels."""
        if self.scale == 1 or max(self.bgr.shape[:2]) >= long_side:
            return self
        return load_photo(self.original, long_side)


def load_photo(source: PhotoSource, long_side: int = WORKING_LONG_SIDE) -> Photo:
    """Decode `source`, reduced as far as leaves `long_side` pixels. Arrays are BGR, BGRA or grey.

    Raises BlocksightError for a missing, empty, cut-off, foreign or oversized input.
    """
    if isinstance(source, np.ndarray):
        full = _array_to_bgr(source)
        return Photo(_reduced(full, long_side), full.shape[1], full.shape[0], full)
    data = bytes(source) if isinstance(source, bytes | bytearray | memoryview) else _read(source)
    with _opened(data) as image:
        if _is_jpeg(image) and image.mode != "CMYK":
            bgr = _decode_jpeg(data, image, long_side)
        else:
            bgr = _decode_with_pillow(image, long_side)
        width, height = _stored_size(data)
        transpose, flip = UPRIGHTING.get(_orientation(image), (False, None))
        bgr = to_srgb(bgr, image.info.get("icc_profile"))
    if transpose:
        bgr, width, height = cv2.transpose(bgr), height, width
    return Photo(bgr if flip is None else cv2.flip(bgr, flip), width, height, data)


def decode_cost_bytes(data: bytes) -> int:
    """A generous estimate, from the header alone, of the memory that decoding will take."""
    with _opened(data) as image:
        pixels = int(image.width * image.height)
        if not _is_jpeg(image):
            return len(data) + pixels * (8 if image.format == "PNG" else 16)
        # Only a baseline JPEG can be reduced as it streams; a progressive one is held whole.
        held_whole = int(pixels * 2 * _samples(image)) if image.info.get("progressive") else 0
        return len(data) + held_whole + 8 * min(pixels, MAX_REDUCED_PIXELS)


def _samples(jpeg: Any) -> float:
    """For each pixel. Colour is usually kept at half the resolution."""
    by_channel: list[int] = [across * down for _, across, down, _ in jpeg.layer]
    return sum(by_channel) / max(1, *by_channel)


def _read(path: str | os.PathLike[str]) -> bytes:
    file = Path(path)
    try:
        if file.is_dir():
            raise BlocksightError("unreadable", "This is a folder. Name the photos inside it.")
        _check_file_size(file.stat().st_size)
        with file.open("rb") as stream:
            return stream.read(MAX_FILE_BYTES + 1)  # a pipe has no size to check
    except FileNotFoundError:
        raise BlocksightError("not-found", "There is no such file. Check the name.") from None
    except OSError as error:
        raise BlocksightError(
            "unreadable", f"The file cannot be opened ({error.strerror}). Check its permissions."
        ) from None


def _check_file_size(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise BlocksightError(
            "too-large", f"The file is over {MAX_FILE_BYTES >> 20} MB. Save a smaller copy."
        )


def _too_many_pixels() -> BlocksightError:
    return BlocksightError(
        "too-large", f"The picture is over {MAX_PIXELS // 10**6} megapixels. Save a smaller copy."
    )


def _damaged() -> BlocksightError:
    return BlocksightError(
        "damaged-image", "The picture is cut off or damaged. Copy it again, or take another."
    )


def _open(data: bytes) -> Image.Image:
    formats = [*FORMATS]
    if data[4:8] == b"ftyp" and data[8:12] in HEIF_BRANDS:
        import pillow_heif

        pillow_heif.register_heif_opener(thumbnails=False, depth_images=False, aux_images=False)
        formats.append("HEIF")
    return Image.open(io.BytesIO(data), formats=formats)


@contextmanager
def _opened(data: bytes) -> Iterator[Image.Image]:
    """The checked header. Whatever a decoder raises inside the block becomes our error."""
    if not data:
        raise BlocksightError("empty-file", "The file is empty. Copy it again, or take another.")
    _check_file_size(len(data))
    try:
        with _open(data) as image:
            if image.width * image.height > MAX_PIXELS:
                raise _too_many_pixels()
            yield image
    except UnidentifiedImageError:
        if PICTURE_START.match(data):
            raise _damaged() from None
        raise BlocksightError("not-an-image", f"This is not a picture. {FORMAT_ADVICE}") from None
    except (Image.DecompressionBombError, MemoryError):
        raise _too_many_pixels() from None
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError, cv2.error):
        raise _damaged() from None


def _stored_size(data: bytes) -> tuple[int, int]:
    with _open(data) as image:  # afresh, as a reduced decode changes the size it reports
        return image.size


def _is_jpeg(image: Image.Image) -> bool:
    return image.format in ("JPEG", "MPO")


def _orientation(image: Image.Image) -> int:
    try:
        return int(image.getexif().get(ExifTags.Base.Orientation, 1))
    except (ValueError, TypeError, SyntaxError, OSError):
        return 1  # broken tags are no reason to refuse good pixels


def _decode_jpeg(data: bytes, image: Image.Image, long_side: int) -> Bgr:
    factor = next(f for f in JPEG_REDUCTIONS if f == 1 or max(image.size) >= f * long_side)
    flags = JPEG_REDUCTIONS[factor] | cv2.IMREAD_IGNORE_ORIENTATION
    bgr = cv2.imdecode(np.frombuffer(data, np.uint8), flags)
    if bgr is None:
        raise _damaged()
    return _reduced(bgr, long_side)


def _decode_with_pillow(image: Image.Image, long_side: int) -> Bgr:
    factor = max(1, max(image.size) // long_side)
    if _is_jpeg(image):
        image.draft(None, (max(1, image.width // factor), max(1, image.height // factor)))
        factor = max(1, max(image.size) // long_side)
    if image.mode.startswith("I"):  # 16-bit grey, which convert() would clip
        return _reduced(_array_to_bgr(np.asarray(image).astype(np.uint16)), long_side)
    if image.mode not in ("RGB", "RGBA", "L"):
        image = image.convert("RGBA" if image.has_transparency_data else "RGB")
    small = image.reduce(factor).convert("RGBA" if image.mode == "RGBA" else "RGB")
    code = cv2.COLOR_RGBA2BGRA if small.mode == "RGBA" else cv2.COLOR_RGB2BGR
    return _array_to_bgr(cv2.cvtColor(np.asarray(small), code))


def _array_to_bgr(array: NDArray[Any]) -> Bgr:
    channels = array.shape[2] if array.ndim == 3 else 1
    if array.ndim not in (2, 3) or channels not in (1, 3, 4) or not array.size:
        raise BlocksightError(
            "not-an-image", f"An array of shape {array.shape} is no picture. Pass BGR or grey."
        )
    if array.shape[0] * array.shape[1] > MAX_PIXELS:
        raise _too_many_pixels()
    if array.dtype == np.uint16:
        array = array >> 8
    elif array.dtype.kind == "f":
        array = np.nan_to_num(array)
        array = np.clip(array * 255 if array.max() <= 1 else array, 0, 255).round()
    elif array.dtype.kind not in "iu" or (array.dtype != np.uint8 and array.max() > 255):
        raise BlocksightError("not-an-image", f"{array.dtype} values are no picture. Pass uint8.")
    picture = np.ascontiguousarray(array, np.uint8)
    if channels == 1:
        picture = cv2.cvtColor(picture, cv2.COLOR_GRAY2BGR)
    elif channels == 4:  # over white, as a viewer shows it
        alpha = cv2.cvtColor(cv2.extractChannel(picture, 3), cv2.COLOR_GRAY2BGR)
        picture = 255 - cv2.multiply(255 - picture[..., :3], alpha, scale=1 / 255)
    return picture


def _reduced(bgr: Bgr, long_side: int) -> Bgr:
    factor = min(max(bgr.shape[:2]) // long_side, *bgr.shape[:2])
    if factor > 1:
        bgr = cv2.resize(bgr, None, fx=1 / factor, fy=1 / factor, interpolation=cv2.INTER_AREA)
    return bgr
