"""The photos in a folder, in the order in which they were taken."""

import re
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from blocksight.engine.errors import BlocksightError, file_errors
from blocksight.model.stamps import midday
from blocksight.vision.photo import SUFFIXES, taken_at

# As 2022.10.19, 2022-10-19 or IMG_20221019_153000.
_DATE_IN_NAME = re.compile(
    r"(?<!\d)((?:19|20)\d\d)(?:[-._ ](\d\d?)[-._ ](\d\d?)(?!\d)|(\d\d)(\d\d))"
)


def photos_in(folder: Path) -> list[Path]:
    """In natural order: move2 before move10. Hidden files and other kinds are left out."""
    with file_errors():
        files = [file for file in folder.iterdir() if not file.name.startswith(".")]
    photos = [file for file in files if file.suffix.lower() in SUFFIXES and file.is_file()]
    if not photos:
        raise BlocksightError("no-photos", "The folder holds no photos. Check its name.")
    return sorted(photos, key=_natural)


def in_order_taken(photos: list[Path]) -> list[Path]:
    """By their tags. One without a time keeps its place after the photo before it."""
    times = [taken_at(photo) for photo in photos]
    last = min(filter(None, times), default=None)
    if last is None:
        return photos
    filled = [last := time or last for time in times]
    return [photos[at] for at in sorted(range(len(photos)), key=lambda at: filled[at])]


def date_of(photo: bytes | Path, file_name: str) -> datetime | None:
    """When a photo was taken: by its own tags, or else by a date in its name."""
    if taken := taken_at(photo):
        return taken
    for match in _DATE_IN_NAME.finditer(file_name):
        with suppress(ValueError):
            return midday(*(int(part) for part in match.groups() if part))
    return None


def _natural(file: Path) -> tuple[list[str | int], str]:
    parts = re.split(r"([0-9]+)", file.stem.casefold())
    return [int(part) if at % 2 else part for at, part in enumerate(parts)], file.name
