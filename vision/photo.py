"""Decoding: a file, its bytes, an image or an array becomes an upright sRGB picture."""

from __future__ import annotations

import io
import os
import re
import struct
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import IO, Any, TypeAlias

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import ExifTags, Image, UnidentifiedImageError

from blocksight.engine.errors import BlocksightError, file_errors
from blocksight.vision.arrays import Bgr
from blocksight.vision.colour_space import to_srgb
from blocksight.vision.jpeg import halves

PhotoSource: TypeAlias = (
    "str | os.PathLike[str] | bytes | bytearray | memoryview | IO[bytes] | Image.Image"
    " | NDArray[Any]"
)

MAX_FILE_BYTES = 60 * 1024 * 1024
MAX_PIXELS = 210_000_000
MAX_SIDE_PIXELS = 65_535  # as in a JPEG
# A board that fills half of this still has 25 pixels a cell.
WORKING_LONG_SIDE = 1000
# A JPEG is halved until it is under twice the size asked for, which is at most 1600.
MAX_REDUCED_PIXELS = 3200**2
# A large picture is converted and reduced in strips of about this many pixels.
STRIP_PIXELS = 4_000_000
# What a decoder holds for each pixel, as measured. Others get the largest.
DECODER_BYTES = {"PNG": 5, "HEIF": 12, "other": 17}
JPEG_SCALES = {
    8: cv2.IMREAD_REDUCED_COLOR_8,
    4: cv2.IMREAD_REDUCED_COLOR_4,
    2: cv2.IMREAD_REDUCED_COLOR_2,
    0: cv2.IMREAD_COLOR,
}
# For each EXIF orientation: whether to transpose, and then the axis of OpenCV's flip.
TURNS = {
    2: (False, 1), 3: (False, -1), 4: (False, 0),
    5: (True, None), 6: (True, 1), 7: (True, -1), 8: (True, 0),
}  # fmt: skip

SUFFIXES = {".jpg", ".jpeg", ".png", ".webp", ".heic", ".heif", ".avif", ".bmp", ".tif", ".tiff"}
FORMATS = ("JPEG", "PNG", "WEBP", "AVIF", "BMP", "GIF", "TIFF")
FORMAT_ADVICE = "Use a JPEG, PNG, WebP, HEIC or AVIF photo."
HEIF_BRANDS = (b"heic", b"heix", b"heim", b"heis", b"hevc", b"hevx", b"mif1", b"msf1")
PICTURE_START = re.compile(rb"\xff\xd8\xff|\x89PNG|RIFF....WEBP|....ftyp(avi|he|m[is]f)", re.DOTALL)


@dataclass(frozen=True, eq=False)
class Photo:
    """An upright picture. `bgr` may be reduced; `width` and `height` are the full size."""

    bgr: Bgr
    width: int
    height: int
    original: bytes | Bgr | Image.Image | None = field(repr=False)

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
        if self.scale == 1 or max(self.bgr.shape[:2]) >= long_side or self.original is None:
            return self
        return load_photo(self.original, long_side)


def load_photo(source: PhotoSource, long_side: int = WORKING_LONG_SIDE) -> Photo:
    """Decode `source`, reduced as far as leaves `long_side` pixels. Arrays are BGR, BGRA or grey.

    Raises BlocksightError for a missing, empty, cut-off, foreign or oversized input.
    """
    if isinstance(source, np.ndarray):
        full = _array_to_bgr(source)
        factor = max(1, min(max(full.shape[:2]) // long_side, *full.shape[:2]))
        small = cv2.resize(full, None, fx=1 / factor, fy=1 / factor, interpolation=cv2.INTER_AREA)
        return Photo(small, full.shape[1], full.shape[0], full)
    if isinstance(source, Image.Image):
        with _decoding():
            return _upright(_pixels(_checked(source), long_side), source, source)
    data = file_bytes(source)
    with _opened(data) as image:
        if _is_jpeg(image):
            bgr = _jpeg_pixels(data, max(image.size) // long_side, image.info)
        else:
            bgr = _pixels(image, long_side)
        return _upright(bgr, image, data)


def file_bytes(source: object) -> bytes:
    """The content of a path or an open file, up to just past the limit."""
    if isinstance(source, bytes | bytearray | memoryview):
        return bytes(source)
    with file_errors():
        if isinstance(source, str | os.PathLike):
            with Path(source).open("rb") as stream:
                # Room for the largest file takes a millisecond to make. A pipe has no size.
                size = os.fstat(stream.fileno()).st_size or MAX_FILE_BYTES
                return stream.read(min(size, MAX_FILE_BYTES) + 1)
        if hasattr(source, "read") and not isinstance(source, io.TextIOBase):
            return bytes(source.read(MAX_FILE_BYTES + 1))
    raise BlocksightError(
        "not-an-image",
        f"A {type(source).__name__} is no picture. Pass a path, bytes, a Pillow image, an array, "
        'or a file opened with "rb".',
    )


def taken_at(source: bytes | Path) -> datetime | None:
    """When a photo was taken, if its tags say. Without a zone, it is in this computer's."""
    tags = ExifTags.Base
    with suppress(BlocksightError), _opened(file_bytes(source)) as image:
        exif = image.getexif().get_ifd(ExifTags.IFD.Exif)
        when, fraction, zone = (
            str(exif.get(tag, "")).strip("\0 :")
            for tag in (tags.DateTimeOriginal, tags.SubsecTimeOriginal, tags.OffsetTimeOriginal)
        )
        text = f"{when.replace(':', '-', 2)}.{fraction or 0}{zone}"
        return datetime.fromisoformat(text).astimezone()
    return None


def decode_cost_bytes(data: bytes) -> int:
    """A generous estimate, from the header alone, of the memory that decoding will take."""
    with _opened(data) as image:
        pixels = int(image.width * image.height)
        if not _is_jpeg(image):
            each = DECODER_BYTES.get(image.format or "", DECODER_BYTES["other"])
            return len(data) + pixels * each + 8 * min(pixels, MAX_REDUCED_PIXELS)
        # Only a baseline JPEG can be reduced as it streams; a progressive one is held whole.
        held_whole = int(pixels * 2 * _samples(image)) if image.info.get("progressive") else 0
        return len(data) + held_whole + 8 * min(pixels, MAX_REDUCED_PIXELS)


def _samples(jpeg: Any) -> float:
    """For each pixel. Colour is usually kept at half the resolution."""
    by_channel: list[int] = [across * down for _, across, down, _ in jpeg.layer]
    return sum(by_channel) / max(1, *by_channel)


def _too_many_pixels() -> BlocksightError:
    return BlocksightError(
        "too-large", f"The picture is over {MAX_PIXELS // 10**6} megapixels. Save a smaller copy."
    )


def _checked(image: Image.Image) -> Image.Image:
    if image.width * image.height > MAX_PIXELS:
        raise _too_many_pixels()
    if max(image.size) > MAX_SIDE_PIXELS:
        message = f"The picture is over {MAX_SIDE_PIXELS:,} pixels long. Crop it to the board."
        raise BlocksightError("too-large", message)
    return image


@contextmanager
def _opened(data: bytes) -> Iterator[Image.Image]:
    """The checked header."""
    if not data:
        raise BlocksightError("empty-file", "The file is empty. Copy it again, or take another.")
    if len(data) > MAX_FILE_BYTES:
        raise BlocksightError(
            "too-large", f"The file is over {MAX_FILE_BYTES >> 20} MB. Save a smaller copy."
        )
    with _decoding(), _header(data) as image:
        yield _checked(image)


def _header(data: bytes) -> Image.Image:
    """As `Image.open`, less its limit on pixels. That would refuse a phone's 200 MP photo, and can
    be raised only for the whole of the user's program."""
    formats = [*FORMATS]
    if data[4:8] == b"ftyp" and data[8:12] in HEIF_BRANDS:
        import pillow_heif

        pillow_heif.register_heif_opener(thumbnails=False, depth_images=False, aux_images=False)
        formats.append("HEIF")
    Image.preinit()
    for name in formats:
        if name not in Image.OPEN:
            Image.init()
        opener, accepts = Image.OPEN[name]
        if accepts and accepts(data[:16]) is True:
            with suppress(SyntaxError, IndexError, TypeError, struct.error):
                return opener(io.BytesIO(data), "")
    if PICTURE_START.match(data):
        raise UnidentifiedImageError
    raise BlocksightError("not-an-image", f"This is not a picture. {FORMAT_ADVICE}")


@contextmanager
def _decoding() -> Iterator[None]:
    """Whatever a decoder raises inside the block becomes our error."""
    try:
        yield
    except (Image.DecompressionBombError, MemoryError):
        message = "The picture has too many pixels to decode. Save a smaller copy."
        raise BlocksightError("too-large", message) from None
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError, cv2.error):
        raise BlocksightError(
            "damaged-image", "The picture is cut off or damaged. Copy it again, or take another."
        ) from None


def _is_jpeg(image: Image.Image) -> bool:
    return image.format in ("JPEG", "MPO")


def _jpeg_pixels(data: bytes, factor: int, info: Mapping[Any, Any]) -> Bgr:
    """Decoded at the least size within `factor` of its own, on two threads if the file allows."""
    flags = next(flag for least, flag in JPEG_SCALES.items() if factor >= least)

    def decoded(jpeg: bytes) -> Bgr:
        bgr = cv2.imdecode(np.frombuffer(jpeg, np.uint8), flags | cv2.IMREAD_IGNORE_ORIENTATION)
        if bgr is None:
            raise EOFError
        return to_srgb(bgr, info)

    if not (parts := halves(data)):
        return decoded(data)
    with ThreadPoolExecutor(1) as other:
        upper, lower = other.submit(decoded, parts[0]), decoded(parts[1])
        return np.vstack([upper.result(), lower])


def _pixels(image: Image.Image, long_side: int) -> Bgr:
    image.load()  # which turns a TIFF, and so changes its size
    small = _reduced_rgb(image, max(1, max(image.size) // long_side))
    return to_srgb(cv2.cvtColor(np.asarray(small), cv2.COLOR_RGB2BGR), image.info)


def _upright(bgr: Bgr, image: Image.Image, original: bytes | Image.Image) -> Photo:
    """`bgr` is as `image` stores it, at any size."""
    is_transposed, flip = False, None
    # Broken tags are no reason to refuse good pixels.
    with suppress(LookupError, ValueError, TypeError, SyntaxError, OSError):
        is_transposed, flip = TURNS[image.getexif()[ExifTags.Base.Orientation]]
    bgr = cv2.transpose(bgr) if is_transposed else bgr
    width, height = image.size[::-1] if is_transposed else image.size
    return Photo(bgr if flip is None else cv2.flip(bgr, flip, bgr), width, height, original)


def _reduced_rgb(image: Image.Image, factor: int) -> Image.Image:
    """A new image. What is transparent lies on white, as a viewer shows it."""
    if image.mode == "RGB":
        return image.reduce(factor)
    small = Image.new("RGB", [-(-side // factor) for side in image.size], "white")
    rows = factor * max(1, STRIP_PIXELS // (image.width * factor))
    for top in range(0, image.height, rows):
        strip = image.crop((0, top, image.width, min(top + rows, image.height)))
        if strip.mode.startswith("I"):  # 16-bit grey, which convert() would clip
            strip = Image.fromarray((np.asarray(strip) >> 8).astype(np.uint8))
        strip = strip.convert("RGBA").reduce(factor)
        small.paste(strip, (0, top // factor), strip)
    return small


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
