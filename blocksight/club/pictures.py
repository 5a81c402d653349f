"""Turning a photo into the copy that is kept."""

import io
from collections.abc import Sequence
from dataclasses import replace

import cv2
from PIL import Image

from blocksight.club.store.photos import Picture
from blocksight.reading.photos import Views, load_views
from blocksight.vision.arrays import Bgr
from blocksight.vision.film import is_film
from blocksight.vision.photo import WORKING_LONG_SIDE, Photo, PhotoSource, load_photo

# Enough for a sharp close-up of one cell. A 12-megapixel JPEG gets there by the quick half-size
# decode alone.
MIN_LONG_SIDE = 1600
MAX_LONG_SIDE = 2048
JPEG_QUALITY = 90
THUMBNAIL_SHORT_SIDE = 160


def kept_picture(jpeg: bytes) -> Picture:
    """A photo from an export. If it is as we wrote it, it is kept byte for byte."""
    picture = picture_of(jpeg)
    with Image.open(io.BytesIO(jpeg)) as image:
        is_ours = image.size == (picture.width, picture.height) and image.format == "JPEG"
        has_tags = any(not str(key).startswith("jfif") for key in image.info)
    return replace(picture, jpeg=jpeg) if is_ours and not has_tags else picture


def views_to_keep(sources: Sequence[PhotoSource]) -> tuple[Views, Sequence[Photo]]:
    """The views to read, and the photos to keep of them. A single file is decoded only once."""
    if len(sources) > 1 or not isinstance(sources[0], bytes) or is_film(sources[0]):
        views = load_views(sources)
        return views, views.photos
    fine = load_photo(sources[0], MIN_LONG_SIDE)
    height, width = fine.bgr.shape[:2]
    is_large = max(width, height) >= 2 * WORKING_LONG_SIDE and min(width, height) > 1
    coarse = replace(fine, bgr=fine.resized(width // 2, height // 2)) if is_large else fine
    return Views([coarse], ["The photo"]), [fine]


def picture_of(source: bytes | Photo) -> Picture:
    """Encoded afresh from the pixels, so that no tag survives: no place, owner or camera."""
    photo = (
        source.finer(MIN_LONG_SIDE)
        if isinstance(source, Photo)
        else load_photo(source, MIN_LONG_SIDE)
    )
    bgr = photo.bgr
    bgr = _shrunk(bgr, MAX_LONG_SIDE / max(bgr.shape[:2]))
    height, width = bgr.shape[:2]
    zoom = min(1, THUMBNAIL_SHORT_SIDE / min(width, height))
    thumbnail = photo.resized(max(1, round(width * zoom)), max(1, round(height * zoom)))
    return Picture(width, height, _jpeg(bgr), _jpeg(thumbnail))


def _shrunk(bgr: Bgr, scale: float) -> Bgr:
    if scale >= 1:
        return bgr
    size = [max(1, round(scale * length)) for length in bgr.shape[1::-1]]
    small: Bgr = cv2.resize(bgr, size, interpolation=cv2.INTER_AREA)
    return small


def _jpeg(bgr: Bgr) -> bytes:
    return bytes(cv2.imencode(".jpg", bgr, [cv2.IMWRITE_JPEG_QUALITY, JPEG_QUALITY])[1])
